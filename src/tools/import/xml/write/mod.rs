//! Writes the trees and the declarations of their leaves.

mod calls;
mod code;
mod controls;
mod declarations;
mod expr;
mod guards;
mod helpers;
mod nav2;
mod nodes;
mod trees;

use std::collections::{HashMap, HashSet};

use expr::Value;
use helpers::Helpers;
use indexmap::IndexMap;

use super::forest::ENTRY;
use super::keys::{Home, Keys};
use super::leaves::{BUILT_IN, Leaves, is_displaced};
use super::read::Declared;
use super::tree::{Key, Tree};
use super::ty::Type;
use super::types::Types;
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::front::syntax::vocabulary::NODE_WORDS;
use crate::tools::import::draft::Draft;
use crate::tools::import::names::{Names, spell};

/// All that has been found out.
pub struct Plan<'a> {
    pub trees: &'a [Tree],
    /// Each before all that it uses.
    pub order: &'a [usize],
    pub leaves: &'a Leaves,
    pub keys: &'a Keys,
    pub types: &'a Types<'a>,
    pub declared: &'a Declared,
}

pub struct Written {
    pub program: Draft,
    /// Those that the user has not declared yet.
    pub declarations: Draft,
    pub findings: Vec<Finding>,
    /// What was guessed in the declarations.
    pub guesses: Vec<Finding>,
}

/// `imports` gives the lines that the program begins with, by whether there are any declarations.
pub fn write(plan: &Plan, imports: impl FnOnce(bool) -> String) -> Written {
    let mut writer = Writer::new(plan);
    let mut program = writer.program();
    let (declarations, guesses) = writer.declarations();
    program.prepend(&imports(!declarations.text().is_empty()));
    writer
        .helpers
        .trees
        .iter()
        .for_each(|helper| program.write_from(plan.trees[ENTRY].span, &format!("\n{helper}\n")));
    Written { program, declarations, findings: writer.findings, guesses }
}

struct Writer<'a> {
    plan: &'a Plan<'a>,
    /// Those of the top level.
    names: Names,
    /// Those that it only keeps from helpers, since some tree has a key or a local of that name.
    local_names: HashSet<String>,
    leaf_names: HashMap<&'a str, String>,
    global_names: HashMap<&'a str, String>,
    scopes: Vec<Scope<'a>>,
    helpers: Helpers,
    /// For each leaf's port, the parameters that it has become, with their types and how often each is given.
    arguments: HashMap<(String, String), IndexMap<String, (Type, usize)>>,
    findings: Vec<Finding>,
    /// The tree that is being written, the place in it, and what stands above that.
    tree: usize,
    place: Span,
    context: Context,
    /// By the controller's place.
    controller_flags: HashMap<Span, String>,
}

/// What belongs to one tree.
struct Scope<'a> {
    name: String,
    names: Names,
    /// The names of its parameters and kept keys.
    keys: HashMap<&'a str, String>,
    /// The lines that declare the locals that we add.
    locals: Vec<String>,
    /// Of all its uses.
    context: Context,
    /// What it answers if it is skipped. Its first caller decides.
    skip_succeeds: Option<bool>,
    /// The parameter by which it tells other callers.
    skip_flag: Option<String>,
}

/// What the nodes above may do.
#[derive(Clone, Copy, Default)]
struct Context {
    may_be_halted: bool,
    /// Other nodes are ticked while this one runs.
    is_beside_others: bool,
    /// It may be ticked again after a skip, with no reset between.
    stays_skipped: bool,
}

impl Context {
    /// For the children of a node that ticks several of them in a tick, and halts them.
    fn share(&mut self, children: usize) {
        self.add(Context {
            may_be_halted: children > 1,
            is_beside_others: children > 1,
            stays_skipped: false,
        });
    }

    fn add(&mut self, other: Context) {
        self.may_be_halted |= other.may_be_halted;
        self.is_beside_others |= other.is_beside_others;
        self.stays_skipped |= other.stays_skipped;
    }
}

impl<'a> Writer<'a> {
    /// Leaves have the first claim on a name, since code links by theirs. Keys come next, and then trees.
    fn new(plan: &'a Plan<'a>) -> Writer<'a> {
        let own_leaves = plan.leaves.values().map(|leaf| leaf.name.as_str());
        let mut names = Names::without(BUILT_IN.into_iter().chain(plan.declared.names()).chain(own_leaves));
        let leaf_names = (plan.leaves.iter())
            .map(|(id, leaf)| {
                (
                    id.as_str(),
                    if is_displaced(leaf, plan.declared) {
                        names.claim(&leaf.name)
                    } else {
                        leaf.name.clone()
                    },
                )
            })
            .collect();
        let (declared, globals): (Vec<&str>, Vec<&str>) = plan
            .keys
            .globals
            .keys()
            .map(String::as_str)
            .partition(|name| plan.declared.value(&spell(name)).is_some());
        let mut global_names: HashMap<&str, String> =
            globals.iter().copied().zip(names.claim_all(&globals, spell)).collect();
        global_names.extend(declared.into_iter().map(|name| (name, spell(name))));
        names.reserve(NODE_WORDS);
        let tree_names: Vec<String> = plan
            .trees
            .iter()
            .enumerate()
            .map(|(tree, it)| if tree == ENTRY { "main".to_owned() } else { names.claim(&spell(&it.id)) })
            .collect();

        let hideable: HashMap<&str, &str> =
            global_names.iter().map(|(&key, name)| (name.as_str(), key)).collect();
        let scopes: Vec<Scope> = (tree_names.into_iter().enumerate())
            .map(|(tree, name)| {
                // A key may hide a top-level variable that its tree does not use.
                let used = &plan.keys.named_globals[tree];
                let is_usable = |name: &str| {
                    names.is_free(name)
                        || NODE_WORDS.contains(&name) && !hideable.contains_key(name)
                        || hideable.get(name).is_some_and(|key| !used.contains(*key))
                };
                let mut scope = Scope::new(name);
                for (key, _) in plan.keys.of_trees[tree].iter().filter(|(_, (home, _))| *home != Home::Global)
                {
                    scope.keys.insert(key, scope.names.claim_where(&spell(key), is_usable));
                }
                scope
            })
            .collect();
        let local_names: HashSet<String> = scopes
            .iter()
            .flat_map(|scope| scope.keys.values())
            .filter(|name| names.is_free(name))
            .cloned()
            .collect();
        names.reserve(local_names.iter().map(String::as_str));
        Writer {
            plan,
            names,
            local_names,
            leaf_names,
            global_names,
            scopes,
            helpers: Helpers::default(),
            arguments: HashMap::new(),
            findings: Vec::new(),
            tree: ENTRY,
            place: Span::default(),
            context: Context::default(),
            controller_flags: HashMap::new(),
        }
    }

    fn key_name(&self, key: &Key) -> String {
        let names = if self.plan.keys.is_global(self.tree, key) {
            &self.global_names
        } else {
            &self.scopes[self.tree].keys
        };
        names[key.name.as_str()].clone()
    }

    /// One that hides nothing, in the tree at hand.
    fn fresh_name(&mut self, wanted: &str) -> String {
        let name = self.scopes[self.tree].names.claim_where(wanted, |name| {
            !name.ends_with('_') && (self.names.is_free(name) || self.local_names.contains(name))
        });
        self.names.reserve([name.as_str()]);
        self.local_names.insert(name.clone());
        name
    }

    /// Declares a local of ours with `keyword`, and gives its name. With no `first` value, it has its type's default.
    fn local(&mut self, keyword: &str, wanted: &str, ty: &Type, first: Option<String>) -> String {
        let name = self.fresh_name(wanted);
        let declaration = self.variable(keyword, &name, ty, first);
        self.scopes[self.tree].locals.push(declaration);
        name
    }

    fn flag(&mut self, wanted: &str) -> Value {
        Value::atom(self.local("var", wanted, &Type::Bool, None), Type::Bool)
    }

    fn guessed(&mut self, span: Span, message: impl Into<String>) {
        self.findings.push(Finding::new(Code::Guessed, span, message));
    }

    fn not_exact(&mut self, span: Span, message: impl Into<String>) {
        self.findings.push(Finding::new(Code::NotExact, span, message));
    }
}

impl Scope<'_> {
    fn new(name: String) -> Self {
        Scope {
            name,
            names: Names::without([]),
            keys: HashMap::new(),
            locals: Vec::new(),
            context: Context::default(),
            skip_succeeds: None,
            skip_flag: None,
        }
    }
}

//! Writes the trees and the declarations of their leaves.

mod calls;
mod code;
mod controls;
mod declarations;
mod expr;
mod guards;
mod helpers;
mod naming;
mod nav2;
mod nodes;
mod trees;

use std::collections::HashMap;

use expr::Value;
use helpers::Helpers;
use indexmap::IndexMap;
use naming::Naming;

use super::forest::ENTRY;
use super::keys::Keys;
use super::leaves::Leaves;
use super::read::Declared;
use super::tree::Tree;
use super::ty::Type;
use super::types::Types;
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::tools::import::draft::Draft;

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
    naming: Naming<'a>,
    scopes: Vec<Scope>,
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
#[derive(Default)]
struct Scope {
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
    /// A test above is made on every tick.
    is_under_test: bool,
    /// It may be ticked again after a skip, with no reset between.
    stays_skipped: bool,
}

impl Context {
    /// For the children of a node that ticks several of them in a tick, and halts them.
    fn share(&mut self, children: usize) {
        self.may_be_halted |= children > 1;
        self.is_beside_others |= children > 1;
    }

    fn add(&mut self, other: Context) {
        self.may_be_halted |= other.may_be_halted;
        self.is_beside_others |= other.is_beside_others;
        self.is_under_test |= other.is_under_test;
        self.stays_skipped |= other.stays_skipped;
    }
}

impl<'a> Writer<'a> {
    fn new(plan: &'a Plan<'a>) -> Writer<'a> {
        Writer {
            plan,
            naming: Naming::new(plan),
            scopes: plan.trees.iter().map(|_| Scope::default()).collect(),
            helpers: Helpers::default(),
            arguments: HashMap::new(),
            findings: Vec::new(),
            tree: ENTRY,
            place: Span::default(),
            context: Context::default(),
            controller_flags: HashMap::new(),
        }
    }

    /// Declares a local of ours with `keyword`, and gives its name. With no `first` value, it has its type's default.
    fn local(&mut self, keyword: &str, wanted: &str, ty: &Type, first: Option<String>) -> String {
        let name = self.naming.local(self.tree, wanted);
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

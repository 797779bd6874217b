//! Where each blackboard key lives: in a top-level `var`, a parameter or a `keep var`.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::forest::ENTRY;
use super::leaves::{BUILT_IN, Leaves};
use super::read::Declared;
use super::tree::{Expr, Given, Key, Kind, Node, Sharing, Tree};
use crate::base::source::Span;
use crate::tools::import::names::{Names, spell};

pub struct Keys {
    /// The entry's and those with `@`.
    pub globals: IndexMap<String, Entry>,
    /// What each of those is called.
    pub names: HashMap<String, String>,
    /// For each tree, those that it or its subtrees use.
    pub of_trees: Vec<IndexMap<String, (Home, Entry)>>,
    /// For each tree, the globals that it uses.
    pub named_globals: Vec<HashSet<String>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Home {
    /// The global of that name.
    Global,
    /// Each use of the tree has its own, for life.
    Kept,
    /// A parameter that only literals are given for.
    Value,
    Live,
    Out,
}

/// How a key is used.
#[derive(Clone, Copy, Default)]
pub struct Entry {
    /// Its first use.
    pub span: Span,
    pub is_written: bool,
    pub is_in_script: bool,
    pub is_in_port: bool,
}

impl Entry {
    fn add(&mut self, other: Entry) {
        self.is_written |= other.is_written;
        self.is_in_script |= other.is_in_script;
        self.is_in_port |= other.is_in_port;
    }
}

/// What a subtree's key stands for at one of its uses. Nothing if it is the subtree's own there.
pub fn binding(call: &Node, key: &str) -> Option<Given> {
    let is_shared = match call.kind {
        Kind::Subtree { shares_keys: Sharing::All, .. } => true,
        Kind::Subtree { shares_keys: Sharing::Public, .. } => !key.starts_with('_'),
        _ => false,
    };
    let remapped = call.ports.iter().find(|port| port.name == key).map(|port| port.value.clone());
    remapped.or_else(|| is_shared.then(|| Given::Key(Key::own(key))))
}

impl Keys {
    /// `order` has each tree before all that it uses. Nothing if passing keys on would take more than `budget` steps.
    pub fn find(
        trees: &[Tree],
        order: &[usize],
        leaves: &Leaves,
        declared: &Declared,
        mut budget: u64,
    ) -> Option<Keys> {
        let mut keys = Keys {
            globals: IndexMap::new(),
            names: HashMap::new(),
            of_trees: vec![IndexMap::new(); trees.len()],
            named_globals: vec![HashSet::new(); trees.len()],
        };
        let mut calls: Vec<Vec<(usize, &Node)>> = vec![Vec::new(); trees.len()];
        for &tree in order.iter().rev() {
            for node in trees[tree].root.all() {
                if let Some(callee) = node.subtree() {
                    calls[callee].push((tree, node));
                    budget = budget.checked_sub(keys.of_trees[callee].len() as u64)?;
                }
                keys.note_uses(tree, node, leaves);
            }
            // Those that a model lists come first, in its order.
            let listed =
                |name: &str| trees[tree].model.as_ref()?.ports.iter().position(|port| port.name == name);
            keys.of_trees[tree].sort_by_cached_key(|name, _| listed(name).unwrap_or(usize::MAX));
        }
        for &tree in order {
            for place in 0..keys.of_trees[tree].len() {
                let (name, (_, entry)) = keys.of_trees[tree].get_index(place).expect("it is in range");
                let home = keys.home(name, entry, &calls[tree]).unwrap_or_else(|| {
                    // A tree that nothing uses may be another entry, or be meant for other files.
                    let is_port =
                        tree != ENTRY && trees[tree].model.as_ref().is_some_and(|it| it.port(name).is_some());
                    if is_port { parameter(entry) } else { Home::Global }
                });
                // Nothing else could give it a value.
                let is_the_users =
                    home == Home::Kept && !entry.is_written && declared.value(&spell(name)).is_some();
                let home = if is_the_users { Home::Global } else { home };
                if home == Home::Global {
                    keys.globals.entry(name.clone()).or_insert(*entry).add(*entry);
                    keys.named_globals[tree].insert(name.clone());
                }
                keys.of_trees[tree][place].0 = home;
            }
        }
        keys.globals.sort_by_cached_key(|_, entry| entry.span);
        let globals: Vec<&str> = keys.globals.keys().map(String::as_str).collect();
        let mut names = Names::without(leaves.values().map(|leaf| leaf.name.as_str()).chain(BUILT_IN));
        let names = names.claim_all_where(&globals, spell, |name| {
            declared.get(name).is_none() || declared.value(name).is_some()
        });
        keys.names = keys.globals.keys().cloned().zip(names).collect();
        Some(keys)
    }

    fn note_uses(&mut self, tree: usize, node: &Node, leaves: &Leaves) {
        let mut uses: Vec<(Key, Entry)> = Vec::new();
        for script in node.scripts() {
            let entry = Entry { span: script.span, is_in_script: true, ..Entry::default() };
            for term in script.terms() {
                if let Expr::Key(key) = term {
                    uses.push((key.clone(), entry));
                }
            }
            uses.extend(
                script.assignments.iter().map(|(key, _)| (key.clone(), Entry { is_written: true, ..entry })),
            );
        }
        if let Some(callee) = node.subtree() {
            for (name, &(_, entry)) in &self.of_trees[callee] {
                if let Some(Given::Key(key)) = binding(node, name) {
                    let port = node.ports.iter().find(|port| port.name == *name);
                    let span = port.map_or(entry.span, |port| port.span);
                    uses.push((key, Entry { span, is_in_port: entry.is_in_port || port.is_some(), ..entry }));
                }
            }
        } else {
            for port in &node.ports {
                let Given::Key(key) = &port.value else { continue };
                let is_written = leaves[&node.id].parameters[&port.name].writes();
                uses.push((
                    key.clone(),
                    Entry { span: port.span, is_written, is_in_port: true, is_in_script: false },
                ));
            }
        }
        for (key, entry) in uses {
            if key.is_global {
                self.named_globals[tree].insert(key.name.clone());
                self.globals.entry(key.name).or_insert(entry).add(entry);
            } else {
                self.of_trees[tree].entry(key.name).or_insert((Home::Kept, entry)).1.add(entry);
            }
        }
    }

    /// Nothing in a tree that no other uses.
    fn home(&self, name: &str, entry: &Entry, calls: &[(usize, &Node)]) -> Option<Home> {
        let bindings = || calls.iter().map(|&(caller, call)| (caller, call, binding(call, name)));
        // Passing a top-level variable on under its own name would say nothing.
        let shares_global = |(caller, call, given): (usize, &Node, Option<Given>)| {
            given.is_some()
                && call.ports.iter().all(|port| port.name != name)
                && self.of_trees[caller][name].0 == Home::Global
        };
        Some(match () {
            () if calls.is_empty() => return None,
            () if is_constant(name, entry)
                && bindings().filter(|(.., given)| given.is_some()).all(shares_global) =>
            {
                Home::Global
            }
            () if bindings().all(shares_global) => Home::Global,
            () if bindings().all(|(.., given)| given.is_none()) => Home::Kept,
            () if !entry.is_written
                && !entry.is_in_script
                && bindings().all(|(.., given)| !matches!(given, Some(Given::Key(_)))) =>
            {
                Home::Value
            }
            () => parameter(entry),
        })
    }

    /// Those of a tree's keys that its callers give.
    pub fn parameters(&self, tree: usize) -> impl Iterator<Item = (&String, Home)> {
        let homes = self.of_trees[tree].iter().map(|(name, &(home, _))| (name, home));
        homes.filter(|(_, home)| !matches!(home, Home::Global | Home::Kept))
    }

    pub fn is_global(&self, tree: usize, key: &Key) -> bool {
        key.is_global || self.of_trees[tree][&key.name].0 == Home::Global
    }
}

fn parameter(entry: &Entry) -> Home {
    if entry.is_written { Home::Out } else { Home::Live }
}

/// Whether it looks like a member of an enum that their C++ registers.
pub fn is_constant(name: &str, entry: &Entry) -> bool {
    let is_upper_case =
        name.len() > 1 && name.contains(char::is_uppercase) && !name.contains(char::is_lowercase);
    is_upper_case && !entry.is_written && !entry.is_in_port
}

//! Names trees, then their own keys, and then what we add. Leaves and top-level keys have had the first claim,
//! since code links by theirs.

use std::collections::{HashMap, HashSet};

use super::Plan;
use crate::front::syntax::vocabulary::NODE_WORDS;
use crate::tools::import::names::{Names, spell};
use crate::tools::import::xml::forest::ENTRY;
use crate::tools::import::xml::keys::Home;
use crate::tools::import::xml::leaves::BUILT_IN;
use crate::tools::import::xml::read::Item;
use crate::tools::import::xml::tree::Key;

pub struct Naming<'a> {
    plan: &'a Plan<'a>,
    top_level: Names,
    /// Those that `top_level` only keeps from helpers, since some tree has a key or a local of that name.
    of_locals: HashSet<String>,
    pub trees: Vec<String>,
    /// For each tree, all that it declares, and the names of its parameters and kept keys.
    scopes: Vec<(Names, HashMap<&'a str, String>)>,
}

impl<'a> Naming<'a> {
    pub fn new(plan: &'a Plan<'a>) -> Naming<'a> {
        let theirs =
            plan.leaves.values().map(|leaf| &leaf.name).chain(plan.keys.names.values()).map(String::as_str);
        let mut top_level = Names::without(theirs.chain(BUILT_IN).chain(NODE_WORDS));
        let is_undeclared = |name: &str| plan.declared.get(name).is_none();
        let name = |tree: usize| {
            if tree == ENTRY {
                "main".to_owned()
            } else {
                top_level.claim_where(&spell(&plan.trees[tree].id), is_undeclared)
            }
        };
        let trees = (0..plan.trees.len()).map(name).collect();
        let mut naming = Naming { plan, top_level, of_locals: HashSet::new(), trees, scopes: Vec::new() };
        naming.name_own_keys();
        naming
    }

    fn name_own_keys(&mut self) {
        let globals: HashMap<&str, &str> =
            self.plan.keys.names.iter().map(|(key, name)| (name.as_str(), key.as_str())).collect();
        for (keys, used) in self.plan.keys.of_trees.iter().zip(&self.plan.keys.named_globals) {
            // A key may hide a top-level variable that its tree does not use.
            let is_usable = |name: &str| match globals.get(name) {
                Some(&key) => !used.contains(key),
                None => {
                    self.top_level.is_free(name) && self.plan.declared.get(name).is_none()
                        || NODE_WORDS.contains(&name)
                }
            };
            let (mut names, own) =
                (Names::without([]), keys.iter().filter(|(_, (home, _))| *home != Home::Global));
            let own: HashMap<_, _> =
                own.map(|(key, _)| (key.as_str(), names.claim_where(&spell(key), is_usable))).collect();
            self.of_locals.extend(own.values().filter(|name| self.top_level.is_free(name)).cloned());
            self.scopes.push((names, own));
        }
        self.top_level.reserve(self.of_locals.iter().map(String::as_str));
    }

    pub fn key(&self, tree: usize, key: &Key) -> String {
        match self.plan.keys.is_global(tree, key) {
            true => self.plan.keys.names[&key.name].clone(),
            false => self.scopes[tree].1[key.name.as_str()].clone(),
        }
    }

    /// For a declaration that we add. One that the user has may do, since an earlier import came to the same name.
    pub fn top_level(&mut self, wanted: &str, may_do: impl Fn(&Item) -> bool) -> String {
        self.top_level.claim_where(wanted, |name| self.plan.declared.get(name).is_none_or(&may_do))
    }

    /// For a local or a parameter that we add. It hides nothing.
    pub fn local(&mut self, tree: usize, wanted: &str) -> String {
        let is_usable = |name: &str| {
            let is_free = self.top_level.is_free(name) || self.of_locals.contains(name);
            is_free && !name.ends_with('_') && self.plan.declared.get(name).is_none()
        };
        let name = self.scopes[tree].0.claim_where(wanted, is_usable);
        self.top_level.reserve([name.as_str()]);
        self.of_locals.insert(name.clone());
        name
    }
}

//! Gives everything a name. Leaves have the first claim, since code links by theirs. Keys come next, then trees,
//! and then what we add.

use std::collections::{HashMap, HashSet};

use super::Plan;
use crate::front::syntax::vocabulary::NODE_WORDS;
use crate::tools::import::names::{Names, spell};
use crate::tools::import::xml::forest::ENTRY;
use crate::tools::import::xml::keys::Home;
use crate::tools::import::xml::leaves::BUILT_IN;
use crate::tools::import::xml::tree::Key;

pub struct Naming<'a> {
    plan: &'a Plan<'a>,
    top_level: Names,
    /// Those that `top_level` only keeps from helpers, since some tree has a key or a local of that name.
    of_locals: HashSet<String>,
    /// By their IDs.
    pub leaves: HashMap<&'a str, String>,
    pub trees: Vec<String>,
    globals: HashMap<&'a str, String>,
    /// For each tree, all that it declares, and the names of its parameters and kept keys.
    scopes: Vec<(Names, HashMap<&'a str, String>)>,
}

impl<'a> Naming<'a> {
    pub fn new(plan: &'a Plan<'a>) -> Naming<'a> {
        let of_leaves = plan.leaves.values().map(|leaf| leaf.name.as_str());
        let mut top_level =
            Names::without(BUILT_IN.into_iter().chain(plan.declared.names()).chain(of_leaves));
        let mut leaves = HashMap::new();
        for (id, leaf) in plan.leaves {
            let is_displaced = leaf.declared.is_none() && plan.declared.get(&leaf.name).is_some();
            leaves.insert(
                id.as_str(),
                if is_displaced { top_level.claim(&leaf.name) } else { leaf.name.clone() },
            );
        }

        let is_declared = |key: &&str| plan.declared.value(&spell(key)).is_some();
        let (declared, keys): (Vec<&str>, Vec<&str>) =
            plan.keys.globals.keys().map(String::as_str).partition(is_declared);
        let claimed = keys.iter().copied().zip(top_level.claim_all(&keys, spell));
        let globals = claimed.chain(declared.into_iter().map(|key| (key, spell(key)))).collect();

        top_level.reserve(NODE_WORDS);
        let name = |tree: usize| {
            if tree == ENTRY { "main".to_owned() } else { top_level.claim(&spell(&plan.trees[tree].id)) }
        };
        let trees = (0..plan.trees.len()).map(name).collect();
        let mut naming =
            Naming { plan, top_level, of_locals: HashSet::new(), leaves, trees, globals, scopes: Vec::new() };
        naming.name_own_keys();
        naming
    }

    fn name_own_keys(&mut self) {
        let globals: HashMap<&str, &str> =
            self.globals.iter().map(|(&key, name)| (name.as_str(), key)).collect();
        for (keys, used) in self.plan.keys.of_trees.iter().zip(&self.plan.keys.named_globals) {
            // A key may hide a top-level variable that its tree does not use.
            let is_usable = |name: &str| match globals.get(name) {
                Some(&key) => !used.contains(key),
                None => self.top_level.is_free(name) || NODE_WORDS.contains(&name),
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
        let names = if self.plan.keys.is_global(tree, key) { &self.globals } else { &self.scopes[tree].1 };
        names[key.name.as_str()].clone()
    }

    /// For a declaration that we add.
    pub fn top_level(&mut self, wanted: &str) -> String {
        self.top_level.claim(wanted)
    }

    /// For a local or a parameter that we add. It hides nothing.
    pub fn local(&mut self, tree: usize, wanted: &str) -> String {
        let is_usable = |name: &str| {
            !name.ends_with('_') && (self.top_level.is_free(name) || self.of_locals.contains(name))
        };
        let name = self.scopes[tree].0.claim_where(wanted, is_usable);
        self.top_level.reserve([name.as_str()]);
        self.of_locals.insert(name.clone());
        name
    }
}

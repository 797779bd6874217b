//! What an agent has run so far, and what it runs and holds now.

use std::collections::{BTreeSet, HashSet};

use super::instance::{Instance, What};
use super::{Reference, Turn};
use crate::ast::*;

#[derive(Default)]
pub struct Record {
    /// The id of every node that has been ticked.
    pub ticked: HashSet<usize>,
    /// The form of each that got past its entry, after its parent's.
    pub nestings: HashSet<(&'static str, &'static str)>,
}

impl<'a> Turn<'a, '_> {
    /// Makes the node the parent, and gives the one before.
    pub fn note_form(&mut self, node: &Instance<'a>) -> &'static str {
        let form = match node.what {
            What::Body if node.id.is_none() => return self.parent,
            What::Body => "block",
            What::Call(tree, _) if tree.locals.iter().any(|local| local.is_kept) => "keep var",
            What::Call(..) => "call",
            What::Node(kind) => kind.form(),
        };
        self.agent.record.nestings.insert((self.parent, form));
        std::mem::replace(&mut self.parent, form)
    }
}

impl Reference<'_> {
    pub fn running(&self) -> impl Iterator<Item = usize> {
        self.root.all().into_iter().filter(|node| node.is_running.get()).filter_map(|node| node.id)
    }

    /// Those that a variable, a local or an event holds.
    pub fn objects(&self) -> BTreeSet<u32> {
        let globals =
            self.program.variables.iter().map(|variable| self.globals.variable(&variable.name).get());
        let mut values: Vec<Value> = globals.chain(self.queues.values()).collect();
        for node in self.root.all() {
            let (is_running, mut names) = (node.is_running.get(), Vec::new());
            match node.what {
                What::Call(tree, _) => {
                    let stored =
                        |it: &&Parameter| is_running && matches!(it.role, Role::Value(_) | Role::Out(_));
                    names.extend(tree.parameters.iter().filter(stored).map(|it| &*it.name));
                    names
                        .extend(tree.locals.iter().filter(|it| is_running || it.is_kept).map(|it| &*it.name));
                }
                What::Node(kind) if is_running => {
                    names.extend(kind.bound().into_iter().map(|(name, _)| name))
                }
                _ => {}
            }
            values.extend(names.into_iter().map(|name| node.children[0].scope.variable(name).get()));
        }
        values
            .into_iter()
            .filter_map(|value| if let Value::Route(route) = value { route } else { None })
            .collect()
    }
}

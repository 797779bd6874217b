//! What an agent has run so far, and what it runs and holds now.

use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

use super::instance::{Instance, What};
use super::{Reference, Turn};
use crate::ast::*;

#[derive(Default)]
pub struct Record {
    /// The id of every node that has been ticked.
    pub ticked: HashSet<usize>,
    /// The form of each that got past its entry, after its parent's.
    pub nestings: HashSet<(&'static str, &'static str)>,
    /// The forms that have been left stopping.
    pub stopping: HashSet<&'static str>,
}

impl<'a> Turn<'a, '_> {
    /// Makes the node the parent, and gives the one before.
    pub fn note_form(&mut self, node: &Instance<'a>) -> &'static str {
        let Some(form) = form(node) else { return self.parent };
        self.agent.record.nestings.insert((self.parent, form));
        std::mem::replace(&mut self.parent, form)
    }

    pub fn note_stopping(&mut self, node: &Instance<'a>) {
        self.agent.record.stopping.extend(form(node));
    }
}

fn form(node: &Instance) -> Option<&'static str> {
    Some(match node.what {
        What::Body if node.id.is_none() => return None,
        What::Body => "block",
        What::Call(tree, _) if tree.locals.iter().any(|local| local.is_kept) => "keep var",
        What::Call(..) => "call",
        What::Node(kind) => kind.form(),
        What::SlowCleanup(_) => "finally within",
    })
}

/// Of this length. Each cleanup on the way takes those that reach its limit, and at least one.
fn most_steps_to_stop(node: &Instance, step: i64) -> i64 {
    let inside = node.children.iter().filter(|child| child.is_running.get());
    let inside = inside.map(|child| most_steps_to_stop(child, step)).max().unwrap_or(0);
    let What::Node(Kind::SlowFinally(_, limit, _)) = node.what else { return inside };
    let Expr::Literal(Value::Duration(limit)) = limit.parts().pop().unwrap_or(limit) else {
        panic!("`{limit}` has no bound")
    };
    inside + ((limit + step - 1) / step).max(1)
}

impl Reference<'_> {
    /// Each with whether it is stopping, and whether it is held back.
    pub fn running(&self) -> impl Iterator<Item = (usize, bool, bool)> {
        let running = self.root.all().into_iter().filter(|node| node.is_running.get());
        running.filter_map(|node| Some((node.id?, node.is_stopping.get(), node.is_held_back.get())))
    }

    /// After the one that halts the tree.
    pub fn most_steps_to_stop(&self, step: Duration) -> i64 {
        most_steps_to_stop(&self.root, step.as_nanos() as i64)
    }

    /// Those that a variable, a local or an event holds.
    pub fn objects(&self) -> BTreeSet<u32> {
        let globals =
            self.program.variables.iter().map(|variable| self.globals.variable(&variable.name).get());
        let mut values: Vec<Value> = globals.chain(self.queues.values()).collect();
        for node in self.root.all() {
            let (is_running, mut names) = (node.is_running.get() && !node.is_held_back.get(), Vec::new());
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

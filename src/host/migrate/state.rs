//! An agent in the source's terms. This is version 2 of the save format: see `docs/formats.md`.
//!
//! postcard writes fields and variants by position, so none may be reordered, changed or removed.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, VecDeque};

use serde::{Deserialize, Serialize};

use super::cleanup::{Step, Variable};
use super::object::SavedObject;
use super::slow_cleanup::SlowCleanup;
use super::value::Value;
use crate::front::ir::NodeKind;
use crate::host::leaves::Layout;

/// An index into [`Description::nodes`].
pub type NodeIndex = u32;

/// Enough of a program to find an agent's state again in an edited one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Description {
    /// Nothing in a save of version 1.
    pub origin: Option<Origin>,
    pub nodes: Vec<Identity>,
    pub variables: Vec<VariableName>,
    /// Those that have a queue.
    pub events: Vec<EventName>,
    /// Of host types, by name.
    pub layouts: BTreeMap<String, Layout>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Origin {
    /// The path that tells this kind of agent from others.
    pub kind: String,
    /// The file that was loaded, as [`VariableName::file`] has it.
    pub first_file: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct VariableName {
    pub name: String,
    /// From the first file's folder.
    pub file: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EventName {
    pub name: String,
    pub parameters: Vec<String>,
    pub capacity: u32,
}

/// One step of a node's path.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Identity {
    /// It comes before its children, which are in their order. The root is first, and its own parent.
    pub parent: NodeIndex,
    pub kind: Cow<'static, str>,
    /// Of its action, event or tree.
    pub name: String,
    /// Checksums of its first line and of all of it. They tell apart siblings that share a kind and a name.
    pub head: u32,
    pub whole: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State<'a> {
    pub clock: i64,
    pub seed: u64,
    pub draws: u64,
    /// One for each of [`Description::variables`].
    pub variables: Vec<Value<'a>>,
    /// One for each of [`Description::events`], with the oldest first.
    pub queues: Vec<VecDeque<Waiting<'a>>>,
    /// What nodes keep whether they run or not.
    pub lasting: Vec<(NodeIndex, Kept<'a>)>,
    /// In the order of the nodes.
    pub running: Vec<(NodeIndex, Progress<'a>)>,
    /// Each that any of the above holds, once.
    pub objects: Vec<SavedObject>,
}

/// An event in a queue.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Waiting<'a> {
    /// Nothing if no tick has seen it, or it cannot expire.
    pub since: Option<i64>,
    pub values: Vec<Value<'a>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Progress<'a> {
    /// It has been halted by a reload, and starts afresh on the next tick.
    Restarts,
    /// With all that there is to know, besides which of its children run.
    GoesOn(Vec<Kept<'a>>),
    /// It has not started, since another branch was still stopping.
    HeldBack,
}

/// One thing that a node keeps. Each but a cleanup and `Stopping` is one of its [`Field`](crate::compile::Field)s.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Kept<'a> {
    Deadline(i64),
    Rounds(i64),
    CooldownLength(i64),
    /// Only if it is still to come.
    CooldownEnd(i64),
    Local(Cow<'a, str>, Value<'a>),
    /// The running child is the last that has been tried.
    Order {
        tried: Vec<NodeIndex>,
        to_come: Vec<NodeIndex>,
    },
    Finished {
        succeeded: Vec<NodeIndex>,
        failed: Vec<NodeIndex>,
    },
    Held(Value<'a>),
    /// From a save of version 1 it has no layout, and zeros up to a whole word.
    Data(Vec<u8>, Option<Cow<'a, Layout>>),
    /// What a `do` has yet to run, which a save of version 1 does not say.
    Cleanup(Option<Cow<'a, [Step]>>),
    /// Of a `memory sequence`, unless it is the first.
    NextChild(NodeIndex),
    /// Of a `for`'s round. A `memory for` keeps it whether it runs or not, unless it is 0.
    Index(i64),
    /// What a `for`'s list had on entry.
    Length(i64),
    /// Of a `do`, until that begins.
    SlowCleanup(Cow<'a, SlowCleanup>),
    /// It has been halted, and a slow cleanup in it has not ended.
    Stopping,
    /// For its children to stop, or for its own slow cleanup.
    Waits(Afterwards),
    /// An action's own, among the objects. Nothing if it has kept none.
    Object(Option<u32>),
}

/// What a node does when it has waited.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Afterwards {
    Succeeds,
    Fails,
    GoesOn,
    /// A chain of `while` and `if` does, from the link that leads to this child.
    LooksAgain(NodeIndex),
}

impl<'a> Progress<'a> {
    pub fn kept_mut(&mut self) -> &mut [Kept<'a>] {
        match self {
            Progress::Restarts | Progress::HeldBack => &mut [],
            Progress::GoesOn(kept) => kept,
        }
    }

    pub fn kept(&self) -> &[Kept<'a>] {
        if let Progress::GoesOn(kept) = self { kept } else { &[] }
    }

    pub fn is_stopping(&self) -> bool {
        self.kept().iter().any(|kept| matches!(kept, Kept::Stopping))
    }
}

impl Kept<'_> {
    fn for_each_node(&mut self, visit: &mut impl FnMut(&mut NodeIndex)) {
        match self {
            Kept::Order { tried: one, to_come: other } | Kept::Finished { succeeded: one, failed: other } => {
                one.iter_mut().chain(other).for_each(visit);
            }
            Kept::NextChild(child) | Kept::Waits(Afterwards::LooksAgain(child)) => visit(child),
            Kept::Cleanup(Some(steps)) => steps
                .to_mut()
                .iter_mut()
                .flat_map(Step::variables_mut)
                .filter_map(Variable::call_mut)
                .for_each(visit),
            Kept::SlowCleanup(cleanup) => {
                cleanup.to_mut().variables_mut().filter_map(Variable::call_mut).for_each(visit)
            }
            Kept::Deadline(_)
            | Kept::Rounds(_)
            | Kept::CooldownLength(_)
            | Kept::CooldownEnd(_)
            | Kept::Local(..)
            | Kept::Held(_)
            | Kept::Index(_)
            | Kept::Length(_)
            | Kept::Data(..)
            | Kept::Object(_)
            | Kept::Cleanup(None)
            | Kept::Stopping
            | Kept::Waits(Afterwards::Succeeds | Afterwards::Fails | Afterwards::GoesOn) => {}
        }
    }
}

impl State<'_> {
    /// Every mention of a node.
    pub fn for_each_node(&mut self, mut visit: impl FnMut(&mut NodeIndex)) {
        for (node, kept) in &mut self.lasting {
            visit(node);
            kept.for_each_node(&mut visit);
        }
        for (node, progress) in &mut self.running {
            visit(node);
            for kept in progress.kept_mut() {
                kept.for_each_node(&mut visit);
            }
        }
    }

    /// Where a node is among those that run.
    pub fn entry_of(&self, node: NodeIndex) -> Option<usize> {
        self.running.binary_search_by_key(&node, |(running, _)| *running).ok()
    }
}

impl Description {
    pub fn is_slow_cleanup(&self, node: NodeIndex) -> bool {
        self.nodes[node as usize].kind == NodeKind::Within.word()
    }

    /// A node that is ending never starts afresh.
    pub fn is_ending(&self, node: NodeIndex, progress: &Progress) -> bool {
        progress.is_stopping() || self.is_slow_cleanup(node)
    }

    /// As reports show it: with its file, if another has the same name.
    pub fn variable_names(&self, indices: impl IntoIterator<Item = usize>) -> Vec<String> {
        let mut counts = HashMap::new();
        let name = |index: usize| {
            if counts.is_empty() {
                self.variables.iter().for_each(|it| *counts.entry(&it.name).or_insert(0) += 1);
            }
            let VariableName { name, file } = &self.variables[index];
            if counts[name] > 1 && !file.is_empty() { format!("{name} in {file}") } else { name.clone() }
        };
        indices.into_iter().map(name).collect()
    }

    /// As reports show it.
    pub fn local_name(&self, owner: NodeIndex, name: &str) -> String {
        let owner = &self.nodes[owner as usize];
        format!("{}.{name}", if owner.name.is_empty() { &*owner.kind } else { &owner.name })
    }

    /// The name of the tree whose call each of these nodes is, or is in.
    pub fn trees_around(&self, nodes: &[NodeIndex]) -> Vec<String> {
        let (mut calls, needed) =
            (Vec::<usize>::new(), nodes.iter().max().map_or(0, |&last| last as usize + 1));
        for (index, node) in self.nodes[..needed].iter().enumerate() {
            calls.push(if index == 0 || node.kind == "tree" { index } else { calls[node.parent as usize] });
        }
        nodes.iter().map(|&node| self.nodes[calls[node as usize]].name.clone()).collect()
    }
}

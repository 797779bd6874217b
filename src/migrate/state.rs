//! An agent in the source's terms. This is version 1 of the save format: see `docs/formats.md`.
//!
//! postcard writes fields and variants by position, so none may be reordered, changed or removed.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// An index into a list of [`Identity`].
pub type NodeIndex = u32;

/// One step of a node's path.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Identity {
    /// It comes before its children, which are in their order. The root is first, and its own parent.
    pub parent: NodeIndex,
    pub kind: Cow<'static, str>,
    /// Of its action or tree.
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
    pub variables: Vec<(Cow<'a, str>, Value<'a>)>,
    /// Those that have not ended yet, with the time at which they will.
    pub cooldowns: Vec<(NodeIndex, i64)>,
    /// In the order of the nodes.
    pub running: Vec<(NodeIndex, Progress<'a>)>,
}

/// How far a running node has come.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Progress<'a> {
    /// All there is to know is which child runs.
    Plain,
    /// It has been halted by a reload, and starts afresh on the next tick.
    Restarts,
    /// An action's own data.
    Data(Vec<u8>),
    /// The deadline of a `wait` or `timeout`, the length of a `cooldown`, or the rounds left.
    Number(i64),
    Locals(Vec<(Cow<'a, str>, Value<'a>)>),
    /// Of a shuffled node. The running child is the last that has been tried.
    Order {
        tried: Vec<NodeIndex>,
        to_come: Vec<NodeIndex>,
    },
    /// The children of a `parallel` that have finished.
    Finished {
        succeeded: Vec<NodeIndex>,
        failed: Vec<NodeIndex>,
    },
    /// The outcome that a `match` holds by its margin.
    Held(Value<'a>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Value<'a> {
    Bool(bool),
    Int(i64),
    Float(f64),
    Duration(i64),
    String(Cow<'a, str>),
    Member { enumeration: Cow<'a, str>, member: Cow<'a, str> },
    Host { name: Cow<'a, str>, bytes: Option<Vec<u8>> },
}

impl State<'_> {
    /// Every mention of a node.
    pub fn nodes_mut(&mut self) -> impl Iterator<Item = &mut NodeIndex> {
        let running = self.running.iter_mut().flat_map(|(node, progress)| {
            let lists = match progress {
                Progress::Order { tried: one, to_come: other }
                | Progress::Finished { succeeded: one, failed: other } => Some([one, other]),
                _ => None,
            };
            [node].into_iter().chain(lists.into_iter().flatten().flatten())
        });
        self.cooldowns.iter_mut().map(|(node, _)| node).chain(running)
    }
}

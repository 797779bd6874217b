//! Version 2 of the trace format, of which version 1 is a part: see `docs/formats.md`.
//!
//! postcard writes fields and variants by position, so none may be reordered, changed or removed. What is added
//! must be something that an earlier reader can skip: a kind of record, a field at a record's end, or a [`Step::Later`].

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use crate::compile::Form;

pub const MAGIC: &[u8; 7] = b"BTTRACE";
pub const VERSION: u8 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Record {
    /// The ticks after it, up to the next, speak of this.
    Program(Program),
    Tick(Tick),
    /// Of the program before it.
    Details(Details),
    /// Only as the first record.
    Ring(Ring),
    /// The recorder was finished or dropped.
    End,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Program {
    /// Each file's name and text.
    pub sources: Arc<Vec<(String, String)>>,
    /// Each after its parent. The first is the entry tree.
    pub nodes: Vec<Node>,
    pub tables: Arc<Vec<Table>>,
}

/// A file, and a range of bytes in it.
pub type Place = (u32, u32, u32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub parent: u32,
    pub kind: String,
    /// Its first line; for a `body`, what leads to it, if anything: a pattern, a condition, `else`.
    pub label: String,
    pub head: Place,
    pub whole: Place,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub rules: Vec<Place>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    /// Both empty unless it is a scale.
    pub range: Option<(f64, f64)>,
    pub terms: Vec<(String, Curve)>,
}

/// Corners that lie at infinity are stored as the largest float.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Curve {
    Straight([f64; 4]),
    Smooth([f64; 4]),
    Gaussian([f64; 2]),
    Bell([f64; 3]),
    Sigmoid([f64; 2]),
    /// Each place with its degree.
    Points(Vec<(f64, f64)>),
    GaussianTrapezoid([f64; 4]),
    SigmoidProduct([f64; 4]),
    SigmoidDifference([f64; 4]),
}

/// What version 1 did not say of a program.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Details {
    /// For each table, each rule's condition in words.
    pub conditions: Arc<Vec<Vec<String>>>,
    pub phrases: Vec<Phrase>,
    pub terms: Vec<Term>,
}

/// A program with its details.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Edition {
    pub program: Program,
    pub details: Details,
}

/// A stretch of source that is shown as one, with the values of its terms in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Phrase {
    pub node: u32,
    pub place: Place,
    pub role: Role,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Role {
    /// One of the node's expressions. An argument has its parameter's name.
    Part { index: u32, name: Option<String> },
    /// What the `let` or `live` parameter that is used there stands for.
    Meaning(Place),
    /// The filter and the score of a `best`, for one element.
    Candidate,
    /// The score of this arm, with the margin.
    Favored(u32),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Term {
    pub phrase: u32,
    pub place: Place,
    pub form: Form,
    /// It is all of a `Part` or `Favored`, and so the last of its terms to be read.
    pub is_whole: bool,
    /// Of a comparison with a constant `float`.
    pub against: Option<f64>,
}

/// Says which part of a file holds its last ticks. It is rewritten in place, so its numbers have one width.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ring {
    /// The byte at which the records go on.
    #[serde(with = "postcard::fixint::le")]
    pub start: u64,
    /// The ticks that were recorded before those.
    #[serde(with = "postcard::fixint::le")]
    pub earlier: u64,
    /// How many of the last ticks were asked for.
    #[serde(with = "postcard::fixint::le")]
    pub kept: u64,
}

/// A tick, or a stop or halt by the host.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tick {
    /// In nanoseconds.
    pub now: u64,
    /// As it began.
    pub variables: Vec<Variable>,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    pub owner: Option<u32>,
    pub name: String,
    pub value: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Queue {
    pub name: String,
    pub count: u32,
    /// The first few to be taken. A queue can hold a thousand, and each tick has it anew.
    pub oldest: Vec<String>,
}

/// What a node keeps as a tick ends.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Progress {
    Stopping,
    HeldBack,
    /// In nanoseconds.
    TimeLeft(u64),
    /// The one under way included.
    RoundsLeft(u64),
    Finished {
        succeeded: u32,
        failed: u32,
    },
    Element {
        index: u64,
        length: u64,
    },
    /// The child or element at which it is next entered.
    Remembers(u64),
}

/// What happened in place of a tick.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Interruption {
    Halt,
    Stop,
    Reload,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Step {
    Entered(u32),
    Succeeded(u32),
    Failed(u32),
    Running(u32),
    Halted(u32),
    Changed(Variable),
    /// `fired` has each rule that did, with its strength and outcome.
    Inferred {
        table: u32,
        arguments: Vec<String>,
        fired: Vec<(u32, f64, String)>,
        result: String,
        reason: String,
    },
    /// A tick's first steps are its queues that are not empty. Its last are those that it has changed.
    Waiting {
        at_end: bool,
        queue: Queue,
    },
    Stopping(u32),
    HeldBack(u32),
    /// Every kind of step that a later release adds. It says its length, so a reader that does not know the kind can skip it.
    Later {
        kind: u32,
        content: Vec<u8>,
    },
    /// A term, and its value if it has one.
    Read(u32, Option<String>),
    /// The host's action does not take the argument whose term is read next.
    Refused,
    /// A `best` has tried so many more elements than its steps show.
    Omitted(u64),
    Keeps(u32, Progress),
    Interrupts(Interruption),
}

impl Record {
    /// How many kinds there are. A record begins with its kind.
    #[cfg(feature = "tools")]
    pub const KINDS: u32 = 5;

    /// Its length, its checksum, then itself, so that a reader can tell where a file was cut.
    pub fn framed(&self) -> Vec<u8> {
        let body = postcard::to_allocvec(self).expect("a vector takes any bytes");
        [&(body.len() as u32).to_le_bytes()[..], &crc32fast::hash(&body).to_le_bytes(), &body].concat()
    }
}

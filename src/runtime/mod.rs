//! Instructions, and the interpreter. Knows nothing of syntax, files, clocks or hosts.
//!
//! An agent is an array of words. Wherever a tree can stop and go on later there is a *point*, and
//! a *position* is a word that holds the point at which part of the tree has stopped. A tick jumps
//! to the point in the root position. Only nodes that have work on every tick (guards, `parallel`
//! and the like) keep positions of their own, so resuming deep in sequences is one jump.

mod agent;
mod crowd;
mod execute;
mod op;
mod order;
mod queue;
mod random;
mod rest;
mod special;
mod store;
mod tally;
mod threshold;

use std::sync::Arc;

pub use agent::Agent;
pub use crowd::{COLUMNS, CROWD, Columns, Group, MemberIndex, Members, Rows, Values, run_crowd};
pub use execute::{
    Displaced, Flow, after_action, begin_action, execute, keep, point_in, resumes_action, run,
};
pub use op::{Note, Op, Points, Test};
pub use order::{order_words, read_order, write_order};
pub use queue::{Queue, UNSEEN};
pub use rest::{Events, NEVER, Rest, event_bit, wake_time};
pub use special::{Specializer, specialize};
pub use store::{NO_STORE, Object, Shared, Store, Stored};
pub use tally::Tally;
pub use threshold::Threshold;
#[cfg(feature = "tools")]
pub use {order::shuffle, random::Generator};

use crate::base::Status;
use crate::base::arithmetic::Word;
use crate::base::edges::Edges;
use crate::base::fuzzy::Engine;

/// An index into an agent's words.
pub type Slot = u16;
/// An index into [`Bytecode::ops`].
pub type Pc = u32;
/// An index into [`Bytecode::points`].
pub type PointId = u32;

pub const CLOCK: Slot = 0;
pub const SEED: Slot = 1;
/// How many numbers have been drawn from the generator.
pub const DRAWS: Slot = 2;
pub const ROOT: Slot = 3;
pub const FIRST_FREE_SLOT: usize = 4;

/// What a position holds when nothing runs there. The last two mark the finished children of a `parallel`.
pub const IDLE: PointId = 0;
pub const SUCCEEDED: PointId = 1;
pub const FAILED: PointId = 2;
pub const FIRST_POINT: PointId = 3;

/// As a halt routine: there is nothing to do. A tick starts here, so no routine can.
pub const NO_ROUTINE: Pc = 0;

/// One compiled entry, shared by all its agents.
#[derive(Debug, Default)]
pub struct Bytecode {
    pub ops: Vec<Op>,
    /// The end of the straight path. Halt routines, and exits with work to do, come after it.
    pub first_aside: Pc,
    pub points: Vec<Point>,
    /// For each point, if any agent can sleep.
    pub rests: Vec<Option<Rest>>,
    /// The targets of every [`Op::Switch`].
    pub switches: Vec<Pc>,
    pub actions: Vec<Site>,
    pub inputs: Vec<Site>,
    pub engines: Vec<Arc<Engine>>,
    pub queues: Vec<Queue>,
    /// For each [`Op::Element`].
    pub lists: Vec<Arc<[Word]>>,
    /// For each [`Op::Snap`].
    pub edges: Vec<Edges>,
    /// For each [`Op::PreemptFor`] and [`Op::HasCleanup`], a point of each of its `do` nodes, in rising order.
    pub cleanups: Vec<Vec<PointId>>,
    /// If there are any of those: for each point, the branch of a `priority` or `utility` that it is in.
    pub branches: Vec<Points>,
    /// Where to start in order to halt an agent.
    pub halt: Pc,
    /// The same for a halt that waits, once the clock has been moved on. It is over when the root position is idle.
    pub stop: Pc,
    /// For the nodes whose halt does any work, in order: where to start in order to do only that work.
    /// A reload halts part of a tree so. Code that is only for ticking has none.
    pub lone_halts: Vec<(usize, Pc)>,
    /// For each of a test's expressions, where to start if it needs running, and where its value is then.
    /// One that has no value answers failure.
    pub probes: Vec<(Option<Pc>, Operand)>,
    /// A new agent's words.
    pub initial: Vec<Word>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Point {
    pub resume: Pc,
    pub halt: Pc,
    /// Where an action or a timer goes on when it answers running.
    pub running: Pc,
    pub position: Slot,
}

/// One call of a host leaf.
#[derive(Clone, Debug)]
pub struct Site {
    pub leaf: usize,
    pub arguments: Vec<Operand>,
    /// An action's own data, or where an input's value goes if it is wider than a word.
    pub slot: Slot,
    pub part: Part,
    /// What an [`Op::JumpIfInput`] asks of the value.
    pub threshold: Threshold,
    /// A bit for each optional argument that is left out.
    pub absent: u32,
    /// A bit for each `out` argument that is `_`. Its word is a passing one, so a halt hook must leave it alone.
    pub discarded: u32,
}

/// What is asked of a leaf. Of a list it is never the whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Whole,
    Count,
    /// Outside the list its words are all zero.
    Element(Operand),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    /// Of a wide value this is the first word, and the rest are zero.
    Constant(Word),
    Slot(Slot),
}

impl Operand {
    #[inline]
    pub fn get(self, words: &[Word]) -> Word {
        match self {
            Operand::Constant(value) => value,
            Operand::Slot(slot) => words[usize::from(slot)],
        }
    }

    /// One word of a wide value.
    #[inline]
    pub fn word(self, index: usize) -> Operand {
        match self {
            Operand::Constant(_) if index > 0 => Operand::Constant(0),
            Operand::Constant(_) => self,
            Operand::Slot(slot) => Operand::Slot(slot + index as Slot),
        }
    }
}

/// The world, as the interpreter sees it. Sites are indices into [`Bytecode::actions`] and [`Bytecode::inputs`].
pub trait Leaves {
    fn act(&mut self, site: usize, words: &mut [Word], resumes: bool) -> Status;
    fn halt(&mut self, site: usize, words: &mut [Word]);
    /// Gives the value's first word, if there is a value.
    fn read(&self, site: usize, words: &mut [Word]) -> Option<Word>;
    /// For an observer. Only code that is compiled for one has notes, but for [`Note::ActedOnce`].
    fn note(&mut self, note: Note, words: &[Word]);
}

#[inline(always)]
pub fn advance_clock(words: &mut [Word], nanoseconds: i64) {
    let clock = &mut words[usize::from(CLOCK)];
    // Neither is negative, so the sum fits.
    *clock = (*clock + nanoseconds as Word).min(i64::MAX as Word);
}

/// Where the agent's next tick starts.
#[inline(always)]
pub fn resume_address(code: &Bytecode, words: &[Word]) -> Pc {
    code.points[words[usize::from(ROOT)] as usize].resume
}

/// Makes a halted agent as new, with the seed it has.
pub fn renew(code: &Bytecode, words: &mut [Word]) {
    let seed = words[usize::from(SEED)];
    words[..code.initial.len()].copy_from_slice(&code.initial);
    words[usize::from(SEED)] = seed;
}

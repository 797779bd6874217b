//! An agent in which some words are open, between ticks and within one.

use crate::base::arithmetic::Word;
use crate::compile::NodeId;
use crate::runtime::{Displaced, Pc, Slot};
use crate::tools::activity::Activity;
use crate::tools::prove::symbolic::{Fact, Facts, Set, TermId, Value};

/// It stands for every agent whose words meet its facts.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct State {
    /// After the agent's own comes one for its clock as the last tick left it.
    pub words: Box<[Word]>,
    /// The words that are open, in order.
    pub open: Vec<(Slot, TermId)>,
    pub facts: Facts,
    pub activity: Activity,
    /// How long a `whenever` has waited for its response.
    pub waited: Option<i64>,
}

impl State {
    pub fn get(&self, slot: Slot) -> Value {
        match self.open.binary_search_by_key(&slot, |&(slot, _)| slot) {
            Ok(place) => Value::Open(self.open[place].1),
            Err(_) => Value::Known(self.words[usize::from(slot)]),
        }
    }

    pub fn put(&mut self, slot: Slot, value: Value) {
        self.words[usize::from(slot)] = value.word().unwrap_or(0);
        match (self.open.binary_search_by_key(&slot, |&(slot, _)| slot), value) {
            (Ok(place), Value::Open(id)) => self.open[place].1 = id,
            (Ok(place), Value::Known(_)) => _ = self.open.remove(place),
            (Err(place), Value::Open(id)) => self.open.insert(place, (slot, id)),
            (Err(_), Value::Known(_)) => {}
        }
    }

    pub fn last_tick(&self) -> Slot {
        (self.words.len() - 1) as Slot
    }

    /// About, and the same on every platform.
    pub fn bytes(&self) -> u64 {
        let facts = self.facts.sets.len() * 64 + self.facts.orders.len() * 12;
        (320 + self.words.len() * 8 + self.open.len() * 8 + facts) as u64
    }
}

/// One way through a tick, so far. Two that are equal go on alike.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Path {
    pub state: State,
    pub stage: Stage,
    pub pc: Pc,
    pub displaced: Displaced,
    pub step: i64,
    /// The instruction at hand has forked already.
    pub is_retrying: bool,
    /// For that instruction.
    pub picked: Option<usize>,
    /// The queues for which it is settled what the host sent before this tick.
    pub received: Vec<usize>,
    /// For each source of new unknowns, how many it has made.
    pub made: Vec<(usize, usize)>,
    /// In a search that keeps groups in step: the way that each took, at answers and at other forks.
    pub habits: Vec<((NodeId, bool), usize)>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Stage {
    Before,
    Ticking,
    Asking(usize),
    /// With how long a `whenever` has waited then.
    After(Option<i64>),
}

/// The ways on from an instruction that cannot tell what to do. After any of them, it is tried again.
pub struct Fork(pub Vec<Way>);

#[derive(Clone)]
pub enum Way {
    Learn(Fact),
    Pick(usize),
    Receive { queue: usize, count: usize },
}

impl Fork {
    pub const DEAD_END: Fork = Fork(Vec::new());

    pub fn among(term: TermId, sets: impl IntoIterator<Item = Set>) -> Fork {
        Fork(sets.into_iter().map(|set| Way::Learn(Fact::Among(term, set))).collect())
    }
}

impl Path {
    pub fn new(state: State) -> Path {
        Path {
            state,
            stage: Stage::Before,
            pc: 0,
            displaced: Displaced::NONE,
            step: 0,
            is_retrying: false,
            picked: None,
            received: Vec::new(),
            made: Vec::new(),
            habits: Vec::new(),
        }
    }

    /// One of so many. It must be an instruction's last fork.
    pub fn pick(&mut self, count: usize) -> Result<usize, Fork> {
        if count == 1 {
            return Ok(0);
        }
        self.picked.take().ok_or_else(|| Fork((0..count).map(Way::Pick).collect()))
    }
}

//! Runs the real bytecode on an agent with open words, and stops wherever it could go several ways.
//!
//! An instruction that only steers is the interpreter's own. One that needs an open value asks about it first.

mod chance;
mod instruction;
mod live;
mod path;
mod precision;
mod rest;
mod values;
mod world;

use foldhash::HashMap;

pub use path::{Fork, Path, Stage, State, Way};
pub use precision::{Holder, Precision};

use super::model::{Model, Next, Thing};
use super::symbolic::{Fact, Facts, Kind, Name, Solved, TermId, Terms, Value, solve};
use crate::base::Status;
use crate::base::arithmetic::Word;
use crate::front::ir::{Event, Id, Leaf};
use crate::runtime::{self, CLOCK, Op, Pc, SEED, Slot};

/// What the clock's own word holds as a tick begins. Only queues read that, and their events can be older.
const CLOCK_BASE: Word = 1 << 61;

/// For one group of facts. What it cannot refute in that time counts as possible.
const STEPS_TO_REFUTE: u64 = 400_000;

/// It lets others look at the budget after so many steps.
const LONGEST_STRETCH: u64 = 100_000;

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    /// All that can happen, and perhaps more.
    Wide,
    /// Only some of that, for when a wide search finds a run that no agent can take. With a seed, draws are the real ones.
    Narrow { seed: Option<u64> },
}

pub enum Stop {
    Fork(Fork),
    Pause,
    Reached,
    Rests,
}

/// What a run did, for whoever wants to do it again.
pub enum Entry {
    Tick(i64),
    Learned(Fact, Pc),
    Answered {
        action: Id<Leaf>,
        status: Status,
        outputs: Vec<(usize, Value)>,
    },
    Sent(Id<Event>, Vec<Value>),
    /// The instruction, with its operands and its result.
    Drew(Op, [Value; 2], Value),
    Shuffled {
        at: Slot,
        count: u16,
    },
    /// The next child of the last shuffle there.
    Tried {
        at: Slot,
        child: u16,
    },
    /// In the next tick, `held` is this value. If it has been blurred, it says where.
    Held {
        held: TermId,
        value: Value,
        blurred: Option<Holder>,
    },
    /// A queue's events were forgotten.
    Forgot(Holder),
}

pub struct Machine<'a> {
    pub model: &'a Model<'a>,
    pub mode: Mode,
    pub terms: Terms,
    pub precision: Precision,
    /// Only while a run is gone through again.
    pub journal: Option<Vec<Entry>>,
    solved: HashMap<Facts, Solved>,
    solved_bytes: u64,
}

impl<'a> Machine<'a> {
    pub fn new(model: &'a Model, mode: Mode, precision: Precision) -> Machine<'a> {
        let terms = Terms::new(model.tables.clone());
        Machine { model, mode, terms, precision, journal: None, solved: HashMap::default(), solved_bytes: 0 }
    }

    pub fn bytes(&self) -> u64 {
        self.terms.bytes() + self.solved_bytes
    }

    pub fn new_agent(&self) -> State {
        let mut words: Box<[Word]> = self.model.code.initial.iter().copied().chain([0]).collect();
        if let Mode::Narrow { seed: Some(seed) } = self.mode {
            words[usize::from(SEED)] = seed;
        }
        State { words, open: Vec::new(), facts: Facts::default(), activity: Default::default(), waited: None }
    }

    pub fn advance(&mut self, path: &mut Path) -> Stop {
        self.go_on(path).unwrap_or_else(Stop::Fork)
    }

    fn go_on(&mut self, path: &mut Path) -> Result<Stop, Fork> {
        let (model, end) = (self.model, self.terms.work.get() + LONGEST_STRETCH);
        while self.terms.work.get() < end {
            self.terms.spend(1);
            let stage = path.stage;
            let answered = match stage {
                Stage::Before => {
                    self.begin_tick(path)?;
                    continue;
                }
                Stage::Ticking | Stage::Asking(_)
                    if !self.is_constant(stage) && self.instruction(path)? =>
                {
                    continue;
                }
                Stage::Ticking => {
                    self.sweep(&mut path.state);
                    None
                }
                Stage::Asking(probe) => Some((probe, model.code.probes[probe].1.get(&path.state.words) != 0)),
                Stage::After(_) => {
                    self.receive_all_that_is_kept(path)?;
                    return Ok(Stop::Rests);
                }
            };
            match model.goal.next(answered, path.state.waited, path.step) {
                Next::Ask(probe) => {
                    (path.stage, path.pc) = (Stage::Asking(probe), model.code.probes[probe].0.unwrap_or(0))
                }
                Next::DoesNotCount => return Err(Fork::DEAD_END),
                Next::Reached => return Ok(Stop::Reached),
                Next::GoesOn(waited) => (path.stage, path.pc) = (Stage::After(waited), 0),
            }
        }
        Ok(Stop::Pause)
    }

    fn is_constant(&self, stage: Stage) -> bool {
        matches!(stage, Stage::Asking(probe) if self.model.code.probes[probe].0.is_none())
    }

    fn begin_tick(&mut self, path: &mut Path) -> Result<(), Fork> {
        let steps = &self.model.subject.proof.time_steps;
        let step = steps[path.pick(steps.len())?];
        self.note(|| Entry::Tick(step));
        path.state.put(CLOCK, self.terms.add(Kind::Moment, &[Value::Known(step as Word)]));
        path.state.words[usize::from(CLOCK)] = CLOCK_BASE + step as Word;
        (path.step, path.stage) = (step, Stage::Ticking);
        path.pc = runtime::resume_address(&self.model.code, &path.state.words);
        Ok(())
    }

    /// False if it turns out that no run goes this way.
    pub fn take(&mut self, path: &mut Path, way: &Way) -> bool {
        path.is_retrying = true;
        match *way {
            Way::Learn(ref fact) => return self.learn(path, fact),
            Way::Pick(picked) => path.picked = Some(picked),
            Way::Receive { queue, count } => self.receive(path, queue, count),
        }
        true
    }

    fn learn(&mut self, path: &mut Path, fact: &Fact) -> bool {
        self.note(|| Entry::Learned(fact.clone(), path.pc));
        let is_narrow = self.mode != Mode::Wide;
        path.state.facts.add(&self.terms, fact)
            && path.state.facts.knots(&self.terms).into_iter().all(|(_, knot)| match self.solve(knot) {
                Solved::Found(_) => true,
                Solved::Unsure => !is_narrow,
                Solved::Impossible => false,
            })
    }

    fn solve(&mut self, knot: Facts) -> &Solved {
        self.terms.spend(8 + knot.sets.len() as u64);
        self.solved.entry(knot).or_insert_with_key(|knot| {
            self.solved_bytes += 200 + 80 * (knot.sets.len() + knot.orders.len()) as u64;
            solve(&self.terms, knot, STEPS_TO_REFUTE)
        })
    }

    /// At an instruction's first fork: drops the facts and events that nothing ahead can ask about.
    pub fn forget(&mut self, path: &mut Path) {
        let reads = &self.model.reads;
        if path.is_retrying {
            return;
        }
        let place = match path.stage {
            Stage::Before | Stage::Ticking => reads.at_node(self.model.origins[path.pc as usize]),
            Stage::Asking(probe) => reads.at_probe(probe),
            Stage::After(_) => usize::MAX,
        };
        self.forget_events(path, place);
        let terms = &self.terms;
        let in_words = terms.within(path.state.open.iter().map(|&(_, id)| id));
        path.state.facts.keep(terms, |id| {
            let is_ahead = match terms.as_unknown(id).map(|it| &it.name) {
                Some(Name::Input { leaf, arguments, .. }) => {
                    let own = Thing::input(*leaf, arguments.iter().map(|it| it.and_then(Value::word)));
                    reads.is_ahead(own, place) || reads.is_ahead(Thing::Input(*leaf, None), place)
                }
                _ => false,
            };
            is_ahead || in_words.binary_search(&id).is_ok()
        });
    }

    fn note(&mut self, entry: impl FnOnce() -> Entry) {
        if let Some(journal) = &mut self.journal {
            journal.push(entry());
        }
    }
}

//! A search sees each tick alone. Here each has unknowns of its own, and what a word holds is what was put there.

use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::base::Status;
use crate::front::ir::{Event, Id, Leaf};
use crate::runtime::{Op, Pc, Slot};
use crate::tools::prove::machine::{Entry, Holder};
use crate::tools::prove::symbolic::{Fact, Facts, Kind, TermId, Terms, Unknown, Value};

#[derive(Default)]
pub struct Story {
    pub facts: Facts,
    /// All that was learned, as it was.
    pub learned: Vec<Fact>,
    pub ticks: Vec<OpenTick>,
    pub draws: Vec<Draw>,
    /// The first instruction that asked about more than one unknown's own value.
    pub hardest: Option<Pc>,
    /// What the terms of the tick at hand are, each with the blurred words that it comes from.
    meanings: HashMap<TermId, (Value, BTreeSet<Holder>)>,
    /// The same for what the next tick finds in its words.
    held: HashMap<TermId, (Value, BTreeSet<Holder>)>,
    /// The last at each place among the words, as an index into `draws`.
    shuffles: HashMap<Slot, usize>,
}

#[derive(Default)]
pub struct OpenTick {
    pub step: i64,
    pub sent: Vec<(Id<Event>, Vec<Value>)>,
    pub answers: Vec<(Id<Leaf>, Status, Outputs)>,
}

/// By the places of their parameters.
type Outputs = Vec<(usize, Value)>;

pub enum Draw {
    Number { op: Op, operands: [Value; 2], drawn: Value },
    Order { count: u16, first: Vec<u16> },
}

impl Story {
    /// If that cannot be, says where, and which blurred words were asked about.
    pub fn add(&mut self, terms: &mut Terms, entry: &Entry) -> Result<(), (Pc, BTreeSet<Holder>)> {
        match *entry {
            Entry::Tick(step) => {
                self.meanings = std::mem::take(&mut self.held);
                self.ticks.push(OpenTick { step, ..OpenTick::default() });
            }
            Entry::Learned(ref fact, pc) => {
                return self.learn(terms, fact, pc).map_err(|suspects| (pc, suspects));
            }
            Entry::Answered { action, status, ref outputs } => {
                let outputs =
                    outputs.iter().map(|&(place, value)| (place, self.meaning(terms, value).0)).collect();
                self.tick().answers.push((action, status, outputs));
            }
            Entry::Sent(event, ref values) => {
                let values = values.iter().map(|&value| self.meaning(terms, value).0).collect();
                self.tick().sent.push((event, values));
            }
            Entry::Drew(op, operands, drawn) => {
                let operands = operands.map(|operand| self.meaning(terms, operand).0);
                let drawn = self.meaning(terms, drawn).0;
                self.draws.push(Draw::Number { op, operands, drawn });
            }
            Entry::Shuffled { at, count } => {
                self.shuffles.insert(at, self.draws.len());
                self.draws.push(Draw::Order { count, first: Vec::new() });
            }
            Entry::Tried { at, child } => {
                if let Draw::Order { first, .. } = &mut self.draws[self.shuffles[&at]] {
                    first.push(child);
                }
            }
            Entry::Held { held, value, blurred } => {
                let (value, mut suspects) = self.meaning(terms, value);
                suspects.extend(blurred);
                self.held.insert(held, (value, suspects));
            }
            Entry::Forgot(_) => {}
        }
        Ok(())
    }

    fn tick(&mut self) -> &mut OpenTick {
        self.ticks.last_mut().expect("a journal begins with a tick")
    }

    fn learn(&mut self, terms: &mut Terms, fact: &Fact, pc: Pc) -> Result<(), BTreeSet<Holder>> {
        let [(a, mut suspects), (b, more)] = fact.terms().map(|id| self.meaning(terms, Value::Open(id)));
        let sort = terms.sort(fact.terms()[0]);
        let meant = match (fact, a) {
            (Fact::Among(_, set), Value::Known(word)) => Err(set.has(sort.key(word))),
            (Fact::Among(_, set), Value::Open(id)) => Ok(Fact::Among(id, set.clone())),
            (&Fact::Stands(.., order), _) => Fact::of_order(a, order, b, sort),
        };
        if meant.as_ref().is_ok_and(|it| !matches!(it, Fact::Among(id, _) if terms.as_unknown(*id).is_some()))
        {
            self.hardest.get_or_insert(pc);
        }
        if meant.map_or_else(|holds| holds, |fact| self.facts.add(terms, self.learned.push_mut(fact))) {
            return Ok(());
        }
        suspects.extend(more);
        Err(suspects)
    }

    fn meaning(&mut self, terms: &mut Terms, value: Value) -> (Value, BTreeSet<Holder>) {
        let Value::Open(root) = value else { return (value, BTreeSet::new()) };
        for id in terms.needed_for([root]) {
            if self.meanings.contains_key(&id) {
                continue;
            }
            let meant = |part: Value| part.term().map_or(part, |id| self.meanings[&id].0);
            let (kind, operands) = (&terms[id].kind, &terms[id].operands);
            let suspects = operands
                .iter()
                .filter_map(|part| part.term())
                .flat_map(|id| &self.meanings[&id].1)
                .copied()
                .collect();
            let kind = match kind {
                Kind::Unknown(it) => Kind::Unknown(Unknown {
                    name: it.name.with_arguments(meant),
                    tick: self.ticks.len(),
                    ..it.clone()
                }),
                kind => kind.clone(),
            };
            let operands = Vec::from_iter(operands.iter().copied().map(meant));
            self.meanings.insert(id, (terms.add(kind, &operands), suspects));
        }
        self.meanings[&root].clone()
    }
}

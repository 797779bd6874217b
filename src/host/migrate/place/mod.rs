//! A [`State`] to the words of an agent of another program.
//!
//! Whatever the state holds, the words are ones that the program could have reached by its own
//! rules: a node whose progress does not fit starts afresh.

mod events;
mod lasting;
mod progress;
mod waiting;

use std::collections::BTreeSet;

use progress::RunningChildren;

use super::cleanup::Variable;
use super::pairing::Pairing;
use super::state::{Description, Kept, NodeIndex, Progress, State};
use super::value::Value;
use crate::base::arithmetic::Word;
use crate::compile::PlanNode;
use crate::front::ir::{Id, Type};
use crate::host::ReloadReport;
use crate::host::behavior::Compiled;
use crate::host::leaves::value::{Words, one_word, words_of};
use crate::runtime::{self, Agent, Slot, Store, Stored};

pub enum Placed {
    Whole(Agent, ReloadReport),
    Blocked {
        /// These cannot go on, and must be halted first. They are in order, and none is inside another.
        nodes: Vec<NodeIndex>,
        /// How many in them are under way, or yet to begin.
        slow_cleanups: usize,
    },
}

#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Kept,
    /// It must be halted, and starts afresh.
    Restarted,
    /// It is inside one that is restarted.
    Dropped,
}

/// The state's running nodes must form a tree from the root down, as `saved` checks of what it reads.
/// Counting what it has halted is left to the caller.
pub fn place(state: &State, old: &Description, pairing: &Pairing, new: &Compiled) -> Placed {
    let mut agent = new.spawn(state.seed);
    let (words, store) = agent.words_and_store(new.id);
    let mut placer = Placer { state, old, pairing, new, words, store, lost: BTreeSet::new() };
    placer.set(runtime::CLOCK, state.clock as Word);
    placer.set(runtime::DRAWS, state.draws);
    placer.variables();
    let (dropped_events, dropped) = (placer.events(), placer.all_lasting());
    let (mut blocked, mut slow_cleanups) = (Vec::new(), 0);
    for ((node, progress), fate) in state.running.iter().zip(placer.running()) {
        if fate == Fate::Kept {
            continue;
        }
        if fate == Fate::Restarted && !matches!(progress, Progress::Restarts) {
            blocked.push(*node);
        }
        let owes_cleanup = progress.kept().iter().any(|kept| matches!(kept, Kept::SlowCleanup(_)));
        slow_cleanups += usize::from(owes_cleanup || old.is_slow_cleanup(*node));
    }
    if !blocked.is_empty() {
        return Placed::Blocked { nodes: blocked, slow_cleanups };
    }
    new.release_unused(placer.words, store);
    let (mut dropped_variables, mut dropped_locals) = (Vec::new(), Vec::new());
    for variable in placer.lost {
        match variable {
            Variable::Global(index) => dropped_variables.push(index as usize),
            Variable::Local { call, name } => dropped_locals.push(old.local_name(call, &name)),
        }
    }
    let report = ReloadReport {
        restarted: 0,
        hurried_cleanups: 0,
        dropped_variables: old.variable_names(dropped_variables),
        dropped_locals,
        dropped_cooldowns: old.trees_around(&dropped.cooldowns),
        dropped_memories: old.trees_around(&dropped.memories),
        dropped_events,
    };
    Placed::Whole(agent, report)
}

struct Placer<'a> {
    state: &'a State<'a>,
    old: &'a Description,
    pairing: &'a Pairing,
    new: &'a Compiled,
    words: &'a mut [Word],
    store: &'a Store,
    /// Those whose values have no place.
    lost: BTreeSet<Variable>,
}

impl<'a> Placer<'a> {
    fn variables(&mut self) {
        for (index, (value, pair)) in self.state.variables.iter().zip(&self.pairing.variables).enumerate() {
            let Compiled { program, plan, .. } = self.new;
            let is_placed = pair
                .is_some_and(|new| self.value(value, program.variables[Id::new(new)].ty, plan.globals[new]));
            if !is_placed {
                self.lost.insert(Variable::Global(index as u32));
            }
        }
    }

    fn running(&mut self) -> Vec<Fate> {
        let running = &self.state.running;
        let parent = |entry: usize| {
            running.partition_point(|(node, _)| *node < self.old.nodes[running[entry].0 as usize].parent)
        };
        let parents: Vec<usize> = (0..running.len()).map(parent).collect();
        let mut children = vec![RunningChildren::default(); running.len()];
        for entry in 1..running.len() {
            let siblings = &mut children[parents[entry]];
            (siblings.count, siblings.last) = (siblings.count + 1, Some(running[entry].0));
            if running[entry].1.is_stopping() {
                (siblings.stopping, siblings.last_stopping) = (siblings.stopping + 1, siblings.last);
            }
        }
        let mut fates = vec![Fate::Kept; running.len()];
        for (entry, (node, progress)) in running.iter().enumerate() {
            if self.node(*node, progress, children[entry]).is_none() {
                fates[entry] = Fate::Restarted;
            }
        }
        if !fates.contains(&Fate::Restarted) {
            return fates;
        }
        self.spread_outward(&mut fates, &parents);
        for entry in 0..running.len() {
            if entry > 0 && fates[parents[entry]] != Fate::Kept {
                fates[entry] = Fate::Dropped;
            } else if fates[entry] == Fate::Restarted {
                self.start_afresh(running[entry].0);
            }
        }
        fates
    }

    /// From each node that cannot go on to those that it takes with it.
    fn spread_outward(&self, fates: &mut [Fate], parents: &[usize]) {
        let running = &self.state.running;
        let mut is_ending = vec![false; running.len()];
        for (entry, (node, progress)) in running.iter().enumerate() {
            is_ending[entry] = self.old.is_ending(*node, progress) || is_ending[parents[entry]];
        }
        for entry in (1..running.len()).rev() {
            let parent = parents[entry];
            if fates[entry] != Fate::Restarted {
                continue;
            }
            let takes_its_parent = if is_ending[entry] {
                // What is ending never starts afresh, so all of it is cut short.
                is_ending[parent] && !self.old.is_slow_cleanup(running[entry].0)
            } else {
                // A node that waits for one child can do without its other.
                let waits = running[parent].1.kept().iter().any(|kept| matches!(kept, Kept::Waits(_)));
                !waits && self.restarts_its_parent(entry)
            };
            if takes_its_parent {
                fates[parent] = Fate::Restarted;
            }
        }
    }

    fn start_afresh(&mut self, old: NodeIndex) {
        if old == 0 {
            self.set(runtime::ROOT, runtime::IDLE.into());
        } else if let Some(node) = self.counterpart(old)
            && let Some(point) = node.restart_point()
        {
            self.set(node.position, point.into());
        }
    }

    /// Whether a node that cannot go on takes its parent with it. A leaf does, and one that is gone, since
    /// neither has a point to start afresh from.
    ///
    /// So does a `do` that is not first in its sequence, and a `do`'s body that is past its first steps. What a
    /// cleanup undoes is done in those places, so it must be done again if the cleanup runs, and not otherwise.
    fn restarts_its_parent(&self, entry: usize) -> bool {
        let (node, progress) = &self.state.running[entry];
        if self.counterpart(*node).and_then(PlanNode::restart_point).is_none() {
            return true;
        }
        let nodes = &self.old.nodes;
        let own = &nodes[*node as usize];
        // A first child comes right after its parent.
        match (&*own.kind, &*nodes[own.parent as usize].kind) {
            _ if matches!(progress, Progress::Restarts) => false,
            ("body", "do") => {
                let inward = self.state.running[entry..].windows(2).map(|pair| (pair[0].0, pair[1].0));
                let mut path = inward.take_while(|&(outer, inner)| nodes[inner as usize].parent == outer);
                path.any(|(outer, inner)| inner != outer + 1)
            }
            ("do", "body" | "sequence") => *node != own.parent + 1,
            _ => false,
        }
    }

    /// Whether that type has the value. If not, nothing is written.
    fn value(&mut self, value: &Value, ty: Type, slot: Slot) -> bool {
        self.store.make_room(self.words);
        let Some(words) = self.words_of(value, ty) else { return false };
        let width = self.new.target.width(ty);
        self.words[usize::from(slot)..][..width].copy_from_slice(&words[..width]);
        true
    }

    /// The store must have room.
    fn words_of(&self, value: &Value, ty: Type) -> Option<Words> {
        let program = &self.new.program;
        let word = match (value, ty) {
            (Value::Host { name, .. }, Type::Host(_)) if program.type_name(ty) != *name => None,
            (Value::Host { bytes: None, .. }, Type::Host(_)) => Some(0),
            (Value::Host { name, bytes: Some(bytes) }, Type::Host(_)) => {
                let is_readable = self.new.layout(ty)?.can_read(bytes, self.old.layouts.get(&**name));
                return if is_readable { Some(words_of(bytes)) } else { None };
            }
            (Value::Object(place), Type::Host(_)) => {
                let saved = self
                    .state
                    .objects
                    .get(*place as usize)
                    .filter(|it| it.type_name == program.type_name(ty))?;
                self.store.add(Stored::Object(saved.revive(self.new.object_type(ty)?)?))
            }
            (Value::String(text), Type::String) => {
                self.new.host.codecs.literals().word((&**text).into(), self.store)
            }
            _ => value.word(program, ty),
        };
        word.map(one_word)
    }

    fn counterpart(&self, node: NodeIndex) -> Option<&'a PlanNode> {
        self.pairing.nodes[node as usize].map(|id| &self.new.plan.nodes[id])
    }

    fn set(&mut self, slot: Slot, word: Word) {
        self.words[usize::from(slot)] = word;
    }
}

//! A [`State`] to the words of an agent of another program.
//!
//! Whatever the state holds, the words are ones that the program could have reached by its own
//! rules: a node whose progress does not fit starts afresh.

mod progress;

use std::collections::BTreeSet;

use super::cleanup::Variable;
use super::pairing::Pairing;
use super::state::{Description, NodeIndex, Progress, State};
use super::value::Value;
use crate::base::arithmetic::Word;
use crate::compile::PlanNode;
use crate::front::ir::{Id, Type};
use crate::host::ReloadReport;
use crate::host::behavior::Compiled;
use crate::host::leaves::value::{one_word, words_of};
use crate::runtime::Agent;
use crate::runtime::{self, Slot};

pub enum Placed {
    Whole(Agent, ReloadReport),
    /// These nodes cannot go on, and must be halted first. They are in order, and none is inside another.
    Blocked(Vec<NodeIndex>),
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
/// Counting the nodes that it has halted is left to the caller.
pub fn place(state: &State, old: &Description, pairing: &Pairing, new: &Compiled) -> Placed {
    let mut agent = new.spawn(state.seed);
    let mut placer =
        Placer { state, old, pairing, new, words: agent.words_mut(new.id), lost: BTreeSet::new() };
    placer.set(runtime::CLOCK, state.clock as Word);
    placer.set(runtime::DRAWS, state.draws);
    placer.variables();
    let dropped_cooldowns = placer.cooldowns();
    let fates = placer.running();
    let blocked: Vec<NodeIndex> = (state.running.iter().zip(fates))
        .filter(|((_, progress), fate)| *fate == Fate::Restarted && !matches!(progress, Progress::Restarts))
        .map(|((node, _), _)| *node)
        .collect();
    if !blocked.is_empty() {
        return Placed::Blocked(blocked);
    }
    let (mut dropped_variables, mut dropped_locals) = (Vec::new(), Vec::new());
    for variable in placer.lost {
        match variable {
            Variable::Global(index) => dropped_variables.push(index as usize),
            Variable::Local { call, name } => {
                dropped_locals.push(format!("{}.{name}", old.nodes[call as usize].name))
            }
        }
    }
    let report = ReloadReport {
        restarted: 0,
        dropped_variables: old.variable_names(dropped_variables),
        dropped_locals,
        dropped_cooldowns: old.trees_around(&dropped_cooldowns),
    };
    Placed::Whole(agent, report)
}

struct Placer<'a> {
    state: &'a State<'a>,
    old: &'a Description,
    pairing: &'a Pairing,
    new: &'a Compiled,
    words: &'a mut [Word],
    /// Those whose values have no place.
    lost: BTreeSet<Variable>,
}

impl<'a> Placer<'a> {
    fn variables(&mut self) {
        for (index, (value, pair)) in self.state.variables.iter().zip(&self.pairing.variables).enumerate() {
            let Compiled { program, plan, .. } = self.new;
            if pair
                .and_then(|new| self.value(value, program.variables[Id::new(new)].ty, plan.globals[new]))
                .is_none()
            {
                self.lost.insert(Variable::Global(index as u32));
            }
        }
    }

    /// Gives those that have no place.
    fn cooldowns(&mut self) -> Vec<NodeIndex> {
        let mut dropped = Vec::new();
        for &(node, ends) in &self.state.cooldowns {
            match self.pairing.cooldowns.get(&node) {
                Some(&id) => {
                    let word = &mut self.words[usize::from(self.new.plan.nodes[id].lasting)];
                    *word = ends.max(*word as i64) as Word;
                }
                None => dropped.push(node),
            }
        }
        dropped
    }

    fn running(&mut self) -> Vec<Fate> {
        let running = &self.state.running;
        let parent = |entry: usize| {
            running.partition_point(|(node, _)| *node < self.old.nodes[running[entry].0 as usize].parent)
        };
        let parents: Vec<usize> = (0..running.len()).map(parent).collect();
        let mut children = vec![(0, None); running.len()];
        for entry in 1..running.len() {
            children[parents[entry]] = (children[parents[entry]].0 + 1, Some(running[entry].0));
        }
        let mut fates = vec![Fate::Kept; running.len()];
        for (entry, (node, progress)) in running.iter().enumerate() {
            if self.node(*node, progress, children[entry]).is_none() {
                fates[entry] = Fate::Restarted;
            }
        }
        for entry in (1..running.len()).rev() {
            if fates[entry] == Fate::Restarted && self.restarts_its_parent(entry) {
                fates[parents[entry]] = Fate::Restarted;
            }
        }
        for entry in 0..running.len() {
            match (entry, fates[parents[entry]], fates[entry]) {
                (0, _, Fate::Restarted) => self.set(runtime::ROOT, runtime::IDLE.into()),
                (1.., Fate::Restarted | Fate::Dropped, _) => fates[entry] = Fate::Dropped,
                (_, _, Fate::Restarted) => {
                    let restart = self
                        .counterpart(running[entry].0)
                        .and_then(|node| Some((node.position, node.restart_point()?)));
                    restart.into_iter().for_each(|(position, point)| self.set(position, point.into()));
                }
                _ => {}
            }
        }
        fates
    }

    /// So does one that is gone, or a leaf.
    ///
    /// And what a cleanup undoes is done at the start of its body, or just before its `do`. Either must be done again
    /// if the cleanup runs, and not otherwise.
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

    /// Writes nothing unless that type has the value.
    fn value(&mut self, value: &Value, ty: Type, slot: Slot) -> Option<()> {
        let program = &self.new.program;
        let words = match (value, ty) {
            (Value::Host { name, bytes }, Type::Host(_)) if program.type_name(ty) == name => match bytes {
                Some(bytes) if self.new.layout(ty)?.can_read(bytes, self.old.layouts.get(&**name)) => {
                    words_of(bytes)
                }
                Some(_) => return None,
                None => one_word(0),
            },
            _ => one_word(value.word(program, ty)?),
        };
        let width = self.new.target.width(ty);
        self.words[usize::from(slot)..][..width].copy_from_slice(&words[..width]);
        Some(())
    }

    fn counterpart(&self, node: NodeIndex) -> Option<&'a PlanNode> {
        self.pairing.nodes[node as usize].map(|id| &self.new.plan.nodes[id])
    }

    fn set(&mut self, slot: Slot, word: Word) {
        self.words[usize::from(slot)] = word;
    }
}

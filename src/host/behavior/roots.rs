//! Which of an agent's words can name a string or an object in its store, and when.

use super::Compiled;
use crate::base::arithmetic::Word;
use crate::compile::{Field, Life, NodeId, Plan, Standing};
use crate::front::ir::Role;
use crate::runtime::{Operand, Queue, Slot, Store};

pub struct Roots {
    /// Those that are always live.
    lasting: Vec<Slot>,
    /// Each with where they are among an event's values.
    queues: Vec<(Queue, Vec<usize>)>,
    /// In the plan's order.
    holders: Vec<Holder>,
    /// How many words can hold a handle, live or not.
    places: usize,
    /// The most values that one call or event can bring.
    at_once: usize,
}

/// A node that has such words while it runs, or is around one that does.
struct Holder {
    node: NodeId,
    slots: Vec<Slot>,
    /// How many of the holders after it are inside it.
    inside: usize,
}

impl Roots {
    /// Nothing if the host has no way to give an agent a string or an object.
    pub fn new(compiled: &Compiled) -> Option<Roots> {
        let Compiled { program, plan, .. } = compiled;
        let globals = program.variables.iter().zip(&plan.globals);
        let mut lasting: Vec<Slot> =
            globals.filter(|((_, it), _)| compiled.is_stored(it.ty)).map(|(_, &slot)| slot).collect();
        let queues = queues(compiled);
        let from_events = queues.iter().map(|(_, offsets)| offsets.len());
        let at_once = from_events.fold(most_from_a_leaf(compiled), usize::max);
        // A reload may bring an object that no leaf gives any more.
        let has_objects = plan.locals.iter().any(|local| compiled.object_type(local.ty).is_some());
        if at_once == 0 && lasting.is_empty() && !has_objects {
            return None;
        }
        for id in 0..plan.nodes.len() {
            lasting.extend(slots(compiled, id, Life::Agent));
        }
        let holders = holders(compiled);
        let mut shared: Vec<Slot> = holders.iter().flat_map(|holder| &holder.slots).copied().collect();
        shared.extend((0..plan.nodes.len()).flat_map(|id| slots(compiled, id, Life::Tick)));
        shared.sort_unstable();
        shared.dedup();
        let passing = compiled.code.initial.len().saturating_sub(plan.state_words);
        let queued: usize = queues.iter().map(|(queue, offsets)| queue.capacity * offsets.len()).sum();
        let places = lasting.len() + queued + shared.len() + passing;
        Some(Roots { lasting, queues, holders, places, at_once })
    }

    pub fn new_store(&self) -> Store {
        Store::new(self.places, self.at_once)
    }

    /// Between ticks.
    pub fn visit_live(&self, plan: &Plan, words: &[Word], visit: &mut dyn FnMut(Word)) {
        for (queue, offsets) in &self.queues {
            for rank in 0..queue.len(words) {
                let values = &words[queue.values(words, rank)];
                offsets.iter().for_each(|&offset| visit(values[offset]));
            }
        }
        let mut visit_all = |slots: &[Slot]| slots.iter().for_each(|&slot| visit(words[usize::from(slot)]));
        visit_all(&self.lasting);
        let mut next = 0;
        while let Some(holder) = self.holders.get(next) {
            next += 1;
            match plan.nodes[holder.node].standing(words) {
                Standing::Running => visit_all(&holder.slots),
                Standing::Idle | Standing::HeldBack | Standing::Restarting => next += holder.inside,
            }
        }
    }
}

fn most_from_a_leaf(compiled: &Compiled) -> usize {
    let given = compiled.plan.leaves.iter().map(|&(id, _)| {
        let leaf = &compiled.program.leaves[id];
        let written = leaf.parameters.iter().filter(|it| it.role == Role::Out).map(|it| it.ty);
        written
            .chain(leaf.result.map(|ty| ty.element().unwrap_or(ty)))
            .filter(|&ty| compiled.is_stored(ty))
            .count()
            + usize::from(compiled.object_type_of_action(id).is_some())
    });
    given.max().unwrap_or(0)
}

fn queues(compiled: &Compiled) -> Vec<(Queue, Vec<usize>)> {
    let mut queues = Vec::new();
    for &(event, queue) in &compiled.plan.queues {
        let (mut offsets, mut next) = (Vec::new(), 0);
        for parameter in compiled.program.events[event].parameters.iter() {
            if compiled.is_stored(parameter.ty) {
                offsets.push(next);
            }
            next += compiled.target.width(parameter.ty);
        }
        if !offsets.is_empty() {
            queues.push((queue, offsets));
        }
    }
    queues
}

fn holders(compiled: &Compiled) -> Vec<Holder> {
    let nodes = &compiled.plan.nodes;
    // For each node, how many holders it and those inside it make.
    let (mut counts, mut holders) = (vec![0; nodes.len()], Vec::new());
    for (id, node) in nodes.iter().enumerate().rev() {
        let slots: Vec<Slot> = slots(compiled, id, Life::Run).collect();
        let inside: usize = node.children.iter().map(|&child| counts[child]).sum();
        if inside > 0 || !slots.is_empty() {
            counts[id] = inside + 1;
            holders.push(Holder { node: id, slots, inside });
        }
    }
    holders.reverse();
    holders
}

/// Of one node's fields with that life.
fn slots(compiled: &Compiled, id: NodeId, life: Life) -> impl Iterator<Item = Slot> {
    let fields = compiled.plan.nodes[id].description.fields.iter();
    fields
        .filter(move |&&(field, _)| field.life() == life && can_be_a_handle(compiled, field))
        .map(|&(_, slot)| slot)
}

#[deny(clippy::wildcard_enum_match_arm)]
fn can_be_a_handle(compiled: &Compiled, field: Field) -> bool {
    match field {
        Field::Local(local, _) if matches!(compiled.plan.locals[local].value, Operand::Constant(_)) => false,
        Field::Local(_, ty) | Field::KeptLocal(_, ty) | Field::Held(ty) => compiled.is_stored(ty),
        Field::Data(leaf) => compiled.object_type_of_action(leaf).is_some(),
        Field::Position
        | Field::Positions
        | Field::SlowPositions(_)
        | Field::StoppingChild
        | Field::PendingEnding
        | Field::Tally(_)
        | Field::Deadline
        | Field::Rounds
        | Field::CooldownLength
        | Field::CooldownEnd
        | Field::Shuffled
        | Field::Ranked
        | Field::Scores
        | Field::NextChild
        | Field::Furthest
        | Field::Index { .. }
        | Field::Length
        | Field::Fresh
        | Field::Ending => false,
    }
}

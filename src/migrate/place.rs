//! A [`State`] to the words of an agent of another program.
//!
//! Whatever the state holds, the words are ones that the program could have reached by its own
//! rules: a node whose progress does not fit starts afresh.

use super::state::{Identity, NodeIndex, Progress, State, Value};
use crate::Agent;
use crate::arithmetic::Word;
use crate::behavior::Compiled;
use crate::compile::{NodeId, PlanNode};
use crate::ir::{Decorator, NodeKind, Order, Type};
use crate::vm::{self, Operand, Slot};

pub struct Placed {
    pub agent: Agent,
    /// For each of the state's running nodes.
    pub fates: Vec<Fate>,
    /// Indices into the state's variables.
    pub dropped_variables: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Kept,
    /// It must be halted, and starts afresh.
    Restarted,
    /// It is inside one that is restarted.
    Dropped,
}

/// The state's running nodes must form a tree from the root down, as `save` checks of what it reads.
pub fn place(state: &State, old: &[Identity], counterparts: &[Option<NodeId>], new: &Compiled) -> Placed {
    let mut agent = new.spawn(state.seed);
    let mut placer = Placer { state, old, counterparts, new, words: agent.words_mut(new.id) };
    placer.set(vm::CLOCK, state.clock as Word);
    placer.set(vm::DRAWS, state.draws);
    let dropped_variables =
        (0..state.variables.len()).filter(|&index| placer.variable(index).is_none()).collect();
    for &(node, ends) in &state.cooldowns {
        if let Some(node) = placer
            .counterpart(node)
            .filter(|node| matches!(node.kind, NodeKind::Decorator(Decorator::Cooldown)))
        {
            placer.set(node.lasting, ends as Word);
        }
    }
    let fates = placer.running();
    Placed { agent, fates, dropped_variables }
}

struct Placer<'a> {
    state: &'a State<'a>,
    old: &'a [Identity],
    counterparts: &'a [Option<NodeId>],
    new: &'a Compiled,
    words: &'a mut [Word],
}

impl<'a> Placer<'a> {
    fn running(&mut self) -> Vec<Fate> {
        let running = &self.state.running;
        let parent = |entry: usize| {
            running.partition_point(|(node, _)| *node < self.old[running[entry].0 as usize].parent)
        };
        let parents: Vec<usize> = (0..running.len()).map(parent).collect();
        let mut children = vec![(0, None); running.len()];
        for entry in 1..running.len() {
            children[parents[entry]] = (children[parents[entry]].0 + 1, Some(running[entry].0));
        }
        let mut fates = vec![Fate::Kept; running.len()];
        for (entry, (node, progress)) in running.iter().enumerate() {
            let counterpart = self.counterparts[*node as usize].filter(|&id| self.new.plan.nodes[id].can_run);
            if counterpart.and_then(|id| self.node(id, progress, children[entry])).is_none() {
                fates[entry] = Fate::Restarted;
            }
        }
        // What cannot be restarted, being gone or a leaf, passes that on to its parent.
        for entry in (1..running.len()).rev() {
            if fates[entry] == Fate::Restarted
                && self.counterpart(running[entry].0).and_then(PlanNode::restart_point).is_none()
            {
                fates[parents[entry]] = Fate::Restarted;
            }
        }
        for entry in 0..running.len() {
            match (entry, fates[parents[entry]], fates[entry]) {
                (0, _, Fate::Restarted) => self.set(vm::ROOT, vm::IDLE.into()),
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

    /// Makes one node run. `children` is how many of its children run, and the last of those.
    fn node(&mut self, id: NodeId, progress: &Progress, children: (usize, Option<NodeIndex>)) -> Option<()> {
        let node = &self.new.plan.nodes[id];
        let fits = match node.kind {
            _ if matches!(progress, Progress::Restarts) => false,
            NodeKind::Parallel(_) | NodeKind::Race => true,
            NodeKind::Decorator(Decorator::Repeat | Decorator::Retry) => children.0 <= 1,
            _ => children.0 == usize::from(!node.children.is_empty()),
        };
        fits.then_some(())?;
        node.point().into_iter().for_each(|point| self.set(node.position, point.into()));
        match (&node.kind, progress) {
            (NodeKind::Action(leaf), Progress::Data(data)) => {
                let words = &mut self.words[usize::from(node.state)..]
                    [..self.new.target.leaves[leaf.index()].data_words];
                (data.len() == words.len() * 8)
                    .then(|| bytemuck::cast_slice_mut(words).copy_from_slice(data))?;
            }
            (NodeKind::Wait | NodeKind::Decorator(_), _) if node.exprs.is_empty() => {}
            (NodeKind::Decorator(Decorator::Repeat | Decorator::Retry), Progress::Number(..=0)) => {
                return None;
            }
            (NodeKind::Decorator(Decorator::Timeout), Progress::Number(deadline)) => {
                self.set(node.word(1), *deadline as Word)
            }
            (NodeKind::Wait | NodeKind::Decorator(_), Progress::Number(number)) => {
                self.set(node.state, *number as Word)
            }
            (NodeKind::Action(_) | NodeKind::Wait | NodeKind::Decorator(_), _) => return None,
            (NodeKind::Scope(..), _) => self.locals(id, progress)?,
            (NodeKind::Composite(composite), _) if composite.order == Order::Random => {
                self.order(node, progress, children.1?)?
            }
            (NodeKind::Parallel(needed), _) => {
                self.finished(node, progress, [*needed, node.children.len() - needed + 1])?
            }
            (NodeKind::Race, _) => self.finished(node, progress, [1, 1])?,
            (NodeKind::Match(patterns), _) if node.exprs.len() > 1 => {
                let arm = children.1.and_then(|child| self.place_among(node, child));
                self.set(
                    node.word(1),
                    arm.and_then(|arm| patterns[arm].as_ref()).map_or(0, |values| values[0]),
                );
                if let Progress::Held(held) = progress {
                    self.value(held, node.exprs[0].ty, node.word(1));
                }
            }
            _ => {}
        }
        Some(())
    }

    /// A new local takes its first value if that is a constant. Any other needs the call to start again.
    fn locals(&mut self, id: NodeId, progress: &Progress) -> Option<()> {
        let Progress::Locals(kept) = progress else { return None };
        let mut by_name: Vec<&(_, Value)> = kept.iter().collect();
        by_name.sort_by_key(|(name, _)| name);
        for ((declared, local), first_value) in self.new.locals(id).zip(&self.new.plan.nodes[id].exprs) {
            let Operand::Slot(slot) = local.value else { continue };
            let found = by_name.binary_search_by(|(name, _)| (**name).cmp(&declared.name.text));
            if found.ok().and_then(|index| self.value(&by_name[index].1, local.ty, slot)).is_none() {
                self.set(slot, first_value.as_constant()?);
            }
        }
        Some(())
    }

    /// Children that are new come last.
    fn order(&mut self, node: &PlanNode, progress: &Progress, running: NodeIndex) -> Option<()> {
        let Progress::Order { tried, to_come } = progress else { return None };
        let mut is_listed = vec![false; node.children.len()];
        let mut list = |places: &mut dyn Iterator<Item = usize>| -> Vec<u16> {
            places
                .filter(|&place| !std::mem::replace(&mut is_listed[place], true))
                .map(|place| place as u16)
                .collect()
        };
        let running = list(&mut [self.place_among(node, running)?].into_iter());
        let tried =
            [list(&mut tried.iter().filter_map(|&child| self.place_among(node, child))), running].concat();
        let to_come = list(
            &mut to_come
                .iter()
                .filter_map(|&child| self.place_among(node, child))
                .chain(0..node.children.len()),
        );
        vm::write_order(&mut self.words[usize::from(node.state)..], tried.len(), &[tried, to_come].concat());
        Some(())
    }

    /// Children that are new start on the next tick. `deciding` is how many successes, and how many failures, end the node.
    fn finished(&mut self, node: &PlanNode, progress: &Progress, deciding: [usize; 2]) -> Option<()> {
        let Progress::Finished { succeeded, failed } = progress else { return None };
        for (index, (children, mark)) in
            [(succeeded, vm::SUCCEEDED), (failed, vm::FAILED)].into_iter().enumerate()
        {
            let mut count = 0;
            for &child in children {
                let Some(place) = self.place_among(node, child) else { continue };
                let is_running =
                    self.state.running.binary_search_by_key(&child, |(running, _)| *running).is_ok();
                (!is_running && self.words[usize::from(node.word(place))] == Word::from(vm::IDLE))
                    .then_some(())?;
                self.set(node.word(place), mark.into());
                count += 1;
            }
            (count < deciding[index])
                .then(|| self.set(node.word(node.children.len() + index), count as Word))?;
        }
        Some(())
    }

    fn variable(&mut self, index: usize) -> Option<()> {
        let (name, value) = &self.state.variables[index];
        let id = *self.new.identities().variables.get(&**name)?;
        self.value(value, self.new.program.variables[id].ty, self.new.plan.globals[id.index()])
    }

    /// Writes nothing unless the value is of that type.
    fn value(&mut self, value: &Value, ty: Type, slot: Slot) -> Option<()> {
        let program = &self.new.program;
        let word = match (value, ty) {
            (Value::Bool(value), Type::Bool) => Word::from(*value),
            (Value::Int(value), Type::Int) | (Value::Duration(value), Type::Duration) => *value as Word,
            (Value::Float(value), Type::Float) => value.to_bits(),
            (Value::String(text), Type::String) => {
                program.strings.iter().position(|known| known == text)? as Word
            }
            (Value::Member { enumeration, member }, Type::Enum(id))
                if program.type_name(ty) == enumeration =>
            {
                *program.enums[id].indices.get(&**member)? as Word
            }
            (Value::Host { name, bytes }, Type::Host(id)) if program.type_name(ty) == name => {
                bytes
                    .as_ref()
                    .is_none_or(|bytes| {
                        self.new.host_types[id.index()].is_some_and(|(_, size)| size == bytes.len())
                    })
                    .then_some(())?;
                let mut stored = bytes.iter().flat_map(|bytes| bytes.iter().copied().chain([1]));
                for word in &mut self.words[usize::from(slot)..][..self.new.target.width(ty)] {
                    *word = Word::from_le_bytes(std::array::from_fn(|_| stored.next().unwrap_or(0)));
                }
                return Some(());
            }
            _ => return None,
        };
        self.set(slot, word);
        Some(())
    }

    fn counterpart(&self, node: NodeIndex) -> Option<&'a PlanNode> {
        self.counterparts[node as usize].map(|id| &self.new.plan.nodes[id])
    }

    /// Which child of `parent` an old node has become.
    fn place_among(&self, parent: &PlanNode, child: NodeIndex) -> Option<usize> {
        parent.children.binary_search(&self.counterparts[child as usize]?).ok()
    }

    fn set(&mut self, slot: Slot, word: Word) {
        self.words[usize::from(slot)] = word;
    }
}

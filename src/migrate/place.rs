//! A [`State`] to the words of an agent of another program.
//!
//! Whatever the state holds, the words are ones that the program could have reached by its own
//! rules: a node whose progress does not fit starts afresh.

use std::collections::{BTreeMap, BTreeSet};

use super::cleanup::{Step, Variable};
use super::pairing::Pairing;
use super::state::{Description, NodeIndex, Progress, State};
use super::value::Value;
use crate::arithmetic::Word;
use crate::behavior::Compiled;
use crate::compile::{NodeId, PlanNode};
use crate::host::Layout;
use crate::host::value::{one_word, words_of};
use crate::ir::{Decorator, Id, NodeKind, Order, Type};
use crate::vm::{self, Operand, Slot};
use crate::{Agent, ReloadReport};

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
    placer.set(vm::CLOCK, state.clock as Word);
    placer.set(vm::DRAWS, state.draws);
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

    /// Makes one node run. `children` is how many of its children run, and the last of those.
    fn node(
        &mut self,
        old: NodeIndex,
        progress: &Progress,
        children: (usize, Option<NodeIndex>),
    ) -> Option<()> {
        let id = self.pairing.nodes[old as usize]?;
        let node = &self.new.plan.nodes[id];
        let fits = match node.kind {
            _ if !self.pairing.goes_on[old as usize] || matches!(progress, Progress::Restarts) => false,
            NodeKind::Parallel(_) | NodeKind::Race => true,
            NodeKind::Decorator(Decorator::Repeat | Decorator::Retry) => children.0 <= 1,
            _ => children.0 == usize::from(!node.children.is_empty()),
        };
        fits.then_some(())?;
        node.point().into_iter().for_each(|point| self.set(node.position, point.into()));
        match (&node.kind, progress) {
            (NodeKind::Action(leaf), _) => {
                self.data(node, &self.new.host_bytes.action_data[leaf.index()], progress)?
            }
            (NodeKind::Finally, Progress::Cleanup(steps)) => self.same_cleanup(steps, id)?,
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
            (NodeKind::Wait | NodeKind::Decorator(_), _) => return None,
            (NodeKind::Scope(..), _) => self.locals(old, id, progress)?,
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

    fn data(&mut self, node: &PlanNode, layout: &Layout, progress: &Progress) -> Option<()> {
        let data = match progress {
            Progress::Data(data, written_as) if layout.can_read(data, Some(written_as)) => data,
            Progress::PaddedData(data)
                if data.len() == layout.bytes.next_multiple_of(8)
                    && data[layout.bytes..].iter().all(|&byte| byte == 0) =>
            {
                data
            }
            _ => return None,
        };
        bytemuck::cast_slice_mut(&mut self.words[usize::from(node.state)..])[..data.len()]
            .copy_from_slice(data);
        Some(())
    }

    /// The new cleanup must do just what the old one would have, to the same values.
    fn same_cleanup(&self, steps: &[Step], id: NodeId) -> Option<()> {
        let mut steps = steps.to_vec();
        for variable in steps.iter_mut().flat_map(Step::variables_mut) {
            if self.lost.contains(variable) {
                return None;
            }
            match variable {
                Variable::Global(index) => *index = (*self.pairing.variables.get(*index as usize)?)? as u32,
                Variable::Local { call, .. } => *call = self.pairing.nodes[*call as usize]? as NodeIndex,
            }
        }
        (steps == self.new.identities().cleanups[&id]).then_some(())
    }

    /// A new local takes its first value if that is a constant. Any other needs the call to start again.
    fn locals(&mut self, call: NodeIndex, id: NodeId, progress: &Progress) -> Option<()> {
        let Progress::Locals(kept) = progress else { return None };
        let mut unplaced: BTreeMap<&str, &Value> =
            kept.iter().map(|(name, value)| (&**name, value)).collect();
        for ((declared, local), first_value) in self.new.locals(id).zip(&self.new.plan.nodes[id].exprs) {
            let name = declared.name.text.as_str();
            match local.value {
                Operand::Slot(slot)
                    if unplaced.get(name).and_then(|it| self.value(it, local.ty, slot)).is_none() =>
                {
                    self.set(slot, first_value.as_constant()?);
                }
                _ => _ = unplaced.remove(name),
            }
        }
        self.lost.extend(unplaced.into_keys().map(|name| Variable::Local { call, name: name.to_owned() }));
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
                let is_running = self.state.entry_of(child).is_some();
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

    /// Which child of `parent` an old node has become.
    fn place_among(&self, parent: &PlanNode, child: NodeIndex) -> Option<usize> {
        parent.children.binary_search(&self.pairing.nodes[child as usize]?).ok()
    }

    fn set(&mut self, slot: Slot, word: Word) {
        self.words[usize::from(slot)] = word;
    }
}

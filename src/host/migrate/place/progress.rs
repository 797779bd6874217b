//! One running node's progress to its words. Nothing comes of progress that does not fit the node.

use std::collections::BTreeMap;

use super::Placer;
use crate::base::arithmetic::Word;
use crate::compile::{NodeId, PlanNode};
use crate::front::ir::{Decorator, NodeKind, Order};
use crate::host::leaves::Layout;
use crate::host::migrate::cleanup::{Step, Variable};
use crate::host::migrate::state::{NodeIndex, Progress};
use crate::host::migrate::value::Value;
use crate::runtime::{self, Operand};

impl Placer<'_> {
    /// Makes one node run. `children` is how many of its children run, and the last of those.
    pub(super) fn node(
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
        runtime::write_order(
            &mut self.words[usize::from(node.state)..],
            tried.len(),
            &[tried, to_come].concat(),
        );
        Some(())
    }

    /// Children that are new start on the next tick. `deciding` is how many successes, and how many failures, end the node.
    fn finished(&mut self, node: &PlanNode, progress: &Progress, deciding: [usize; 2]) -> Option<()> {
        let Progress::Finished { succeeded, failed } = progress else { return None };
        for (index, (children, mark)) in
            [(succeeded, runtime::SUCCEEDED), (failed, runtime::FAILED)].into_iter().enumerate()
        {
            let mut count = 0;
            for &child in children {
                let Some(place) = self.place_among(node, child) else { continue };
                let is_running = self.state.entry_of(child).is_some();
                (!is_running && self.words[usize::from(node.word(place))] == Word::from(runtime::IDLE))
                    .then_some(())?;
                self.set(node.word(place), mark.into());
                count += 1;
            }
            (count < deciding[index])
                .then(|| self.set(node.word(node.children.len() + index), count as Word))?;
        }
        Some(())
    }

    /// Which child of `parent` an old node has become.
    fn place_among(&self, parent: &PlanNode, child: NodeIndex) -> Option<usize> {
        parent.children.binary_search(&self.pairing.nodes[child as usize]?).ok()
    }
}

//! How each branch of a reactive node deals with the running child. That is set aside as late as can be, or never.

use super::Emitter;
use crate::compile::{Children, NodeId, PlanNode};
use crate::front::ir::View;

#[derive(Clone, Copy, PartialEq)]
pub enum Approach {
    /// It has no point, so it leaves the child in its position, and halts it there on failing.
    Leaves,
    /// It begins with the one action that it has, which resumes itself or takes the position. Nothing is set aside.
    TakesOver,
    /// Its guard sets the child aside, if it holds.
    DisplacesIfItHolds,
    Displaces,
    /// The child has been set aside, or is gone.
    Rejoins,
}

impl Emitter<'_> {
    pub(super) fn approaches(&self, node: &PlanNode, selects: bool) -> Vec<Approach> {
        let (mut approaches, preempts) = (Vec::new(), node.description.children == Children::Preempting);
        // No branch so far can fail with the child still set aside.
        let mut is_in_place = true;
        for &branch in &node.children {
            if self.is_traced() || node.is_slow {
                approaches.push(Approach::Displaces);
                break;
            }
            let guard = self.plan.guard_of(branch).filter(|_| selects);
            let body = guard.map_or(branch, |guard| self.plan.nodes[guard].children[0]);
            let is_last_to_run = node.ends_with(&self.plan.nodes[branch]);
            let cuts_short = preempts && self.surely_acts(body);
            let approach = match guard {
                None if !selects && self.plan.nodes[branch].points.count == 0 => Approach::Leaves,
                _ if is_in_place && (cuts_short || is_last_to_run) && self.is_one_action(body) => {
                    Approach::TakesOver
                }
                Some(_) => Approach::DisplacesIfItHolds,
                None => Approach::Displaces,
            };
            approaches.push(approach);
            is_in_place &= cuts_short || approach != Approach::DisplacesIfItHolds;
            if guard.is_none() && approach != Approach::Leaves {
                break;
            }
        }
        approaches.resize(node.children.len(), Approach::Rejoins);
        approaches
    }

    /// Whether it begins with an action, and nothing else in it can run. Then starting it and resuming it are the same code.
    fn is_one_action(&self, id: NodeId) -> bool {
        let (node, steps) = (&self.plan.nodes[id], self.steps_of(id));
        match steps.split_first() {
            Some((&first, rest)) => {
                self.is_one_action(first) && rest.iter().all(|&step| !self.plan.nodes[step].can_run)
            }
            None => matches!(node.view(), View::Action { .. }) && node.can_run && node.held_point().is_none(),
        }
    }

    /// Whether it starts an action before anything in it can fail.
    fn surely_acts(&self, id: NodeId) -> bool {
        if let View::Action { leaf, arguments } = self.plan.nodes[id].view() {
            return !self.may_not_start(arguments, &self.target.leaves[leaf.index()]);
        }
        let goes_on = |&step: &NodeId| {
            let View::Assign { value, .. } = self.plan.nodes[step].view() else { return false };
            !self.may_lack_value(value)
        };
        self.steps_of(id).iter().find(|step| !goes_on(step)).is_some_and(|&step| self.surely_acts(step))
    }

    /// The children of a node that does nothing but run them in turn, and otherwise none.
    fn steps_of(&self, id: NodeId) -> &[NodeId] {
        let node = &self.plan.nodes[id];
        let is_plain = matches!(node.view(), View::Body(_)) || self.plan.wrapped_by(id).is_some();
        if is_plain { &node.children } else { &[] }
    }
}

//! Gives each node of a plan its words and points.
//!
//! Children that never run at the same time share words. Those of a `parallel` cannot, nor those
//! of a reactive node, which ticks the new child while the old one still runs.

use super::Target;
use super::plan::{NodeId, Plan, PlanNode};
use crate::base::diagnostic::Finding;
use crate::base::limits;
use crate::front::ir::{Decorator, NodeKind, Order, Program};
use crate::runtime::{self, Operand, Points, Slot};

pub fn lay_out(program: &Program, plan: &mut Plan, target: &Target) -> Result<(), Finding> {
    let mut next = runtime::FIRST_FREE_SLOT;
    let mut take = |words: usize| {
        next += words;
        (next - words) as Slot
    };
    plan.globals = program.variables.iter().map(|(_, variable)| take(target.width(variable.ty))).collect();
    // A cooldown outlasts its node's run, so it shares with nothing.
    for node in
        plan.nodes.iter_mut().filter(|node| matches!(node.kind, NodeKind::Decorator(Decorator::Cooldown)))
    {
        node.lasting = take(1);
    }
    plan.f32_places = super::precision::f32_places(program, plan, target);
    plan.point_count = runtime::FIRST_POINT;
    plan.state_words = if plan.nodes.is_empty() {
        next
    } else {
        limits::with_deep_stack(|| place(plan, target, 0, runtime::ROOT, next))
    };
    if plan.state_words * 8 > limits::STATE_BYTES { Err(limits::too_much_state(plan.span)) } else { Ok(()) }
}

/// Lays a node out from word `first` on, and gives the end of all that it needs.
fn place(plan: &mut Plan, target: &Target, id: NodeId, position: Slot, first: usize) -> usize {
    let node = &mut plan.nodes[id];
    (node.position, node.state, node.points.first) = (position, first as Slot, plan.point_count);
    plan.point_count += u32::from(node.point().is_some()) + u32::from(node.restart_point().is_some());
    let mut end = first + own_words(node, target);
    if let NodeKind::Scope(_, locals) = &node.kind {
        for &local in locals {
            let local = &mut plan.locals[local];
            local.scope = id;
            if let Operand::Slot(slot) = &mut local.value {
                *slot = end as Slot;
                end += target.width(local.ty);
            }
        }
    }
    let has_a_position_each = matches!(node.kind, NodeKind::Parallel(_) | NodeKind::Race);
    let overlap = node.supervises() && !matches!(node.kind, NodeKind::Choice(_) | NodeKind::Match(_));
    let (supervises, shared) = (node.supervises(), end);
    let mut halt_matters = match node.kind {
        NodeKind::Action(leaf) => target.leaves[leaf.index()].has_halt_hook,
        NodeKind::Finally | NodeKind::Decorator(Decorator::Cooldown) => true,
        _ => false,
    };
    for index in 0..node.children.len() {
        let child = plan.nodes[id].children[index];
        let inner =
            if supervises { (first + if has_a_position_each { index } else { 0 }) as Slot } else { position };
        end = end.max(place(plan, target, child, inner, if overlap { end } else { shared }));
        halt_matters |= plan.nodes[child].halt_matters;
    }
    let node = &mut plan.nodes[id];
    node.halt_matters = halt_matters && node.can_run;
    node.points = Points { first: node.points.first, count: plan.point_count - node.points.first };
    end
}

/// A node that supervises has its children's position first.
fn own_words(node: &PlanNode, target: &Target) -> usize {
    let (position, children) = (usize::from(node.supervises()), node.children.len());
    match node.kind {
        NodeKind::Action(leaf) => target.leaves[leaf.index()].data_words,
        // The deadline; the rounds left; the length of the cooldown.
        NodeKind::Wait | NodeKind::Decorator(Decorator::Repeat | Decorator::Retry | Decorator::Cooldown) => {
            usize::from(!node.exprs.is_empty())
        }
        // Then the deadline.
        NodeKind::Decorator(Decorator::Timeout) => 2 * position,
        NodeKind::Composite(composite) if composite.order == Order::Random => runtime::order_words(children),
        // Then the order, and a score for each child.
        NodeKind::Utility => position + runtime::order_words(children) + children,
        // A position for each child, then how many have succeeded and how many have failed.
        NodeKind::Parallel(_) | NodeKind::Race => children + 2,
        // Then the outcome that a margin holds.
        NodeKind::Match(_) => position * node.exprs.len(),
        // Where to go on after the cleanup.
        NodeKind::Finally => 1,
        _ => position,
    }
}

//! Which cleanups use which variables, so that a branch is halted before another disturbs them.

use std::collections::HashMap;

use super::description::{Children, Halting};
use super::{Plan, PlanNode};
use crate::front::ir::{Expr, ExprKind, Place, Program, Use};
use crate::runtime::{PointId, Points};

/// For each use of a variable, the first point of each `do` whose cleanup it clashes with, in rising order.
pub fn clashes(program: &Program, plan: &Plan) -> HashMap<Use<Place>, Vec<PointId>> {
    let mut clashes: HashMap<_, Vec<PointId>> = HashMap::new();
    if !plan.nodes.iter().any(|node| node.description.children == Children::Preempting) {
        return clashes;
    }
    for node in plan.nodes.iter().filter(|node| node.can_run) {
        let (Halting::RunsCleanup(cleanup) | Halting::BeginsSlowCleanup(cleanup)) = node.description.halting
        else {
            continue;
        };
        for other in plan.nodes[plan.subtree(cleanup)]
            .iter()
            .flat_map(|step| uses(program, step))
            .flat_map(Use::clashes)
        {
            let points = clashes.entry(other).or_default();
            if points.last() != Some(&node.points.first) {
                points.push(node.points.first);
            }
        }
    }
    clashes
}

/// Of the node itself.
fn uses(program: &Program, step: &PlanNode) -> Vec<Use<Place>> {
    let mut uses = Vec::from_iter(step.kind.writes(program, &step.exprs).into_iter().map(Use::Write));
    step.exprs.iter().for_each(|expr| reads(expr, &mut uses));
    uses
}

pub fn reads(expr: &Expr, uses: &mut Vec<Use<Place>>) {
    if let ExprKind::Read(place) = expr.kind {
        uses.push(Use::Read(place));
    }
    expr.operands.iter().for_each(|operand| reads(operand, uses));
}

/// For each point, the innermost branch of a `priority` or `utility` that it is in.
pub fn branches(plan: &Plan) -> Vec<Points> {
    let mut of_nodes = vec![Points::default(); plan.nodes.len()];
    let mut of_points = vec![Points::default(); plan.point_count as usize];
    for (id, node) in plan.nodes.iter().enumerate() {
        for point in node.own_points() {
            of_points[point as usize] = of_nodes[id];
        }
        let halts_first = node.description.children == Children::Preempting;
        for &child in &node.children {
            of_nodes[child] = if halts_first { plan.nodes[child].points } else { of_nodes[id] };
        }
    }
    of_points
}

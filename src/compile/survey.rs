//! Works out which nodes of a plan are slow to stop, which can be held back and which can run, and so describes each.

use super::description::{Circumstances, describe};
use super::{Plan, PlanNode};
use crate::front::ir::{Composite, Order, View};

/// Where a node stands.
#[derive(Clone, Copy, PartialEq)]
enum Region {
    /// A slow cleanup is free wherever its `do` stands, as nothing in it is held back.
    Free,
    /// In a branch that can take over from a slow one.
    BesideSlowBranch,
    /// Its steps end within the tick.
    PlainCleanup,
}

pub fn survey(plan: &mut Plan) {
    for id in (0..plan.nodes.len()).rev() {
        let node = &plan.nodes[id];
        plan.nodes[id].is_slow = matches!(node.view(), View::Finally { is_slow: true, .. })
            || node.children.iter().any(|&child| plan.nodes[child].is_slow);
    }
    let whole_branches = whole_branches(plan);
    for (id, region) in regions(&plan.nodes).into_iter().enumerate().rev() {
        let node = &plan.nodes[id];
        let children = || node.children.iter().map(|&child| &plan.nodes[child]);
        let circumstances = Circumstances {
            has_child_that_can_run: children().any(|child| child.can_run),
            is_slow: node.is_slow,
            slow_children: children().filter(|child| child.is_slow).count(),
            is_beside_slow_branch: region == Region::BesideSlowBranch,
            is_whole_branch: whole_branches[id],
        };
        let mut description = describe(node.view(), circumstances, &plan.locals);
        description.waits &= region != Region::PlainCleanup;
        let node = &mut plan.nodes[id];
        node.can_run =
            description.waits || description.may_be_held_back || circumstances.has_child_that_can_run;
        node.description = description;
    }
}

/// For each node, [`Circumstances::is_whole_branch`].
fn whole_branches(plan: &Plan) -> Vec<bool> {
    let mut is_whole_branch = vec![false; plan.nodes.len()];
    for (id, node) in plan.nodes.iter().enumerate() {
        let reacts = matches!(
            node.view(),
            View::Composite(Composite { order: Order::Priority | Order::Reactive, .. }, _)
                | View::Utility { .. }
        );
        let passes_on = reacts || is_whole_branch[id] && plan.wrapped_by(id).is_some();
        node.children.iter().for_each(|&child| is_whole_branch[child] = passes_on);
    }
    is_whole_branch
}

fn regions(nodes: &[PlanNode]) -> Vec<Region> {
    let mut regions = vec![Region::Free; nodes.len()];
    for (id, node) in nodes.iter().enumerate() {
        let (view, own) = (node.view(), regions[id]);
        let mut slow = node.children.iter().copied().filter(|&child| nodes[child].is_slow);
        let (first_slow, last_slow) = (slow.clone().next(), slow.next_back());
        for &child in &node.children {
            let (is_before_slow, is_after_slow) =
                (last_slow.is_some_and(|it| child < it), first_slow.is_some_and(|it| it < child));
            #[expect(clippy::wildcard_enum_match_arm, reason = "the others' children stand where they do")]
            let region = match view {
                View::Finally { cleanup, is_slow: true, .. } if *cleanup == child => Region::Free,
                View::Finally { cleanup, .. } if *cleanup == child => Region::PlainCleanup,
                View::Composite(Composite { order: Order::Priority, .. }, _) if is_before_slow => {
                    Region::BesideSlowBranch
                }
                View::Utility { .. } if is_before_slow || is_after_slow => Region::BesideSlowBranch,
                _ => own,
            };
            regions[child] = region;
        }
    }
    regions
}

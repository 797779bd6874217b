//! Finds the children that a claim does not depend on.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::relevance::{Flow, Thing, each_mention, flows};
use crate::compile::{Children, NodeId, Plan, PlanNode};
use crate::front::ir::{Composite, NodeKind, Order, Place, Program, View};

/// What is needed grows round by round. A chain that is longer than this is not worth following.
const ROUNDS: usize = 12;

pub struct Slice {
    /// For a node, the runs of its children that are left out.
    pub(super) groups: HashMap<NodeId, Vec<Range<usize>>>,
    /// For each assumption.
    pub(super) is_kept: Vec<bool>,
}

impl Slice {
    /// Nothing if nothing can be left out. The plan's first so many probes are assumptions.
    pub fn find(program: &Program, plan: &Plan, assumptions: usize) -> Option<Slice> {
        let (mut needed, mut is_kept) = (HashSet::default(), vec![false; assumptions]);
        for claimed in &plan.probes[assumptions..] {
            each_mention(program, claimed, |thing| _ = needed.insert(thing));
        }
        for _ in 0..ROUNDS {
            let (before, mut called) = (needed.len(), HashSet::default());
            let (groups, retained) = groups(program, plan, &needed);
            for node in retained.iter().map(|&id| &plan.nodes[id]) {
                need(program, node, &mut needed);
                if let NodeKind::Action(action) = node.kind {
                    called.insert(Thing::Action(action));
                }
            }
            for (assumption, is_kept) in plan.probes.iter().zip(&mut is_kept) {
                each_mention(program, assumption, |it| {
                    *is_kept |= needed.contains(&it) || called.contains(&it)
                });
                if *is_kept {
                    each_mention(program, assumption, |thing| _ = needed.insert(thing));
                }
            }
            if needed.len() == before {
                return (!groups.is_empty()).then_some(Slice { groups, is_kept });
            }
        }
        None
    }

    pub fn kept_assumptions(&self) -> usize {
        self.is_kept.iter().filter(|&&is_kept| is_kept).count()
    }

    /// For each node that is left out, a number that those of its group share.
    pub fn group_of_each(&self, plan: &Plan) -> Vec<Option<NodeId>> {
        let mut of_each = vec![None; plan.nodes.len()];
        for (&parent, groups) in &self.groups {
            for children in groups.iter().map(|group| &plan.nodes[parent].children[group.clone()]) {
                of_each[children[0]..plan.subtree(children[children.len() - 1]).end].fill(Some(children[0]));
            }
        }
        of_each
    }
}

/// Adds what a node that stays depends on.
fn need(program: &Program, node: &PlanNode, needed: &mut HashSet<Thing>) {
    if let NodeKind::On(event, _) = node.kind {
        needed.extend([Thing::Queue(event), Thing::Values(event)]);
    }
    for (expr, flow) in flows(program, node) {
        if matches!(flow, Flow::Steers) || matches!(flow, Flow::Into(thing) if needed.contains(&thing)) {
            each_mention(program, expr, |thing| _ = needed.insert(thing));
        }
    }
}

/// Whether it can change something that is needed. A cleanup counts, since it can change when its whole branch is halted.
fn has_effect(program: &Program, node: &PlanNode, needed: &HashSet<Thing>) -> bool {
    let is_needed = |place: Place| needed.contains(&Thing::Variable(place));
    node.kind.writes(program, &node.exprs).into_iter().any(is_needed)
        || match node.kind {
            NodeKind::Action(action) => needed.contains(&Thing::Action(action)),
            NodeKind::On(event, _) | NodeKind::Send(event) => needed.contains(&Thing::Queue(event)),
            NodeKind::Finally { .. } => true,
            _ => false,
        }
}

/// Also gives the nodes that stay.
fn groups(
    program: &Program,
    plan: &Plan,
    needed: &HashSet<Thing>,
) -> (HashMap<NodeId, Vec<Range<usize>>>, Vec<NodeId>) {
    let (mut acts, mut looks) = (vec![false; plan.nodes.len()], vec![false; plan.nodes.len()]);
    for (id, node) in plan.nodes.iter().enumerate().rev() {
        acts[id] = has_effect(program, node, needed) || node.children.iter().any(|&child| acts[child]);
        looks[id] = node.children.iter().any(|&child| looks[child]);
        node.exprs
            .iter()
            .for_each(|expr| each_mention(program, expr, |it| looks[id] |= needed.contains(&it)));
    }
    let (mut groups, mut retained) = (HashMap::default(), Vec::new());
    let mut pending = Vec::from_iter(plan.nodes.first().map(|_| (0, true)));
    while let Some((id, may_cut)) = pending.pop() {
        let node = &plan.nodes[id];
        // An action that stood in there would be held back, where a condition is not.
        let may_cut = may_cut && !(node.is_slow && node.description.children == Children::Preempting);
        let own = match node.view() {
            _ if !may_cut => Vec::new(),
            View::Parallel(..) => runs(&node.children, 1, |child| !acts[child]),
            View::Composite(Composite { order: Order::Random, .. }, _) => Vec::new(),
            // What looks at the same things is often what guards the claim.
            View::Body(_) | View::Composite(..) => {
                runs(&node.children, 2, |child| !acts[child] && !looks[child])
            }
            _ => Vec::new(),
        };
        for (place, &child) in node.children.iter().enumerate() {
            let is_cleanup = matches!(node.kind, NodeKind::Finally { .. }) && place == 1;
            if own.get(own.partition_point(|run| run.end <= place)).is_none_or(|run| place < run.start) {
                pending.push((child, may_cut && !is_cleanup));
            }
        }
        groups.extend((!own.is_empty()).then_some((id, own)));
        retained.push(id);
    }
    (groups, retained)
}

fn runs(children: &[NodeId], shortest: usize, can_go: impl Fn(NodeId) -> bool) -> Vec<Range<usize>> {
    let (mut runs, mut start) = (Vec::new(), 0);
    for alike in children.chunk_by(|&a, &b| can_go(a) == can_go(b)) {
        runs.extend((can_go(alike[0]) && alike.len() >= shortest).then_some(start..start + alike.len()));
        start += alike.len();
    }
    runs
}

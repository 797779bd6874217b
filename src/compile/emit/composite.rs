//! Nodes that try their children one after another.

use super::{Emitter, Exits};
use crate::base::arithmetic::{Binary, Word};
use crate::compile::assembler::Label;
use crate::compile::{Children, Field, NodeId, PlanNode};
use crate::front::ir::Expr;
use crate::runtime::{Op, Slot};

impl Emitter<'_> {
    /// A plain sequence or selector is only jumps.
    pub(super) fn in_turn(&mut self, children: &[NodeId], selects: bool, exits: Exits) {
        let succeeded = self.out.label();
        for &child in children {
            self.child_in_turn(child, selects, succeeded, exits);
        }
        self.end_turns(selects, succeeded, exits);
    }

    /// Runs off the bottom if the next child is to be tried.
    fn child_in_turn(&mut self, child: NodeId, selects: bool, succeeded: Label, exits: Exits) {
        if !selects {
            return self.node(child, exits);
        }
        let next = self.out.label();
        self.node(child, Exits { failure: next, ..exits });
        self.out.jump(succeeded);
        self.out.bind(next);
    }

    /// After the last child.
    fn end_turns(&mut self, selects: bool, succeeded: Label, exits: Exits) {
        if selects {
            self.out.jump(exits.failure);
        }
        self.out.bind(succeeded);
    }

    pub(super) fn remembering(&mut self, node: &PlanNode, children: &[NodeId], exits: Exits) {
        let (next, starts) = (node.slot(Field::NextChild), self.labels(children.len()));
        self.out.switch(next, &starts);
        for (place, (&child, start)) in children.iter().zip(starts).enumerate() {
            self.out.bind(start);
            self.node(child, exits);
            self.out.push(Op::Set { to: next, value: ((place + 1) % children.len()) as Word });
        }
    }

    pub(super) fn shuffled(&mut self, node: &PlanNode, children: &[NodeId], selects: bool, exits: Exits) {
        let at = node.slot(Field::Shuffled);
        self.out.push(Op::Shuffle { at, count: children.len() as u16 });
        self.in_order(node, children, at, selects, exits);
    }

    /// Tries the children in the order that is stored at `at`.
    fn in_order(&mut self, node: &PlanNode, children: &[NodeId], at: Slot, selects: bool, exits: Exits) {
        let starts = self.labels(children.len());
        let [succeeded, exhausted] = [(); 2].map(|()| self.out.label());
        let (next, to) = (self.out.here(), self.temporary(1));
        self.out.push(Op::Next { to, at, count: starts.len() as u16 });
        self.out.switch(to, &starts);
        self.out.jump(exhausted);
        for (&id, start) in children.iter().zip(starts) {
            let (child, outer) = (&self.plan.nodes[id], self.rivals.len());
            self.out.bind(start);
            self.rejoin(node, child);
            if preempts(node) {
                self.rivals.extend([node.points.before(child.points), node.points.after(child.points)]);
            }
            self.child_in_turn(id, selects, succeeded, exits);
            self.rivals.truncate(outer);
            self.out.jump(next);
        }
        self.out.bind(exhausted);
        self.end_turns(selects, succeeded, exits);
    }

    pub(super) fn reactive(&mut self, node: &PlanNode, children: &[NodeId], selects: bool, exits: Exits) {
        let [resume, succeeded] = [(); 2].map(|()| self.out.label());
        let inner = self.supervise(node, resume, exits);
        self.out.bind(resume);
        let inner = self.displace(node, inner);
        for &id in children {
            let (child, outer) = (&self.plan.nodes[id], self.rivals.len());
            self.rejoin(node, child);
            if preempts(node) {
                self.rivals.push(node.points.after(child.points));
            }
            self.child_in_turn(id, selects, succeeded, inner);
            self.rivals.truncate(outer);
        }
        self.end_turns(selects, succeeded, inner);
        self.out.extend(self.dismiss(node));
    }

    /// Sets the running child aside. Gives exits that halt it if it has not been reached by then.
    fn displace(&mut self, node: &PlanNode, exits: Exits) -> Exits {
        self.out.push(Op::Displace { position: node.slot(Field::Position), is_preemptible: preempts(node) });
        let dismiss = self.dismiss(node);
        let mut dismissing = |target| self.out.aside(dismiss, Op::Jump { target });
        Exits { failure: dismissing(exits.failure), running: dismissing(exits.running), ..exits }
    }

    /// A child whose halt nobody could notice is simply never resumed, unless this node is entered again in the tick.
    fn dismiss(&self, node: &PlanNode) -> Option<Op> {
        (self.halt_matters(node) || self.loops > 0).then_some(Op::Dismiss { points: node.points })
    }

    fn rejoin(&mut self, node: &PlanNode, child: &PlanNode) {
        if node.supervises() && child.can_run {
            self.out.push(Op::Rejoin { position: node.slot(Field::Position), points: child.points });
        }
    }

    pub(super) fn utility(
        &mut self,
        node: &PlanNode,
        scores: &[Expr],
        margin: Option<&Expr>,
        arms: &[NodeId],
        exits: Exits,
    ) {
        let (at, first_score, resume) =
            (node.slot(Field::Ranked), node.slot(Field::Scores), self.out.label());
        let inner = self.supervise(node, resume, exits);
        self.out.bind(resume);
        for (score, slot) in scores.iter().zip(first_score..) {
            self.value_or_into(score, f64::NAN, slot);
        }
        let favored = self.temporary(1);
        self.out.push(Op::Set { to: favored, value: arms.len() as Word });
        if let Some(margin) = margin {
            self.favor_running_arm(node, margin, arms, favored);
        }
        self.out.push(Op::Rank { at, count: arms.len() as u16, scores: first_score, favored });
        let inner = self.displace(node, inner);
        self.in_order(node, arms, at, true, inner);
        self.out.extend(self.dismiss(node));
    }

    /// Adds the margin to its score, and puts its place into `favored`.
    fn favor_running_arm(&mut self, node: &PlanNode, margin: &Expr, arms: &[NodeId], favored: Slot) {
        let (margin, position) = (self.value_or(margin, 0.0), node.slot(Field::Position));
        for (index, &arm) in arms.iter().enumerate() {
            let PlanNode { can_run: true, points, .. } = self.plan.nodes[arm] else { continue };
            let (not_running, score) = (self.out.label(), node.slot(Field::Scores) + index as Slot);
            self.out.push(Op::JumpIfAt { when: false, position, points, target: not_running });
            self.binary(Binary::AddFloat, score, score, margin);
            self.out.push(Op::Set { to: favored, value: index as Word });
            self.out.bind(not_running);
        }
    }
}

fn preempts(node: &PlanNode) -> bool {
    node.description.children == Children::Preempting
}

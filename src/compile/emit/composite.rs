//! Nodes that tick several children.

use super::{Emitter, Exits};
use crate::base::arithmetic::{Binary, Comparison, Word};
use crate::compile::PlanNode;
use crate::compile::assembler::Label;
use crate::front::ir::{Composite, NodeKind, Order};
use crate::runtime::{self, Op, Operand, Points, Slot};

impl<'a> Emitter<'a> {
    /// A plain sequence or selector is only jumps.
    pub(super) fn in_turn(&mut self, node: &'a PlanNode, selects: bool, exits: Exits) {
        let succeeded = self.out.label();
        for &child in &node.children {
            self.child_in_turn(child, selects, succeeded, exits);
        }
        self.end_turns(selects, succeeded, exits);
    }

    /// Runs off the bottom if the next child is to be tried.
    fn child_in_turn(&mut self, child: usize, selects: bool, succeeded: Label, exits: Exits) {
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

    pub(super) fn shuffled(&mut self, node: &'a PlanNode, selects: bool, exits: Exits) {
        self.out.push(Op::Shuffle { at: node.state, count: node.children.len() as u16 });
        self.in_order(node, node.state, selects, exits);
    }

    /// Tries the children in the order that is stored at `at`.
    fn in_order(&mut self, node: &'a PlanNode, at: Slot, selects: bool, exits: Exits) {
        let (starts, [succeeded, exhausted]) =
            (self.labels(node.children.len()), [self.out.label(), self.out.label()]);
        let (next, to) = (self.out.here(), self.temporary(1));
        self.out.push(Op::Next { to, at, count: starts.len() as u16 });
        self.out.switch(to, &starts);
        self.out.jump(exhausted);
        for ((id, child), start) in self.children(node).zip(starts) {
            self.out.bind(start);
            self.rejoin(node, child);
            let outer = self.rivals.len();
            if matches!(node.kind, NodeKind::Utility) {
                self.rivals.extend([node.points.before(child.points), node.points.after(child.points)]);
            }
            self.child_in_turn(id, selects, succeeded, exits);
            self.rivals.truncate(outer);
            self.out.jump(next);
        }
        self.out.bind(exhausted);
        self.end_turns(selects, succeeded, exits);
    }

    pub(super) fn reactive(
        &mut self,
        node: &'a PlanNode,
        Composite { selects, order }: Composite,
        exits: Exits,
    ) {
        let (resume, succeeded) = (self.out.label(), self.out.label());
        let inner = self.supervise(node, resume, exits);
        self.out.bind(resume);
        let yields = order == Order::Priority;
        let inner = self.displace(node, yields, inner);
        for (id, child) in self.children(node) {
            self.rejoin(node, child);
            let outer = self.rivals.len();
            if yields {
                self.rivals.push(node.points.after(child.points));
            }
            self.child_in_turn(id, selects, succeeded, inner);
            self.rivals.truncate(outer);
        }
        self.end_turns(selects, succeeded, inner);
        self.dismiss(node).into_iter().for_each(|dismiss| self.out.push(dismiss));
    }

    /// Sets the running child aside. Gives exits that halt it if it has not been reached by then.
    fn displace(&mut self, node: &PlanNode, yields: bool, exits: Exits) -> Exits {
        self.out.push(Op::Displace { position: node.state, yields });
        let dismiss = self.dismiss(node);
        let mut dismissing = |target| self.out.aside(dismiss, Op::Jump { target });
        Exits { failure: dismissing(exits.failure), running: dismissing(exits.running), ..exits }
    }

    /// A child whose halt nobody could notice is simply never resumed.
    fn dismiss(&self, node: &PlanNode) -> Option<Op> {
        self.halt_matters(node).then_some(Op::Dismiss { points: node.points })
    }

    fn rejoin(&mut self, node: &PlanNode, child: &PlanNode) {
        if node.supervises() && child.can_run {
            self.out.push(Op::Rejoin { position: node.state, points: child.points });
        }
    }

    pub(super) fn utility(&mut self, node: &'a PlanNode, exits: Exits) {
        let (count, resume) = (node.children.len(), self.out.label());
        let (at, scores) = (node.word(1), node.word(1 + runtime::order_words(count)));
        let inner = self.supervise(node, resume, exits);
        self.out.bind(resume);
        for (score, slot) in node.exprs[..count].iter().zip(scores..) {
            self.value_or_into(score, f64::NAN, slot);
        }
        let favored = self.temporary(1);
        self.out.push(Op::Set { to: favored, value: count as Word });
        if let Some(margin) = node.exprs.get(count) {
            let margin = self.value_or(margin, 0.0);
            for (index, (_, child)) in self.children(node).enumerate().filter(|(_, (_, child))| child.can_run)
            {
                let (not_running, score) = (self.out.label(), scores + index as Slot);
                self.out.push(Op::JumpIfAt {
                    when: false,
                    position: node.state,
                    points: child.points,
                    target: not_running,
                });
                self.binary(Binary::AddFloat, score, score, margin);
                self.out.push(Op::Set { to: favored, value: index as Word });
                self.out.bind(not_running);
            }
        }
        self.out.push(Op::Rank { at, count: count as u16, scores, favored });
        let inner = self.displace(node, true, inner);
        self.in_order(node, at, true, inner);
        self.dismiss(node).into_iter().for_each(|dismiss| self.out.push(dismiss));
    }

    /// Decides as soon as so many children have succeeded, or so many have failed.
    pub(super) fn parallel(&mut self, node: &'a PlanNode, to_succeed: usize, to_fail: usize, exits: Exits) {
        let count = node.children.len();
        let (successes, failures) = (node.word(count), node.word(count + 1));
        let [resume, succeeded, failed, halt_all, done] = [(); 5].map(|()| self.out.label());

        // One list of halts serves all three endings. By then `successes` is free to say which it is.
        let leaving = |ending: Word| [Op::Set { to: successes, value: ending }];
        let halting = self.out.aside(leaving(2), Op::Jump { target: halt_all });
        let point = self.point(node, resume, Vec::new(), Exits { halted: halting, ..exits });
        self.out.push(Op::Mark { position: node.position, point });
        (0..count + 2).for_each(|index| self.out.push(Op::Set { to: node.word(index), value: 0 }));
        self.out.bind(resume);
        for (index, (id, _)) in self.children(node).enumerate() {
            let (position, next, failure) = (node.word(index), self.out.label(), self.out.label());
            self.out.push(Op::JumpIfAt {
                when: true,
                position,
                points: Points { first: runtime::SUCCEEDED, count: 2 },
                target: next,
            });
            self.out.push(Op::Resume { position });
            let halted = self.out.aside([], Op::Return { position });
            self.node(id, Exits { failure, running: next, halted, ..exits });
            self.tally(position, runtime::SUCCEEDED, successes, to_succeed, succeeded);
            self.out.jump(next);
            self.out.bind(failure);
            self.tally(position, runtime::FAILED, failures, to_fail, failed);
            self.out.bind(next);
        }
        self.out.jump(exits.running);
        for (label, ending) in [(failed, 1), (succeeded, 0)] {
            self.out.bind(label);
            self.out.push(leaving(ending)[0]);
            self.out.jump(halt_all);
        }
        self.out.bind(halt_all);
        for (index, (_, child)) in self.children(node).enumerate() {
            self.halt(child, node.word(index)).into_iter().for_each(|halt| self.out.push(halt));
        }
        self.out.switch(successes, &[done, exits.failure, exits.halted]);
        self.out.bind(done);
    }

    /// Notes that a child has finished, and goes to `decided` if enough have in that way.
    fn tally(
        &mut self,
        position: Slot,
        mark: runtime::PointId,
        counter: Slot,
        enough: usize,
        decided: Label,
    ) {
        self.out.push(Op::Mark { position, point: mark });
        if enough == 1 {
            return self.out.jump(decided);
        }
        self.binary(Binary::AddInt, counter, counter, Operand::Constant(1));
        self.compare(
            Comparison::GreaterOrEqualInt,
            Operand::Slot(counter),
            Operand::Constant(enough as Word),
            true,
            decided,
        );
    }
}

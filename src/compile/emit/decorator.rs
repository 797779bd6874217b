//! Nodes around one body.

use super::ending::{Ending, STOP};
use super::{Emitter, Exits};
use crate::base::Status;
use crate::base::arithmetic::{Binary, Comparison};
use crate::compile::assembler::Label;
use crate::compile::{Field, NodeId, PlanNode};
use crate::front::ir::Expr;
use crate::runtime::{self, Op, Operand};

const NOW: Operand = Operand::Slot(runtime::CLOCK);

impl Emitter<'_> {
    pub(super) fn invert(&mut self, body: NodeId, exits: Exits) {
        let done = self.out.label();
        self.node(body, Exits { failure: done, ..exits });
        self.out.jump(exits.failure);
        self.out.bind(done);
    }

    pub(super) fn optional(&mut self, body: NodeId, exits: Exits) {
        let done = self.out.label();
        self.node(body, Exits { failure: done, ..exits });
        self.out.bind(done);
    }

    /// `repeat` goes on after a success and `retry` after a failure. The other answer ends it at once.
    pub(super) fn rounds(
        &mut self,
        node: &PlanNode,
        count: Option<&Expr>,
        body: NodeId,
        goes_on_after: Status,
        exits: Exits,
    ) {
        let [counted, done] = [(); 2].map(|()| self.out.label());
        let none_left = if goes_on_after == Status::Failure { exits.failure } else { done };
        if let Some(count) = count {
            self.value_into(count, node.slot(Field::Rounds));
            self.if_no_rounds_left(node, none_left);
        }
        let round = self.out.here();
        if goes_on_after == Status::Failure {
            self.node(body, Exits { failure: counted, ..exits });
            self.out.jump(done);
        } else {
            self.node(body, exits);
        }
        self.out.bind(counted);
        if count.is_some() {
            let left = node.slot(Field::Rounds);
            self.binary(Binary::SubtractInt, left, left, Operand::Constant(1));
            self.if_no_rounds_left(node, none_left);
        }
        self.suspend(node, round, exits);
        self.out.bind(done);
    }

    fn if_no_rounds_left(&mut self, node: &PlanNode, target: Label) {
        let left = Operand::Slot(node.slot(Field::Rounds));
        self.compare(Comparison::LessOrEqualInt, left, Operand::Constant(0), true, target);
    }

    pub(super) fn timeout(&mut self, node: &PlanNode, time: &Expr, body: NodeId, exits: Exits) {
        if !node.supervises() {
            self.require_value(time);
            return self.node(body, exits);
        }
        let (position, deadline) = (node.slot(Field::Position), node.slot(Field::Deadline));
        let [resume, in_time] = [(); 2].map(|()| self.out.label());
        let inner = self.supervise(node, resume, exits);
        let time = self.value(time);
        self.binary(Binary::AddInt, deadline, runtime::CLOCK, time);
        self.out.jump(in_time);
        self.out.bind(resume);
        let expired = self.out.aside(self.halt(node, position), Op::Jump { target: exits.failure });
        self.compare(Comparison::GreaterOrEqualInt, NOW, Operand::Slot(deadline), true, expired);
        self.out.push(Op::Resume { position });
        self.out.bind(in_time);
        self.node(body, inner);
    }

    pub(super) fn cooldown(&mut self, node: &PlanNode, time: &Expr, body: NodeId, exits: Exits) {
        let (length, end) = (node.slot(Field::CooldownLength), node.slot(Field::CooldownEnd));
        self.compare(Comparison::LessInt, NOW, Operand::Slot(end), true, exits.failure);
        self.value_into(time, length);
        let begin = Op::Binary { operation: Binary::AddInt, to: end, a: runtime::CLOCK, b: length };
        let halted = self.out.aside([begin], Op::Jump { target: exits.halted });
        self.lone_halt(begin, STOP);
        self.node(body, Exits { halted, ..exits });
        self.out.push(begin);
    }

    pub(super) fn finally(&mut self, node: &PlanNode, body: NodeId, cleanup: NodeId, exits: Exits) {
        let cleaning = self.out.label();
        let failure = self.ending_as(Ending::Failed, node, cleaning);
        let halted = self.ending_as(Ending::Halted, node, cleaning);
        self.lone_halt(Ending::HaltedAlone.noted_in(node), Op::Jump { target: cleaning });
        self.node(body, Exits { failure, halted, ..exits });
        self.out.push(Ending::Succeeded.noted_in(node));
        self.out.bind(cleaning);
        self.node(cleanup, Exits { carries_on: true, ..exits });
        self.go_on_by_ending(node, exits);
    }

    pub(super) fn cleanup(&mut self, steps: &[NodeId], exits: Exits) {
        for &step in steps {
            self.optional(step, exits);
        }
    }
}

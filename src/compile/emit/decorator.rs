//! Nodes around one body.

use super::ending::STOP;
use super::{Emitter, Exits};
use crate::base::arithmetic::{Binary, Comparison};
use crate::compile::{Ending, Field, NodeId, PlanNode};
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

    pub(super) fn restart_when(&mut self, node: &PlanNode, condition: &Expr, body: NodeId, exits: Exits) {
        if !node.supervises() {
            return self.node(body, exits);
        }
        let (position, [resume, restart, start]) =
            (node.slot(Field::Position), [(); 3].map(|()| self.out.label()));
        let inner = self.supervise(node, resume, exits);
        self.out.jump(start);
        self.out.bind(resume);
        self.go_on_waiting(node, Ending::GoesOn(0), start, exits);
        self.branch(condition, true, restart);
        self.out.push(Op::Resume { position });
        self.out.bind(restart);
        let halt = self.halt_or_wait(node, node, Ending::GoesOn(0), exits);
        self.out.extend(halt);
        self.out.push(Op::Mark { position, point: runtime::IDLE });
        self.out.bind(start);
        self.node(body, inner);
    }

    pub(super) fn timeout(&mut self, node: &PlanNode, time: &Expr, body: NodeId, exits: Exits) {
        if !node.supervises() {
            self.require_value(time);
            return self.node(body, exits);
        }
        let inner = self.limit(node, exits, |emitter| emitter.value(time));
        self.node(body, inner);
    }

    /// Enters a node that fails when its `time` is up. Gives the children's exits.
    pub(super) fn limit(
        &mut self,
        node: &PlanNode,
        exits: Exits,
        time: impl FnOnce(&mut Self) -> Operand,
    ) -> Exits {
        let (position, deadline) = (node.slot(Field::Position), node.slot(Field::Deadline));
        let [resume, in_time] = [(); 2].map(|()| self.out.label());
        let inner = self.supervise(node, resume, exits);
        let time = time(self);
        self.binary(Binary::AddInt, deadline, runtime::CLOCK, time);
        self.out.jump(in_time);
        self.out.bind(resume);
        self.go_on_waiting(node, Ending::Failed, exits.failure, exits);
        let halt = self.halt_or_wait(node, node, Ending::Failed, exits);
        let expired = self.out.aside(halt, Op::Jump { target: exits.failure });
        self.compare(Comparison::GreaterOrEqualInt, NOW, Operand::Slot(deadline), true, expired);
        self.out.push(Op::Resume { position });
        self.out.bind(in_time);
        inner
    }

    pub(super) fn cooldown(&mut self, node: &PlanNode, time: &Expr, body: NodeId, exits: Exits) {
        let (length, end) = (node.slot(Field::CooldownLength), node.slot(Field::CooldownEnd));
        self.compare(Comparison::LessInt, NOW, Operand::Slot(end), true, exits.failure);
        self.value_into(time, length);
        let begin = Op::Binary { operation: Binary::AddInt, to: end, a: runtime::CLOCK, b: length };
        let halted = self.out.aside([begin], Op::Jump { target: exits.halted });
        self.lone_halt([begin], STOP);
        self.node(body, Exits { halted, ..exits });
        self.out.push(begin);
    }

    pub(super) fn finally(&mut self, node: &PlanNode, body: NodeId, cleanup: NodeId, exits: Exits) {
        let cleaning = self.out.label();
        let failure = self.ending_as(Ending::Failed, node, cleaning);
        let halted = self.ending_as(Ending::Halted, node, cleaning);
        self.lone_halt([Ending::HaltedAlone.noted_in(node)], Op::Jump { target: cleaning });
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

//! Nodes around one body.

use super::{Emitter, Exits};
use crate::base::arithmetic::{Binary, Comparison};
use crate::compile::PlanNode;
use crate::compile::assembler::Label;
use crate::front::ir::Decorator;
use crate::runtime::{self, Op, Operand};

const NOW: Operand = Operand::Slot(runtime::CLOCK);

impl Emitter<'_> {
    pub(super) fn decorator(&mut self, node: &PlanNode, decorator: Decorator, exits: Exits) {
        let (body, done) = (node.children[0], self.out.label());
        match decorator {
            Decorator::Invert => {
                self.node(body, Exits { failure: done, ..exits });
                self.out.jump(exits.failure);
            }
            Decorator::Optional => self.node(body, Exits { failure: done, ..exits }),
            Decorator::Repeat => self.rounds(node, false, done, exits),
            Decorator::Retry => self.rounds(node, true, done, exits),
            Decorator::Timeout if node.supervises() => self.timeout(node, exits),
            Decorator::Timeout => {
                self.require_value(&node.exprs[0]);
                self.node(body, exits);
            }
            Decorator::Cooldown => self.cooldown(node, exits),
        }
        self.out.bind(done);
    }

    /// `repeat` counts successes and `retry` failures. The other answer ends it at once.
    fn rounds(&mut self, node: &PlanNode, counts_failures: bool, done: Label, exits: Exits) {
        let (left, counted) = (node.state, self.out.label());
        let none_left = if counts_failures { exits.failure } else { done };
        if let Some(count) = node.exprs.first() {
            self.value_into(count, left);
            self.compare(
                Comparison::LessOrEqualInt,
                Operand::Slot(left),
                Operand::Constant(0),
                true,
                none_left,
            );
        }
        let round = self.out.here();
        if counts_failures {
            self.node(node.children[0], Exits { failure: counted, ..exits });
            self.out.jump(done);
        } else {
            self.node(node.children[0], exits);
        }
        self.out.bind(counted);
        if !node.exprs.is_empty() {
            self.binary(Binary::SubtractInt, left, left, Operand::Constant(1));
            self.compare(
                Comparison::LessOrEqualInt,
                Operand::Slot(left),
                Operand::Constant(0),
                true,
                none_left,
            );
        }
        self.suspend(node, round, exits);
    }

    fn timeout(&mut self, node: &PlanNode, exits: Exits) {
        let (position, deadline) = (node.state, node.word(1));
        let [resume, in_time] = [(); 2].map(|()| self.out.label());
        let inner = self.supervise(node, resume, exits);
        let time = self.value(&node.exprs[0]);
        self.binary(Binary::AddInt, deadline, runtime::CLOCK, time);
        self.out.jump(in_time);
        self.out.bind(resume);
        let expired = self.out.aside(self.halt(node, position), Op::Jump { target: exits.failure });
        self.compare(Comparison::GreaterOrEqualInt, NOW, Operand::Slot(deadline), true, expired);
        self.out.push(Op::Resume { position });
        self.out.bind(in_time);
        self.node(node.children[0], inner);
    }

    fn cooldown(&mut self, node: &PlanNode, exits: Exits) {
        let (length, ends) = (node.state, node.lasting);
        self.compare(Comparison::LessInt, NOW, Operand::Slot(ends), true, exits.failure);
        self.value_into(&node.exprs[0], length);
        let begin = Op::Binary { operation: Binary::AddInt, to: ends, a: runtime::CLOCK, b: length };
        let halted = self.out.aside([begin], Op::Jump { target: exits.halted });
        self.node(node.children[0], Exits { halted, ..exits });
        self.out.push(begin);
    }

    /// The cleanup is emitted once. A word says where to go on after it.
    pub(super) fn finally(&mut self, node: &PlanNode, exits: Exits) {
        let (ending, [cleanup, done]) = (node.state, [(); 2].map(|()| self.out.label()));
        let mut ending_as =
            |value| self.out.aside([Op::Set { to: ending, value }], Op::Jump { target: cleanup });
        let (failure, halted) = (ending_as(1), ending_as(2));
        self.node(node.children[0], Exits { failure, halted, ..exits });
        self.out.push(Op::Set { to: ending, value: 0 });
        self.out.bind(cleanup);
        self.node(node.children[1], Exits { carries_on: true, ..exits });
        self.out.switch(ending, &[done, exits.failure, exits.halted]);
        self.out.bind(done);
    }

    pub(super) fn cleanup(&mut self, node: &PlanNode, exits: Exits) {
        for &step in &node.children {
            let next = self.out.label();
            self.node(step, Exits { failure: next, ..exits });
            self.out.bind(next);
        }
    }
}

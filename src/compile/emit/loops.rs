//! `repeat`, `retry` and `for`.

use super::{Emitter, Exits};
use crate::base::arithmetic::{Binary, Comparison, Word};
use crate::compile::assembler::Label;
use crate::compile::{Field, NodeId, PlanNode};
use crate::front::ir::{Expr, Pace, Place, Rounds};
use crate::runtime::{self, Op, Operand};

/// The length of a `for`'s list until it has been read.
const UNREAD: Word = i64::MAX as Word;

impl Emitter<'_> {
    /// `repeat` goes on after a success and `retry` after a failure. The other answer ends it at once.
    pub(super) fn rounds(&mut self, node: &PlanNode, rounds: &Rounds<NodeId>, exits: Exits) {
        let [round, counted, done] = [(); 3].map(|()| self.out.label());
        let none_left = if rounds.retries { exits.failure } else { done };
        if let Some(count) = rounds.count {
            self.value_into(count, node.slot(Field::Rounds));
            self.if_no_rounds_left(node, none_left);
        }
        let inner = self.begin_round(node, round, exits);
        let goes_round_in_a_tick = usize::from(rounds.pace != Pace::NextTick);
        self.loops += goes_round_in_a_tick;
        if rounds.retries {
            self.node(*rounds.body, Exits { failure: counted, ..inner });
            self.out.jump(done);
        } else {
            self.node(*rounds.body, inner);
        }
        self.out.bind(counted);
        if rounds.count.is_some() {
            let left = node.slot(Field::Rounds);
            self.binary(Binary::SubtractInt, left, left, Operand::Constant(1));
            self.if_no_rounds_left(node, none_left);
        }
        if let Some(&recovery) = rounds.recovery {
            self.node(recovery, inner);
        }
        self.loops -= goes_round_in_a_tick;
        if rounds.pace == Pace::AtOnce {
            self.go_round(node, round);
        } else if node.supervises() {
            self.out.push(Op::Mark { position: node.slot(Field::Position), point: runtime::IDLE });
            self.out.push(Op::JumpIfEqual {
                when: true,
                a: node.slot(Field::Fresh),
                value: 0,
                target: round,
            });
            self.out.jump(exits.running);
        } else {
            self.suspend(node, round, exits);
        }
        self.out.bind(done);
    }

    /// Binds `round`, and gives the exits of what is in one.
    fn begin_round(&mut self, node: &PlanNode, round: Label, exits: Exits) -> Exits {
        if !node.supervises() {
            self.out.bind(round);
            return exits;
        }
        let (fresh, resume) = (node.slot(Field::Fresh), self.out.label());
        let inner = self.supervise(node, resume, exits);
        self.out.jump(round);
        self.out.bind(resume);
        self.out.push(Op::Set { to: fresh, value: 0 });
        self.out.push(Op::Resume { position: node.slot(Field::Position) });
        self.out.bind(round);
        self.out.push(Op::Set { to: fresh, value: 1 });
        inner
    }

    fn if_no_rounds_left(&mut self, node: &PlanNode, target: Label) {
        let left = Operand::Slot(node.slot(Field::Rounds));
        self.compare(Comparison::LessOrEqualInt, left, Operand::Constant(0), true, target);
    }

    /// An action that has finished leaves its point behind, and would take the next round for a resumption.
    fn go_round(&mut self, node: &PlanNode, round: Label) {
        if node.can_run {
            self.out.push(Op::Mark { position: node.position, point: runtime::IDLE });
        }
        self.out.jump(round);
    }

    pub(super) fn for_each(
        &mut self,
        id: NodeId,
        element: usize,
        is_remembered: bool,
        list: &Expr,
        body: NodeId,
        exits: Exits,
    ) {
        let node = &self.plan.nodes[id];
        let (index, length) = (node.slot(Field::Index { is_remembered }), node.slot(Field::Length));
        let reaches = Comparison::GreaterOrEqualInt;
        if !is_remembered {
            self.out.push(Op::Set { to: index, value: 0 });
        }
        self.out.push(Op::Set { to: length, value: UNREAD });
        let (round, [is_read, done]) = (self.out.here(), [(); 2].map(|()| self.out.label()));
        self.compare(reaches, Operand::Slot(index), Operand::Slot(length), true, done);
        let mut opened = None;
        self.telling_value(list, |emitter| {
            let (list, present) = opened.insert((emitter.open(list), emitter.temporary(1)));
            emitter.count(list, *present);
            Operand::Slot(*present)
        });
        let (list, present) = opened.expect("it has just been emitted");
        self.out.push(Op::JumpIfEqual { when: false, a: length, value: UNREAD, target: is_read });
        self.out.push(Op::Copy { to: length, from: present });
        self.out.bind(is_read);
        self.compare(reaches, Operand::Slot(index), Operand::Slot(present), true, done);
        self.element(&list, index, self.slot_of(Place::Local(element)), self.plan.locals[element].ty);
        self.note_locals(id);
        self.loops += 1;
        self.node(body, exits);
        self.loops -= 1;
        self.binary(Binary::AddInt, index, index, Operand::Constant(1));
        self.go_round(node, round);
        self.out.bind(done);
        if is_remembered {
            self.out.push(Op::Set { to: index, value: 0 });
        }
    }
}

//! Nodes whose children run side by side: `parallel`, `race` and `pipeline sequence`.

use super::{Emitter, Exits};
use crate::base::arithmetic::{Binary, Word};
use crate::compile::assembler::Label;
use crate::compile::{Ending, Field, NodeId, PlanNode};
use crate::front::ir::Quorum;
use crate::runtime::{self, Op, Operand, PointId, Points, Slot};

const FINISHED: Points = Points { first: runtime::SUCCEEDED, count: 2 };

impl Emitter<'_> {
    pub(super) fn parallel(&mut self, node: &PlanNode, children: &[NodeId], quorum: Quorum, exits: Exits) {
        let (positions, tally) = (node.slot(Field::Positions).., node.slot(Field::Tally(quorum)));
        let [succeeded, failed, halt_all] = [(); 3].map(|()| self.out.label());
        self.begin_together(node, tally, halt_all, exits);
        for (&child, position) in children.iter().zip(positions) {
            let [next, failure] = [(); 2].map(|()| self.out.label());
            self.out.push(Op::JumpIfAt { when: true, position, points: FINISHED, target: next });
            self.out.push(Op::Resume { position });
            let inner = self.returning_through(position, exits);
            self.node(child, Exits { failure, running: next, ..inner });
            self.finish_child(position, runtime::SUCCEEDED, tally, quorum.to_succeed, succeeded);
            self.out.jump(next);
            self.out.bind(failure);
            self.finish_child(position, runtime::FAILED, tally, quorum.to_fail, failed);
            self.out.bind(next);
        }
        self.out.jump(exits.running);
        for (label, ending) in [(failed, Ending::Failed), (succeeded, Ending::Succeeded)] {
            self.out.bind(label);
            self.out.push(ending.noted_in(node));
            self.out.jump(halt_all);
        }
        self.end_together(node, halt_all, exits);
    }

    pub(super) fn pipeline(&mut self, node: &PlanNode, children: &[NodeId], exits: Exits) {
        let (positions, furthest) = (node.slot(Field::Positions).., node.slot(Field::Furthest));
        let halt_all = self.out.label();
        let failed = self.ending_as(Ending::Failed, node, halt_all);
        self.begin_together(node, furthest, halt_all, exits);
        for ((&child, position), place) in children.iter().zip(positions).zip(0 as Word..) {
            let (next, finished) = (self.out.label(), Op::Mark { position, point: runtime::IDLE });
            let is_furthest =
                Op::JumpIfEqual { when: true, a: furthest, value: place, target: exits.running };
            let running = self.out.aside([is_furthest], Op::Jump { target: next });
            let failure = self.out.aside([finished], Op::Jump { target: failed });
            let inner = self.returning_through(position, exits);
            self.binary(Binary::MaxInt, furthest, furthest, Operand::Constant(place));
            self.out.push(Op::Resume { position });
            self.node(child, Exits { failure, running, ..inner });
            self.out.push(finished);
            self.out.bind(next);
        }
        self.out.push(Ending::Succeeded.noted_in(node));
        self.end_together(node, halt_all, exits);
    }

    /// On entry no child runs, and the `counter` is zero. It resumes after that.
    fn begin_together(&mut self, node: &PlanNode, counter: Slot, halt_all: Label, exits: Exits) {
        let resume = self.out.label();
        let point = if node.is_slow {
            self.slow_point(node, resume, exits)
        } else {
            let halted = self.ending_as(Ending::Halted, node, halt_all);
            self.point(node, resume, None, Exits { halted, ..exits })
        };
        self.out.push(Op::Mark { position: node.position, point });
        for to in (node.slot(Field::Positions)..).take(node.children.len()).chain([counter]) {
            self.out.push(Op::Set { to, value: 0 });
        }
        self.wait_for_nothing(node);
        self.out.bind(resume);
        self.out.extend(node.is_slow.then(|| Ending::Undecided.jump_if(false, node, halt_all)));
    }

    fn end_together(&mut self, node: &PlanNode, halt_all: Label, exits: Exits) {
        self.out.bind(halt_all);
        if node.is_slow {
            let seats = self.seats(node);
            self.out.extend(seats.iter().map(|seat| seat.halt()));
            self.out.extend(seats.iter().flat_map(|seat| seat.if_stopping(exits.running)));
        } else {
            for child in node.children.iter().map(|&child| &self.plan.nodes[child]) {
                self.out.extend(self.halt(child, child.position));
            }
        }
        self.go_on_by_ending(node, exits);
    }

    /// Marks a child as finished, and goes to `decided` if enough have in that way.
    fn finish_child(&mut self, position: Slot, mark: PointId, tally: Slot, enough: usize, decided: Label) {
        self.out.push(Op::Mark { position, point: mark });
        if enough == 1 {
            return self.out.jump(decided);
        }
        let (has_failed, enough) = (mark == runtime::FAILED, enough as u32);
        self.out.push(Op::Count { tally, has_failed, enough, target: decided });
    }
}

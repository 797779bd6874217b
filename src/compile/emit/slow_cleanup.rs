//! `do … finally within`. The cleanup is emitted once, and the `do`'s ending says who is ticking it.

use super::ending::STOP;
use super::{Emitter, Exits};
use crate::compile::assembler::Label;
use crate::compile::{Ending, Field, NodeId, PlanNode};
use crate::front::ir::Expr;
use crate::runtime::{self, Op};

impl Emitter<'_> {
    pub(super) fn slow_finally(&mut self, node: &PlanNode, body: NodeId, cleanup: NodeId, exits: Exits) {
        let (position, linger) = (node.slot(Field::Position), self.linger(node, exits));
        let [resume, begin, cut_short, over] = [(); 4].map(|()| self.out.label());
        let halt = self.halt_of_do(node, body, [resume, begin, cut_short, linger]);
        let point = self.point_with_routine(node, resume, halt);
        self.out.push(Op::Open { position: node.position, point, inner: position });
        self.wait_for_nothing(node);
        let (inner, points) = (self.returning_through(position, exits), self.plan.nodes[body].points);
        let has_begun = Op::JumpIfAt { when: false, position, points, target: self.out.aside([], STOP) };
        self.lone_halt([has_begun, Ending::HaltedAlone.noted_in(node)], Op::Jump { target: begin });

        let failure = self.ending_as(Ending::Failed, node, begin);
        self.node(body, Exits { failure, ..inner });
        self.out.push(Ending::Succeeded.noted_in(node));
        self.out.bind(begin);
        self.out.push(Op::Mark { position, point: runtime::IDLE });
        let hurry = self.hurry();
        let running = self.out.routine(|out| {
            out.push(Ending::HaltedAlone.jump_if(true, node, cut_short));
            out.push(Ending::Halted.jump_if(false, node, exits.running));
            out.push(Op::JumpIfEqual { when: true, a: hurry, value: 0, target: linger });
            out.bind(cut_short);
            out.push(Op::Halt { position, points: node.points });
            out.jump(over);
            out.bind(resume);
            out.push(Op::Resume { position });
            // A reload has ended the cleanup.
            out.jump(over);
        });
        // In the tick in which it ends, the `do` may start again and come back to it.
        self.loops += 1;
        self.node(cleanup, Exits { failure: over, running, ..inner });
        self.loops -= 1;
        self.out.bind(over);
        self.go_on_by_ending(node, exits);
    }

    fn halt_of_do(&mut self, node: &PlanNode, body: NodeId, ways: [Label; 4]) -> Label {
        let [resume, begin, cut_short, linger] = ways;
        let (position, points, hurry) =
            (node.slot(Field::Position), self.plan.nodes[body].points, self.hurry());
        let is_hurried = |target| Op::JumpIfEqual { when: true, a: hurry, value: 1, target };
        let in_body = |target| Op::JumpIfAt { when: true, position, points, target };
        let [cut_short, linger_once] =
            [cut_short, linger].map(|way| self.ending_as(Ending::Halted, node, way));
        let halt_body = [Ending::Halted.noted_in(node), Op::Halt { position, points }, in_body(linger)];
        let halt_body = self.out.aside(halt_body, Op::Jump { target: begin });
        let ops = [in_body(halt_body), is_hurried(cut_short), Ending::Halted.jump_if(true, node, resume)];
        self.out.aside(ops, Op::Jump { target: linger_once })
    }

    pub(super) fn within(&mut self, node: &PlanNode, limit: &Expr, lines: &[NodeId], exits: Exits) {
        // With no limit to go by, it still gets its first tick.
        let inner =
            if node.supervises() { self.limit(node, exits, |it| it.value_or(limit, 0.0)) } else { exits };
        self.cleanup(lines, inner);
    }
}

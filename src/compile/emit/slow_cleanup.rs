//! `do … finally within`. The cleanup is emitted once, and the `do`'s ending says who is ticking it.

use super::ending::STOP;
use super::{Emitter, Exits};
use crate::compile::assembler::Label;
use crate::compile::{Ending, Field, NodeId, PlanNode};
use crate::front::ir::Expr;
use crate::runtime::{self, Op};

/// What a `do` can go on to.
#[derive(Clone, Copy)]
struct Ways {
    /// Ticks its body or its cleanup, whichever runs.
    resume: Label,
    begin_cleanup: Label,
    /// Halts the cleanup.
    cut_short: Label,
    linger: Label,
    /// The cleanup has ended.
    over: Label,
}

impl Emitter<'_> {
    pub(super) fn slow_finally(&mut self, node: &PlanNode, body: NodeId, cleanup: NodeId, exits: Exits) {
        let (position, linger) = (node.slot(Field::Position), self.linger(node, exits));
        let [resume, begin_cleanup, cut_short, over] = [(); 4].map(|()| self.out.label());
        let ways = Ways { resume, begin_cleanup, cut_short, linger, over };
        let halt = self.halt_of_do(node, body, ways);
        let point = self.point_with_routine(node, resume, halt);
        self.out.push(Op::Open { position: node.position, point, inner: position });
        self.wait_for_nothing(node);
        let inner = self.returning_through(position, exits);
        let failure = self.ending_as(Ending::Failed, node, begin_cleanup);
        self.node(body, Exits { failure, ..inner });
        self.out.push(Ending::Succeeded.noted_in(node));

        self.out.bind(begin_cleanup);
        self.out.push(Op::Mark { position, point: runtime::IDLE });
        let running = self.while_cleanup_runs(node, ways, exits);
        // In the tick in which it ends, the `do` may start again and come back to it.
        self.loops += 1;
        self.node(cleanup, Exits { failure: over, running, ..inner });
        self.loops -= 1;
        self.out.bind(over);
        self.go_on_by_ending(node, exits);
    }

    /// Gives the halt routine, and sets the one for a reload.
    fn halt_of_do(&mut self, node: &PlanNode, body: NodeId, ways: Ways) -> Label {
        let (position, points) = (node.slot(Field::Position), self.plan.nodes[body].points);
        let in_body = |when, target| Op::JumpIfAt { when, position, points, target };
        let (begin_cleanup, has_begun) = (Op::Jump { target: ways.begin_cleanup }, self.out.aside([], STOP));
        self.lone_halt([in_body(false, has_begun), Ending::HaltedAlone.noted_in(node)], begin_cleanup);

        let [cut_short, linger] =
            [ways.cut_short, ways.linger].map(|way| self.ending_as(Ending::Halted, node, way));
        let halt_body =
            [Ending::Halted.noted_in(node), Op::Halt { position, points }, in_body(true, ways.linger)];
        let ops = [
            in_body(true, self.out.aside(halt_body, begin_cleanup)),
            Op::JumpIfEqual { when: true, a: self.hurry(), value: 1, target: cut_short },
            Ending::Halted.jump_if(true, node, ways.resume),
        ];
        self.out.aside(ops, Op::Jump { target: linger })
    }

    /// Gives where to go when the cleanup answers running. Binds the ways that lead back into it.
    fn while_cleanup_runs(&mut self, node: &PlanNode, ways: Ways, exits: Exits) -> Label {
        let (position, hurry) = (node.slot(Field::Position), self.hurry());
        self.out.routine(|out| {
            out.push(Ending::HaltedAlone.jump_if(true, node, ways.cut_short));
            out.push(Ending::Halted.jump_if(false, node, exits.running));
            out.push(Op::JumpIfEqual { when: true, a: hurry, value: 0, target: ways.linger });
            out.bind(ways.cut_short);
            out.push(Op::Halt { position, points: node.points });
            out.jump(ways.over);
            out.bind(ways.resume);
            out.push(Op::Resume { position });
            // A reload has ended the cleanup.
            out.jump(ways.over);
        })
    }

    pub(super) fn within(&mut self, node: &PlanNode, limit: &Expr, lines: &[NodeId], exits: Exits) {
        // With no limit to go by, it still gets its first tick.
        let inner =
            if node.supervises() { self.limit(node, exits, |it| it.value_or(limit, 0.0)) } else { exits };
        self.cleanup(lines, inner);
    }
}

//! `parallel` and `race`.

use super::ending::Ending;
use super::{Emitter, Exits};
use crate::compile::assembler::Label;
use crate::compile::{Field, NodeId, PlanNode};
use crate::front::ir::Quorum;
use crate::runtime::{self, Op, PointId, Points, Slot};

const FINISHED: Points = Points { first: runtime::SUCCEEDED, count: 2 };

impl Emitter<'_> {
    pub(super) fn parallel(&mut self, node: &PlanNode, children: &[NodeId], quorum: Quorum, exits: Exits) {
        let (positions, tally) = (node.slot(Field::Positions).., node.slot(Field::Tally(quorum)));
        let [resume, succeeded, failed, halt_all] = [(); 4].map(|()| self.out.label());
        let halted = self.ending_as(Ending::Halted, node, halt_all);
        let point = self.point(node, resume, None, Exits { halted, ..exits });
        self.out.push(Op::Mark { position: node.position, point });
        for to in positions.clone().take(children.len()).chain([tally]) {
            self.out.push(Op::Set { to, value: 0 });
        }
        self.out.bind(resume);
        for (&child, position) in children.iter().zip(positions.clone()) {
            let [next, failure] = [(); 2].map(|()| self.out.label());
            self.out.push(Op::JumpIfAt { when: true, position, points: FINISHED, target: next });
            self.out.push(Op::Resume { position });
            let halted = self.out.aside([], Op::Return { position });
            self.node(child, Exits { failure, running: next, halted, ..exits });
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
        self.out.bind(halt_all);
        for (&child, position) in children.iter().zip(positions) {
            self.out.extend(self.halt(&self.plan.nodes[child], position));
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

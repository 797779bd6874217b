//! Work that all of a node's endings share is emitted once, and a word says where to go on after it.

use super::{Emitter, Exits};
use crate::base::Status;
use crate::compile::assembler::Label;
use crate::compile::{Ending, Field, PlanNode};
use crate::runtime::{Op, Slot};

/// Ends a run of the interpreter, and changes nothing.
pub const STOP: Op = Op::Finish { status: Status::Running };

impl Ending {
    pub(super) fn noted_in(self, node: &PlanNode) -> Op {
        Op::Set { to: ending_of(node), value: self.word() }
    }

    /// Goes to `target` if the node's ending is this one, or with `when` false, if it is another.
    pub(super) fn jump_if(self, when: bool, node: &PlanNode, target: Label) -> Op {
        Op::JumpIfEqual { when, a: ending_of(node), value: self.word(), target }
    }
}

pub fn ending_of(node: &PlanNode) -> Slot {
    node.slot(if node.can_wait() { Field::PendingEnding } else { Field::Ending })
}

impl Emitter<'_> {
    /// A way to the `shared` work, for one ending.
    pub(super) fn ending_as(&mut self, ending: Ending, node: &PlanNode, shared: Label) -> Label {
        self.out.aside([ending.noted_in(node)], Op::Jump { target: shared })
    }

    pub(super) fn go_on_by_ending(&mut self, node: &PlanNode, exits: Exits) {
        let done = self.out.label();
        let mut targets = vec![done, exits.failure, exits.halted];
        if self.purpose.has_lone_halts() {
            targets.push(self.out.aside([], STOP));
        }
        self.out.switch(ending_of(node), &targets);
        self.out.bind(done);
    }

    /// Sets what halts the node at hand, and none around it. It must come before the node's children.
    pub(super) fn lone_halt(&mut self, work: impl IntoIterator<Item = Op>, last: Op) {
        if self.purpose.has_lone_halts() {
            let start = self.out.aside(self.between_ticks().into_iter().chain(work), last);
            self.out.code.lone_halts.push((self.out.origin, start));
        }
    }
}

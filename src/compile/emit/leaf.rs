//! Actions, assignments, waits, and the start of a call.

use super::ending::STOP;
use super::{Emitter, Exits};
use crate::base::arithmetic::Binary;
use crate::compile::assembler::Label;
use crate::compile::{Field, NodeId, PlanLocal, PlanNode};
use crate::front::ir::{Expr, ExprKind, Id, Leaf, Place, Tree};
use crate::runtime::{self, Note, Op, Operand, Part, Points, Site, Slot, Threshold};

impl Emitter<'_> {
    pub(super) fn action(&mut self, node: &PlanNode, leaf: Id<Leaf>, arguments: &[Expr], exits: Exits) {
        let (traits, position) = (&self.target.leaves[leaf.index()], node.position);
        self.preempt_for_action(arguments, traits);
        let (resume, site) = (self.out.here(), self.out.code.actions.len() as u32);
        let hook = (node.can_run && traits.has_halt_hook).then_some(Op::HaltAction { site });
        if let Some(hook) = hook {
            self.lone_halt([hook], STOP);
            if arguments.iter().any(|argument| self.may_lack_value(argument)) {
                let points = Points { first: node.points.first, count: 1 };
                let unless_running = Op::JumpIfAt { when: false, position, points, target: exits.failure };
                self.missing = self.out.aside([unless_running, hook], Op::Jump { target: exits.failure });
            }
        }
        let values = self.values(arguments);
        self.out.code.actions.push(site_of(leaf, arguments, values, node.slot(Field::Data(leaf))));
        if !node.can_run {
            return self.out.push(Op::ActOnce { site });
        }
        let point = self.point(node, resume, hook, exits);
        self.out.code.points[point as usize].running = exits.running;
        self.out.push(Op::Act { ends_tick: false, position, site, point, target: exits.failure });
    }

    pub(super) fn assign(&mut self, value: &Expr, place: Place) {
        self.preempt_for_assignment(value, place);
        self.value_into(value, self.slot_of(place));
    }

    pub(super) fn wait_for(
        &mut self,
        node: &PlanNode,
        shortest: &Expr,
        longest: Option<&Expr>,
        exits: Exits,
    ) {
        let deadline = node.slot(Field::Deadline);
        let time = match longest {
            Some(longest) => {
                let (a, b) = (self.value_in_slot(shortest), self.value_in_slot(longest));
                self.out.push(Op::DrawBetween { to: deadline, a, b });
                Operand::Slot(deadline)
            }
            None => self.value(shortest),
        };
        self.binary(Binary::AddInt, deadline, runtime::CLOCK, time);
        let resume = self.out.here();
        let point = self.point(node, resume, None, exits);
        self.out.code.points[point as usize].running = exits.running;
        self.out.push(Op::Wait { ends_tick: false, position: node.position, deadline, point });
    }

    /// `test` emits what each tick does: jump to the label when the wait is over.
    pub(super) fn wait(&mut self, node: &PlanNode, exits: Exits, test: impl FnOnce(&mut Self, Label)) {
        let (resume, done) = (self.out.here(), self.out.label());
        test(self, done);
        self.suspend(node, resume, exits);
        self.out.bind(done);
    }

    /// Answers running, to go on at `resume`.
    pub(super) fn suspend(&mut self, node: &PlanNode, resume: Label, exits: Exits) {
        let point = self.point(node, resume, None, exits);
        self.out.push(Op::Mark { position: node.position, point });
        self.out.jump(exits.running);
    }

    pub(super) fn set_locals(&mut self, call: NodeId, tree: Id<Tree>, locals: &[usize], values: &[Expr]) {
        self.try_out_arguments(tree, locals, values);
        for (&local, value) in locals.iter().zip(values) {
            if let PlanLocal { value: Operand::Slot(_), is_kept: false, .. } = self.plan.locals[local] {
                self.assign(value, Place::Local(local));
            }
        }
        if !locals.is_empty() {
            self.note_locals(call);
        }
    }

    pub(super) fn note_locals(&mut self, owner: NodeId) {
        if self.is_traced() {
            self.out.push(Op::Note(Note::LocalsSet(owner as u32)));
        }
    }
}

/// The arguments come as they are written, and with where their values are.
pub fn site_of(leaf: Id<Leaf>, written: &[Expr], arguments: Vec<Operand>, slot: Slot) -> Site {
    let bits = |has_bit: fn(&ExprKind) -> bool| {
        written.iter().rev().fold(0, |bits, argument| bits << 1 | u32::from(has_bit(&argument.kind)))
    };
    let (absent, discarded) =
        (bits(|it| matches!(it, ExprKind::Absent)), bits(|it| matches!(it, ExprKind::Discard)));
    Site {
        leaf: leaf.index(),
        arguments,
        slot,
        part: Part::Whole,
        threshold: Threshold::TRUE,
        absent,
        discarded,
    }
}

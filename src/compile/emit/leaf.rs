//! Actions, waits, and the start of a call.

use super::{Emitter, Exits};
use crate::arithmetic::{Binary, Comparison};
use crate::compile::{NodeId, PlanNode};
use crate::ir::{Id, Leaf, NodeKind};
use crate::vm::{self, Note, Op, Operand, Site};

impl Emitter<'_> {
    pub(super) fn action(&mut self, node: &PlanNode, leaf: Id<Leaf>, exits: Exits) {
        let traits = &self.target.leaves[leaf.index()];
        if exits.preempts {
            // An action that will refuse `none` does not start, so it disturbs nothing.
            let refused = self.out.label();
            for argument in traits.refuses_none.iter().map(|&parameter| &node.exprs[parameter]) {
                let value = self.value(argument);
                self.branch_on_equal(
                    value,
                    Operand::Constant(0),
                    self.target.width(argument.ty),
                    true,
                    refused,
                );
            }
            self.out.push(Op::Preempt);
            self.out.bind(refused);
            self.free = self.plan.state_words;
        }
        let resume = self.out.here();
        let arguments = node.exprs.iter().map(|argument| self.value(argument)).collect();
        let site = self.out.code.actions.len() as u32;
        self.out.code.actions.push(Site { leaf: leaf.index(), arguments, slot: node.state });
        if !node.can_run {
            return self.out.push(Op::ActOnce { site });
        }
        let point = self.point(
            node,
            resume,
            Vec::from_iter(traits.has_halt_hook.then_some(Op::HaltAction { site })),
            exits,
        );
        self.out.code.points[point as usize].running = exits.running;
        self.out.push(Op::Act { yields: false, position: node.position, site, point, target: exits.failure });
    }

    pub(super) fn wait(&mut self, node: &PlanNode, exits: Exits) {
        let (deadline, done) = (node.state, self.out.label());
        let is_timed = matches!(node.kind, NodeKind::Wait) && !node.exprs.is_empty();
        if is_timed {
            let time = match &node.exprs[..] {
                [shortest, longest] => {
                    let (a, b) = (self.value_in_slot(shortest), self.value_in_slot(longest));
                    self.out.push(Op::DrawBetween { to: deadline, a, b });
                    Operand::Slot(deadline)
                }
                exprs => self.value(&exprs[0]),
            };
            self.binary(Binary::AddInt, deadline, vm::CLOCK, time);
        }
        let resume = self.out.here();
        match node.exprs.first() {
            Some(_) if is_timed => self.compare(
                Comparison::GreaterOrEqualInt,
                Operand::Slot(vm::CLOCK),
                Operand::Slot(deadline),
                true,
                done,
            ),
            Some(condition) => self.branch(condition, true, done),
            None => {}
        }
        self.suspend(node, resume, exits);
        self.out.bind(done);
    }

    /// Answers running, to go on at `resume`.
    pub(super) fn suspend(&mut self, node: &PlanNode, resume: u32, exits: Exits) {
        let point = self.point(node, resume, Vec::new(), exits);
        self.out.push(Op::Mark { position: node.position, point });
        self.out.jump(exits.running);
    }

    pub(super) fn scope(&mut self, id: NodeId, locals: &[usize], exits: Exits) {
        let node = &self.plan.nodes[id];
        for (&local, value) in locals.iter().zip(&node.exprs) {
            if let Operand::Slot(slot) = self.locals[local] {
                self.value_into(value, slot);
            }
        }
        if self.is_traced && !locals.is_empty() {
            self.out.push(Op::Note(Note::Bound(id as u32)));
        }
        self.node(node.children[0], exits);
    }
}

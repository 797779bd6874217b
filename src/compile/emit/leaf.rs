//! Actions, assignments, waits, and the start of a call.

use super::{Emitter, Exits};
use crate::base::arithmetic::{Binary, Comparison};
use crate::compile::{NodeId, PlanNode};
use crate::front::ir::{Expr, Id, Leaf, NodeKind, Place, Tree};
use crate::runtime::{self, Note, Op, Operand, Site};

impl Emitter<'_> {
    pub(super) fn action(&mut self, node: &PlanNode, leaf: Id<Leaf>, exits: Exits) {
        let traits = &self.target.leaves[leaf.index()];
        self.preempt_for_action(node, traits);
        let (resume, site) = (self.out.here(), self.out.code.actions.len() as u32);
        if node.can_run && traits.has_halt_hook && node.exprs.iter().any(|it| self.may_lack_value(it)) {
            let unless_running = Op::JumpIfAt {
                when: false,
                position: node.position,
                points: node.points,
                target: exits.failure,
            };
            self.missing =
                self.out.aside([unless_running, Op::HaltAction { site }], Op::Jump { target: exits.failure });
        }
        let arguments = node.exprs.iter().map(|argument| self.value(argument)).collect();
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

    pub(super) fn assign(&mut self, value: &Expr, place: Place) {
        self.preempt_for_assignment(value, place);
        self.value_into(value, self.slot_of(place));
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
            self.binary(Binary::AddInt, deadline, runtime::CLOCK, time);
        }
        let resume = self.out.here();
        match node.exprs.first() {
            Some(_) if is_timed => self.compare(
                Comparison::GreaterOrEqualInt,
                Operand::Slot(runtime::CLOCK),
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

    pub(super) fn scope(&mut self, id: NodeId, tree: Id<Tree>, locals: &[usize], exits: Exits) {
        let node = &self.plan.nodes[id];
        self.try_out_arguments(tree, locals, &node.exprs);
        for (&local, value) in locals.iter().zip(&node.exprs) {
            if let Operand::Slot(_) = self.locals[local] {
                self.assign(value, Place::Local(local));
            }
        }
        if self.is_traced && !locals.is_empty() {
            self.out.push(Op::Note(Note::Bound(id as u32)));
        }
        self.node(node.children[0], exits);
    }
}

//! Halts the branch that a `priority` or `utility` has set aside, just before the new one could disturb it.
//!
//! What fails for want of a value does nothing, so it is tried out first, and halts nothing.
//! If the old branch is then still stopping, what would disturb it is held back.

use std::collections::HashSet;

use super::{Emitter, Exits};
use crate::base::arithmetic::{Comparison, Word};
use crate::compile::assembler::{Label, START};
use crate::compile::{Accepts, LeafTraits, NodeId, cleanups};
use crate::front::ir::{Expr, Id, Place, Tree, Use};
use crate::runtime::{Note, Op, Operand, Point};

impl Emitter<'_> {
    /// At the top of a node, which is where it starts again. Gives the way to hold it back, if it can be.
    pub(super) fn hold_back(&mut self, id: NodeId, exits: Exits) -> Option<Label> {
        let (position, point) = (self.plan.nodes[id].position, self.plan.nodes[id].held_point()?);
        self.out.code.points[point as usize] =
            Point { resume: self.out.here(), halt: exits.halted, running: START, position };
        let note = self.is_traced().then_some(Op::Note(Note::HeldBack(id as u32)));
        Some(self.out.aside(
            note.into_iter().chain([Op::Mark { position, point }]),
            Op::Jump { target: exits.running },
        ))
    }

    pub(super) fn preempt_for_action(&mut self, arguments: &[Expr], traits: &LeafTraits) {
        if self.rivals.iter().all(|branches| branches.count == 0) {
            return;
        }
        let (refused, held_back) = (self.out.label(), self.held_back.zip(self.plan.stopping_rival));
        if held_back.is_none() && self.may_not_start(arguments, traits) {
            self.out.push(Op::JumpIfPreemptible { when: false, target: refused });
        }
        for (index, argument) in arguments.iter().enumerate() {
            self.or_else(refused, |emitter| emitter.require_accepted(argument, traits.accepts(index)));
        }
        self.out.push(Op::Preempt);
        if let Some((target, a)) = held_back {
            self.out.push(Op::JumpIfEqual { when: false, a, value: 0, target });
        }
        self.out.bind(refused);
    }

    pub(super) fn may_not_start(&self, arguments: &[Expr], traits: &LeafTraits) -> bool {
        let may_stop =
            |(index, argument)| traits.accepts(index).may_refuse(argument) || self.may_lack_value(argument);
        arguments.iter().enumerate().any(may_stop)
    }

    fn require_accepted(&mut self, argument: &Expr, accepts: Accepts) {
        if !accepts.may_refuse(argument) {
            return self.require_value(argument);
        }
        let (free, refused, value) = (self.free, self.missing, self.value(argument));
        if let Accepts::Range(least, greatest) = accepts {
            self.compare(Comparison::LessInt, value, Operand::Constant(least as Word), true, refused);
            self.compare(Comparison::GreaterInt, value, Operand::Constant(greatest as Word), true, refused);
        } else {
            self.branch_on_equal(value, Operand::Constant(0), self.target.width(argument.ty), true, refused);
        }
        self.free = free;
    }

    pub(super) fn preempt_for_assignment(&mut self, value: &Expr, place: Place) {
        let uses = self.clashing_uses(value, place);
        if !uses.is_empty() {
            self.require_value(value);
        }
        for used in uses {
            let lists = &mut self.out.code.cleanups;
            let cleanups = *self.listed_clashes.entry(used).or_insert_with(|| {
                lists.push(self.clashes[&used].clone());
                lists.len() as u32 - 1
            });
            self.out.push(Op::PreemptFor { cleanups });
            self.hold_back_for(cleanups);
        }
    }

    fn hold_back_for(&mut self, cleanups: u32) {
        let Some((held_back, point)) = self.held_back.zip(self.plan.stopping_rival) else { return };
        let (free, to, goes_on) = (self.free, self.temporary(1), self.out.label());
        let ops = [
            Op::HasCleanup { to, point, cleanups },
            Op::JumpIfEqual { when: true, a: to, value: 1, target: held_back },
        ];
        let target = self.out.aside(ops, Op::Jump { target: goes_on });
        self.out.push(Op::JumpIfEqual { when: false, a: point, value: 0, target });
        self.out.bind(goes_on);
        self.free = free;
    }

    /// So that one of a call's arguments halts nothing when a later one has no value.
    pub(super) fn try_out_arguments(&mut self, tree: Id<Tree>, locals: &[usize], values: &[Expr]) {
        let arguments = &values[..values.len() - self.program.trees[tree].initial_values.len()];
        if arguments
            .iter()
            .zip(locals)
            .any(|(value, &local)| !self.clashing_uses(value, Place::Local(local)).is_empty())
        {
            arguments.iter().for_each(|argument| self.require_value(argument));
        }
    }

    /// Those of an assignment that clash with a cleanup of a rival branch.
    fn clashing_uses(&self, value: &Expr, place: Place) -> Vec<Use<Place>> {
        let mut uses = Vec::new();
        if self.rivals.is_empty() || self.clashes.is_empty() {
            return uses;
        }
        cleanups::reads(value, &mut uses);
        // Writing clashes with all that reading does.
        let mut seen = HashSet::from([place]);
        uses.retain(|read| seen.insert(read.variable()));
        uses.push(Use::Write(place));
        uses.retain(|used| {
            self.clashes.get(used).is_some_and(|points| self.rivals.iter().any(|it| it.contains_any(points)))
        });
        uses
    }
}

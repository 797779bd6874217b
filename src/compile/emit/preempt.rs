//! Halts the branch that a `priority` or `utility` has set aside, just before the new one could disturb it.
//!
//! What fails for want of a value does nothing, so it is tried out first, and halts nothing.

use std::collections::HashSet;

use super::Emitter;
use crate::base::arithmetic::{Comparison, Word};
use crate::compile::{Accepts, LeafTraits, cleanups};
use crate::front::ir::{Expr, Id, Place, Tree, Use};
use crate::runtime::{Op, Operand};

impl Emitter<'_> {
    pub(super) fn preempt_for_action(&mut self, arguments: &[Expr], traits: &LeafTraits) {
        if self.rivals.iter().all(|branches| branches.count == 0) {
            return;
        }
        let refused = self.out.label();
        for (index, argument) in arguments.iter().enumerate() {
            let accepts = traits.parameters.get(index).copied().unwrap_or(Accepts::Anything);
            self.or_else(refused, |emitter| emitter.require_accepted(argument, accepts));
        }
        self.out.push(Op::Preempt);
        self.out.bind(refused);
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
        }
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

//! Halts the branch that a `priority` or `utility` has set aside, just before the new one could disturb it.
//!
//! What fails for want of a value does nothing, so it is tried out first, and halts nothing.

use super::Emitter;
use crate::arithmetic::{Comparison, Word};
use crate::compile::{Accepts, LeafTraits, PlanNode, cleanups};
use crate::ir::{Expr, Place, Use};
use crate::vm::{Op, Operand};

impl Emitter<'_> {
    pub(super) fn preempt_for_action(&mut self, node: &PlanNode, traits: &LeafTraits) {
        if self.rivals.iter().all(|branches| branches.count == 0) {
            return;
        }
        let refused = self.out.label();
        for (index, argument) in node.exprs.iter().enumerate() {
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
        if self.rivals.is_empty() || self.clashes.is_empty() {
            return;
        }
        let mut uses = Vec::new();
        cleanups::reads(value, &mut uses);
        // Writing clashes with all that reading does.
        let mut seen = std::collections::HashSet::from([place]);
        uses.retain(|read| seen.insert(read.variable()));
        uses.push(Use::Write(place));
        uses.retain(|used| {
            self.clashes.get(used).is_some_and(|points| self.rivals.iter().any(|it| it.contains_any(points)))
        });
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
}

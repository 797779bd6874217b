//! One call's arguments, and each rule's strength at them.

use super::rule::Degree;
use super::{Estimate, Input, Or, Precise, RuleBase, Wide};
use crate::base::arithmetic::Word;

/// Some of a table's inputs, one bit each.
pub type InputSet = u32;

const _: () = assert!(crate::base::limits::PARAMETERS <= InputSet::BITS as usize);

pub struct Row<'a> {
    pub(super) rule_base: &'a RuleBase,
    /// For each rule, the inputs that it asks about.
    pub(super) questions: &'a [InputSet],
    pub(super) clamped: &'a [Word],
    pub(super) nans: InputSet,
    /// Of every scale's terms. Each input's start at its offset.
    pub(super) degrees: &'a [Estimate],
    pub(super) offsets: &'a [usize],
}

impl Row<'_> {
    /// It is zero just if the rule does not fire.
    #[inline(always)]
    pub fn estimate(&self, rule: usize) -> Estimate {
        self.strength(rule, &|input, term| match self.rule_base.inputs[input] {
            Input::Scale(_) => self.degrees[self.offsets[input] + term],
            Input::Choice(_) => Estimate::crisp(self.clamped[input] == term as Word),
        })
    }

    #[inline(never)]
    pub fn precise(&self, rule: usize) -> Precise {
        self.strength(rule, &|input, term| self.rule_base.inputs[input].precise(term, self.clamped[input]))
    }

    /// The greatest strength among some rules, to nine digits or more, however faint they are.
    pub fn strongest(&self, rules: &[usize]) -> Wide {
        let (mut sure, mut faint) = (0.0, Wide::ZERO);
        for &rule in rules {
            let estimate = self.estimate(rule);
            if estimate.is_sure() {
                sure = Or::Max.apply(sure, estimate.value);
            } else if estimate.at_most() > sure {
                faint = faint.max(self.precise(rule).to_wide());
            }
        }
        Wide::new(sure).max(faint)
    }

    #[inline(always)]
    fn strength<D: Degree>(&self, rule: usize, of_term: &impl Fn(usize, usize) -> D) -> D {
        if self.nans != 0 && self.questions[rule] & self.nans != 0 {
            return D::ZERO;
        }
        self.rule_base.strength(&self.rule_base.rules[rule], of_term)
    }
}

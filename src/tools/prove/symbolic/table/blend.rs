//! Bounds on outcomes that are numbers, and on their blend.

use super::degrees::Degrees;
use crate::base::arithmetic::Word;
use crate::base::fuzzy::{Formula, FormulaStep};
use crate::tools::prove::symbolic::interval::{self, binary_sorts, unary_sorts};
use crate::tools::prove::symbolic::{Set, Sort};

/// How far a blend can be from the exact one, as a share of its outcomes.
const BLEND_SLACK: f64 = 1e-9;

/// A constant does not say of what sort it is.
#[derive(Clone)]
pub enum Entry {
    Constant(Word),
    Among(Set),
}

impl Entry {
    pub fn as_set(&self, sort: Sort) -> Set {
        match self {
            Entry::Constant(word) => Set::point(sort.key(*word)),
            Entry::Among(set) => set.clone(),
        }
    }
}

/// Nothing for one with more than arithmetic.
pub fn formula_range(formula: &Formula, mut stack: Vec<Entry>) -> Option<Entry> {
    for step in &formula.steps {
        let entry = match *step {
            FormulaStep::Constant(word) => Entry::Constant(word),
            FormulaStep::Copy(position) => stack[position].clone(),
            FormulaStep::Unary(operation) => {
                Entry::Among(interval::unary(operation, &stack.pop()?.as_set(unary_sorts(operation)[0])))
            }
            FormulaStep::Binary(operation) => {
                let (b, a, sorts) = (stack.pop()?, stack.pop()?, binary_sorts(operation));
                Entry::Among(interval::binary(operation, &a.as_set(sorts[0]), &b.as_set(sorts[1])))
            }
            FormulaStep::Squeeze(count) => {
                let top = stack.pop()?;
                stack.truncate(stack.len() - count);
                top
            }
            FormulaStep::Store(_) | FormulaStep::Compare(_) | FormulaStep::Select | FormulaStep::Infer(_) => {
                return None;
            }
        };
        stack.push(entry);
    }
    stack.pop()
}

/// Each rule comes with its greatest outcome.
pub fn greatest_blend(mut rules: Vec<(Degrees, f64)>, is_sum: bool) -> f64 {
    let slack = BLEND_SLACK * rules.iter().map(|(_, outcome)| outcome.abs()).sum::<f64>();
    if is_sum {
        let greatest =
            |&(strength, outcome): &(Degrees, f64)| (strength.low * outcome).max(strength.high * outcome);
        return rules.iter().map(greatest).sum::<f64>() + slack;
    }
    rules.sort_by(|a, b| b.1.total_cmp(&a.1));
    // The greatest average gives the first so many all their strength, and the rest their least.
    let least = |strength: Degrees| if strength.low < 1e-100 { 0.0 } else { strength.low };
    let (mut weighted, mut total) =
        rules.iter().fold((0.0, 0.0), |sum, &(it, x)| (sum.0 + least(it) * x, sum.1 + least(it)));
    let mut greatest = f64::NEG_INFINITY;
    for &(strength, outcome) in &rules {
        let more = strength.high.max(1e-100) - least(strength);
        (weighted, total) = (weighted + more * outcome, total + more);
        greatest = greatest.max(weighted / total);
    }
    (greatest + slack).min(rules[0].1)
}

//! A comparison with a constant, worked into the form that takes the least time to test.

use crate::base::arithmetic::{Comparison, Word, float, int};

/// The values that have some comparison with a constant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Threshold {
    /// Of any type but floats: the first, and so many more. They go round at the end, so that `!=` is one stretch too.
    Stretch {
        first: Word,
        more: Word,
    },
    AtMost(f64),
    AtLeast(f64),
}

impl Threshold {
    pub const TRUE: Threshold = Threshold::Stretch { first: 1, more: 0 };

    /// Nothing for `==` and `!=` of floats, and where no value would pass.
    pub fn new(comparison: Comparison, constant: Word) -> Option<Threshold> {
        let ints = |first: i64, last: i64| {
            Some(Threshold::Stretch { first: first as Word, more: last.wrapping_sub(first) as Word })
        };
        let (whole, limit) = (int(constant), float(constant));
        match comparison {
            Comparison::Equal => ints(whole, whole),
            Comparison::NotEqual => ints(whole.wrapping_add(1), whole.wrapping_sub(1)),
            Comparison::LessInt => ints(i64::MIN, whole.checked_sub(1)?),
            Comparison::LessOrEqualInt => ints(i64::MIN, whole),
            Comparison::GreaterInt => ints(whole.checked_add(1)?, i64::MAX),
            Comparison::GreaterOrEqualInt => ints(whole, i64::MAX),
            Comparison::EqualFloat | Comparison::NotEqualFloat => None,
            Comparison::LessFloat => {
                (limit > f64::NEG_INFINITY).then(|| Threshold::AtMost(limit.next_down()))
            }
            Comparison::LessOrEqualFloat => Some(Threshold::AtMost(limit)),
            Comparison::GreaterFloat => (limit < f64::INFINITY).then(|| Threshold::AtLeast(limit.next_up())),
            Comparison::GreaterOrEqualFloat => Some(Threshold::AtLeast(limit)),
        }
    }

    #[inline(always)]
    pub fn admits(self, value: Option<Word>) -> bool {
        value.is_some_and(|value| match self {
            Threshold::Stretch { first, more } => value.wrapping_sub(first) <= more,
            Threshold::AtMost(limit) => float(value) <= limit,
            Threshold::AtLeast(limit) => float(value) >= limit,
        })
    }
}

/// For each comparison, pairs of values at the edges of its type.
#[cfg(test)]
pub fn edge_cases() -> impl Iterator<Item = (Comparison, Word, Word)> {
    let floats = [0.0, -0.0, 0.1, -0.3, f64::MAX, f64::INFINITY, f64::NEG_INFINITY, f64::NAN, -f64::NAN];
    let floats = floats.into_iter().flat_map(|x| [x.next_down(), x, x.next_up()]).map(f64::to_bits);
    let ints = [i64::MIN, i64::MIN + 1, -1, 0, 1, i64::MAX - 1, i64::MAX].map(|n| n as Word);
    let words = floats.chain(ints);
    let pairs = words.clone().flat_map(move |a| words.clone().map(move |b| (a, b)));
    pairs.flat_map(|(a, b)| Comparison::ALL.map(|comparison| (comparison, a, b)))
}

#[test]
fn a_threshold_agrees_with_the_comparison_at_every_edge() {
    for (comparison, value, constant) in edge_cases() {
        let expected = comparison.holds(value, constant);
        match Threshold::new(comparison, constant) {
            Some(threshold) => {
                assert_eq!(threshold.admits(Some(value)), expected, "{value} {comparison:?} {constant}")
            }
            None => {
                assert!(!expected || matches!(comparison, Comparison::EqualFloat | Comparison::NotEqualFloat))
            }
        }
    }
}

//! A comparison with a constant, worked into a form that needs no branch.

use crate::base::arithmetic::{Comparison, Word, float, int};

/// The values that have some comparison with a constant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Threshold {
    pub is_of_floats: bool,
    /// A sign and a limit for floats. For any other type, the first value and how many follow it.
    pub numbers: [Word; 2],
}

impl Threshold {
    pub const TRUE: Threshold = Threshold { is_of_floats: false, numbers: [1, 0] };

    /// Nothing for `==` and `!=` of floats, and where no value would pass.
    pub fn new(comparison: Comparison, constant: Word) -> Option<Threshold> {
        let ints = |first: i64, last: i64| {
            Some(Threshold {
                is_of_floats: false,
                numbers: [first as Word, last.wrapping_sub(first) as Word],
            })
        };
        let floats = |sign: f64, limit: f64| Threshold {
            is_of_floats: true,
            numbers: [sign, limit].map(f64::to_bits),
        };
        let at_most = |sign: f64| Some(floats(sign, sign * float(constant)));
        let below = |sign: f64| {
            let limit = sign * float(constant);
            (limit > f64::NEG_INFINITY).then(|| floats(sign, limit.next_down()))
        };
        let whole = int(constant);
        match comparison {
            Comparison::Equal => ints(whole, whole),
            Comparison::NotEqual => ints(whole.wrapping_add(1), whole.wrapping_sub(1)),
            Comparison::LessInt => ints(i64::MIN, whole.checked_sub(1)?),
            Comparison::LessOrEqualInt => ints(i64::MIN, whole),
            Comparison::GreaterInt => ints(whole.checked_add(1)?, i64::MAX),
            Comparison::GreaterOrEqualInt => ints(whole, i64::MAX),
            Comparison::EqualFloat | Comparison::NotEqualFloat => None,
            Comparison::LessFloat => below(1.0),
            Comparison::LessOrEqualFloat => at_most(1.0),
            Comparison::GreaterFloat => below(-1.0),
            Comparison::GreaterOrEqualFloat => at_most(-1.0),
        }
    }

    #[inline(always)]
    pub fn admits(self, value: Word) -> bool {
        if self.is_of_floats { self.admits_float(value) } else { self.admits_int(value) }
    }

    /// The values go round at the end, so that `!=` is one stretch too.
    #[inline(always)]
    pub fn admits_int(self, value: Word) -> bool {
        let [first, span] = self.numbers;
        value.wrapping_sub(first) <= span
    }

    #[inline(always)]
    pub fn admits_float(self, value: Word) -> bool {
        let [sign, limit] = self.numbers.map(float);
        sign * float(value) <= limit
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
                assert_eq!(threshold.admits(value), expected, "{value} {comparison:?} {constant}")
            }
            None => {
                assert!(!expected || matches!(comparison, Comparison::EqualFloat | Comparison::NotEqualFloat))
            }
        }
    }
}

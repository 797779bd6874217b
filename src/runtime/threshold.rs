//! Tests of a sensor that need no conversion to `f64`.

use crate::base::arithmetic::Comparison;

/// Any ordering of an `f32` against a constant, as one test: `sign * x <= limit`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Threshold {
    pub sign: f32,
    pub limit: f32,
}

impl Threshold {
    /// Admits exactly the `x` for which `x as f64` has this comparison with `constant`. Nothing for `==` and `!=`.
    #[expect(clippy::wildcard_enum_match_arm, reason = "any other takes the general instructions")]
    pub fn new(comparison: Comparison, constant: f64) -> Option<Threshold> {
        let (sign, is_strict) = match comparison {
            Comparison::LessFloat => (1.0, true),
            Comparison::LessOrEqualFloat => (1.0, false),
            Comparison::GreaterFloat => (-1.0, true),
            Comparison::GreaterOrEqualFloat => (-1.0, false),
            _ => return None,
        };
        let constant = f64::from(sign) * constant;
        let passes = |x: f32| if is_strict { f64::from(x) < constant } else { f64::from(x) <= constant };
        // The greatest that passes, or NaN, which admits nothing.
        let limit = [constant as f32, (constant as f32).next_down()]
            .into_iter()
            .find(|&x| passes(x))
            .unwrap_or(f32::NAN);
        Some(Threshold { sign, limit })
    }

    #[inline(always)]
    pub fn admits(self, x: f32) -> bool {
        self.sign * x <= self.limit
    }
}

#[test]
fn a_threshold_agrees_with_the_comparison_at_every_edge() {
    let edges = [
        0.0,
        -0.0,
        0.1,
        0.25,
        -0.3,
        1e-50,
        1e39,
        -1e39,
        f64::from(f32::MAX),
        f64::INFINITY,
        f64::NEG_INFINITY,
        f64::NAN,
    ];
    for (comparison, constant) in
        Comparison::ALL[8..].iter().flat_map(|&comparison| edges.map(|edge| (comparison, edge)))
    {
        for x in
            edges.iter().flat_map(|&edge| [(edge as f32).next_down(), edge as f32, (edge as f32).next_up()])
        {
            let expected = comparison.holds(f64::from(x).to_bits(), constant.to_bits());
            assert_eq!(
                Threshold::new(comparison, constant).unwrap().admits(x),
                expected,
                "{x} {comparison:?} {constant}"
            );
        }
    }
}

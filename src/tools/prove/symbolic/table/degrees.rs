//! Bounds on a degree or a strength, over a stretch of arguments.

use crate::base::fuzzy::{Condition, Hedge, RuleBase, Shape, Truth};

/// What rounding can do to the degree of a straight shape, and of a curve.
pub const STRAIGHT_SLACK: f64 = 2e-15;
const CURVED_SLACK: f64 = 1e-9;

/// Whether it can be 0 or 1 is kept apart from the numbers, which could not tell a tail from nothing.
#[derive(Clone, Copy)]
pub struct Degrees {
    pub low: f64,
    pub high: f64,
    pub may_be_zero: bool,
    pub may_be_more: bool,
    may_be_one: bool,
    may_be_less: bool,
}

impl Degrees {
    pub fn crisp(holds: bool) -> Degrees {
        let degree = f64::from(u8::from(holds));
        Degrees {
            low: degree,
            high: degree,
            may_be_zero: !holds,
            may_be_more: holds,
            may_be_one: holds,
            may_be_less: !holds,
        }
    }

    pub fn at(shape: &Shape, x: f64) -> Degrees {
        let slack = if shape.is_straight() { STRAIGHT_SLACK } else { CURVED_SLACK };
        match shape.truth(x) {
            Truth::Zero => Degrees::crisp(false),
            Truth::One => Degrees::crisp(true),
            Truth::Between => {
                let degree = shape.degree_and_complement(x).0.to_f64();
                let (low, high) = ((degree - slack).max(0.0), (degree + slack).min(1.0));
                Degrees {
                    low,
                    high,
                    may_be_zero: false,
                    may_be_more: true,
                    may_be_one: false,
                    may_be_less: true,
                }
            }
        }
    }

    /// The one or the other.
    pub fn join(self, other: Degrees) -> Degrees {
        Degrees {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
            may_be_zero: self.may_be_zero || other.may_be_zero,
            may_be_more: self.may_be_more || other.may_be_more,
            may_be_one: self.may_be_one || other.may_be_one,
            may_be_less: self.may_be_less || other.may_be_less,
        }
    }

    /// It is 0 throughout, or 1.
    pub fn is_crisp(self) -> bool {
        !self.may_be_more || !self.may_be_less
    }

    /// `of_terms` has those of each input's terms.
    pub fn of(rules: &RuleBase, condition: &Condition, of_terms: &[Vec<Degrees>]) -> Degrees {
        let of = |part| Degrees::of(rules, part, of_terms);
        match condition {
            Condition::Is { input, term } => of_terms[*input][*term],
            Condition::Hedged(Hedge::Not, inner) => {
                let it = of(inner);
                let (may_be_zero, may_be_more) = (it.may_be_one, it.may_be_less);
                let (may_be_one, may_be_less) = (it.may_be_zero, it.may_be_more);
                let (low, high) = (1.0 - it.high, 1.0 - it.low);
                Degrees { low, high, may_be_zero, may_be_more, may_be_one, may_be_less }.rounded()
            }
            Condition::Hedged(hedge, inner) => {
                let it = of(inner);
                Degrees { low: hedge.apply(it.low), high: hedge.apply(it.high), ..it }.rounded()
            }
            Condition::All(parts) => parts.iter().map(of).fold(Degrees::crisp(true), |a, b| {
                Degrees {
                    low: rules.and.apply(a.low, b.low),
                    high: rules.and.apply(a.high, b.high),
                    may_be_zero: a.may_be_zero || b.may_be_zero,
                    may_be_more: a.may_be_more && b.may_be_more,
                    may_be_one: a.may_be_one && b.may_be_one,
                    may_be_less: a.may_be_less || b.may_be_less,
                }
                .rounded()
            }),
            Condition::Any(parts) => parts.iter().map(of).fold(Degrees::crisp(false), |a, b| {
                Degrees {
                    low: rules.or.apply(a.low, b.low),
                    high: rules.or.apply(a.high, b.high),
                    may_be_zero: a.may_be_zero && b.may_be_zero,
                    may_be_more: a.may_be_more || b.may_be_more,
                    may_be_one: a.may_be_one || b.may_be_one,
                    may_be_less: a.may_be_less && b.may_be_less,
                }
                .rounded()
            }),
        }
    }

    /// It is then only a strength, so whether it can be 1 no longer matters.
    pub fn weighted(self, weight: f64) -> Degrees {
        if weight == 0.0 {
            return Degrees::crisp(false);
        }
        Degrees { low: self.low * weight, high: self.high * weight, ..self }
    }

    /// With room for the rounding of the last step.
    fn rounded(self) -> Degrees {
        if self.is_crisp() {
            return Degrees::crisp(self.may_be_more);
        }
        Degrees { low: (self.low - f64::EPSILON).max(0.0), high: (self.high + f64::EPSILON).min(1.0), ..self }
    }
}

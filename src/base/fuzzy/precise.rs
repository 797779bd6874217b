//! The slow path's degrees, which never round to a 0 or a 1 that they are not.

use std::cmp::Ordering;
use std::ops::{Add, Mul, Sub};

use super::rule::Degree;
use super::{And, Hedge, Or, Shape, Truth, Wide};

/// 2⁻²⁰. Adding something this much smaller would lose too many of its digits.
pub const SLIGHT: f64 = 1.0 / 1_048_576.0;

/// A sum of two parts, such as 1 − 10⁻⁴⁰⁰.
///
/// The head is worked out and rounded as an `f64` would be, so what ties there ties here. The tail
/// has what was too slight to be added to it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Precise {
    head: Wide,
    tail: Wide,
}

impl Precise {
    /// `value` must be finite.
    pub fn new(value: f64) -> Precise {
        Precise::from(Wide::new(value))
    }

    pub fn of_term(shape: &Shape, x: f64) -> Precise {
        match shape.truth(x) {
            Truth::Zero => return Precise::ZERO,
            Truth::One => return Precise::ONE,
            Truth::Between => {}
        }
        let rounded = shape.degree(x);
        if (SLIGHT..=1.0 - SLIGHT).contains(&rounded) && !shape.overflows_at(x) {
            return Precise::new(rounded);
        }
        let (degree, complement) = shape.degree_and_complement(x);
        if degree < complement { degree.into() } else { Precise::ONE - complement.into() }
    }

    fn joined(head: Wide, tail: Wide) -> Precise {
        if !tail.is_zero() && tail.abs() * Wide::new(1024.0) > head.abs() {
            return Precise::from(head + tail);
        }
        Precise { head, tail }
    }

    pub fn max(self, other: Precise) -> Precise {
        if other > self { other } else { self }
    }

    pub fn to_wide(self) -> Wide {
        self.head + self.tail
    }

    /// The nearest `f64` that is 0 or 1 only if this is.
    pub fn to_f64(self) -> f64 {
        match self.to_wide().to_f64() {
            0.0 if !self.is_zero() => 0f64.next_up(),
            1.0 if self < Precise::ONE => 1f64.next_down(),
            nearest => nearest,
        }
    }

    fn sqrt(self) -> Precise {
        let head = self.head.sqrt();
        if head.is_zero() {
            return Precise::ZERO;
        }
        let tail = self.tail / (self.to_wide().sqrt() + head);
        // Root after root creeps up to 1.
        if head.to_f64() > 1.0 - SLIGHT {
            return Precise::joined(Wide::ONE, head - Wide::ONE + tail);
        }
        Precise::joined(head, tail)
    }
}

impl Degree for Precise {
    const ZERO: Precise = Precise { head: Wide::ZERO, tail: Wide::ZERO };
    const ONE: Precise = Precise { head: Wide::ONE, tail: Wide::ZERO };

    fn is_zero(self) -> bool {
        self.head.is_zero()
    }

    fn is_one(self) -> bool {
        self.head == Wide::ONE && self.tail.is_zero()
    }

    fn hedged(self, hedge: Hedge) -> Precise {
        match hedge {
            Hedge::Not => Precise::ONE - self,
            Hedge::Very => self * self,
            Hedge::Somewhat => self.sqrt(),
        }
    }

    fn and(self, and: And, other: Precise) -> Precise {
        match and {
            And::Min if self < other => self,
            And::Min => other,
            And::Product => self * other,
        }
    }

    fn or(self, or: Or, other: Precise) -> Precise {
        let (low, high) = if self < other { (self, other) } else { (other, self) };
        if or == Or::Max || low.is_zero() {
            return high;
        }
        let neither = (Precise::ONE - low) * (Precise::ONE - high);
        if neither.head.to_f64() < SLIGHT {
            return Precise::ONE - neither;
        }
        high + low * (Precise::ONE - high)
    }

    fn weighted(self, weight: f64) -> Precise {
        self * Precise::new(weight)
    }
}

impl From<Wide> for Precise {
    fn from(head: Wide) -> Precise {
        Precise { head, tail: Wide::ZERO }
    }
}

impl Add for Precise {
    type Output = Precise;

    fn add(self, other: Precise) -> Precise {
        let (large, small) = if self.head.abs() < other.head.abs() { (other, self) } else { (self, other) };
        if small.head.abs() < large.head.abs() * Wide::new(SLIGHT) {
            return Precise::joined(large.head, net(large.tail, small.to_wide()));
        }
        Precise::joined(large.head + small.head, net(large.tail, small.tail))
    }
}

impl Sub for Precise {
    type Output = Precise;

    fn sub(self, other: Precise) -> Precise {
        self + Precise { head: -other.head, tail: -other.tail }
    }
}

impl Mul for Precise {
    type Output = Precise;

    fn mul(self, other: Precise) -> Precise {
        let tail = self.head * other.tail + self.tail * other.head + self.tail * other.tail;
        Precise::joined(self.head * other.head, tail)
    }
}

impl PartialEq for Precise {
    fn eq(&self, other: &Precise) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl PartialOrd for Precise {
    fn partial_cmp(&self, other: &Precise) -> Option<Ordering> {
        (self.head - other.head).partial_cmp(&net(other.tail, -self.tail))
    }
}

/// The sum of two tails. If they cancel but for rounding, they cancel, so that they break no true tie.
fn net(a: Wide, b: Wide) -> Wide {
    let sum = a + b;
    if sum.abs() < a.abs() * Wide::new(4.0 * f64::EPSILON) { Wide::ZERO } else { sum }
}

//! A float that does not underflow or overflow.

use std::cmp::Ordering;
use std::f64::consts::{LN_2, LOG2_E};
use std::ops::{Add, Div, Mul, Neg, Sub};

/// Exponents stop here, so that two can always be added.
const LAST_EXPONENT: i128 = 1 << 125;

/// An `f64` with a far wider exponent. It rounds as one does, so it gives the same bits wherever one would do.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Wide {
    /// 0, or of a size from ½ to below 1.
    mantissa: f64,
    exponent: i128,
}

impl Wide {
    pub const ZERO: Wide = Wide { mantissa: 0.0, exponent: 0 };
    pub const ONE: Wide = Wide { mantissa: 0.5, exponent: 1 };

    /// `value` must be finite.
    pub fn new(value: f64) -> Wide {
        Wide::scaled(value, 0)
    }

    fn scaled(value: f64, exponent: i128) -> Wide {
        if value == 0.0 {
            return Wide::ZERO;
        }
        let (mantissa, shift) = libm::frexp(value);
        Wide { mantissa, exponent: (exponent + i128::from(shift)).clamp(-LAST_EXPONENT, LAST_EXPONENT) }
    }

    pub fn to_f64(self) -> f64 {
        libm::scalbn(self.mantissa, self.exponent.clamp(-2000, 2000) as i32)
    }

    pub fn is_zero(self) -> bool {
        self.mantissa == 0.0
    }

    pub fn abs(self) -> Wide {
        Wide { mantissa: self.mantissa.abs(), ..self }
    }

    pub fn min(self, other: Wide) -> Wide {
        if other < self { other } else { self }
    }

    pub fn max(self, other: Wide) -> Wide {
        if other > self { other } else { self }
    }

    pub fn sqrt(self) -> Wide {
        let odd = self.exponent.rem_euclid(2);
        Wide::scaled((self.mantissa * (1 + odd) as f64).sqrt(), (self.exponent - odd) / 2)
    }

    pub fn ln(self) -> f64 {
        match self.exponent {
            -1000..=1000 => libm::log(self.to_f64()),
            exponent => libm::log(self.mantissa) + exponent as f64 * LN_2,
        }
    }

    /// e to the power of minus this, which must not be negative.
    pub fn decay(self) -> Wide {
        if self.to_f64() < 700.0 {
            return Wide::new(libm::exp(-self.to_f64()));
        }
        let halvings = self * Wide::new(LOG2_E);
        if halvings.exponent <= 100 {
            let whole = halvings.to_f64().floor();
            return Wide::scaled(libm::exp2(whole - halvings.to_f64()), -(whole as i128));
        }
        // Too many even for this exponent, so they are packed in a way that keeps their order.
        let packed = ((halvings.exponent - 101) << 100) + libm::scalbn(halvings.mantissa, 101) as i128;
        Wide::scaled(1.0, -packed)
    }
}

impl Add for Wide {
    type Output = Wide;

    fn add(self, other: Wide) -> Wide {
        if self.is_zero() || other.is_zero() {
            return if self.is_zero() { other } else { self };
        }
        let (large, small) = if self.exponent < other.exponent { (other, self) } else { (self, other) };
        let shift = (small.exponent - large.exponent).max(-100) as i32;
        Wide::scaled(large.mantissa + libm::scalbn(small.mantissa, shift), large.exponent)
    }
}

impl Neg for Wide {
    type Output = Wide;

    fn neg(self) -> Wide {
        Wide { mantissa: 0.0 - self.mantissa, ..self }
    }
}

impl Sub for Wide {
    type Output = Wide;

    fn sub(self, other: Wide) -> Wide {
        self + -other
    }
}

impl Mul for Wide {
    type Output = Wide;

    fn mul(self, other: Wide) -> Wide {
        Wide::scaled(self.mantissa * other.mantissa, self.exponent + other.exponent)
    }
}

impl Div for Wide {
    type Output = Wide;

    fn div(self, other: Wide) -> Wide {
        Wide::scaled(self.mantissa / other.mantissa, self.exponent - other.exponent)
    }
}

impl PartialOrd for Wide {
    fn partial_cmp(&self, other: &Wide) -> Option<Ordering> {
        if self.mantissa * other.mantissa <= 0.0 || self.exponent == other.exponent {
            return self.mantissa.partial_cmp(&other.mantissa);
        }
        let by_size = self.exponent.cmp(&other.exponent);
        Some(if self.mantissa > 0.0 { by_size } else { by_size.reverse() })
    }
}

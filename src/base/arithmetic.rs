//! What the operators compute. Constant folding and the interpreter share this, so they agree.
//!
//! Every operation is total, and gives the same result on every platform.
//!
//! Saves hold operations by their numbers, so a new one goes last.

use serde::{Deserialize, Serialize};

/// A value as it is stored: an `int`, a `duration` in nanoseconds, a `float`'s bits, 0 or 1, or the
/// index of a member or a string. A host value takes one or more. Every type's default is all zeros.
pub type Word = u64;

#[inline]
pub fn float(word: Word) -> f64 {
    f64::from_bits(word)
}

#[inline]
pub fn int(word: Word) -> i64 {
    word as i64
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Unary {
    IntToFloat,
    NegateInt,
    NegateFloat,
    AbsInt,
    AbsFloat,
    Sqrt,
    Floor,
    Round,
    Exp,
    Ln,
    Sin,
    Cos,
}

impl Unary {
    pub fn apply(self, a: Word) -> Word {
        match self {
            Unary::IntToFloat => (int(a) as f64).to_bits(),
            Unary::NegateInt => int(a).saturating_neg() as Word,
            Unary::NegateFloat => (-float(a)).to_bits(),
            Unary::AbsInt => int(a).saturating_abs() as Word,
            Unary::AbsFloat => float(a).abs().to_bits(),
            Unary::Sqrt => float(a).sqrt().to_bits(),
            Unary::Floor => float(a).floor() as i64 as Word,
            Unary::Round => rounded(float(a)),
            // The last digits of `f64`'s own methods depend on the platform.
            Unary::Exp => libm::exp(float(a)).to_bits(),
            Unary::Ln => libm::log(float(a)).to_bits(),
            Unary::Sin => libm::sin(float(a)).to_bits(),
            Unary::Cos => libm::cos(float(a)).to_bits(),
        }
    }
}

/// Durations use the `Int` operations where they can.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Binary {
    AddInt,
    SubtractInt,
    MultiplyInt,
    RemainderInt,
    MinInt,
    MaxInt,
    AddFloat,
    SubtractFloat,
    MultiplyFloat,
    DivideFloat,
    RemainderFloat,
    MinFloat,
    MaxFloat,
    DurationTimesFloat,
    FloatTimesDuration,
    DurationOverFloat,
    DurationOverInt,
    /// `b`, if `a` is what an `f32` makes of it. Otherwise `a`.
    Meet,
    Pow,
    Atan2,
}

impl Binary {
    #[inline]
    pub fn apply(self, a: Word, b: Word) -> Word {
        let (x, y) = (float(a), float(b));
        match self {
            Binary::AddInt => int(a).saturating_add(int(b)) as Word,
            Binary::SubtractInt => int(a).saturating_sub(int(b)) as Word,
            Binary::MultiplyInt => int(a).saturating_mul(int(b)) as Word,
            Binary::RemainderInt => int(a).checked_rem_euclid(int(b)).unwrap_or(0) as Word,
            Binary::MinInt => int(a).min(int(b)) as Word,
            Binary::MaxInt => int(a).max(int(b)) as Word,
            Binary::AddFloat => (x + y).to_bits(),
            Binary::SubtractFloat => (x - y).to_bits(),
            Binary::MultiplyFloat => (x * y).to_bits(),
            Binary::DivideFloat => (x / y).to_bits(),
            Binary::RemainderFloat if y == 0.0 => 0,
            Binary::RemainderFloat => remainder(x, y).to_bits(),
            // `f64::min` leaves the choice between 0 and -0 to the platform. Here -0 is the lesser.
            Binary::MinFloat => {
                (if x.is_nan() || y < x || y == x && y.is_sign_negative() { y } else { x }).to_bits()
            }
            Binary::MaxFloat => {
                (if x.is_nan() || y > x || y == x && x.is_sign_negative() { y } else { x }).to_bits()
            }
            Binary::DurationTimesFloat => rounded(int(a) as f64 * y),
            Binary::FloatTimesDuration => rounded(x * int(b) as f64),
            Binary::DurationOverFloat => rounded(int(a) as f64 / y),
            Binary::DurationOverInt => rounded_quotient(int(a), int(b)) as Word,
            Binary::Meet if x == through_f32(y) => b,
            Binary::Meet => a,
            Binary::Pow => libm::pow(x, y).to_bits(),
            Binary::Atan2 => libm::atan2(x, y).to_bits(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Comparison {
    Equal,
    NotEqual,
    LessInt,
    LessOrEqualInt,
    GreaterInt,
    GreaterOrEqualInt,
    EqualFloat,
    NotEqualFloat,
    LessFloat,
    LessOrEqualFloat,
    GreaterFloat,
    GreaterOrEqualFloat,
}

impl Comparison {
    /// In the order of their numbers.
    pub const ALL: [Comparison; 12] = {
        use Comparison::*;
        [
            Equal,
            NotEqual,
            LessInt,
            LessOrEqualInt,
            GreaterInt,
            GreaterOrEqualInt,
            EqualFloat,
            NotEqualFloat,
            LessFloat,
            LessOrEqualFloat,
            GreaterFloat,
            GreaterOrEqualFloat,
        ]
    };

    #[inline]
    pub fn holds(self, a: Word, b: Word) -> bool {
        match self {
            Comparison::Equal => a == b,
            Comparison::NotEqual => a != b,
            Comparison::LessInt => int(a) < int(b),
            Comparison::LessOrEqualInt => int(a) <= int(b),
            Comparison::GreaterInt => int(a) > int(b),
            Comparison::GreaterOrEqualInt => int(a) >= int(b),
            Comparison::EqualFloat => float(a) == float(b),
            Comparison::NotEqualFloat => float(a) != float(b),
            Comparison::LessFloat => float(a) < float(b),
            Comparison::LessOrEqualFloat => float(a) <= float(b),
            Comparison::GreaterFloat => float(a) > float(b),
            Comparison::GreaterOrEqualFloat => float(a) >= float(b),
        }
    }

    /// The comparison that gives the same answer with its sides swapped.
    pub fn mirrored(self) -> Comparison {
        use Comparison::*;
        match self {
            LessInt => GreaterInt,
            LessOrEqualInt => GreaterOrEqualInt,
            GreaterInt => LessInt,
            GreaterOrEqualInt => LessOrEqualInt,
            LessFloat => GreaterFloat,
            LessOrEqualFloat => GreaterOrEqualFloat,
            GreaterFloat => LessFloat,
            GreaterOrEqualFloat => LessOrEqualFloat,
            symmetric => symmetric,
        }
    }
}

/// What a host that keeps this number in an `f32` gives back. One that is beyond an `f32`'s range stays as it is.
#[inline]
pub fn through_f32(value: f64) -> f64 {
    let rounded = value as f32;
    if rounded == 0.0 || rounded.is_infinite() { value } else { rounded.into() }
}

/// The number with the fewest digits that an `f32` rounds to this.
pub fn as_written(value: f32) -> f64 {
    match smol_str::format_smolstr!("{value:e}").parse::<f64>() {
        Ok(written) if written as f32 == value => written,
        _ => value.into(),
    }
}

/// The same number, but with one pattern of bits for NaN. Which one arithmetic leaves depends on the processor.
pub fn settled(value: f64) -> f64 {
    if value.is_nan() { f64::from_bits(0x7ff8 << 48) } else { value }
}

/// From 0 to below the divisor's size, which the remainder of a tiny negative number would round up to.
fn remainder(x: f64, y: f64) -> f64 {
    let remainder = x.rem_euclid(y).abs();
    if remainder == y.abs() { remainder.next_down() } else { remainder }
}

/// Half away from zero, saturating, and 0 for NaN.
fn rounded(value: f64) -> Word {
    value.round() as i64 as Word
}

/// As [`rounded`] would give for `a / b`, but exact beyond a float's 53 bits.
fn rounded_quotient(a: i64, b: i64) -> i64 {
    if b == 0 {
        return a.saturating_mul(i64::MAX).saturating_mul(2);
    }
    let (a, b) = (i128::from(a), i128::from(b));
    let magnitude = (2 * a.abs() + b.abs()) / (2 * b.abs());
    (magnitude * a.signum() * b.signum()).clamp(i64::MIN.into(), i64::MAX.into()) as i64
}

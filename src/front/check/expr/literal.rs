//! Numbers and durations.

use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::front::check::Checker;
use crate::front::ir::{Expr, Type};

/// Each with its nanoseconds.
pub const UNITS: [(&str, i64); 3] = [("ms", 1_000_000), ("s", 1_000_000_000), ("min", 60_000_000_000)];

impl Checker<'_> {
    /// The sign is a part of it, as the least `int` has no positive twin.
    pub(super) fn number(&mut self, span: Span, is_negative: bool) -> Expr {
        let text: String = is_negative
            .then_some('-')
            .into_iter()
            .chain(self.text(span).chars().filter(|&c| c != '_'))
            .collect();
        let with_unit =
            UNITS.iter().find_map(|&(unit, nanoseconds)| Some((text.strip_suffix(unit)?, nanoseconds)));
        let (value, ty, help) = match with_unit {
            Some((number, unit)) => (
                nanoseconds(number, unit).map(|n| n as u64),
                Type::Duration,
                "a duration holds about 292 years",
            ),
            None if text.contains(['.', 'e', 'E']) => {
                let value = text.parse::<f64>().ok().filter(|value| value.is_finite());
                (value.map(f64::to_bits), Type::Float, "a `float` holds up to about 1.8e308")
            }
            None => (
                text.parse::<i64>().ok().map(|n| n as u64),
                Type::Int,
                "an `int` holds up to about 9.2e18; for a `float`, add `.0`",
            ),
        };
        match value {
            Some(value) => self.literal(value, ty, span),
            None => self.fail(Finding::new(Code::InvalidValue, span, "this number is too large").help(help)),
        }
    }
}

/// Exact for plain decimals, which a float is not beyond 104 days.
fn nanoseconds(number: &str, unit: i64) -> Option<i64> {
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let exact = || {
        let scaled = format!("{whole}{fraction}").parse::<i128>().ok()?.checked_mul(unit.into())?;
        let divisor = 10i128.checked_pow(fraction.len().try_into().ok()?)?;
        Some(scaled.checked_add(scaled.signum() * (divisor / 2))? / divisor)
    };
    let rounded = exact().or_else(|| Some((number.parse::<f64>().ok()? * unit as f64).round() as i128))?;
    rounded.try_into().ok()
}

//! Sugeno inference: the average of the firing rules' outcomes, weighted by strength.

use super::estimate::NEGLIGIBLE;
use super::row::Row;
use super::rule::Degree;
use super::{Formula, Wide};
use crate::base::arithmetic::float;

/// An outcome of at least this size does not underflow when multiplied by a strength that is sure.
const SMALLEST_OUTCOME: f64 = 1e-150;

/// Nothing if no rule fires.
pub fn average(outcomes: &[Formula], row: &Row) -> Option<f64> {
    let (mut weighted, mut sum) = (0.0, 0.0);
    let (mut weighted_doubt, mut doubt) = (0.0, 0.0);
    let (mut least, mut greatest) = (f64::INFINITY, f64::NEG_INFINITY);
    for (rule, outcome) in outcomes.iter().enumerate() {
        let strength = row.estimate(rule);
        if strength.is_zero() {
            continue;
        }
        let outcome = float(outcome.evaluate(row.clamped)?);
        weighted += strength.value * outcome;
        sum += strength.value;
        (least, greatest) = (least.min(outcome), greatest.max(outcome));
        if !strength.is_sure() {
            weighted_doubt += strength.doubt * outcome.abs();
            doubt += strength.doubt;
        }
    }
    if sum + doubt == 0.0 {
        return None;
    }
    let size = greatest.max(-least);
    let is_sure = weighted.is_finite()
        && (size == 0.0 || size >= SMALLEST_OUTCOME)
        && doubt <= NEGLIGIBLE * sum
        && weighted_doubt <= NEGLIGIBLE * weighted.abs();
    let average = if is_sure { weighted / sum } else { wide_average(outcomes, row)? };
    Some(among(average, least, greatest))
}

#[cold]
fn wide_average(outcomes: &[Formula], row: &Row) -> Option<f64> {
    let (mut weighted, mut sum, mut not_finite) = (Wide::ZERO, Wide::ZERO, 0.0);
    for (rule, outcome) in outcomes.iter().enumerate() {
        let strength = row.strongest(&[rule]);
        if strength.is_zero() {
            continue;
        }
        let outcome = float(outcome.evaluate(row.clamped)?);
        if outcome.is_finite() {
            weighted = weighted + strength * Wide::new(outcome);
            sum = sum + strength;
        } else {
            not_finite += outcome;
        }
    }
    Some(if not_finite == 0.0 { (weighted / sum).to_f64() } else { not_finite })
}

/// Rounding can carry an average just past its outcomes. NaN stays.
pub fn among(average: f64, least: f64, greatest: f64) -> f64 {
    let average = if average < least { least } else { average };
    if average > greatest { greatest } else { average }
}

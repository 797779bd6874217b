//! How well a table fits rows that it was not fitted to.

use super::examples::{Example, Target, errors, mean_square};
use crate::front::ir::Program;
use crate::tools::tune::Measure;
use crate::tools::tune::random::Random;

/// The intervals are those of the bootstrap, as errors are far from normal.
const RESAMPLES: usize = 2_000;

pub struct Quality {
    pub rows: usize,
    /// For each target, before and after: the root of the mean squared error, or the share that is wrong.
    pub errors: Vec<[Measure; 2]>,
    /// The share by which the error has fallen, over all targets.
    pub gain: Measure,
}

/// Nothing if a result is no number.
pub fn compare(
    programs: [&Program; 2],
    targets: &[Target],
    rows: &[Example],
    random: &mut Random,
) -> Option<Quality> {
    let [before, after] = programs.map(|program| errors(program, targets, rows));
    let both = [before?, after?];
    // Of some rows: each target's error before and after, and then the gain.
    let figures = |picked: &[usize]| {
        let (mut figures, mut totals) = (Vec::new(), [0.0; 2]);
        for (index, target) in targets.iter().enumerate() {
            for (errors, total) in both.iter().zip(&mut totals) {
                let loss =
                    mean_square(&Vec::from_iter(picked.iter().map(|row| errors[index * rows.len() + row])));
                let error = if target.is_symbolic { loss } else { loss.sqrt() };
                figures.push(if target.is_symbolic { error } else { error * target.unit });
                *total += error;
            }
        }
        figures.push(if totals[0] > 0.0 { 1.0 - totals[1] / totals[0] } else { -totals[1].min(1.0) + 0.0 });
        figures
    };
    let resample = |_| figures(&Vec::from_iter((0..rows.len()).map(|_| random.below(rows.len()))));
    let resamples: Vec<Vec<f64>> = (0..RESAMPLES).map(resample).collect();
    let measure = |(index, value): (usize, f64)| {
        let mut all: Vec<f64> = resamples.iter().map(|figures| figures[index]).collect();
        all.sort_by(f64::total_cmp);
        Measure { value, interval: [all[RESAMPLES / 40], all[RESAMPLES - 1 - RESAMPLES / 40]] }
    };
    let mut measures: Vec<Measure> =
        figures(&Vec::from_iter(0..rows.len())).into_iter().enumerate().map(measure).collect();
    let gain = measures.pop()?;
    let mut errors = measures.as_chunks::<2>().0.to_vec();
    for (errors, _) in errors.iter_mut().zip(targets).filter(|(_, target)| !target.is_symbolic) {
        errors.iter_mut().for_each(|error| widen(error, rows.len()));
    }
    Some(Quality { rows: rows.len(), errors, gain })
}

/// To the interval of normal errors, by Wilson and Hilferty's χ². A few rows are often all better than usual, and
/// the bootstrap cannot know that.
fn widen(error: &mut Measure, rows: usize) {
    let variance = 2.0 / (9.0 * rows as f64);
    let [low, high] =
        [1.96, -1.96].map(|z| error.value / libm::pow(1.0 - variance + z * variance.sqrt(), 1.5));
    error.interval = [error.interval[0].min(low), error.interval[1].max(high)];
}

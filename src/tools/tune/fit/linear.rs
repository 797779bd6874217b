//! Solves outright for the numbers in which the results are linear.
//!
//! They are pulled toward the author's, as in ridge regression, so that what the rows hardly settle does not run wild.

use nalgebra::{Cholesky, DMatrix, DVector, Dyn};

use super::examples::errors;
use super::{Fit, Workers};
use crate::host::Program;
use crate::tools::tune::knobs::{Number, Values};

/// The pull is this many times weaker than the likeliest. At full strength, it bends the scales to keep outcomes small.
const LIGHTNESS: f64 = 10.0;

/// The least square of the pull, as a share of the greatest curvature. Below it there is only rounding.
const FAINTEST: f64 = 1e-14;

pub struct Point {
    pub values: Values,
    pub program: Program,
    pub errors: Vec<f64>,
    pub linear: Linear,
}

pub struct Linear {
    /// The residual of a number that is one first step from the author's.
    pub pull: f64,
    slopes: DMatrix<f64>,
    curvature: Cholesky<f64, Dyn>,
}

impl Linear {
    /// What is left of other numbers' slopes once the linear ones have followed them, in the errors and then in
    /// the pulls. This is Kaufman's form of variable projection.
    pub fn project(&self, others: &DMatrix<f64>) -> [DMatrix<f64>; 2] {
        let followed = self.curvature.solve(&self.slopes.tr_mul(others));
        [others - &self.slopes * &followed, followed * -self.pull]
    }
}

impl<W: Workers> Fit<'_, W> {
    /// In first steps, how far each is from the author's.
    pub(super) fn offsets(&self, numbers: &[(usize, Number)], values: &[f64]) -> DVector<f64> {
        let start = &self.space.knobs().start;
        DVector::from_iterator(
            numbers.len(),
            numbers.iter().map(|&(knob, it)| (values[knob] - start[knob]) / it.spread),
        )
    }

    /// With the best `linear` numbers for the others. With no `pull`, it finds the one that the rows call for.
    pub(super) fn settle(
        &self,
        mut values: Values,
        linear: &[(usize, Number)],
        pull: Option<f64>,
    ) -> Option<Point> {
        let try_out = |values: &Values| {
            let program = self.spend(1).then(|| self.space.candidate(values))??;
            Some((errors(&program.ir, self.targets, self.rows)?, program))
        };
        let (errors, program) = try_out(&values)?;
        let slopes = self
            .spend(self.cost_of_slopes(linear))
            .then(|| self.slopes(linear, &values, &program, &errors))?;
        let (offsets, curvature) = (self.offsets(linear, &values), slopes.tr_mul(&slopes));
        let at_start = DVector::from_column_slice(&errors) - &slopes * &offsets;
        let descent = -slopes.tr_mul(&at_start);
        let pull = pull.unwrap_or_else(|| likeliest_pull(&curvature, &descent, &at_start));
        let curvature =
            (curvature + DMatrix::identity(linear.len(), linear.len()) * (pull * pull)).cholesky()?;
        for (&(knob, number), offset) in linear.iter().zip(&curvature.solve(&descent)) {
            values[knob] = self.space.knobs().start[knob] + offset * number.spread;
        }
        let (errors, program) = if linear.is_empty() { (errors, program) } else { try_out(&values)? };
        Some(Point { values, program, errors, linear: Linear { pull, slopes, curvature } })
    }
}

/// By MacKay's evidence (1992): the noise in the rows, over how far the numbers that they settle have moved.
fn likeliest_pull(curvature: &DMatrix<f64>, descent: &DVector<f64>, errors: &DVector<f64>) -> f64 {
    if curvature.trace() <= 0.0 {
        return 1.0;
    }
    let eigen = curvature.clone().symmetric_eigen();
    let (descent, faintest) = (eigen.eigenvectors.tr_mul(descent), FAINTEST * curvature.trace());
    let mut square = faintest;
    for _ in 0..50 {
        let (mut settled, mut moved, mut left) = (0.0, 0.0, errors.norm_squared());
        for (curvature, descent) in eigen.eigenvalues.iter().map(|it| it.max(0.0)).zip(&descent) {
            let offset = descent / (curvature + square);
            settled += curvature / (curvature + square);
            moved += offset * offset;
            left -= offset * offset * (curvature + 2.0 * square);
        }
        let noise = left / (errors.len() as f64 - settled).max(1.0);
        square = (noise * settled / moved).max(faintest).min(faintest / (FAINTEST * FAINTEST));
    }
    (square / (LIGHTNESS * LIGHTNESS)).max(faintest).sqrt()
}

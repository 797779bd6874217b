//! Fits the numbers by Levenberg–Marquardt.

use std::cell::Cell;

use levenberg_marquardt::{LeastSquaresProblem, LevenbergMarquardt};
use nalgebra::{DMatrix, DVector, Dyn, Owned};

use super::examples::{errors, mean_square};
use super::{Fit, Workers};
use crate::host::Program;
use crate::tools::tune::knobs::{Number, Values};

/// The steps between two looks at how well the table can fit, which sets the pull toward the author's numbers.
const STEPS_IN_A_ROUND: usize = 8;

/// A round that gains less than this share is the last.
const SMALL_GAIN: f64 = 1e-3;

/// A number this many first steps from the author's costs as much as one usual row. That is next to nothing,
/// but it keeps what the rows hardly settle from running wild.
const LEEWAY: f64 = 4.0;

struct Point {
    values: Values,
    program: Program,
    errors: Vec<f64>,
}

/// Its parameters are how many first steps each number is from `anchor`.
struct Problem<'a, 'b, W> {
    fit: &'a Fit<'b, W>,
    numbers: &'a [(usize, Number)],
    anchor: Values,
    offsets: DVector<f64>,
    pull: f64,
    /// Nothing where there is no candidate.
    point: Option<Point>,
    /// With the sum of its squared residuals.
    best: (Values, f64),
    steps: Cell<usize>,
}

impl<W: Workers> Fit<'_, W> {
    pub(super) fn fit_numbers(&mut self) {
        let numbers: Vec<_> = self.space.knobs().numbers().filter(|(_, number)| !number.is_whole).collect();
        let mut values = self.best.clone();
        // Evenly spaced terms move by a hair when their shapes are written out, and that is no slope.
        for order in &self.space.knobs().orders {
            values[order.knobs.clone()].iter_mut().for_each(|place| *place = place.next_up());
        }
        let mut loss = self.loss;
        while !numbers.is_empty() && loss > 0.0 && !self.is_over() {
            let mut problem = Problem {
                fit: self,
                numbers: &numbers,
                anchor: values.clone(),
                offsets: DVector::zeros(numbers.len()),
                pull: loss.sqrt() / LEEWAY,
                point: None,
                best: (values, f64::INFINITY),
                steps: Cell::new(0),
            };
            problem.set_params(&DVector::zeros(numbers.len()));
            let first_cost = problem.best.1;
            let solver = LevenbergMarquardt::new().with_scale_diag(false).with_stepbound(1.0).with_tol(1e-7);
            let cost;
            (values, cost) = solver.minimize(problem).0.best;
            let Some(reached) = self.loss_of(&values) else { return };
            self.offer(&values, reached);
            // The pull weakens as the loss falls, so a round that has converged may not be the last.
            if cost > first_cost * (1.0 - SMALL_GAIN) {
                return;
            }
            loss = reached;
        }
    }
}

impl<W: Workers> Problem<'_, '_, W> {
    fn residuals_at(&self, point: &Point) -> DVector<f64> {
        let start = &self.fit.space.knobs().start;
        let pulls = self
            .numbers
            .iter()
            .map(|&(knob, number)| (point.values[knob] - start[knob]) / number.spread * self.pull);
        DVector::from_vec(point.errors.iter().copied().chain(pulls).collect())
    }

    /// Whether it stands at a limit, and would fit better beyond it.
    fn is_blocked(&self, (knob, number): (usize, Number), gradient: f64, values: &Values) -> bool {
        let mut further = values.clone();
        further[knob] -= gradient.signum() * number.spread * 1e-6;
        !self.fit.space.knobs().allow(&further)
    }
}

impl<W: Workers> LeastSquaresProblem<f64, Dyn, Dyn> for Problem<'_, '_, W> {
    type ResidualStorage = Owned<f64, Dyn>;
    type JacobianStorage = Owned<f64, Dyn, Dyn>;
    type ParameterStorage = Owned<f64, Dyn>;

    fn set_params(&mut self, offsets: &DVector<f64>) {
        let Fit { space, targets, rows, .. } = self.fit;
        self.offsets.clone_from(offsets);
        let mut values = self.anchor.clone();
        self.numbers
            .iter()
            .zip(offsets)
            .for_each(|(&(knob, number), offset)| values[knob] += offset * number.spread);
        space.knobs().confine(&mut values);
        let program = self.fit.spend(1).then(|| space.candidate(&values)).flatten();
        self.point = program
            .and_then(|program| Some(Point { errors: errors(&program.ir, targets, rows)?, values, program }));
        if let Some(point) = &self.point {
            let cost = self.residuals_at(point).norm_squared();
            if cost < self.best.1 {
                self.best = (point.values.clone(), cost);
            }
        }
    }

    fn params(&self) -> DVector<f64> {
        self.offsets.clone()
    }

    fn residuals(&self) -> Option<DVector<f64>> {
        let length = self.fit.rows.len() * self.fit.targets.len() + self.numbers.len();
        match &self.point {
            Some(point) => Some(self.residuals_at(point)),
            // So poor that the solver takes a shorter step.
            None if self.best.1.is_finite() && !self.fit.is_over() => {
                Some(DVector::repeat(length, self.best.1.sqrt()))
            }
            None => None,
        }
    }

    fn jacobian(&self) -> Option<DMatrix<f64>> {
        let point = self.point.as_ref()?;
        let is_exact = mean_square(&point.errors) < 1e-28;
        if is_exact
            || self.steps.replace(self.steps.get() + 1) == STEPS_IN_A_ROUND
            || !self.fit.spend(self.fit.cost_of_slopes(self.numbers))
        {
            return None;
        }
        let (residuals, rows) = (self.residuals_at(point), point.errors.len());
        let slopes = self.fit.slopes(self.numbers, &point.values, &point.program, &point.errors);
        let mut jacobian = DMatrix::zeros(residuals.len(), self.numbers.len());
        for (index, (slopes, &number)) in slopes.into_iter().zip(self.numbers).enumerate() {
            let mut column = jacobian.column_mut(index);
            column.iter_mut().zip(slopes).for_each(|(cell, slope)| *cell = slope * number.1.spread);
            column[rows + index] = self.pull;
            if self.is_blocked(number, column.dot(&residuals), &point.values) {
                column.fill(0.0);
            }
        }
        Some(jacobian)
    }
}

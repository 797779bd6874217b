//! Fits the numbers by Levenberg–Marquardt. Those that `linear` can solve for follow at each step.

use std::cell::Cell;

use levenberg_marquardt::{LeastSquaresProblem, LevenbergMarquardt};
use nalgebra::{DMatrix, DVector, Dyn, Owned};

use super::examples::mean_square;
use super::linear::Point;
use super::{EXACT, Fit, Workers};
use crate::tools::tune::knobs::{Number, Role, Values, with};

type Numbers = Vec<(usize, Number)>;

/// The pulls toward the author's numbers go by the errors, so they are set again after so many steps.
const STEPS_IN_A_ROUND: usize = 10;

/// A round that gains less than this share is the last.
const SMALL_GAIN: f64 = 0.001;

/// So many new starts may fail to gain this share.
const RESTARTS: u32 = 8;
const CLEAR_GAIN: f64 = 0.05;

/// A number this many first steps from the author's costs as much as one usual row.
const LEEWAY: f64 = 1.5;

/// A number stops so many first steps from where there is no candidate, and lets the others go on.
const WALL: f64 = 0.05;

/// Its parameters are how many first steps each number is from `anchor`.
struct Problem<'a, 'b, W> {
    fit: &'a Fit<'b, W>,
    numbers: &'a [(usize, Number)],
    linear: &'a [(usize, Number)],
    anchor: Values,
    offsets: DVector<f64>,
    /// Of the linear numbers, and of the others.
    pulls: [f64; 2],
    /// Nothing where there is no candidate.
    point: Option<Point>,
    /// With the sum of its squared residuals.
    best: (Values, f64),
    steps: Cell<usize>,
    /// Some step has led to no candidate, as where a scale would be left uncovered.
    has_met_wall: bool,
}

impl<W: Workers> Fit<'_, W> {
    /// Those that the fit can move smoothly: the linear ones, and the others.
    pub(super) fn smooth_numbers(&self) -> (Numbers, Numbers) {
        let smooth = self.space.knobs().numbers().filter(|(_, number)| !number.is_whole);
        smooth.partition(|&(knob, _)| self.space.found.is_linear(knob))
    }

    /// The scales come second, so that they stay as they are where the rules alone can fit.
    pub(super) fn fit_numbers(&mut self) {
        let (knobs, (linear, numbers)) = (self.space.knobs(), self.smooth_numbers());
        let is_in_scale =
            |knob: usize| knobs.parts.iter().any(|it| it.role == Role::Scale && it.knobs.contains(&knob));
        let others: Numbers = numbers.iter().copied().filter(|&(knob, _)| !is_in_scale(knob)).collect();
        self.descend(self.best.clone(), &linear, &others);
        if others.len() == numbers.len() || self.loss < EXACT {
            return;
        }
        // Evenly spaced terms move by a hair when their shapes are written out, and that is no slope.
        let mut values = self.best.clone();
        for order in &knobs.orders {
            values[order.knobs.clone()].iter_mut().for_each(|place| *place = place.next_up());
        }
        knobs.confine(&mut values);
        self.descend(values, &linear, &numbers);
    }

    /// From places ever further around the best, and around the author's. A descent stops in the first hollow, and a shoulder at the end of a range has no slope.
    pub(super) fn start_again(&mut self) {
        let (linear, numbers) = self.smooth_numbers();
        let mut failures = if self.has_numbers_to_fit() { 0 } else { RESTARTS };
        while failures < RESTARTS && !numbers.is_empty() && self.loss >= EXACT && !self.is_over() {
            let (best, loss, mut values) = (self.best.clone(), self.loss, self.best.clone());
            let around = if failures % 2 == 0 { &best } else { &self.space.knobs().start };
            let reach = f64::from(1 + failures / 2) / 2.0;
            for &(knob, number) in &numbers {
                values[knob] = number.folded(around[knob] + self.random.normal() * number.spread * reach);
            }
            self.space.knobs().confine(&mut values);
            self.descend(values, &linear, &numbers);
            if self.loss > loss * (1.0 - CLEAR_GAIN) {
                (self.best, self.loss, failures) = (best, loss, failures + 1);
            }
        }
    }

    /// A whole number has no slope, and the others must follow it for a step to show its worth.
    pub(super) fn step_whole_numbers(&mut self) {
        let (knobs, (linear, numbers)) = (self.space.knobs(), self.smooth_numbers());
        loop {
            let (best, loss) = (self.best.clone(), self.loss);
            knobs.neighbors(&best).for_each(|values| self.descend(values, &linear, &numbers));
            if self.loss >= loss * (1.0 - SMALL_GAIN) {
                return;
            }
        }
    }

    fn descend(&mut self, mut values: Values, linear: &Numbers, numbers: &Numbers) {
        while let Some(point) = self.settle(values, linear, None) {
            let loss = mean_square(&point.errors);
            self.offer(&point.values, loss);
            let mut problem = Problem {
                fit: self,
                numbers,
                linear,
                anchor: point.values.clone(),
                offsets: DVector::zeros(numbers.len()),
                pulls: [point.linear.pull, loss.sqrt() / LEEWAY],
                point: None,
                best: (point.values.clone(), f64::INFINITY),
                steps: Cell::new(0),
                has_met_wall: false,
            };
            problem.go_to(Some(point));
            let first_cost = problem.best.1;
            let solver = LevenbergMarquardt::new().with_scale_diag(false).with_stepbound(1.0).with_tol(1e-5);
            let (reached, cost) = solver.minimize(problem).0.best;
            self.offer(&reached, self.loss_of(&reached).unwrap_or(f64::INFINITY));
            if cost >= first_cost * (1.0 - SMALL_GAIN) {
                return;
            }
            values = reached;
        }
    }
}

impl<W: Workers> Problem<'_, '_, W> {
    fn go_to(&mut self, point: Option<Point>) {
        if let Some(point) = &point {
            let cost = self.residuals_at(point).norm_squared();
            if cost < self.best.1 {
                self.best = (point.values.clone(), cost);
            }
        }
        self.has_met_wall |= point.is_none();
        self.point = point;
    }

    fn residuals_at(&self, point: &Point) -> DVector<f64> {
        let mut residuals = point.errors.clone();
        residuals.extend(&(self.fit.offsets(self.linear, &point.values) * self.pulls[0]));
        // It levels off, or a first guess that is far out would hold a number back.
        residuals.extend(&(self.fit.offsets(self.numbers, &point.values).map(libm::asinh) * self.pulls[1]));
        DVector::from_vec(residuals)
    }

    /// Whether it stands at a limit, and would fit better beyond it.
    fn is_blocked(&self, (knob, number): (usize, Number), gradient: f64, values: &Values) -> bool {
        let further =
            |steps: f64| with(values, knob, values[knob] - gradient.signum() * number.spread * steps);
        let (space, near_wall) = (self.fit.space, further(WALL));
        !space.knobs().allow(&further(1e-6))
            || (self.has_met_wall && space.knobs().allow(&near_wall) && space.candidate(&near_wall).is_none())
    }
}

impl<W: Workers> LeastSquaresProblem<f64, Dyn, Dyn> for Problem<'_, '_, W> {
    type ResidualStorage = Owned<f64, Dyn>;
    type JacobianStorage = Owned<f64, Dyn, Dyn>;
    type ParameterStorage = Owned<f64, Dyn>;

    fn set_params(&mut self, offsets: &DVector<f64>) {
        self.offsets.clone_from(offsets);
        let mut values = self.anchor.clone();
        self.numbers
            .iter()
            .zip(offsets)
            .for_each(|(&(knob, number), offset)| values[knob] += offset * number.spread);
        self.fit.space.knobs().confine(&mut values);
        self.go_to(self.fit.settle(values, self.linear, Some(self.pulls[0])));
    }

    fn params(&self) -> DVector<f64> {
        self.offsets.clone()
    }

    fn residuals(&self) -> Option<DVector<f64>> {
        let length = self.fit.rows.len() * self.fit.targets.len() + self.linear.len() + self.numbers.len();
        match &self.point {
            Some(point) => Some(self.residuals_at(point)),
            None if self.fit.is_over() => None,
            // So poor that the solver takes a shorter step.
            None => Some(DVector::repeat(length, self.best.1.sqrt())),
        }
    }

    fn jacobian(&self) -> Option<DMatrix<f64>> {
        let point = self.point.as_ref()?;
        let is_done = mean_square(&point.errors) < EXACT
            || self.steps.replace(self.steps.get() + 1) == STEPS_IN_A_ROUND;
        if is_done || !self.fit.spend(self.fit.cost_of_slopes(self.numbers)) {
            return None;
        }
        let slopes = self.fit.slopes(self.numbers, &point.values, &point.program, &point.errors);
        let (residuals, count) = (self.residuals_at(point), self.numbers.len());
        let [in_errors, in_linear] = point.linear.project(&slopes);
        let pulls =
            self.fit.offsets(self.numbers, &point.values).map(|it| self.pulls[1] / libm::hypot(1.0, it));
        let (mut jacobian, mut row) = (DMatrix::zeros(residuals.len(), count), 0);
        for block in [in_errors, in_linear, DMatrix::from_diagonal(&pulls)] {
            jacobian.rows_mut(row, block.nrows()).copy_from(&block);
            row += block.nrows();
        }
        for (mut column, &number) in jacobian.column_iter_mut().zip(self.numbers) {
            if self.is_blocked(number, column.dot(&residuals), &point.values) {
                column.fill(0.0);
            }
        }
        Some(jacobian)
    }
}

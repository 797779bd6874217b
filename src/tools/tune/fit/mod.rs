//! Fits a table to rows of data: first without some rows, to measure it on those, and then to all.

mod examples;
mod least_squares;
mod linear;
mod quality;
mod slopes;

use std::convert::Infallible;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use examples::{Example, Target, errors, mean_square};
pub use examples::{Examples, MOST_ROWS};
pub use quality::Quality;

use super::evolution::Evolution;
use super::knobs::{Role, Values, with};
use super::random::Random;
use super::simplify::simplify;
use super::space::Space;

/// One row in so many is held out.
const HELD_OUT: usize = 5;

/// With fewer, no gain could be told from luck.
const LEAST_HELD_OUT: usize = 8;

/// The shares of the budget at which the first fit ends, and the last. The rest is for rounding.
const STAGES: [f64; 2] = [0.4, 0.8];

/// Rounding may add this share to the loss in all, and so half of it to the error.
const NOTHING: f64 = 0.01;

/// Rounding may always bring the loss up to this, which is an error of a millionth.
const SLIGHT: f64 = 1e-12;

/// A loss below this is only that of floats.
const EXACT: f64 = 1e-18;

/// So many generations without a better table end a search.
const PATIENCE: usize = 30;

/// What a fit needs of the machine.
pub trait Workers: Sync {
    /// The results in order, whatever order the tasks run in.
    fn map<T: Send>(&self, tasks: usize, task: impl Fn(usize) -> T + Sync + Send) -> Vec<T>;

    /// Hears how many programs have been tried.
    fn progress(&self, spent: u64);

    fn is_interrupted(&self) -> bool;
}

pub enum Unfit {
    /// So many are needed.
    TooFewRows(usize),
    /// The file as it is gives no number for the row on this line.
    NoNumber(u64),
}

pub struct Fitted {
    pub values: Values,
    pub spent: u64,
    /// Nothing if it was interrupted before it could be measured.
    pub quality: Option<Quality>,
    /// The line of a row that outweighs all the others.
    pub outlier: Option<u64>,
}

pub fn fit(
    space: &mut Space,
    examples: &Examples,
    seed: u64,
    budget: u64,
    workers: &impl Workers,
) -> Result<Fitted, Unfit> {
    let Examples { rows, targets, .. } = examples;
    let fitted = space.knobs().len().div_ceil(targets.len()).max(LEAST_HELD_OUT);
    let held_out = |rows: usize| (rows / HELD_OUT).max(LEAST_HELD_OUT);
    let needed = (fitted..).find(|&rows| rows >= fitted + held_out(rows)).unwrap_or(fitted);
    if rows.len() < needed {
        return Err(Unfit::TooFewRows(needed));
    }
    let lacks_number =
        |row: &&Example| errors(&space.original.ir, targets, std::slice::from_ref(row)).is_none();
    if let Some(line) = rows.iter().filter(lacks_number).map(|row| row.line).min() {
        return Err(Unfit::NoNumber(line));
    }
    slopes::calibrate(space, examples);

    let (unseen, seen) = rows.split_at(held_out(rows.len()));
    let [first, last] = STAGES.map(|share| (budget as f64 * share) as u64);
    let (best, random) = (space.knobs().start.clone(), Random::new(!seed));
    let mut fit = Fit {
        space,
        targets,
        rows: seen,
        workers,
        random,
        spent: AtomicU64::new(0),
        until: first,
        best,
        loss: 0.0,
    };
    fit.improve();
    fit.start_again();
    let found = space.load(&fit.best).filter(|_| !workers.is_interrupted());
    let mut quality = found.and_then(|found| {
        // A table that has no number for a row that it has not seen is no gain.
        let mut compare =
            |found| quality::compare([&space.original.ir, found], targets, unseen, &mut fit.random);
        compare(&found.ir).or_else(|| compare(&space.original.ir))
    });
    if quality.as_ref().is_some_and(|quality| quality.gain.is_positive()) {
        (fit.rows, fit.until) = (rows, last);
        fit.improve();
    }
    fit.until = budget;
    fit.round();
    // The last fit can take all back, and then there is no gain to tell of.
    if quality.is_some() && fit.best == space.knobs().start {
        quality = quality::compare([&space.original.ir; 2], targets, unseen, &mut fit.random);
    }
    let outlier = space.load(&fit.best).and_then(|found| examples.outlier(&found.ir));
    Ok(Fitted { spent: fit.spent.into_inner(), values: fit.best, quality, outlier })
}

struct Fit<'a, W> {
    space: &'a Space<'a>,
    targets: &'a [Target],
    rows: &'a [Example],
    workers: &'a W,
    random: Random,
    /// In programs that were tried.
    spent: AtomicU64,
    until: u64,
    best: Values,
    loss: f64,
}

impl<W: Workers> Fit<'_, W> {
    /// Outcomes and numbers in turn, since each changes what is best for the other.
    fn improve(&mut self) {
        let knobs = self.space.knobs();
        self.loss = self.loss_of(&self.best).unwrap_or(f64::INFINITY);
        let has_steps =
            self.targets.iter().any(|it| it.is_symbolic) || knobs.numbers().any(|(_, it)| it.is_whole);
        let mut has_fitted = false;
        while !self.is_over() && self.loss >= EXACT && (self.choose() || !has_fitted) {
            if self.has_numbers_to_fit() {
                self.fit_numbers();
                self.step_whole_numbers();
            }
            if has_steps && self.loss >= EXACT && knobs.numbers().next().is_some() {
                self.evolve();
            }
            has_fitted = true;
        }
    }

    fn has_numbers_to_fit(&self) -> bool {
        self.targets.iter().any(|target| !target.is_symbolic)
    }

    /// Gives each choice in turn its best option, and says whether any changed.
    fn choose(&mut self) -> bool {
        let before = self.best.clone();
        for (knob, options) in self.space.knobs().choices() {
            let others = (0..options).map(|option| option as f64).filter(|&option| option != self.best[knob]);
            let others: Vec<Values> = others.map(|option| with(&self.best, knob, option)).collect();
            self.take_best(&others);
        }
        self.best != before
    }

    /// For a loss that moves in steps, and so has no slope to follow.
    fn evolve(&mut self) {
        let mut evolution = Evolution::new(self.space.knobs(), &self.best);
        let mut patience = PATIENCE;
        while patience > 0 && self.loss > 0.0 && !self.is_over() && !evolution.has_settled() {
            let (before, drawn) = (self.loss, evolution.draw(2 * evolution.usual_size(), &mut self.random));
            let losses = self.take_best(&drawn);
            evolution.learn(&Vec::from_iter(losses.iter().map(|loss| loss.map(|loss| -loss))));
            patience = if self.loss < before { PATIENCE } else { patience - 1 };
        }
    }

    /// Each step may cost what one row's luck does.
    fn round(&mut self) {
        let (knobs, linear) = (self.space.knobs(), self.smooth_numbers().0);
        let (most, rows) = (self.loss * (1.0 + NOTHING), self.rows.len() as f64);
        let bearable = |loss: f64| (loss * (1.0 + 1.0 / rows)).min(most).max(SLIGHT);
        // Outcomes lean on the scales, so they are solved for again when one is taken back.
        for part in knobs.parts.iter().filter(|part| part.role == Role::Scale && !linear.is_empty()) {
            if knobs.has_changed(&self.best, &part.knobs)
                && let Some(point) =
                    self.settle(knobs.restored(&self.best, part.knobs.clone()), &linear, None)
                && mean_square(&point.errors) <= bearable(self.loss)
            {
                (self.loss, self.best) = (mean_square(&point.errors), point.values);
            }
        }
        let mut best = self.best.clone();
        let Ok(()) = simplify(knobs, &mut best, |simpler| {
            let loss = self.losses(&[simpler.to_vec()])[0].filter(|&loss| loss <= bearable(self.loss));
            self.loss = loss.unwrap_or(self.loss);
            Ok::<_, Infallible>(loss.is_some())
        });
        self.best = best;
    }

    fn take_best(&mut self, all: &[Values]) -> Vec<Option<f64>> {
        let losses = self.losses(all);
        all.iter().zip(&losses).for_each(|(values, loss)| self.offer(values, loss.unwrap_or(f64::INFINITY)));
        losses
    }

    fn offer(&mut self, values: &Values, loss: f64) {
        if loss < self.loss {
            (self.best, self.loss) = (values.clone(), loss);
        }
    }

    /// Nothing for those that make no candidate, and for all if the stage is over.
    fn losses(&self, all: &[Values]) -> Vec<Option<f64>> {
        if !self.spend(all.len()) {
            return vec![None; all.len()];
        }
        self.workers.map(all.len(), |index| self.loss_of(&all[index]))
    }

    fn loss_of(&self, values: &[f64]) -> Option<f64> {
        Some(mean_square(&errors(&self.space.candidate(values)?.ir, self.targets, self.rows)?))
    }

    /// Says whether so many programs may be tried. If not, the stage is over.
    fn spend(&self, programs: usize) -> bool {
        let spent = self.spent.load(Relaxed) + programs as u64;
        self.spent.store(spent.min(self.until), Relaxed);
        self.workers.progress(spent.min(self.until));
        spent <= self.until && !self.workers.is_interrupted()
    }

    fn is_over(&self) -> bool {
        self.spent.load(Relaxed) >= self.until || self.workers.is_interrupted()
    }
}

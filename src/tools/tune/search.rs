//! Tuning by a judge that may be noisy: search, simplify, and then measure on fresh seeds.
//!
//! Programs that are compared always meet the same seeds, so that luck common to both cancels.

use std::ops::Range;

use super::evolution::{Evolution, tidy};
use super::knobs::Values;
use super::random::Random;
use super::report::{Measure, mean_and_error};
use super::simplify::{simplify, usual_steps};
use super::space::Space;
use crate::host::Program;

/// In trials. Fewer leave too few for any of the three stages.
pub const BUDGETS: std::ops::RangeInclusive<u64> = 50..=100_000_000;

/// The shares of the budget that are kept for measuring, and for simplifying.
const MEASURING: f64 = 0.15;
const SIMPLIFYING: f64 = 0.25;

/// Of each of the two programs. Student's interval needs several.
const FRESH_SEEDS: Range<u64> = 8..100_000;

/// Seeds start somewhere in here: clear of those that people type, and within an `i32`.
const FIRST_SEEDS: Range<usize> = 100_000_000..2_000_000_000;

/// A loss of this share of the gain counts as nothing.
const NOTHING: f64 = 0.001;

/// So many generations in which no seed changes a score show that the judge ignores them.
const QUIET_GENERATIONS: usize = 3;

pub trait Judge {
    type Error;

    /// For each program in turn, a verdict on each seed.
    fn judge(&mut self, programs: &[Program], seeds: Range<u64>) -> Result<Vec<Verdict>, Self::Error>;
}

#[derive(Clone, Default)]
pub struct Verdict {
    /// What is reported. Higher is better.
    pub score: f64,
    /// What the search follows. It may also tell a near miss from a rout.
    pub guide: f64,
    /// Whatever the judge wants back from the last measurement.
    pub details: Vec<f64>,
}

impl Verdict {
    pub fn of(score: f64) -> Verdict {
        Verdict { score, guide: score, details: Vec::new() }
    }
}

/// The file as it was and as it is found, on seeds that the search never saw.
pub struct Comparison {
    pub seeds: Range<u64>,
    pub before: Vec<Verdict>,
    pub after: Vec<Verdict>,
}

impl Comparison {
    /// Before, after and the gain.
    pub fn measures(&self) -> [Measure; 3] {
        let [before, after] =
            [&self.before, &self.after].map(|it| Vec::from_iter(it.iter().map(|it| it.score)));
        [&before, &after, &differences(&after, &before)].map(|samples| Measure::of(samples))
    }
}

pub struct Search<'a> {
    space: &'a Space<'a>,
    random: Random,
    budget: u64,
    /// In trials.
    pub spent: u64,
    next_seed: u64,
    is_noisy: bool,
    /// So far. It is still there after the judge has failed.
    pub best: Values,
    /// For each generation, the trials so far and its candidates' mean score.
    pub history: Vec<[f64; 2]>,
}

impl<'a> Search<'a> {
    pub fn new(space: &'a Space<'a>, seed: u64, budget: u64) -> Search<'a> {
        let mut random = Random::new(seed);
        let next_seed = (FIRST_SEEDS.start + random.below(FIRST_SEEDS.len())) as u64;
        let best = space.knobs().start.clone();
        Search { space, random, budget, spent: 0, next_seed, is_noisy: false, best, history: Vec::new() }
    }

    pub fn run<J: Judge>(&mut self, judge: &mut J) -> Result<Comparison, J::Error> {
        let share = |share: f64| (self.budget as f64 * share) as u64;
        let fresh = (share(MEASURING) / 2).clamp(FRESH_SEEDS.start, FRESH_SEEDS.end);
        let (simplifying, before_measuring) = (share(SIMPLIFYING), self.budget - 2 * fresh);
        // First and by itself, so that a judge that cannot work says so at once.
        let (original, seed) = (self.space.original.clone(), self.fresh_seeds(1));
        self.try_out(judge, std::slice::from_ref(&original), seed)?;
        let finalists = self.evolve(judge, before_measuring - simplifying)?;
        self.polish(judge, finalists, before_measuring)?;

        let seeds = self.fresh_seeds(if self.is_noisy { fresh } else { FRESH_SEEDS.start });
        let before = self.try_out(judge, &[original], seeds.clone())?;
        let after = match self.space.candidate(&self.best).filter(|_| self.best != self.space.knobs().start) {
            Some(found) => self.try_out(judge, &[found], seeds.clone())?,
            None => before.clone(),
        };
        Ok(Comparison { seeds, before, after })
    }

    /// Gives the values that are worth a closer look.
    fn evolve<J: Judge>(&mut self, judge: &mut J, until: u64) -> Result<Vec<Values>, J::Error> {
        let knobs = self.space.knobs();
        let mut evolution = Evolution::new(knobs, &knobs.start);
        // Against noise, more candidates do as much as more seeds for each, and see more.
        let trials = (until / (12 + 2 * knobs.len() as u64).min(60)).min(1 << 16);
        let size = (trials as usize / 4)
            .clamp(evolution.usual_size(), 8 * evolution.usual_size())
            .min(until as usize / 4);
        let (mut centers, mut record) = (Vec::new(), (f64::NEG_INFINITY, knobs.start.clone()));
        // What cannot be tried costs no trial, so generations are counted too.
        for generation in 0..until {
            let is_quiet = !self.is_noisy && self.history.len() >= QUIET_GENERATIONS && generation > 0;
            let repeats = if is_quiet { 1 } else { (trials / size as u64).max(2) };
            if self.spent + size as u64 * repeats > until || evolution.has_settled() {
                break;
            }
            let drawn = evolution.draw(size, &mut self.random);
            let seeds = self.fresh_seeds(repeats);
            let verdicts = self.try_values(judge, &drawn, seeds)?;
            let guides: Vec<_> =
                verdicts.iter().map(|it| Some(mean_and_error(&guides(it.as_ref()?)).0)).collect();
            evolution.learn(&guides);
            for (values, guide) in drawn.into_iter().zip(guides) {
                if let Some(guide) = guide.filter(|&guide| guide > record.0) {
                    record = (guide, values);
                }
            }
            let scores: Vec<f64> = verdicts.iter().flatten().flatten().map(|it| it.score).collect();
            if !scores.is_empty() {
                self.history.push([self.spent as f64, mean_and_error(&scores).0]);
            }
            centers.push(evolution.center());
            let center = &centers[centers.len() - 1];
            let is_trusted = self.is_noisy && self.space.candidate(center).is_some();
            self.best.clone_from(if is_trusted { center } else { &record.1 });
        }
        // Noise keeps the center wandering around the best.
        let (late, mut average) = (&centers[centers.len() * 3 / 4..], evolution.center());
        for (knob, _) in knobs.numbers().filter(|_| !late.is_empty()) {
            average[knob] = late.iter().map(|center| center[knob] / late.len() as f64).sum();
        }
        Ok(vec![tidy(knobs, average), self.best.clone(), record.1])
    }

    /// Picks the best of the finalists, and simplifies it.
    fn polish<J: Judge>(
        &mut self,
        judge: &mut J,
        mut finalists: Vec<Values>,
        until: u64,
    ) -> Result<(), J::Error> {
        let knobs = self.space.knobs();
        // First, so that it wins a tie.
        finalists.insert(0, knobs.start.clone());
        finalists.dedup();
        let steps = (finalists.len() + usual_steps(knobs, &self.best)) as u64;
        let repeats =
            if self.is_noisy { ((until - self.spent) / steps).clamp(2, FRESH_SEEDS.end) } else { 1 };
        let seeds = self.fresh_seeds(repeats);
        let verdicts = self.try_values(judge, &finalists, seeds.clone())?;
        let mut tried =
            finalists.into_iter().zip(verdicts).filter_map(|(values, it)| Some((values, guides(&it?))));
        let Some((start, original)) = tried.next() else { return Ok(()) };
        let mean = |guides: &[f64]| mean_and_error(guides).0;
        let (mut best, mut current) =
            tried.fold(
                (start, original.clone()),
                |best, other| if mean(&other.1) > mean(&best.1) { other } else { best },
            );
        self.best.clone_from(&best);

        let mut slack = NOTHING * (mean(&current) - mean(&original));
        simplify(knobs, &mut best, |simpler| {
            if self.spent + repeats > until {
                return Ok(false);
            }
            let Some(verdicts) = self.try_values(judge, &[simpler.to_vec()], seeds.clone())?.remove(0) else {
                return Ok(false);
            };
            // A loss within one standard error is no sign that the change helps.
            let (loss, error) = mean_and_error(&differences(&current, &guides(&verdicts)));
            if loss > error.max(slack) {
                return Ok(false);
            }
            (slack, current, self.best) = ((slack - loss).max(0.0), guides(&verdicts), simpler.to_vec());
            Ok(true)
        })
    }

    fn fresh_seeds(&mut self, count: u64) -> Range<u64> {
        self.next_seed += count;
        self.next_seed - count..self.next_seed
    }

    /// Nothing for those that make no candidate.
    fn try_values<J: Judge>(
        &mut self,
        judge: &mut J,
        values: &[Values],
        seeds: Range<u64>,
    ) -> Result<Vec<Option<Vec<Verdict>>>, J::Error> {
        let candidates: Vec<Option<Program>> =
            values.iter().map(|values| self.space.candidate(values)).collect();
        let verdicts =
            self.try_out(judge, &Vec::from_iter(candidates.iter().flatten().cloned()), seeds.clone())?;
        let mut of_each = verdicts.chunks(seeds.count());
        self.is_noisy |=
            of_each.clone().any(|verdicts| verdicts.iter().any(|it| it.guide != verdicts[0].guide));
        Ok(candidates.iter().map(|it| it.as_ref().and_then(|_| of_each.next()).map(<[_]>::to_vec)).collect())
    }

    fn try_out<J: Judge>(
        &mut self,
        judge: &mut J,
        programs: &[Program],
        seeds: Range<u64>,
    ) -> Result<Vec<Verdict>, J::Error> {
        let verdicts = judge.judge(programs, seeds)?;
        self.spent += verdicts.len() as u64;
        Ok(verdicts)
    }
}

fn guides(verdicts: &[Verdict]) -> Vec<f64> {
    verdicts.iter().map(|verdict| verdict.guide).collect()
}

fn differences(these: &[f64], those: &[f64]) -> Vec<f64> {
    these.iter().zip(those).map(|(this, that)| this - that).collect()
}

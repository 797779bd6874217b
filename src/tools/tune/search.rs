//! Tuning by a judge that may be noisy: search, simplify, and then measure on fresh seeds.

use std::ops::{Range, RangeInclusive};

use super::court::Court;
use super::evolution::{Evolution, tidy};
use super::judge::{Comparison, Judge, Occasion, differences};
use super::knobs::Values;
use super::random::Random;
use super::report::mean_and_error;
use super::simplify::{simplify, usual_steps};
use super::space::Space;

/// In trials, and the least is for each case. Fewer leave too few for any of the three stages.
pub const BUDGETS: RangeInclusive<u64> = 50..=100_000_000;

/// The shares of the budget that are kept for measuring, and for simplifying.
const MEASURING: f64 = 0.12;
const SIMPLIFYING: f64 = 0.22;

/// For one comparison. Student's interval needs several.
const SEEDS: Range<u64> = 8..10_000;

/// A loss of this share of the gain counts as nothing.
const NOTHING: f64 = 0.001;

/// So many generations in which candidates differ, and no seed changes a score, show that the judge ignores seeds.
const QUIET_GENERATIONS: usize = 3;

/// Against noise: the generations of a search, the most trials in one, and the usual trials of a candidate.
const GENERATIONS: u64 = 80;
const GENERATION_TRIALS: u64 = 1 << 16;
const REPEATS: u64 = 8;

/// A loss of so many standard errors shows that a change helps: at a first look, and on all the trials.
const DOUBTS: [f64; 2] = [3.0, 0.5];

/// The fewest trials that a first look can go by.
const GLANCE: usize = 30;

pub struct Search<'a, J> {
    space: &'a Space<'a>,
    court: Court<'a, J>,
    random: Random,
    budget: u64,
    /// So far. It is still there after the judge has failed.
    pub best: Values,
    /// For each generation, the trials so far and the mean score of the latest candidates.
    pub history: Vec<[f64; 2]>,
}

impl<'a, J: Judge> Search<'a, J> {
    pub fn new(space: &'a Space<'a>, judge: J, seed: u64, budget: u64) -> Search<'a, J> {
        let mut random = Random::new(seed);
        let court = Court::new(space, judge, &mut random);
        Search { space, court, random, budget, best: space.knobs().start.clone(), history: Vec::new() }
    }

    pub fn run(&mut self) -> Result<Comparison, J::Error> {
        let (share, original) = (|share: f64| (self.budget as f64 * share) as u64, &self.space.original);
        let fresh = (share(MEASURING) / 2 / self.court.cases()).clamp(SEEDS.start, SEEDS.end);
        let (simplifying, before_measuring) =
            (share(SIMPLIFYING), self.budget - 2 * fresh * self.court.cases());
        // First and by itself, so that a judge that cannot work says so at once.
        let seed = self.court.fresh_seeds(1);
        self.court.measure(original, seed)?;
        let mut finalists = self.evolve(before_measuring, simplifying)?;
        if !self.court.is_noisy && self.step_whole_numbers(before_measuring - SEEDS.start)? {
            finalists = vec![self.best.clone()];
        }
        self.polish(finalists, before_measuring)?;

        let seeds =
            self.court.fresh_seeds(if self.court.is_noisy { fresh } else { fresh.min(2 * SEEDS.start) });
        let before = self.court.measure(original, seeds.clone())?;
        let after = match self.space.candidate(&self.best).filter(|_| self.best != self.space.knobs().start) {
            Some(found) => self.court.measure(&found, seeds.clone())?,
            None => before.clone(),
        };
        Ok(Comparison { seeds, before, after })
    }

    /// Leaves trials for `simplifying`, and gives the values that are worth a closer look.
    fn evolve(&mut self, total: u64, simplifying: u64) -> Result<Vec<Values>, J::Error> {
        let knobs = self.space.knobs();
        let (mut evolution, until) = (Evolution::new(knobs, &knobs.start), total - simplifying);
        // Against noise, more candidates do as much as more seeds for each, and see more.
        let trials = (until / (12 + 4 * knobs.len() as u64).min(GENERATIONS)).min(GENERATION_TRIALS);
        let usual = evolution.usual_size() as u64;
        let size = (trials / REPEATS).clamp(usual, 8 * usual).min(until / 4);
        let (mut centers, mut record) = (Vec::new(), (f64::NEG_INFINITY, knobs.start.clone()));
        let mut telling = 0;
        // What makes no candidate costs no trial, so generations are counted too.
        for _ in 0..total / size * 2 {
            let is_quiet = !self.court.is_noisy && telling >= QUIET_GENERATIONS;
            let (repeats, until) = match (is_quiet, self.court.is_noisy) {
                // One trial then settles each step of simplifying.
                (true, _) => (1, until.max(total.saturating_sub(12 + 8 * knobs.len() as u64))),
                (false, true) => ((trials / size).max(2), until),
                (false, false) => (2, until),
            };
            if self.court.spent + size * repeats > until || evolution.has_settled() {
                break;
            }
            let (drawn, occasions) =
                (evolution.draw(size as usize, &mut self.random), self.court.fresh_occasions(repeats));
            let guides = self.court.try_values(&drawn, &occasions)?;
            let means: Vec<Option<f64>> = guides.iter().map(|guides| guides.as_deref().map(mean)).collect();
            evolution.learn(&means);
            telling +=
                usize::from(means.iter().flatten().any(|mean| Some(mean) != means.iter().flatten().next()));
            if self.court.is_noisy {
                evolution.cool(self.court.spent as f64 / until as f64);
            }
            for (values, mean) in drawn.into_iter().zip(means) {
                if let Some(mean) = mean.filter(|&mean| mean > record.0) {
                    record = (mean, values);
                }
            }
            self.history.extend(self.court.recent_score().map(|score| [self.court.spent as f64, score]));
            // Against noise, a record is mostly luck.
            let center = evolution.center();
            if !self.court.is_noisy {
                self.best.clone_from(&record.1);
            } else if self.space.candidate(&center).is_some() {
                self.best.clone_from(&center);
            }
            centers.push(center);
        }
        // Noise keeps the center wandering around the best.
        let (late, mut average) = (&centers[centers.len() * 7 / 8..], evolution.center());
        for (knob, _) in knobs.numbers().filter(|_| !late.is_empty()) {
            average[knob] = late.iter().map(|center| center[knob] / late.len() as f64).sum();
        }
        Ok(vec![tidy(knobs, average), self.best.clone(), record.1])
    }

    /// The search can close in on one that is not yet the best. Says whether any has moved.
    fn step_whole_numbers(&mut self, until: u64) -> Result<bool, J::Error> {
        let first = self.best.clone();
        loop {
            let nearby: Vec<Values> =
                [self.best.clone()].into_iter().chain(self.space.knobs().neighbors(&self.best)).collect();
            if nearby.len() == 1 || self.court.spent + nearby.len() as u64 > until {
                break;
            }
            let occasion = self.court.fresh_occasions(1);
            let guides = self.court.try_values(&nearby, &occasion)?;
            let best = (1..nearby.len())
                .fold(0, |best, other| if guides[other] > guides[best] { other } else { best });
            if best == 0 {
                break;
            }
            self.best.clone_from(&nearby[best]);
        }
        Ok(self.best != first)
    }

    /// Picks the best of the finalists, and simplifies it.
    fn polish(&mut self, mut finalists: Vec<Values>, until: u64) -> Result<(), J::Error> {
        let knobs = self.space.knobs();
        // First, so that it wins a tie.
        finalists.insert(0, knobs.start.clone());
        finalists.dedup();
        let steps = (finalists.len() + usual_steps(knobs, &self.best)) as u64;
        let repeats =
            if self.court.is_noisy { ((until - self.court.spent) / steps).clamp(2, SEEDS.end) } else { 1 };
        let occasions = self.court.fresh_occasions(repeats);
        let guides = self.court.try_values(&finalists, &occasions)?;
        let mut tried =
            finalists.into_iter().zip(guides).filter_map(|(values, guides)| Some((values, guides?)));
        let Some((start, original)) = tried.next() else { return Ok(()) };
        let better = |best: (Values, Vec<f64>), other: (Values, Vec<f64>)| {
            if mean(&other.1) > mean(&best.1) { other } else { best }
        };
        let (mut best, mut current) = tried.fold((start, original.clone()), better);
        self.best.clone_from(&best);

        let mut slack = NOTHING * (mean(&current) - mean(&original));
        simplify(knobs, &mut best, |simpler| {
            if self.court.spent + repeats > until {
                return Ok(false);
            }
            let Some(guides) = self.unless_worse(simpler, &current, &occasions, slack)? else {
                return Ok(false);
            };
            slack = (slack - (mean(&current) - mean(&guides))).max(0.0);
            (current, self.best) = (guides, simpler.to_vec());
            Ok(true)
        })
    }

    /// Its guides, unless they fall short of `current` by more than `slack`, and by more than luck easily explains.
    fn unless_worse(
        &mut self,
        values: &[f64],
        current: &[f64],
        occasions: &[Occasion],
        slack: f64,
    ) -> Result<Option<Vec<f64>>, J::Error> {
        // A first look settles the plain cases, and leaves more trials for the others.
        let look = if occasions.len() >= 8 * GLANCE { occasions.len() / 8 } else { 0 };
        let mut guides = Vec::new();
        for (stretch, doubt) in [(0..look, DOUBTS[0]), (look..occasions.len(), DOUBTS[1])]
            .into_iter()
            .filter(|it| !it.0.is_empty())
        {
            let Some(more) = self.court.try_values(&[values.to_vec()], &occasions[stretch])?.remove(0) else {
                return Ok(None);
            };
            guides.extend(more);
            let (loss, error) = mean_and_error(&differences(current, &guides));
            if loss > slack.max(doubt * error) {
                return Ok(None);
            }
            if guides == current[..guides.len()] {
                return Ok(Some(current.to_vec()));
            }
        }
        Ok(Some(guides))
    }
}

fn mean(samples: &[f64]) -> f64 {
    mean_and_error(samples).0
}

//! Puts values before a judge, and keeps count of the trials and the seeds.
//!
//! Programs that are compared always meet the same occasions, so that luck common to both cancels.

use std::ops::Range;

use super::judge::{Judge, Occasion, Verdict};
use super::knobs::Values;
use super::random::Random;
use super::report::mean_and_error;
use super::space::Space;
use crate::host::Program;

/// Seeds start somewhere in here: clear of those that people type, and within an `i32`.
const FIRST_SEEDS: Range<usize> = 100_000_000..2_000_000_000;

/// How much of what it knows of a case a generation replaces.
const FORGETTING: f64 = 0.15;

/// A case gets at least this share of the trials of the most open one.
const LEAST_ATTENTION: f64 = 0.1;

pub struct Court<'a, J> {
    space: &'a Space<'a>,
    judge: J,
    /// In trials.
    pub spent: u64,
    /// Some program's verdict has depended on the seed.
    pub is_noisy: bool,
    next_seed: u64,
    cases: Vec<Case>,
}

/// Of late.
#[derive(Clone, Default)]
struct Case {
    /// Of its scores, and of their squares. Nothing until it has been tried.
    means: Option<[f64; 2]>,
    /// How many trials it is owed.
    credit: f64,
}

impl<'a, J: Judge> Court<'a, J> {
    pub fn new(space: &'a Space<'a>, judge: J, random: &mut Random) -> Court<'a, J> {
        let next_seed = (FIRST_SEEDS.start + random.below(FIRST_SEEDS.len())) as u64;
        Court {
            space,
            cases: vec![Case::default(); judge.cases()],
            judge,
            spent: 0,
            is_noisy: false,
            next_seed,
        }
    }

    pub fn cases(&self) -> u64 {
        self.cases.len() as u64
    }

    pub fn fresh_seeds(&mut self, count: u64) -> Range<u64> {
        self.next_seed += count;
        self.next_seed - count..self.next_seed
    }

    /// Most go to the cases whose scores vary most, as little is to be won against an opponent that always loses.
    pub fn fresh_occasions(&mut self, count: u64) -> Vec<Occasion> {
        let variance = |case: &Case| case.means.map_or(0.0, |[mean, square]| square - mean * mean);
        let greatest = self.cases.iter().map(variance).fold(f64::MIN_POSITIVE, f64::max);
        let attention =
            Vec::from_iter(self.cases.iter().map(|it| (variance(it) / greatest).max(LEAST_ATTENTION)));
        let total: f64 = attention.iter().sum();
        let seeds = self.fresh_seeds(count);
        let occasion = |seed| {
            self.cases.iter_mut().zip(&attention).for_each(|(case, share)| case.credit += share / total);
            let case = (0..attention.len())
                .max_by(|&a, &b| self.cases[a].credit.total_cmp(&self.cases[b].credit))
                .unwrap_or(0);
            self.cases[case].credit -= 1.0;
            Occasion { case, seed }
        };
        seeds.map(occasion).collect()
    }

    /// The mean score of the latest candidates.
    pub fn recent_score(&self) -> Option<f64> {
        self.cases.iter().map(|case| Some(case.means?[0] / self.cases.len() as f64)).sum()
    }

    /// The guides of each, and nothing for those that make no candidate.
    pub fn try_values(
        &mut self,
        values: &[Values],
        occasions: &[Occasion],
    ) -> Result<Vec<Option<Vec<f64>>>, J::Error> {
        let candidates: Vec<Option<Program>> =
            values.iter().map(|values| self.space.candidate(values)).collect();
        let verdicts = self.try_out(&Vec::from_iter(candidates.iter().flatten().cloned()), occasions)?;
        self.remember(&verdicts, occasions);
        let mut guides =
            verdicts.chunks(occasions.len()).map(|it| Vec::from_iter(it.iter().map(|it| it.guide)));
        self.is_noisy |= guides.clone().any(|guides| guides.iter().any(|guide| *guide != guides[0]));
        Ok(candidates.iter().map(|it| it.as_ref().and_then(|_| guides.next())).collect())
    }

    fn remember(&mut self, verdicts: &[Verdict], occasions: &[Occasion]) {
        for (index, case) in self.cases.iter_mut().enumerate() {
            let own =
                verdicts.iter().zip(occasions.iter().cycle()).filter(|(_, occasion)| occasion.case == index);
            let (scores, squares): (Vec<f64>, Vec<f64>) =
                own.map(|(it, _)| (it.score, it.score * it.score)).unzip();
            if !scores.is_empty() {
                let new = [scores, squares].map(|it| mean_and_error(&it).0);
                let old = case.means.unwrap_or(new);
                case.means = Some([0, 1].map(|it| old[it] + FORGETTING * (new[it] - old[it])));
            }
        }
    }

    /// For each case, the score on each seed.
    pub fn measure(&mut self, program: &Program, seeds: Range<u64>) -> Result<Vec<Vec<f64>>, J::Error> {
        let cases = 0..self.cases.len();
        let of_case = |case| {
            let occasions: Vec<Occasion> = seeds.clone().map(|seed| Occasion { case, seed }).collect();
            Ok(self.try_out(std::slice::from_ref(program), &occasions)?.iter().map(|it| it.score).collect())
        };
        cases.map(of_case).collect()
    }

    fn try_out(&mut self, programs: &[Program], occasions: &[Occasion]) -> Result<Vec<Verdict>, J::Error> {
        let verdicts = self.judge.judge(programs, occasions)?;
        self.spent += verdicts.len() as u64;
        Ok(verdicts)
    }
}

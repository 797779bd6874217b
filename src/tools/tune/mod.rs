//! Searches for better numbers, and writes them into the user's own text.
//!
//! `find` turns a file into knobs and a template, and `space` turns values back into checked programs.
//! `search` is for a judge that gives scores, and `fit` for rows of data.

mod cma;
mod court;
mod evolution;
mod find;
#[cfg(feature = "cli")]
pub mod fit;
pub mod judge;
pub mod knobs;
mod random;
mod report;
pub mod search;
mod simplify;
mod space;
mod template;

use std::path::{Path, PathBuf};

pub use find::Wish;
use judge::{Judge, Occasion, Verdict};
pub use report::{Change, Measure, TuneError, Tuned};
use search::{BUDGETS, Search};
pub use space::Space;

use crate::base::words::count;
use crate::host::{Program, ProgramBuilder};

/// A search for better numbers in a file, as by `btc tune`, with a closure as the judge.
///
/// ```
/// use btlang::{MemoryLoader, Program, Tuning};
///
/// let text = "setting boost = 1.0 in 0 .. 10 // how hard to push
/// scale Gap 0 .. 1 { near, far }
/// rules push(gap: Gap) -> float {
///   if gap is near then 0
///   if gap is far then boost
/// }";
/// let programs = Program::builder().loader(MemoryLoader::new().file("cart.bt", text));
///
/// let tuned = Tuning::new(&programs, "cart.bt").run(|candidate, _seed| {
///     let push = candidate.table::<(f64,), f64>("push")?;
///     Ok::<f64, btlang::Diagnostics>(-(push.evaluate((0.5,)) - 2.0).abs())
/// })?;
/// assert!(tuned.has_clear_gain());
/// assert!(tuned.text.starts_with("setting boost = 4.0 in 0 .. 10 // how hard to push"));
/// # Ok::<(), btlang::TuneError<btlang::Diagnostics>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Tuning<'a> {
    programs: &'a ProgramBuilder<'a>,
    path: PathBuf,
    wish: Wish,
    seed: u64,
    budget: u64,
}

/// One program to be scored on one seed.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Trial<'a> {
    /// The candidate, checked.
    pub program: &'a Program,
    /// Its first file, for a judge in another process.
    pub text: &'a str,
    /// All of the judge's luck should come from this. It is below 2³¹.
    pub seed: u64,
    #[doc(hidden)]
    pub case: usize,
}

impl<'a> Tuning<'a> {
    /// The trials of a search, unless [`Tuning::budget`] says otherwise.
    pub(crate) const BUDGET: u64 = 2_000;

    /// Of the file that `programs` loads from `path`. Unless a setting or a table is named, it tunes every
    /// setting that has a range.
    pub fn new(programs: &'a ProgramBuilder<'a>, path: impl AsRef<Path>) -> Tuning<'a> {
        Tuning {
            programs,
            path: path.as_ref().to_owned(),
            wish: Wish::default(),
            seed: 0,
            budget: Tuning::BUDGET,
        }
    }

    /// Tunes this setting: a number or a duration with a range, a `bool` or an enum.
    pub fn setting(mut self, name: &str) -> Self {
        self.wish.settings.push(name.to_owned());
        self
    }

    /// Tunes this table's outcomes, the numbers in them, its written weights and its scales.
    pub fn table(mut self, name: &str) -> Self {
        self.wish.tables.push(name.to_owned());
        self
    }

    /// Tries only what keeps the file's passing tests passing.
    pub fn keep_tests(mut self) -> Self {
        self.wish.keeps_tests = true;
        self
    }

    /// The same seed gives the same result. The default is 0.
    pub fn seed(mut self, seed: u64) -> Self {
        self.seed = seed;
        self
    }

    /// The most scores that the judge is asked for: from 50 to 100 million, and 2,000 by default.
    pub fn budget(mut self, trials: u64) -> Self {
        self.budget = trials;
        self
    }

    /// `judge` scores a candidate on a seed, and higher is better.
    ///
    /// # Errors
    ///
    /// The first error of the judge ends the search. See [`TuneError`] for the others.
    pub fn run<E>(
        &self,
        mut judge: impl FnMut(&Program, u64) -> Result<f64, E>,
    ) -> Result<Tuned, TuneError<E>> {
        self.run_batches(|trials| trials.iter().map(|trial| judge(trial.program, trial.seed)).collect())
    }

    /// As [`Tuning::run`], with the same result. `judge` gets many trials at once, to spread over threads or
    /// machines, and gives their scores in order.
    ///
    /// # Errors
    ///
    /// As for [`Tuning::run`].
    pub fn run_batches<E>(
        &self,
        mut judge: impl FnMut(&[Trial<'_>]) -> Result<Vec<f64>, E>,
    ) -> Result<Tuned, TuneError<E>> {
        self.run_cases(1, |trials| Ok(judge(trials)?.into_iter().map(|score| (score, score)).collect()))
    }

    /// For a judge with several cases, such as opponents. With each score it gives what the search is to follow.
    #[doc(hidden)]
    pub fn run_cases<E>(
        &self,
        cases: usize,
        judge: impl FnMut(&[Trial<'_>]) -> Result<Vec<(f64, f64)>, E>,
    ) -> Result<Tuned, TuneError<E>> {
        let (least, most) = (BUDGETS.start() * cases as u64, *BUDGETS.end());
        if !(least..=most).contains(&self.budget) {
            return Err(TuneError::Misuse(format!(
                "a budget must be from {least} to {most}, and this is {}",
                self.budget
            )));
        }
        let original = self.programs.load(&self.path).map_err(TuneError::Program)?;
        let space =
            Space::new(self.programs, &self.path, original, &self.wish).map_err(TuneError::Program)?;
        let mut search = Search::new(&space, Closure { judge, cases }, self.seed, self.budget);
        let comparison = search.run()?;
        let [before, after, gain] = comparison.measures();
        let kept = if gain.is_positive() { &search.best } else { &space.knobs().start };
        Ok(Tuned {
            text: space.text(kept),
            changes: space.changes(&search.best),
            before,
            after,
            gain,
            seeds: comparison.seeds,
            broken_tests: space.broken_tests(kept),
        })
    }
}

struct Closure<F> {
    judge: F,
    cases: usize,
}

impl<E, F: FnMut(&[Trial<'_>]) -> Result<Vec<(f64, f64)>, E>> Judge for Closure<F> {
    type Error = TuneError<E>;

    fn cases(&self) -> usize {
        self.cases
    }

    fn judge(&mut self, programs: &[Program], occasions: &[Occasion]) -> Result<Vec<Verdict>, TuneError<E>> {
        let mut trials = Vec::new();
        for program in programs {
            trials.extend(occasions.iter().map(|&Occasion { seed, case }| Trial {
                case,
                program,
                text: &program.ir.sources.file(0).text,
                seed,
            }));
        }
        let scores =
            if trials.is_empty() { Vec::new() } else { (self.judge)(&trials).map_err(TuneError::Judge)? };
        if scores.len() != trials.len() {
            return Err(TuneError::Misuse(format!(
                "the judge gave {} for {}",
                count(scores.len(), "score"),
                count(trials.len(), "trial")
            )));
        }
        if let Some((trial, (score, _))) =
            trials.iter().zip(&scores).find(|(_, (score, _))| !score.is_finite())
        {
            return Err(TuneError::Misuse(format!(
                "the judge gave {score} for seed {}, which is no score",
                trial.seed
            )));
        }
        Ok(scores.into_iter().map(|(score, guide)| Verdict { score, guide }).collect())
    }
}

//! What the judges that give scores have in common: threads, progress and Ctrl-C.

use indicatif::ProgressBar;
use rayon::ThreadPool;
use rayon::prelude::*;

use super::report::{Evidence, Report};
use super::{Tune, Work, plot};
use crate::cli::console::progress_bar;
use crate::cli::signals::Postponed;
use crate::cli::{Console, Stop};
use crate::host::Program;
use crate::tools::tune::Space;
use crate::tools::tune::judge::{Comparison, Judge, Occasion, Verdict};
use crate::tools::tune::search::Search;

pub enum Halt {
    Interrupted,
    Failed(String),
}

/// Gives one verdict at a time, on any thread.
pub trait Referee: Sync {
    type Entrant: Send + Sync;

    /// The judge's name in JSON, what it spends, and what its score is.
    const KIND: &str;
    const UNIT: &str;
    const SCORE: &str;

    fn cases(&self) -> usize;
    fn enter(&self, program: &Program) -> Result<Self::Entrant, Halt>;
    /// One that takes long should give up when `should_stop`.
    fn verdict(
        &self,
        entrant: &Self::Entrant,
        occasion: Occasion,
        should_stop: &dyn Fn() -> bool,
    ) -> Result<Verdict, Halt>;
    fn evidence(&self, comparison: &Comparison) -> Evidence;
}

struct Panel<'a, R> {
    referee: &'a R,
    pool: ThreadPool,
    progress: ProgressBar,
    signals: &'a Postponed,
}

impl<R: Referee> Judge for Panel<'_, R> {
    type Error = Halt;

    fn cases(&self) -> usize {
        self.referee.cases()
    }

    fn judge(&mut self, programs: &[Program], occasions: &[Occasion]) -> Result<Vec<Verdict>, Halt> {
        let entrants: Vec<R::Entrant> =
            programs.iter().map(|it| self.referee.enter(it)).collect::<Result<_, _>>()?;
        let trials: Vec<_> =
            entrants.iter().flat_map(|entrant| occasions.iter().map(move |&it| (entrant, it))).collect();
        let failure = std::sync::OnceLock::new();
        let should_stop = || self.signals.has_come() || failure.get().is_some();
        let judge = |&(entrant, occasion): &(&R::Entrant, Occasion)| {
            let verdict = if should_stop() {
                Err(Halt::Interrupted)
            } else {
                self.referee.verdict(entrant, occasion, &should_stop)
            };
            self.progress.inc(verdict.is_ok().into());
            verdict.map_err(|halt| failure.set(halt)).ok()
        };
        // One at a time, as some take a hundred times as long as others.
        let verdicts: Option<_> =
            self.pool.install(|| trials.par_iter().with_max_len(1).map(judge).collect());
        let failure = failure.into_inner().filter(|_| !self.signals.has_come());
        verdicts.filter(|_| !self.signals.has_come()).ok_or(failure.unwrap_or(Halt::Interrupted))
    }
}

impl Tune {
    pub(super) fn search<R: Referee>(
        &self,
        referee: &R,
        space: &Space,
        budget: u64,
        work: &Work,
        console: &mut Console,
    ) -> Result<(), Stop> {
        let (pool, signals) = (self.jobs.pool(budget as usize)?, Postponed::new()?);
        let progress = progress_bar(budget, &format!("{}s", R::UNIT));
        let panel = Panel { referee, pool, progress: progress.clone(), signals: &signals };
        let mut search = Search::new(space, panel, self.seed, budget);
        let comparison = search.run();
        let spent = progress.position();
        progress.finish_and_clear();
        let comparison = match comparison {
            Ok(comparison) => Some(comparison),
            Err(Halt::Interrupted) => None,
            Err(Halt::Failed(message)) => return Err(console.fail(&message)),
        };
        let report = Report {
            space,
            judge: R::KIND,
            spent: (spent, R::UNIT),
            evidence: comparison.as_ref().map(|comparison| referee.evidence(comparison)),
            is_interrupted: comparison.is_none(),
            found: search.best.clone(),
        };
        let drawing =
            || plot::progress(&self.file.name(), [R::UNIT, R::SCORE], &search.history, comparison.as_ref());
        self.finish(work, &report, drawing, &signals, console)
    }
}

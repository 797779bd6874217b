//! What the judges that give scores have in common: threads, progress, Ctrl-C and the chart.

use std::ops::Range;

use indicatif::ProgressBar;
use rayon::ThreadPool;
use rayon::prelude::*;

use super::report::{Evidence, Report};
use super::{Tune, Work};
use crate::cli::console::progress_bar;
use crate::cli::signals::Postponed;
use crate::cli::{Console, Stop};
use crate::host::Program;
use crate::tools::draw::{Chart, Mark, Series};
use crate::tools::tune::search::{Comparison, Judge, Search, Verdict};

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

    /// How many of its units a verdict takes.
    fn cost(&self) -> u64;
    fn enter(&self, program: &Program) -> Result<Self::Entrant, Halt>;
    /// One that takes long should give up when `should_stop`.
    fn verdict(
        &self,
        entrant: &Self::Entrant,
        seed: u64,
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

    fn judge(&mut self, programs: &[Program], seeds: Range<u64>) -> Result<Vec<Verdict>, Halt> {
        let entrants: Vec<R::Entrant> =
            programs.iter().map(|it| self.referee.enter(it)).collect::<Result<_, _>>()?;
        let trials: Vec<_> =
            entrants.iter().flat_map(|entrant| seeds.clone().map(move |seed| (entrant, seed))).collect();
        let failure = std::sync::OnceLock::new();
        let should_stop = || self.signals.has_come() || failure.get().is_some();
        let judge = |&(entrant, seed): &(&R::Entrant, u64)| {
            let verdict = if should_stop() {
                Err(Halt::Interrupted)
            } else {
                self.referee.verdict(entrant, seed, &should_stop)
            };
            self.progress.inc(self.referee.cost());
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
        budget: u64,
        work: &Work,
        console: &mut Console,
    ) -> Result<(), Stop> {
        let space = self.space(work, &self.wish(), console)?;
        let (pool, signals) = (self.jobs.pool(budget as usize)?, Postponed::new()?);
        let mut search = Search::new(&space, self.seed, budget / referee.cost());
        let progress = progress_bar(budget, &format!("{}s", R::UNIT));
        let comparison = search.run(&mut Panel { referee, pool, progress, signals: &signals });
        let comparison = match comparison {
            Ok(comparison) => Some(comparison),
            Err(Halt::Interrupted) => None,
            Err(Halt::Failed(message)) => return Err(console.fail(&message)),
        };
        let report = Report {
            space: &space,
            judge: R::KIND,
            spent: (search.spent * referee.cost(), R::UNIT),
            evidence: comparison.as_ref().map(|comparison| referee.evidence(comparison)),
            is_interrupted: comparison.is_none(),
            chart: self.progress_chart(referee, &search, comparison.as_ref()),
            found: search.best,
        };
        self.finish(work, &report, signals, console)
    }

    fn progress_chart<R: Referee>(
        &self,
        referee: &R,
        search: &Search,
        comparison: Option<&Comparison>,
    ) -> Chart {
        let cost = referee.cost() as f64;
        let points = search.history.iter().map(|&[spent, score]| [spent * cost, score]).collect();
        let mut series = vec![Series {
            name: "mean of the candidates".into(),
            mark: Mark::Line,
            points,
            band: Vec::new(),
        }];
        let ends = [("before, on fresh seeds", 0.0), ("after, on fresh seeds", search.spent as f64 * cost)];
        for ((name, x), measure) in ends.into_iter().zip(comparison.iter().flat_map(|it| it.measures())) {
            series.push(Series {
                name: name.into(),
                mark: Mark::Dots,
                points: vec![[x, measure.value]],
                band: vec![measure.interval],
            });
        }
        let heading = vec![format!("Tuning {}", self.file.name())];
        Chart { heading, x_label: format!("{}s", R::UNIT), y_label: R::SCORE.into(), series }
    }
}

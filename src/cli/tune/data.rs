//! `btc tune --data`

use std::path::Path;

use indicatif::ProgressBar;
use rayon::ThreadPool;
use rayon::prelude::*;

use super::report::{Evidence, Line, Report, Unit};
use super::{Tune, Work, plot};
use crate::base::diagnostic::Diagnostics;
use crate::base::words::{count, thousands};
use crate::cli::console::progress_bar;
use crate::cli::signals::Postponed;
use crate::cli::{Console, Stop, files, rows};
use crate::front::ir::{Id, Program, Table};
use crate::tools::rows::{Error, result_heading};
use crate::tools::tune::fit::{Examples, MOST_ROWS, Quality, Unfit, Workers, fit};

/// Unless there are so many knobs that each would get fewer than the second.
const BUDGET: u64 = 3_000;
const BUDGET_OF_A_KNOB: u64 = 25;

struct Threads<'a> {
    pool: ThreadPool,
    progress: ProgressBar,
    signals: &'a Postponed,
}

impl Workers for Threads<'_> {
    fn map<T: Send>(&self, tasks: usize, task: impl Fn(usize) -> T + Sync + Send) -> Vec<T> {
        self.pool.install(|| (0..tasks).into_par_iter().map(task).collect())
    }

    fn progress(&self, spent: u64) {
        self.progress.set_position(spent);
    }

    fn is_interrupted(&self) -> bool {
        self.signals.has_come()
    }
}

impl Tune {
    pub(super) fn fit(&self, path: &Path, work: &Work, console: &mut Console) -> Result<(), Stop> {
        let program = &*work.original.ir;
        let (results, mut wish) = (self.results(program, console)?, self.wish());
        if wish.settings.is_empty() && program.settings.iter().all(|(_, setting)| setting.range.is_none()) {
            wish.tables = results.iter().map(|&id| program.tables[id].title()).collect();
        }
        if wish.settings.is_empty() && wish.tables.is_empty() {
            let table = &program.tables[results[0]].name;
            console.remark(&format!(
                "note: only the settings are tuned; for the table, add `--table {table}`"
            ))?;
        }
        let mut space = self.space(work, &wish, console)?;

        let input = rows::open(path).map_err(|error| files::cannot_read(path, &error))?;
        let (examples, notes) = Examples::read(program, &results, input, self.seed)
            .map_err(|error| rows::stop_for(error, path, console))?;
        rows::remark(&notes, console)?;
        if examples.count > MOST_ROWS {
            let [most, all] = [MOST_ROWS, examples.count].map(|it| thousands(it as u64));
            console.remark(&format!(
                "note: {most} of the {all} rows are drawn at random, and the others are not used"
            ))?;
        }

        let (budget, signals) = (
            self.budget.unwrap_or(BUDGET.max(BUDGET_OF_A_KNOB * space.knobs().len() as u64)),
            Postponed::new()?,
        );
        let (pool, progress) = (self.jobs.pool(budget as usize)?, progress_bar(budget, "passes"));
        let fitted =
            fit(&mut space, &examples, self.seed, budget, &Threads { pool, progress, signals: &signals });
        let fitted = fitted.map_err(|unfit| match unfit {
            Unfit::TooFewRows(needed) => console.fail(&format!(
                "{} has {}, and at least {needed} are needed to fit {} and test that on some; add rows, or tune less",
                rows::name_of(path),
                count(examples.count, "row"),
                count(space.knobs().len(), "value"),
            )),
            Unfit::NoNumber(line) => {
                let message = "the table gives no finite number for this row, so there is no error to lower".to_owned();
                rows::stop_for(Error::Data { line, message }, path, console)
            }
        })?;
        if let Some(line) = fitted.outlier {
            console.remark(&format!(
                "note: line {line} has over half of the error that is left; see whether it is right"
            ))?;
        }
        let report = Report {
            space: &space,
            judge: "data",
            spent: (fitted.spent, "pass"),
            evidence: fitted.quality.map(|quality| evidence(program, &examples, &quality)),
            is_interrupted: signals.has_come(),
            found: fitted.values,
        };
        let drawing = || {
            let written = space.load(report.written()).unwrap_or_else(|| work.original.clone());
            plot::fit([program, &written.ir], &examples, path)
        };
        self.finish(work, &report, drawing, &signals, console)
    }

    /// Those that the rows are for.
    fn results(&self, program: &Program, console: &mut Console) -> Result<Vec<Id<Table>>, Stop> {
        let mut found: Vec<_> =
            self.tables.iter().chain(&self.name).map(|name| program.results_named(name)).collect();
        if found.is_empty() {
            found.push(crate::tools::draw::only_table(program));
        }
        let found: Result<Vec<_>, _> = found.into_iter().collect();
        let named = found
            .map_err(|finding| console.reject(&Diagnostics::new(vec![finding], &program.sources)))?
            .concat();
        let of_first = &program.tables[named[0]].results;
        if !named.iter().all(|id| of_first.contains(id)) {
            return Err(Stop::Usage(
                "rows of data are for one table, so name only one with `--table`".to_owned(),
            ));
        }
        Ok(of_first.iter().copied().filter(|id| named.contains(id)).collect())
    }
}

fn evidence(program: &Program, examples: &Examples, quality: &Quality) -> Evidence {
    let mut lines = Vec::new();
    for (target, &errors) in examples.targets.iter().zip(&quality.errors) {
        let name = result_heading(&program.tables[target.table]);
        lines.push(if target.is_symbolic {
            let right = errors.map(|wrong| ((1.0 - wrong.value) * quality.rows as f64).round() as usize);
            Line::of_counts("right in", name, right, quality.rows)
        } else {
            Line { what: "RMSE of", name, unit: Unit::Plain, measures: errors }
        });
    }
    Evidence::of_rows(quality.rows, examples.rows.len(), lines, quality.gain)
}

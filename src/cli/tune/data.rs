//! `btc tune --data`

use std::path::Path;

use indicatif::ProgressBar;
use rayon::ThreadPool;
use rayon::prelude::*;

use super::report::{Evidence, Line, Report, Unit};
use super::{Tune, Work};
use crate::base::diagnostic::Diagnostics;
use crate::base::words::{count, thousands};
use crate::cli::console::progress_bar;
use crate::cli::signals::Postponed;
use crate::cli::{Console, Stop, files, rows};
use crate::front::ir::{Id, Program, Table};
use crate::tools::draw::{Chart, Mark, Series};
use crate::tools::rows::{Error, result_heading};
use crate::tools::tune::fit::{Examples, MOST_ROWS, Quality, Unfit, Workers, fit};

const BUDGET: u64 = 6_000;

/// Of each result, in a drawing.
const MOST_DOTS: usize = 1_000;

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

        let (budget, signals) = (self.budget.unwrap_or(BUDGET), Postponed::new()?);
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
        let mut report = Report {
            space: &space,
            judge: "data",
            spent: (fitted.spent, "pass"),
            evidence: fitted.quality.map(|quality| evidence(program, &examples, &quality)),
            is_interrupted: signals.has_come(),
            chart: Chart {
                heading: Vec::new(),
                x_label: String::new(),
                y_label: String::new(),
                series: Vec::new(),
            },
            found: fitted.values,
        };
        if let Some(written) = space.load(report.written()) {
            report.chart = chart([program, &written.ir], &examples, path);
        }
        self.finish(work, &report, signals, console)
    }

    /// Those that the rows are for.
    fn results(&self, program: &Program, console: &mut Console) -> Result<Vec<Id<Table>>, Stop> {
        let mut found: Vec<_> =
            self.tables.iter().chain(&self.name).map(|name| program.results_named(name)).collect();
        if found.is_empty() {
            found.push(rows::only_table(program));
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

/// Results against what was wanted. For members, the share that is right of each.
fn chart(programs: [&Program; 2], examples: &Examples, path: &Path) -> Chart {
    let is_numeric = examples.targets.iter().any(|target| !target.is_symbolic);
    let (mut series, mut ends) = (Vec::new(), [f64::INFINITY, f64::NEG_INFINITY]);
    for (index, target) in examples.targets.iter().enumerate().filter(|(_, it)| it.is_symbolic != is_numeric)
    {
        let rows = &examples.rows[..examples.rows.len().min(if is_numeric { MOST_DOTS } else { MOST_ROWS })];
        for (program, when) in programs.into_iter().zip(["before", "after"]) {
            let pairs = rows.iter().zip(target.results(program, rows));
            let points: Vec<[f64; 2]> = pairs.map(|(row, result)| [row.wanted[index], result]).collect();
            ends = points.iter().fold(ends, |[low, high], [wanted, _]| [low.min(*wanted), high.max(*wanted)]);
            let points = if is_numeric { points } else { shares_right(&points) };
            let name = format!("{}, {when}", result_heading(&program.tables[target.table]));
            series.push(Series { name, mark: Mark::Dots, points, band: Vec::new() });
        }
    }
    if is_numeric {
        series.push(Series {
            name: "a perfect fit".into(),
            mark: Mark::Line,
            points: ends.map(|end| [end; 2]).into(),
            band: Vec::new(),
        });
    }
    let heading = vec![format!("The fit to {}", rows::name_of(path))];
    Chart {
        heading,
        x_label: "wanted".into(),
        y_label: if is_numeric { "result" } else { "share that is right" }.into(),
        series,
    }
}

fn shares_right(points: &[[f64; 2]]) -> Vec<[f64; 2]> {
    let mut points = points.to_vec();
    points.sort_by(|a, b| a[0].total_cmp(&b[0]));
    let share = |rows: &[[f64; 2]]| {
        rows.iter().filter(|[wanted, result]| wanted == result).count() as f64 / rows.len() as f64
    };
    points.chunk_by(|a, b| a[0] == b[0]).map(|rows| [rows[0][0], share(rows)]).collect()
}

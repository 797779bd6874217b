//! `btc run`

mod classes;
mod fights;
mod figures;
mod profile;
pub mod rows;
mod series;
mod sweep;
mod sweep_report;
mod values;

use std::io;
use std::path::PathBuf;

use clap::{ValueEnum, ValueHint, value_parser};
pub use fights::Fights;
use rayon::prelude::*;
use sweep::{Sweep, Variant};
use sweep_report::SweepReport;

use super::console::{progress_bar, unless_rejected};
use super::fighter::Fighter;
use super::jobs::Jobs;
use super::output::{self, Output};
use super::settings::Settings;
use super::{Console, Format, Stop, live, scenario};
use crate::arena::replay::{self, TooLarge};
use crate::arena::report::{Conditions, Report};
use crate::battle::tally::Tally;
use crate::tools::page;

/// Fights battles between two trees, and reports who won and how
///
/// `--set` is for the first team only, so that a tree can fight itself with another value.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  btc run trees/kiting.bt --vs trees/fuzzy.bt --battles 1000\n  \
                        btc run soldier.bt --profile\n  \
                        btc run threshold --sweep nerve=0.1..0.6 --plot nerve.svg")]
pub struct Run {
    /// The file whose `main` tree leads each soldier of the first team, or a bundled soldier such as `fuzzy`
    #[arg(value_hint = ValueHint::FilePath)]
    tree: Fighter,
    /// The second team's file, or a bundled soldier [default: the built-in attack-only tree]
    #[arg(long, value_name = "TREE", value_hint = ValueHint::FilePath)]
    vs: Option<Fighter>,
    /// How many battles to fight
    #[arg(long, value_name = "N", default_value_t = 50, allow_negative_numbers = true)]
    #[arg(value_parser = value_parser!(u32).range(1..=1_000_000_000))]
    battles: u32,
    /// The first battle's seed; each later battle's is one more
    #[arg(long, value_name = "S", default_value_t = 0, allow_negative_numbers = true)]
    seed: u64,
    /// Show the battle of `--seed` live in the terminal, reloading each tree when it is saved
    #[arg(long, conflicts_with = "battles")]
    watch: bool,
    #[command(flatten)]
    jobs: Jobs,
    /// A TOML file that changes the teams, the field, the classes or the clock
    #[arg(long, value_name = "FILE")]
    scenario: Option<PathBuf>,
    /// How to write the report, or the diagnostics
    #[arg(long, value_enum, default_value_t)]
    format: Style,
    /// Fights only the battle of `--seed`, and writes it as a debugger page; `-` is standard output
    #[arg(long, value_name = "FILE.html", conflicts_with_all = ["battles", "watch"], value_parser = output::page)]
    replay: Option<Output>,
    /// Also say where the first tree's soldiers spent their ticks and fell, and how each class did
    #[arg(long, conflicts_with_all = ["watch", "replay"])]
    profile: bool,
    /// Also write each team's figures, update by update; `-` is standard output
    #[arg(long, value_name = "FILE.csv", conflicts_with_all = ["watch", "replay"], value_parser = output::rows)]
    series: Option<Output>,
    /// Fight the same battles at several values of a setting: `sight=2..20`, `sight=2,4,8`, or `sight` for its whole range
    #[arg(long, value_name = "NAME[=VALUES]", value_parser = values::request)]
    #[arg(conflicts_with_all = ["watch", "replay", "profile", "series"])]
    sweep: Option<values::Request>,
    /// From one value of the sweep's range to the next [default: a round step, for about ten values]
    #[arg(long, requires = "sweep", allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["watch", "replay", "profile", "series"])]
    step: Option<String>,
    /// Also draw the sweep; `-` is standard output
    #[arg(long, value_name = "FILE.svg", requires = "sweep", value_parser = output::drawing)]
    #[arg(conflicts_with_all = ["watch", "replay", "profile", "series"])]
    plot: Option<Output>,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
enum Style {
    /// For people
    #[default]
    Human,
    /// For programs, on standard output
    Json,
    /// A row for each battle, or for each value of a sweep
    Csv,
}

impl Run {
    pub fn run(&self, console: &mut Console) -> Result<(), Stop> {
        console.format = if self.format == Style::Json { Format::Json } else { Format::Human };
        // All three are read before any stops the command, so that their mistakes show together.
        let opponent = self.vs.clone().unwrap_or_else(Fighter::default_opponent);
        let first = unless_rejected(self.tree.link(&self.settings, console))?;
        let second = unless_rejected(opponent.link(&Settings::default(), console))?;
        let scenario = unless_rejected(scenario::load(self.scenario.as_deref(), console))?;
        let (Some(first), Some(second), Some(scenario)) = (first, second, scenario) else {
            return Err(Stop::Rejected);
        };

        if let Some(output) = self.output() {
            let sources = [&first, &second].into_iter().flat_map(|tree| &tree.compiled.program.sources.files);
            output
                .spare(sources.filter_map(|source| source.path.as_deref()).chain(self.scenario.as_deref()))?;
            output.reserve(console);
        }
        self.refuse_what_rows_leave_out(console)?;
        let conditions = Conditions {
            trees: [&self.tree, &opponent].map(Fighter::name),
            seed: self.seed,
            scenario: &scenario,
            scenario_file: self.scenario.as_deref(),
            settings: &self.settings.values,
        };
        let fights =
            Fights { scenario: &scenario, trees: [&first, &second], seed: self.seed, battles: self.battles };
        let teams = page::team_labels([&self.tree.path, &opponent.path]);
        if let Some(request) = &self.sweep {
            let (step, program) = (self.step.as_deref(), &first.compiled.program);
            let sweep = Sweep::new(request, step, (&self.tree, &self.settings), program, console)?;
            return self.fight_sweep(&sweep, fights, conditions, teams, console);
        }
        if self.profile || self.series.is_some() || self.format == Style::Csv {
            return figures::report(self, fights, conditions, console);
        }

        let tally = if self.watch {
            let trees =
                [(first, &self.tree, self.settings.clone()), (second, &opponent, Settings::default())];
            let Some(tally) = live::watch(&scenario, trees, self.seed, console)? else { return Ok(()) };
            tally
        } else if let Some(output) = &self.replay {
            let (html, tally) = record(fights, &teams)?;
            output.write(html.as_bytes(), console)?;
            tally
        } else {
            let progress = progress_bar(self.battles.into(), "battles");
            self.jobs.pool(self.battles as usize)?.install(|| fights.tally(&progress))
        };
        let report = Report { conditions, tally };
        match console.format {
            Format::Human => console.print(&report.text())?,
            Format::Json => console.print_json(&report.json())?,
        }
        self.replay.iter().try_for_each(|output| output.announce(console))
    }

    /// No run has two.
    fn output(&self) -> Option<&Output> {
        self.replay.as_ref().or(self.series.as_ref()).or(self.plot.as_ref())
    }

    fn refuse_what_rows_leave_out(&self, console: &Console) -> Result<(), Stop> {
        let why = if self.format != Style::Csv {
            return Ok(());
        } else if self.profile {
            "has no place for `--profile`; use `--format json`"
        } else if self.watch || self.replay.is_some() {
            "cannot be used with `--watch` or `--replay`; `--battles 1` gives that battle's row"
        } else if console.is_output_taken {
            "takes standard output; name a file for the other output"
        } else {
            return Ok(());
        };
        Err(Stop::Usage(format!("`--format csv` {why}")))
    }

    fn fight_sweep(
        &self,
        sweep: &Sweep,
        fights: Fights<'_>,
        conditions: Conditions<'_>,
        teams: [String; 2],
        console: &mut Console,
    ) -> Result<(), Stop> {
        let battles = sweep.variants.len().saturating_mul(self.battles as usize);
        let (pool, progress) = (self.jobs.pool(battles)?, progress_bar(battles as u64, "battles"));
        let tally =
            |variant: &Variant| Fights { trees: [&variant.tree, fights.trees[1]], ..fights }.tally(&progress);
        let tallies = pool.install(|| sweep.variants.par_iter().map(tally).collect());
        drop(progress);
        let report = SweepReport { conditions, sweep, tallies };
        match self.format {
            Style::Human => console.print(&report.text())?,
            Style::Json => console.print_json(&report.json())?,
            Style::Csv => console.send(io::stdout(), &report.csv()?)?,
        }
        let Some(output) = &self.plot else { return Ok(()) };
        self.write(output, report.svg(teams).as_bytes(), console)
    }

    /// After the report, which a file that cannot be written then does not cost.
    fn write(&self, output: &Output, contents: &[u8], console: &mut Console) -> Result<(), Stop> {
        output.write(contents, console)?;
        if self.format == Style::Human { output.announce(console) } else { Ok(()) }
    }
}

/// The page of the first battle, and its result.
fn record(fights: Fights<'_>, teams: &[String; 2]) -> Result<(String, Tally), Stop> {
    let bar = progress_bar(0, "updates");
    let progress = |done: u32, all: u32| {
        bar.set_length(all.into());
        bar.set_position(done.into());
    };
    let refuse = |TooLarge { limit, updates_that_fit }| {
        Stop::Usage(format!(
            "this battle is too large to record: it takes over {limit}; \
             set `max_updates = {updates_that_fit}` in the scenario, or make the teams smaller"
        ))
    };
    replay::record(fights.scenario, fights.trees, teams, fights.seed, progress).map_err(refuse)
}

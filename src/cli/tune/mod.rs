//! `btc tune`

pub mod battles;
mod command;
mod data;
mod destination;
mod plot;
mod report;
mod score;
mod scored;

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{ArgGroup, ValueHint, value_parser};
use destination::Destination;
use report::Report;

use super::fighter::Fighter;
use super::jobs::Jobs;
use super::output::{self, Output};
use super::settings::Settings;
use super::signals::Postponed;
use super::{Console, Format, Stop, write};
use crate::host::{Program, ProgramBuilder};
use crate::tools::tune::search::BUDGETS;
use crate::tools::tune::{Space, Wish};

/// Searches for better settings and rules, and writes the same file with those in it
///
/// The judge is battles, rows of data, or any program. Before and after are measured on seeds or rows that
/// the search never saw. Ctrl-C writes the best so far.
#[derive(clap::Args)]
#[command(group(ArgGroup::new("judge").required(true)))]
#[command(after_help = "Examples:
  btc tune soldier.bt -o better.bt --table stance --vs fuzzy --vs threshold
  btc tune tipper.bt -o fitted.bt --table tip --data tips.csv
  btc tune guard.bt -o better.bt --setting sight --command python3 play.py")]
pub struct Tune {
    /// The `.bt` file, or a bundled soldier such as `fuzzy`
    #[arg(value_hint = ValueHint::FilePath)]
    file: Fighter,
    /// The `.bt` file to write
    #[arg(short, long, value_name = "OUT.bt")]
    output: PathBuf,
    /// Replace that file if it exists. It may be FILE itself
    #[arg(long)]
    force: bool,
    /// Tune this setting; repeat it for several [default, if nothing is named: all that have a range]
    #[arg(long = "setting", value_name = "NAME")]
    settings: Vec<String>,
    /// Tune this table's outcomes, their numbers, its written weights and its scales; repeat it for several
    #[arg(long = "table", value_name = "NAME")]
    tables: Vec<String>,
    /// Try only what keeps the file's tests passing
    #[arg(long)]
    keep_tests: bool,
    /// The same seed gives the same file
    #[arg(long, value_name = "N", default_value_t = 0, allow_negative_numbers = true)]
    seed: u64,
    /// The most battles, runs of the program, or passes over the rows [default: 72,000; 2,000; 3,000 or more]
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = value_parser!(u64).range(BUDGETS))]
    budget: Option<u64>,
    #[command(flatten)]
    jobs: Jobs,
    /// Draw the progress, or the fit
    #[arg(long, value_name = "FILE.svg", value_parser = output::drawing)]
    plot: Option<Output>,
    /// How to write the report, or the diagnostics
    #[arg(long, value_enum, default_value_t)]
    format: Format,

    /// Win more battles against these trees: files, or bundled soldiers
    #[arg(long, value_name = "TREE", num_args = 1.., group = "judge", help_heading = "Judges", value_hint = ValueHint::FilePath)]
    vs: Vec<Fighter>,
    /// With `--vs`: a TOML file that changes the battle
    #[arg(long, value_name = "FILE", conflicts_with_all = ["data", "command"], help_heading = "Judges")]
    scenario: Option<PathBuf>,
    /// Fit a table to these rows, which have the wanted results by name or in the last columns
    #[arg(long, value_name = "ROWS.csv", group = "judge", help_heading = "Judges")]
    data: Option<PathBuf>,
    /// With `--data` and no `--table`: the table that the rows are for, if the file has several
    #[arg(long, value_name = "TABLE", conflicts_with_all = ["vs", "command", "tables"], help_heading = "Judges")]
    name: Option<String>,
    /// Raise the last number that this program prints. It also gets a candidate's path and a seed. Put it last
    #[arg(long, value_name = "PROGRAM", num_args = 1.., allow_hyphen_values = true, group = "judge", help_heading = "Judges")]
    #[arg(value_hint = ValueHint::CommandName)]
    command: Vec<OsString>,
    /// With `--command`: how long one run may take
    #[arg(long, value_name = "SECONDS", default_value_t = 60, conflicts_with_all = ["vs", "data"], help_heading = "Judges")]
    #[arg(allow_negative_numbers = true, value_parser = value_parser!(u32).range(1..))]
    timeout: u32,
}

/// What every judge starts from.
struct Work<'a> {
    programs: &'a ProgramBuilder<'static>,
    original: Program,
    destination: Destination,
}

impl Tune {
    pub fn run(&self, console: &mut Console) -> Result<(), Stop> {
        console.format = self.format;
        let programs = self.file.programs(&Settings::default());
        let original = self.file.load(&Settings::default(), console)?;
        let destination = Destination::new(&self.file, &original, &self.output, self.force)?;
        if let Some(plot) = &self.plot {
            plot.spare(original.files().chain(self.data.as_deref()).chain(self.scenario.as_deref()))?;
            plot.reserve(console);
            plot.is_file().then(|| write::probe(&plot.path)).transpose()?;
        }
        let work = Work { programs: &programs, original, destination };
        match &self.data {
            Some(rows) => self.fit(rows, &work, console),
            None if self.command.is_empty() => self.by_battles(&work, console),
            None => self.by_command(&work, console),
        }
    }

    fn wish(&self) -> Wish {
        let (settings, tables) = (self.settings.clone(), self.tables.clone());
        Wish { settings, tables, spares_other_tables: self.data.is_some(), keeps_tests: self.keep_tests }
    }

    fn space<'a>(&'a self, work: &'a Work, wish: &Wish, console: &mut Console) -> Result<Space<'a>, Stop> {
        let space = Space::new(work.programs, &self.file.path, work.original.clone(), wish);
        let space = space.map_err(|errors| console.reject(&errors))?;
        space.found.notes.iter().try_for_each(|note| console.remark(&format!("note: {note}")))?;
        Ok(space)
    }

    /// `_signals` puts off Ctrl-C until all is written and said.
    fn finish(
        &self,
        work: &Work,
        report: &Report,
        drawing: impl FnOnce() -> String,
        _signals: &Postponed,
        console: &mut Console,
    ) -> Result<(), Stop> {
        work.destination.write(&report.space.text(report.written()), console)?;
        match self.format {
            Format::Human => console.print(&report.text(&self.output))?,
            Format::Json => console.print_json(&report.json(self))?,
        }
        let Some(plot) = &self.plot else { return Ok(()) };
        plot.write_page(&drawing(), console)
    }
}

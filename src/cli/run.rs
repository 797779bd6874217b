//! `btc run`

use std::path::PathBuf;

use clap::{ValueHint, value_parser};
use rayon::prelude::*;

use super::console::{progress_bar, unless_rejected};
use super::fighter::Fighter;
use super::jobs::Jobs;
use super::output::Output;
use super::report::Report;
use super::settings::Settings;
use super::{Console, Format, Stop, live, replay, scenario};
use crate::battle::fight;
use crate::battle::leaves::Tree;
use crate::battle::scenario::Scenario;
use crate::battle::tally::Tally;
use crate::tools::page;

/// Fights battles between two trees, and reports who won and how
///
/// `--set` is for the first team only, so that a tree can fight itself with another value.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  btc run trees/kiting.bt --vs trees/fuzzy.bt --battles 1000")]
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
    format: Format,
    /// Fights only the battle of `--seed`, and writes it as a debugger page; `-` is standard output
    #[arg(long, value_name = "FILE.html", conflicts_with_all = ["battles", "watch"], value_parser = super::output::page)]
    replay: Option<Output>,
    #[command(flatten)]
    settings: Settings,
}

impl Run {
    pub fn run(&self, console: &mut Console) -> Result<(), Stop> {
        console.format = self.format;
        // All three are read before any stops the command, so that their mistakes show together.
        let opponent = self.vs.clone().unwrap_or_else(Fighter::default_opponent);
        let first = unless_rejected(self.tree.link(&self.settings, console))?;
        let second = unless_rejected(opponent.link(&Settings::default(), console))?;
        let scenario = unless_rejected(scenario::load(self.scenario.as_deref(), console))?;
        let (Some(first), Some(second), Some(scenario)) = (first, second, scenario) else {
            return Err(Stop::Rejected);
        };

        let trees = [&self.tree, &opponent].map(Fighter::name);
        let tally = if self.watch {
            let trees =
                [(first, &self.tree, self.settings.clone()), (second, &opponent, Settings::default())];
            let Some(tally) = live::watch(&scenario, trees, self.seed, console)? else { return Ok(()) };
            tally
        } else if let Some(output) = &self.replay {
            let sources = [&first, &second].into_iter().flat_map(|tree| &tree.compiled.program.sources.files);
            output
                .spare(sources.filter_map(|source| source.path.as_deref()).chain(self.scenario.as_deref()))?;
            let teams = page::team_labels([&self.tree.path, &opponent.path]);
            let (html, tally) = replay::record(&scenario, [&first, &second], &teams, self.seed)?;
            output.write(html.as_bytes(), console)?;
            tally
        } else {
            self.fight_all(&scenario, [&first, &second])?
        };
        let report = Report { trees, seed: self.seed, tally, scenario };
        match self.format {
            Format::Human => console.print(&report.text())?,
            Format::Json => console.print_json(&report.json())?,
        }
        self.replay.iter().try_for_each(|output| output.announce(console))
    }

    fn fight_all(&self, scenario: &Scenario, trees: [&Tree; 2]) -> Result<Tally, Stop> {
        let pool = self.jobs.pool(self.battles as usize)?;
        let progress = progress_bar(self.battles.into(), "battles");
        let add_battle = |tally: Tally, number: u32| {
            let battle = fight(scenario, trees, self.seed.wrapping_add(number.into()));
            progress.inc(1);
            tally.with(&battle)
        };
        let tallies = (0..self.battles).into_par_iter().fold(Tally::default, add_battle);
        Ok(pool.install(|| tallies.reduce(Tally::default, Tally::merge)))
    }
}

//! `btc league`

mod json;
mod text;

use std::path::PathBuf;

use clap::{ValueHint, value_parser};
use rayon::prelude::*;

use super::console::{progress_bar, unless_rejected};
use super::fighter::{Fighter, link_all};
use super::jobs::Jobs;
use super::run::Fights;
use super::settings::Settings;
use super::{Console, Format, Stop, scenario};
use crate::battle::league::{self, Match};
use crate::battle::leaves::Tree;
use crate::battle::scenario::Scenario;
use crate::battle::tally::Tally;

/// The battles and the table grow with the square of this.
const MOST_TREES: usize = 100;

/// Fights every pair of trees from both sides, and ranks them
///
/// With one tree, it meets the bundled soldiers. With none, they meet each other.
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  btc league soldier.bt\n  btc league bold.bt timid.bt fuzzy --battles 500"
)]
pub struct League {
    /// Up to 100 files, or bundled soldiers such as `fuzzy`
    #[arg(value_name = "TREE", value_hint = ValueHint::FilePath)]
    trees: Vec<Fighter>,
    /// How many battles each pair fights from each side, so twice as many in all
    #[arg(long, value_name = "N", default_value_t = 50, allow_negative_numbers = true)]
    #[arg(value_parser = value_parser!(u32).range(1..=1_000_000_000))]
    battles: u32,
    /// The first battle's seed; each later battle's is one more
    #[arg(long, value_name = "S", default_value_t = 0, allow_negative_numbers = true)]
    seed: u64,
    #[command(flatten)]
    jobs: Jobs,
    /// A TOML file that changes the teams, the field, the classes or the clock
    #[arg(long, value_name = "FILE")]
    scenario: Option<PathBuf>,
    /// Also list each side's result, with the seed that gives it again in `btc run`
    #[arg(long)]
    matches: bool,
    /// How to write the report, or the diagnostics
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

/// What the reports are made from.
struct Results<'a> {
    asked: &'a League,
    fighters: Vec<Fighter>,
    league: league::League,
}

impl League {
    pub fn run(&self, console: &mut Console) -> Result<(), Stop> {
        console.format = self.format;
        let fighters = self.fighters(console)?;
        let trees = unless_rejected(link_all(&fighters, console))?;
        let scenario = unless_rejected(scenario::load(self.scenario.as_deref(), console))?;
        let (Some(trees), Some(scenario)) = (trees, scenario) else { return Err(Stop::Rejected) };

        let league = league::League::new(trees.len(), self.fight_all(&scenario, &trees)?);
        let results = Results { asked: self, fighters, league };
        match self.format {
            Format::Human => console.print(&results.text()),
            Format::Json => console.print_json(&results.json()),
        }
    }

    /// Each once, since a pattern such as `best.bt *.bt` names one twice.
    fn fighters(&self, console: &mut Console) -> Result<Vec<Fighter>, Stop> {
        if self.trees.len() > MOST_TREES {
            let given = self.trees.len();
            return Err(Stop::Usage(format!(
                "a league takes at most {MOST_TREES} trees, and these are {given}"
            )));
        }
        let is_open = self.trees.len() < 2;
        let mut fighters: Vec<Fighter> = if is_open { Fighter::all_bundled().collect() } else { Vec::new() };
        for fighter in &self.trees {
            match fighters.iter().find(|earlier| earlier.is_same_as(fighter)) {
                None => fighters.push(fighter.clone()),
                // For the note that a file of nearly that name may have been meant.
                Some(_) if is_open => _ = fighter.load(&Settings::default(), console)?,
                Some(earlier) => {
                    let (name, earlier) = (fighter.name(), earlier.name());
                    console.remark(&format!("note: `{name}` is in the league already, as `{earlier}`"))?;
                }
            }
        }
        if let [only] = &fighters[..] {
            return Err(Stop::Usage(format!(
                "a league needs two different trees; to fight one against itself, use `btc run {0} --vs {0}`",
                only.name()
            )));
        }
        Ok(fighters)
    }

    fn fight_all(&self, scenario: &Scenario, trees: &[Tree]) -> Result<Vec<(Match, Tally)>, Stop> {
        let matches = league::schedule(trees.len(), self.battles, self.seed);
        let pool = self.jobs.pool(matches.len().saturating_mul(self.battles as usize))?;
        let progress = progress_bar(matches.len() as u64 * u64::from(self.battles), "battles");
        let play = |played: Match| {
            let trees = played.trees.map(|index| &trees[index]);
            (played, Fights { scenario, trees, seed: played.seed, battles: self.battles }.tally(&progress))
        };
        Ok(pool.install(|| matches.into_par_iter().map(play).collect()))
    }
}

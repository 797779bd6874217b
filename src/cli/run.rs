//! `btc run`

use std::collections::HashSet;
use std::num::NonZero;
use std::path::{Path, PathBuf};

use clap::value_parser;
use rayon::prelude::*;

use super::console::progress_bar;
use super::output::Output;
use super::report::Report;
use super::settings::Settings;
use super::{Console, Format, Stop, files, live, load_to_run, programs, replay, scenario};
use crate::base::diagnostic::{Code, Diagnostics, Finding};
use crate::base::source::Span;
use crate::base::words::all_of;
use crate::battle::fight;
use crate::battle::leaves::{self, Tree};
use crate::battle::scenario::Scenario;
use crate::battle::tally::Tally;
use crate::front::ir;
use crate::front::load::MemoryLoader;
use crate::tools::page;

/// The default opponent, and how reports name it.
const BUILT_IN: &str = include_str!("../../trees/attack_only.bt");
pub const BUILT_IN_NAME: &str = "<attack-only>";

const ONLY_THE_BATTLE: &str = "`btc run` fights the bundled battle, whose leaves come from `import battle`; \
                               to try a tree with leaves of your own, write tests and use `btc test`";

/// Fights battles between two trees, and reports who won and how
///
/// `--set` is for the first team only, so that a tree can fight itself with another value.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  btc run trees/kiting.bt --vs trees/fuzzy.bt --battles 1000")]
pub struct Run {
    /// The file whose `main` tree leads each soldier of the first team
    tree: PathBuf,
    /// The second team's file [default: the built-in attack-only tree]
    #[arg(long, value_name = "TREE")]
    vs: Option<PathBuf>,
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
    /// How many threads to use, which never changes the result [default: one a core]
    #[arg(long, value_name = "J", allow_negative_numbers = true, value_parser = value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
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
        let first = unless_rejected(link(Some(&self.tree), &self.settings, console))?;
        let second = unless_rejected(link(self.vs.as_deref(), &Settings::default(), console))?;
        let scenario = unless_rejected(match &self.scenario {
            Some(path) => scenario::load(path, console),
            None => Ok(Scenario::default()),
        })?;
        let (Some(first), Some(second), Some(scenario)) = (first, second, scenario) else {
            return Err(Stop::Rejected);
        };

        let opponent = self.vs.as_deref().unwrap_or(Path::new(BUILT_IN_NAME));
        let trees = [&self.tree, opponent].map(|path| path.display().to_string());
        let tally = if self.watch {
            let trees = [
                (first, Some(&*self.tree), self.settings.clone()),
                (second, self.vs.as_deref(), Settings::default()),
            ];
            let Some(tally) = live::watch(&scenario, trees, self.seed, console)? else { return Ok(()) };
            tally
        } else if let Some(output) = &self.replay {
            let sources = [&first, &second].into_iter().flat_map(|tree| &tree.compiled.program.sources.files);
            output
                .spare(sources.filter_map(|source| source.path.as_deref()).chain(self.scenario.as_deref()))?;
            let teams = page::team_labels([&self.tree, opponent]);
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
        let cores = || std::thread::available_parallelism().map_or(1, NonZero::get);
        let jobs = self.jobs.map_or_else(cores, usize::from).min(self.battles as usize);
        let pool = (rayon::ThreadPoolBuilder::new().num_threads(jobs).build()).map_err(|error| {
            Stop::Usage(format!("cannot start {jobs} threads: {error}; try fewer `--jobs`"))
        })?;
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

/// With no path, the built-in opponent.
fn link(path: Option<&Path>, settings: &Settings, console: &mut Console) -> Result<Tree, Stop> {
    let program = match path {
        Some(path) => {
            files::require_file(path)?;
            load_to_run(&settings.programs(), path, console)?.ok_or(Stop::Rejected)?
        }
        None => (programs().loader(MemoryLoader::new().file(BUILT_IN_NAME, BUILT_IN)).load(BUILT_IN_NAME))
            .map_err(|errors| console.reject(&errors))?,
    };
    let errors = match leaves::host().link(&program, "main") {
        Ok(tree) => return Ok(tree),
        Err(errors) => errors,
    };
    // A program that reads the JSON can have them all.
    if console.format == Format::Human
        && let Some(finding) = for_another_game(&program.ir, &errors)
    {
        return Err(console.reject(&Diagnostics::new(vec![finding], &program.ir.sources)));
    }
    let stop = console.reject(&errors);
    if errors.iter().any(|error| error.code() == "link") {
        console.remark(&format!("note: {ONLY_THE_BATTLE}"))?;
    }
    Err(stop)
}

/// One error in place of many, if more leaves do not fit than slips would explain.
fn for_another_game(program: &ir::Program, errors: &Diagnostics) -> Option<Finding> {
    let blamed: HashSet<Span> = errors.iter().map(|error| error.finding.span).collect();
    let names = program.leaves.iter().map(|(_, leaf)| &leaf.name);
    let foreign: Vec<&ir::Named> = names.filter(|name| blamed.contains(&name.span)).collect();
    let [first, _, _, ..] = foreign[..] else { return None };
    let message =
        format!("this tree does not fit the bundled battle, which has nothing to match {}", all_of(&foreign));
    Some(Finding::new(Code::Link, first.span, message).label("the first of them").help(ONLY_THE_BATTLE))
}

fn unless_rejected<T>(result: Result<T, Stop>) -> Result<Option<T>, Stop> {
    match result {
        Err(Stop::Rejected) => Ok(None),
        other => other.map(Some),
    }
}

//! `btc prove`

mod files;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use indicatif::{ProgressBar, ProgressStyle};

use super::in_order::InOrder;
use super::output::Output;
use super::settings::{self, Settings};
use super::test::story;
use super::{Console, Format, Stop, watching};
use crate::base::diagnostic::Diagnostics;
use crate::base::words::{count, excerpt_of, printable, thousands};
use crate::front::ir::{Program, Proof};
use crate::host::program::batch::{Batch, Names};
use crate::tools::page::{self, Chapter, MOST_SHOTS};
use crate::tools::prove::{self, Budget, Counterexample, Outcome, Progress};

/// Of a counterexample's test.
const LINES_PRINTED: usize = 60;

/// Decides `prove` blocks, for every run of a tree
#[derive(clap::Args)]
#[command(after_help = "Example:\n  btc prove trees --tests counterexamples --replay first.html")]
pub struct Prove {
    /// Files, or folders to search for `.bt` files
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Decide only the blocks whose names contain this, in any letter case
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Write each block's shortest counterexample into this folder, as a file for `btc test`
    #[arg(long, value_name = "DIR")]
    tests: Option<PathBuf>,
    /// Write the first counterexample as a debugger page; `-` is standard output
    #[arg(long, value_name = "FILE.html", value_parser = super::output::page)]
    replay: Option<Output>,
    /// The most work for one block, in steps of about an instruction
    #[arg(long, value_name = "N", default_value_t = Budget::USUAL.steps, value_parser = clap::value_parser!(u64).range(1..))]
    steps: u64,
    /// The most memory for one block's states, in MiB
    #[arg(long, value_name = "MIB", default_value_t = Budget::USUAL.bytes >> 20, value_parser = clap::value_parser!(u64).range(1..=1 << 30))]
    memory: u64,
    /// How long a list that a `for` or `best` goes through can be
    #[arg(long, value_name = "N", default_value_t = Budget::USUAL.list_length, value_parser = clap::value_parser!(u64).range(1..=10_000))]
    lists: u64,
    /// Decide them again whenever one of the files, or one that they import, is saved
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    settings: Settings,
    /// How to write the verdicts
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

/// Of all files so far.
#[derive(Default)]
struct Totals {
    verdicts: BTreeMap<&'static str, usize>,
    chosen: usize,
    skipped: usize,
    /// Files with errors.
    unsound: usize,
    page: Option<String>,
}

/// A file with `prove` blocks, and those of the `--set` values that it takes.
struct Subject<'a> {
    path: &'a Path,
    settings: Settings,
}

impl Prove {
    pub fn run(&self, console: &mut Console) -> Result<(), Stop> {
        if let Some(output) = &self.replay {
            output.spare([])?;
        }
        watching::over_files(&self.paths, self.watch, console, |files, read, console| {
            self.prove(files, read, console)
        })
    }

    fn prove(&self, files: &[PathBuf], read: &mut Vec<PathBuf>, console: &mut Console) -> Result<(), Stop> {
        console.format = self.format;
        self.replay.iter().for_each(|output| output.reserve(console));
        let mut totals = Totals::default();
        let subjects = self.check(files, read, &mut totals, console)?;
        if let Some(output) = &self.replay {
            output.spare(read.iter().map(PathBuf::as_path))?;
        }
        for subject in subjects {
            // Alone, so that no verdict depends on which other files are named.
            let program =
                subject.settings.programs().load(subject.path).map_err(|errors| console.reject(&errors))?.ir;
            for proof in &program.proofs {
                if proof.name.text.to_lowercase().contains(&self.filter()) {
                    totals.chosen += 1;
                    self.decide(&subject, &program, proof, &mut totals, console)?;
                } else {
                    totals.skipped += 1;
                }
            }
        }
        self.sum_up(&totals, console)
    }

    /// Gives the files that have blocks, and no errors.
    fn check<'a>(
        &self,
        files: &'a [PathBuf],
        read: &mut Vec<PathBuf>,
        totals: &mut Totals,
        console: &mut Console,
    ) -> Result<Vec<Subject<'a>>, Stop> {
        let (programs, mut checked, mut subjects) = (self.settings.programs(), InOrder::new(), Vec::new());
        let mut batches = programs.batches(files, Names::Skipped);
        for Batch { program, members, paths, .. } in &mut batches {
            read.extend(paths);
            let is_sound = members[0].error.is_none();
            let with_proofs =
                foldhash::HashSet::from_iter(program.proofs.iter().map(|proof| proof.name.span.file));
            let mut settings = self.settings.clone();
            settings
                .values
                .retain(|(name, _)| program.find(&program.settings, name, |it| &it.name).is_some());
            for member in members {
                totals.unsound += usize::from(!is_sound);
                let subject = (is_sound && with_proofs.contains(&member.file))
                    .then(|| Subject { path: &files[member.position], settings: settings.clone() });
                for (diagnostics, subject) in checked.put(member.position, (member.diagnostics, subject)) {
                    console.report_aside(&diagnostics)?;
                    subjects.extend(subject);
                }
            }
        }
        settings::require_all_taken(&batches)?;
        Ok(subjects)
    }

    fn decide(
        &self,
        subject: &Subject,
        program: &Program,
        proof: &Proof,
        totals: &mut Totals,
        console: &mut Console,
    ) -> Result<(), Stop> {
        let budget = Budget { steps: self.steps, bytes: self.memory << 20, list_length: self.lists };
        let (name, bar) = (printable(&excerpt_of(&proof.name.text, 200)), progress_bar(self.steps));
        let mut report = |Progress { steps, states, ticks }| {
            bar.set_message(format!(
                "{} states, tick {}: {name}",
                thousands(states as u64),
                thousands(ticks as u64)
            ));
            bar.set_position(steps);
        };
        let outcome = prove::prove(program, proof, budget, &mut report);
        drop(bar);
        let outcome = match outcome {
            Ok(outcome) => outcome,
            Err(finding) => return console.report(&Diagnostics::new(vec![finding], &program.sources)),
        };
        *totals.verdicts.entry(outcome.decisive().1.word()).or_default() += 1;
        let finding = outcome.finding();
        console.has_failed |= finding.is_some();
        match (self.format, finding) {
            (Format::Json, _) => console.print_json(&outcome.json(&program.sources))?,
            (Format::Human, None) => console.print(&format!("holds: \"{name}\" ({})", outcome.extent()))?,
            (Format::Human, Some(finding)) => {
                console.report(&Diagnostics::new(vec![finding], &program.sources))?
            }
        }
        match outcome.counterexample() {
            Some(counterexample) => self.show(subject, &outcome, counterexample, totals, console),
            None => Ok(()),
        }
    }

    fn show(
        &self,
        subject: &Subject,
        outcome: &Outcome,
        counterexample: &Counterexample,
        totals: &mut Totals,
        console: &mut Console,
    ) -> Result<(), Stop> {
        let (programs, name) = (subject.settings.programs(), &outcome.proof.name.text);
        let wants_page = self.replay.is_some() && totals.page.is_none();
        let most = if wants_page { MOST_SHOTS } else { story::SHOTS_OF_FAILURE };
        let told = counterexample.record(&programs, subject.path, most, |sources, test, recording| {
            if wants_page {
                let chapter = Chapter::new(sources, test, recording, 0);
                totals.page =
                    Some(page::of_counterexamples(vec![(page::label(subject.path), chapter)]).html());
            }
            story::of_ticks(recording)
        });
        if self.format == Format::Human {
            console.remark(&format!("the counterexample, as a test:\n{}", indented(&counterexample.test)))?;
            told.iter().try_for_each(|told| console.remark(&format!("what happens in it:{told}\n")))?;
        }
        match (told, &self.tests) {
            (None, _) => console.remark(&format!(
                "note: the counterexample of \"{}\" is no test that this file can run; a name that it needs may be hidden there",
                excerpt_of(name, 200)
            )),
            (Some(_), Some(folder)) => {
                let path = files::write(folder, subject, name, &counterexample.test)?;
                Output::named(&path).announce(console)
            }
            (Some(_), None) => Ok(()),
        }
    }

    fn sum_up(&self, totals: &Totals, console: &mut Console) -> Result<(), Stop> {
        if totals.unsound > 0 {
            console.remark(&format!(
                "note: the blocks of {} with errors were not decided",
                count(totals.unsound, "file")
            ))?;
        } else if totals.chosen == 0 {
            console.has_failed = true;
            console.remark(&match totals.skipped {
                0 => "error: there is no `prove` block here; an import's blocks count only if its file is named too".into(),
                skipped => format!("error: of {}, none has a name that contains `{}`", count(skipped, "block"), self.filter()),
            })?;
        }
        if self.format == Format::Human {
            let [held, broken, unknown] =
                ["holds", "broken", "unknown"].map(|it| totals.verdicts.get(it).copied().unwrap_or(0));
            console.print(&format!("{held} proved, {broken} broken, {unknown} unknown"))?;
        }
        match (&self.replay, &totals.page) {
            (Some(output), Some(html)) => output.write_page(html, console),
            (Some(_), None) => {
                console.remark("note: there is no counterexample to show, so no page was written")
            }
            (None, _) => Ok(()),
        }
    }

    fn filter(&self) -> String {
        self.filter.as_deref().unwrap_or_default().to_lowercase()
    }
}

/// A search may end at any moment, so it tells of the budget and not of the time that is left.
fn progress_bar(steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:20} {percent:>2}% of the budget, {wide_msg}");
    ProgressBar::new(steps).with_style(style.expect("the template is valid"))
}

/// Of a long one, the beginning and the end.
fn indented(test: &str) -> String {
    let mut lines = Vec::from_iter(test.lines().map(|line| format!("  {line}")));
    if let left_out @ 2.. = lines.len().saturating_sub(LINES_PRINTED) {
        let note = format!("    … {}, which `--tests` writes", count(left_out, "more line"));
        lines.splice(LINES_PRINTED / 2..LINES_PRINTED / 2 + left_out, [note]);
    }
    lines.join("\n")
}

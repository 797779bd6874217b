//! `btc test`

pub mod story;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::coverage::Tally;
use super::in_order::InOrder;
use super::output::Output;
use super::settings::{self, Settings};
use super::{Console, Stop, watching};
use crate::base::diagnostic::{Code, Diagnostics, Finding};
use crate::base::limits::DIAGNOSTICS_PER_FILE;
use crate::base::source::{FileId, Span};
use crate::base::words::count;
use crate::front::ir::{self, Program};
use crate::host::program::batch::{Batch, Names};
use crate::tools::page::{self, Chapter, MOST_SHOTS, MOST_TRACK_BYTES};
use crate::tools::testing::{self, Coverage};

/// Runs `test` blocks against scripted leaves, with no host
#[derive(clap::Args)]
#[command(after_help = "Example:\n  btc test trees --filter door --replay tests.html")]
pub struct Test {
    /// Files, or folders to search for `.bt` files
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Run only the tests whose names contain this, in any letter case
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
    /// Show the nodes and rules that no test reached
    #[arg(long)]
    coverage: bool,
    /// Print every tick of every test, and not only those that led to a failure
    #[arg(short, long)]
    verbose: bool,
    /// Run them again whenever one of the files, or one that they import, is saved
    #[arg(long)]
    watch: bool,
    /// Write the tests as a debugger page; `-` is standard output
    #[arg(long, value_name = "FILE.html", value_parser = super::output::page)]
    replay: Option<Output>,
    #[command(flatten)]
    settings: Settings,
}

/// Of one file's tests.
#[derive(Default)]
struct Outcome {
    run: usize,
    skipped: usize,
    failures: Vec<Finding>,
    /// For the failure at each place.
    ticks: HashMap<Span, String>,
    /// For `--verbose`.
    stories: Vec<String>,
    chapters: Vec<Chapter>,
}

/// Of all files so far.
#[derive(Default)]
struct Totals {
    passed: usize,
    failed: usize,
    skipped: usize,
    /// Files with errors.
    broken: usize,
    coverage: Tally,
    chapters: usize,
    page_bytes: usize,
}

impl Test {
    pub fn run(&self, console: &mut Console) -> Result<(), Stop> {
        if let Some(output) = &self.replay {
            output.spare([])?;
        }
        watching::over_files(&self.paths, self.watch, console, |files, read, console| {
            self.test(files, read, console)
        })
    }

    fn test(&self, files: &[PathBuf], read: &mut Vec<PathBuf>, console: &mut Console) -> Result<(), Stop> {
        self.replay.iter().for_each(|output| output.reserve(console));
        let (programs, mut totals, mut outcomes) =
            (self.settings.programs(), Totals::default(), InOrder::new());
        let (mut batches, mut chapters) = (programs.batches(files, Names::Skipped), Vec::new());
        for Batch { program, members, paths, .. } in &mut batches {
            read.extend(paths);
            let mut by_file = HashMap::new();
            if members[0].error.is_none() {
                by_file = self.run_tests(&program, &mut totals);
            } else {
                totals.broken += members.len();
            }
            let is_shared = members.len() > 1;
            for member in members {
                let mut outcome = by_file.remove(&member.file).unwrap_or_default();
                let mut sources = program.sources.clone();
                // The variables of the batch's other files take room in an agent too.
                if is_shared
                    && outcome.failures.iter().any(|failure| failure.code == Code::Limit)
                    && let Ok(alone) = programs.load(&files[member.position])
                {
                    outcome = self.run_tests(&alone.ir, &mut totals).remove(&0).unwrap_or_default();
                    sources = alone.ir.sources.clone();
                }
                totals.passed += outcome.run - outcome.failures.len();
                totals.failed += outcome.failures.len();
                totals.skipped += outcome.skipped;
                let failures = Diagnostics::new(std::mem::take(&mut outcome.failures), &sources);
                let file = page::label(&files[member.position]);
                for (file, diagnostics, failures, outcome) in
                    outcomes.put(member.position, (file, member.diagnostics, failures, outcome))
                {
                    console.report_aside(&diagnostics)?;
                    outcome.stories.iter().try_for_each(|story| console.print(story))?;
                    console.report_with(&failures, |failure| outcome.ticks.get(&failure.finding.span))?;
                    chapters.extend(outcome.chapters.into_iter().map(|chapter| (file.clone(), chapter)));
                }
            }
        }
        settings::require_all_taken(&batches)?;
        self.sum_up(&totals, console)?;
        match &self.replay {
            Some(output) if totals.passed + totals.failed > 0 => {
                output.spare(read.iter().map(PathBuf::as_path))?;
                output.write_page(&page_of(chapters, &totals)?, console)
            }
            _ => Ok(()),
        }
    }

    fn sum_up(&self, totals: &Totals, console: &mut Console) -> Result<(), Stop> {
        let &Totals { passed, failed, skipped, broken, .. } = totals;
        if self.coverage {
            console.print(&totals.coverage.report())?;
        }
        if broken > 0 {
            console
                .remark(&format!("note: the tests of {} with errors were not run", count(broken, "file")))?;
        } else if passed + failed == 0 && skipped > 0 {
            console.has_failed = true;
            let (tests, filter) = (count(skipped, "test"), self.filter());
            console.remark(&format!("error: of {tests}, none has a name that contains `{filter}`"))?;
        } else if passed + failed == 0 {
            console.has_failed = true;
            console.remark(
                "error: there is no `test` block here; an import's tests run only if its file is named too",
            )?;
        }
        console.print(&format!("{passed} passed, {failed} failed"))
    }

    fn filter(&self) -> String {
        self.filter.as_deref().unwrap_or_default().to_lowercase()
    }

    fn run_tests(&self, program: &Arc<Program>, totals: &mut Totals) -> HashMap<FileId, Outcome> {
        let (mut by_file, mut chosen, filter): (HashMap<FileId, Outcome>, _, _) =
            (HashMap::new(), Vec::new(), self.filter());
        for test in &program.tests {
            let outcome = by_file.entry(test.name.span.file).or_default();
            if test.name.text.to_lowercase().contains(&filter) {
                outcome.run += 1;
                chosen.push(test);
            } else {
                outcome.skipped += 1;
            }
        }
        let mut coverage = Coverage::default();
        let mut failures = testing::run(program, &chosen, self.coverage.then_some(&mut coverage));
        if self.coverage {
            totals.coverage.add(program, &coverage);
        }
        failures.sort_by_key(|(_, failure)| failure.span);
        let mut reported = Vec::new();
        for (test, failure) in failures {
            let failures = &mut by_file.entry(failure.span.file).or_default().failures;
            failures.push(failure);
            reported.extend((failures.len() <= DIAGNOSTICS_PER_FILE).then_some(test));
        }
        if self.verbose || self.replay.is_some() {
            self.record(program, &chosen, MOST_SHOTS, &mut by_file, totals);
        } else {
            self.record(program, &reported, story::SHOTS_OF_FAILURE, &mut by_file, totals);
        }
        by_file
    }

    fn record(
        &self,
        program: &Arc<Program>,
        tests: &[&ir::Test],
        most: usize,
        by_file: &mut HashMap<FileId, Outcome>,
        totals: &mut Totals,
    ) {
        let sources = &program.sources;
        testing::record(program, tests, most, |test, recording| {
            let outcome = by_file.entry(test.name.span.file).or_default();
            if self.verbose {
                let heading = story::heading(sources, test, &recording);
                outcome.stories.push(heading + &story::text(sources, &recording, true) + "\n");
            } else if let Some(failure) = &recording.failure {
                // A false `expect` of constants has no more to it.
                if recording.shots.iter().any(|shot| !shot.tick.steps.is_empty()) {
                    let text = story::text(sources, &recording, false);
                    outcome.ticks.insert(failure.span, format!("what led to it:{text}\n"));
                }
            }
            if self.replay.is_some() && totals.page_bytes <= MOST_TRACK_BYTES {
                let chapter =
                    outcome.chapters.push_mut(Chapter::new(sources, test, &recording, totals.chapters));
                totals.chapters += 1;
                totals.page_bytes += chapter.bytes();
            }
        });
    }
}

fn page_of(chapters: Vec<(String, Chapter)>, totals: &Totals) -> Result<String, Stop> {
    if totals.page_bytes > MOST_TRACK_BYTES {
        let most = MOST_TRACK_BYTES >> 20;
        return Err(Stop::Usage(format!(
            "these tests have over {most} MiB of steps, too much for a page; pick some with `--filter`"
        )));
    }
    let mut page = page::of_tests(chapters);
    page.warning = (totals.broken > 0)
        .then(|| format!("the tests of {} with errors were not run", count(totals.broken, "file")));
    Ok(page.html())
}

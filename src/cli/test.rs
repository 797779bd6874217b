//! `btc test`

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::coverage::Tally;
use super::in_order::InOrder;
use super::settings::{self, Settings};
use super::{Console, Stop, search};
use crate::base::diagnostic::{Code, Diagnostics, Finding};
use crate::base::source::FileId;
use crate::base::words::count;
use crate::front::ir::Program;
use crate::host::program::batch::{Batch, Names};
use crate::tools::testing::{self, Coverage};

/// Runs `test` blocks against scripted leaves, with no host
#[derive(clap::Args)]
#[command(after_help = "Example:\n  btc test trees --filter door --coverage")]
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
    #[command(flatten)]
    settings: Settings,
}

/// Of one file's tests.
#[derive(Default)]
struct Outcome {
    run: usize,
    skipped: usize,
    failures: Vec<Finding>,
}

impl Test {
    pub fn run(&self, console: &mut Console) -> Result<(), Stop> {
        let files = search::find(&self.paths, search::InDoubt::Take, console)?.files;
        let filter = self.filter.as_deref().unwrap_or_default().to_lowercase();
        let (programs, mut tally, mut outcomes) =
            (self.settings.programs(), Tally::default(), InOrder::new());
        let (mut passed, mut failed, mut skipped, mut broken) = (0, 0, 0, 0);
        let mut batches = programs.batches(&files, Names::Skipped);
        for Batch { program, members, .. } in &mut batches {
            let mut by_file = HashMap::new();
            if members[0].error.is_none() {
                by_file = self.run_tests(&program, &filter, &mut tally);
            } else {
                broken += members.len();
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
                    outcome = self.run_tests(&alone.ir, &filter, &mut tally).remove(&0).unwrap_or_default();
                    sources = alone.ir.sources.clone();
                }
                passed += outcome.run - outcome.failures.len();
                failed += outcome.failures.len();
                skipped += outcome.skipped;
                let failures = Diagnostics::new(outcome.failures, &sources);
                for (diagnostics, failures) in outcomes.put(member.position, (member.diagnostics, failures)) {
                    console.report_aside(&diagnostics)?;
                    console.report(&failures)?;
                }
            }
        }
        settings::require_all_taken(&batches)?;
        if self.coverage {
            console.print(&tally.report())?;
        }
        if broken > 0 {
            console
                .remark(&format!("note: the tests of {} with errors were not run", count(broken, "file")))?;
        } else if passed + failed == 0 && skipped > 0 {
            console.has_failed = true;
            console.remark(&format!(
                "error: of {}, none has a name that contains `{filter}`",
                count(skipped, "test")
            ))?;
        } else if passed + failed == 0 {
            console.has_failed = true;
            console.remark(
                "error: there is no `test` block here; an import's tests run only if its file is named too",
            )?;
        }
        console.print(&format!("{passed} passed, {failed} failed"))
    }

    fn run_tests(&self, program: &Arc<Program>, filter: &str, tally: &mut Tally) -> HashMap<FileId, Outcome> {
        let (mut by_file, mut chosen): (HashMap<FileId, Outcome>, _) = (HashMap::new(), Vec::new());
        for test in &program.tests {
            let outcome = by_file.entry(test.name.span.file).or_default();
            if test.name.text.to_lowercase().contains(filter) {
                outcome.run += 1;
                chosen.push(test);
            } else {
                outcome.skipped += 1;
            }
        }
        let mut coverage = Coverage::default();
        for failure in testing::run(program, &chosen, self.coverage.then_some(&mut coverage)) {
            by_file.entry(failure.span.file).or_default().failures.push(failure);
        }
        if self.coverage {
            tally.add(program, &coverage);
        }
        by_file
    }
}

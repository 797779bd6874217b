//! `btc test`

use std::path::PathBuf;

use super::coverage::Tally;
use super::{Console, Stop, load_to_run, programs, search};
use crate::base::diagnostic::Diagnostics;
use crate::base::words::count;
use crate::host::Program;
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
}

impl Test {
    pub fn run(&self, console: &mut Console) -> Result<(), Stop> {
        let filter = self.filter.as_deref().unwrap_or_default().to_lowercase();
        let (programs, mut tally) = (programs(), Tally::default());
        let (mut passed, mut failed, mut skipped, mut broken) = (0, 0, 0, 0);
        for file in search::find(&self.paths, search::InDoubt::Take, console)?.files {
            let Some(Program { ir: program, .. }) = load_to_run(&programs, &file, console)? else {
                broken += 1;
                continue;
            };
            let mut coverage = Coverage::default();
            let chosen: Vec<_> =
                program.tests.iter().filter(|test| test.name.text.to_lowercase().contains(&filter)).collect();
            let failures = testing::run(&program, &chosen, self.coverage.then_some(&mut coverage));
            (passed, failed) = (passed + chosen.len() - failures.len(), failed + failures.len());
            skipped += program.tests.len() - chosen.len();
            let failures = Diagnostics::new(failures, &program.sources);
            console.report(&failures)?;
            if self.coverage {
                tally.add(&program, &coverage);
            }
        }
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
}

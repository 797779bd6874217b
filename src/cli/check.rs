//! `btc check`

use std::path::PathBuf;
use std::time::Duration;

use super::in_order::InOrder;
use super::settings::{self, Settings};
use super::{Console, Format, Stop, search};
use crate::base::words::count;
use crate::host::Watcher;
use crate::host::program::batch::Names;

/// Reports every error and warning
#[derive(clap::Args)]
#[command(after_help = "Example:\n  btc check trees --deny-warnings")]
pub struct Check {
    /// Files, or folders to search for `.bt` files
    #[arg(default_value = ".", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Check again whenever one of the files, or one that they import, is saved
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    settings: Settings,
    /// How to write the diagnostics
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

impl Check {
    pub fn run(&self, console: &mut Console) -> Result<(), Stop> {
        if self.watch {
            return self.keep_checking(console);
        }
        let files = search::find(&self.paths, search::InDoubt::Take, console)?.files;
        self.check(&files, console).map(drop)
    }

    /// Gives every path that was read or looked for.
    fn check(&self, files: &[PathBuf], console: &mut Console) -> Result<Vec<PathBuf>, Stop> {
        console.format = self.format;
        let (mut paths, mut results) = (Vec::new(), InOrder::new());
        let programs = self.settings.programs();
        let mut batches = programs.batches(files, Names::Skipped);
        for batch in &mut batches {
            paths.extend(batch.paths);
            for member in batch.members {
                for diagnostics in results.put(member.position, member.diagnostics) {
                    console.has_failed |= self.deny_warnings && !diagnostics.is_empty();
                    console.report(&diagnostics)?;
                }
            }
        }
        match settings::require_all_taken(&batches) {
            // The next save may declare it.
            Err(Stop::Usage(message)) if self.watch => {
                console.has_failed = true;
                console.remark(&format!("error: {message}"))?;
            }
            outcome => outcome?,
        }
        if self.format == Format::Human {
            let found = match (console.errors, console.warnings) {
                (0, 0) => "no mistakes found".to_owned(),
                (errors, warnings) => format!("{}, {}", count(errors, "error"), count(warnings, "warning")),
            };
            console.print(&format!("checked {}: {found}", count(files.len(), "file")))?;
        }
        Ok(paths)
    }

    /// Until nobody reads what it says.
    fn keep_checking(&self, console: &mut Console) -> Result<(), Stop> {
        let cannot_watch = |error| Stop::Usage(format!("cannot watch for changes: {error}"));
        let mut watcher = Watcher::new().map_err(cannot_watch)?;
        watcher.watch(&self.paths).map_err(cannot_watch)?;
        let mut found = Ok(search::find(&self.paths, search::InDoubt::Take, console)?);
        loop {
            match found {
                Ok(found) => {
                    watcher.watch(found.depends_on).map_err(cannot_watch)?;
                    watcher.watch(self.check(&found.files, console)?).map_err(cannot_watch)?;
                }
                // A file may be gone for a moment, so that ends nothing.
                Err(Stop::Usage(message)) => {
                    console.has_failed = true;
                    console.remark(&format!("error: {message}"))?;
                }
                Err(stop) => return Err(stop),
            }
            console.remark("watching for changes; Ctrl-C ends\n")?;
            if console.has_closed_pipe {
                return Ok(());
            }
            while !watcher.take_change() {
                std::thread::sleep(Duration::from_millis(25));
            }
            *console = Console::new();
            found = search::find(&self.paths, search::InDoubt::Take, console);
        }
    }
}

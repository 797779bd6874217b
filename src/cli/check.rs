//! `btc check`

use std::path::PathBuf;

use super::in_order::InOrder;
use super::settings::{self, Settings};
use super::{Console, Format, Stop, watching};
use crate::base::words::count;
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
        watching::over_files(&self.paths, self.watch, console, |files, read, console| {
            self.check(files, read, console)
        })
    }

    fn check(&self, files: &[PathBuf], read: &mut Vec<PathBuf>, console: &mut Console) -> Result<(), Stop> {
        console.format = self.format;
        let mut results = InOrder::new();
        let programs = self.settings.programs();
        let mut batches = programs.batches(files, Names::Skipped);
        for batch in &mut batches {
            read.extend(batch.paths);
            for member in batch.members {
                for diagnostics in results.put(member.position, member.diagnostics) {
                    console.has_failed |= self.deny_warnings && !diagnostics.is_empty();
                    console.report(&diagnostics)?;
                }
            }
        }
        settings::require_all_taken(&batches)?;
        if self.format == Format::Human {
            let found = match (console.errors, console.warnings) {
                (0, 0) => "no mistakes found".to_owned(),
                (errors, warnings) => format!("{}, {}", count(errors, "error"), count(warnings, "warning")),
            };
            console.print(&format!("checked {}: {found}", count(files.len(), "file")))?;
        }
        Ok(())
    }
}

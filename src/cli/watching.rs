//! `--watch`, for commands that go through files.

use std::path::PathBuf;
use std::time::Duration;

use super::{Console, Stop, search};
use crate::host::Watcher;

/// Runs the job on the files that are found, and with `keeps_on` again after each save, until nobody reads what it says.
/// The job notes every path that it reads or looks for.
pub fn over_files(
    paths: &[PathBuf],
    keeps_on: bool,
    console: &mut Console,
    job: impl Fn(&[PathBuf], &mut Vec<PathBuf>, &mut Console) -> Result<(), Stop>,
) -> Result<(), Stop> {
    let find = |console: &mut Console| search::find(paths, search::InDoubt::Take, console);
    if !keeps_on {
        return job(&find(console)?.files, &mut Vec::new(), console);
    }
    let cannot_watch = |error| Stop::Usage(format!("cannot watch for changes: {error}"));
    let mut watcher = Watcher::new().map_err(cannot_watch)?;
    watcher.watch(paths).map_err(cannot_watch)?;
    let mut found = Ok(find(console)?);
    loop {
        let mut read = Vec::new();
        let outcome = match found {
            Ok(found) => {
                watcher.watch(found.depends_on).map_err(cannot_watch)?;
                job(&found.files, &mut read, console)
            }
            Err(stop) => Err(stop),
        };
        watcher.watch(read).map_err(cannot_watch)?;
        match outcome {
            // A file may be gone for a moment, and the next save may declare a setting, so that ends nothing.
            Err(Stop::Usage(message)) => {
                console.has_failed = true;
                console.remark(&format!("error: {message}"))?;
            }
            outcome => outcome?,
        }
        console.remark("watching for changes; Ctrl-C ends\n")?;
        if console.has_closed_pipe {
            return Ok(());
        }
        while !watcher.take_change() {
            std::thread::sleep(Duration::from_millis(25));
        }
        *console = Console::new();
        found = find(console);
    }
}

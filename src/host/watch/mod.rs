//! Tells when a program's files have changed.

mod watches;

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use watches::Watches;

/// A save is several events. It counts once they have stopped for this long.
const QUIET: Duration = Duration::from_millis(50);

/// How often to see whether each folder's path still leads to it. No event tells that a folder above has moved.
const LOOK: Duration = Duration::from_millis(250);

/// Watches files for changes, for hot reload. Needs the feature `watch`.
///
/// It watches their folders, so it also sees an editor that saves by renaming a new file over the old.
/// A folder may be deleted, moved or made again, as by `git switch`: what counts is whatever is at the path.
///
/// ```
/// let program = btlang::Program::load("trees/enter_building.bt")?;
/// let mut watcher = btlang::Watcher::new()?;
/// watcher.watch(program.files())?;
///
/// // Once a frame:
/// assert!(!watcher.take_change());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Watcher {
    /// Absolute, but with their links.
    wanted: BTreeSet<PathBuf>,
    watches: Watches,
    last_change: Option<Instant>,
    last_look: Instant,
}

impl Watcher {
    /// A watcher of no files.
    ///
    /// # Errors
    ///
    /// If the system has no more watchers to give.
    pub fn new() -> io::Result<Watcher> {
        let (watches, last_look) = (Watches::new()?, Instant::now());
        Ok(Watcher { wanted: BTreeSet::new(), watches, last_change: None, last_look })
    }

    /// Watches these too. A file need not exist yet. A folder stands for every `.bt` file in and below it.
    ///
    /// # Errors
    ///
    /// If the system refuses to watch a folder.
    pub fn watch(&mut self, paths: impl IntoIterator<Item: AsRef<Path>>) -> io::Result<()> {
        for path in paths {
            let path = std::path::absolute(path)?;
            if !self.wanted.contains(&path) {
                self.watches.add(&path)?;
                self.wanted.insert(path);
            }
        }
        Ok(())
    }

    /// Whether a watched file has been saved, made or removed since this last said so. It never waits.
    ///
    /// It also says so when the system reports that it has missed something.
    pub fn take_change(&mut self) -> bool {
        while let Ok(event) = self.watches.events.try_recv() {
            if self.watches.hear(event) {
                self.last_change = Some(Instant::now());
            }
        }
        if self.last_look.elapsed() >= LOOK {
            self.last_look = Instant::now();
            if self.watches.have_moved() {
                self.watches.are_stale = true;
                self.last_change.get_or_insert(self.last_look);
            }
        }
        if self.last_change.take_if(|last| last.elapsed() >= QUIET).is_none() {
            return false;
        }
        // Before the caller reads the files, so that no later change is lost.
        if self.watches.are_stale {
            self.watch_anew();
        }
        true
    }

    /// There is nobody to tell of a refusal. The watches then stay stale, and the next change tries again.
    fn watch_anew(&mut self) {
        if let Ok(watches) = Watches::new() {
            self.watches = watches;
            for path in &self.wanted {
                self.watches.are_stale |= self.watches.add(path).is_err();
            }
        }
    }
}

#[test]
fn an_error_from_the_system_is_a_change() {
    let (mut watcher, (sender, events)) = (Watcher::new().unwrap(), std::sync::mpsc::channel());
    watcher.watches.events = events;
    sender.send(Err(notify::Error::generic("events were lost"))).unwrap();
    let start = Instant::now();
    while !watcher.take_change() {
        assert!(start.elapsed() < Duration::from_secs(60));
        std::thread::sleep(QUIET);
    }
}

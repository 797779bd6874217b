//! Tells when a program's files have changed.

use std::collections::HashSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use notify::{RecursiveMode, Watcher as _};

/// A save is several events. It counts once they have stopped for this long.
const QUIET: Duration = Duration::from_millis(50);

/// Watches files for changes, for hot reload. Needs the feature `watch`.
///
/// It watches their folders, so it also sees an editor that saves by renaming a new file over the old.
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
    watcher: notify::RecommendedWatcher,
    events: Receiver<notify::Result<notify::Event>>,
    files: HashSet<PathBuf>,
    /// Folders in which any `.bt` file counts, at any depth.
    trees: Vec<PathBuf>,
    folders: HashSet<PathBuf>,
    last_change: Option<Instant>,
}

impl Watcher {
    /// A watcher of no files.
    ///
    /// # Errors
    ///
    /// If the system has no more watchers to give.
    pub fn new() -> io::Result<Watcher> {
        let (sender, events) = mpsc::channel();
        let watcher = notify::recommended_watcher(sender).map_err(io::Error::other)?;
        Ok(Watcher {
            watcher,
            events,
            files: HashSet::new(),
            trees: Vec::new(),
            folders: HashSet::new(),
            last_change: None,
        })
    }

    /// Watches these too. A file need not exist yet. A folder stands for every `.bt` file in and below it.
    ///
    /// # Errors
    ///
    /// If the system refuses to watch a folder.
    pub fn watch(&mut self, paths: impl IntoIterator<Item: AsRef<Path>>) -> io::Result<()> {
        for path in paths {
            let path = std::path::absolute(path)?;
            if path.is_dir() {
                let folder = path.canonicalize()?;
                if !self.trees.contains(&folder) {
                    self.watcher.watch(&folder, RecursiveMode::Recursive).map_err(io::Error::other)?;
                    self.trees.push(folder);
                }
                continue;
            }
            // The nearest folder that exists, and what must appear in it next.
            let mut steps = path
                .ancestors()
                .filter_map(|step| Some((step.parent()?.canonicalize().ok()?, step.file_name()?)));
            let Some((folder, name)) = steps.next() else { continue };
            self.files.insert(folder.join(name));
            if !self.trees.iter().any(|tree| folder.starts_with(tree)) && !self.folders.contains(&folder) {
                self.watcher.watch(&folder, RecursiveMode::NonRecursive).map_err(io::Error::other)?;
                self.folders.insert(folder);
            }
        }
        Ok(())
    }

    /// Whether a watched file has been saved, made or removed since this last said so. It never waits.
    pub fn take_change(&mut self) -> bool {
        let is_in_tree = |path: &PathBuf| {
            let is_source = path.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("bt"));
            is_source
                && self.trees.iter().any(|tree| path.starts_with(tree))
                && (path.extension().is_some() || path.is_dir())
        };
        let matters = |event: &notify::Event| {
            event.need_rescan()
                || !event.kind.is_access()
                    && event.paths.iter().any(|path| self.files.contains(path) || is_in_tree(path))
        };
        if self.events.try_iter().flatten().filter(matters).count() > 0 {
            self.last_change = Some(Instant::now());
        }
        self.last_change.take_if(|last| last.elapsed() >= QUIET).is_some()
    }
}

//! What the system is asked to watch, and which of its events matter.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::SystemTime;
use std::{fs, io};

use notify::event::{EventKind, ModifyKind};
use notify::{RecursiveMode, Watcher as _};

use crate::front::load::disk::{is_bt, link_chain};

/// The system's watches. They are tied to folders, and do not follow their paths.
#[derive(Debug)]
pub struct Watches {
    system: notify::RecommendedWatcher,
    pub events: Receiver<notify::Result<notify::Event>>,
    pub are_stale: bool,
    /// Where the path of each wanted folder, and of each wanted file's folder, led when it was watched.
    ways: HashMap<PathBuf, Option<Folder>>,
    /// These and the next three are without links in their folders, as events are.
    files: HashSet<PathBuf>,
    /// Those that the system was asked to watch.
    folders: HashSet<PathBuf>,
    /// Folders in which any `.bt` file counts, at any depth.
    trees: HashSet<PathBuf>,
    /// Of the trees. An event does not tell whether what has gone was a folder.
    subfolders: HashSet<PathBuf>,
}

impl Watches {
    pub fn new() -> io::Result<Watches> {
        let (sender, events) = mpsc::channel();
        Ok(Watches {
            system: notify::recommended_watcher(sender).map_err(io::Error::other)?,
            events,
            are_stale: false,
            ways: HashMap::new(),
            files: HashSet::new(),
            folders: HashSet::new(),
            trees: HashSet::new(),
            subfolders: HashSet::new(),
        })
    }

    pub fn add(&mut self, path: &Path) -> io::Result<()> {
        if path.is_dir() {
            if let Some(folder) = self.follow(path)
                && !self.trees.contains(&folder)
            {
                self.ask_the_system(&folder, RecursiveMode::Recursive)?;
                self.note_subfolders(&folder);
                self.trees.insert(folder);
            }
            return Ok(());
        }
        for step in link_chain(path) {
            let (Some(parent), Some(name)) = (step.parent(), step.file_name()) else { continue };
            let Some(folder) = self.follow(parent) else { continue };
            self.files.insert(folder.join(name));
            if !self.folders.contains(&folder) && !self.is_in_a_tree(&folder) {
                self.ask_the_system(&folder, RecursiveMode::NonRecursive)?;
            }
        }
        Ok(())
    }

    /// Where the path leads, if to a folder.
    fn follow(&mut self, way: &Path) -> Option<PathBuf> {
        let folder = self.ways.entry(way.to_owned()).or_insert_with(|| Folder::at(way));
        Some(folder.as_ref()?.path.clone())
    }

    fn ask_the_system(&mut self, folder: &Path, mode: RecursiveMode) -> io::Result<()> {
        match self.system.watch(folder, mode) {
            // One that has just gone is a change, and the next look finds it.
            Err(error) if folder.exists() => return Err(io::Error::other(error)),
            Err(_) => self.are_stale = true,
            Ok(()) => _ = self.folders.insert(folder.to_owned()),
        }
        Ok(())
    }

    fn note_subfolders(&mut self, top: &Path) {
        let mut pending = vec![top.to_owned()];
        while let Some(folder) = pending.pop() {
            for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
                let Ok(kind) = entry.file_type() else { continue };
                if kind.is_dir() {
                    pending.push(entry.path());
                } else if kind.is_symlink() && entry.path().is_dir() {
                    self.subfolders.insert(entry.path());
                }
            }
            self.subfolders.insert(folder);
        }
    }

    fn is_in_a_tree(&self, path: &Path) -> bool {
        path.ancestors().any(|above| self.trees.contains(above))
    }

    pub fn have_moved(&self) -> bool {
        self.ways.iter().any(|(way, folder)| Folder::at(way) != *folder)
    }

    /// Whether it is a change.
    pub fn hear(&mut self, event: notify::Result<notify::Event>) -> bool {
        let event = match event {
            Ok(event) if !event.need_rescan() => event,
            _ => {
                self.are_stale = true;
                return true;
            }
        };
        let comes_or_goes = match event.kind {
            EventKind::Access(_) => return false,
            EventKind::Modify(kind) => matches!(kind, ModifyKind::Name(_)),
            EventKind::Any | EventKind::Create(_) | EventKind::Remove(_) | EventKind::Other => true,
        };
        let mut is_change = false;
        for path in &event.paths {
            is_change |= self.files.contains(path) || is_bt(path) && self.is_in_a_tree(path);
            if !comes_or_goes {
                continue;
            }
            let is_now_more_than_a_file = self.files.contains(path) && (path.is_dir() || path.is_symlink());
            if self.folders.contains(path) || is_now_more_than_a_file {
                (self.are_stale, is_change) = (true, true);
            } else if self.is_in_a_tree(path) {
                is_change |= self.subfolders.remove(path);
                if path.is_dir() {
                    self.note_subfolders(path);
                    is_change = true;
                }
            }
        }
        is_change
    }
}

/// Tells a folder from another that takes its place.
#[derive(Debug, PartialEq)]
struct Folder {
    path: PathBuf,
    created: Option<SystemTime>,
    #[cfg(unix)]
    inode: u64,
}

impl Folder {
    fn at(way: &Path) -> Option<Folder> {
        let metadata = fs::metadata(way).ok().filter(fs::Metadata::is_dir)?;
        Some(Folder {
            path: way.canonicalize().ok()?,
            created: metadata.created().ok(),
            #[cfg(unix)]
            inode: std::os::unix::fs::MetadataExt::ino(&metadata),
        })
    }
}

//! Finds the `.bt` files that paths stand for, and keeps account of all that it passes over.

mod repository;
mod rules;
mod walk;

use std::collections::HashSet;
use std::path::PathBuf;

pub use walk::walk;

use super::{Console, Stop, files};
use crate::base::words::count;
use crate::front::load::{FileSystem, Loader};

/// What becomes of hidden and ignored files where git cannot tell which it tracks.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum InDoubt {
    #[default]
    Take,
    /// For a command that writes.
    LeaveOut,
}

#[derive(Default)]
pub struct Found {
    in_doubt: InDoubt,
    pub files: Vec<PathBuf>,
    /// Hidden or ignored, and not tracked.
    pub left_out: Vec<PathBuf>,
    /// Of what cannot be read.
    pub errors: Vec<String>,
    /// What else a user should know of the search.
    pub notes: Vec<String>,
    /// Linked folders and `.gitignore` files: a change to one may change what is found.
    pub depends_on: Vec<PathBuf>,
}

impl Found {
    /// A file that is reached by several paths keeps the first, and is left out only if all of them are.
    pub fn drop_repeats(&mut self) {
        self.notes.sort_unstable();
        self.notes.dedup();
        let mut seen = HashSet::new();
        for list in [&mut self.files, &mut self.left_out] {
            // One that cannot be loaded by this name must not stand in for the file that it leads to.
            list.retain(|file| seen.insert(FileSystem.canonicalize(file).unwrap_or_else(|_| file.clone())));
        }
    }
}

/// Each file as it is, and each folder's `.bt` files in order. Says what it has left out.
pub fn find(paths: &[PathBuf], in_doubt: InDoubt, console: &mut Console) -> Result<Found, Stop> {
    let (mut found, mut empty) = (Found { in_doubt, ..Found::default() }, None);
    for path in paths {
        let before = found.files.len();
        if path.is_dir() {
            walk(path, &mut found);
        } else {
            files::require_file(path)?;
            found.files.push(path.clone());
        }
        if found.files.len() == before {
            empty = empty.or(Some(path));
        }
    }
    found.drop_repeats();
    for note in &found.notes {
        console.remark(&format!("note: {note}"))?;
    }
    if let [first, others @ ..] = &found.left_out[..] {
        console.remark(&format!(
            "note: left out {} as hidden or ignored, and untracked: `{}`{}",
            count(found.left_out.len(), "`.bt` file"),
            first.display(),
            if others.is_empty() { "" } else { ", …" },
        ))?;
    }
    if !found.errors.is_empty() {
        return Err(Stop::Usage(found.errors.swap_remove(0)));
    }
    match empty {
        None => Ok(found),
        Some(folder) if found.left_out.is_empty() => Err(Stop::Usage(format!(
            "there is no `.bt` file in `{}`; `btc new soldier.bt` writes one",
            folder.display()
        ))),
        Some(folder) => Err(Stop::Usage(format!(
            "no `.bt` file is left in `{}`; a file that you name is always taken",
            folder.display()
        ))),
    }
}

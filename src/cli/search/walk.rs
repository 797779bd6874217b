//! Goes through a folder, and the folders that its links lead to.

use std::collections::{HashSet, VecDeque};
use std::fs::{self, DirEntry};
use std::io;
use std::path::{Path, PathBuf};

use super::Found;
use super::rules::Rules;
use crate::front::load::disk::is_bt;
use crate::front::load::reason;

struct Folder {
    /// By the way that it was reached.
    shown: PathBuf,
    real: PathBuf,
    rules: Rules,
}

struct Walk<'a> {
    found: &'a mut Found,
    start: PathBuf,
    folders: Vec<Folder>,
    /// They wait until last, so that a file goes by its own path where it has one.
    linked_folders: VecDeque<Folder>,
    linked_files: Vec<PathBuf>,
}

/// Adds the folder's files to `found`. One that has several paths may be there several times.
pub fn walk(folder: &Path, found: &mut Found) {
    let real = match folder.canonicalize() {
        Ok(real) => real,
        Err(error) => return found.errors.push(cannot_search(folder, &error)),
    };
    let (first_file, rules) = (found.files.len(), Rules::starting_at(&real, found));
    let shown = folder.strip_prefix(".").unwrap_or(folder).to_owned();
    let folders = vec![Folder { shown, real: real.clone(), rules }];
    let mut walk =
        Walk { found, start: real, folders, linked_folders: VecDeque::new(), linked_files: Vec::new() };
    let mut visited = HashSet::new();
    while let Some(folder) = walk.folders.pop().or_else(|| walk.linked_folders.pop_front()) {
        // An ignored folder is gone through again if a link takes it in.
        if visited.insert((folder.real.clone(), folder.rules.excludes_all)) {
            walk.visit(&folder);
        }
    }
    walk.found.files[first_file..].sort_unstable();
    walk.found.files.append(&mut walk.linked_files);
    walk.found.left_out.sort_unstable();
}

impl Walk<'_> {
    fn visit(&mut self, folder: &Folder) {
        let mut entries: Vec<DirEntry> = match fs::read_dir(&folder.real).and_then(Iterator::collect) {
            Ok(entries) => entries,
            Err(_) if folder.rules.excludes_all => return,
            Err(error) => return self.found.errors.push(cannot_search(&folder.shown, &error)),
        };
        entries.sort_by_cached_key(DirEntry::file_name);
        for entry in entries {
            let (name, Ok(kind)) = (entry.file_name(), entry.file_type()) else { continue };
            if kind.is_symlink() {
                self.follow(folder.shown.join(name), &entry.path(), &folder.rules);
            } else if kind.is_dir() && name != ".git" {
                let rules = folder.rules.inside(&entry.path(), self.found);
                self.folders.push(Folder { shown: folder.shown.join(name), real: entry.path(), rules });
            } else if is_bt(name.as_ref()) {
                match folder.rules.leaves_out(&entry.path(), false, self.found) {
                    true => self.found.left_out.push(folder.shown.join(name)),
                    false => self.found.files.push(folder.shown.join(name)),
                }
            }
        }
    }

    fn follow(&mut self, shown: PathBuf, link: &Path, rules: &Rules) {
        match link.canonicalize() {
            Ok(real) if real.is_dir() => self.follow_folder(shown, link, real, rules),
            // One that leads nowhere is kept, so that reading it tells what is wrong.
            target if is_bt(link) => {
                if !rules.leaves_out(link, false, self.found) {
                    self.linked_files.push(shown);
                } else if target.is_ok() {
                    self.found.left_out.push(shown);
                }
            }
            // By its name, it stood for a folder.
            Err(_) if link.extension().is_none() && !rules.leaves_out(link, false, self.found) => {
                self.found.notes.push(format!("the link `{}` leads nowhere", shown.display()));
            }
            _ => {}
        }
    }

    fn follow_folder(&mut self, shown: PathBuf, link: &Path, real: PathBuf, rules: &Rules) {
        // To git a link is a file, wherever it leads.
        let is_left_out = rules.leaves_out(link, false, self.found);
        if self.start.starts_with(&real) {
            if real != self.start && !is_left_out {
                let note =
                    format!("the link `{}` is not followed: it leads above the search", shown.display());
                self.found.notes.push(note);
            }
        } else if !is_left_out {
            let rules = Rules::starting_at(&real, self.found);
            self.found.depends_on.push(real.clone());
            self.linked_folders.push_back(Folder { shown, real, rules });
        } else if !rules.excludes_all {
            // Only to count what is there, which is not worth following a whole build's links.
            let mut rules = Rules::default();
            rules.excludes_all = true;
            self.linked_folders.push_back(Folder { shown, real, rules });
        }
    }
}

fn cannot_search(folder: &Path, error: &io::Error) -> String {
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    format!("cannot search `{}`: {}", folder.display(), reason(error))
}

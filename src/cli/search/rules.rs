//! What is left out of a search: only what the project itself says, so that every machine finds the same files.

use std::fs;
use std::path::Path;
use std::rc::Rc;

use ignore::gitignore::Gitignore;

use super::Found;
use super::repository::Repository;
use crate::front::load::disk::is_repository;

/// Those in force in one folder. All paths here are canonical.
#[derive(Clone, Default)]
pub struct Rules {
    repository: Option<Rc<Repository>>,
    /// The outermost first.
    gitignores: Vec<Rc<Gitignore>>,
    /// The folder itself is hidden or ignored, and so is all in it.
    pub excludes_all: bool,
}

impl Rules {
    /// For a folder where a search starts. It was asked for, so it is searched even if it is ignored.
    pub fn starting_at(folder: &Path, found: &mut Found) -> Rules {
        let depth = folder.ancestors().position(is_repository).unwrap_or(0);
        let mut rules = Rules::default();
        for step in folder.ancestors().take(depth + 1).collect::<Vec<_>>().into_iter().rev() {
            // Such as `*`, which would leave nothing of it.
            if rules.ignores(step, true) {
                rules.gitignores.clear();
            }
            rules.enter(step, found);
        }
        rules
    }

    /// For a folder in this one.
    pub fn inside(&self, folder: &Path, found: &mut Found) -> Rules {
        let mut rules = self.clone();
        // Git tracks the files in a folder, but a submodule as a whole.
        rules.excludes_all = match is_repository(folder) {
            true => self.leaves_out(folder, true, found),
            false => self.excludes(folder, true),
        };
        if !rules.excludes_all {
            rules.enter(folder, found);
        }
        rules
    }

    pub fn leaves_out(&self, path: &Path, is_folder: bool, found: &mut Found) -> bool {
        self.excludes(path, is_folder)
            && !self.repository.as_ref().is_some_and(|repository| repository.tracks(path, found))
    }

    fn excludes(&self, path: &Path, is_folder: bool) -> bool {
        let is_hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        self.excludes_all || is_hidden || self.ignores(path, is_folder)
    }

    fn ignores(&self, path: &Path, is_folder: bool) -> bool {
        let mut verdicts = self.gitignores.iter().rev().map(|gitignore| gitignore.matched(path, is_folder));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }

    fn enter(&mut self, folder: &Path, found: &mut Found) {
        if is_repository(folder) {
            *self = Rules { repository: Some(Rc::new(Repository::new(folder))), ..Rules::default() };
        }
        let file = folder.join(".gitignore");
        // As for git, a link does not count, and a line that is no pattern matches nothing.
        if fs::symlink_metadata(&file).is_ok_and(|it| it.is_file()) {
            self.gitignores.push(Rc::new(Gitignore::new(&file).0));
            found.depends_on.push(file);
        }
    }
}

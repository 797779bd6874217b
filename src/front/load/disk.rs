//! What the disk tells of a path without opening it: where its links lead, and where its project ends.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

pub fn is_bt(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bt"))
}

/// Another tool's format, which `btc import` reads.
#[derive(Clone, Copy, PartialEq)]
pub enum Foreign {
    Fuzzy(Fuzzy),
    /// BehaviorTree.CPP's, or a project of Groot's.
    Xml,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fuzzy {
    Fis,
    Fll,
    Fcl,
}

impl Foreign {
    pub fn of(path: &Path) -> Option<Foreign> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "fis" => Some(Foreign::Fuzzy(Fuzzy::Fis)),
            "fll" => Some(Foreign::Fuzzy(Fuzzy::Fll)),
            "fcl" => Some(Foreign::Fuzzy(Fuzzy::Fcl)),
            "xml" | "btproj" => Some(Foreign::Xml),
            _ => None,
        }
    }
}

/// The path, and then each that its symbolic links lead to in turn. The last need not exist.
pub fn link_chain(path: &Path) -> impl Iterator<Item = PathBuf> {
    let next = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MOST_LINKS + 1)
}

/// Refuses a link named `.bt` to another kind of file. Only names count, so that the answer does not tell
/// whether that file exists.
pub fn refuse_disguise(path: &Path) -> io::Result<()> {
    if is_bt(path) && link_chain(path).last().is_some_and(|end| !is_bt(&end)) {
        return Err(disguised());
    }
    Ok(())
}

pub fn disguised() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidInput, "it is a link to something that is not a `.bt` file")
}

/// Whether this is the top of a git repository. In a worktree or a submodule, `.git` is a file.
pub fn is_repository(folder: &Path) -> bool {
    folder.join(".git").exists()
}

/// Whether the folder above this absolute one belongs to the same project.
pub fn project_goes_on_above(folder: &Path) -> bool {
    if let Some(repository) = folder.ancestors().find(|above| is_repository(above)) {
        return repository != folder;
    }
    !folder.ancestors().take(2).any(holds_unrelated_files)
}

fn holds_unrelated_files(folder: &Path) -> bool {
    // Sticky and writable by all, as `/tmp` is: anyone could plant a module there.
    #[cfg(unix)]
    if fs::metadata(folder).is_ok_and(|it| std::os::unix::fs::MetadataExt::mode(&it) & 0o1002 == 0o1002) {
        return true;
    }
    std::env::home_dir().is_some_and(|home| home.canonicalize().is_ok_and(|home| home == folder))
}

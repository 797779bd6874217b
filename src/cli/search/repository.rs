//! Asks git which files it tracks.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Found, InDoubt};

pub struct Repository {
    top: PathBuf,
    /// Asked for only once something is about to be left out. Nothing if git cannot tell.
    tracked: OnceCell<Option<BTreeSet<PathBuf>>>,
}

impl Repository {
    pub fn new(top: &Path) -> Repository {
        Repository { top: top.to_owned(), tracked: OnceCell::new() }
    }

    /// Whether this file, link or submodule counts as tracked.
    pub fn tracks(&self, path: &Path, found: &mut Found) -> bool {
        let takes = found.in_doubt == InDoubt::Take;
        let ask = || match tracked_paths(&self.top) {
            Ok(paths) => Some(paths),
            Err(reason) => {
                found.notes.push(format!(
                    "hidden and ignored files are {}, since git cannot tell which `{}` tracks: {reason}",
                    if takes { "taken in too" } else { "all left out" },
                    self.top.display()
                ));
                None
            }
        };
        self.tracked.get_or_init(ask).as_ref().map_or(takes, |tracked| tracked.contains(path))
    }
}

fn tracked_paths(top: &Path) -> Result<BTreeSet<PathBuf>, String> {
    if top.join(".git").is_dir() && !top.join(".git/index").exists() {
        return Ok(BTreeSet::new());
    }
    let mut git = Command::new("git");
    // In a hook, these would point git at another repository than this one.
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY"] {
        git.env_remove(variable);
    }
    // Listing can start two programs that a repository names: its file monitor, and a partial clone's fetch.
    git.args(["-c", "core.fsmonitor="]).env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "");
    let output = git.arg("-C").arg(top).args(["ls-files", "-z"]).output();
    let output = output.map_err(|error| format!("cannot run `git`: {error}"))?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).lines().next().unwrap_or("it failed").to_owned());
    }
    Ok(output.stdout.split(|&byte| byte == 0).map(|name| top.join(path_of(name))).collect())
}

fn path_of(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    String::from_utf8_lossy(bytes).split('/').collect()
}

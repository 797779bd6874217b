//! Finding, vetting and writing the files that commands name.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Stop;
use crate::load::reason;

/// Each file as it is, and each folder's `.bt` files in order, honoring `.gitignore`.
pub fn find(paths: &[PathBuf]) -> Result<Vec<PathBuf>, Stop> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            require_file(path)?;
            files.push(path.clone());
            continue;
        }
        let before = files.len();
        for entry in ignore::WalkBuilder::new(path).require_git(false).sort_by_file_name(Ord::cmp).build() {
            let found = entry
                .map_err(|error| Stop::Usage(format!("cannot search `{}`: {error}", path.display())))?
                .into_path();
            if is_bt(&found) && found.is_file() {
                files.push(found.strip_prefix(".").map_or_else(|_| found.clone(), Path::to_owned));
            }
        }
        if files.len() == before {
            return Err(Stop::Usage(format!(
                "there is no `.bt` file in `{}`; `btc new soldier.bt` writes one",
                path.display()
            )));
        }
    }
    let mut seen = std::collections::HashSet::new();
    files.retain(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())));
    Ok(files)
}

pub fn is_bt(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bt"))
}

pub fn require_file(path: &Path) -> Result<(), Stop> {
    // In this order, as opening a pipe would wait for ever.
    let opened = fs::metadata(path).and_then(|metadata| match metadata.is_file() {
        true => fs::File::open(path),
        false => Err(io::Error::other("it is a folder, a device or a pipe, not a file")),
    });
    opened.map(drop).map_err(|error| cannot_read(path, &error))
}

pub fn cannot_read(path: &Path, error: &io::Error) -> Stop {
    Stop::Usage(format!("cannot read `{}`: {}", path.display(), reason(error)))
}

#[derive(Clone, Copy, PartialEq)]
pub enum Existing {
    Replace,
    Refuse,
}

/// The file ends up complete or untouched. One that is replaced keeps its permissions, and a link stays a link.
pub fn write(path: &Path, contents: &[u8], existing: Existing) -> Result<(), Stop> {
    let attempt = || -> io::Result<()> {
        let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let old = fs::metadata(&real).ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return Err(io::Error::other("it is a folder, a device or a pipe, not a file"));
        }
        let folder = real.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // Made as any new file is, not private as a temporary one would be.
        let mut draft = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        draft.write_all(contents)?;
        old.map_or(Ok(()), |old| draft.as_file().set_permissions(old.permissions()))?;
        draft.as_file().sync_all()?;
        match existing {
            Existing::Replace => draft.persist(&real)?,
            Existing::Refuse => draft.persist_noclobber(&real)?,
        };
        Ok(())
    };
    attempt().map_err(|error| {
        Stop::Usage(match error.kind() {
            io::ErrorKind::AlreadyExists => {
                format!("`{}` exists already, and is left as it is; choose another name", path.display())
            }
            io::ErrorKind::NotFound => {
                format!("cannot write `{}`: its folder does not exist", path.display())
            }
            _ => format!("cannot write `{}`: {error}", path.display()),
        })
    })
}

//! Writes a file so that it ends up complete or untouched, whether the disk fills or Ctrl-C comes.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use super::Stop;
use super::signals::Postponed;
use crate::front::load::disk::link_chain;

/// What becomes of a file that is there already. A symbolic link to it stays a link.
#[derive(Clone, Copy, PartialEq)]
pub enum Existing {
    /// It stays the same file to all its hard links, with its owner and permissions.
    Edit,
    /// The same, but its other hard links keep the old contents, since one may be a program.
    Replace,
    Refuse,
}

pub fn file(path: &Path, contents: &[u8], existing: Existing) -> Result<(), Stop> {
    attempt(path, contents, existing).map_err(|error| cannot_write(path, &error))
}

/// Before long work, so that it is not done in vain.
pub fn probe(path: &Path) -> Result<(), Stop> {
    let outcome = match fs::metadata(path) {
        Ok(old) => open_to_edit(path, &old).map(drop),
        Err(_) => draft_beside(path).map(drop),
    };
    outcome.map_err(|error| cannot_write(path, &error))
}

pub fn cannot_write(path: &Path, error: &io::Error) -> Stop {
    Stop::Usage(match error.kind() {
        io::ErrorKind::AlreadyExists => {
            format!("`{}` exists already, and is left as it is; choose another name", path.display())
        }
        io::ErrorKind::NotFound => {
            format!("cannot write `{}`: its folder does not exist", path.display())
        }
        _ => format!("cannot write `{}`: {error}", path.display()),
    })
}

fn attempt(path: &Path, contents: &[u8], existing: Existing) -> io::Result<()> {
    let _signals = Postponed::new()?;
    if existing == Existing::Refuse {
        return create(path, contents);
    }
    let path = &link_chain(path).last().expect("a chain starts with its path");
    let old = match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return create(path, contents),
        old => old?,
    };
    let mut file = open_to_edit(path, &old)?;
    let may_be_shared = may_have_other_links(&old);
    if may_be_shared && existing == Existing::Replace {
        let draft = draft_beside(path)?;
        _ = take_owner(draft.as_file(), &old);
        draft.as_file().set_permissions(old.permissions())?;
        drop(file);
        filled(draft, contents)?.persist(path)?;
        return Ok(());
    }
    // Renaming is best where it loses nothing, as not even a power cut can leave it half done.
    if !may_be_shared
        && let Some(draft) = twin(path, &file, &old)
        && filled(draft, contents)?.persist(path).is_ok()
    {
        return Ok(());
    }
    overwrite(path, &mut file, contents)
}

fn open_to_edit(path: &Path, old: &fs::Metadata) -> io::Result<File> {
    if !old.is_file() {
        return Err(io::Error::other("it is a folder or a device, not a file"));
    }
    // Asked outright, since the system lets root write to anything.
    if old.permissions().readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    // Also proves our right to the file, which renaming over it would not ask for.
    File::options().read(true).write(true).open(path)
}

fn create(path: &Path, contents: &[u8]) -> io::Result<()> {
    filled(draft_beside(path)?, contents)?.persist_noclobber(path)?;
    Ok(())
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Made as any new file is, not private as a temporary one would be.
fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().make_in(folder_of(path), |path| File::create_new(path))
}

fn filled(mut draft: NamedTempFile, contents: &[u8]) -> io::Result<NamedTempFile> {
    draft.as_file_mut().write_all(contents)?;
    draft.as_file().sync_all()?;
    Ok(draft)
}

/// An empty file that gives everyone the same rights as `file`, if one can be made.
fn twin(path: &Path, file: &File, old: &fs::Metadata) -> Option<NamedTempFile> {
    let draft = NamedTempFile::new_in(folder_of(path)).ok()?;
    if may_have_attributes(file) || may_have_attributes(draft.as_file()) {
        return None;
    }
    take_owner(draft.as_file(), old).ok()?;
    draft.as_file().set_permissions(old.permissions()).ok()?;
    Some(draft)
}

/// In place, with a copy on the disk until it is done.
fn overwrite(path: &Path, file: &mut File, contents: &[u8]) -> io::Result<()> {
    let mut old = Vec::new();
    file.read_to_end(&mut old)?;
    let copy = filled(NamedTempFile::new_in(folder_of(path)).or_else(|_| NamedTempFile::new())?, &old)?;
    let Err(error) = set_contents(file, contents) else { return Ok(()) };
    if set_contents(file, &old).is_ok() {
        return Err(error);
    }
    let (_, kept) = copy.keep()?;
    Err(io::Error::other(format!("{error}; what it held is now in `{}`", kept.display())))
}

/// Cuts the file last, so that it keeps its room on a full disk.
fn set_contents(file: &mut File, contents: &[u8]) -> io::Result<()> {
    file.rewind()?;
    file.write_all(contents)?;
    file.set_len(contents.len() as u64)?;
    file.sync_all()
}

fn may_have_other_links(_file: &fs::Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::nlink(_file) > 1;
    #[cfg(not(unix))]
    true
}

/// Extended ones, which hold access control lists and security labels.
fn may_have_attributes(_file: &File) -> bool {
    #[cfg(target_os = "linux")]
    return rustix::fs::flistxattr_query(_file).is_ok_and(|length| length > 0);
    #[cfg(not(target_os = "linux"))]
    true
}

fn take_owner(_draft: &File, _old: &fs::Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // The group by itself, which more users may set.
        fchown(_draft, None, Some(_old.gid()))?;
        fchown(_draft, Some(_old.uid()), None)?;
    }
    Ok(())
}

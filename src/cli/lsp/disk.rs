//! The disk, with a memory of what it gave. Not every editor tells when a file changes, and none does at once.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::front::load::{FileSystem, Loader, disk, tidy};

/// A loader must be `Sync`, though the server has one thread for it.
#[derive(Default)]
pub struct Disk(Mutex<Seen>);

/// The first answer for each path, or nothing for an error.
#[derive(Default)]
struct Seen {
    /// Hashes, since two saves can have one time and one size.
    contents: HashMap<PathBuf, Option<u64>>,
    identities: HashMap<PathBuf, Option<PathBuf>>,
}

impl Disk {
    /// Whether it would now give something else.
    pub fn has_changed(&self) -> bool {
        let Seen { contents, identities } = &*self.seen();
        identities.iter().any(|(path, then)| canonicalize(path).ok() != *then)
            || contents.iter().any(|(path, then)| hash(&FileSystem.read(path)) != *then)
    }

    fn seen(&self) -> MutexGuard<'_, Seen> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Loader for Disk {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let bytes = FileSystem.read(path);
        self.seen().contents.entry(path.to_owned()).or_insert_with(|| hash(&bytes));
        bytes
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        let identity = canonicalize(path);
        self.seen().identities.entry(path.to_owned()).or_insert_with(|| identity.as_ref().ok().cloned());
        identity
    }
}

fn hash(bytes: &io::Result<Vec<u8>>) -> Option<u64> {
    let mut hasher = DefaultHasher::new();
    bytes.as_ref().ok()?.hash(&mut hasher);
    Some(hasher.finish())
}

fn canonicalize(path: &Path) -> io::Result<PathBuf> {
    disk::refuse_disguise(path)?;
    Ok(identity(path))
}

/// The same before and after a new file is first saved.
pub fn identity(path: &Path) -> PathBuf {
    let real = |above: &Path| {
        let mut real = above.canonicalize().ok()?;
        real.extend(path.strip_prefix(above).ok()?);
        Some(real)
    };
    tidy(&path.ancestors().find_map(real).unwrap_or_else(|| path.to_owned()))
}

//! Where a program's files come from.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::disk;
use crate::base::limits;

/// Supplies `.bt` files: from an asset pack, say, or an editor's buffers.
///
/// ```
/// use std::{io, path::Path};
///
/// struct Pack;
///
/// impl btlang::Loader for Pack {
///     fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
///         match path.to_str() {
///             Some("idle.bt") => Ok(b"tree main { wait }".to_vec()),
///             _ => Err(io::ErrorKind::NotFound.into()),
///         }
///     }
/// }
///
/// assert!(btlang::Program::builder().loader(Pack).load("ai/../idle.bt").is_ok());
/// ```
pub trait Loader {
    /// The bytes of a file, whose path has been through [`Loader::canonicalize`].
    ///
    /// # Errors
    ///
    /// [`io::ErrorKind::NotFound`] lets the search for a module go on in the folder above.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// The one path by which a file is known, so that it loads once however it is reached.
    /// By default `.` and `..` are worked out, and nothing else. An import is refused unless this ends in `.bt`.
    ///
    /// # Errors
    ///
    /// As for [`Loader::read`].
    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        Ok(tidy(path))
    }

    /// Whether `import name` goes on to the folder above, after it has found no `name.bt` in this one.
    ///
    /// By default it does for a relative folder. An absolute one is taken to be on the disk, where the search
    /// ends at the top of a git repository. With no repository, it ends below the user's home folder or a
    /// shared one such as `/tmp`.
    fn searches_above(&self, folder: &Path) -> bool {
        folder.is_relative() || disk::project_goes_on_above(folder)
    }
}

macro_rules! loaders_behind {
    ($($pointer:ty),+) => {$(
        impl<L: Loader + ?Sized> Loader for $pointer {
            fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
                (**self).read(path)
            }

            fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
                (**self).canonicalize(path)
            }

            fn searches_above(&self, folder: &Path) -> bool {
                (**self).searches_above(folder)
            }
        }
    )+};
}

loaders_behind!(&L, Box<L>, Arc<L>);

/// For a text that stands alone.
pub struct NoFiles;

impl Loader for NoFiles {
    fn read(&self, _: &Path) -> io::Result<Vec<u8>> {
        Err(io::Error::other("`Program::parse` reads no files; use `Program::load` or `Program::builder`"))
    }
}

/// The default loader: any file that the process can read.
#[doc(hidden)]
pub struct FileSystem;

impl Loader for FileSystem {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        // Opening a pipe would wait for ever, and a device may never end.
        if !fs::metadata(path)?.is_file() {
            return Err(io::Error::other("it is a folder, a device or a pipe, not a file"));
        }
        let mut bytes = Vec::new();
        fs::File::open(path)?.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        disk::refuse_disguise(path)?;
        path.canonicalize()
    }
}

/// Loads from one folder only, for trees that you do not trust, such as mods.
///
/// Paths are relative to the folder. `..`, absolute paths and symbolic links cannot leave it,
/// provided that no other process rearranges it during a load.
///
/// ```
/// use btlang::{FolderLoader, Program};
///
/// let mods = Program::builder().loader(FolderLoader::new("trees")?);
/// assert!(mods.load("enter_building.bt").is_ok());
/// assert!(mods.load("../Cargo.toml").unwrap_err().to_string().contains("outside"));
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct FolderLoader {
    root: PathBuf,
}

impl FolderLoader {
    /// A loader that is confined to this folder.
    ///
    /// # Errors
    ///
    /// If the folder does not exist.
    pub fn new(folder: impl AsRef<Path>) -> io::Result<FolderLoader> {
        Ok(FolderLoader { root: folder.as_ref().canonicalize()? })
    }
}

impl Loader for FolderLoader {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        FileSystem.read(&self.root.join(self.canonicalize(path)?))
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        let outside =
            || io::Error::new(io::ErrorKind::PermissionDenied, "it is outside the folder that trees may use");
        let path = tidy(path);
        if !path.components().all(|component| matches!(component, Component::Normal(_))) {
            return Err(outside());
        }
        // Step by step, so that a link cannot be used to learn which files exist outside.
        let mut real = self.root.clone();
        for component in path.components() {
            let step = real.join(component);
            disk::refuse_disguise(&step)?;
            real = match step.canonicalize() {
                Ok(real) if real.starts_with(&self.root) => real,
                Err(error) if !step.is_symlink() => return Err(error),
                _ => {
                    let reason = "a link leads outside the folder that trees may use, or to nothing";
                    return Err(io::Error::new(io::ErrorKind::PermissionDenied, reason));
                }
            };
        }
        real.strip_prefix(&self.root).map(Path::to_owned).map_err(|_| outside())
    }
}

/// Loads from memory, for sources that are built into the game.
///
/// ```
/// use btlang::{MemoryLoader, Program};
///
/// let files = MemoryLoader::new()
///     .file("guard.bt", "import \"lib/rest.bt\"\ntree main { rest }")
///     .file("lib/rest.bt", "tree rest { wait 1s }");
/// assert!(Program::builder().loader(files).load("guard.bt").is_ok());
/// ```
#[derive(Clone, Debug, Default)]
pub struct MemoryLoader {
    files: HashMap<PathBuf, Vec<u8>>,
}

impl MemoryLoader {
    /// A loader with no files.
    pub fn new() -> MemoryLoader {
        MemoryLoader::default()
    }

    /// Adds a file, or replaces it.
    #[must_use]
    pub fn file(mut self, path: impl AsRef<Path>, contents: impl Into<Vec<u8>>) -> MemoryLoader {
        self.files.insert(tidy(path.as_ref()), contents.into());
        self
    }
}

impl Loader for MemoryLoader {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.files.get(path).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn searches_above(&self, _: &Path) -> bool {
        true
    }
}

/// Works out `.` and `..` without looking at the disk.
#[doc(hidden)]
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for component in path.components() {
        match (component, tidy.components().next_back()) {
            (Component::CurDir, _) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => drop(tidy.pop()),
            _ => tidy.push(component),
        }
    }
    tidy
}

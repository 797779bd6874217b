//! A program again, with another text for its first file.

use std::io;
use std::path::{Path, PathBuf};

use super::{Program, ProgramBuilder};
use crate::base::diagnostic::Diagnostics;
use crate::base::source::Source;
use crate::front::load::{Loader, Root};

impl ProgramBuilder<'_> {
    /// `original` was loaded from `path`. Its imports stay as they were then, whatever has been saved since.
    pub(crate) fn load_edited(
        &self,
        path: &Path,
        original: &Program,
        text: &str,
    ) -> Result<Program, Diagnostics> {
        let edited = Edited { files: &original.ir.sources.files, text, loader: &*self.loader };
        self.load_through(&edited, Root::File(path), |_| {})
    }
}

struct Edited<'a> {
    files: &'a [Source],
    text: &'a str,
    loader: &'a dyn Loader,
}

impl Loader for Edited<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.files.iter().position(|file| file.path.as_deref() == Some(path)) {
            Some(0) => Ok(self.text.into()),
            Some(import) => Ok(self.files[import].text.clone().into()),
            None => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        self.loader.canonicalize(path)
    }

    fn searches_above(&self, folder: &Path) -> bool {
        self.loader.searches_above(folder)
    }
}

//! Copies of the modules that have no file, since an editor can go only to a file.

use std::cell::OnceCell;
use std::path::PathBuf;
use std::{fs, io};

use tempfile::TempDir;

use crate::base::source::Source;

/// They are made when first asked for, in a folder of their own that goes when the server ends.
#[derive(Default)]
pub struct Copies(OnceCell<TempDir>);

impl Copies {
    pub fn path(&self, module: &Source) -> io::Result<PathBuf> {
        let folder = match self.0.get() {
            Some(folder) => folder,
            None => {
                let folder = TempDir::with_prefix("btc-modules-")?;
                self.0.get_or_init(|| folder)
            }
        };
        let path = folder.path().join(format!("{}.bt", module.name.trim_matches(['<', '>'])));
        if !path.exists() {
            fs::write(&path, &module.text)?;
            // An edit would change nothing, and be lost.
            let mut permissions = fs::metadata(&path)?.permissions();
            permissions.set_readonly(true);
            fs::set_permissions(&path, permissions)?;
        }
        Ok(path)
    }
}

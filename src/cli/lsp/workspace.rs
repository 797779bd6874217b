//! The editor's buffers, and what checking them gives.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use lsp_types::Uri;

use super::disk::{Disk, identity};
use super::modules::Copies;
use super::uri;
use crate::base::diagnostic::Diagnostics;
use crate::tools::editor::Analysis;

#[derive(Default)]
pub struct Workspace {
    pub folders: BTreeSet<PathBuf>,
    /// By file. A link gives a file several URIs, each with a buffer of its own. The last one edited stands last.
    pub buffers: HashMap<PathBuf, Vec<Buffer>>,
    pub disk: Disk,
    pub modules: Copies,
    /// Since diagnostics were last published.
    pub has_changed: bool,
    /// Of the buffers whose diagnostics are known.
    pub reports: Vec<Report>,
    /// By the URI of each buffer.
    pub analyses: HashMap<String, OnceCell<Rc<Analysis>>>,
}

pub struct Buffer {
    /// As the editor spells it.
    pub uri: Uri,
    pub text: Vec<u8>,
    pub version: Option<i32>,
}

/// The diagnostics of files that were checked together.
pub struct Report {
    pub roots: Vec<PathBuf>,
    /// Every path that was read or looked for.
    pub paths: HashSet<PathBuf>,
    pub diagnostics: Vec<Diagnostics>,
}

impl Workspace {
    pub fn edit(&mut self, buffer: Buffer) {
        let path = path_of(&buffer.uri);
        // A link on the way to it has changed.
        let is_elsewhere = self.analyses.contains_key(buffer.uri.as_str())
            && !self.buffers.get(&path).is_some_and(|all| all.iter().any(|it| it.uri == buffer.uri));
        if is_elsewhere {
            self.forget();
        }
        for analysis in self.analyses.values_mut() {
            if analysis.get().is_some_and(|it| it.diagnostics.files().any(|read| read == path)) {
                analysis.take();
            }
        }
        self.reports.retain(|report| !report.paths.contains(&path));
        self.analyses.insert(buffer.uri.as_str().to_owned(), OnceCell::new());
        let of_file = self.buffers.entry(path).or_default();
        of_file.retain(|earlier| earlier.uri != buffer.uri);
        of_file.push(buffer);
        self.has_changed = true;
    }

    pub fn close(&mut self, uri: &Uri) {
        self.analyses.remove(uri.as_str());
        for of_file in self.buffers.values_mut() {
            of_file.retain(|buffer| buffer.uri != *uri);
        }
        self.forget();
    }

    /// Drops all that was worked out from the disk, if that has changed.
    pub fn refresh(&mut self) {
        if self.disk.has_changed() {
            self.forget();
        }
    }

    pub fn forget(&mut self) {
        for buffer in std::mem::take(&mut self.buffers).into_values().flatten() {
            self.buffers.entry(path_of(&buffer.uri)).or_default().push(buffer);
        }
        self.analyses.values_mut().for_each(|analysis| _ = analysis.take());
        self.reports.clear();
        self.disk = Disk::default();
        self.has_changed = true;
    }

    pub fn buffers_of(&self, path: &Path) -> &[Buffer] {
        self.buffers.get(path).map_or(&[], Vec::as_slice)
    }
}

pub fn path_of(uri: &Uri) -> PathBuf {
    identity(&uri::to_path(uri))
}

//! The editor's buffers, laid over the disk, and what checking each of them gives.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::{Value, json};

use super::{Refusal, position, string, uri};
use crate::base::diagnostic::Diagnostics;
use crate::base::source::{Sources, Span};
use crate::front::check::index::Index;
use crate::front::load::Loader;
use crate::front::load::{FileSystem, disk, tidy};

#[derive(Default)]
pub struct Workspace {
    pub folders: BTreeSet<PathBuf>,
    pub buffers: Buffers,
    /// Since diagnostics were last published.
    pub has_changed: bool,
    documents: BTreeMap<PathBuf, Document>,
}

struct Document {
    /// As the editor spells it.
    uri: String,
    analysis: OnceCell<Rc<Analysis>>,
}

/// One file, checked as `btc check` would.
pub struct Analysis {
    pub diagnostics: Diagnostics,
    pub index: Index,
}

#[derive(Clone, Default)]
pub struct Buffers(pub BTreeMap<PathBuf, Vec<u8>>);

impl Loader for Buffers {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.0.get(path).map_or_else(|| FileSystem.read(path), |text| Ok(text.clone()))
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        disk::refuse_disguise(path)?;
        Ok(identity(path))
    }
}

impl Buffers {
    pub fn analyze(&self, path: &Path) -> Analysis {
        let (diagnostics, index) = crate::cli::programs().loader(self).index(path);
        Analysis { diagnostics, index }
    }
}

impl Workspace {
    pub fn edit(&mut self, uri: &str, text: &[u8]) {
        let path = path_of(uri);
        for document in self.documents.values_mut() {
            if document.analysis.get().is_some_and(|it| it.diagnostics.files().any(|read| read == path)) {
                document.analysis.take();
            }
        }
        self.buffers.0.insert(path.clone(), text.to_owned());
        self.documents.insert(path, Document { uri: uri.to_owned(), analysis: OnceCell::new() });
        self.has_changed = true;
    }

    pub fn close(&mut self, uri: &str) {
        let path = path_of(uri);
        self.buffers.0.remove(&path);
        self.documents.remove(&path);
        self.forget();
    }

    /// The disk may have changed.
    pub fn forget(&mut self) {
        self.documents.values_mut().for_each(|document| document.analysis = OnceCell::new());
        self.has_changed = true;
    }

    pub fn analysis(&self, path: &Path) -> Rc<Analysis> {
        let analyze = || Rc::new(self.buffers.analyze(path));
        self.documents.get(path).map_or_else(analyze, |open| open.analysis.get_or_init(analyze).clone())
    }

    /// Of the document that a request names.
    pub fn asked(&self, params: &Value) -> Result<Rc<Analysis>, Refusal> {
        Ok(self.analysis(&path_of(string(&params["textDocument"], "uri")?)))
    }

    /// With the offset of the request's position.
    pub fn asked_at(&self, params: &Value) -> Result<(Rc<Analysis>, usize), Refusal> {
        let analysis = self.asked(params)?;
        let offset = position::offset(analysis.index.sources.file(0), &params["position"])?;
        Ok((analysis, offset))
    }

    pub fn uri(&self, path: &Path) -> String {
        let open = self.documents.get(path).map(|open| open.uri.clone());
        open.unwrap_or_else(|| uri::from_path(&path.to_string_lossy(), cfg!(windows)))
    }

    /// Nothing in a module that has no file.
    pub fn location(&self, sources: &Sources, span: Span) -> Option<Value> {
        let uri = self.uri(sources.file(span.file).path.as_ref()?);
        Some(json!({ "uri": uri, "range": position::range(sources, span) }))
    }
}

/// A buffer that is no file goes by its URI.
pub fn path_of(uri: &str) -> PathBuf {
    identity(Path::new(uri::to_path(uri, cfg!(windows)).as_deref().unwrap_or(uri)))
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

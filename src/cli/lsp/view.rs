//! The workspace as one request sees it: one text for each file, and its places in the editor's terms.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use lsp_types::{
    DocumentChanges, Location, OneOf, OptionalVersionedTextDocumentIdentifier, TextDocumentEdit, TextEdit,
    Uri, WorkspaceEdit,
};

use super::client::Client;
use super::disk::Disk;
use super::params::{Params, required};
use super::position::{BYTE_ORDER_MARK, Ruler};
use super::workspace::{Buffer, Workspace, path_of};
use super::{Refusal, uri};
use crate::base::source::{Source, Sources, Span};
use crate::front::load::Loader;
use crate::host::ProgramBuilder;
use crate::tools::editor::Analysis;

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub workspace: &'a Workspace,
    pub client: &'a Client,
    /// Its buffer stands for its file. For another file, the last one edited does.
    pub asked: Option<&'a Uri>,
}

impl<'a> View<'a> {
    pub fn buffer(self, path: &Path) -> Option<&'a Buffer> {
        let of_file = self.workspace.buffers_of(path);
        of_file.iter().find(|buffer| Some(&buffer.uri) == self.asked).or(of_file.last())
    }

    /// `disk` is the workspace's for work that it keeps, and a new one for other work.
    pub fn programs(self, disk: &'a Disk) -> ProgramBuilder<'a> {
        let mut texts = HashMap::new();
        for path in self.workspace.buffers.keys() {
            texts.extend(self.buffer(path).map(|buffer| (path.as_path(), buffer.text.as_slice())));
        }
        crate::arena::programs().loader(Files { texts, disk })
    }

    pub fn analysis(self, path: &Path) -> Rc<Analysis> {
        let analyze = |disk: &Disk| Rc::new(Analysis::new(&self.programs(disk), path));
        match self.buffer(path) {
            Some(buffer) => self.workspace.analyses[buffer.uri.as_str()]
                .get_or_init(|| analyze(&self.workspace.disk))
                .clone(),
            None => analyze(&Disk::default()),
        }
    }

    pub fn ruler<'s>(self, source: &'s Source) -> Ruler<'s> {
        let buffer = source.path.as_ref().and_then(|path| self.buffer(path));
        let mark = BYTE_ORDER_MARK.to_string();
        Ruler {
            source,
            unit: self.client.unit,
            has_mark: buffer.is_some_and(|it| it.text.starts_with(mark.as_bytes())),
        }
    }

    /// Nothing for a module that has no file.
    pub fn uri(self, source: &Source) -> Option<Uri> {
        let path = source.path.as_ref()?;
        match self.buffer(path) {
            Some(buffer) => Some(buffer.uri.clone()),
            None => uri::from_path(path),
        }
    }

    pub fn location(self, sources: &Sources, span: Span) -> Option<Location> {
        let source = sources.file(span.file);
        Some(Location::new(self.uri(source)?, self.ruler(source).range(span.range())))
    }

    /// The edits of a text, addressed to its buffer or file.
    pub fn document_edit(self, source: &Source, edits: Vec<TextEdit>) -> Option<DocumentEdit> {
        let version = self.buffer(source.path.as_ref()?).and_then(|buffer| buffer.version);
        Some(DocumentEdit { uri: self.uri(source)?, version, edits })
    }

    /// With versions if the editor takes them, so that it can refuse edits of a text that has moved on.
    pub fn workspace_edit(self, documents: Vec<DocumentEdit>) -> WorkspaceEdit {
        if !self.client.takes_document_changes {
            return WorkspaceEdit::new(HashMap::from_iter(
                documents.into_iter().map(|it| (it.uri, it.edits)),
            ));
        }
        let versioned = |DocumentEdit { uri, version, edits }| TextDocumentEdit {
            text_document: OptionalVersionedTextDocumentIdentifier { uri, version },
            edits: edits.into_iter().map(OneOf::Left).collect(),
        };
        let changes = DocumentChanges::Edits(documents.into_iter().map(versioned).collect());
        WorkspaceEdit { document_changes: Some(changes), ..WorkspaceEdit::default() }
    }
}

pub struct DocumentEdit {
    pub uri: Uri,
    pub version: Option<i32>,
    pub edits: Vec<TextEdit>,
}

/// A request about one document.
pub struct Question<'a> {
    pub view: View<'a>,
    pub params: &'a Params,
    pub analysis: Rc<Analysis>,
}

impl<'a> Question<'a> {
    pub fn new(
        workspace: &'a Workspace,
        client: &'a Client,
        uri: &'a Uri,
        params: &'a Params,
    ) -> Question<'a> {
        let view = View { workspace, client, asked: Some(uri) };
        Question { view, params, analysis: view.analysis(&path_of(uri)) }
    }

    pub fn ruler(&self) -> Ruler<'_> {
        self.view.ruler(self.analysis.source())
    }

    pub fn offset(&self) -> Result<usize, Refusal> {
        Ok(self.ruler().offset(required(self.params.position, "position")?))
    }
}

/// The buffers, laid over the disk.
struct Files<'a> {
    texts: HashMap<&'a Path, &'a [u8]>,
    disk: &'a Disk,
}

impl Loader for Files<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.texts.get(path) {
            Some(text) => Ok(text.to_vec()),
            None => self.disk.read(path),
        }
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        self.disk.canonicalize(path)
    }
}

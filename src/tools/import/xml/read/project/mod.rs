//! The files of an import: the one that was named, its includes, and what `--with` offers.

mod includes;
mod lookup;
mod stand_ins;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use lookup::Index;

use super::declared::Declared;
use super::document::Document;
use super::element::{self, Element};
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::{FileId, Source, Sources, Span};
use crate::base::words::{excerpt, thousands};
use crate::front::load::disk::is_bt;
use crate::front::load::{reason, tidy};
use crate::tools::import::{Request, read_text};

/// In all the files of trees and models.
const TOTAL_BYTES: usize = 32 << 20;

/// In the same. Each port that a model's default adds to a node counts as one more.
const TOTAL_ELEMENTS: usize = 500_000;

/// A `BehaviorTree`, by its place among the children of a document's root.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TreeId {
    pub document: usize,
    pub place: usize,
}

pub struct Project<'a> {
    request: &'a Request<'a>,
    pub sources: Sources,
    /// Of the files themselves, and of no one tree.
    pub warnings: Vec<Finding>,
    pub declared: Declared,
    /// The `.bt` files that the result must import.
    pub imports: Vec<PathBuf>,
    documents: Vec<Rc<Document>>,
    by_path: HashMap<PathBuf, usize>,
    /// The documents whose includes have been read, each with how many were before it.
    followed: HashMap<usize, usize>,
    /// The named file's and its includes', in the order in which the library registers them.
    pub own_trees: Vec<TreeId>,
    /// How many documents those are. They come first.
    own_documents: usize,
    index: Index,
    /// The `.bt` files in the folders, nearest first, by their trees' names without last digits.
    /// It is made when first needed.
    offered_trees: Option<HashMap<String, Vec<&'a Path>>>,
    /// Those that were declared before any folder was searched.
    named_stand_ins: HashSet<String>,
    bytes: usize,
    elements: usize,
}

impl<'a> Project<'a> {
    pub fn new(request: &'a Request<'a>) -> Project<'a> {
        Project {
            request,
            sources: Sources::default(),
            warnings: Vec::new(),
            declared: Declared::default(),
            imports: Vec::new(),
            documents: Vec::new(),
            by_path: HashMap::new(),
            followed: HashMap::new(),
            own_trees: Vec::new(),
            own_documents: 0,
            index: Index::default(),
            offered_trees: None,
            named_stand_ins: HashSet::new(),
            bytes: 0,
            elements: 0,
        }
    }

    /// `leaves` is the file of declarations, if there is one already.
    pub fn open(&mut self, bytes: &[u8], leaves: Option<&Path>) -> Result<(), Finding> {
        let Request { file, named, found, loader, .. } = *self.request;
        self.add(file, bytes)?;
        self.follow(0, &mut Vec::new())?;
        self.own_documents = self.documents.len();
        if let Some(leaves) = leaves {
            self.declare(leaves)?;
            self.declared.close_leaves();
        }
        for path in named {
            if is_bt(path) {
                self.declare(path)?;
                self.imports.push(path.clone());
            } else if self.known(path).is_none() {
                let bytes = loader.read(path).map_err(|error| cannot_read(Span::default(), path, &error))?;
                self.add(path, &bytes)?;
            }
        }
        self.named_stand_ins = self.declared.names().map(str::to_owned).collect();
        for path in found.iter().filter(|path| !is_bt(path)) {
            let Ok(bytes) = loader.read(path) else { continue };
            let text = encoding_rs::UTF_8.decode(&bytes).0;
            if self.known(path).is_none()
                && (text.contains("<BehaviorTree") || text.contains("<TreeNodesModel"))
            {
                let warnings = self.warnings.len();
                match self.add(path, &bytes) {
                    Err(finding) if self.bytes > TOTAL_BYTES || self.elements > TOTAL_ELEMENTS => {
                        return Err(finding);
                    }
                    Err(finding) => self.index.add_broken(&text, &finding),
                    Ok(_) => {}
                }
                self.warnings.truncate(warnings);
            }
        }
        Ok(())
    }

    pub fn document(&self, document: usize) -> Rc<Document> {
        self.documents[document].clone()
    }

    pub fn element(&self, tree: TreeId) -> &Element {
        &self.documents[tree.document].root.children[tree.place]
    }

    pub fn count_elements(&mut self, more: usize, span: Span) -> Result<(), Finding> {
        self.elements += more;
        if self.elements <= TOTAL_ELEMENTS {
            return Ok(());
        }
        let most = thousands(TOTAL_ELEMENTS as u64);
        Err(Finding::new(Code::Limit, span, format!("the trees and models have more than {most} elements")))
    }

    fn known(&self, path: &Path) -> Option<usize> {
        self.by_path.get(&self.request.identify(path)).copied()
    }

    fn add(&mut self, shown: &Path, bytes: &[u8]) -> Result<usize, Finding> {
        let (file, path) = (self.sources.files.len() as FileId, self.request.identify(shown));
        let (text, fault) = read_text(bytes, file);
        self.sources.files.push(Source::new(shown.display().to_string(), Some(shown.to_owned()), text));
        self.bytes += bytes.len();
        match fault {
            Some(fault) if fault.is_error() => return Err(fault),
            _ if self.bytes > TOTAL_BYTES => {
                let message =
                    format!("with this file, the trees and models are larger than {} MiB", TOTAL_BYTES >> 20);
                return Err(Finding::new(Code::Limit, Span::new(file, 0..0), message)
                    .help("name fewer with `--with`"));
            }
            _ => self.warnings.extend(fault),
        }
        let root = element::parse(&self.sources.file(file).text, file)?;
        let (read, document) = (Document::new(path.clone(), root, &mut self.warnings)?, self.documents.len());
        self.count_elements(read.elements, read.root.span)?;
        self.index.add(document, &read);
        self.by_path.insert(path, document);
        self.documents.push(Rc::new(read));
        Ok(document)
    }
}

/// How many folders up and then down lead from one file to the other.
fn steps(from: &Path, to: &Path) -> (usize, usize) {
    let shared = from.components().zip(to.components()).take_while(|(one, other)| one == other).count();
    (from.components().count() - shared, to.components().count() - shared)
}

fn cannot_read(span: Span, path: &Path, error: &std::io::Error) -> Finding {
    let name = excerpt(&tidy(path).to_string_lossy());
    Finding::new(Code::Import, span, format!("cannot read `{name}`: {}", reason(error)))
}

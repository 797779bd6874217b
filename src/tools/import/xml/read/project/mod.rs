//! The files of an import: the one that was named, its includes, and what `--with` offers.

mod includes;
mod stand_ins;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::declared::Declared;
use super::document::Document;
use super::element::{self, Element};
use super::model::Model;
use crate::base::diagnostic::{Code, Finding};
use crate::base::limits;
use crate::base::source::{FileId, Source, Sources, Span};
use crate::base::words::excerpt;
use crate::front::load::disk::is_bt;
use crate::front::load::{reason, tidy};
use crate::tools::import::{Request, read_text};

/// Bytes in all the files of trees and models.
const TOTAL_BYTES: usize = 32 << 20;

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
    /// The documents whose includes have been read.
    followed: HashSet<usize>,
    /// The named file's and its includes', in the order in which the library registers them.
    pub own_trees: Vec<TreeId>,
    /// How many documents those are. They come first.
    own_documents: usize,
    trees: HashMap<String, Vec<TreeId>>,
    models: HashMap<String, Vec<(usize, Rc<Model>)>>,
    /// Files that were found in a folder and cannot be read. They matter only if they hold what is missing.
    broken: Vec<Finding>,
    stand_ins: HashMap<(String, usize), Option<String>>,
    /// Those that were declared before any folder was searched.
    named_stand_ins: HashSet<String>,
    bytes: usize,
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
            followed: HashSet::new(),
            own_trees: Vec::new(),
            own_documents: 0,
            trees: HashMap::new(),
            models: HashMap::new(),
            broken: Vec::new(),
            stand_ins: HashMap::new(),
            named_stand_ins: HashSet::new(),
            bytes: 0,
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
                    Err(finding) if self.bytes > TOTAL_BYTES => return Err(finding),
                    outcome => self.broken.extend(outcome.err()),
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

    pub fn own_tree_ids(&self) -> impl Iterator<Item = &str> {
        self.own_trees.iter().filter_map(|&tree| self.element(tree).value("ID")).take(limits::NESTING)
    }

    pub fn has_own_tree(&self, id: &str) -> bool {
        self.trees.get(id).is_some_and(|trees| trees[0].document < self.own_documents)
    }

    /// The tree that `user` means by that name.
    pub fn find_tree(&mut self, id: &str, user: usize) -> Result<Option<TreeId>, Finding> {
        let Some(candidates) = self.trees.get(id) else {
            let written = format!("ID=\"{id}\"");
            let holds_it = |finding: &&Finding| self.sources.file(finding.span.file).text.contains(&written);
            return self.broken.iter().find(holds_it).cloned().map_or(Ok(None), Err);
        };
        // Of two in the file and its includes, version 4 takes the later and version 3 the earlier.
        let own = &candidates[..candidates.partition_point(|tree| tree.document < self.own_documents)];
        let tree = match own {
            [only] if user < self.own_documents => Some(*only),
            [_, _, ..] if user < self.own_documents => {
                let mut registered =
                    self.own_trees.iter().copied().filter(|&tree| self.element(tree).value("ID") == Some(id));
                if self.documents[0].is_version_4 { registered.next_back() } else { registered.next() }
            }
            _ => candidates.iter().copied().min_by_key(|tree| self.distance(user, tree.document)),
        };
        if let Some(tree) = tree {
            self.follow(tree.document, &mut Vec::new())?;
        }
        Ok(tree)
    }

    /// From the named file or its includes, or else from the nearest file.
    pub fn model(&self, id: &str) -> Option<Rc<Model>> {
        let rank = |document| (document >= self.own_documents).then(|| self.distance(0, document));
        let nearest =
            self.models.get(id).and_then(|models| models.iter().min_by_key(|(document, _)| rank(*document)));
        nearest.map(|(_, model)| model.clone()).or_else(|| Model::of_pop(id).map(Rc::new))
    }

    /// Another file's model may be of another tree with that name.
    pub fn model_of_tree(&self, tree: TreeId) -> Option<Model> {
        let models = self.models.get(self.element(tree).value("ID")?)?;
        let beside = models.iter().find(|(document, _)| *document == tree.document);
        beside
            .or(models.first().filter(|(document, _)| *document < self.own_documents))
            .map(|(_, model)| Model::clone(model))
    }

    fn identify(&self, path: &Path) -> PathBuf {
        self.request.loader.canonicalize(path).unwrap_or_else(|_| tidy(path))
    }

    fn known(&self, path: &Path) -> Option<usize> {
        self.by_path.get(&self.identify(path)).copied()
    }

    fn distance(&self, from: usize, to: usize) -> (bool, (usize, usize)) {
        (from != to, steps(&self.documents[from].path, &self.documents[to].path))
    }

    fn add(&mut self, shown: &Path, bytes: &[u8]) -> Result<usize, Finding> {
        let (file, path) = (self.sources.files.len() as FileId, self.identify(shown));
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
        for (place, child) in read.trees() {
            self.trees
                .entry(child.value("ID").unwrap_or_default().to_owned())
                .or_default()
                .push(TreeId { document, place });
        }
        for node in read.root.children_named("TreeNodesModel").flat_map(|models| &models.children) {
            let id = node.value("ID").unwrap_or(&node.name).to_owned();
            self.models.entry(id).or_default().push((document, Rc::new(Model::read(node))));
        }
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

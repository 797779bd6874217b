//! The files of an import: the one that was named, its includes, and what `--with` offers.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::builtin::OF_VERSION_4;
use super::declared::Declared;
use super::element::{self, Element};
use super::model::Model;
use crate::base::diagnostic::{Code, Finding};
use crate::base::limits;
use crate::base::source::{FileId, Source, Sources, Span};
use crate::base::words::excerpt;
use crate::front::load::disk::is_bt;
use crate::front::load::{Loaded, Root, load, reason, tidy};
use crate::tools::import::names::spell;
use crate::tools::import::notes::cannot_import;
use crate::tools::import::{Request, read_text};

/// Bytes in all the files of trees and models.
const TOTAL_BYTES: usize = 32 << 20;

/// Attributes of one element, and ports of one model.
const PORTS: usize = 256;

pub struct Document {
    /// The one path by which it is known.
    path: PathBuf,
    pub root: Element,
    pub is_version_4: bool,
}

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
                    Err(finding) => self.broken.push(finding),
                    Ok(_) => self.warnings.truncate(warnings),
                }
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

    pub fn has_named_stand_in(&self, id: &str, children: usize) -> bool {
        self.declared_stand_in(id, children).is_some_and(|name| self.named_stand_ins.contains(&name))
    }

    /// The name of the user's `.bt` tree for a node that has children.
    pub fn stand_in(&mut self, id: &str, children: usize) -> Result<Option<String>, Finding> {
        let asked = (id.to_owned(), children);
        if let Some(known) = self.stand_ins.get(&asked) {
            return Ok(known.clone());
        }
        let mut files: Vec<&PathBuf> = self.request.found.iter().filter(|path| is_bt(path)).collect();
        files.sort_by_cached_key(|path| steps(&self.documents[0].path, &self.identify(path)));
        let head = format!("tree {}", spell(id));
        for path in files {
            if self.declared_stand_in(id, children).is_some() {
                break;
            }
            let bytes = self.request.loader.read(path).unwrap_or_default();
            let text = encoding_rs::UTF_8.decode(&bytes).0;
            let is_head = |(at, _)| {
                str::trim_start_matches(&text[at + head.len()..], char::is_numeric).starts_with(['(', ' '])
            };
            if text.match_indices(&head).any(is_head) {
                self.declare(path)?;
                self.imports.push(path.clone());
            }
        }
        // One with other children is a better guess than none, and the checker says what is wrong with it.
        let name = self
            .declared_stand_in(id, children)
            .or(Some(spell(id)).filter(|name| self.declared.signature(name).is_some_and(|it| it.is_tree)));
        self.stand_ins.insert(asked, name.clone());
        Ok(name)
    }

    /// A control that is used with different numbers of children has a tree for each, such as `Vote3`.
    fn declared_stand_in(&self, id: &str, children: usize) -> Option<String> {
        let fits =
            |name: &String| self.declared.signature(name).is_some_and(|it| it.children.len() == children);
        [spell(id), format!("{}{children}", spell(id))].into_iter().take(1 + children.min(1)).find(fits)
    }

    /// Makes `loaded`'s files ours, and gives the way to turn its spans into ours.
    pub fn adopt(&mut self, loaded: &Sources) -> impl Fn(Span) -> Span + use<> {
        let first = self.sources.files.len() as FileId;
        self.sources.files.extend_from_slice(&loaded.files);
        move |span| Span { file: first + span.file, ..span }
    }

    fn declare(&mut self, path: &Path) -> Result<(), Finding> {
        let loaded: Loaded = load(&[Root::File(path)], self.request.loader, &[]);
        let place = self.adopt(&loaded.sources);
        self.declared.add(&loaded, &place);
        loaded.findings.iter().find(|it| it.is_error()).map_or(Ok(()), |error| Err(error.moved(place)))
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
        if root.name != "root" {
            let message = format!(
                "expected `<root>`, as BehaviorTree.CPP writes, but found `<{}>`",
                excerpt(&root.name)
            );
            return Err(cannot_import(root.span, message));
        }
        let is_version_4 = vet(&root)?;
        let document = self.documents.len();
        for (place, child) in
            root.children.iter().enumerate().filter(|(_, child)| child.name == "BehaviorTree")
        {
            self.trees
                .entry(child.value("ID").unwrap_or_default().to_owned())
                .or_default()
                .push(TreeId { document, place });
        }
        for node in root.children_named("TreeNodesModel").flat_map(|models| &models.children) {
            let id = node.value("ID").unwrap_or(&node.name).to_owned();
            self.models.entry(id).or_default().push((document, Rc::new(Model::read(node))));
        }
        self.by_path.insert(path.clone(), document);
        self.documents.push(Rc::new(Document { path, root, is_version_4 }));
        Ok(document)
    }

    /// Reads its includes. `route` holds the documents that are being followed, each with its include.
    fn follow(&mut self, index: usize, route: &mut Vec<(usize, Span)>) -> Result<(), Finding> {
        if self.followed.contains(&index) {
            return Ok(());
        }
        let document = self.document(index);
        for include in document.root.children_named("include") {
            route.push((index, include.span));
            if route.len() > limits::NESTING {
                let message = format!("includes are nested more than {} files deep", limits::NESTING);
                return Err(Finding::new(Code::Limit, include.span, message));
            }
            let included = self.include(include)?;
            if let Some(start) = route.iter().position(|&(document, _)| document == included) {
                let finding =
                    Finding::new(Code::Import, include.span, "these files include each other in a circle");
                let others = route[start..route.len() - 1].iter();
                return Err(others.fold(finding, |finding, &(_, span)| finding.also(span, "by way of this")));
            }
            self.follow(included, route)?;
            route.pop();
        }
        self.followed.insert(index);
        if self.own_documents == 0 {
            let trees =
                document.root.children.iter().enumerate().filter(|(_, child)| child.name == "BehaviorTree");
            self.own_trees.extend(trees.map(|(place, _)| TreeId { document: index, place }));
        }
        Ok(())
    }

    fn include(&mut self, include: &Element) -> Result<usize, Finding> {
        let Some(attribute) = include.attribute("path") else {
            return Err(cannot_import(include.span, "this `<include>` needs a `path`"));
        };
        let written = PathBuf::from(attribute.value.replace('\\', "/"));
        let user = self.sources.file(include.span.file).path.clone().unwrap_or_default();
        let path = match include.attribute("ros_pkg").filter(|_| written.is_relative()) {
            Some(package) => self.in_package(&package.value, &written, &user).ok_or_else(|| {
                let message =
                    format!("no folder `{}` holds `{}`", excerpt(&package.value), excerpt(&attribute.value));
                Finding::new(Code::Import, package.span, message)
                    .help("name that package, or a folder above it, with `--with`")
            })?,
            None => user.parent().unwrap_or(&user).join(written),
        };
        if let Some(document) = self.known(&path) {
            return Ok(document);
        }
        let bytes =
            self.request.loader.read(&path).map_err(|error| cannot_read(attribute.span, &path, &error))?;
        // Or an error in it would show a line of any file that someone else's tree names.
        if !encoding_rs::UTF_8.decode(&bytes).0.contains("<root") {
            return Err(cannot_read(attribute.span, &path, &std::io::Error::other("it holds no `<root>`")));
        }
        let shown = Some(tidy(&path)).filter(|short| self.identify(short) == self.identify(&path));
        self.add(&shown.unwrap_or(path), &bytes)
    }

    /// A package is a folder of its name, around the file that includes or around one that `--with` offers.
    fn in_package(&self, package: &str, inside: &Path, user: &Path) -> Option<PathBuf> {
        let user = self.identify(user);
        let offered = self
            .request
            .named
            .iter()
            .chain(self.request.found)
            .filter(|path| path.file_name() == inside.file_name());
        let files: Vec<PathBuf> = offered.map(|path| self.identify(path)).chain([user.clone()]).collect();
        let folders =
            files.iter().flat_map(|file| file.ancestors().skip(1)).filter(|folder| folder.ends_with(package));
        let paths = folders
            .map(|folder| folder.join(inside))
            .filter(|path| self.request.loader.canonicalize(path).is_ok());
        paths.min_by_key(|path| steps(&user, path))
    }
}

/// Refuses an element with too many ports, and tells whether the file is of version 4.
fn vet(root: &Element) -> Result<bool, Finding> {
    let (mut waiting, mut is_version_4) =
        (vec![root], root.value("BTCPP_format").is_some_and(|it| it.starts_with('4')));
    while let Some(element) = waiting.pop() {
        if element.attributes.len() + element.children.iter().filter(|it| it.name.ends_with("_port")).count()
            > PORTS
        {
            return Err(Finding::new(Code::Limit, element.span, format!("this has more than {PORTS} ports")));
        }
        is_version_4 |= OF_VERSION_4.contains(&element.name.as_str())
            || ["_autoremap", "_skipIf", "_while", "_onSuccess"]
                .iter()
                .any(|name| element.attribute(name).is_some());
        waiting.extend(&element.children);
    }
    Ok(is_version_4)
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

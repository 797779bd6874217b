//! Where one name is written in many files, and which of those places mean the same.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::base::source::{FileId, Source, Span};
use crate::front::load::decode;
use crate::front::load::imports::Imports;
use crate::front::syntax::ast::Name;
use crate::host::ProgramBuilder;
use crate::host::program::batch::{Batch, Names};

/// The places in one file that mean one thing.
pub struct Mentions {
    pub source: Source,
    /// In the order of the text.
    pub names: Vec<Mention>,
}

pub struct Mention {
    pub range: Range<usize>,
    pub is_declaration: bool,
}

/// A file whose program was checked.
pub struct Root {
    pub path: PathBuf,
    /// The place and the message of one of its errors.
    pub error: Option<(String, String)>,
    file: FileId,
}

/// What is kept of many programs, each of which is dropped once it has been read. Files have numbers of its own.
#[derive(Default)]
pub struct Survey {
    numbers: HashMap<PathBuf, FileId>,
    imports: Imports,
    roots: Vec<Root>,
    /// Of the files that have the name.
    sources: HashMap<FileId, Source>,
    /// From each place of the name to its first declaration in some program, and back.
    links: HashMap<Span, BTreeSet<Span>>,
    declarations: BTreeSet<Span>,
}

/// What a file or a module is known by in every program that holds it.
pub fn identity(source: &Source) -> &Path {
    source.path.as_deref().unwrap_or(Path::new(&source.name))
}

impl Survey {
    /// Each of the files that has the name in its text is a root, as only then are its tests checked.
    pub fn new(programs: &ProgramBuilder, files: &[PathBuf], name: &str) -> Survey {
        let (loader, mut roots) = (programs.files(), BTreeSet::new());
        for path in files.iter().filter_map(|file| loader.canonicalize(file).ok()) {
            let (text, _) = decode(&loader.read(&path).unwrap_or_default(), 0);
            if Name::new(&text, Span::default()).text.contains(name) {
                roots.insert(path);
            }
        }
        Survey::of_roots(programs, &Vec::from_iter(roots), name)
    }

    pub fn of_roots(programs: &ProgramBuilder, roots: &[PathBuf], name: &str) -> Survey {
        let mut survey = Survey::default();
        for batch in programs.batches(roots, Names::Indexed) {
            survey.add(&batch, name);
        }
        survey
    }

    fn add(&mut self, batch: &Batch, name: &str) {
        let (index, sources) = (&batch.index, &batch.program.sources);
        let mut numbers = Vec::new();
        for source in &sources.files {
            let next = self.numbers.len() as FileId;
            numbers.push(*self.numbers.entry(identity(source).to_owned()).or_insert(next));
        }
        self.imports.0.resize(self.numbers.len(), Vec::new());
        // A batch may hold more than its members reach, and what it says of that does not count.
        let mut walk = batch.imports.walk();
        for member in &batch.members {
            for file in walk.from(member.file) {
                let imports = batch.imports.0[file as usize].iter().map(|&import| numbers[import as usize]);
                self.imports.0[numbers[file as usize] as usize] = imports.collect();
            }
            self.roots.push(Root {
                path: identity(sources.file(member.file)).to_owned(),
                error: member.error.as_ref().map(|it| (it.location().to_string(), it.message().to_owned())),
                file: numbers[member.file as usize],
            });
        }
        let renumbered = |span: &Span| Span { file: numbers[span.file as usize], ..*span };
        for (place, meaning) in &index.meanings {
            if !walk.has_reached(place.file) || index.declarations[meaning].name.text != name {
                continue;
            }
            let (here, there) = (renumbered(place), renumbered(meaning));
            self.sources.entry(here.file).or_insert_with(|| sources.file(place.file).clone());
            self.links.entry(here).or_default().insert(there);
            self.links.entry(there).or_default().insert(here);
            if index.declarations.contains_key(place) {
                self.declarations.insert(here);
            }
        }
    }

    /// Every place that means what is declared at this one.
    pub fn mentions(&self, file: &Path, declaration: Range<usize>) -> Vec<Mentions> {
        let Some(&file) = self.numbers.get(file) else { return Vec::new() };
        let (mut linked, mut pending) = (BTreeSet::new(), vec![Span::new(file, declaration)]);
        while let Some(place) = pending.pop() {
            if let Some(others) = self.links.get(&place)
                && linked.insert(place)
            {
                pending.extend(others);
            }
        }
        // A leaf that two files declare is one thing only if a program holds both, which a batch cannot tell.
        let declaring: HashSet<FileId> = linked.intersection(&self.declarations).map(|it| it.file).collect();
        let importers = self.imports.reversed();
        let (mut up, mut down, mut pending) = (importers.walk(), self.imports.walk(), vec![file]);
        while let Some(file) = pending.pop() {
            for importer in up.from(file) {
                pending.extend(down.from(importer).into_iter().filter(|file| declaring.contains(file)));
            }
        }
        let places: Vec<Span> = linked.into_iter().filter(|place| down.has_reached(place.file)).collect();
        let mention =
            |it: &Span| Mention { range: it.range(), is_declaration: self.declarations.contains(it) };
        let mut found = Vec::new();
        for in_file in places.chunk_by(|a, b| a.file == b.file) {
            let source = self.sources[&in_file[0].file].clone();
            found.push(Mentions { source, names: in_file.iter().map(mention).collect() });
        }
        found.sort_unstable_by(|a, b| a.source.path.cmp(&b.source.path));
        found
    }

    /// Those whose programs hold one of these files, by their paths.
    pub fn roots_reaching(&self, files: &[Mentions]) -> Vec<&Root> {
        let importers = self.imports.reversed();
        let mut walk = importers.walk();
        for &file in files.iter().filter_map(|it| self.numbers.get(identity(&it.source))) {
            walk.from(file);
        }
        let mut roots: Vec<&Root> = self.roots.iter().filter(|root| walk.has_reached(root.file)).collect();
        roots.sort_unstable_by_key(|root| &root.path);
        roots
    }
}

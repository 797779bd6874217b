//! Checks many files, each as if it were loaded alone, without checking what they share again for each.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Program, ProgramBuilder, check_entry_size};
use crate::base::diagnostic::{Diagnostic, Diagnostics, Finding};
use crate::base::source::FileId;
use crate::base::stack::with_stack_for;
use crate::compile::Target;
use crate::front::check::Checked;
use crate::front::check::index::Index;
pub use crate::front::check::together::Names;
use crate::front::check::together::{Together, check_together};
use crate::front::ir;
use crate::front::load::imports::{Imports, families, variants};
use crate::front::load::{self, Loaded, Loader, Root};

/// How often a file is checked with others, and put back, before it is checked alone.
const MOST_TRIES: usize = 4;

/// Files that were checked as one program. Either all of them have errors, or none has.
pub struct Batch {
    pub program: Arc<ir::Program>,
    pub index: Index,
    pub imports: Imports,
    /// Every path that was read or looked for.
    pub paths: Vec<PathBuf>,
    pub members: Vec<Member>,
}

pub struct Member {
    /// In the list of files that were asked for.
    pub position: usize,
    pub file: FileId,
    /// Those of its own file, and of the imports that no earlier member has.
    pub diagnostics: Diagnostics,
    /// One of those that keep it from loading.
    pub error: Option<Diagnostic>,
}

/// See [`ProgramBuilder::batches`].
pub struct Batches<'a> {
    programs: &'a ProgramBuilder<'a>,
    files: &'a [PathBuf],
    names: Names,
    /// The files from this one on are in no group yet.
    next: usize,
    /// By their first file: positions, and how often they have been tried.
    groups: BTreeMap<usize, (Vec<usize>, usize)>,
    /// Settings that the host sets, and that no file so far has.
    untaken: Vec<&'a str>,
}

impl ProgramBuilder<'_> {
    /// Each of the files is a member of one batch. The batches come in the order of their first members.
    pub(crate) fn batches<'a>(&'a self, files: &'a [PathBuf], names: Names) -> Batches<'a> {
        let untaken = self.options.sets.iter().map(|(name, _)| name.as_str()).collect();
        Batches { programs: self, files, names, next: 0, groups: BTreeMap::new(), untaken }
    }

    /// What [`ProgramBuilder::load`] would report, and the program's names even if it has errors.
    pub(crate) fn index(&self, path: &Path) -> (Diagnostics, Index) {
        let loaded = self.read(&[Root::File(path)]);
        let mut batch = check(loaded, &[0], Names::Indexed).0;
        let mut diagnostics = batch.members.remove(0).diagnostics;
        diagnostics.files = batch.paths;
        (diagnostics, batch.index)
    }

    pub(crate) fn files(&self) -> &dyn Loader {
        &*self.loader
    }

    /// Loads as this does, but with other texts for some files.
    pub(crate) fn with_texts<'a>(&'a self, texts: &'a HashMap<PathBuf, String>) -> ProgramBuilder<'a> {
        let loader = Box::new(WithTexts { texts, others: &*self.loader });
        ProgramBuilder { loader, options: self.options.clone() }
    }

    fn read(&self, roots: &[Root]) -> Loaded {
        load::load(roots, &*self.loader, &self.options.modules)
    }
}

impl Iterator for Batches<'_> {
    type Item = Batch;

    fn next(&mut self) -> Option<Batch> {
        loop {
            let Some((_, (group, tries))) = self.groups.pop_first() else {
                let mut loaded = self.programs.read(&[Root::File(self.files.get(self.next)?)]);
                // Files that import nothing have nothing to share, and are not worth sorting.
                let imports_a_file = loaded.sources.files[1..].iter().any(|source| source.path.is_some());
                // What the host sets means what it does in each root, so with any, each is checked alone.
                let can_share = imports_a_file && self.programs.options.sets.is_empty();
                if can_share && self.next + 1 < self.files.len() {
                    with_stack_for(loaded.depth(), || drop(loaded));
                    self.sort_the_rest();
                    continue;
                }
                self.add_sets(&mut loaded);
                self.next += 1;
                return Some(check(loaded, &[self.next - 1], self.names).0);
            };
            let loaded = self.programs.read(&self.roots(&group));
            let variants = variants(&loaded);
            if variants.iter().any(|&variant| variant != variants[0]) {
                with_stack_for(loaded.depth(), || drop(loaded));
                self.split(&group, &variants, tries);
                continue;
            }
            let (batch, Unsettled { alone, together }) = check(loaded, &group, self.names);
            self.put_back(alone, MOST_TRIES);
            self.put_back(together, tries + 1);
            if !batch.members.is_empty() {
                return Some(batch);
            }
        }
    }
}

impl<'a> Batches<'a> {
    pub fn untaken_settings(&self) -> &[&str] {
        &self.untaken
    }

    /// Of several files, each gets those that it has a setting for.
    fn add_sets(&mut self, loaded: &mut Loaded) {
        for (name, value) in &self.programs.options.sets {
            if self.files.len() == 1 || loaded.has_setting(name) {
                loaded.add_set(name, value);
                self.untaken.retain(|untaken| untaken != name);
            }
        }
    }

    /// Into groups whose members have the same number.
    fn split(&mut self, positions: &[usize], numbers: &[usize], tries: usize) {
        let mut groups: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (&position, &number) in positions.iter().zip(numbers) {
            groups.entry(number).or_default().push(position);
        }
        groups.into_values().for_each(|group| self.put_back(group, tries));
    }

    fn roots(&self, positions: &[usize]) -> Vec<Root<'a>> {
        positions.iter().map(|&position| Root::File(&self.files[position])).collect()
    }

    fn sort_the_rest(&mut self) {
        let rest: Vec<usize> = (self.next..self.files.len()).collect();
        let families = families(&self.roots(&rest), self.programs.files(), &self.programs.options.modules);
        for (&position, family) in rest.iter().zip(families) {
            self.groups.entry(rest[family]).or_default().0.push(position);
        }
        self.next = self.files.len();
    }

    fn put_back(&mut self, positions: Vec<usize>, tries: usize) {
        if tries >= MOST_TRIES {
            self.groups.extend(positions.into_iter().map(|position| (position, (vec![position], tries))));
        } else if let Some(&first) = positions.first() {
            self.groups.insert(first, (positions, tries));
        }
    }
}

/// Positions of the roots that must be checked again. A root that is checked alone is never one.
#[derive(Default)]
struct Unsettled {
    alone: Vec<usize>,
    together: Vec<usize>,
}

/// `positions` has one for each root.
fn check(mut loaded: Loaded, positions: &[usize], names: Names) -> (Batch, Unsettled) {
    let (paths, roots) = (std::mem::take(&mut loaded.paths), loaded.roots.clone());
    let Together { checked, index, imports, mut doubtful } = check_together(loaded, names);
    let Checked { program, mut findings, test_findings } = checked;
    let (program, importers) = (Arc::new(program), imports.reversed());
    let has_errors = findings.iter().chain(test_findings.iter().flatten()).any(Finding::is_error);
    if !has_errors && roots.len() == 1 {
        findings.extend(
            Program { ir: program.clone(), warnings: Diagnostics::default() }.check_state_size().err(),
        );
    } else if !has_errors {
        doubtful.extend(files_with_too_large_a_main(&program));
    }

    let mut doubted = importers.walk();
    for &file in &doubtful {
        doubted.from(file);
    }
    let errors = error_of_each_file(&findings, &importers);
    let mut by_file = vec![Vec::new(); imports.0.len()];
    for finding in &findings {
        by_file[finding.span.file as usize].push(finding);
    }
    let (mut members, mut unsettled, mut reported) = (Vec::new(), Unsettled::default(), imports.walk());
    for ((&position, file), mut own) in positions.iter().zip(roots).zip(test_findings) {
        let error = own.iter().find(|finding| finding.is_error()).or(errors[file as usize]).cloned();
        if doubted.has_reached(file) {
            unsettled.alone.push(position);
        } else if !doubtful.is_empty() || has_errors && error.is_none() {
            // Its `main` is yet to be compiled, and only a program without errors can be.
            unsettled.together.push(position);
        } else {
            let imported = reported.from(file).into_iter().skip(1);
            for file in imported.chain([file]) {
                own.extend(by_file[file as usize].iter().copied().cloned());
            }
            let error = error.map(|finding| Diagnostic { finding, sources: program.sources.clone() });
            members.push(Member {
                position,
                file,
                diagnostics: Diagnostics::new(own, &program.sources),
                error,
            });
        }
    }
    (Batch { program, index, imports, paths, members }, unsettled)
}

/// Any `main` may be the nearest one of some root. With more variables around it, it is no smaller than there.
fn files_with_too_large_a_main(program: &ir::Program) -> Vec<FileId> {
    let (target, mut files) = (Target::without_host(program), Vec::new());
    for (id, tree) in program.trees.iter() {
        let is_entry = tree.name.text == "main" && tree.parameters().iter().all(|it| it.default.is_some());
        if is_entry && check_entry_size(program, id, &target).is_err() {
            files.push(tree.name.span.file);
        }
    }
    files
}

/// An error in it or in what it imports.
fn error_of_each_file<'a>(findings: &'a [Finding], importers: &Imports) -> Vec<Option<&'a Finding>> {
    let mut errors: Vec<&Finding> = findings.iter().filter(|finding| finding.is_error()).collect();
    errors.sort_by_cached_key(|error| error.span);
    let (mut of_files, mut walk) = (vec![None; importers.0.len()], importers.walk());
    for error in errors {
        for file in walk.from(error.span.file) {
            of_files[file as usize] = Some(error);
        }
    }
    of_files
}

struct WithTexts<'a> {
    texts: &'a HashMap<PathBuf, String>,
    others: &'a (dyn Loader + Send + Sync),
}

impl Loader for WithTexts<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        match self.texts.get(path) {
            Some(text) => Ok(text.clone().into_bytes()),
            None => self.others.read(path),
        }
    }

    fn canonicalize(&self, path: &Path) -> io::Result<PathBuf> {
        self.others.canonicalize(path)
    }

    fn searches_above(&self, folder: &Path) -> bool {
        self.others.searches_above(folder)
    }
}

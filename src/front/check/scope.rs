//! Which declaration a name means in a file: its own first, then the nearest import's.

use std::cell::OnceCell;
use std::collections::VecDeque;

use foldhash::HashMap;

use super::Constant;
use crate::base::source::{FileId, Span};
use crate::front::ir::{Enum, Event, HostType, Id, Leaf, Let, Scale, Table, Tree, Variable};
use crate::front::load::File;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    HostType(Id<HostType>),
    Enum(Id<Enum>),
    Action(Id<Leaf>),
    Input(Id<Leaf>),
    Event(Id<Event>),
    Constant(Id<Constant>),
    Let(Id<Let>),
    Variable(Id<Variable>),
    Tree(Id<Tree>),
    Scale(Id<Scale>),
    Table(Id<Table>),
    /// An enum and an index into its members.
    Member(Id<Enum>, usize),
    /// Its declaration has been reported, so its uses are not.
    Broken,
}

impl Symbol {
    pub fn noun(self) -> &'static str {
        match self {
            Symbol::HostType(_) => "a type",
            Symbol::Enum(_) => "an enum",
            Symbol::Action(_) => "an action",
            Symbol::Input(_) => "an input",
            Symbol::Event(_) => "an event",
            Symbol::Constant(_) => "a constant",
            Symbol::Let(_) => "a named expression",
            Symbol::Variable(_) => "a variable",
            Symbol::Tree(_) => "a tree",
            Symbol::Scale(_) => "a scale",
            Symbol::Table(_) => "a rule table",
            Symbol::Member(..) => "an enum member",
            Symbol::Broken => "a declaration",
        }
    }

    pub fn is_value(self) -> bool {
        use Symbol::*;
        matches!(self, Input(_) | Event(_) | Constant(_) | Let(_) | Variable(_) | Table(_) | Member(..))
    }

    pub fn is_type(self) -> bool {
        matches!(self, Symbol::HostType(_) | Symbol::Enum(_) | Symbol::Scale(_))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub symbol: Symbol,
    /// An index into the checker's items.
    pub item: usize,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub struct Found {
    pub entry: Entry,
    pub distance: u32,
    /// Something else of that name that is just as near.
    pub rival: Option<Entry>,
}

/// Enum members have names of their own, which may be the same as declarations'.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Namespace {
    Declarations,
    Members,
}

#[derive(Default)]
pub struct Scope<'a> {
    files: &'a [File],
    names: [HashMap<&'a str, Vec<Entry>>; 2],
    /// For each file, an index into `reaches`. Files that import the same share one.
    reach_indices: Vec<usize>,
    reaches: Vec<OnceCell<Reach>>,
    /// Names with many declarations, so that they are searched once for each viewer.
    crowded: HashMap<(Viewer, Namespace, &'a str), Option<Found>>,
    /// The same for [`Scope::imported`], by reach: positions among the name's entries.
    crowded_imports: HashMap<(usize, &'a str), Vec<usize>>,
}

/// So many declarations of one name are worth remembering a search of.
const CROWD: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Viewer {
    File(FileId),
    Reach(usize),
}

/// Where some imports lead.
struct Reach {
    /// `u32::MAX` for files that they do not lead to.
    distances: Vec<u32>,
    is_incomplete: bool,
}

/// The program as one file sees it.
#[derive(Clone, Copy)]
pub struct View<'a> {
    file: FileId,
    files: &'a [File],
    reach: &'a Reach,
}

impl<'a> Scope<'a> {
    pub fn new(files: &'a [File]) -> Scope<'a> {
        let (mut known, mut reach_indices) = (HashMap::default(), Vec::new());
        for file in files {
            let mut imports: Vec<FileId> = file.imports.iter().map(|&(_, import)| import).collect();
            imports.sort_unstable();
            let next = known.len();
            reach_indices.push(*known.entry(imports).or_insert(next));
        }
        let reaches = known.values().map(|_| OnceCell::new()).collect();
        Scope { files, reach_indices, reaches, ..Scope::default() }
    }

    pub fn add(&mut self, namespace: Namespace, name: &'a str, entry: Entry) {
        self.names[namespace as usize].entry(name).or_default().push(entry);
    }

    /// Every declaration of that name so far, in the order of the files.
    pub fn entries(&self, name: &str) -> &[Entry] {
        self.names[Namespace::Declarations as usize].get(name).map_or(&[], Vec::as_slice)
    }

    pub fn lookup(&mut self, file: FileId, namespace: Namespace, name: &str) -> Option<Found> {
        let (&name, entries) = self.names[namespace as usize].get_key_value(name)?;
        let own = &entries[entries.partition_point(|entry| entry.span.file < file)..];
        let own = &own[..own.partition_point(|entry| entry.span.file == file)];
        if !own.is_empty() && own.len() < CROWD {
            return nearest(own, |_| 0);
        }
        let search = || {
            let view = self.view(file);
            nearest(entries, |file| view.distance_of(name, file))
        };
        if entries.len() < CROWD {
            return search();
        }
        // Files with the same imports find the same, unless they declare the name themselves.
        let viewer = if own.is_empty() {
            Viewer::Reach(self.reach_indices[file as usize])
        } else {
            Viewer::File(file)
        };
        if let Some(&found) = self.crowded.get(&(viewer, namespace, name)) {
            return found;
        }
        let found = search();
        self.crowded.insert((viewer, namespace, name), found);
        found
    }

    /// What the name would mean if the file did not declare it: all that are equally near.
    pub fn imported(&mut self, file: FileId, name: &'a str) -> Vec<Entry> {
        let count = self.entries(name).len();
        if count < 2 || self.files[file as usize].imports.is_empty() {
            return Vec::new();
        }
        // Files with the same imports find the same, unless those lead back to one of them.
        let positions = if count < CROWD || self.view(file).reach.distances[file as usize] != u32::MAX {
            self.nearest_imported(file, name, |_| false)
        } else {
            let key = (self.reach_indices[file as usize], name);
            let known = self.crowded_imports.get(&key).cloned();
            let positions = known.unwrap_or_else(|| self.nearest_imported(file, name, |_| false));
            self.crowded_imports.insert(key, positions.clone());
            positions
        };
        positions.into_iter().map(|position| self.entries(name)[position]).collect()
    }

    /// The first that [`Scope::imported`] would give without those that are `skipped`.
    pub fn imported_but(&self, file: FileId, name: &str, skipped: impl Fn(Entry) -> bool) -> Option<Entry> {
        self.nearest_imported(file, name, skipped).first().map(|&position| self.entries(name)[position])
    }

    fn nearest_imported(&self, file: FileId, name: &str, skipped: impl Fn(Entry) -> bool) -> Vec<usize> {
        let (view, mut least, mut positions) = (self.view(file), u32::MAX - 1, Vec::new());
        for (position, &entry) in self.entries(name).iter().enumerate() {
            let distance = view.distance_of(name, entry.span.file);
            if distance == 0 || distance > least || skipped(entry) {
                continue;
            }
            if distance < least {
                least = distance;
                positions.clear();
            }
            positions.push(position);
        }
        positions
    }

    /// Makes the name that is declared there mean another item. It must come before any lookup.
    pub fn redirect(&mut self, name: &str, declared: Span, symbol: Symbol, item: usize) {
        let Some(entries) = self.names[Namespace::Declarations as usize].get_mut(name) else { return };
        if let Ok(position) = entries.binary_search_by_key(&declared, |entry| entry.span) {
            entries[position] = Entry { symbol, item, span: declared };
        }
    }

    pub fn name_count(&self) -> usize {
        self.names.iter().map(HashMap::len).sum()
    }

    pub fn view(&self, file: FileId) -> View<'_> {
        let reach = &self.reaches[self.reach_indices[file as usize]];
        View { file, files: self.files, reach: reach.get_or_init(|| Reach::new(self.files, file)) }
    }

    /// Every name that a file can see, with what it means there.
    pub fn visible(&self, file: FileId, namespace: Namespace) -> impl Iterator<Item = (&'a str, Entry)> {
        let view = self.view(file);
        self.names[namespace as usize].iter().filter_map(move |(&name, entries)| {
            Some((name, nearest(entries, |file| view.distance_of(name, file))?.entry))
        })
    }
}

fn nearest(entries: &[Entry], distance: impl Fn(FileId) -> u32) -> Option<Found> {
    let distance_to = |entry: &&Entry| distance(entry.span.file);
    let distance =
        entries.iter().map(|entry| distance_to(&entry)).min().filter(|&least| least != u32::MAX)?;
    let mut nearest = entries.iter().filter(|entry| distance_to(entry) == distance).copied();
    let entry = nearest.next()?;
    let is_rival = |other: &Entry| {
        other.symbol != entry.symbol && ![entry.symbol, other.symbol].contains(&Symbol::Broken)
    };
    Some(Found { entry, distance, rival: nearest.find(is_rival) })
}

impl View<'_> {
    fn distance(self, to: FileId) -> u32 {
        if to == self.file { 0 } else { self.reach.distances[to as usize] }
    }

    /// To that file's declaration of the name.
    fn distance_of(self, name: &str, file: FileId) -> u32 {
        let (distance, yields) =
            (self.distance(file), self.files[file as usize].yielding_names.contains(&name));
        if yields { distance.max(u32::MAX - 1) } else { distance }
    }

    /// To each file, with `u32::MAX` for those that it does not import.
    pub fn distances(self) -> Vec<u32> {
        (0..self.files.len() as FileId).map(|to| self.distance(to)).collect()
    }

    pub fn sees(self, file: FileId) -> bool {
        self.distance(file) != u32::MAX
    }

    /// It, or something that it imports, could not be read.
    pub fn is_incomplete(self) -> bool {
        self.files[self.file as usize].is_incomplete || self.reach.is_incomplete
    }
}

impl Reach {
    /// Of the imports of `importer`, which is itself reached only if they lead back to it.
    fn new(files: &[File], importer: FileId) -> Reach {
        let mut reach = Reach { distances: vec![u32::MAX; files.len()], is_incomplete: false };
        let mut queue = VecDeque::from([(importer, 0)]);
        while let Some((file, distance)) = queue.pop_front() {
            for &(_, import) in &files[file as usize].imports {
                if reach.distances[import as usize] == u32::MAX {
                    reach.distances[import as usize] = distance + 1;
                    reach.is_incomplete |= files[import as usize].is_incomplete;
                    queue.push_back((import, distance + 1));
                }
            }
        }
        reach
    }
}

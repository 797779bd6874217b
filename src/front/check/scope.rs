//! Which declaration a name means in a file: its own first, then the nearest import's.

use std::collections::VecDeque;

use foldhash::HashMap;

use super::Constant;
use crate::base::source::{FileId, Span};
use crate::front::ir::{Enum, HostType, Id, Leaf, Let, Scale, Table, Tree, Variable};
use crate::front::load::File;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symbol {
    HostType(Id<HostType>),
    Enum(Id<Enum>),
    Action(Id<Leaf>),
    Input(Id<Leaf>),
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
        matches!(self, Input(_) | Constant(_) | Let(_) | Variable(_) | Table(_) | Member(..))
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
    views: Vec<Option<View>>,
    /// Names with many declarations, so that each file searches them once.
    crowded: HashMap<(FileId, Namespace, &'a str), Option<Found>>,
}

/// The program as one file sees it.
pub struct View {
    /// `u32::MAX` for files that it does not import.
    pub distances: Vec<u32>,
    /// Something that it imports could not be read.
    pub is_incomplete: bool,
}

impl<'a> Scope<'a> {
    pub fn new(files: &'a [File]) -> Scope<'a> {
        Scope { files, views: files.iter().map(|_| None).collect(), ..Scope::default() }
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
        let view = &mut self.views[file as usize];
        let mut search = || match entries[..] {
            [entry] if entry.span.file == file => Some(Found { entry, distance: 0, rival: None }),
            _ => nearest(entries, &view.get_or_insert_with(|| View::new(self.files, file)).distances),
        };
        if entries.len() < 8 {
            search()
        } else {
            *self.crowded.entry((file, namespace, name)).or_insert_with(search)
        }
    }

    pub fn name_count(&self) -> usize {
        self.names.iter().map(HashMap::len).sum()
    }

    pub fn view(&mut self, file: FileId) -> &View {
        self.views[file as usize].get_or_insert_with(|| View::new(self.files, file))
    }

    /// Every name that a file can see, with what it means there.
    pub fn visible(&mut self, file: FileId, namespace: Namespace) -> impl Iterator<Item = (&'a str, Entry)> {
        let distances =
            &self.views[file as usize].get_or_insert_with(|| View::new(self.files, file)).distances;
        self.names[namespace as usize]
            .iter()
            .filter_map(|(&name, entries)| Some((name, nearest(entries, distances)?.entry)))
    }
}

fn nearest(entries: &[Entry], distances: &[u32]) -> Option<Found> {
    let distance_to = |entry: &&Entry| distances[entry.span.file as usize];
    let distance =
        entries.iter().map(|entry| distance_to(&entry)).min().filter(|&least| least != u32::MAX)?;
    let mut nearest = entries.iter().filter(|entry| distance_to(entry) == distance).copied();
    let entry = nearest.next()?;
    let is_rival = |other: &Entry| {
        other.symbol != entry.symbol && ![entry.symbol, other.symbol].contains(&Symbol::Broken)
    };
    Some(Found { entry, distance, rival: nearest.find(is_rival) })
}

impl View {
    fn new(files: &[File], from: FileId) -> View {
        let mut view = View { distances: vec![u32::MAX; files.len()], is_incomplete: false };
        view.distances[from as usize] = 0;
        let mut queue = VecDeque::from([from as usize]);
        while let Some(file) = queue.pop_front() {
            view.is_incomplete |= files[file].is_incomplete;
            for &(_, import) in &files[file].imports {
                if view.distances[import as usize] == u32::MAX {
                    view.distances[import as usize] = view.distances[file] + 1;
                    queue.push_back(import as usize);
                }
            }
        }
        view
    }
}

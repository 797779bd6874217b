//! The strings and objects that one agent has from its host.
//!
//! Each is a *handle* in the agent's words. Equal values have one handle, so instructions copy and compare
//! them as they do any word, and count no references. Instead, what no word names any more is swept away.

use std::any::Any;
use std::fmt;
use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::base::arithmetic::Word;
use crate::base::text::LentText;

/// Above the index of any literal, and unlike any number that a tree is apt to hold.
const FIRST_HANDLE: Word = 0x7ff5_a3c9_0000_0000;

#[doc(hidden)]
pub type Object = Arc<dyn Shared>;

/// What an [`Object`] refers to.
#[doc(hidden)]
pub trait Shared: Any + Send + Sync {
    /// Those with the same are one object. A wrapper around another language's object gives that one's address, and a number for its type.
    fn identity(&self) -> [usize; 2] {
        [std::ptr::from_ref(self).addr(), 0]
    }
}

impl dyn Shared {
    /// As [`Any`] does it.
    pub fn downcast_ref<T: Shared>(&self) -> Option<&T> {
        (self as &dyn Any).downcast_ref()
    }
}

impl fmt::Debug for dyn Shared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Object({:#x})", self.identity()[0])
    }
}

/// A value that is too large for words.
#[derive(Clone)]
pub enum Stored<'a> {
    Text(LentText<'a>),
    Object(Object),
}

/// The lock is never contended. It lets an input, which changes nothing else, add to the store.
#[derive(Default)]
pub struct Store(Option<Box<Mutex<Table>>>);

/// That of every agent which can get no string or object from its host. It takes nothing.
pub static NO_STORE: Store = Store(None);

struct Table {
    /// Its capacity is all that it can need, so that a tick does not allocate.
    entries: Vec<Option<Entry>>,
    count: usize,
    /// With this many, it is swept before more are added.
    crowded: usize,
}

#[derive(Clone)]
struct Entry {
    /// Spares comparing most values.
    key: u64,
    value: Stored<'static>,
    is_marked: bool,
}

impl Store {
    /// For an agent with so many `places` for a handle, to which one call or event brings at most `at_once`.
    pub fn new(places: usize, at_once: usize) -> Store {
        // What is to spare makes sweeps rare.
        let crowded = places + places / 4 + 4;
        let entries = Vec::with_capacity(crowded + at_once);
        Store(Some(Box::new(Mutex::new(Table { entries, count: 0, crowded }))))
    }

    pub fn get(&self, handle: Word) -> Option<Stored<'static>> {
        Some(self.table()?.entries.get(index_of(handle)?)?.as_ref()?.value.clone())
    }

    /// Its handle, which must be in the agent's words before the next sweep.
    pub fn add(&self, value: Stored) -> Option<Word> {
        let (mut table, key) = (self.table()?, value.key());
        let is_same =
            |entry: &Option<Entry>| entry.as_ref().is_some_and(|it| it.key == key && it.value == value);
        let index = match table.entries.iter().position(is_same) {
            Some(known) => known,
            None => table.insert(Entry { key, value: value.into_owned(), is_marked: false }),
        };
        Some(FIRST_HANDLE + index as Word)
    }

    /// Comes before a leaf adds anything. In mid-tick it is not known which words are live, so all count.
    #[inline]
    pub fn make_room(&self, words: &[Word]) {
        if let Some(mut table) = self.table()
            && table.count >= table.crowded
        {
            words.iter().for_each(|&word| table.mark(word));
            table.sweep();
        }
    }

    /// It passes over a store that is in use, as one is while it drops an object.
    pub fn try_for_each_object<E>(&self, mut visit: impl FnMut(&Object) -> Result<(), E>) -> Result<(), E> {
        let Some(table) = self.0.as_ref().and_then(|table| table.try_lock().ok()) else { return Ok(()) };
        table.entries.iter().flatten().try_for_each(|entry| match &entry.value {
            Stored::Object(object) => visit(object),
            Stored::Text(_) => Ok(()),
        })
    }

    /// Lets go of all but the handles that `visit_live` shows to its argument.
    pub fn keep_only(&self, visit_live: impl FnOnce(&mut dyn FnMut(Word))) {
        if let Some(mut table) = self.table()
            && table.count > 0
        {
            visit_live(&mut |word| table.mark(word));
            table.sweep();
        }
    }

    #[inline]
    fn table(&self) -> Option<MutexGuard<'_, Table>> {
        Some(self.0.as_ref()?.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

fn index_of(handle: Word) -> Option<usize> {
    handle.checked_sub(FIRST_HANDLE)?.try_into().ok()
}

impl Table {
    fn insert(&mut self, entry: Entry) -> usize {
        let index = self.entries.iter().position(Option::is_none).unwrap_or(self.entries.len());
        if index == self.entries.len() {
            self.entries.push(None);
        }
        self.entries[index] = Some(entry);
        self.count += 1;
        index
    }

    fn mark(&mut self, word: Word) {
        if let Some(Some(entry)) = index_of(word).and_then(|index| self.entries.get_mut(index)) {
            entry.is_marked = true;
        }
    }

    fn sweep(&mut self) {
        for entry in &mut self.entries {
            if entry.as_mut().is_some_and(|it| !std::mem::take(&mut it.is_marked)) {
                self.count -= 1;
                *entry = None;
            }
        }
        while self.entries.pop_if(|last| last.is_none()).is_some() {}
    }

    fn copy(&mut self, source: &Table) {
        self.entries.clear();
        self.entries.reserve_exact(source.entries.capacity());
        self.entries.extend_from_slice(&source.entries);
        (self.count, self.crowded) = (source.count, source.crowded);
    }
}

impl Stored<'_> {
    fn key(&self) -> u64 {
        match self {
            Stored::Text(text) => foldhash::fast::FixedState::default().hash_one(&**text),
            Stored::Object(object) => object.identity()[0] as u64,
        }
    }

    fn into_owned(self) -> Stored<'static> {
        match self {
            Stored::Text(text) => Stored::Text(LentText::Owned(text.into_text())),
            Stored::Object(object) => Stored::Object(object),
        }
    }
}

/// As a tree's `==`.
impl PartialEq for Stored<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Stored::Text(one), Stored::Text(other)) => **one == **other,
            (Stored::Object(one), Stored::Object(other)) => one.identity() == other.identity(),
            (Stored::Text(_), Stored::Object(_)) | (Stored::Object(_), Stored::Text(_)) => false,
        }
    }
}

impl Clone for Store {
    fn clone(&self) -> Store {
        let mut copy = Store::default();
        copy.clone_from(self);
        copy
    }

    fn clone_from(&mut self, source: &Store) {
        let Some(source) = source.table() else { return self.0 = None };
        let empty = || Box::new(Mutex::new(Table { entries: Vec::new(), count: 0, crowded: 0 }));
        self.0.get_or_insert_with(empty).get_mut().unwrap_or_else(PoisonError::into_inner).copy(&source);
    }
}

impl fmt::Debug for Store {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Store({} values)", self.table().map_or(0, |table| table.count))
    }
}

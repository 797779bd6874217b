//! Lists that the host owns, which trees read a length or an element at a time.

use std::fmt;
use std::marker::PhantomData;

use super::port::{Codec, Port};
use super::value::{Value, Words, one_word};
use crate::base::arithmetic::{Word, int};
use crate::runtime::{Part, Store};

/// A tree's question to one of the host's lists of `T`: how long it is, or what one of its elements is.
///
/// It is the last argument of a closure given to [`Host::list`](crate::Host::list), which answers by showing it the list.
pub struct List<'a, T> {
    question: Question,
    codec: &'a Codec,
    store: &'a Store,
    element: PhantomData<fn(T)>,
}

/// The answer to a [`List`], for its closure to return.
#[derive(Debug)]
#[must_use = "the list's closure must return it"]
pub struct Listed(pub(super) Option<Words>);

#[derive(Clone, Copy, Debug)]
pub(super) enum Question {
    Length,
    Element(i64),
}

impl<'a, T: Value> List<'a, T> {
    #[inline]
    pub(super) fn new(result: &'a Port, part: Part, words: &[Word], store: &'a Store) -> List<'a, T> {
        if T::TYPE.is_stored() {
            store.make_room(words);
        }
        List { question: Question::new(part, words), codec: &result.codec, store, element: PhantomData }
    }

    /// The list is this slice.
    #[inline]
    pub fn of(self, elements: &[T]) -> Listed
    where
        T: Clone,
    {
        // Cloning a `String` would allocate.
        let encode = |element: &T| match element.as_stored() {
            Some(stored) => self.codec.word_of(stored, self.store).map(one_word),
            None => self.codec.encode(element.clone(), self.store),
        };
        Listed(self.question.answer(elements.len(), |index| encode(&elements[index])))
    }

    /// The list has `length` elements, and `element` gives the one at an index below that.
    #[inline]
    pub fn from_fn(self, length: usize, element: impl FnOnce(usize) -> T) -> Listed {
        Listed(self.question.answer(length, |index| self.codec.encode(element(index), self.store)))
    }
}

impl Question {
    #[inline]
    pub fn new(part: Part, words: &[Word]) -> Question {
        match part {
            Part::Count => Question::Length,
            Part::Element(index) => Question::Element(int(index.get(words))),
            Part::Whole => unreachable!("a list is never read whole"),
        }
    }

    /// Outside the list there are zeros, which are every type's default.
    #[inline]
    pub fn answer(self, length: usize, element: impl FnOnce(usize) -> Option<Words>) -> Option<Words> {
        match self {
            Question::Length => Some(one_word(i64::try_from(length).unwrap_or(i64::MAX) as Word)),
            Question::Element(index) => match usize::try_from(index) {
                Ok(index) if index < length => element(index),
                _ => Some(Words::default()),
            },
        }
    }
}

/// Of what a site reads, given that of the input's type.
pub(super) fn width_of(part: Part, width: usize) -> usize {
    if let Part::Count = part { 1 } else { width }
}

impl<T> fmt::Debug for List<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("List").field(&self.question).finish()
    }
}

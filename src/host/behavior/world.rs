//! The host's closures, as the interpreter calls them.

use crate::base::Status;
use crate::base::arithmetic::Word;
use crate::host::leaves::{BoundAction, BoundHook, BoundInput, Context};
use crate::runtime::{Leaves, Note, Store};

/// One for each site in the code.
pub struct Closures<C: Context + ?Sized> {
    pub actions: Vec<BoundAction<C>>,
    pub halts: Vec<Option<BoundHook<C>>>,
    pub inputs: Vec<BoundInput<C>>,
}

/// The host, for the length of one call. `N` hears the notes of traced code.
pub struct World<'a, 'tick, C: Context + ?Sized, N> {
    closures: &'a Closures<C>,
    context: &'a mut C::Lent<'tick>,
    store: &'a Store,
    on_note: N,
}

pub trait Listener {
    fn hear(&mut self, note: Note, words: &[Word]);
}

impl Listener for () {
    #[inline(always)]
    fn hear(&mut self, _: Note, _: &[Word]) {}
}

impl Listener for &mut dyn FnMut(Note, &[Word]) {
    fn hear(&mut self, note: Note, words: &[Word]) {
        self(note, words)
    }
}

impl<'a, 'tick, C: Context + ?Sized> World<'a, 'tick, C, ()> {
    #[inline(always)]
    pub fn new(closures: &'a Closures<C>, context: &'a mut C::Lent<'tick>, store: &'a Store) -> Self {
        World { closures, context, store, on_note: () }
    }

    pub fn listening(self, on_note: &mut dyn FnMut(Note, &[Word])) -> impl Leaves {
        World::<C, _> { closures: self.closures, context: self.context, store: self.store, on_note }
    }
}

impl<C: Context + ?Sized, N: Listener> Leaves for World<'_, '_, C, N> {
    #[inline(always)]
    fn act(&mut self, site: usize, words: &mut [Word], resumes: bool) -> Status {
        self.closures.actions[site].act(self.context, words, self.store, resumes)
    }

    fn halt(&mut self, site: usize, words: &mut [Word]) {
        if let Some(hook) = &self.closures.halts[site] {
            hook(self.context, words, self.store);
        }
    }

    #[inline(always)]
    fn read(&self, site: usize, words: &mut [Word]) -> Option<Word> {
        self.closures.inputs[site].read(self.context, words, self.store)
    }

    #[inline(always)]
    fn note(&mut self, note: Note, words: &[Word]) {
        self.on_note.hear(note, words)
    }
}

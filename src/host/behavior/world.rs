//! The host's closures, as the interpreter calls them.

use crate::base::Status;
use crate::base::arithmetic::Word;
use crate::host::leaves::{BoundAction, BoundInput, Context, Sensors};
use crate::runtime::{Leaves, Note, Store};

/// One closure for each site in the code.
pub struct Closures<C: Context + ?Sized> {
    pub actions: Vec<BoundAction<C>>,
    pub halts: Vec<Option<BoundAction<C>>>,
    pub inputs: Vec<BoundInput<C>>,
    pub sensors: Option<Sensors<C>>,
}

/// The host, for the length of one call. `N` hears the notes of traced code.
pub struct World<'a, 'tick, C: Context + ?Sized, N> {
    closures: &'a Closures<C>,
    context: &'a mut C::Lent<'tick>,
    store: &'a Store,
    on_note: N,
}

pub trait Listener {
    /// If not, the interpreter's loop has no code for notes.
    const LISTENS: bool = true;

    fn hear(&mut self, note: Note, words: &[Word]);
}

impl Listener for () {
    const LISTENS: bool = false;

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
        self.closures.actions[site](self.context, words, self.store, resumes)
    }

    fn halt(&mut self, site: usize, words: &mut [Word]) {
        if let Some(hook) = &self.closures.halts[site] {
            hook(self.context, words, self.store, true);
        }
    }

    #[inline(always)]
    fn read(&self, site: usize, words: &mut [Word]) -> Option<Word> {
        self.closures.inputs[site](self.context, words, self.store)
    }

    #[inline(always)]
    fn sensors(&self) -> &[f32] {
        self.closures.sensors.as_ref().map_or(&[], |sensors| sensors.of(self.context))
    }

    #[inline(always)]
    fn note(&mut self, mut note: Note, words: &[Word]) {
        if N::LISTENS
            && let Note::Sensed { sensor, bits, .. } = &mut note
        {
            *bits = self.sensors()[usize::from(*sensor)].to_bits();
        }
        self.on_note.hear(note, words)
    }
}

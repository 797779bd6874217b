//! One agent's state.

use super::{NO_STORE, Object, Store};
use crate::base::arithmetic::Word;

/// Words that fit inside an [`Agent`], which makes it one cache line.
const INLINE_WORDS: usize = 7;

/// The state of one character or robot: its clock, variables, random numbers and running nodes.
///
/// It comes from [`Behavior::spawn`](crate::Behavior::spawn), and only that behavior can tick it.
/// A clone is a complete snapshot, actions' own data included, so rolling back is
/// assigning one. A small agent takes 64 bytes and no heap; a larger one takes one allocation, which
/// [`Clone::clone_from`] reuses. It is flat data, unless its host can give it strings or
/// [objects](crate::HostObject). Then it also has a table of those, and a clone shares them.
///
/// Give it to [`Behavior::despawn`](crate::Behavior::despawn) when it is done. If it is only dropped, its
/// running actions never hear of their ending.
#[derive(Debug)]
pub struct Agent(Storage);

#[derive(Clone, Debug)]
enum Storage {
    Inline { behavior: u32, words: [Word; INLINE_WORDS] },
    Heap { behavior: u32, words: Box<[Word]>, store: Store },
}

impl Agent {
    pub(crate) fn new(behavior: u32, initial: &[Word]) -> Agent {
        Agent(match initial.len() {
            ..=INLINE_WORDS => Storage::Inline {
                behavior,
                words: std::array::from_fn(|index| initial.get(index).copied().unwrap_or(0)),
            },
            _ => Storage::Heap { behavior, words: initial.into(), store: Store::default() },
        })
    }

    pub(crate) fn with_store(behavior: u32, initial: &[Word], store: Store) -> Agent {
        Agent(Storage::Heap { behavior, words: initial.into(), store })
    }

    /// The id of its behavior, and its words.
    #[inline(always)]
    pub(crate) fn parts(&self) -> (u32, &[Word]) {
        match &self.0 {
            Storage::Inline { behavior, words } => (*behavior, words),
            Storage::Heap { behavior, words, .. } => (*behavior, words),
        }
    }

    #[track_caller]
    pub(crate) fn words(&self, owner: u32) -> &[Word] {
        let (behavior, words) = self.parts();
        if behavior == owner { words } else { foreign_agent() }
    }

    #[inline(always)]
    pub(crate) fn store(&self) -> &Store {
        if let Storage::Heap { store, .. } = &self.0 { store } else { &NO_STORE }
    }

    /// Nothing if it has another owner.
    #[inline(always)]
    pub(crate) fn words_if_of(&mut self, owner: u32) -> Option<&mut [Word]> {
        match &mut self.0 {
            Storage::Inline { behavior, words } if *behavior == owner => Some(words),
            Storage::Heap { behavior, words, .. } if *behavior == owner => Some(words),
            Storage::Inline { .. } | Storage::Heap { .. } => None,
        }
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) fn words_and_store(&mut self, owner: u32) -> (&mut [Word], &Store) {
        match &mut self.0 {
            Storage::Inline { behavior, words } if *behavior == owner => (words, &NO_STORE),
            Storage::Heap { behavior, words, store } if *behavior == owner => (words, store),
            Storage::Inline { .. } | Storage::Heap { .. } => foreign_agent(),
        }
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) fn words_mut(&mut self, owner: u32) -> &mut [Word] {
        self.words_and_store(owner).0
    }

    /// For a garbage collector.
    #[doc(hidden)]
    pub fn untyped_objects<E>(&self, visit: impl FnMut(&Object) -> Result<(), E>) -> Result<(), E> {
        self.store().try_for_each_object(visit)
    }

    /// Its clock: the sum of the time steps since it was spawned or reset.
    pub fn now(&self) -> std::time::Duration {
        std::time::Duration::from_nanos(self.parts().1[usize::from(super::CLOCK)])
    }

    /// Whether its last tick or `stop` answered running, and it has not been halted since.
    pub fn is_running(&self) -> bool {
        self.parts().1[usize::from(super::ROOT)] != Word::from(super::IDLE)
    }
}

#[cold]
#[track_caller]
fn foreign_agent() -> ! {
    panic!(
        "this agent belongs to another behavior: use the one that spawned it, or that a `Reload` last moved it to, and the `Variable`s of that one"
    );
}

impl Clone for Agent {
    fn clone(&self) -> Agent {
        Agent(self.0.clone())
    }

    fn clone_from(&mut self, source: &Agent) {
        match (&mut self.0, &source.0) {
            (
                Storage::Heap { behavior, words, store },
                Storage::Heap { behavior: its_behavior, words: its_words, store: its_store },
            ) => {
                *behavior = *its_behavior;
                words.clone_from(its_words);
                store.clone_from(its_store);
            }
            (own, other) => *own = other.clone(),
        }
    }
}

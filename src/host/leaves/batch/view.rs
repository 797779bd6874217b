//! What a batch leaf is given: its agents' contexts, and a way to answer for them.

use std::fmt;
use std::ops::{Index, IndexMut};

use arrayvec::ArrayVec;

use crate::runtime::{CROWD, MemberIndex};

/// The contexts of the agents that a [batch input](crate::Host::batch_input) answers for, by index. It is never empty.
pub struct Batch<'a, L> {
    pub(in crate::host::leaves) contexts: &'a [L],
    pub(in crate::host::leaves) members: &'a [MemberIndex],
}

/// The same for a [batch action](crate::Host::batch_action), which may change them.
pub struct BatchMut<'a, L> {
    pub(in crate::host::leaves) contexts: &'a mut [L],
    pub(in crate::host::leaves) members: &'a [MemberIndex],
}

/// The last argument of a batch leaf, through which it gives one `T` for each agent.
pub struct Reply<'a, T> {
    pub(super) count: usize,
    pub(super) answers: &'a mut ArrayVec<T, CROWD>,
}

/// What comes of a [`Reply`], for its closure to return.
#[derive(Debug)]
#[must_use = "the batch leaf's closure must return it"]
pub struct Replied(());

impl<'a, L> Batch<'a, L> {
    /// How many agents it has.
    #[expect(clippy::len_without_is_empty, reason = "it never is")]
    pub fn len(&self) -> usize {
        self.members.len()
    }

    /// Each context, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &'a L> + use<'a, L> {
        let contexts = self.contexts;
        self.members.iter().map(move |&member| &contexts[usize::from(member)])
    }
}

impl<L> BatchMut<'_, L> {
    /// How many agents it has.
    #[expect(clippy::len_without_is_empty, reason = "it never is")]
    pub fn len(&self) -> usize {
        self.members.len()
    }
}

impl<T> Reply<'_, T> {
    /// `answer` is called with each index of the batch, in order.
    #[inline(always)]
    pub fn from_fn(self, mut answer: impl FnMut(usize) -> T) -> Replied {
        for index in 0..self.count {
            self.answers.push(answer(index));
        }
        Replied(())
    }

    /// The answers are these, in the batch's order.
    ///
    /// # Panics
    ///
    /// If there is not one for each agent.
    #[track_caller]
    pub fn of(self, answers: &[T]) -> Replied
    where
        T: Clone,
    {
        let (agents, given) = (self.count, answers.len());
        assert!(agents == given, "a batch of {agents} agents got {given} answers");
        self.from_fn(|index| answers[index].clone())
    }
}

impl<L> Index<usize> for Batch<'_, L> {
    type Output = L;

    #[inline(always)]
    fn index(&self, index: usize) -> &L {
        &self.contexts[usize::from(self.members[index])]
    }
}

impl<L> Index<usize> for BatchMut<'_, L> {
    type Output = L;

    #[inline(always)]
    fn index(&self, index: usize) -> &L {
        &self.contexts[usize::from(self.members[index])]
    }
}

impl<L> IndexMut<usize> for BatchMut<'_, L> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut L {
        &mut self.contexts[usize::from(self.members[index])]
    }
}

impl<L> fmt::Debug for Batch<'_, L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Batch").field("len", &self.len()).finish_non_exhaustive()
    }
}

impl<L> fmt::Debug for BatchMut<'_, L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("BatchMut").field("len", &self.len()).finish_non_exhaustive()
    }
}

impl<T> fmt::Debug for Reply<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reply").field("len", &self.count).finish_non_exhaustive()
    }
}

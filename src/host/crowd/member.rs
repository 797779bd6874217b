//! One of a crowd, as its leaves and its host know it.

use std::marker::PhantomData;

use slotmap::{DefaultKey, Key, KeyData};

/// The [`Context`](crate::Context) of a [`Crowd`](crate::Crowd) that shares a world `W`, and whose members each have a `D`.
/// Its leaves take a [`Member`].
#[derive(Debug)]
pub struct InWorld<W: ?Sized, D> {
    lends: PhantomData<fn(&W, D)>,
    /// Tells it apart from a plain context.
    _unsized: [()],
}

/// What a leaf of a [`Crowd`](crate::Crowd) is given. It can change only its own data, so no order of ticking shows.
#[derive(Debug)]
pub struct Member<'a, W: ?Sized, D> {
    /// What all share. It stays as it is for the whole tick.
    pub world: &'a W,
    /// This member's own data.
    pub own: &'a mut D,
    /// What its crowd knows it by.
    pub id: MemberId,
}

/// Names one member of one [`Crowd`](crate::Crowd). Once that has left, it names nobody.
///
/// In another crowd it may name someone else, so give what outlasts a saved game ids of your own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MemberId(pub(super) DefaultKey);

impl MemberId {
    /// As a number.
    pub fn to_bits(self) -> u64 {
        self.0.data().as_ffi()
    }

    /// The reverse of [`MemberId::to_bits`].
    pub fn from_bits(bits: u64) -> MemberId {
        MemberId(KeyData::from_ffi(bits).into())
    }
}

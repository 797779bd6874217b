//! Values as an untyped leaf sees them.

use super::port::{Codec, Passing, Port};
use super::signature::LeafType;
use super::value::{Words, one_word, words_of};
use crate::base::arithmetic::{Word, as_written, float, int};
use crate::base::limits::HOST_VALUE_BYTES;
use crate::base::text::LentText;
use crate::runtime::{Object, Operand, Store, Stored};

#[derive(Clone, Debug)]
#[doc(hidden)]
pub enum Plain<'a> {
    Bool(bool),
    Int(i64),
    Float(f64),
    /// In nanoseconds.
    Duration(i64),
    String(LentText<'a>),
    /// Its place in the host's order.
    Member(usize),
    /// The first so many of these bytes, as the type's layout says. The others are zero. An object's `none` is this too.
    Host(Option<[u8; HOST_VALUE_BYTES]>),
    Object(Object),
    /// An optional argument that was left out, or a table's result that has no value.
    Absent,
}

/// A value that its type has no place for. Nothing has changed.
#[derive(Debug, PartialEq, Eq)]
pub struct Misfit;

impl<'a> Plain<'a> {
    #[inline]
    pub(super) fn read(ty: &LeafType, port: &'a Port, words: &[Word], store: &Store) -> Plain<'a> {
        match port.passing {
            Passing::Absent => Plain::Absent,
            Passing::Given | Passing::ToHook => Plain::decode(ty, port.operand, &port.codec, words, store),
        }
    }

    #[inline]
    pub(in crate::host) fn decode(
        ty: &LeafType,
        operand: Operand,
        codec: &'a Codec,
        words: &[Word],
        store: &Store,
    ) -> Plain<'a> {
        let word = operand.get(words);
        match ty {
            LeafType::Bool => Plain::Bool(word != 0),
            LeafType::Int { .. } => Plain::Int(int(word)),
            LeafType::Float { is_f32: true } => Plain::Float(f64::from(float(word) as f32)),
            LeafType::Float { is_f32: false } => Plain::Float(float(word)),
            LeafType::Duration => Plain::Duration(int(word)),
            LeafType::String => Plain::String(codec.text(word, store)),
            LeafType::Enum { .. } => Plain::Member(codec.hosts_member(word) as usize),
            LeafType::Host { values, .. } if values.object.is_some() => match store.get(word) {
                Some(Stored::Object(object)) => Plain::Object(object),
                _ => Plain::Host(None),
            },
            LeafType::Host { values, .. } => {
                let length = values.layout.bytes;
                let byte = |index: usize| operand.word(index / 8).get(words).to_le_bytes()[index % 8];
                if byte(length) == 0 {
                    return Plain::Host(None);
                }
                Plain::Host(Some(std::array::from_fn(|index| if index < length { byte(index) } else { 0 })))
            }
        }
    }

    /// Whether it is a value of that type.
    #[inline]
    pub(in crate::host) fn fits(&self, ty: &LeafType) -> bool {
        match *self {
            Plain::Bool(_) => matches!(ty, LeafType::Bool),
            Plain::Int(value) => {
                matches!(*ty, LeafType::Int { least, greatest, .. } if (least..=greatest).contains(&value.into()))
            }
            Plain::Float(_) => matches!(ty, LeafType::Float { .. }),
            Plain::Duration(_) => matches!(ty, LeafType::Duration),
            Plain::String(_) => matches!(ty, LeafType::String),
            Plain::Member(place) => matches!(ty, LeafType::Enum { members, .. } if place < members.len()),
            Plain::Host(None) => matches!(ty, LeafType::Host { accepts_none: true, .. }),
            Plain::Host(Some(_)) => matches!(ty, LeafType::Host { values, .. } if values.object.is_none()),
            Plain::Object(ref object) => {
                matches!(ty, LeafType::Host { values, .. } if values.object.as_ref().is_some_and(|it| it.is_type_of(object)))
            }
            Plain::Absent => false,
        }
    }

    /// Nothing if it does not fit. The store must have room.
    #[inline]
    pub(in crate::host) fn encode(self, ty: &LeafType, codec: &Codec, store: &Store) -> Option<Words> {
        if !self.fits(ty) {
            return None;
        }
        Some(one_word(match (self, ty) {
            (Plain::Bool(value), _) => value.into(),
            (Plain::Int(value) | Plain::Duration(value), _) => value as Word,
            (Plain::Float(value), LeafType::Float { is_f32: true }) => f64::from(value as f32).to_bits(),
            (Plain::Float(value), _) => value.to_bits(),
            (Plain::String(text), _) => codec.word_of(Stored::Text(text), store)?,
            (Plain::Object(object), _) => codec.word_of(Stored::Object(object), store)?,
            (Plain::Member(place), _) => codec.trees_member(place as Word),
            (Plain::Host(Some(bytes)), LeafType::Host { values, .. }) => {
                return Some(words_of(&bytes[..values.layout.bytes]));
            }
            (Plain::Host(_) | Plain::Absent, _) => 0,
        }))
    }

    /// For a value that the host puts in between ticks: an `f32` is the number that it prints as.
    pub(in crate::host) fn encode_as_written(
        self,
        ty: &LeafType,
        codec: &Codec,
        store: &Store,
    ) -> Option<Words> {
        match (self, ty) {
            (Plain::Float(value), LeafType::Float { is_f32: true }) => {
                Some(one_word(as_written(value as f32).to_bits()))
            }
            (value, _) => value.encode(ty, codec, store),
        }
    }
}

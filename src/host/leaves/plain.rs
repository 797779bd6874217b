//! Values as an untyped leaf sees them.

use super::port::{Codec, Port};
use super::signature::LeafType;
use super::value::{Words, one_word, words_of};
use crate::base::arithmetic::{Word, float, int};
use crate::base::limits::HOST_VALUE_BYTES;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Plain<'a> {
    Bool(bool),
    Int(i64),
    Float(f64),
    /// In nanoseconds.
    Duration(i64),
    String(&'a str),
    /// Its place in the host's order.
    Member(usize),
    /// The first so many of these bytes, as the type's layout says. The others are zero.
    Host(Option<[u8; HOST_VALUE_BYTES]>),
}

impl<'a> Plain<'a> {
    pub(super) fn read(ty: &LeafType, port: &'a Port, words: &[Word]) -> Plain<'a> {
        let word = port.operand.get(words);
        match ty {
            LeafType::Bool => Plain::Bool(word != 0),
            LeafType::Int { .. } => Plain::Int(int(word)),
            LeafType::Float { is_f32: true } => Plain::Float(f64::from(float(word) as f32)),
            LeafType::Float { is_f32: false } => Plain::Float(float(word)),
            LeafType::Duration => Plain::Duration(int(word)),
            LeafType::String => Plain::String(port.codec.text(word).unwrap_or_default()),
            LeafType::Enum { .. } => Plain::Member(port.codec.hosts_member(word) as usize),
            LeafType::Host { values, .. } => {
                let length = values.layout.bytes;
                let byte = |index: usize| port.operand.word(index / 8).get(words).to_le_bytes()[index % 8];
                if byte(length) == 0 {
                    return Plain::Host(None);
                }
                Plain::Host(Some(std::array::from_fn(|index| if index < length { byte(index) } else { 0 })))
            }
        }
    }

    /// Whether it is a value of that type.
    pub(super) fn fits(self, ty: &LeafType) -> bool {
        match self {
            Plain::Bool(_) => matches!(ty, LeafType::Bool),
            Plain::Int(value) => {
                matches!(*ty, LeafType::Int { least, greatest, .. } if (least..=greatest).contains(&value.into()))
            }
            Plain::Float(_) => matches!(ty, LeafType::Float { .. }),
            Plain::Duration(_) => matches!(ty, LeafType::Duration),
            Plain::String(_) => matches!(ty, LeafType::String),
            Plain::Member(place) => matches!(ty, LeafType::Enum { members, .. } if place < members.len()),
            Plain::Host(None) => matches!(ty, LeafType::Host { accepts_none: true, .. }),
            Plain::Host(Some(_)) => matches!(ty, LeafType::Host { .. }),
        }
    }

    /// Nothing if it does not fit. No string does, since a tree holds only its own.
    pub(super) fn encode(self, ty: &LeafType, codec: &Codec) -> Option<Words> {
        if !self.fits(ty) {
            return None;
        }
        Some(one_word(match (self, ty) {
            (Plain::Bool(value), _) => value.into(),
            (Plain::Int(value) | Plain::Duration(value), _) => value as Word,
            (Plain::Float(value), LeafType::Float { is_f32: true }) => f64::from(value as f32).to_bits(),
            (Plain::Float(value), _) => value.to_bits(),
            (Plain::String(_), _) => return None,
            (Plain::Member(place), _) => codec.trees_member(place as Word),
            (Plain::Host(Some(bytes)), LeafType::Host { values, .. }) => {
                return Some(words_of(&bytes[..values.layout.bytes]));
            }
            (Plain::Host(_), _) => 0,
        }))
    }
}

//! Where in an agent's words a value crosses to or from Rust, and how it is translated.

use std::sync::Arc;

use super::value::{RustType, Value, Words};
use crate::base::arithmetic::Word;
use crate::runtime::Operand;

/// Where one call finds one of its closure's arguments, or leaves its result.
#[derive(Clone)]
pub struct Port {
    pub operand: Operand,
    pub codec: Codec,
}

/// What a value needs besides its words.
#[derive(Clone, Debug, Default)]
pub enum Codec {
    #[default]
    Plain,
    /// For each member in the tree's order, its place in Rust's; and the reverse.
    Members(Arc<[Vec<Word>; 2]>),
    Strings(Arc<[String]>),
}

impl Codec {
    #[inline(always)]
    pub fn decode<T: Value>(&self, operand: Operand, words: &[Word]) -> Option<T> {
        match (T::TYPE, self) {
            (RustType::Enum { .. }, Codec::Members(orders)) => {
                T::decode(|_| orders[0][operand.get(words) as usize])
            }
            _ => T::decode(|index| operand.word(index).get(words)),
        }
    }

    #[inline(always)]
    pub fn encode<T: Value>(&self, value: T) -> Option<Words> {
        let mut encoded = value.encode()?;
        if let (RustType::Enum { .. }, Codec::Members(orders)) = (T::TYPE, self) {
            encoded[0] = orders[1][encoded[0] as usize];
        }
        Some(encoded)
    }
}

impl Port {
    /// The agent's words from this port on. Only what is written has a port in them.
    #[inline(always)]
    pub fn words<'w>(&self, words: &'w mut [Word]) -> &'w mut [Word] {
        match self.operand {
            Operand::Slot(slot) => &mut words[usize::from(slot)..],
            Operand::Constant(_) => unreachable!("a constant is never written"),
        }
    }
}

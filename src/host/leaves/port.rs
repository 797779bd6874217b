//! Where in an agent's words a value crosses to or from the host, and how it is translated.

use std::sync::Arc;

use super::value::{RustType, Value, Words};
use crate::base::arithmetic::Word;
use crate::front::ir::Program;
use crate::runtime::Operand;

/// Where one call of a leaf finds and leaves its values.
#[derive(Clone)]
pub struct Ports {
    pub arguments: Vec<Port>,
    /// An action's own data, or an input's result.
    pub own: Port,
}

/// Where one call finds one of its closure's arguments, or leaves its result.
#[derive(Clone)]
pub struct Port {
    pub operand: Operand,
    pub codec: Codec,
}

/// What a value needs besides its words.
#[derive(Clone, Default)]
pub enum Codec {
    #[default]
    Plain,
    /// For each member in the tree's order, its place in the host's; and the reverse.
    Members(Arc<[Vec<Word>; 2]>),
    Strings(Arc<Program>),
}

impl Codec {
    #[inline(always)]
    pub fn decode<T: Value>(&self, operand: Operand, words: &[Word]) -> Option<T> {
        match T::TYPE {
            RustType::Enum { .. } => T::decode(|_| self.hosts_member(operand.get(words))),
            _ => T::decode(|index| operand.word(index).get(words)),
        }
    }

    #[inline(always)]
    pub fn encode<T: Value>(&self, value: T) -> Option<Words> {
        let mut encoded = value.encode()?;
        if let RustType::Enum { .. } = T::TYPE {
            encoded[0] = self.trees_member(encoded[0]);
        }
        Some(encoded)
    }

    #[inline(always)]
    pub fn hosts_member(&self, trees: Word) -> Word {
        if let Codec::Members(orders) = self { orders[0][trees as usize] } else { trees }
    }

    #[inline(always)]
    pub fn trees_member(&self, hosts: Word) -> Word {
        if let Codec::Members(orders) = self { orders[1][hosts as usize] } else { hosts }
    }

    #[inline]
    pub fn text(&self, word: Word) -> Option<&str> {
        if let Codec::Strings(program) = self { Some(&program.strings[word as usize]) } else { None }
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

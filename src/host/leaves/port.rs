//! Where in an agent's words a value crosses to or from the host, and how it is translated.

use std::sync::Arc;

use super::literals::Literals;
use super::value::{RustType, Value, Words, one_word};
use crate::base::arithmetic::{Word, as_written, float};
use crate::base::text::LentText;
use crate::runtime::{Operand, Part, Store, Stored};

/// Where one call of a leaf finds and leaves its values.
#[derive(Clone)]
pub struct Ports {
    pub arguments: Vec<Port>,
    /// An action's own data, or an input's result.
    pub own: Port,
    /// What it reads of an input.
    pub part: Part,
    /// Tells it from the behavior's other calls of that leaf.
    pub site: usize,
}

/// Where one call finds one of its closure's arguments, or leaves its result.
#[derive(Clone)]
pub struct Port {
    pub operand: Operand,
    pub codec: Codec,
    pub passing: Passing,
}

/// How an argument is passed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Passing {
    Given,
    /// An optional one that was left out.
    Absent,
    /// A halt hook is called whatever its variables hold, so it sees a default in place of what does not fit.
    ToHook,
}

/// What a value needs besides its words.
#[derive(Clone, Default)]
pub enum Codec {
    #[default]
    Plain,
    /// For each member in the tree's order, its place in the host's; and the reverse.
    Members(Arc<[Vec<Word>; 2]>),
    Strings(Arc<Literals>),
}

impl Codec {
    #[inline(always)]
    pub fn decode<T: Value>(&self, operand: Operand, words: &[Word], store: &Store) -> Option<T> {
        match T::TYPE {
            RustType::Enum { .. } => T::decode(|_| self.hosts_member(operand.get(words))),
            ty if ty.is_stored() => match self.stored(operand.get(words), store) {
                Some(stored) => T::from_stored(stored),
                None => T::decode(|_| 0),
            },
            _ => T::decode(|index| operand.word(index).get(words)),
        }
    }

    /// The store must have room.
    #[inline(always)]
    pub fn encode<T: Value>(&self, value: T, store: &Store) -> Option<Words> {
        if T::TYPE.is_stored()
            && let Some(stored) = value.as_stored()
        {
            return self.word_of(stored, store).map(one_word);
        }
        let mut encoded = value.encode()?;
        if let RustType::Enum { .. } = T::TYPE {
            encoded[0] = self.trees_member(encoded[0]);
        }
        Some(encoded)
    }

    /// For a value that the host puts in between ticks: an `f32` is the number that it prints as.
    pub fn encode_as_written<T: Value>(&self, value: T, store: &Store) -> Option<Words> {
        let encoded = self.encode(value, store)?;
        Some(if T::TYPE.is_f32() {
            one_word(as_written(float(encoded[0]) as f32).to_bits())
        } else {
            encoded
        })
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
    pub fn text(&self, word: Word, store: &Store) -> LentText<'_> {
        if let Codec::Strings(literals) = self { literals.lend(word, store) } else { "".into() }
    }

    /// Of a string, or of an object that is not `none`.
    fn stored(&self, word: Word, store: &Store) -> Option<Stored<'static>> {
        let Codec::Strings(literals) = self else { return store.get(word) };
        Some(Stored::Text(LentText::Owned(literals.text(word, store))))
    }

    pub fn word_of(&self, stored: Stored, store: &Store) -> Option<Word> {
        match (self, stored) {
            (Codec::Strings(literals), Stored::Text(text)) => literals.word(text, store),
            (_, stored) => store.add(stored),
        }
    }
}

impl Ports {
    /// Those of the action's halt hook. Only the arguments that are `out`, and not `_`, outlast a tick.
    pub fn for_hook(&self, is_variable: impl Fn(usize) -> bool) -> Ports {
        let port = |(index, port): (usize, &Port)| Port {
            operand: if is_variable(index) { port.operand } else { Operand::Constant(0) },
            codec: port.codec.clone(),
            passing: Passing::ToHook,
        };
        Ports { arguments: self.arguments.iter().enumerate().map(port).collect(), ..self.clone() }
    }
}

impl Port {
    /// The agent's words from this port on. An action's data always has a place in them.
    #[inline(always)]
    pub fn words<'w>(&self, words: &'w mut [Word]) -> &'w mut [Word] {
        match self.operand {
            Operand::Slot(slot) => &mut words[usize::from(slot)..],
            Operand::Constant(_) => unreachable!("a constant is never written"),
        }
    }

    /// What a halt hook writes to `_` goes nowhere.
    #[inline(always)]
    pub fn write(&self, value: &[Word], words: &mut [Word]) {
        if let Operand::Slot(slot) = self.operand {
            words[usize::from(slot)..][..value.len()].copy_from_slice(value);
        }
    }

    /// As [`Port::give`], for a Rust value. Nothing if `.bt` has no such value.
    #[inline(always)]
    pub fn accept<T: Value>(&self, value: T, words: &mut [Word], store: &Store) -> Option<Word> {
        if T::TYPE.is_stored() {
            store.make_room(words);
        }
        Some(self.give(&self.codec.encode(value, store)?, T::TYPE.width(), words))
    }

    /// Leaves an input's value of that width where the interpreter looks for it, and gives its first word.
    #[inline(always)]
    pub fn give(&self, value: &Words, width: usize, words: &mut [Word]) -> Word {
        if width > 1 {
            self.write(&value[..width], words);
        }
        value[0]
    }
}

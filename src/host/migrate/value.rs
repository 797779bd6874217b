//! A value in the source's terms, as saves hold it. No variant may be reordered, changed or removed.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use crate::base::arithmetic::{Word, float, int, settled};
use crate::front::ir::{Program, Type};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Value<'a> {
    Bool(bool),
    Int(i64),
    Float(Float),
    Duration(i64),
    String(Cow<'a, str>),
    Member {
        enumeration: Cow<'a, str>,
        member: Cow<'a, str>,
    },
    Host {
        name: Cow<'a, str>,
        bytes: Option<Vec<u8>>,
    },
    /// An optional argument that is left out.
    Absent,
    /// Its place in [`State::objects`](super::state::State::objects). In a forged save there may be none.
    Object(u32),
}

/// Equal only to the same bits.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Float(pub f64);

impl PartialEq for Float {
    fn eq(&self, other: &Float) -> bool {
        self.0.to_bits() == other.0.to_bits()
    }
}

impl Eq for Float {}

impl<'a> Value<'a> {
    /// As a constant: a host value is `none`, and a string a literal.
    pub fn of(program: &'a Program, ty: Type, word: Word) -> Value<'a> {
        match ty {
            Type::Bool => Value::Bool(word != 0),
            Type::Float => Value::float(word),
            Type::Duration => Value::Duration(int(word)),
            Type::String => Value::String(program.strings[word as usize].as_str().into()),
            Type::Enum(id) => Value::Member {
                enumeration: program.type_name(ty),
                member: program.enums[id].members[word as usize].text.as_str().into(),
            },
            Type::Host(_) => Value::Host { name: program.type_name(ty), bytes: None },
            Type::Int | Type::List(_) | Type::Tree | Type::Error => Value::Int(int(word)),
        }
    }

    pub fn float(word: Word) -> Value<'a> {
        Value::Float(Float(settled(float(word))))
    }

    /// The same value in a program, if that type has it. Strings and host values need more than this.
    pub fn word(&self, program: &Program, ty: Type) -> Option<Word> {
        match (self, ty) {
            (Value::Bool(_), Type::Bool)
            | (Value::Int(_), Type::Int)
            | (Value::Float(_), Type::Float)
            | (Value::Duration(_), Type::Duration) => self.plain_word(),
            (&Value::Int(whole), Type::Float) if whole as f64 as i128 == whole.into() => {
                Some((whole as f64).to_bits())
            }
            (&Value::Float(Float(number)), Type::Int) if number.fract() == 0.0 => {
                i64::try_from(number as i128).ok().map(|whole| whole as Word)
            }
            (Value::Member { enumeration, member }, Type::Enum(id))
                if program.type_name(ty) == *enumeration =>
            {
                program.enums[id].indices.get(&**member).map(|&index| index as Word)
            }
            _ => None,
        }
    }

    /// Of those that are the same in every program.
    pub fn plain_word(&self) -> Option<Word> {
        match *self {
            Value::Bool(value) => Some(value.into()),
            Value::Int(value) | Value::Duration(value) => Some(value as Word),
            Value::Float(Float(value)) => Some(value.to_bits()),
            Value::String(_)
            | Value::Member { .. }
            | Value::Host { .. }
            | Value::Absent
            | Value::Object(_) => None,
        }
    }

    pub fn into_owned(self) -> Value<'static> {
        let owned = |text: Cow<str>| Cow::Owned(text.into_owned());
        match self {
            Value::Absent => Value::Absent,
            Value::Object(place) => Value::Object(place),
            Value::Bool(value) => Value::Bool(value),
            Value::Int(value) => Value::Int(value),
            Value::Float(value) => Value::Float(value),
            Value::Duration(value) => Value::Duration(value),
            Value::String(text) => Value::String(owned(text)),
            Value::Member { enumeration, member } => {
                Value::Member { enumeration: owned(enumeration), member: owned(member) }
            }
            Value::Host { name, bytes } => Value::Host { name: owned(name), bytes },
        }
    }
}

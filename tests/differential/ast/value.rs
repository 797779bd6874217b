//! Types, and the values that they have.

use std::hash::{Hash, Hasher};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    Bool,
    Int,
    Float,
    Duration,
    Mood,
    Place,
    Text,
    /// An object.
    Route,
    List(&'static Type),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Bool(bool),
    Int(i64),
    Float(f64),
    Duration(i64),
    Mood(Mood),
    Place(Option<Place>),
    Text(&'static str),
    /// The world numbers its objects.
    Route(Option<u32>),
    /// The `none` of an optional parameter.
    Absent,
}

/// A value as a key: NaN equals NaN, and 0 differs from -0.
#[derive(Clone, Copy)]
pub struct Exact(pub Value);

impl Exact {
    /// Enough to tell most values apart, and all floats.
    fn bits(self) -> u64 {
        match self.0 {
            Value::Bool(value) => value.into(),
            Value::Int(value) | Value::Duration(value) => value as u64,
            Value::Float(value) => value.to_bits(),
            Value::Mood(mood) => mood as u64,
            _ => 0,
        }
    }
}

impl PartialEq for Exact {
    fn eq(&self, other: &Exact) -> bool {
        match (self.0, other.0) {
            (Value::Float(_), Value::Float(_)) => self.bits() == other.bits(),
            (own, other) => own == other,
        }
    }
}

impl Eq for Exact {}

impl Hash for Exact {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.bits().hash(state);
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mood {
    Calm,
    Wary,
    Angry,
}

/// Three words wide inside an agent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place(pub [i64; 2]);

pub const MOODS: [Mood; 3] = [Mood::Calm, Mood::Wary, Mood::Angry];
pub const TEXTS: [&str; 3] = ["", "go", "say \"é\"\n"];
/// The host has two that no program has.
pub const HOST_TEXTS: [&str; 5] =
    [TEXTS[0], TEXTS[1], TEXTS[2], "north", "longer than any value that an agent has room for"];

impl Type {
    pub fn default_value(self) -> Value {
        match self {
            Type::Bool => Value::Bool(false),
            Type::Int => Value::Int(0),
            Type::Float => Value::Float(0.0),
            Type::Duration => Value::Duration(0),
            Type::Mood => Value::Mood(Mood::Calm),
            Type::Place => Value::Place(None),
            Type::Text => Value::Text(""),
            Type::Route => Value::Route(None),
            Type::List(_) => panic!("a list is never stored"),
        }
    }
}

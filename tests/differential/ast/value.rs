//! Types, and the values that they have.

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

//! The types of values.

use super::{Enum, HostType, Id};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Type {
    Bool,
    Int,
    Float,
    Duration,
    String,
    Enum(Id<Enum>),
    Host(Id<HostType>),
    /// It is never stored, so it takes no words.
    List(Element),
    /// Only of a parameter.
    Tree,
    /// Stands in after a mistake and fits everything, so that checking can go on.
    #[default]
    Error,
}

/// The types that a list can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Bool,
    Int,
    Float,
    Duration,
    String,
    Enum(Id<Enum>),
    Host(Id<HostType>),
}

impl Type {
    /// For a plot or a fit: a duration is in seconds, and a member is its index.
    #[cfg(feature = "tools")]
    pub fn number(self, value: crate::base::arithmetic::Word) -> f64 {
        use crate::base::arithmetic::{float, int};
        if self == Type::Float {
            float(value)
        } else if self == Type::Duration {
            int(value) as f64 / 1e9
        } else {
            int(value) as f64
        }
    }

    /// Nothing if no list can hold it.
    pub fn list(self) -> Option<Type> {
        Some(Type::List(match self {
            Type::Bool => Element::Bool,
            Type::Int => Element::Int,
            Type::Float => Element::Float,
            Type::Duration => Element::Duration,
            Type::String => Element::String,
            Type::Enum(id) => Element::Enum(id),
            Type::Host(id) => Element::Host(id),
            Type::List(_) | Type::Tree | Type::Error => return None,
        }))
    }

    /// Nothing but for a list.
    pub fn element(self) -> Option<Type> {
        let Type::List(element) = self else { return None };
        Some(match element {
            Element::Bool => Type::Bool,
            Element::Int => Type::Int,
            Element::Float => Type::Float,
            Element::Duration => Type::Duration,
            Element::String => Type::String,
            Element::Enum(id) => Type::Enum(id),
            Element::Host(id) => Type::Host(id),
        })
    }

    pub fn is_list(self) -> bool {
        matches!(self, Type::List(_))
    }
}

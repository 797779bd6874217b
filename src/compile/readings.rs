//! The parts of expressions whose values observed code tells of.

use super::{Accepts, NodeId};
use crate::base::source::Span;
use crate::front::ir::Type;
use crate::runtime::Operand;

/// Notes refer to terms by their places here.
#[derive(Debug, Default)]
pub struct Readings {
    pub phrases: Vec<Phrase>,
    pub terms: Vec<Term>,
}

/// A stretch of source that is shown as one, with the values of its terms in it.
#[derive(Debug)]
pub struct Phrase {
    pub node: NodeId,
    pub span: Span,
    pub role: Role,
}

#[derive(Clone, Copy, Debug)]
pub enum Role {
    /// The node's expression in this place.
    Part(usize),
    /// What the `let` or `live` parameter that is used there stands for.
    Meaning(Span),
    /// The filter and the score of a `best`, for one element.
    Candidate,
    /// The score in this place, with the margin.
    Favored(usize),
}

#[derive(Debug)]
pub struct Term {
    pub phrase: usize,
    pub span: Span,
    pub ty: Type,
    pub form: Form,
    /// It is all of a `Part` or `Favored`, and so the last of its terms to be told.
    pub is_whole: bool,
    /// Unless the note itself has the value.
    pub value: Operand,
    pub may_be_f32: bool,
    /// Of a comparison with a constant `float`.
    pub against: Option<f64>,
    /// Of an action's argument.
    pub accepts: Accepts,
}

/// How a term is written, which decides how its value is shown. Traces hold these, so they keep their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Form {
    /// Its text says its value, or its parts do.
    Evident,
    /// Or a call.
    Name,
    Comparison,
    Computed,
    /// The list of a `for`, of which only this is told.
    Length,
    /// The element that a `best` is about to try.
    Candidate,
    /// The one that it has picked.
    Chosen,
}

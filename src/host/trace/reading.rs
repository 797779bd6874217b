//! A value that an expression has read or worked out.

use std::fmt;

use super::Node;
use crate::base::arithmetic::{Word, float};
use crate::base::diagnostic::Location;
use crate::base::words::printable;
use crate::compile::Term;
use crate::front::ir::{Type, show_float};
use crate::front::syntax::token::code_excerpt;
use crate::host::behavior::Compiled;
use crate::runtime::{Operand, Store};

/// A part of an expression, with the value that it has just had. It prints as `stamina = 19.96`.
///
/// ```
/// use btlang::trace::Event;
///
/// let program = btlang::Program::parse("var stamina = 19.96\ntree main { while stamina > 20 { wait } }")?;
/// let behavior = btlang::Host::<()>::new().link(&program, "main")?;
/// let mut log = Vec::new();
/// behavior.tick_observed(&mut behavior.spawn(0), &mut (), Default::default(), &mut |event: Event| {
///     if let Event::Read(reading) = event {
///         log.push(reading.to_string());
///     }
/// });
/// assert_eq!(log, ["stamina = 19.96", "stamina > 20 = false"]);
/// # Ok::<(), btlang::Diagnostics>(())
/// ```
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub(super) compiled: &'a Compiled,
    pub(super) index: u32,
    pub(super) value: Option<Operand>,
    pub(super) words: &'a [Word],
    pub(super) store: &'a Store,
}

impl<'a> Reading<'a> {
    /// The node whose expression it is a part of, perhaps by way of a `let`.
    pub fn node(self) -> Node<'a> {
        Node::new(self.compiled, self.compiled.readings().phrases[self.term().phrase].node)
    }

    /// Its text.
    pub fn location(self) -> Location<'a> {
        Location::new(&self.compiled.program.sources, self.term().span)
    }

    /// As `.bt` writes it, unless it has no value. A `for` tells its list's length, and a `best` each element that it tries.
    pub fn value(self) -> Option<String> {
        let (term, value) = (self.term(), self.value?);
        let number = float(value.get(self.words));
        // An `f32` equals the number that it was made from, so that is the one to show.
        if term.ty == Type::Float && term.may_be_f32 && f64::from(number as f32) == number {
            return Some(show_float(format!("{:e}", number as f32).parse().unwrap_or(number)));
        }
        Some(self.compiled.show(term.ty, value, self.words, self.store))
    }

    /// Whether it is an argument that the host's action is not called with.
    pub(super) fn is_refused(self) -> bool {
        let (term, Some(value)) = (self.term(), self.value) else { return false };
        term.accepts
            .refuses((0..self.compiled.target.width(term.ty)).map(|it| value.word(it).get(self.words)))
    }

    pub(super) fn term(self) -> &'a Term {
        &self.compiled.readings().terms[self.index as usize]
    }
}

impl fmt::Display for Reading<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (text, value) = (code_excerpt(self.location().text()), self.value());
        f.pad(&printable(&format!("{text} = {}", value.as_deref().unwrap_or("no value"))))
    }
}

impl fmt::Debug for Reading<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

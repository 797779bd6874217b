//! Places in the source, as users see them.

use std::fmt;

use crate::base::source::{Sources, Span};
use crate::base::words::printable;

/// A place in a file. Both numbers count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Position {
    /// LF, CRLF and CR each end a line.
    pub line: usize,
    /// In characters.
    pub column: usize,
}

/// A piece of source text. It prints as `file:line:column`.
#[derive(Clone, Copy)]
pub struct Location<'a> {
    sources: &'a Sources,
    span: Span,
}

impl<'a> Location<'a> {
    pub(crate) fn new(sources: &'a Sources, span: Span) -> Location<'a> {
        Location { sources, span }
    }

    /// The file's path, or a module's name.
    pub fn file(self) -> &'a str {
        &self.sources.file(self.span.file).name
    }

    /// Of its first character.
    pub fn start(self) -> Position {
        self.position(self.span.start)
    }

    /// Just past its last character.
    pub fn end(self) -> Position {
        self.position(self.span.end)
    }

    fn position(self, offset: u32) -> Position {
        let (line, column) = self.sources.file(self.span.file).position(offset as usize);
        Position { line, column }
    }

    /// The text itself.
    pub fn text(self) -> &'a str {
        self.sources.text(self.span)
    }
}

impl fmt::Display for Location<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Position { line, column } = self.start();
        write!(f, "{}:{line}:{column}", printable(self.file()))
    }
}

impl fmt::Debug for Location<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

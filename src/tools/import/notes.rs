//! What an import has to say of the original, and the original's own comments.

use crate::base::diagnostic::{Code, Finding};
use crate::base::source::{Source, Span};
use crate::base::words::excerpt;

pub struct Notes<'a> {
    pub source: &'a Source,
    pub findings: Vec<Finding>,
    /// With their marks, if they have any.
    pub comments: Vec<Span>,
}

pub struct Comment<'a> {
    pub span: Span,
    pub text: &'a str,
    /// Whether no code comes before it on its line.
    pub stands_alone: bool,
}

impl<'a> Notes<'a> {
    pub fn new(source: &'a Source) -> Notes<'a> {
        Notes { source, findings: Vec::new(), comments: Vec::new() }
    }

    pub fn text(&self, span: Span) -> &'a str {
        &self.source.text[span.range()]
    }

    pub fn placed_comments(&self) -> Vec<Comment<'a>> {
        let place = |&span: &Span| {
            let line_start = self.source.line_range(self.source.line_of(span.start as usize)).start;
            let stands_alone = self.source.text[line_start..span.start as usize].trim_end().is_empty();
            Comment { span, text: self.text(span), stands_alone }
        };
        self.comments.iter().map(place).collect()
    }

    /// Short enough for a message.
    pub fn quote(&self, span: Span) -> String {
        excerpt(self.text(span))
    }

    pub fn add(&mut self, finding: Finding) {
        self.findings.push(finding);
    }

    /// The original can be read in more than one way.
    pub fn guessed(&mut self, span: Span, message: impl Into<String>) {
        self.add(Finding::new(Code::Guessed, span, message));
    }

    /// The result leaves something out, or does it otherwise.
    pub fn not_exact(&mut self, span: Span, message: impl Into<String>) {
        self.add(Finding::new(Code::NotExact, span, message));
    }

    /// Notes the error, if it is one.
    pub fn accept<T>(&mut self, outcome: Result<T, Finding>) -> Option<T> {
        outcome.map_err(|finding| self.add(finding)).ok()
    }

    pub fn has_errors(&self) -> bool {
        self.findings.iter().any(Finding::is_error)
    }
}

pub fn cannot_import(span: Span, message: impl Into<String>) -> Finding {
    Finding::new(Code::CannotImport, span, message)
}

pub fn malformed(span: Span, message: impl Into<String>) -> Finding {
    Finding::new(Code::Syntax, span, message)
}

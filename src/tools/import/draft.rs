//! Unformatted `.bt` that remembers where in the original each part comes from.

use std::collections::HashSet;

use super::notes::Comment;
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::base::stack::with_stack_for;
use crate::base::words::printable;
use crate::front::check::check;
use crate::front::load::{NoFiles, Root, load};
use crate::tools::format::format;

#[derive(Default)]
pub struct Draft {
    text: String,
    /// From each offset on, the text comes from that span.
    origins: Vec<(usize, Span)>,
    /// The comments at each span go to the line that holds that offset.
    anchors: Vec<(Span, usize)>,
}

/// The comments of one line.
#[derive(Clone, Default)]
struct Remarks {
    above: Vec<String>,
    behind: Vec<String>,
}

impl Draft {
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where the next text goes.
    pub fn offset(&self) -> usize {
        self.text.len()
    }

    pub fn write(&mut self, text: &str) {
        self.text += text;
    }

    pub fn prepend(&mut self, text: &str) {
        self.text.insert_str(0, text);
        let offsets =
            self.origins.iter_mut().map(|it| &mut it.0).chain(self.anchors.iter_mut().map(|it| &mut it.1));
        offsets.for_each(|offset| *offset += text.len());
    }

    pub fn write_from(&mut self, origin: Span, text: &str) {
        self.anchor(origin);
        self.write_unanchored(origin, text);
    }

    /// For text that comes from there, but should not get its comments.
    pub fn write_unanchored(&mut self, origin: Span, text: &str) {
        self.origins.push((self.offset(), origin));
        self.write(text);
    }

    /// The line at hand stands for this too.
    pub fn anchor(&mut self, origin: Span) {
        self.anchors.push((origin, self.offset()));
    }

    /// What our checker finds, at places in the draft.
    pub fn check(&self) -> Vec<Finding> {
        let loaded = load(&[Root::Text(&self.text)], &NoFiles, &[]);
        with_stack_for(loaded.depth(), || check(loaded).findings)
    }

    pub fn origin(&self, span: Span) -> Span {
        let later = self.origins.partition_point(|&(offset, _)| offset <= span.start as usize);
        self.origins[..later].last().map_or(Span::default(), |&(_, origin)| origin)
    }

    /// One of the draft's findings, as one about the original.
    pub fn trace_back(&self, finding: &Finding) -> Finding {
        finding.moved(|span| self.origin(span))
    }

    /// Formatted, below `heading`, with the original's comments and one for each of our warnings.
    pub fn finish(
        mut self,
        heading: &str,
        comments: &[Comment],
        findings: &[Finding],
    ) -> Result<String, Finding> {
        let place = |span: Span| (span.file, span.start);
        self.anchors.sort_by_key(|&(span, _)| place(span));
        self.anchors.dedup_by_key(|&mut (span, _)| place(span));
        let breaks: Vec<usize> = self.text.match_indices('\n').map(|(offset, _)| offset).collect();
        let line_of = |anchor: usize| match self.anchors.get(anchor) {
            Some(&(_, offset)) => breaks.partition_point(|&end| end < offset),
            None => breaks.len(),
        };
        let anchors_up_to =
            |span: Span| self.anchors.partition_point(|&(anchor, _)| place(anchor) <= place(span));
        let (mut top, mut remarks) = (Vec::new(), vec![Remarks::default(); breaks.len() + 1]);
        for &Comment { span, text, stands_alone } in comments {
            let lines = match anchors_up_to(span) {
                0 => &mut top,
                next if stands_alone => &mut remarks[line_of(next)].above,
                next => &mut remarks[line_of(next - 1)].behind,
            };
            lines.extend(unmarked(text).filter(|line| stands_alone || !line.trim().is_empty()).map(comment));
        }
        let mut said = HashSet::new();
        for finding in findings.iter().filter(|it| matches!(it.code, Code::Guessed | Code::NotExact)) {
            let lines = match anchors_up_to(finding.span) {
                0 => &mut top,
                next => &mut remarks[line_of(next - 1)].above,
            };
            let line = comment(&remark(finding));
            if said.insert((anchors_up_to(finding.span), line.clone())) {
                lines.push(line);
            }
        }
        let mut lines: Vec<String> = heading.lines().map(comment).collect();
        lines.extend([String::new()].into_iter().chain(top).chain([String::new()]));
        for (code, Remarks { above, mut behind }) in self.text.split('\n').zip(remarks) {
            let last = if behind.len() == 1 { behind.pop() } else { None };
            lines.extend(above.into_iter().chain(behind));
            lines.push(format!("{code} {}", last.unwrap_or_default()));
        }
        format(&lines.join("\n")).map_err(|findings| {
            let message = format!("the result cannot be written: {}", findings[0].message);
            Finding::new(findings[0].code, Span::default(), message)
        })
    }
}

/// One of our warnings, as the text of a comment.
pub fn remark(warning: &Finding) -> String {
    let kind = if warning.code == Code::Guessed { "Guessed" } else { "Not exact" };
    format!("{kind}: {}.", warning.message)
}

/// A comment's lines, without the marks that make it one.
fn unmarked(text: &str) -> impl Iterator<Item = &str> {
    let inside = |open, close| text.strip_prefix(open)?.strip_suffix(close);
    let words = match inside("(*", "*)").or(inside("/*", "*/")) {
        Some(block) => block.trim(),
        None => text.strip_prefix("//").unwrap_or(text.trim_start_matches(['%', '#'])),
    };
    words.split('\n').flat_map(|line| line.trim_end_matches('\r').split('\r'))
}

/// It is only ever text: neither a directive nor a declaration's documentation.
pub fn comment(text: &str) -> String {
    let text = printable(text.trim());
    if text.starts_with("allow") { format!("// \"{text}\"") } else { format!("// {text}") }
}

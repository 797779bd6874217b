//! Draws a diagnostic with miette.
//!
//! miette is shown only an excerpt that we prepare: it would pass control characters to the
//! terminal, count columns in bytes, drop an empty span and panic far to the right.

use std::fmt;

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents, SourceCode,
    SourceSpan, SpanContents,
};

use crate::base::diagnostic::{Diagnostic, Severity};
use crate::base::source::{Source, Span};
use crate::base::words::{printable, printable_lines};

/// Characters kept of a long line before its first label, and in all.
const LEAD: usize = 60;
const WIDTH: usize = 160;

pub fn render(diagnostic: &Diagnostic, has_color: bool) -> String {
    let finding = &diagnostic.finding;
    let labels = [(finding.span, &finding.label)]
        .into_iter()
        .chain(finding.related.iter().map(|(span, label)| (*span, label)));
    let mut by_file: Vec<Vec<(Span, &String)>> = Vec::new();
    for label in labels {
        match by_file.iter_mut().find(|labels| labels[0].0.file == label.0.file) {
            Some(labels) => labels.push(label),
            None => by_file.push(vec![label]),
        }
    }
    let theme = if has_color { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let (bold, color, plain) = match (has_color, diagnostic.severity()) {
        (false, _) => ("", "", ""),
        (true, Severity::Error) => ("\x1b[1m", "\x1b[31m", "\x1b[0m"),
        (true, Severity::Warning) => ("\x1b[1m", "\x1b[33m", "\x1b[0m"),
    };
    let mut text = format!(
        "{bold}{color}{}[{}]{plain}{bold}: {}{plain}\n",
        diagnostic.severity(),
        diagnostic.code(),
        printable(diagnostic.message())
    );
    let handler = GraphicalReportHandler::new_themed(theme).with_wrap_lines(false).with_links(false);
    for labels in by_file {
        let mut drawn = String::new();
        _ = handler
            .render_report(&mut drawn, &Excerpt::new(diagnostic.sources.file(labels[0].0.file), &labels));
        // The heading is ours, so that one serves the excerpts of several files.
        text.extend(drawn.split_inclusive('\n').skip_while(|line| !line.contains('╭')));
    }
    if let Some(help) = diagnostic.help() {
        text += &format!("  {bold}help{plain}: {}\n", printable_lines(help).replace('\n', "\n        "));
    }
    text
}

/// The labelled lines of one file and their neighbours, made safe to draw.
#[derive(Debug)]
struct Excerpt {
    name: String,
    text: String,
    /// For each line here, its number in the file and its start in `text`.
    lines: Vec<(usize, usize)>,
    /// Each with its column in the file.
    labels: Vec<(LabeledSpan, usize)>,
}

impl Excerpt {
    fn new(source: &Source, labels: &[(Span, &String)]) -> Excerpt {
        let line_of = |span: Span| source.line_of(span.start as usize);
        let mut numbers: Vec<usize> = labels
            .iter()
            .flat_map(|(span, _)| line_of(*span).saturating_sub(1)..=line_of(*span) + 1)
            .collect();
        numbers.sort_unstable();
        numbers.dedup();
        let mut excerpt = Excerpt {
            name: printable(&source.name),
            text: String::new(),
            lines: Vec::new(),
            labels: Vec::new(),
        };
        for number in numbers.into_iter().filter(|&number| number < source.line_count()) {
            let here: Vec<_> =
                labels.iter().enumerate().filter(|(_, (span, _))| line_of(*span) == number).collect();
            let range = source.line_range(number);
            if here.is_empty() && range.is_empty() && number + 1 == source.line_count() {
                continue;
            }
            let focus =
                here.first().map_or(range.start, |(_, (span, _))| (span.start as usize).min(range.end));
            let is_long = source.text[range.clone()].chars().nth(WIDTH).is_some();
            let lead = source.text[range.start..focus].char_indices().rev().nth(LEAD).filter(|_| is_long);
            let start = range.start + lead.map_or(0, |(offset, _)| offset);
            let end = source.text[start..range.end]
                .char_indices()
                .nth(WIDTH)
                .map_or(range.end, |(offset, _)| start + offset);
            excerpt.lines.push((number, excerpt.text.len()));
            excerpt.text += if start > range.start { "…" } else { "" };
            let base = excerpt.text.len();
            let shown = |offset: u32| {
                base + printable(&source.text[start..(offset as usize).clamp(start, end)]).len()
            };
            excerpt.text += &printable(&source.text[start..end]);
            excerpt.text += if end < range.end { "…" } else { "" };
            for (index, (span, label)) in
                here.into_iter().filter(|(_, (span, _))| (start..=end + 1).contains(&(span.start as usize)))
            {
                let from = shown(span.start);
                if from == excerpt.text.len() {
                    excerpt.text.push(' ');
                }
                let length = (shown(span.end) - from)
                    .max(excerpt.text[from..].chars().next().map_or(1, char::len_utf8));
                let label = (!label.is_empty()).then(|| printable(label));
                let labeled = if index == 0 {
                    LabeledSpan::new_primary_with_span(label, (from, length))
                } else {
                    LabeledSpan::new(label, from, length)
                };
                excerpt.labels.push((labeled, source.position(span.start as usize).1 - 1));
            }
            excerpt.text.push('\n');
        }
        excerpt
    }
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        before: usize,
        after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let line_at = |offset: usize| self.lines.partition_point(|&(_, start)| start <= offset) - 1;
        let adjoin =
            |upper: usize| self.lines.get(upper + 1).is_some_and(|next| next.0 == self.lines[upper].0 + 1);
        let (mut first, mut last) = (line_at(span.offset()), line_at(span.offset() + span.len() - 1));
        if !(first..last).all(adjoin) {
            return Err(MietteError::OutOfBounds);
        }
        first -= usize::from(before > 0 && first > 0 && adjoin(first - 1));
        last += usize::from(after > 0 && adjoin(last));
        let range = self.lines[first].1..self.lines.get(last + 1).map_or(self.text.len(), |next| next.1);
        // Asked without context, it is for the heading.
        let column = self
            .labels
            .iter()
            .find(|(label, _)| before == 0 && label.inner() == span)
            .map_or(0, |&(_, column)| column);
        let bytes = self.text[range.clone()].as_bytes();
        Ok(Box::new(MietteSpanContents::new_named(
            self.name.clone(),
            bytes,
            range.into(),
            self.lines[first].0,
            column,
            last - first + 1,
        )))
    }
}

impl fmt::Display for Excerpt {
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}

impl std::error::Error for Excerpt {}

impl miette::Diagnostic for Excerpt {
    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.labels.iter().map(|(label, _)| label.clone())))
    }
}

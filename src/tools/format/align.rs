//! Lines to text, with the columns of tables, scales and comments lined up.

use foldhash::HashMap;
use unicode_width::UnicodeWidthStr;

use crate::base::limits;

const INDENT: &str = "  ";

/// Anything wider sticks out, and does not push its neighbors off the screen.
const WIDEST_COLUMN: usize = 100;

/// The shortest cell of a dividing row.
const DIVIDER: &str = "---";

#[derive(Default)]
pub struct Line {
    pub depth: usize,
    pub follows_blank: bool,
    /// It holds `\n` only within a `/* */` comment.
    pub text: String,
    pub columns: Columns,
    /// A `//` comment after the text.
    pub comment: Option<String>,
}

/// What to line up, as offsets into the line's text.
#[derive(Default)]
pub enum Columns {
    #[default]
    None,
    Row {
        table: usize,
        bars: Vec<usize>,
    },
    Term {
        equals: Option<usize>,
    },
}

impl Line {
    pub fn push(&mut self, token: &str) {
        match (&mut self.columns, token) {
            (Columns::Row { bars, .. }, "|") => bars.push(self.text.len()),
            (Columns::Term { equals: equals @ None }, "=") => *equals = Some(self.text.len()),
            _ => {}
        }
        self.text.push_str(token);
    }

    fn term_name(&self) -> Option<&str> {
        let Columns::Term { equals } = self.columns else { return None };
        Some(&self.text[..equals?])
    }
}

/// Nothing if the text would be too large to load.
pub fn write(mut lines: Vec<Line>, line_end: &str) -> Option<String> {
    align_rows(&mut lines)?;
    for terms in runs(&mut lines, |line| line.term_name().is_some()) {
        let width = widest(terms.iter().filter_map(Line::term_name));
        for line in terms {
            if let Some(name) = line.term_name() {
                line.text = format!("{name}{}{}", padding(name, width), &line.text[name.len()..]);
            }
        }
    }
    let mut text = String::new();
    for run in runs(&mut lines, |line| line.comment.is_some()) {
        let width = widest(run.iter().map(|line| line.text.as_str()));
        for line in run {
            if line.follows_blank {
                text += line_end;
            }
            text += &INDENT.repeat(line.depth);
            text += &line.text.replace('\n', line_end);
            if let Some(comment) = &line.comment {
                text.extend([&padding(&line.text, width), " ", comment]);
            }
            text += line_end;
            if text.len() > limits::FILE_BYTES {
                return None;
            }
        }
    }
    Some(text)
}

/// Neighbors of one depth that all have something to line up. Any other line is a run of its own.
fn runs(lines: &mut [Line], has_it: fn(&Line) -> bool) -> impl Iterator<Item = &mut [Line]> {
    lines.chunk_by_mut(move |a, b| has_it(a) && has_it(b) && a.depth == b.depth && !b.follows_blank)
}

fn align_rows(lines: &mut [Line]) -> Option<()> {
    let mut widths: HashMap<(usize, usize), usize> = HashMap::default();
    for line in &*lines {
        let Columns::Row { table, bars } = &line.columns else { continue };
        for (column, cell) in cells(&line.text, bars).enumerate() {
            let width = widths.entry((*table, column)).or_default();
            *width = widest([if is_divider(cell) { DIVIDER } else { cell }]).max(*width);
        }
    }
    let mut bytes = 0;
    for line in lines {
        let Columns::Row { table, bars } = &line.columns else { continue };
        let mut row = String::new();
        for (column, cell) in cells(&line.text, bars).enumerate() {
            let width = widths[&(*table, column)];
            if is_divider(cell) {
                row.extend(["| ", &cell[..1], &"-".repeat(width - 2), &cell[cell.len() - 1..], " "]);
            } else {
                row.extend(["| ", cell, &padding(cell, width), " "]);
            }
        }
        line.text = row + &line.text[bars[bars.len() - 1]..];
        bytes += line.text.len();
        if bytes > limits::FILE_BYTES {
            return None;
        }
    }
    Some(())
}

fn cells<'a>(row: &'a str, bars: &[usize]) -> impl Iterator<Item = &'a str> {
    bars.windows(2).map(|pair| row[pair[0] + 1..pair[1]].trim())
}

fn is_divider(cell: &str) -> bool {
    cell.len() >= DIVIDER.len() && cell.chars().all(|character| matches!(character, '-' | ':'))
}

fn widest<'a>(texts: impl IntoIterator<Item = &'a str>) -> usize {
    texts.into_iter().map(str::width).filter(|&width| width <= WIDEST_COLUMN).max().unwrap_or(0)
}

fn padding(text: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(text.width()))
}

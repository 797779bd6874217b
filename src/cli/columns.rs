//! Figures in columns, for people.

use unicode_width::UnicodeWidthStr;

use crate::arena::report::percent;
use crate::base::words::printable;
use crate::tools::draw::widest;

/// Each row has as many cells as the first. They stand to the right, but in the columns that are `left`.
pub fn aligned(rows: &[Vec<String>], indent: &str, left: &[usize]) -> String {
    let rows: Vec<Vec<String>> =
        rows.iter().map(|row| row.iter().map(|cell| printable(cell)).collect()).collect();
    let widths: Vec<usize> =
        (0..rows[0].len()).map(|column| widest(rows.iter().map(|row| &row[column]))).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().enumerate().map(|(column, cell)| {
            let padding = " ".repeat(widths[column] - cell.width());
            if left.contains(&column) { format!("{cell}{padding}") } else { format!("{padding}{cell}") }
        });
        format!("{indent}{}", Vec::from_iter(cells).join("  ")).trim_end().to_owned()
    };
    Vec::from_iter(rows.iter().map(line)).join("\n")
}

/// Indented figures under a heading, and a last column of text.
pub fn columns(heading: &[&str], rows: Vec<Vec<String>>) -> String {
    aligned(&[vec![words(heading)], rows].concat(), "  ", &[heading.len() - 1])
}

pub fn words(words: &[&str]) -> Vec<String> {
    words.iter().map(|&word| word.to_owned()).collect()
}

/// What never happened is a dash, so that the rest stands out.
pub fn share_cell(share: f64) -> String {
    if share > 0.0 { percent(share) } else { "-".to_owned() }
}

/// 0 of nothing.
pub fn share(part: u64, whole: u64) -> f64 {
    part as f64 / whole.max(1) as f64
}

//! Figures in columns, for people.

use crate::base::words::printable;
use crate::cli::report::percent;
use crate::tools::draw::{align_right, widest};

/// Each row has as many cells as the heading. They stand to the right, but for the last, which runs on.
pub fn columns(heading: &[&str], rows: Vec<Vec<String>>) -> String {
    let shown = |row: Vec<String>| Vec::from_iter(row.iter().map(|cell| printable(cell)));
    let heading = heading.iter().map(|&cell| cell.to_owned()).collect();
    let rows: Vec<Vec<String>> = [heading].into_iter().chain(rows).map(shown).collect();
    let last = rows[0].len() - 1;
    let widths: Vec<usize> = (0..last).map(|column| widest(rows.iter().map(|row| &row[column]))).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).map(|(cell, &width)| align_right(cell, width) + "  ");
        format!("  {}{}", String::from_iter(cells), row[last]).trim_end().to_owned()
    };
    Vec::from_iter(rows.iter().map(line)).join("\n")
}

/// What never happened is a dash, so that the rest stands out.
pub fn share_cell(share: f64) -> String {
    if share > 0.0 { percent(share) } else { "-".to_owned() }
}

/// 0 of nothing.
pub fn share(part: u64, whole: u64) -> f64 {
    part as f64 / whole.max(1) as f64
}

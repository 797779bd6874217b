//! Drawings of trees, plots of scales and tables, and charts of any data.
//!
//! Each is first made as plain data ([`Outline`], [`Curves`], [`Map`], [`Chart`]), which every form then writes out.

mod axis;
mod chart;
mod cost;
mod curves;
mod figure;
mod graph;
mod map;
mod map_svg;
mod outline;
mod outline_svg;
mod rows;
mod slice;
mod svg;

pub use axis::{Range, rounded};
pub use chart::{Chart, Mark, Series};
pub use curves::Curves;
pub use figure::{Figure, figures, find, name_or_default, only_table, picture};
use map::Map;
pub use outline::{Outline, Subject};
pub use rows::scale_rows;
pub use slice::{Detail, Slice};
use unicode_width::UnicodeWidthStr;

pub enum Plot {
    Curves(Curves),
    Map(Map),
}

impl Plot {
    pub fn text(&self) -> String {
        match self {
            Plot::Curves(curves) => curves.text(),
            Plot::Map(map) => map.text(),
        }
    }

    pub fn svg(&self) -> String {
        match self {
            Plot::Curves(curves) => curves.svg(),
            Plot::Map(map) => map.svg(),
        }
    }
}

/// The author's text on one line, without the characters that a terminal obeys or XML forbids.
fn label(text: &str) -> String {
    crate::base::words::printable(text).replace('\u{fffe}', "\\u{fffe}").replace('\u{ffff}', "\\u{ffff}")
}

/// The columns that the widest takes.
pub fn widest(texts: impl IntoIterator<Item: AsRef<str>>) -> usize {
    texts.into_iter().map(|text| text.as_ref().width()).max().unwrap_or(0)
}

/// As `{:>columns$}`, which counts characters and not their width.
fn align_right(text: &str, columns: usize) -> String {
    " ".repeat(columns.saturating_sub(text.width())) + text
}

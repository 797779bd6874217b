//! A file's text, with holes for the knobs.

use std::ops::Range;
use std::sync::Arc;

use unicode_width::UnicodeWidthStr;

use super::knobs::Knobs;
use crate::front::ir::show_float;

#[derive(Default)]
pub struct Template {
    pub text: String,
    /// In the order of the text, once they are all there.
    pub holes: Vec<Hole>,
}

/// It keeps its text until one of its knobs changes.
pub struct Hole {
    pub place: Range<usize>,
    pub knobs: Range<usize>,
    pub pieces: Vec<Piece>,
}

pub enum Piece {
    Text(String),
    Number(usize, Style),
    /// Without its sign.
    Size(usize, Style),
    /// The `+` or `-` before a number, which is then written as its `Size`.
    Sign(usize),
    Word(usize, Arc<[String]>),
}

/// How the author wrote a number.
#[derive(Clone, Copy, Default)]
pub struct Style {
    pub unit: &'static str,
    /// As in `8.0`, which must not become an `int`.
    pub has_point: bool,
}

impl Style {
    fn write(self, value: f64) -> String {
        // An exponent would turn an `int` into a `float`.
        let is_int = !self.has_point && value.fract() == 0.0 && value.abs() < i64::MAX as f64;
        let digits = if is_int { format!("{:.0}", value + 0.0) } else { show_float(value + 0.0) };
        let point = if self.has_point && !digits.contains(['.', 'e']) { ".0" } else { "" };
        format!("{digits}{point}{}", self.unit)
    }
}

impl Piece {
    pub fn write(&self, values: &[f64]) -> String {
        match self {
            Piece::Text(text) => text.clone(),
            Piece::Number(knob, style) => style.write(values[*knob]),
            Piece::Size(knob, style) => style.write(values[*knob].abs()),
            Piece::Sign(knob) => if values[*knob] < 0.0 { "-" } else { "+" }.to_owned(),
            Piece::Word(knob, words) => words[values[*knob] as usize].clone(),
        }
    }
}

impl Hole {
    pub fn write(&self, values: &[f64]) -> String {
        self.pieces.iter().map(|piece| piece.write(values)).collect()
    }
}

impl Template {
    pub fn add(&mut self, place: Range<usize>, knob: usize, pieces: Vec<Piece>) {
        self.holes.push(Hole { place, knobs: knob..knob + 1, pieces });
    }

    pub fn fill(&self, knobs: &Knobs, values: &[f64]) -> String {
        self.fill_part(0..self.text.len(), knobs, values)
    }

    pub fn fill_part(&self, part: Range<usize>, knobs: &Knobs, values: &[f64]) -> String {
        let is_inside = |hole: &&Hole| part.start <= hole.place.start && hole.place.end <= part.end;
        let (mut filled, mut copied, mut growth) = (String::new(), part.start, 0);
        for hole in self.holes.iter().filter(is_inside).filter(|hole| knobs.has_changed(values, &hole.knobs))
        {
            copy(&self.text[copied..hole.place.start], &mut growth, &mut filled);
            let new = hole.write(values);
            growth += new.width() as isize - self.text[hole.place.clone()].width() as isize;
            filled += &new;
            copied = hole.place.end;
        }
        copy(&self.text[copied..part.end], &mut growth, &mut filled);
        filled
    }

    pub fn line_end(&self) -> &'static str {
        crate::tools::format::line_end(&self.text)
    }
}

/// The spaces before the next `|` of the line take up its `growth`, so that columns stay where they can.
fn copy(text: &str, growth: &mut isize, filled: &mut String) {
    let Some(end) = text.find(['|', '\r', '\n']).filter(|_| *growth != 0) else {
        return filled.push_str(text);
    };
    let (cell, rest) = text.split_at(end);
    let words = cell.trim_end_matches(' ');
    let spaces = cell.len() - words.len();
    let is_padded = rest.starts_with('|') && spaces > 0 && !cell.contains("//");
    let spaces = if is_padded { spaces.saturating_add_signed(-*growth).max(1) } else { spaces };
    filled.extend([words, &" ".repeat(spaces), rest]);
    *growth = 0;
}

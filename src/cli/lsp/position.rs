//! Byte offsets, and the protocol's lines and columns.

use std::ops::Range;

use lsp_types::{Position, PositionEncodingKind};

use crate::base::source::Source;

pub const BYTE_ORDER_MARK: char = '\u{feff}';

/// What a column counts.
#[derive(Clone, Copy, Default)]
pub enum Unit {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Unit {
    pub const ALL: [Unit; 3] = [Unit::Utf8, Unit::Utf16, Unit::Utf32];

    pub fn encoding(self) -> PositionEncodingKind {
        match self {
            Unit::Utf8 => PositionEncodingKind::UTF8,
            Unit::Utf16 => PositionEncodingKind::UTF16,
            Unit::Utf32 => PositionEncodingKind::UTF32,
        }
    }

    fn width(self, character: char) -> u32 {
        match self {
            Unit::Utf8 => character.len_utf8() as u32,
            Unit::Utf16 => character.len_utf16() as u32,
            Unit::Utf32 => 1,
        }
    }
}

/// Measures one text as the editor does.
#[derive(Clone, Copy)]
pub struct Ruler<'a> {
    pub source: &'a Source,
    pub unit: Unit,
    /// The editor's buffer starts with a byte-order mark. It counts that, and a source does not have it.
    pub has_mark: bool,
}

impl Ruler<'_> {
    /// A position past the end of its line or file means that end.
    pub fn offset(self, position: Position) -> usize {
        let line = position.line as usize;
        if line >= self.source.line_count() {
            return self.source.text.len();
        }
        let (bounds, mut column) = (self.source.line_range(line), self.first_column(line));
        for (at, character) in self.source.text[bounds.clone()].char_indices() {
            column += self.unit.width(character);
            if column > position.character {
                return bounds.start + at;
            }
        }
        bounds.end
    }

    pub fn position(self, offset: usize) -> Position {
        let line = self.source.line_of(offset);
        let before = self.source.line_range(line).start..offset;
        let width = match self.unit {
            Unit::Utf8 => before.len(),
            Unit::Utf16 => self.source.utf16_units_in(before),
            Unit::Utf32 => self.source.characters_in(before),
        };
        Position::new(line as u32, self.first_column(line) + width as u32)
    }

    pub fn range(self, range: Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(range.start), self.position(range.end))
    }

    fn first_column(self, line: usize) -> u32 {
        if line == 0 && self.has_mark { self.unit.width(BYTE_ORDER_MARK) } else { 0 }
    }
}

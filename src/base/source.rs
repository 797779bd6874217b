//! Source text, and places in it.

use std::ops::Range;
use std::path::PathBuf;

/// An index into a program's [`Sources`].
pub type FileId = u32;

/// A range of bytes in one file.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    pub file: FileId,
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(file: FileId, range: Range<usize>) -> Span {
        Span { file, start: range.start as u32, end: range.end as u32 }
    }

    /// From the start of this span to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { end: last.end, ..self }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn contains(self, inner: Span) -> bool {
        self.file == inner.file && self.start <= inner.start && inner.end <= self.end
    }
}

impl std::fmt::Debug for Span {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}..{}", self.file, self.start, self.end)
    }
}

/// One file's text.
#[derive(Debug)]
pub struct Source {
    /// How messages name the file.
    pub name: String,
    /// How saves and traces name it: by the way from the first file's folder, which is the same on every machine.
    pub portable_name: String,
    /// What the loader knows it as. A module that the host serves has none.
    pub path: Option<PathBuf>,
    pub text: String,
    line_starts: Vec<u32>,
}

impl Source {
    pub fn new(name: String, path: Option<PathBuf>, text: String) -> Source {
        let lone_returns = text.match_indices('\r').filter(|&(at, _)| !text[at..].starts_with("\r\n"));
        let later_starts = text.match_indices('\n').chain(lone_returns).map(|(at, _)| at as u32 + 1);
        let mut line_starts: Vec<u32> = [0].into_iter().chain(later_starts).collect();
        line_starts.sort();
        Source { portable_name: name.clone(), name, path, text, line_starts }
    }

    /// The line that holds `offset`, counted from 0.
    pub fn line_of(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start as usize <= offset) - 1
    }

    /// The bytes of a line, without its line end.
    pub fn line_range(&self, line: usize) -> Range<usize> {
        let start = self.line_starts[line] as usize;
        let end = self.line_starts.get(line + 1).map_or(self.text.len(), |&next| next as usize);
        start..start + self.text[start..end].trim_end_matches(['\r', '\n']).len()
    }

    #[cfg(feature = "cli")]
    pub fn line_count(&self) -> usize {
        self.line_starts.len()
    }

    /// The line and column of `offset`, both counted from 1, the column in characters.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let line = self.line_of(offset);
        (line + 1, self.text[self.line_starts[line] as usize..offset].chars().count() + 1)
    }
}

/// Every file of a program. The first is the one that was asked for.
#[derive(Debug, Default)]
pub struct Sources {
    pub files: Vec<Source>,
}

impl Sources {
    pub fn file(&self, file: FileId) -> &Source {
        &self.files[file as usize]
    }

    pub fn text(&self, span: Span) -> &str {
        &self.file(span.file).text[span.range()]
    }
}

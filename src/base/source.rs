//! Source text, and places in it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::OnceLock;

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

/// How messages and traces name the module `std`.
#[cfg(feature = "tools")]
pub const STANDARD_MODULE: &str = "<std>";

/// How they name a value that the host gives to a setting.
pub const HOSTS_SET: &str = "<set>";

/// The most bytes that are gone through to find a column, however long its line is.
const STRIDE: usize = 128;

/// The characters in some text, and how many of them take two units of UTF-16.
#[derive(Clone, Copy, Debug, Default)]
struct Count {
    characters: u32,
    pairs: u32,
}

impl Count {
    /// A character counts at its first byte, so `bytes` may be cut anywhere.
    fn with(mut self, bytes: &[u8]) -> Count {
        for &byte in bytes {
            self.characters += u32::from(byte & 0xc0 != 0x80);
            self.pairs += u32::from(byte >= 0xf0);
        }
        self
    }
}

/// One file's text.
#[derive(Clone, Debug)]
pub struct Source {
    /// How messages name the file.
    pub name: String,
    /// How saves and traces name it: by the way from the first file's folder, which is the same on every machine.
    pub portable_name: String,
    /// What the loader knows it as. A module that the host serves has none.
    pub path: Option<PathBuf>,
    pub text: String,
    /// By where their nodes start. They are read when the first is asked for.
    pub labels: OnceLock<BTreeMap<u32, String>>,
    line_starts: Vec<u32>,
    /// Of the text before each multiple of [`STRIDE`]. Only a long line needs them.
    counts: OnceLock<Vec<Count>>,
}

impl Source {
    pub fn new(name: String, path: Option<PathBuf>, text: String) -> Source {
        let lone_returns = text.match_indices('\r').filter(|&(at, _)| !text[at..].starts_with("\r\n"));
        let later_starts = text.match_indices('\n').chain(lone_returns).map(|(at, _)| at as u32 + 1);
        let mut line_starts: Vec<u32> = [0].into_iter().chain(later_starts).collect();
        line_starts.sort();
        Source {
            portable_name: name.clone(),
            name,
            path,
            text,
            labels: OnceLock::new(),
            line_starts,
            counts: OnceLock::new(),
        }
    }

    /// Whether it is the module `std`, whose trees are shown as if they were nodes of the language.
    #[cfg(feature = "tools")]
    pub fn is_standard(&self) -> bool {
        self.path.is_none() && self.name == STANDARD_MODULE
    }

    #[cfg(feature = "tune")]
    pub fn is_the_hosts_set(&self) -> bool {
        self.path.is_none() && self.name == HOSTS_SET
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

    #[cfg(feature = "tools")]
    pub fn line_count(&self) -> usize {
        self.line_starts.len()
    }

    /// The line and column of `offset`, both counted from 1, the column in characters.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let line = self.line_of(offset);
        (line + 1, self.characters_in(self.line_starts[line] as usize..offset) + 1)
    }

    pub fn characters_in(&self, range: Range<usize>) -> usize {
        self.count(range).characters as usize
    }

    #[cfg(feature = "tools")]
    pub fn utf16_units_in(&self, range: Range<usize>) -> usize {
        let Count { characters, pairs } = self.count(range);
        (characters + pairs) as usize
    }

    fn count(&self, range: Range<usize>) -> Count {
        let bytes = self.text.as_bytes();
        if range.len() <= STRIDE {
            return Count::default().with(&bytes[range]);
        }
        let counts = self.counts.get_or_init(|| {
            let mut counts = vec![Count::default()];
            for stride in bytes.chunks(STRIDE) {
                counts.push(counts[counts.len() - 1].with(stride));
            }
            counts
        });
        let before = |offset: usize| counts[offset / STRIDE].with(&bytes[offset - offset % STRIDE..offset]);
        let (start, end) = (before(range.start), before(range.end));
        Count { characters: end.characters - start.characters, pairs: end.pairs - start.pairs }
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

    /// Of its start, counted from 1.
    #[cfg(feature = "tools")]
    pub fn line_number(&self, span: Span) -> usize {
        self.file(span.file).line_of(span.start as usize) + 1
    }

    pub fn text(&self, span: Span) -> &str {
        &self.file(span.file).text[span.range()]
    }
}

#[cfg(feature = "tools")]
#[test]
fn any_stretch_is_counted_as_if_from_its_start() {
    let source = Source::new(String::new(), None, "aé€😀 ".repeat(STRIDE));
    let offsets = || (0..=source.text.len()).filter(|&at| source.text.is_char_boundary(at));
    for start in offsets().step_by(37) {
        for end in offsets().filter(|&end| end >= start) {
            let text = &source.text[start..end];
            assert_eq!(source.characters_in(start..end), text.chars().count());
            assert_eq!(source.utf16_units_in(start..end), text.encode_utf16().count());
        }
    }
}

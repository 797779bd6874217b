//! Mistakes, as users see them.

mod code;
mod finding;
mod location;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use code::{Code, Severity};
pub use finding::Finding;
#[cfg(feature = "tools")]
pub use finding::Fix;
pub use location::{Location, Position};

use crate::base::limits;
use crate::base::source::Sources;
use crate::base::words::{printable, printable_lines};

/// One error or warning.
#[derive(Clone)]
pub struct Diagnostic {
    pub(crate) finding: Finding,
    pub(crate) sources: Arc<Sources>,
}

impl Diagnostic {
    /// The stable name of this kind of mistake, such as `unknown-name`.
    pub fn code(&self) -> &'static str {
        self.finding.code.name()
    }

    /// Whether it is an error or a warning.
    pub fn severity(&self) -> Severity {
        self.finding.code.severity()
    }

    /// What is wrong. The wording may change between releases.
    pub fn message(&self) -> &str {
        &self.finding.message
    }

    /// How to fix it.
    pub fn help(&self) -> Option<&str> {
        self.finding.help.as_deref()
    }

    /// Other places that take part in the mistake, each with a few words on how.
    pub fn related(&self) -> impl Iterator<Item = (Location<'_>, &str)> {
        self.finding.related.iter().map(|(span, label)| (Location::new(&self.sources, *span), label.as_str()))
    }

    /// The text to change.
    pub fn location(&self) -> Location<'_> {
        Location::new(&self.sources, self.finding.span)
    }
}

/// Plain text, with no color and no control characters.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = printable(self.message());
        write!(f, "{}: {}[{}]: {message}", self.location(), self.severity(), self.code())?;
        for (location, label) in self.related() {
            write!(f, "\n  {location}: {}", printable(label))?;
        }
        match self.help() {
            Some(help) => write!(f, "\n  help: {}", printable_lines(help).replace('\n', "\n        ")),
            None => Ok(()),
        }
    }
}

impl fmt::Debug for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Diagnostic {}

/// Everything found in one go, in the order of the text. At most 100 are kept for a file.
///
/// `Debug` prints the same as `Display`, so `unwrap` and `?` in `main` give a readable report.
#[derive(Clone, Default)]
pub struct Diagnostics {
    list: Vec<Diagnostic>,
    omitted: usize,
    pub(crate) files: Vec<PathBuf>,
}

impl Diagnostics {
    pub(crate) fn new(mut findings: Vec<Finding>, sources: &Arc<Sources>) -> Diagnostics {
        // Where some must be left out, warnings go first.
        findings.sort_by_key(|finding| (finding.span.file, !finding.is_error(), finding.span));
        findings.dedup_by(|a, b| a.span == b.span && a.code == b.code && a.message == b.message);
        let by_file = findings.chunk_by(|a, b| a.span.file == b.span.file);
        let mut list: Vec<Diagnostic> = by_file
            .flat_map(|in_file| in_file.iter().take(limits::DIAGNOSTICS_PER_FILE))
            .map(|finding| Diagnostic { finding: finding.clone(), sources: sources.clone() })
            .collect();
        list.sort_by_cached_key(|diagnostic| diagnostic.finding.span);
        Diagnostics { omitted: findings.len() - list.len(), list, files: Vec::new() }
    }

    /// Each diagnostic in turn.
    pub fn iter(&self) -> std::slice::Iter<'_, Diagnostic> {
        self.list.iter()
    }

    /// How many are kept.
    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// Whether nothing was found.
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// If these come from a load: every file that it read or looked for, and so all that a fix could touch.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(PathBuf::as_path)
    }

    /// How many more were found than are kept.
    pub fn omitted(&self) -> usize {
        self.omitted
    }
}

impl IntoIterator for Diagnostics {
    type Item = Diagnostic;
    type IntoIter = std::vec::IntoIter<Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.list.into_iter()
    }
}

impl<'a> IntoIterator for &'a Diagnostics {
    type Item = &'a Diagnostic;
    type IntoIter = std::slice::Iter<'a, Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let more = (self.omitted > 0).then(|| format!("and {} more", self.omitted));
        let lines: Vec<String> = self.iter().map(Diagnostic::to_string).chain(more).collect();
        f.write_str(&lines.join("\n"))
    }
}

impl fmt::Debug for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Diagnostics {}

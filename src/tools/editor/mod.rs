//! What an editor asks of a program, in byte offsets and plain data. It knows no protocol.
//!
//! Offsets are in the file that was asked for, which is file 0 of its [`Index`]. Texts come through a loader.

pub mod complete;
pub mod highlight;
mod manual;
mod mentions;
pub mod names;
pub mod rename;

use std::path::Path;

use crate::base::diagnostic::Diagnostics;
use crate::base::source::Source;
use crate::front::check::index::Index;
use crate::host::ProgramBuilder;

/// One file, checked as `btc check` would.
pub struct Analysis {
    pub diagnostics: Diagnostics,
    pub index: Index,
}

impl Analysis {
    pub fn new(programs: &ProgramBuilder, path: &Path) -> Analysis {
        let (diagnostics, index) = programs.index(path);
        Analysis { diagnostics, index }
    }

    pub fn source(&self) -> &Source {
        self.index.sources.file(0)
    }
}

/// What is shown about a name or a word.
pub enum Explanation {
    /// As `.bt` writes it, and its `///` comment.
    Declaration { signature: String, comment: String },
    /// From the manual, in Markdown.
    Word(String),
}

impl Explanation {
    pub fn markdown(&self) -> String {
        match self {
            Explanation::Declaration { signature, comment } => {
                // Longer than any fence in a string or comment of the signature.
                let fence = "`".repeat(3 + signature.matches('`').count());
                format!("{fence}bt\n{signature}\n{fence}\n{comment}").trim_end().to_owned()
            }
            Explanation::Word(text) => text.clone(),
        }
    }

    pub fn plain_text(&self) -> String {
        match self {
            Explanation::Declaration { signature, comment } => {
                format!("{signature}\n\n{comment}").trim_end().to_owned()
            }
            Explanation::Word(text) => text.replace('`', "").replace("**", ""),
        }
    }
}

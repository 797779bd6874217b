//! Turns a model or a tree in another tool's format into `.bt`.
//!
//! What is guessed or not exact is a warning that points into the original, and a comment in the result.
//! What cannot be carried over is an error.

mod draft;
mod fuzzy;
mod names;
mod notes;
mod piece;
mod xml;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use notes::Notes;

use crate::base::diagnostic::{Code, Diagnostics, Finding};
use crate::base::limits;
use crate::base::source::{FileId, Source, Sources, Span};
use crate::front::load::disk::{Foreign, Fuzzy};
use crate::front::load::{Loader, decode, tidy};

/// What to import. A fuzzy model needs only `file`.
pub struct Request<'a> {
    /// It names the original in messages, and tells its format.
    pub file: &'a Path,
    /// Where the result will be.
    pub output: &'a Path,
    /// The tree that becomes `main`.
    pub entry: Option<&'a str>,
    /// The files that the user offers by name: trees, models and stand-ins.
    pub named: &'a [PathBuf],
    /// Those in the folders that they offer, which may be anything.
    pub found: &'a [PathBuf],
    /// For all files but the original.
    pub loader: &'a dyn Loader,
}

impl Request<'_> {
    /// The one path by which a file is known, even if it is not there.
    fn identify(&self, path: &Path) -> PathBuf {
        self.loader.canonicalize(path).unwrap_or_else(|_| tidy(path))
    }
}

/// What comes of an import.
pub struct Imported {
    /// Formatted, and free of errors. Nothing if there is an error in the original.
    pub text: Option<String>,
    /// What `text` imports, unless the user has all of it already.
    pub leaves: Option<Leaves>,
    /// They point into the original.
    pub diagnostics: Diagnostics,
}

/// The declarations of what the host supplies.
pub struct Leaves {
    /// Beside the output.
    pub path: PathBuf,
    /// Formatted.
    pub text: String,
    /// Whether the file is there, so that this goes at its end.
    pub is_addition: bool,
}

/// Nothing if the format is not one of ours.
pub fn import(request: &Request, bytes: &[u8]) -> Option<Imported> {
    Some(match Foreign::of(request.file)? {
        Foreign::Fuzzy(format) => import_fuzzy(format, request.file, bytes),
        Foreign::Xml => xml::import(request, bytes),
    })
}

fn import_fuzzy(format: Fuzzy, path: &Path, bytes: &[u8]) -> Imported {
    let (text, fault) = read_text(bytes, 0);
    let source = Source::new(path.display().to_string(), Some(path.to_owned()), text);
    let mut notes = Notes::new(&source);
    notes.findings.extend(fault);
    let text = if notes.has_errors() { None } else { fuzzy::import(format, path, &mut notes) };
    let mut findings = notes.findings;
    // The warnings would speak of a result that there is not.
    findings.retain(|finding| text.is_some() || finding.is_error());
    Imported {
        text,
        leaves: None,
        diagnostics: Diagnostics::new(findings, &Arc::new(Sources { files: vec![source] })),
    }
}

fn read_text(bytes: &[u8], file: FileId) -> (String, Option<Finding>) {
    if bytes.len() > limits::FILE_BYTES {
        let message = format!("this file is larger than {} MiB", limits::FILE_BYTES >> 20);
        return (String::new(), Some(Finding::new(Code::Limit, Span::new(file, 0..0), message)));
    }
    match decode(bytes, file) {
        // MATLAB and old editors save in the system's code page, which mostly spoils names and comments.
        (text, Some(fault)) if !text.contains('\0') => {
            let warning =
                Finding::new(Code::Guessed, fault.span, "this file is not UTF-8, so some letters are lost");
            (text, Some(warning.help("to keep them in names and comments, save it again as UTF-8")))
        }
        read => read,
    }
}

/// The first line of a result.
fn heading(original: &Path) -> String {
    let name = original.file_name().unwrap_or_default().to_string_lossy();
    format!("Imported from {}.", name.replace(['\n', '\r'], " "))
}

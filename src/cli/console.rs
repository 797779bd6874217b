//! Standard output and error, and the exit status.

use std::collections::HashSet;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use super::{Format, render};
use crate::diagnostic::{Diagnostic, Diagnostics, Severity};
use crate::words::{count, printable_lines};

/// Why a command ends early.
pub enum Stop {
    /// The input has errors, which have been reported.
    Rejected,
    /// Wrong usage, or a named path that cannot be read or written.
    Usage(String),
    /// Of standard output or error.
    Io(io::Error),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Stop {
        Stop::Io(error)
    }
}

pub struct Console {
    /// Of diagnostics.
    pub format: Format,
    /// The exit status will be 1.
    pub has_failed: bool,
    pub errors: usize,
    pub warnings: usize,
    /// A file that many import is reported once.
    reported: HashSet<(Option<PathBuf>, u32, String)>,
}

impl Console {
    pub fn new() -> Console {
        Console { format: Format::Human, has_failed: false, errors: 0, warnings: 0, reported: HashSet::new() }
    }

    /// Results: whole lines on standard output. Control characters are escaped.
    pub fn print(&mut self, text: &str) -> Result<(), Stop> {
        Ok(writeln!(io::stdout().lock(), "{}", printable_lines(text))?)
    }

    /// Remarks: whole lines on standard error. Control characters are escaped.
    pub fn remark(&mut self, text: &str) -> Result<(), Stop> {
        Ok(writeln!(io::stderr().lock(), "{}", printable_lines(text))?)
    }

    /// One line of JSON on standard output.
    pub fn print_json(&mut self, value: &serde_json::Value) -> Result<(), Stop> {
        // JSON escapes the controls below a space, but a terminal obeys some others too.
        let escape =
            |c: char| if c.is_control() { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() };
        Ok(writeln!(io::stdout().lock(), "{}", value.to_string().chars().map(escape).collect::<String>())?)
    }

    /// Shows those that are new, and counts them.
    pub fn report<'a>(
        &mut self,
        diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
        omitted: usize,
    ) -> Result<(), Stop> {
        let is_new = |diagnostic: &&Diagnostic| {
            let span = diagnostic.finding.span;
            self.reported.insert((
                diagnostic.sources.file(span.file).path.clone(),
                span.start,
                diagnostic.message().to_owned(),
            ))
        };
        let new: Vec<&Diagnostic> = diagnostics.into_iter().filter(is_new).collect();
        let errors = new.iter().filter(|diagnostic| diagnostic.severity() == Severity::Error).count();
        (self.errors, self.warnings) = (self.errors + errors, self.warnings + new.len() - errors);
        self.has_failed |= errors > 0;
        for diagnostic in &new {
            match self.format {
                Format::Human => {
                    writeln!(io::stderr().lock(), "{}", render::render(diagnostic, has_color(&io::stderr())))?
                }
                Format::Json => self.print_json(&json(diagnostic))?,
            }
        }
        if omitted > 0 && !new.is_empty() {
            self.remark(&format!("note: {} not shown", count(omitted, "more diagnostic")))?;
        }
        Ok(())
    }

    /// Shows the errors that keep a command from going on.
    pub fn reject(&mut self, diagnostics: &Diagnostics) -> Stop {
        let errors = diagnostics.iter().filter(|diagnostic| diagnostic.severity() == Severity::Error);
        self.report(errors, diagnostics.omitted()).err().unwrap_or(Stop::Rejected)
    }

    pub fn exit(mut self, outcome: Result<(), Stop>) -> ExitCode {
        let message = match outcome {
            Err(Stop::Rejected) => return ExitCode::from(1),
            Err(Stop::Usage(message)) => message,
            Err(Stop::Io(error)) if error.kind() != io::ErrorKind::BrokenPipe => {
                format!("cannot write the output: {error}")
            }
            Ok(()) | Err(Stop::Io(_)) => return ExitCode::from(u8::from(self.has_failed)),
        };
        _ = self.remark(&format!("error: {message}"));
        ExitCode::from(2)
    }
}

pub fn has_color(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

fn json(diagnostic: &Diagnostic) -> serde_json::Value {
    let location = diagnostic.location();
    let (start, end) = (location.start(), location.end());
    serde_json::json!({
        "file": location.file(),
        "line": start.line,
        "column": start.column,
        "end_line": end.line,
        "end_column": end.column,
        "severity": diagnostic.severity().to_string(),
        "code": diagnostic.code(),
        "message": diagnostic.message(),
        "help": diagnostic.help().unwrap_or_default(),
    })
}

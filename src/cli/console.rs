//! Standard output and error, and the exit status.

use std::collections::HashSet;
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use indicatif::{ProgressBar, ProgressStyle};

use super::{Format, render};
use crate::base::diagnostic::{Diagnostic, Diagnostics, Severity};
use crate::base::words::{count, printable_lines};

/// Why a command ends early.
pub enum Stop {
    /// The input has errors, which have been reported.
    Rejected,
    /// Wrong usage, or a named path that cannot be read or written.
    Usage(String),
    /// Of standard output or error, such as a full disk. A closed pipe is none.
    Io(io::Error),
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Stop {
        Stop::Io(error)
    }
}

/// Lets a command go on to its other inputs, so that the mistakes of all show together.
pub fn unless_rejected<T>(result: Result<T, Stop>) -> Result<Option<T>, Stop> {
    match result {
        Err(Stop::Rejected) => Ok(None),
        other => other.map(Some),
    }
}

pub struct Console {
    /// Of diagnostics.
    pub format: Format,
    /// The exit status will be 1.
    pub has_failed: bool,
    pub errors: usize,
    pub warnings: usize,
    /// Standard output carries a page or a drawing, so results go to standard error.
    pub is_output_taken: bool,
    /// Something was written that nobody reads. Only an endless command should care.
    pub has_closed_pipe: bool,
    /// A file that many import is reported once.
    reported: HashSet<(Option<PathBuf>, u32, String)>,
}

impl Console {
    pub fn new() -> Console {
        Console {
            format: Format::Human,
            has_failed: false,
            errors: 0,
            warnings: 0,
            is_output_taken: false,
            has_closed_pipe: false,
            reported: HashSet::new(),
        }
    }

    /// Bytes as they are. A reader that has left changes neither what a command does nor its exit status.
    pub fn send(&mut self, mut stream: impl Write, bytes: &[u8]) -> io::Result<()> {
        match stream.write_all(bytes).and_then(|()| stream.flush()) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                self.has_closed_pipe = true;
                Ok(())
            }
            outcome => outcome,
        }
    }

    /// Results: whole lines on standard output. Control characters are escaped.
    pub fn print(&mut self, text: &str) -> Result<(), Stop> {
        if self.is_output_taken {
            return self.remark(text);
        }
        Ok(self.send(io::stdout(), (printable_lines(text) + "\n").as_bytes())?)
    }

    /// Remarks: whole lines on standard error. Control characters are escaped.
    pub fn remark(&mut self, text: &str) -> Result<(), Stop> {
        Ok(self.send(io::stderr(), (printable_lines(text) + "\n").as_bytes())?)
    }

    /// One line of JSON on standard output.
    pub fn print_json(&mut self, value: &serde_json::Value) -> Result<(), Stop> {
        // JSON escapes the controls below a space, but a terminal obeys some others too.
        let escape =
            |c: char| if c.is_control() { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() };
        let line = value.to_string().chars().map(escape).collect::<String>() + "\n";
        if self.is_output_taken {
            return Ok(self.send(io::stderr(), line.as_bytes())?);
        }
        Ok(self.send(io::stdout(), line.as_bytes())?)
    }

    /// Shows those that are new, and counts them.
    pub fn report(&mut self, diagnostics: &Diagnostics) -> Result<(), Stop> {
        self.show(diagnostics, diagnostics.omitted(), self.format)
    }

    /// The same, each with any remark that goes below it.
    pub fn report_with<'a>(
        &mut self,
        diagnostics: &Diagnostics,
        remark: impl Fn(&Diagnostic) -> Option<&'a String>,
    ) -> Result<(), Stop> {
        for diagnostic in diagnostics {
            self.show([diagnostic], 0, self.format)?;
            remark(diagnostic).into_iter().try_for_each(|text| self.remark(text))?;
        }
        self.note_omitted(diagnostics.omitted())
    }

    /// As `report`, for a command whose results are something else: warnings stay out of its standard output.
    pub fn report_aside(&mut self, diagnostics: &Diagnostics) -> Result<(), Stop> {
        self.show(diagnostics, diagnostics.omitted(), Format::Human)
    }

    fn show<'a>(
        &mut self,
        diagnostics: impl IntoIterator<Item = &'a Diagnostic>,
        omitted: usize,
        warning_format: Format,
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
            let is_error = diagnostic.severity() == Severity::Error;
            match if is_error { self.format } else { warning_format } {
                Format::Human => {
                    let text = render::render(diagnostic, has_color(&io::stderr())) + "\n";
                    self.send(io::stderr(), text.as_bytes())?;
                }
                Format::Json => self.print_json(&json(diagnostic))?,
            }
        }
        self.note_omitted(if new.is_empty() { 0 } else { omitted })
    }

    fn note_omitted(&mut self, omitted: usize) -> Result<(), Stop> {
        if omitted > 0 {
            self.remark(&format!("note: {} not shown", count(omitted, "more diagnostic")))?;
        }
        Ok(())
    }

    /// Shows the errors that keep a command from going on.
    pub fn reject(&mut self, diagnostics: &Diagnostics) -> Stop {
        let errors = diagnostics.iter().filter(|diagnostic| diagnostic.severity() == Severity::Error);
        self.show(errors, diagnostics.omitted(), self.format).err().unwrap_or(Stop::Rejected)
    }

    /// For a mistake in an input that has no diagnostic.
    pub fn fail(&mut self, message: &str) -> Stop {
        self.remark(&format!("error: {message}")).err().unwrap_or(Stop::Rejected)
    }

    pub fn exit(mut self, outcome: Result<(), Stop>) -> u8 {
        let message = match outcome {
            Err(Stop::Rejected) => return 1,
            Err(Stop::Usage(message)) => message,
            Err(Stop::Io(error)) => format!("cannot write the output: {error}"),
            Ok(()) => return self.has_failed.into(),
        };
        _ = self.remark(&format!("error: {message}"));
        2
    }
}

/// It draws only on a terminal, and clears itself when dropped.
pub fn progress_bar(length: u64, things: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!(
        "{{bar:40}} {{human_pos}}/{{human_len}} {things}, {{eta}} left"
    ));
    ProgressBar::new(length).with_style(style.expect("the template is valid"))
}

pub fn has_color(stream: &impl IsTerminal) -> bool {
    is_capable_terminal(stream) && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// One that obeys escape sequences.
pub fn is_capable_terminal(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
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

//! Diagnostics, as the page shows them.

use serde::Serialize;

use crate::base::diagnostic::{Diagnostic, Diagnostics, Fix, Severity};
use crate::base::source::{Sources, Span};

/// Why a request was not served.
#[derive(Serialize)]
pub struct Refusal {
    pub message: String,
    pub problems: Vec<Problem>,
}

impl Refusal {
    /// It leaves the warnings out.
    pub fn new(message: impl Into<String>, diagnostics: &Diagnostics) -> Refusal {
        let errors = diagnostics.iter().filter(|it| it.severity() == Severity::Error);
        Refusal { message: message.into(), problems: errors.map(Problem::new).collect() }
    }
}

impl From<String> for Refusal {
    fn from(message: String) -> Refusal {
        Refusal { message, problems: Vec::new() }
    }
}

impl From<Diagnostics> for Refusal {
    fn from(diagnostics: Diagnostics) -> Refusal {
        Refusal::new("the program has errors", &diagnostics)
    }
}

#[derive(Serialize)]
pub struct Problem {
    #[serde(flatten)]
    place: Place,
    severity: String,
    code: &'static str,
    message: String,
    label: String,
    help: Option<String>,
    related: Vec<(Place, String)>,
    /// Each with its title and its new text.
    fixes: Vec<(Place, String, String)>,
}

#[derive(Serialize)]
pub struct Place {
    file: String,
    line: usize,
    /// In UTF-16 units.
    from: usize,
    to: usize,
}

impl Place {
    pub fn new(sources: &Sources, span: Span) -> Place {
        let source = sources.file(span.file);
        let [from, to] = [span.start, span.end].map(|offset| source.utf16_units_in(0..offset as usize));
        Place { file: source.name.clone(), line: sources.line_number(span), from, to }
    }
}

impl Problem {
    pub fn all(diagnostics: &Diagnostics) -> Vec<Problem> {
        diagnostics.iter().map(Problem::new).collect()
    }

    fn new(diagnostic: &Diagnostic) -> Problem {
        let (finding, place) = (&diagnostic.finding, |span| Place::new(&diagnostic.sources, span));
        let fix = |Fix { title, span, text }: &Fix| (place(*span), title.clone(), text.clone());
        Problem {
            place: place(finding.span),
            severity: diagnostic.severity().to_string(),
            code: diagnostic.code(),
            message: finding.message.clone(),
            label: finding.label.clone(),
            help: finding.help.clone(),
            related: finding.related.iter().map(|(span, label)| (place(*span), label.clone())).collect(),
            fixes: finding.fixes.iter().map(fix).collect(),
        }
    }
}

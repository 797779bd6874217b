//! Fuzzy models: `.fis`, `.fll` and `.fcl`.
//!
//! `read` gives a `model`. `clauses` takes its rules apart by output, `plan` settles scales, results and
//! options, and `write` makes a draft of that. Our own checker then finds the draft's gaps.

mod clauses;
mod condition;
mod model;
mod options;
mod plan;
mod read;
mod scale;
mod shape;
mod target;
mod write;

use std::path::Path;

use plan::Plan;
use write::{Written, number};

use super::heading;
use super::notes::Notes;
use crate::base::diagnostic::{Code, Finding};
use crate::front::load::disk::Fuzzy;

const DIFFERENCES: &str =
    "Inputs are clamped to their scales, and results come from whole shapes, not from samples of them.";

pub fn import(format: Fuzzy, path: &Path, notes: &mut Notes) -> Option<String> {
    let model = read::read(format, notes);
    let mut model = notes.accept(model).filter(|_| !notes.has_errors())?;
    if !model.name.text.chars().any(char::is_alphanumeric) {
        model.name.text = path.file_stem()?.to_string_lossy().into_owned();
    }
    let clauses = clauses::by_output(&model, notes);
    let plan = Plan::new(&model, notes.accept(clauses)?, notes)?;

    let mut gaps = vec![None; model.outputs.len()];
    let written = write::write(&plan, &gaps);
    let mut written = notes.accept(written)?;
    let mut findings = written.draft.check();
    for finding in &findings {
        fill_gap(finding, &written, &plan, &mut gaps, notes);
    }
    if gaps.iter().any(Option::is_some) {
        written = notes.accept(write::write(&plan, &gaps))?;
        findings = written.draft.check();
    }
    notes.findings.extend(findings.iter().map(|finding| written.draft.trace_back(finding)));
    if notes.has_errors() {
        return None;
    }
    let text = written.draft.finish(
        &format!("{}\n{DIFFERENCES}", heading(path)),
        &notes.placed_comments(),
        &notes.findings,
    );
    notes.accept(text)
}

/// If the finding is of a gap, or of a table too intricate to tell.
fn fill_gap(
    finding: &Finding,
    written: &Written,
    plan: &Plan,
    gaps: &mut [Option<String>],
    notes: &mut Notes,
) {
    if !matches!(finding.code, Code::TableGap | Code::Limit) {
        return;
    }
    let at_finding = written.result_names.iter().filter(|(offset, _)| *offset == finding.span.start as usize);
    for &(_, index) in at_finding {
        let output = &plan.model.outputs[index];
        let (name, (value, meaning)) = (&output.variable.name, write::default(output));
        let value = if value.is_nan() { "NaN".to_owned() } else { number(value) };
        let remedy = format!("an `else` now gives {value} there: {meaning}");
        let (message, place) = match finding.help.as_ref().and_then(|help| help.lines().next()) {
            Some(place) if finding.code == Code::TableGap => (finding.message.clone(), place),
            _ => (
                format!("the rules of `{name}` may leave a gap"),
                "the rules are too intricate to rule one out.",
            ),
        };
        notes.add(Finding::new(Code::FilledGap, name.span, message).help(format!("{place}\n{remedy}")));
        if output.keeps_previous {
            let message =
                format!("where no rule fires, `{name}` kept its last value, but a table has no memory");
            notes.not_exact(name.span, message);
        }
        gaps[index] = Some(place.to_owned());
    }
}

//! Diagnostics, and their quick fixes.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::workspace::Workspace;
use super::{Answer, position};
use crate::base::diagnostic::{Code, Diagnostic, Fix, Severity};

/// What the editor shows now, by URI.
#[derive(Default)]
pub struct Published(BTreeMap<String, Vec<Value>>);

impl Published {
    /// The parameters of a notification for each file whose diagnostics have changed.
    pub fn update(&mut self, workspace: &Workspace) -> Vec<Value> {
        let mut now = BTreeMap::<String, Vec<Value>>::new();
        for path in workspace.buffers.0.keys() {
            now.entry(workspace.uri(path)).or_default();
            for diagnostic in &workspace.analysis(path).diagnostics {
                let Some(path) = &diagnostic.sources.file(diagnostic.finding.span.file).path else {
                    continue;
                };
                let (list, shown) =
                    (now.entry(workspace.uri(path)).or_default(), show(workspace, diagnostic));
                // A file that many import is reported once.
                if !list.contains(&shown) {
                    list.push(shown);
                }
            }
        }
        let none = Vec::new();
        let cleared = self.0.keys().filter(|uri| !now.contains_key(*uri)).map(|uri| (uri, &none));
        // An editor moves its marks as the text changes, so an equal list may still be news.
        let changed = now.iter().filter(|(uri, list)| !list.is_empty() || self.0.get(*uri) != Some(list));
        let news =
            cleared.chain(changed).map(|(uri, list)| json!({ "uri": uri, "diagnostics": list })).collect();
        self.0 = now;
        news
    }
}

fn show(workspace: &Workspace, diagnostic: &Diagnostic) -> Value {
    let (finding, sources) = (&diagnostic.finding, &diagnostic.sources);
    let related = finding.related.iter().filter_map(|(span, label)| {
        Some(json!({ "location": workspace.location(sources, *span)?, "message": label }))
    });
    let help = diagnostic.help().map(|help| format!("\nhelp: {help}")).unwrap_or_default();
    // The tag `Unnecessary`, which editors show faded.
    let is_idle = matches!(finding.code, Code::Unused | Code::Unreachable | Code::DeadRule | Code::NeverWins);
    json!({
        "range": position::range(sources, finding.span),
        "tags": Vec::from_iter(is_idle.then_some(1)),
        "severity": if diagnostic.severity() == Severity::Error { 1 } else { 2 },
        "code": diagnostic.code(),
        "source": "btc",
        "message": format!("{}{help}", diagnostic.message()),
        "relatedInformation": related.collect::<Vec<_>>(),
    })
}

/// Of the diagnostics on the lines asked for.
pub fn fixes(workspace: &Workspace, params: &Value) -> Answer {
    if params["context"]["only"].as_array().is_some_and(|kinds| !kinds.contains(&json!("quickfix"))) {
        return Ok(json!([]));
    }
    let analysis = workspace.asked(params)?;
    let sources = &analysis.index.sources;
    let source = sources.file(0);
    let first = source.line_of(position::offset(source, &params["range"]["start"])?);
    let last = source.line_of(position::offset(source, &params["range"]["end"])?);
    let is_asked_for = |diagnostic: &&Diagnostic| {
        let span = diagnostic.finding.span;
        span.file == 0
            && source.line_of(span.start as usize) <= last
            && source.line_of(span.end as usize) >= first
    };
    let action = |diagnostic: &Diagnostic, fix: &Fix| {
        let target = sources.file(fix.span.file);
        let text =
            if target.text.contains("\r\n") { fix.text.replace('\n', "\r\n") } else { fix.text.clone() };
        let edit = json!({ "range": position::range(sources, fix.span), "newText": text });
        let uri = workspace.uri(target.path.as_ref()?);
        Some(json!({
            "title": fix.title,
            "kind": "quickfix",
            "diagnostics": [show(workspace, diagnostic)],
            "edit": { "changes": { uri: [edit] } },
        }))
    };
    let asked_for = analysis.diagnostics.iter().filter(is_asked_for);
    Ok(asked_for.flat_map(|it| it.finding.fixes.iter().filter_map(|fix| action(it, fix))).collect())
}

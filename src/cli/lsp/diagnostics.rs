//! Diagnostics, and their quick fixes.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use lsp_types::{
    CodeAction, CodeActionKind, CodeActionOrCommand, Command, DiagnosticRelatedInformation,
    DiagnosticSeverity, DiagnosticTag, NumberOrString, PublishDiagnosticsParams, TextEdit, Uri,
};

use super::client::Client;
use super::params::required;
use super::view::{Question, View};
use super::workspace::{Report, Workspace};
use super::{Answer, reply, to_json};
use crate::base::diagnostic::{Code, Diagnostic, Fix, Severity};
use crate::host::program::batch::Names;

/// A quick fix, for an editor that takes only commands. Its argument is the edit.
pub const APPLY_FIX: &str = "btc.applyFix";

/// What the editor shows now, by URI.
#[derive(Default)]
pub struct Published(BTreeMap<String, PublishDiagnosticsParams>);

impl Published {
    /// A notification for each document whose diagnostics have changed.
    pub fn update(&mut self, workspace: &mut Workspace, client: &Client) -> Vec<PublishDiagnosticsParams> {
        let reports = missing_reports(View { workspace, client, asked: None });
        workspace.reports.extend(reports);
        let (view, mut now) = (View { workspace, client, asked: None }, Published::default());
        for (path, buffers) in &workspace.buffers {
            for buffer in buffers {
                now.of(&buffer.uri).version = buffer.version.filter(|_| client.takes_diagnostic_versions);
            }
            // The reports are of each file's last buffer.
            for buffer in buffers.iter().rev().skip(1) {
                let view = View { asked: Some(&buffer.uri), ..view };
                for diagnostic in
                    view.analysis(path).diagnostics.iter().filter(|it| it.finding.span.file == 0)
                {
                    now.of(&buffer.uri).diagnostics.push(show(view, diagnostic));
                }
            }
        }
        let mut seen = HashSet::new();
        for diagnostic in workspace.reports.iter().flat_map(|report| &report.diagnostics).flatten() {
            let span = diagnostic.finding.span;
            let source = diagnostic.sources.file(span.file);
            // A file that many import is reported once.
            if seen.insert((&source.path, span.range(), diagnostic.message()))
                && let Some(uri) = view.uri(source)
            {
                now.of(&uri).diagnostics.push(show(view, diagnostic));
            }
        }

        let mut news = Vec::new();
        for (key, shown) in &self.0 {
            if !now.0.contains_key(key) {
                news.push(PublishDiagnosticsParams::new(shown.uri.clone(), Vec::new(), None));
            }
        }
        for (key, new) in &now.0 {
            // An editor moves its marks as the text changes, so an equal list may still be news.
            let stays_empty =
                new.diagnostics.is_empty() && self.0.get(key).is_some_and(|it| it.diagnostics.is_empty());
            if !stays_empty {
                news.push(new.clone());
            }
        }
        *self = now;
        news
    }

    fn of(&mut self, uri: &Uri) -> &mut PublishDiagnosticsParams {
        let none = || PublishDiagnosticsParams::new(uri.clone(), Vec::new(), None);
        self.0.entry(uri.as_str().to_owned()).or_insert_with(none)
    }
}

/// For the open files that have none.
fn missing_reports(view: View) -> Vec<Report> {
    let workspace = view.workspace;
    let known: HashSet<&PathBuf> = workspace.reports.iter().flat_map(|report| &report.roots).collect();
    let mut files: Vec<PathBuf> =
        workspace.buffers.keys().filter(|path| !known.contains(path)).cloned().collect();
    files.sort_unstable();
    // The requests that follow a keystroke need this one's analysis anyway.
    if let [file] = &files[..] {
        let diagnostics = view.analysis(file).diagnostics.clone();
        let paths = diagnostics.files().map(PathBuf::from).collect();
        return vec![Report { roots: files, paths, diagnostics: vec![diagnostics] }];
    }
    let mut reports = Vec::new();
    for batch in view.programs(&workspace.disk).batches(&files, Names::Skipped) {
        reports.push(Report {
            roots: batch.members.iter().map(|member| files[member.position].clone()).collect(),
            paths: batch.paths.into_iter().collect(),
            diagnostics: batch.members.into_iter().map(|member| member.diagnostics).collect(),
        });
    }
    reports
}

fn show(view: View, diagnostic: &Diagnostic) -> lsp_types::Diagnostic {
    let (finding, sources) = (&diagnostic.finding, &diagnostic.sources);
    let (mut message, mut related_information) = (diagnostic.message().to_owned(), None);
    if view.client.takes_related_information {
        let related = finding.related.iter().filter_map(|(span, label)| {
            Some(DiagnosticRelatedInformation {
                location: view.location(sources, *span)?,
                message: label.clone(),
            })
        });
        related_information = Some(related.collect());
    } else {
        message.extend(diagnostic.related().map(|(location, label)| format!("\n{location}: {label}")));
    }
    message.extend(diagnostic.help().map(|help| format!("\nhelp: {help}")));
    // Editors show these faded.
    let is_idle = matches!(finding.code, Code::Unused | Code::Unreachable | Code::DeadRule | Code::NeverWins);
    lsp_types::Diagnostic {
        range: view.ruler(sources.file(finding.span.file)).range(finding.span.range()),
        severity: Some(match diagnostic.severity() {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
        }),
        code: Some(NumberOrString::String(diagnostic.code().into())),
        source: Some("btc".into()),
        message,
        related_information,
        tags: (is_idle && view.client.takes_unnecessary_tag).then(|| vec![DiagnosticTag::UNNECESSARY]),
        ..lsp_types::Diagnostic::default()
    }
}

/// Of the diagnostics on the lines asked for.
pub fn fixes(question: &Question) -> Answer {
    let (ruler, asked) = (question.ruler(), required(question.params.range, "range")?);
    let kinds = question.params.context.as_ref().and_then(|context| context.only.as_ref());
    let mut actions = Vec::new();
    if kinds.is_none_or(|kinds| kinds.iter().any(|kind| kind == CodeActionKind::QUICKFIX.as_str())) {
        let line_of = |offset| ruler.source.line_of(offset);
        let (first, last) = (line_of(ruler.offset(asked.start)), line_of(ruler.offset(asked.end)));
        for diagnostic in &question.analysis.diagnostics {
            let span = diagnostic.finding.span;
            if span.file == 0 && line_of(span.start as usize) <= last && line_of(span.end as usize) >= first {
                actions.extend(
                    diagnostic.finding.fixes.iter().filter_map(|fix| action(question.view, diagnostic, fix)),
                );
            }
        }
    }
    reply(actions)
}

fn action(view: View, diagnostic: &Diagnostic, fix: &Fix) -> Option<CodeActionOrCommand> {
    let (target, title) = (diagnostic.sources.file(fix.span.file), fix.title.clone());
    let has_crlf = target.text[target.line_range(0).end..].starts_with("\r\n");
    let text = if has_crlf { fix.text.replace('\n', "\r\n") } else { fix.text.clone() };
    let edits = vec![TextEdit::new(view.ruler(target).range(fix.span.range()), text)];
    let edit = view.workspace_edit(vec![view.document_edit(target, edits)?]);
    if view.client.takes_code_actions {
        let (kind, diagnostics) = (Some(CodeActionKind::QUICKFIX), Some(vec![show(view, diagnostic)]));
        Some(CodeAction { title, kind, diagnostics, edit: Some(edit), ..CodeAction::default() }.into())
    } else if view.client.applies_edits {
        Some(Command::new(title, APPLY_FIX.into(), Some(vec![to_json(edit)])).into())
    } else {
        None
    }
}

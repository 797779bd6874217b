//! References and renaming, in every file of the workspace.

use std::path::{Path, PathBuf};

use lsp_server::ErrorCode;
use lsp_types::{Location, TextEdit};

use super::disk::Disk;
use super::params::required;
use super::view::{DocumentEdit, Question, View};
use super::{Answer, Refusal, reply, warn};
use crate::base::words::all_of;
use crate::cli::search::{self, Found};
use crate::cli::{Stop, files};
use crate::tools::editor::rename::{Mentions, Project, renamable};

pub fn references(question: &Question) -> Answer {
    let (view, index, disk) = (question.view, &question.analysis.index, Disk::default());
    let Some((_, declared)) = index.at(question.offset()?) else { return reply(()) };
    let with_declarations =
        question.params.context.as_ref().and_then(|it| it.include_declaration) != Some(false);
    let project = Project { programs: &view.programs(&disk), files: &search_workspace(question).files };
    let mut locations = Vec::new();
    for Mentions { source, names } in project.references(index, declared) {
        let (Some(uri), ruler) = (view.uri(&source), view.ruler(&source)) else { continue };
        for name in names.into_iter().filter(|name| with_declarations || !name.is_declaration) {
            locations.push(Location::new(uri.clone(), ruler.range(name.range)));
        }
    }
    reply(locations)
}

/// Tells, before the new name is typed, whether there is anything to rename.
pub fn prepare(question: &Question) -> Answer {
    let (name, _) = renamable(&question.analysis.index, question.offset()?).map_err(refusal)?;
    reply(question.ruler().range(name.range()))
}

pub fn rename(question: &Question) -> Answer {
    let (view, index, disk) = (question.view, &question.analysis.index, Disk::default());
    let new = required(question.params.new_name.as_deref(), "newName")?;
    let (_, declared) = renamable(index, question.offset()?).map_err(refusal)?;
    let (old, programs, searched) = (&declared.name.text, &view.programs(&disk), search_workspace(question));
    let found = Project { programs, files: &searched.files }.rename(index, declared, new).map_err(refusal)?;
    let missed = Project { programs, files: &searched.left_out }.users(declared, &found);
    // The name was found in the texts as they were before the search.
    if view.workspace.disk.has_changed() || disk.has_changed() {
        return Err(Refusal(ErrorCode::ContentModified, "a file has just changed on disk; try again".into()));
    }
    if !missed.is_empty() {
        let names = all_of(missed.iter().map(|path| path.display()));
        warn(format!("`{old}` is not renamed in what is hidden or ignored, and untracked: {names}"));
    }
    for doubt in searched.errors.iter().chain(&searched.notes) {
        warn(format!("while renaming `{old}`: {doubt}"));
    }
    let documents = found.iter().flat_map(|file| edits(view, file, old, new));
    reply(view.workspace_edit(documents.collect()))
}

/// For the file, or for each of its buffers that has the text that was searched.
fn edits(view: View, Mentions { source, names }: &Mentions, old: &str, new: &str) -> Vec<DocumentEdit> {
    let ruler = view.ruler(source);
    let edits: Vec<_> =
        names.iter().map(|it| TextEdit::new(ruler.range(it.range.clone()), new.into())).collect();
    let mut documents = Vec::new();
    if let Some(path) = &source.path
        && let Some(searched) = view.buffer(path)
    {
        for other in view.workspace.buffers_of(path).iter().filter(|other| other.uri != searched.uri) {
            if other.text == searched.text {
                documents.push(DocumentEdit {
                    uri: other.uri.clone(),
                    version: other.version,
                    edits: edits.clone(),
                });
            } else {
                let (other, searched) = (other.uri.as_str(), searched.uri.as_str());
                warn(format!(
                    "`{old}` is not renamed in {other}: it is the same file as {searched}, with another text"
                ));
            }
        }
    }
    documents.extend(view.document_edit(source, edits));
    documents
}

fn refusal(reason: String) -> Refusal {
    Refusal(ErrorCode::RequestFailed, reason)
}

/// The workspace's files, with those that are open or that the document imports.
fn search_workspace(question: &Question) -> Found {
    let (workspace, asked) = (question.view.workspace, &question.analysis);
    let mut folders: Vec<&Path> = workspace.folders.iter().map(PathBuf::as_path).collect();
    if let Some(own) = &asked.source().path
        && !folders.iter().any(|folder| own.starts_with(folder))
    {
        folders.extend(own.parent());
    }
    let mut found = Found::default();
    for folder in folders.into_iter().filter(|folder| folder.is_dir()) {
        search::walk(folder, &mut found);
    }
    for file in &found.files {
        if let Err(Stop::Usage(message)) = files::require_file(file) {
            found.errors.push(message);
        }
    }
    found.files.extend(asked.index.sources.files.iter().filter_map(|it| it.path.clone()));
    found.files.extend(workspace.buffers.keys().cloned());
    found.drop_repeats();
    found
}

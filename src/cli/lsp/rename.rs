//! References and renaming, in every file of the workspace.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use lsp_server::ErrorCode;
use serde_json::{Map, Value, json};

use super::workspace::{Analysis, Workspace};
use super::{Answer, Refusal, position, string, warn};
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::base::source::Span;
use crate::base::words::all_of;
use crate::cli::search::{self, Found};
use crate::cli::{Stop, files};
use crate::front::check::index::{Declared, Index};
use crate::front::load::Loader;
use crate::front::syntax::ast::Name;
use crate::front::syntax::token::{Kind, Tokens};
use crate::front::syntax::vocabulary::RESERVED;

/// A file, or none for a module, and an offset: the same in every program that holds it.
type Place = (Option<PathBuf>, u32);

pub fn references(workspace: &Workspace, params: &Value) -> Answer {
    let (analysis, offset) = workspace.asked_at(params)?;
    let Some((_, declared)) = analysis.index.at(offset) else { return Ok(Value::Null) };
    let programs = programs_naming(workspace, &search_workspace(workspace, &analysis).files, declared);
    let with_declarations = params["context"]["includeDeclaration"] != false;
    Ok(mentions(&programs, place(&analysis.index, declared.name.span))
        .into_values()
        .filter(|(index, span)| with_declarations || !index.declarations.contains_key(span))
        .filter_map(|(index, span)| workspace.location(&index.sources, span))
        .collect())
}

/// Tells, before the new name is typed, whether there is anything to rename.
pub fn prepare(workspace: &Workspace, params: &Value) -> Answer {
    let (analysis, offset) = workspace.asked_at(params)?;
    let (name, _) = renamable(&analysis.index, offset)?;
    Ok(position::range(&analysis.index.sources, name))
}

fn renamable(index: &Index, offset: usize) -> Result<(Span, &Declared), Refusal> {
    let nothing = || Refusal(ErrorCode::RequestFailed, "there is no declared name here".into());
    let (name, declared) = index.at(offset).ok_or_else(nothing)?;
    path_of(index, declared.name.span)?;
    Ok((name, declared))
}

/// A module has no file to edit.
fn path_of(index: &Index, name: Span) -> Result<&PathBuf, Refusal> {
    let source = index.sources.file(name.file);
    source.path.as_ref().ok_or_else(|| {
        let module = source.name.trim_matches(['<', '>']);
        let reason = format!("`{}` belongs to the module `{module}`", index.sources.text(name));
        Refusal(ErrorCode::RequestFailed, reason)
    })
}

/// Refused unless every name means afterwards what it meant before.
pub fn rename(workspace: &Workspace, params: &Value) -> Answer {
    let refuse = |reason: String| Err(Refusal(ErrorCode::RequestFailed, reason));
    let ((analysis, offset), new) = (workspace.asked_at(params)?, string(params, "newName")?);
    let (_, declared) = renamable(&analysis.index, offset)?;
    let tokens = Tokens::new(0, new);
    if tokens.kind(0) != Some(Kind::Word) || tokens.word(0) != new || RESERVED.contains(&new) {
        return refuse(format!("`{new}` cannot be a name"));
    }
    let searched = search_workspace(workspace, &analysis);
    let (programs, old) = (programs_naming(workspace, &searched.files, declared), &declared.name.text);
    let start = place(&analysis.index, declared.name.span);
    let found = mentions(&programs, start.clone());
    let (mut edited, mut changes, mut moved) = (BTreeMap::new(), Map::new(), start.clone());
    for ((_, offset), (index, span)) in found.iter().rev() {
        let (source, path) = (index.sources.file(span.file), path_of(index, *span)?);
        edited.entry(path.clone()).or_insert_with(|| source.text.clone()).replace_range(span.range(), new);
        if Some(path) == start.0.as_ref() && *offset < start.1 {
            moved.1 = moved.1 + new.len() as u32 - (span.end - span.start);
        }
        if let Value::Array(edits) = changes.entry(workspace.uri(path)).or_insert(json!([])) {
            edits.push(json!({ "range": position::range(&index.sources, *span), "newText": new }));
        }
    }
    let sees_it = |it: &&Rc<Analysis>| it.diagnostics.files().any(|path| edited.contains_key(path));
    let affected: Vec<Rc<Analysis>> = programs.iter().filter(sees_it).cloned().collect();
    if let Some(error) = first_error(&affected) {
        return refuse(format!(
            "uses of `{old}` could be missed; first mend {}: {}",
            error.location(),
            error.message()
        ));
    }
    let left_out = programs_naming(workspace, &searched.left_out, declared);
    let missed: Vec<&str> =
        left_out.iter().filter(sees_it).map(|it| &*it.index.sources.file(0).name).collect();
    let mut buffers = workspace.buffers.clone();
    buffers.0.extend(edited.into_iter().map(|(path, text)| (path, text.into_bytes())));
    let roots = affected.iter().filter_map(|it| it.index.sources.file(0).path.as_ref());
    let renamed: Vec<Rc<Analysis>> = roots.map(|path| Rc::new(buffers.analyze(path))).collect();
    if let Some(error) = first_error(&renamed) {
        return refuse(format!("with that name, {}", error.message()));
    }
    if mentions(&renamed, moved).len() != found.len() {
        return refuse(format!("`{new}` already means something else where `{old}` is seen"));
    }
    if !missed.is_empty() {
        warn(&format!(
            "`{old}` is not renamed in what is hidden or ignored, and untracked: {}",
            all_of(missed)
        ));
    }
    for doubt in searched.errors.iter().chain(&searched.notes) {
        warn(&format!("while renaming `{old}`: {doubt}"));
    }
    Ok(json!({ "changes": changes }))
}

fn first_error(programs: &[Rc<Analysis>]) -> Option<&Diagnostic> {
    programs.iter().flat_map(|it| &it.diagnostics).find(|it| it.severity() == Severity::Error)
}

fn place(index: &Index, span: Span) -> Place {
    (index.sources.file(span.file).path.clone(), span.start)
}

/// The workspace's files, with those that are open or that `asked` imports.
fn search_workspace(workspace: &Workspace, asked: &Analysis) -> Found {
    let mut folders: Vec<&Path> = workspace.folders.iter().map(PathBuf::as_path).collect();
    if let Some(own) = &asked.index.sources.file(0).path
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
    found.files.extend(workspace.buffers.0.keys().cloned());
    found.drop_repeats();
    found
}

/// Each file with the name in its text is checked on its own, as only then are its tests.
fn programs_naming(workspace: &Workspace, files: &[PathBuf], declared: &Declared) -> Vec<Rc<Analysis>> {
    let paths: BTreeSet<PathBuf> =
        files.iter().filter_map(|it| workspace.buffers.canonicalize(it).ok()).collect();
    let names_it = |path: &&PathBuf| {
        let (text, _) = crate::front::load::decode(&workspace.buffers.read(path).unwrap_or_default(), 0);
        Name::new(&text, Span::default()).text.contains(declared.name.text.as_str())
    };
    paths.iter().filter(names_it).map(|path| workspace.analysis(path)).collect()
}

/// Every name that means what the one at `start` does.
fn mentions(programs: &[Rc<Analysis>], start: Place) -> BTreeMap<Place, (&Index, Span)> {
    let (mut found, mut declarations) = (BTreeMap::new(), vec![start]);
    // A leaf that two files declare links the programs that hold either.
    while let Some((path, offset)) = declarations.pop() {
        for index in programs.iter().map(|it| &it.index) {
            let is_it = |name: &Span| name.start == offset && index.sources.file(name.file).path == path;
            let Some((_, meaning)) = index.meanings.iter().find(|(name, _)| is_it(name)) else { continue };
            for (&name, _) in index.meanings.iter().filter(|(_, other)| *other == meaning) {
                let is_new = found.insert(place(index, name), (index, name)).is_none();
                if is_new && index.declarations.contains_key(&name) {
                    declarations.push(place(index, name));
                }
            }
        }
    }
    found
}

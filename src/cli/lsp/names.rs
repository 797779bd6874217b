//! Hover, definition and outline.

use serde_json::{Value, json};

use super::Answer;
use super::position::range;
use super::workspace::Workspace;
use crate::check::index::{Declared, Index, Kind};
use crate::source::Span;

pub fn hover(workspace: &Workspace, params: &Value) -> Answer {
    let (analysis, offset) = workspace.asked_at(params)?;
    let index = &analysis.index;
    let Some((name, declared)) = index.at(offset) else { return Ok(Value::Null) };
    // Longer than any fence in a string or comment of the signature.
    let fence = "`".repeat(3 + declared.signature.matches('`').count());
    let text = format!("{fence}bt\n{}\n{fence}\n{}", declared.signature, index.docs(declared));
    Ok(
        json!({ "contents": { "kind": "markdown", "value": text.trim_end() }, "range": range(&index.sources, name) }),
    )
}

pub fn definition(workspace: &Workspace, params: &Value) -> Answer {
    let (analysis, offset) = workspace.asked_at(params)?;
    let index = &analysis.index;
    let import = index.imports.iter().find(|(path, _)| path.range().contains(&offset));
    let target =
        import.map(|&(_, file)| Span::new(file, 0..0)).or(index.at(offset).map(|(_, it)| it.name.span));
    Ok(target.and_then(|target| workspace.location(&index.sources, target)).into())
}

pub fn outline(workspace: &Workspace, params: &Value) -> Answer {
    let index = &workspace.asked(params)?.index;
    Ok(index.top_level().filter(|it| it.whole.file == 0).map(|it| symbol(index, it)).collect())
}

fn symbol(index: &Index, declared: &Declared) -> Value {
    // The protocol's `SymbolKind`.
    let kind = match declared.kind {
        Kind::Type => 5,
        Kind::Action => 6,
        Kind::Input => 7,
        Kind::Enum | Kind::Scale => 10,
        Kind::Tree | Kind::Table | Kind::Let => 12,
        Kind::Variable | Kind::Parameter { .. } => 13,
        Kind::Constant => 14,
        Kind::Member => 22,
        Kind::Test => 24,
    };
    let children = index.children(declared).filter(|child| !matches!(child.kind, Kind::Parameter { .. }));
    json!({
        // As written, so that a test's keeps its quotes and is never empty.
        "name": index.sources.text(declared.name.span),
        "detail": declared.ty,
        "kind": kind,
        "range": range(&index.sources, declared.whole),
        "selectionRange": range(&index.sources, declared.name.span),
        "children": children.map(|child| symbol(index, child)).collect::<Vec<_>>(),
    })
}

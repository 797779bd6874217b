//! Hover, definition, occurrences and outline.

use serde_json::{Value, json};

use super::position::range;
use super::workspace::Workspace;
use super::{Answer, manual};
use crate::base::source::Span;
use crate::front::check::index::{Declared, Index, Kind};
use crate::front::syntax::token::{self, Tokens};

pub fn hover(workspace: &Workspace, params: &Value) -> Answer {
    let (analysis, offset) = workspace.asked_at(params)?;
    let index = &analysis.index;
    let found = declaration_at(index, offset).or_else(|| own_word_at(index, offset));
    Ok(found.map_or(Value::Null, |(word, text)| {
        json!({ "contents": { "kind": "markdown", "value": text.trim_end() }, "range": range(&index.sources, word) })
    }))
}

fn declaration_at(index: &Index, offset: usize) -> Option<(Span, String)> {
    let (name, declared) = index.at(offset)?;
    // Longer than any fence in a string or comment of the signature.
    let fence = "`".repeat(3 + declared.signature.matches('`').count());
    Some((name, format!("{fence}bt\n{}\n{fence}\n{}", declared.signature, index.docs(declared))))
}

fn own_word_at(index: &Index, offset: usize) -> Option<(Span, String)> {
    let tokens = Tokens::new(0, &index.sources.file(0).text);
    let mut words = tokens.code.iter().filter(|it| it.kind == token::Kind::Word);
    let word = words.find(|it| (it.start..=it.end).contains(&(offset as u32)))?;
    let span = Span { file: 0, start: word.start, end: word.end };
    Some((span, manual::explain(index.sources.text(span))?))
}

pub fn occurrences(workspace: &Workspace, params: &Value) -> Answer {
    let (analysis, offset) = workspace.asked_at(params)?;
    let index = &analysis.index;
    let Some((_, declared)) = index.at(offset) else { return Ok(Value::Null) };
    let same =
        index.meanings.iter().filter(|(name, meaning)| name.file == 0 && **meaning == declared.name.span);
    Ok(same.map(|(name, _)| json!({ "range": range(&index.sources, *name) })).collect())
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

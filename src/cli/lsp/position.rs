//! Byte offsets, and the protocol's lines and UTF-16 columns.

use lsp_server::ErrorCode;
use serde_json::{Value, json};

use super::Refusal;
use crate::base::source::{Source, Sources, Span};

/// A position past the end of its line or file means that end.
pub fn offset(source: &Source, position: &Value) -> Result<usize, Refusal> {
    let Some((line, column)) = position["line"].as_u64().zip(position["character"].as_u64()) else {
        return Err(Refusal(ErrorCode::InvalidParams, "a position needs a `line` and a `character`".into()));
    };
    if line >= source.line_count() as u64 {
        return Ok(source.text.len());
    }
    let (line, mut units) = (source.line_range(line as usize), 0);
    let reached = source.text[line.clone()].char_indices().find(|(_, character)| {
        units += character.len_utf16() as u64;
        units > column
    });
    Ok(reached.map_or(line.end, |(at, _)| line.start + at))
}

pub fn range(sources: &Sources, span: Span) -> Value {
    let source = sources.file(span.file);
    let position = |offset: u32| {
        let line = source.line_of(offset as usize);
        json!({ "line": line, "character": width(&source.text[source.line_range(line).start..offset as usize]) })
    };
    json!({ "start": position(span.start), "end": position(span.end) })
}

pub fn width(text: &str) -> usize {
    text.encode_utf16().count()
}

//! Semantic highlighting.

use serde_json::Value;

use super::Answer;
use super::position::width;
use super::workspace::Workspace;
use crate::base::source::Span;
use crate::front::check::index::{Index, Kind};
use crate::front::check::{BUILT_IN_TYPES, BUILT_IN_VALUES, SHAPES};
use crate::front::syntax::token::{self, Token, Tokens};
use crate::front::syntax::vocabulary::{DECLARATION_WORDS, NODE_WORDS, RESERVED, STEP_WORDS};

pub const TYPES: [&str; 13] = [
    "comment",
    "string",
    "number",
    "operator",
    "keyword",
    "type",
    "enum",
    "enumMember",
    "method",
    "property",
    "function",
    "variable",
    "parameter",
];

/// Words of the grammar that begin nothing.
const INNER_WORDS: [&str; 18] = [
    "is", "then", "weight", "with", "very", "somewhat", "margin", "until", "finally", "live", "out",
    "within", "start", "resume", "success", "failure", "running", "_",
];

pub fn highlight(workspace: &Workspace, params: &Value) -> Answer {
    let index = &workspace.asked(params)?.index;
    let source = index.sources.file(0);
    let tokens = Tokens::new(0, &source.text);
    let mut all: Vec<Token> = tokens.code.iter().chain(&tokens.comments).copied().collect();
    all.sort_by_key(|token| token.start);
    let (mut data, mut last_line, mut last_start) = (Vec::new(), 0, 0);
    for token in all {
        let name = type_of(index, token, tokens.text_of(token));
        let Some(ty) = TYPES.iter().position(|it| Some(*it) == name) else { continue };
        let (start, end) = (token.start as usize, token.end as usize);
        // Not every editor takes a token of several lines.
        for line in source.line_of(start)..=source.line_of(end) {
            let bounds = source.line_range(line);
            let piece = start.max(bounds.start)..end.min(bounds.end);
            if !piece.is_empty() {
                let gap = width(&source.text[last_start.max(bounds.start)..piece.start]);
                data.extend([line - last_line, gap, width(&source.text[piece.clone()]), ty, 0]);
                (last_line, last_start) = (line, piece.start);
            }
        }
    }
    Ok(serde_json::json!({ "data": data }))
}

fn type_of(index: &Index, token: Token, text: &str) -> Option<&'static str> {
    let meaning = index.meanings.get(&Span { file: 0, start: token.start, end: token.end });
    Some(match (token.kind, meaning.map(|meaning| index.declarations[meaning].kind)) {
        (token::Kind::LineComment | token::Kind::BlockComment, _) => "comment",
        (token::Kind::String, _) => "string",
        (token::Kind::Number, _) => "number",
        (token::Kind::Operator, _) => "operator",
        (_, Some(Kind::Type)) => "type",
        (_, Some(Kind::Enum | Kind::Scale)) => "enum",
        (_, Some(Kind::Member)) => "enumMember",
        (_, Some(Kind::Action)) => "method",
        (_, Some(Kind::Input)) => "property",
        (_, Some(Kind::Tree | Kind::Table)) => "function",
        (_, Some(Kind::Constant | Kind::Let | Kind::Variable)) => "variable",
        (_, Some(Kind::Parameter { .. })) => "parameter",
        _ => return own_word(text),
    })
}

/// The token type of a word that the language itself gives a meaning.
pub fn own_word(text: &str) -> Option<&'static str> {
    let keywords = [&RESERVED[..], &DECLARATION_WORDS, &NODE_WORDS, &STEP_WORDS, &INNER_WORDS];
    Some(match text {
        _ if keywords.iter().any(|words| words.contains(&text)) => "keyword",
        _ if BUILT_IN_TYPES.iter().any(|(name, _)| *name == text) => "type",
        _ if BUILT_IN_VALUES.iter().chain(&SHAPES).any(|(name, _)| *name == text) => "function",
        _ => return None,
    })
}

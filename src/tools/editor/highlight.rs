//! What each token is, for its color.

use std::ops::Range;

use crate::base::source::Span;
use crate::front::check::index::{Index, Kind};
use crate::front::check::{BUILT_IN_TYPES, BUILT_IN_VALUES, SHAPES};
use crate::front::ir::Question;
use crate::front::syntax::keywords::keywords;
use crate::front::syntax::token::{self, Token, Tokens};

#[derive(Clone, Copy, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Color {
    Comment,
    String,
    Number,
    Operator,
    Keyword,
    Type,
    /// Or a scale.
    Enum,
    /// Or a term.
    Member,
    Action,
    Input,
    /// A tree, a table, or a built-in value or shape.
    Function,
    Variable,
    Parameter,
}

/// In the order of the text. A block comment may span lines.
pub fn colors(index: &Index) -> Vec<(Range<usize>, Color)> {
    let (tokens, are_keywords) = keywords(&index.sources.file(0).text);
    let mut colors = Vec::new();
    let code = tokens.code.iter().enumerate().map(|(at, token)| (token, are_keywords[at], asks(&tokens, at)));
    let comments = tokens.comments.iter().map(|comment| (comment, false, false));
    for (&token, is_keyword, asks) in code.chain(comments) {
        let color = color_of(index, token, tokens.text_of(token), is_keyword);
        if let Some(color) = color.or(asks.then_some(Color::Function)) {
            colors.push((token.start as usize..token.end as usize, color));
        }
    }
    colors.sort_by_key(|(range, _)| range.start);
    colors
}

fn color_of(index: &Index, token: Token, text: &str, is_keyword: bool) -> Option<Color> {
    let meaning = index.meanings.get(&Span { file: 0, start: token.start, end: token.end });
    Some(match (token.kind, meaning.map(|meaning| index.declarations[meaning].kind)) {
        (token::Kind::LineComment | token::Kind::BlockComment, _) => Color::Comment,
        (token::Kind::String, _) => Color::String,
        (token::Kind::Number, _) => Color::Number,
        (token::Kind::Operator, _) => Color::Operator,
        (_, Some(Kind::Type)) => Color::Type,
        (_, Some(Kind::Enum | Kind::Scale)) => Color::Enum,
        (_, Some(Kind::Member)) => Color::Member,
        (_, Some(Kind::Action)) => Color::Action,
        (_, Some(Kind::Input | Kind::Event)) => Color::Input,
        (_, Some(Kind::Tree | Kind::Table)) => Color::Function,
        (_, Some(Kind::Constant | Kind::Let | Kind::Variable)) => Color::Variable,
        (_, Some(Kind::Parameter { .. })) => Color::Parameter,
        _ if is_keyword || text == "_" => Color::Keyword,
        _ => return built_in(text),
    })
}

/// The color of a name that needs no declaration.
pub fn built_in(text: &str) -> Option<Color> {
    Some(match text {
        _ if BUILT_IN_TYPES.iter().any(|(name, _)| *name == text) => Color::Type,
        _ if built_in_values().chain(SHAPES.map(|(name, _)| name)).any(|name| name == text) => {
            Color::Function
        }
        _ => return None,
    })
}

/// Whether the token is a question such as `running(walk)`, unless it is a keyword or a declaration hides it.
pub fn asks(tokens: &Tokens, at: usize) -> bool {
    tokens.word(at + 1) == "(" && Question::named(tokens.word(at)).is_some()
}

/// The checker keeps `count` apart, as it takes a list.
pub fn built_in_values() -> impl Iterator<Item = &'static str> {
    BUILT_IN_VALUES.iter().map(|(name, _)| *name).chain(["count"])
}

//! Cuts a file into declarations, so that each can fail alone.
//!
//! On the way it settles which line breaks end something, and pairs the brackets. When they do not
//! pair, indentation tells which one the author forgot.

use std::ops::Range;

use super::token::{Kind, Tokens};
use super::vocabulary::{DECLARATION_WORDS, RESERVED};
use crate::base::diagnostic::{Code, Finding};

/// The tokens of one declaration.
pub struct Chunk {
    pub range: Range<usize>,
    /// Set if its brackets do not pair.
    pub unbalanced: Option<Finding>,
    /// A `}` that is indented more than the line it closes: the first sign of a missing `{`.
    early_closer: Option<usize>,
}

pub fn split(tokens: &mut Tokens) -> Vec<Chunk> {
    let mut chunks: Vec<Chunk> = Vec::new();
    let mut at = 0;
    while let Some(kind) = tokens.kind(at) {
        if kind == Kind::Semicolon {
            at += 1;
            continue;
        }
        let (mut chunk, has_extra_brace) = scan(tokens, at);
        at = chunk.range.end;
        // A declaration that closed too early leaves its last lines behind. They are one mistake.
        while has_extra_brace && !DECLARATION_WORDS.contains(&tokens.word(chunk.range.start)) {
            let Some(earlier) = chunks.pop() else { break };
            let early_closer = earlier.early_closer.map(|closer| stray(tokens, closer));
            chunk.range.start = earlier.range.start;
            chunk.unbalanced = earlier.unbalanced.or(early_closer).or(chunk.unbalanced);
        }
        chunks.push(chunk);
    }
    chunks
}

#[derive(Clone, Copy)]
struct Opener {
    index: usize,
    /// Of the line on which its node or declaration starts.
    indent: u32,
}

/// Reads one declaration, and tells whether it has a `}` that closes nothing.
fn scan(tokens: &mut Tokens, start: usize) -> (Chunk, bool) {
    let mut chunk = Chunk { range: start..start, unbalanced: None, early_closer: None };
    let mut open: Vec<Opener> = Vec::new();
    let mut open_braces = 0;
    let mut late_closer: Option<(usize, usize)> = None;
    let mut has_extra_brace = false;
    let mut indent = tokens.code[start].indent;
    let mut at = start;
    while let Some(&token) = tokens.code.get(at) {
        if at > start && token.starts_line {
            let in_list = open.last().is_some_and(|opener| tokens.code[opener.index].kind != Kind::OpenBrace);
            let ends = !in_list && !continues_line(tokens, at);
            tokens.code[at].follows_end = ends;
            if ends && open.is_empty() && !continues_declaration(tokens, at)
                || starts_another(tokens, start, at)
            {
                break;
            }
            if ends {
                indent = token.indent;
            }
        }
        if token.kind == Kind::Semicolon && open.is_empty() {
            break;
        }
        if token.kind.is_opener() {
            open.push(Opener { index: at, indent });
            open_braces += usize::from(token.kind == Kind::OpenBrace);
        } else if token.kind.is_closer() {
            let pairs = |opener: &mut Opener| tokens.code[opener.index].kind.closer() == Some(token.kind);
            if token.kind == Kind::CloseBrace && open_braces > 0 {
                open_braces -= 1;
                while let Some(left_open) = open.pop_if(|opener| !pairs(opener)) {
                    chunk.unbalanced.get_or_insert_with(|| unclosed(tokens, left_open.index));
                }
            }
            match open.pop_if(pairs) {
                Some(opener) => {
                    indent = opener.indent;
                    if token.starts_line && token.indent < opener.indent {
                        late_closer.get_or_insert((opener.index, at));
                    } else if token.starts_line
                        && token.indent > opener.indent
                        && token.kind == Kind::CloseBrace
                    {
                        chunk.early_closer.get_or_insert(at);
                    }
                }
                None => {
                    has_extra_brace |= token.kind == Kind::CloseBrace;
                    chunk.unbalanced.get_or_insert_with(|| stray(tokens, at));
                }
            }
        }
        at += 1;
    }
    chunk.range.end = at;
    if let (Some(innermost), None) = (open.last(), &chunk.unbalanced) {
        chunk.unbalanced = Some(match late_closer {
            Some((opener, closer)) => unclosed(tokens, opener)
                .also(tokens.span(closer), "going by its indentation, this one closes an outer block"),
            None => unclosed(tokens, innermost.index),
        });
        if let Some(variable) = (start + 1..at).find(|&index| is_variable_after_tree(tokens, start, index)) {
            chunk.range.end = variable;
        }
    }
    (chunk, has_extra_brace)
}

/// Whether the line break before this token ends nothing, wherever it stands.
fn continues_line(tokens: &Tokens, at: usize) -> bool {
    tokens.code[at - 1].kind == Kind::Operator
        || matches!(tokens.word(at - 1), "and" | "or")
        || matches!(tokens.word(at), "{" | "else" | "and" | "or")
}

/// The grammar allows a line break around `then`, before `where` and `by`, and before and among a table's options.
fn continues_declaration(tokens: &Tokens, at: usize) -> bool {
    matches!(tokens.word(at), "then" | "with" | "where" | "by")
        || matches!(tokens.word(at - 1), "then" | ",") && !begins_declaration(tokens, at)
}

/// Whether this line can only be the next declaration, even with brackets still open.
fn starts_another(tokens: &Tokens, start: usize, at: usize) -> bool {
    let keyword = tokens.word(start + usize::from(tokens.word(start) == "override"));
    let is_local = tokens.word(at) == "var" && keyword == "tree";
    !is_local && looks_like_declaration(tokens, start, at)
}

/// A `var` is a local unless the tree seems to have ended.
fn is_variable_after_tree(tokens: &Tokens, start: usize, at: usize) -> bool {
    tokens.code[at].starts_line && tokens.word(at - 1) == "}" && looks_like_declaration(tokens, start, at)
}

fn looks_like_declaration(tokens: &Tokens, start: usize, at: usize) -> bool {
    // A name such as `type` or `scale` can start a continued line too, but only these words follow it.
    const FOLLOW_A_NAME: [&str; 10] =
        ["is", "then", "margin", "weight", "within", "in", "where", "by", "after", "times"];
    tokens.code[at].indent <= tokens.code[start].indent
        && begins_declaration(tokens, at)
        && !FOLLOW_A_NAME.contains(&tokens.word(at + 1))
}

fn begins_declaration(tokens: &Tokens, at: usize) -> bool {
    let Some(next) = tokens.code.get(at + 1) else { return false };
    DECLARATION_WORDS.contains(&tokens.word(at))
        && matches!(next.kind, Kind::Word | Kind::String)
        && !next.starts_line
        && !RESERVED.contains(&tokens.word(at + 1))
}

fn unclosed(tokens: &Tokens, opener: usize) -> Finding {
    let (opening, closing) = match tokens.code[opener].kind {
        Kind::OpenBrace => ('{', '}'),
        Kind::OpenParen => ('(', ')'),
        _ => ('[', ']'),
    };
    Finding::new(Code::Syntax, tokens.span(opener), format!("this `{opening}` is never closed"))
        .label("opened here")
        .help(format!("add a `{closing}` where it should end"))
}

fn stray(tokens: &Tokens, closer: usize) -> Finding {
    let (opening, closing) = match tokens.code[closer].kind {
        Kind::CloseBrace => ('{', '}'),
        Kind::CloseParen => ('(', ')'),
        _ => ('[', ']'),
    };
    Finding::new(Code::Syntax, tokens.span(closer), format!("this `{closing}` has no `{opening}` to close"))
        .help(format!("remove it, or add the missing `{opening}` before it"))
}

//! The token pass: text to words, punctuation and comments.

use std::cell::Cell;

use logos::{Lexer, Logos};
use pest::unicode::{XID_CONTINUE, XID_START};

use crate::base::source::{FileId, Span};
use crate::base::words::{EXCERPT_LENGTH, excerpt_of};

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    #[regex(r"[\p{White_Space}&&[^\r\n]]+")]
    Space,
    #[regex(r"\r\n|\r|\n")]
    LineBreak,
    #[regex(r"//[^\r\n]*", allow_greedy = true)]
    LineComment,
    #[token("/*", block_comment)]
    BlockComment,
    #[regex("[_a-zA-Z][_a-zA-Z0-9]*", more_letters)]
    #[regex(r"[^\p{ASCII}\p{White_Space}“„”‘]", first_letter)]
    Word,
    /// With whatever letters follow, so that `3sec` is one mistake.
    #[regex(r"[0-9][0-9_]*(\.[0-9][0-9_]*)?([eE][+-][0-9])?[_a-zA-Z0-9]*", more_letters)]
    Number,
    #[regex(r#""([^"\\\r\n]|\\[^\r\n])*""#)]
    String,
    #[token("{")]
    OpenBrace,
    #[token("}")]
    CloseBrace,
    #[token("(")]
    OpenParen,
    #[token(")")]
    CloseParen,
    #[token("[")]
    OpenBracket,
    #[token("]")]
    CloseBracket,
    #[token(";")]
    Semicolon,
    #[token(",")]
    Comma,
    #[token(":")]
    Colon,
    #[token(".")]
    Dot,
    #[token("|")]
    Bar,
    /// Whatever needs a right-hand side, so that a line break after it ends nothing.
    #[regex(r"==|!=|<=|>=|\+=|-=|=>|->|\.\.|[-+*/%<>=]")]
    Operator,
    /// No part of the language. The patterns keep what other languages write in one piece.
    #[regex(r#""([^"\\\r\n]|\\[^\r\n])*\\?"#)]
    #[regex(r"(#|```)[^\r\n]*", allow_greedy = true)]
    #[regex(r#"'[^'\r\n]*'|[“„”][^“”"\r\n]*[“”"]|‘[^’\r\n]*’|&&|===|!==|\*=|/=|::|:=|\.\.[.=]"#)]
    Invalid,
}

/// Unicode's letters are left to the grammar's own tables. As patterns they make a lexer that takes many seconds to compile.
fn more_letters(lexer: &mut Lexer<'_, Kind>) {
    let rest = lexer.remainder();
    if rest.as_bytes().first().is_some_and(|byte| !byte.is_ascii()) {
        lexer.bump(rest.find(|letter| !XID_CONTINUE(letter)).unwrap_or(rest.len()));
    }
}

/// A character that begins no name becomes [`Kind::Invalid`].
fn first_letter(lexer: &mut Lexer<'_, Kind>) -> bool {
    let (is_letter, rest) = (lexer.slice().starts_with(XID_START), lexer.remainder());
    if is_letter {
        lexer.bump(rest.find(|letter| !XID_CONTINUE(letter)).unwrap_or(rest.len()));
    }
    is_letter
}

/// Skips to the comment's end. One that never ends becomes [`Kind::Invalid`].
fn block_comment(lexer: &mut Lexer<'_, Kind>) -> bool {
    let end = lexer.remainder().find("*/");
    lexer.bump(end.map_or(lexer.remainder().len(), |end| end + 2));
    end.is_some()
}

impl Kind {
    pub fn is_opener(self) -> bool {
        self.closer().is_some()
    }

    pub fn is_closer(self) -> bool {
        matches!(self, Kind::CloseBrace | Kind::CloseParen | Kind::CloseBracket)
    }

    pub fn closer(self) -> Option<Kind> {
        match self {
            Kind::OpenBrace => Some(Kind::CloseBrace),
            Kind::OpenParen => Some(Kind::CloseParen),
            Kind::OpenBracket => Some(Kind::CloseBracket),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: Kind,
    pub start: u32,
    pub end: u32,
    /// The indentation of its line.
    pub indent: u32,
    /// No code stands before it on its line.
    pub starts_line: bool,
    /// The line break before it ends a declaration, node, arm, rule or step. Set by `split`.
    pub follows_end: bool,
}

/// One file as tokens. What lies between them is white space.
#[derive(Clone, Debug)]
pub struct Tokens<'a> {
    pub file: FileId,
    pub text: &'a str,
    pub code: Vec<Token>,
    pub comments: Vec<Token>,
    /// How deeply the pieces that have been parsed nest.
    pub deepest: Cell<usize>,
}

impl<'a> Tokens<'a> {
    pub fn new(file: FileId, text: &'a str) -> Tokens<'a> {
        let mut tokens = Tokens { file, text, code: Vec::new(), comments: Vec::new(), deepest: Cell::new(0) };
        let (mut indent, mut line_start, mut starts_line) = (0, 0, true);
        for (kind, range) in Kind::lexer(text).spanned() {
            let kind = kind.unwrap_or(Kind::Invalid);
            let (start, end) = (range.start as u32, range.end as u32);
            let token = Token { kind, start, end, indent, starts_line, follows_end: false };
            match kind {
                Kind::LineBreak => (indent, line_start, starts_line) = (0, range.end, true),
                Kind::Space if range.start == line_start => {
                    indent = text[range].chars().map(|space| if space == '\t' { 4 } else { 1 }).sum();
                }
                Kind::Space => {}
                Kind::LineComment | Kind::BlockComment => {
                    starts_line |= kind == Kind::BlockComment && text[range].contains(['\r', '\n']);
                    tokens.comments.push(token);
                }
                _ => {
                    starts_line = false;
                    tokens.code.push(token);
                }
            }
        }
        tokens
    }

    pub fn text_of(&self, token: Token) -> &'a str {
        &self.text[token.start as usize..token.end as usize]
    }

    /// The text of a code token, or nothing past either end.
    pub fn word(&self, index: usize) -> &'a str {
        self.code.get(index).map_or("", |&token| self.text_of(token))
    }

    pub fn kind(&self, index: usize) -> Option<Kind> {
        self.code.get(index).map(|token| token.kind)
    }

    pub fn span(&self, index: usize) -> Span {
        let token = self.code[index];
        Span { file: self.file, start: token.start, end: token.end }
    }

    /// The span of a range of code tokens, which must not be empty.
    pub fn span_of(&self, range: std::ops::Range<usize>) -> Span {
        self.span(range.start).to(self.span(range.end - 1))
    }
}

/// The start of some code, on one line. Comments are left out, as one would seem to swallow the rest.
pub fn code_excerpt(text: &str) -> String {
    code_excerpt_of(text, EXCERPT_LENGTH)
}

pub fn code_excerpt_of(text: &str, length: usize) -> String {
    /// Far more than is shown.
    const READ_BYTES: usize = 4096;
    let start = &text[..text.floor_char_boundary(READ_BYTES)];
    if !start.contains('/') {
        return excerpt_of(text, length);
    }
    let is_comment = |kind| matches!(kind, Ok(Kind::LineComment | Kind::BlockComment));
    let parts =
        Kind::lexer(start).spanned().map(|(kind, range)| if is_comment(kind) { " " } else { &start[range] });
    excerpt_of(&parts.collect::<String>(), length)
}

/// Whether it is more than numbers, strings and signs.
pub fn has_words(text: &str) -> bool {
    Kind::lexer(text).any(|kind| kind == Ok(Kind::Word))
}

#[test]
fn an_excerpt_has_no_comments() {
    assert_eq!(code_excerpt("best x in xs // all\n  by /* low */ -x / 2"), "best x in xs by -x / 2");
    assert_eq!(code_excerpt("open(\"a//b\")"), "open(\"a//b\")");
}

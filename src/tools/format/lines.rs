//! Tokens and comments to lines: their depth, and the spaces within them.

use super::align::{Columns, Line};
use super::breaks::breaks;
use super::roles::{Role, Roles};
use super::split_lines;
use crate::front::syntax::token::{Kind, Token, Tokens};
use crate::front::syntax::vocabulary::{DECLARATION_WORDS, RESERVED};

/// `tokens` have parsed without a mistake.
pub fn lines(tokens: &Tokens, roles: &Roles) -> Vec<Line> {
    let mut writer = Writer {
        tokens,
        roles,
        breaks: breaks(tokens, roles),
        lines: Vec::new(),
        scope: Scope { inside: Inside::File, opener: 0, depth: 0, item_depth: 0 },
        outer: Vec::new(),
        declaration: "",
        comments: &tokens.comments,
        last: None,
    };
    (0..tokens.code.len()).for_each(|at| writer.code(at));
    writer.comments_before(u32::MAX, 0);
    writer.lines
}

#[derive(Clone, Copy, PartialEq)]
enum Inside {
    File,
    Block,
    Scale,
    Table,
    /// `( )` or `[ ]`.
    List,
}

#[derive(Clone, Copy)]
struct Scope {
    inside: Inside,
    opener: usize,
    /// Of a line that starts an item. The closing bracket has one less.
    depth: usize,
    /// Of the line on which the current item started.
    item_depth: usize,
}

struct Writer<'a> {
    tokens: &'a Tokens<'a>,
    roles: &'a Roles,
    breaks: Vec<bool>,
    lines: Vec<Line>,
    scope: Scope,
    outer: Vec<Scope>,
    /// The keyword of the one being written.
    declaration: &'a str,
    /// Those still to be written.
    comments: &'a [Token],
    /// The token or comment that was written last.
    last: Option<Token>,
}

impl Writer<'_> {
    fn code(&mut self, at: usize) {
        let token = self.tokens.code[at];
        if self.starts_declaration(at) {
            self.declaration = self.tokens.word(at + usize::from(self.tokens.word(at) == "override"));
        }
        let starts_line = self.breaks[at] || self.starts_row(at);
        let depth = if starts_line { self.depth_of(at) } else { self.line().depth };
        let lines_before = self.lines.len();
        self.comments_before(token.start, if token.kind.is_closer() { self.scope.depth } else { depth });
        // Otherwise the break is in or before a comment, which stays on the token's line.
        if starts_line && (!token.starts_line || self.breaks_before(token) > 0) {
            self.start_line(token, depth);
            self.line().columns = self.columns(at);
        } else {
            if self.lines.len() > lines_before {
                self.line().depth = depth;
            }
            if self.is_spaced(at) {
                self.line().text.push(' ');
            }
        }
        let text = self.tokens.text_of(token);
        self.line().push(text);
        self.last = Some(token);
        if token.kind.is_opener() {
            self.open(at);
        } else if token.kind.is_closer() {
            self.scope = self.outer.pop().expect("the brackets pair");
        }
    }

    fn comments_before(&mut self, offset: u32, depth: usize) {
        while let [comment, rest @ ..] = self.comments
            && comment.start < offset
        {
            let text: Vec<&str> = split_lines(self.tokens.text_of(*comment)).map(str::trim_end).collect();
            let text = text.join("\n");
            if self.breaks_before(*comment) > 0 {
                self.start_line(*comment, depth);
                self.line().text = text;
            } else if comment.kind == Kind::LineComment {
                self.line().comment = Some(text);
            } else {
                if !self.last.is_some_and(|last| matches!(last.kind, Kind::OpenParen | Kind::OpenBracket)) {
                    self.line().text.push(' ');
                }
                self.line().text.push_str(&text);
            }
            (self.comments, self.last) = (rest, Some(*comment));
        }
    }

    fn line(&mut self) -> &mut Line {
        self.lines.last_mut().expect("the first token starts a line")
    }

    /// As the author wrote them, counted up to two.
    fn breaks_before(&self, token: Token) -> usize {
        let Some(last) = self.last else { return 1 };
        split_lines(&self.tokens.text[last.end as usize..token.start as usize]).skip(1).take(2).count()
    }

    fn start_line(&mut self, first: Token, depth: usize) {
        let is_at_edge = first.kind.is_closer() || self.last.is_some_and(|last| last.kind.is_opener());
        let follows_blank = !is_at_edge && self.breaks_before(first) > 1;
        self.lines.push(Line { depth, follows_blank, ..Line::default() });
    }

    fn open(&mut self, at: usize) {
        let (inside, base) = match (self.tokens.code[at].kind, self.scope.inside, self.declaration) {
            (Kind::OpenBrace, Inside::File, "scale") => (Inside::Scale, 0),
            (Kind::OpenBrace, Inside::File, "rules") => (Inside::Table, 0),
            (Kind::OpenBrace, ..) => (Inside::Block, self.scope.item_depth),
            _ => (Inside::List, self.line().depth),
        };
        if inside != Inside::List && self.breaks[at + 1] {
            // The continued lines of a head must not look like the body.
            self.lines.iter_mut().rev().take_while(|line| line.depth > base).for_each(|line| line.depth += 1);
        }
        self.outer.push(self.scope);
        self.scope = Scope { inside, opener: at, depth: base + 1, item_depth: base };
    }

    /// For a token that starts a line. Notes it if the token starts an item too.
    fn depth_of(&mut self, at: usize) -> usize {
        let token = self.tokens.code[at];
        if token.kind.is_closer() {
            return self.scope.depth - 1;
        }
        if self.starts_item(at) {
            self.scope.item_depth = self.scope.depth;
        } else if self.tokens.word(at - 1) == "=>" {
            self.scope.item_depth += 1;
        } else if token.kind != Kind::OpenBrace && self.tokens.code[at - 1].kind != Kind::CloseBrace {
            return self.scope.item_depth + 1;
        }
        self.scope.item_depth
    }

    fn starts_item(&self, at: usize) -> bool {
        if at == 0 {
            return true;
        }
        let (previous, token) = (self.tokens.code[at - 1], self.tokens.code[at]);
        match self.scope.inside {
            Inside::File => self.starts_declaration(at) || token.kind == Kind::Semicolon,
            _ if previous.kind.is_opener() => true,
            Inside::List => previous.kind == Kind::Comma,
            _ if self.continues_expression(at) => false,
            Inside::Table if matches!(self.tokens.word(at), "|" | "else") => true,
            _ => token.follows_end,
        }
    }

    fn starts_declaration(&self, at: usize) -> bool {
        self.scope.inside == Inside::File
            && DECLARATION_WORDS.contains(&self.tokens.word(at))
            && (at == 0 || self.tokens.code[at].follows_end || self.tokens.word(at - 1) == ";")
            && !self.continues_expression(at)
    }

    /// Whether this is a `then`, the `else` of an `if` expression, the `where` or `by` of a `best`, or comes right after one.
    fn continues_expression(&self, at: usize) -> bool {
        self.tokens.code[at..].iter().take(2).any(|&token| self.roles.has(token, Role::Outcome))
    }

    /// In a table of several lines, each row gets its own, and so does an `else` after one.
    fn starts_row(&self, at: usize) -> bool {
        self.scope.inside == Inside::Table
            && self.breaks[self.scope.opener + 1]
            && matches!((self.tokens.word(at - 1), self.tokens.word(at)), (";", "|") | ("|", "else"))
    }

    fn columns(&self, first: usize) -> Columns {
        match self.scope.inside {
            Inside::Table if self.tokens.word(first) == "|" => {
                Columns::Row { table: self.scope.opener, bars: Vec::new() }
            }
            Inside::Scale if self.tokens.word(first + 1) == "=" => Columns::Term { equals: None },
            _ => Columns::None,
        }
    }

    /// For a token that is not the first on its line.
    fn is_spaced(&self, at: usize) -> bool {
        use Kind::*;
        let (token, Some(last)) = (self.tokens.code[at], self.last) else { return false };
        let is_dash = |token| matches!(self.tokens.text_of(token), "-" | ":");
        let is_divider = self.scope.inside == Inside::Table && is_dash(last) && is_dash(token);
        match (last.kind, token.kind) {
            _ if is_divider && !self.roles.has(token, Role::Negation) => false,
            (OpenBrace, _) | (Bar, Colon) => true,
            (OpenParen | OpenBracket | Dot, _) => false,
            (_, CloseParen | CloseBracket | Comma | Semicolon | Colon | Dot) => false,
            (_, OpenBracket) if self.roles.has(self.tokens.code[at + 1], Role::Index) => false,
            (Word, OpenParen) => {
                self.roles.has(token, Role::Group) || RESERVED.contains(&self.tokens.text_of(last))
            }
            _ => !self.roles.has(last, Role::Negation),
        }
    }
}

//! What may be written at the cursor. It goes by tokens alone, since the text there seldom parses.

use crate::front::check::TABLE_OPTIONS;
use crate::front::syntax::token::{Kind, Tokens};
use crate::front::syntax::vocabulary::{ANSWER_WORDS, DECLARATION_WORDS};

pub enum Wanted<'a> {
    Nothing,
    /// One of these.
    Word(&'static [&'static str]),
    /// A value, or one of these.
    ValueOr(&'static [&'static str]),
    Module,
    /// A value of the table option with this name.
    Setting(&'a str),
    /// What the leaf with this name can be given in a test.
    Given(&'a str),
    /// An action, or one of these.
    Event(&'static [&'static str]),
    Declaration,
    Step,
    Shape,
    Type,
    Node,
    Value,
    /// In a call of this.
    Argument(&'a str),
    /// A table's own parameter.
    Column,
    /// A member or term of this type.
    Member(&'a str),
    /// A member of this value's type.
    Pattern(&'a str),
}

pub struct Place<'a> {
    pub wanted: Wanted<'a>,
    /// The parameters and variables written so far in this declaration, with their types if written.
    pub locals: Vec<(&'a str, &'a str)>,
}

pub fn place(text: &str, offset: usize) -> Place<'_> {
    let mut tokens = Tokens::new(0, &text[..offset]);
    let touches = |end: u32| end as usize == offset;
    let in_comment = tokens.comments.last().is_some_and(|it| it.kind == Kind::LineComment && touches(it.end));
    let in_text = tokens.code.last().is_some_and(|it| it.kind == Kind::Invalid && touches(it.end));
    if in_comment || in_text {
        return Place { wanted: Wanted::Nothing, locals: Vec::new() };
    }
    tokens.code.pop_if(|last| last.kind == Kind::Word && touches(last.end));
    let (mut start, mut open) = (0, Vec::new());
    for (at, token) in tokens.code.iter().enumerate() {
        let declares = DECLARATION_WORDS.contains(&tokens.word(at));
        if declares && token.starts_line && (open.is_empty() || token.indent == 0 && tokens.word(at) != "var")
        {
            (start, open) = (at, Vec::new());
        } else if token.kind.is_opener() {
            open.push(at);
        } else if token.kind.is_closer() {
            open.pop();
        }
    }
    let end = tokens.code.len();
    let body = (start..end).find(|&at| tokens.word(at) == "{").unwrap_or(end);
    let is_local =
        |&at: &usize| if at < body { tokens.word(at + 1) == ":" } else { tokens.word(at - 1) == "var" };
    let typed = |at| (tokens.word(at), if tokens.word(at + 1) == ":" { tokens.word(at + 2) } else { "" });
    let locals: Vec<_> = (start + 2..end).filter(is_local).map(typed).collect();
    let starts_line =
        tokens.code.last().is_none_or(|last| text[last.end as usize..offset].contains(['\n', '\r']));
    let cursor = Cursor { tokens, start, body, open: open.last().copied(), starts_line };
    Place { wanted: cursor.wanted(&locals), locals }
}

struct Cursor<'a> {
    /// Those before the word being typed.
    tokens: Tokens<'a>,
    /// Where the declaration starts, where its body does, and the innermost open bracket.
    start: usize,
    body: usize,
    open: Option<usize>,
    starts_line: bool,
}

impl<'a> Cursor<'a> {
    /// The word so many tokens back.
    fn back(&self, count: usize) -> &'a str {
        self.tokens.word(self.tokens.code.len().wrapping_sub(count))
    }

    fn line_start(&self, at: usize) -> usize {
        (0..=at).rfind(|&at| self.tokens.code[at].starts_line).unwrap_or(0)
    }

    fn wanted(&self, locals: &[(&'a str, &'a str)]) -> Wanted<'a> {
        let (keyword, last) = (self.tokens.word(self.start), self.back(1));
        let in_head = self.body == self.tokens.code.len();
        let continues = matches!(last, "and" | "or" | "=")
            || self.tokens.code.last().is_some_and(|it| it.kind == Kind::Operator);
        let begins = self.starts_line && !continues || matches!(last, "{" | ";");
        let has_value = (self.start..self.body).any(|at| self.tokens.word(at) == "=");
        let is_formula = has_value && matches!(keyword, "let" | "const" | "var");
        if let Some(wanted) = self.after_a_keyword(keyword, in_head) {
            return wanted;
        }
        match (last, self.open.map(|open| (open, self.tokens.word(open)))) {
            (".", _) => Wanted::Member(self.back(2)),
            (":" | "->", _) if in_head && !is_formula || self.back(3) == "var" => Wanted::Type,
            (_, None) if begins => Wanted::Declaration,
            _ if in_head && !has_value || keyword == "enum" => Wanted::Nothing,
            ("(" | ",", Some((open, "("))) => Wanted::Argument(self.tokens.word(open.wrapping_sub(1))),
            ("=", Some((_, "{"))) if keyword == "scale" => Wanted::Shape,
            (_, Some((_, "{"))) if keyword == "scale" => Wanted::Nothing,
            (_, Some((_, "{"))) if keyword == "rules" => self.in_table(locals),
            (_, Some((open, "{"))) if keyword == "test" && open == self.body && begins => Wanted::Step,
            ("[" | ",", Some((_, "["))) => Wanted::Event(&["start", "resume", "halt"]),
            (_, Some((_, "["))) => Wanted::Event(&[]),
            ("run" | "given", _) if keyword == "test" => Wanted::Node,
            ("=>", _) => Wanted::Node,
            (_, Some((open, "{"))) if begins || matches!(last, "," | "or") => {
                let head = (self.line_start(open)..open).rev().take_while(|&at| self.tokens.word(at) != "{");
                let mut words = head.map(|at| (self.tokens.word(at), self.tokens.word(at + 1)));
                match words.find(|(word, _)| matches!(*word, "match" | "utility")) {
                    Some(("match", subject)) => Wanted::Pattern(subject),
                    None if begins => Wanted::Node,
                    _ => Wanted::Value,
                }
            }
            _ => Wanted::Value,
        }
    }

    /// Where the word before leaves few choices.
    fn after_a_keyword(&self, keyword: &str, in_head: bool) -> Option<Wanted<'a>> {
        let (end, word) = (self.tokens.code.len(), |at| self.tokens.word(at));
        let has_options = keyword == "rules" && in_head && (self.start..end).any(|at| word(at) == "with");
        let has_nodes = matches!(keyword, "tree" | "test") && !in_head;
        let line = self.line_start(end.checked_sub(1)?);
        let step = (line..end).rfind(|&at| at == line || matches!(word(at - 1), "{" | ";"))?;
        let is_given = keyword == "test" && word(step) == "given" && self.open == Some(self.body);
        Some(match self.back(1) {
            "with" | "," if has_options && self.open.is_none() => Wanted::Word(&TABLE_OPTIONS),
            ":" if has_options => Wanted::Setting(self.back(2)),
            "=" | "," if is_given => Wanted::Given(word(step + 1)),
            "->" if keyword == "test" => Wanted::Word(&ANSWER_WORDS),
            _ if self.starts_line => return None,
            "import" if self.start + 1 == end => Wanted::Module,
            "reactive" | "random" if has_nodes => Wanted::Word(&["sequence", "selector"]),
            "wait" if has_nodes => Wanted::ValueOr(&["until"]),
            "utility" if has_nodes => Wanted::Word(&["margin"]),
            "else" if has_nodes && self.back(2) == "}" => Wanted::Word(&["if", "while"]),
            "}" if has_nodes => Wanted::Word(if self.closes_a_do() { &["finally"] } else { &["else"] }),
            _ => return None,
        })
    }

    fn closes_a_do(&self) -> bool {
        let mut depth = 0;
        let opener = (self.start..self.tokens.code.len()).rfind(|&at| {
            depth += i32::from(self.tokens.word(at) == "}") - i32::from(self.tokens.word(at) == "{");
            depth == 0
        });
        opener.is_some_and(|at| self.tokens.word(at.wrapping_sub(1)) == "do")
    }

    fn in_table(&self, locals: &[(&'a str, &'a str)]) -> Wanted<'a> {
        let (end, word) = (self.tokens.code.len(), |at| self.tokens.word(at));
        let result = (self.start..self.body).find(|&at| word(at) == "->").map_or("", |at| word(at + 1));
        let terms_of = |column: &str| match locals.iter().find(|(name, _)| *name == column) {
            Some((_, ty)) => Wanted::Member(ty),
            None if matches!(column, "then" | "else") && result != "float" => Wanted::Member(result),
            None => Wanted::Value,
        };
        if self.starts_line {
            return Wanted::Nothing;
        }
        let line = self.line_start(end - 1).max(self.body + 1);
        if word(line) == "|" {
            let header = (self.body..end).find(|&at| word(at) == "|").unwrap_or(line);
            let column = (line + 1..end).filter(|&at| word(at) == "|").count();
            let bar = (header..line).filter(|&at| word(at) == "|").nth(column);
            return bar.map_or(Wanted::Column, |bar| terms_of(word(bar + 1)));
        }
        match (line..end).rfind(|&at| matches!(word(at), "if" | "and" | "or" | "is" | "then" | "else")) {
            Some(at) if word(at) == "is" => terms_of(word(at - 1)),
            Some(at) if matches!(word(at), "then" | "else") => terms_of(word(at)),
            _ => Wanted::Column,
        }
    }
}

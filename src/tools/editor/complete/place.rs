//! What may be written at the cursor. It goes by tokens alone, since the text there seldom parses.

use std::collections::HashSet;

use super::bound::bound_names;
use super::cursor::Cursor;
use crate::front::syntax::keywords::keywords;
use crate::front::syntax::token::Kind;
use crate::front::syntax::vocabulary::DECLARATION_WORDS;

pub enum Wanted<'a> {
    Nothing,
    /// One of these.
    Word(&'static [&'static str]),
    /// A value, or one of these.
    ValueOr(&'static [&'static str]),
    Module,
    /// A value of the table option with this name.
    Option(&'a str),
    /// After `set`.
    Setting,
    /// An imported declaration that begins with this word.
    Overridden(&'a str),
    /// An event to take, or with its values to send.
    Event {
        is_sent: bool,
    },
    /// What the leaf with this name can be given in a test.
    Given(&'a str),
    /// An action, or one of these.
    Call(&'static [&'static str]),
    Declaration,
    Step,
    /// The first word of a line in a `prove` block.
    Line,
    /// This word of a `whenever`, or more of the condition before it.
    InWhenever(&'static str),
    Shape,
    Type,
    Node,
    Value,
    /// In a call of this.
    Argument(&'a str),
    /// A table's own parameter.
    Column,
    /// A table's own results.
    Results(Vec<&'a str>),
    /// A member or term of this type, or a result of this table.
    Member(&'a str),
    /// A member of this value's type.
    Pattern(&'a str),
}

pub struct Place<'a> {
    pub wanted: Wanted<'a>,
    /// The names that this declaration has bound or declared so far, with their types if written.
    pub locals: Vec<(&'a str, &'a str)>,
    /// What this test has named after `given` so far.
    pub given: HashSet<&'a str>,
    /// Whether `running(walk)` and its like can stand here.
    pub can_ask: bool,
}

pub fn place(text: &str, offset: usize) -> Place<'_> {
    let (mut tokens, are_keywords) = keywords(&text[..offset]);
    let touches = |end: u32| end as usize == offset;
    let in_comment = tokens.comments.last().is_some_and(|it| it.kind == Kind::LineComment && touches(it.end));
    let in_text = tokens.code.last().is_some_and(|it| it.kind == Kind::Invalid && touches(it.end));
    if in_comment || in_text {
        return Place { wanted: Wanted::Nothing, locals: Vec::new(), given: HashSet::new(), can_ask: false };
    }
    tokens.code.pop_if(|last| last.kind == Kind::Word && touches(last.end));
    let (mut start, mut open) = (0, Vec::new());
    for (at, token) in tokens.code.iter().enumerate() {
        let word = tokens.word(at);
        let declares = DECLARATION_WORDS.contains(&word);
        if declares && token.starts_line && (open.is_empty() || token.indent == 0 && word != "var") {
            (start, open) = (at + usize::from(word == "override" && at + 1 < tokens.code.len()), Vec::new());
        } else if token.kind.is_opener() {
            open.push(at);
        } else if token.kind.is_closer() {
            open.pop();
        }
    }
    let end = tokens.code.len();
    let body = (start..end).find(|&at| tokens.word(at) == "{").unwrap_or(end);
    let results = (start..body).find(|&at| tokens.word(at) == "->").unwrap_or(body);
    let is_local =
        |&at: &usize| if at < results { tokens.word(at + 1) == ":" } else { tokens.word(at - 1) == "var" };
    let typed = |at| (tokens.word(at), if tokens.word(at + 1) == ":" { tokens.word(at + 2) } else { "" });
    let mut locals: Vec<_> =
        bound_names(&tokens, &are_keywords, start).into_iter().map(|it| (it, "")).collect();
    locals.extend((start + 2..end).filter(is_local).map(typed));
    let given = (body..end).filter(|&at| tokens.word(at) == "given").map(|at| tokens.word(at + 1)).collect();
    let starts_line =
        tokens.code.last().is_none_or(|last| text[last.end as usize..offset].contains(['\n', '\r']));
    let cursor = Cursor { tokens, are_keywords, start, body, open: open.last().copied(), starts_line };
    Place { wanted: cursor.wanted(&locals), locals, given, can_ask: cursor.can_ask() }
}

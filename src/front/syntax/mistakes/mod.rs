//! Puts a parse failure into words. No name of a grammar rule leaves this module.

mod conflict;
mod declaration;
mod event;
mod expression;
mod line;
mod list;
mod node;
mod pair;
mod proof;
mod setting;
mod table;
mod token;

use std::ops::Range;

pub use conflict::merge_conflicts;
pub use table::{in_header, row_without_bars};
pub use token::in_token;

use super::piece::Rule;
use super::token::{Kind, Tokens};
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::base::words::{excerpt, join};

/// In tokens. Looking no further back keeps a line of many mistakes cheap.
const LONGEST_EVENT: usize = 200;

/// Where pest gave up, and what it would have accepted there.
pub struct Mistake<'a> {
    pub tokens: &'a Tokens<'a>,
    pub piece: Range<usize>,
    /// What the piece should have been.
    pub rule: Rule,
    /// The token that does not fit, or the one after the line end that does not.
    pub at: usize,
    pub at_line_end: bool,
    pub expected: Vec<Rule>,
}

impl Mistake<'_> {
    pub fn explain(&self) -> Finding {
        // The mistakes that people really make get their own words. The surest signs come first.
        let recognizers = [
            declaration::not_a_declaration,
            proof::in_proof,
            line::in_table,
            line::in_times,
            list::in_type,
            list::in_for,
            list::in_best,
            setting::in_setting,
            event::in_declaration,
            event::in_node,
            pair::in_two_words,
            pair::in_second_block,
            list::in_element,
            node::in_foreign_statement,
            expression::in_expression,
            declaration::in_head,
            node::in_arm,
            line::in_test,
            node::in_statement,
            node::in_body,
        ];
        recognizers.iter().find_map(|recognize| recognize(self)).unwrap_or_else(|| self.unexpected())
    }

    /// "expected …, found …"
    fn unexpected(&self) -> Finding {
        let mut wanted: Vec<&str> = self.expected.iter().filter_map(|&rule| describe(rule)).collect();
        wanted.sort_unstable_by_key(|words| (!words.starts_with('`'), *words));
        wanted.dedup();
        if wanted.contains(&"a node") || wanted.contains(&"a value") {
            wanted.retain(|&words| words != "a name" && words != "text in double quotes");
        }
        if self.expects_node() {
            wanted = vec!["a node"];
        }
        let wanted = join(wanted.into_iter().map(String::from), "or");
        let found = excerpt(self.found());
        self.error(match (wanted.is_empty(), self.at_line_end) {
            (true, true) => "this ends too early".to_owned(),
            (true, false) => format!("`{found}` cannot stand here"),
            (false, true) => format!("expected {wanted} after `{}`", excerpt(self.before(1))),
            (false, false) => format!("expected {wanted}, but found `{found}`"),
        })
    }

    fn error(&self, message: impl Into<String>) -> Finding {
        Finding::new(Code::Syntax, self.span(), message)
    }

    fn error_in(&self, tokens: Range<usize>, message: impl Into<String>) -> Finding {
        Finding::new(Code::Syntax, self.tokens.span_of(tokens), message)
    }

    fn span(&self) -> Span {
        self.tokens.span(if self.at_line_end { self.at - 1 } else { self.at })
    }

    /// Nothing at the end of a line.
    fn found(&self) -> &str {
        if self.at_line_end { "" } else { self.tokens.word(self.at) }
    }

    fn found_kind(&self) -> Option<Kind> {
        self.tokens.kind(self.at).filter(|_| !self.at_line_end)
    }

    fn before(&self, distance: usize) -> &str {
        self.at
            .checked_sub(distance)
            .filter(|index| self.piece.contains(index))
            .map_or("", |at| self.tokens.word(at))
    }

    fn after(&self) -> &str {
        self.tokens.word(self.at + 1)
    }

    /// The first token of the node, step or declaration that has the mistake.
    fn statement(&self) -> usize {
        self.statement_of(self.at - usize::from(self.at_line_end))
    }

    fn statement_of(&self, token: usize) -> usize {
        let starts = |&index: &usize| {
            self.tokens.code[index].follows_end || matches!(self.tokens.word(index - 1), "{" | ";" | "=>")
        };
        (self.piece.start + 1..=token).rev().find(starts).unwrap_or(self.piece.start)
    }

    /// The innermost bracket that is open at the mistake.
    fn enclosing(&self) -> Option<usize> {
        self.enclosing_at(self.at)
    }

    fn enclosing_at(&self, token: usize) -> Option<usize> {
        let mut depth = 0;
        (self.piece.start..token).rev().find(|&index| {
            let kind = self.tokens.code[index].kind;
            depth += i32::from(kind.is_closer()) - i32::from(kind.is_opener());
            depth < 0
        })
    }

    /// Whether the line before the piece declares one.
    fn follows_an_event(&self) -> bool {
        let line = self.tokens.code[..self.piece.start]
            .iter()
            .rev()
            .take(LONGEST_EVENT)
            .position(|token| token.starts_line);
        line.is_some_and(|back| self.tokens.word(self.piece.start - 1 - back) == "event")
    }

    fn enclosing_word(&self) -> &str {
        self.enclosing().map_or("", |opener| self.tokens.word(opener))
    }

    /// The first token of the node whose brackets hold the mistake.
    fn owner(&self) -> Option<usize> {
        self.enclosing().map(|opener| self.statement_of(opener))
    }

    /// `x--` reads as the start of a subtraction, so it goes wrong only further on.
    fn is_decrement(&self) -> bool {
        let first = self.statement();
        let is_last = |at: usize| {
            self.tokens.code.get(at + 1).is_none_or(|next| {
                next.starts_line || matches!(next.kind, Kind::CloseBrace | Kind::Semicolon)
            })
        };
        self.tokens.word(first + 1) == "-" && self.tokens.word(first + 2) == "-" && is_last(first + 2)
    }

    fn expects(&self, rule: Rule) -> bool {
        // Of a rule that can start in only one way, pest names that start.
        let start = match rule {
            Rule::annotation => Rule::colon,
            Rule::arguments => Rule::open_paren,
            Rule::block => Rule::open_brace,
            Rule::cleanup => Rule::k_finally,
            Rule::tick => Rule::k_tick,
            other => other,
        };
        self.expected.contains(&rule) || self.expected.contains(&start)
    }

    fn expects_node(&self) -> bool {
        self.expects(Rule::succeed)
    }
}

/// Words for what a rule accepts. Nothing for what could only continue the text before it.
fn describe(rule: Rule) -> Option<&'static str> {
    use Rule::*;
    Some(match rule {
        end | comma_end | EOI => "the end of the line",
        open_brace | block => "`{`",
        close_brace => "`}`",
        close_paren => "`)`",
        close_bracket => "`]`",
        comma => "`,`",
        annotation => "`:` and a type",
        arrow => "`->`",
        fat_arrow => "`=>`",
        dots => "`..`",
        equals => "`=`",
        name | binder | member | term | reference => "a name",
        type_name => "a type",
        parameter => "a parameter",
        result => "a result, such as `brake: float`",
        named_outcome => "a result and its outcome, such as `brake = 0`",
        expr | argument | number | scored_arm | outcomes => "a value",
        pattern | match_arm => "a pattern",
        string => "text in double quotes",
        sequence => "`sequence`",
        selector => "`selector`",
        while_word => "`while`",
        if_word => "`if`",
        k_else => "`else`",
        k_then | if_rest => "`then`",
        k_finally | cleanup => "`finally`",
        k_in => "`in`",
        k_by => "`by`",
        k_is => "`is`",
        k_with => "`with`",
        option | option_name => "an option",
        hedged_term | value_name => "a term",
        any_of | all_of | clause => "a condition such as `health is weak`",
        answer => "`success`, `failure` or `running`",
        event => "an action",
        _ => return None,
    })
}

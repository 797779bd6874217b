//! What the tokens before the cursor lead up to.

use super::place::Wanted;
use crate::front::check::TABLE_OPTIONS;
use crate::front::syntax::token::{Kind, Tokens};
use crate::front::syntax::vocabulary::{ANSWER_WORDS, OVERRIDABLE, PROOF_WORDS, STEP_WORDS};

pub struct Cursor<'a> {
    /// Those before the word being typed.
    pub tokens: Tokens<'a>,
    pub are_keywords: Vec<bool>,
    /// Where the declaration starts, where its body does, and the innermost open bracket.
    pub start: usize,
    pub body: usize,
    pub open: Option<usize>,
    pub starts_line: bool,
}

impl<'a> Cursor<'a> {
    /// The word so many tokens back.
    pub fn back(&self, count: usize) -> &'a str {
        self.tokens.word(self.tokens.code.len().wrapping_sub(count))
    }

    pub fn line_start(&self, at: usize) -> usize {
        (0..=at).rfind(|&at| self.tokens.code[at].starts_line).unwrap_or(0)
    }

    /// What the `.` before the cursor belongs to: a name, or the table that is called.
    fn owner(&self) -> &'a str {
        let mut depth = 0;
        let outside = (0..self.tokens.code.len() - 1).rfind(|&at| {
            let kind = self.tokens.code[at].kind;
            depth += i32::from(kind.is_closer()) - i32::from(kind.is_opener());
            depth == 0 && !kind.is_opener()
        });
        outside.map_or("", |at| self.tokens.word(at))
    }

    pub fn wanted(&self, locals: &[(&'a str, &'a str)]) -> Wanted<'a> {
        let (keyword, last) = (self.tokens.word(self.start), self.back(1));
        let in_head = self.body == self.tokens.code.len();
        let continues = matches!(last, "and" | "or" | "=")
            || last == "then" && self.are_keywords[self.tokens.code.len() - 1]
            || self.tokens.code.last().is_some_and(|it| it.kind == Kind::Operator);
        let begins = self.starts_line && !continues || matches!(last, "{" | ";");
        let has_value = (self.start..self.body).any(|at| self.tokens.word(at) == "=");
        let is_formula = has_value && matches!(keyword, "let" | "const" | "var" | "setting" | "set");
        if let Some(wanted) = self.after_a_keyword(keyword, in_head).or_else(|| self.further_on(keyword)) {
            return wanted;
        }
        match (last, self.open.map(|open| (open, self.tokens.word(open)))) {
            (".", _) => Wanted::Member(self.owner()),
            (":" | "->", _) if in_head && !is_formula || self.back(3) == "var" => Wanted::Type,
            ("list", _) if self.back(2) == ":" && in_head && !is_formula && !begins => Wanted::Type,
            (_, None) if begins => Wanted::Declaration,
            _ if in_head && !has_value || keyword == "enum" => Wanted::Nothing,
            (_, Some((open, "(")))
                if self.tokens.word(open.wrapping_sub(2)) == "on" && self.are_keywords[open - 2] =>
            {
                Wanted::Nothing
            }
            ("(" | ",", Some((open, "("))) => Wanted::Argument(self.tokens.word(open.wrapping_sub(1))),
            ("=", Some((_, "{"))) if keyword == "scale" => Wanted::Shape,
            (_, Some((_, "{"))) if keyword == "scale" => Wanted::Nothing,
            (_, Some((_, "{"))) if keyword == "rules" => self.in_table(locals),
            (_, Some((open, "{"))) if keyword == "test" && open == self.body && begins => Wanted::Step,
            (_, Some((open, "{"))) if keyword == "prove" && open == self.body && begins => {
                if self.next_in_whenever() == Some("then") && last != ";" {
                    Wanted::InWhenever("then")
                } else {
                    Wanted::Line
                }
            }
            (_, Some((open, "["))) if keyword != "test" || !self.opens_events(open) => Wanted::Value,
            ("[" | ",", Some((_, "["))) => Wanted::Call(&["start", "resume", "halt"]),
            (_, Some((_, "["))) => Wanted::Call(&[]),
            ("run" | "given", _) if keyword == "test" => Wanted::Node,
            ("run", _) if keyword == "prove" && self.are_keywords[self.tokens.code.len() - 1] => Wanted::Node,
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
        let has_nodes = matches!(keyword, "tree" | "test" | "prove") && !in_head;
        let step = self.item_start(end.checked_sub(1)?);
        let is_first = has_nodes && step + 1 == end;
        let is_given = keyword == "test" && word(step) == "given" && self.open == Some(self.body);
        Some(match self.back(1) {
            "with" | "," if has_options && self.open.is_none() => Wanted::Word(&TABLE_OPTIONS),
            ":" if has_options => Wanted::Option(self.back(2)),
            "=" | "," if is_given => Wanted::Given(word(step + 1)),
            "->" if keyword == "test" => Wanted::Word(&ANSWER_WORDS),
            _ if self.starts_line => return None,
            "import" if self.start + 1 == end => Wanted::Module,
            "set" if self.start + 1 == end => Wanted::Setting,
            "override" if self.start + 1 == end => Wanted::Word(&OVERRIDABLE),
            kind @ ("tree" | "rules" | "let") if self.back(2) == "override" => Wanted::Overridden(kind),
            first @ ("on" | "send") if is_first => Wanted::Event { is_sent: first == "send" },
            "memory" if is_first => Wanted::Word(&["sequence", "for"]),
            "pipeline" if is_first => Wanted::Word(&["sequence"]),
            "eager" if is_first => Wanted::Word(&["repeat", "retry"]),
            "restart" if is_first => Wanted::Word(&["when"]),
            "keep" if is_first => Wanted::Word(&["var"]),
            "reactive" | "random" if has_nodes => Wanted::Word(&["sequence", "selector"]),
            "wait" if has_nodes => Wanted::ValueOr(&["until"]),
            "utility" if has_nodes => Wanted::Word(&["margin"]),
            "else" if has_nodes && self.back(2) == "}" => Wanted::Word(&["if", "while"]),
            "}" if has_nodes => Wanted::Word(self.after_a_block()),
            _ => return None,
        })
    }

    /// The later words of a form, which follow a name or a value.
    fn further_on(&self, keyword: &str) -> Option<Wanted<'a>> {
        let (end, word) = (self.tokens.code.len(), |at| self.tokens.word(at));
        let last = end.checked_sub(1).filter(|_| !self.starts_line)?;
        let item = self.item_start(last);
        let inside = self.open.map_or(item, |open| item.max(open + 1));
        let binder = item + usize::from(word(item) == "memory");
        let is_for = word(binder) == "for" && self.open.is_some();
        let kind = self.tokens.code[last].kind;
        let is_name = kind == Kind::Word && !self.are_keywords[last];
        let follows_value = is_name
            || matches!(kind, Kind::Number | Kind::CloseParen | Kind::CloseBracket)
            || ANSWER_WORDS.contains(&word(last));
        let is_part = |at: &usize| {
            self.are_keywords[*at] && matches!(word(*at), "best" | "where" | "by" | "keep" | "for")
        };
        let part = (inside..end).rfind(is_part).map_or("", word);
        let is_step = keyword == "test" && self.open == Some(self.body);
        Some(match part {
            _ if is_for && binder == last => Wanted::Nothing,
            _ if is_name && (is_for && binder + 1 == last || self.back(2) == "best") => Wanted::Word(&["in"]),
            _ if word(last) == "finally" && word(last.wrapping_sub(1)) == "}" => Wanted::Word(&["within"]),
            _ if word(last) == "within" && self.are_keywords[last] => Wanted::Value,
            "keep" | "for" if keyword == "event" && !follows_value => Wanted::Value,
            _ if !follows_value => return None,
            "" | "by"
                if self.open == Some(self.body)
                    && let Some(next) = self.next_in_whenever() =>
            {
                Wanted::InWhenever(next)
            }
            "best" => Wanted::Word(&["where", "by"]),
            "where" => Wanted::Word(&["by", "and", "or"]),
            "keep" => Wanted::Word(&["for"]),
            "" if keyword == "event" && self.open.is_none() => Wanted::Word(&["keep", "for"]),
            "" if keyword == "setting" && (item..end).any(|at| word(at) == "=") => Wanted::Word(&["in"]),
            _ if is_step && matches!(word(item), "tick" | "stop") => Wanted::Word(&["times"]),
            _ if is_step && word(item) == "given" && ANSWER_WORDS.contains(&word(last)) => {
                Wanted::Word(&["after"])
            }
            _ => return None,
        })
    }

    /// The keywords of the step or the `prove` block's line at hand, from its first word on.
    fn keywords_of_step(&self) -> Vec<&'a str> {
        let keywords = (self.body..self.tokens.code.len()).filter(|&at| self.are_keywords[at]);
        let mut keywords: Vec<_> = keywords.map(|at| self.tokens.word(at)).collect();
        let first = keywords.iter().rposition(|word| STEP_WORDS.contains(word) || PROOF_WORDS.contains(word));
        keywords.split_off(first.unwrap_or(keywords.len()))
    }

    pub fn can_ask(&self) -> bool {
        let keywords = self.keywords_of_step();
        matches!(keywords[..], ["expect" | "assume" | "always" | "possibly" | "whenever", ..])
            && !keywords.contains(&"within")
    }

    /// The word that the `whenever` at hand needs next. Each `if` in it has a `then` of its own.
    fn next_in_whenever(&self) -> Option<&'static str> {
        let keywords = self.keywords_of_step();
        let count = |word| keywords.iter().filter(|it| **it == word).count();
        let next = if count("then") > count("if") { "within" } else { "then" };
        (count("whenever") > 0 && count("within") == 0).then_some(next)
    }

    /// The first token of the node or step that has this one, if that is on its line.
    fn item_start(&self, token: usize) -> usize {
        let (line, word) = (self.line_start(token), |at: usize| self.tokens.word(at - 1));
        let begins = |&at: &usize| {
            matches!(word(at), "{" | ";" | "=>") || word(at) == "run" && self.are_keywords[at - 1]
        };
        (line + 1..=token).rfind(begins).unwrap_or(line)
    }

    /// For a `[` in a test.
    fn opens_events(&self, open: usize) -> bool {
        let step = self.item_start(open);
        let count = |bracket| (step..open).filter(|&at| self.tokens.word(at) == bracket).count();
        matches!(self.tokens.word(step), "tick" | "stop" | "halt" | "reset") && count("(") == count(")")
    }

    fn after_a_block(&self) -> &'static [&'static str] {
        let mut depth = 0;
        let opener = (self.start..self.tokens.code.len()).rfind(|&at| {
            depth += i32::from(self.tokens.word(at) == "}") - i32::from(self.tokens.word(at) == "{");
            depth == 0
        });
        let Some(head_end) = opener.and_then(|at| at.checked_sub(1)) else { return &[] };
        let first = self.item_start(head_end);
        match self.tokens.word(first + usize::from(self.tokens.word(first) == "eager")) {
            _ if self.tokens.word(head_end) == "do" => &["finally"],
            _ if self.tokens.word(head_end) == "recover" => &[],
            "retry" => &["recover"],
            _ => &["else"],
        }
    }
}

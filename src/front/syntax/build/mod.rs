//! pest's pairs to the syntax tree. The grammar has vouched for their order.

mod declaration;
mod expr;
mod node;
mod proof;
mod rule;
mod test;

use std::cell::Cell;

use pest::iterators::Pairs;
use unicode_normalization::UnicodeNormalization;

use super::ast::{Declaration, Import, Name, Proof, Set, Test};
use super::piece::Rule;
use crate::base::diagnostic::{Code, Finding};
use crate::base::limits;
use crate::base::source::{FileId, Span};

pub type Parsed<T> = Result<T, Finding>;
type Pair<'a> = pest::iterators::Pair<'a, Rule>;

pub enum Item {
    Import(Import),
    Declaration(Box<Declaration>),
    Set(Set),
    Test(Test),
    Proof(Proof),
}

pub struct Builder {
    pub file: FileId,
    /// Where the piece starts in its file.
    pub base: usize,
    /// Each `not` and `-` around the part at hand, also outside its parentheses.
    pub prefixes: Cell<usize>,
}

impl Builder {
    fn span(&self, pair: &Pair) -> Span {
        let span = pair.as_span();
        // A rule that ends with something optional takes the spaces after it.
        let start = self.base + span.start();
        Span::new(self.file, start..start + span.as_str().trim_ascii_end().len())
    }

    pub fn name(&self, pair: Pair) -> Parsed<Name> {
        let name = Name::new(pair.as_str(), self.span(&pair));
        if name.text.len() > limits::NAME_CHARACTERS && name.text.chars().count() > limits::NAME_CHARACTERS {
            let message = format!("this name is longer than {} characters", limits::NAME_CHARACTERS);
            return Err(Finding::new(Code::Limit, name.span, message).help("shorten it"));
        }
        Ok(name)
    }

    fn string(&self, pair: &Pair) -> String {
        let quoted = pair.as_str();
        let mut characters = quoted[1..quoted.len() - 1].chars();
        std::iter::from_fn(|| match characters.next()? {
            '\\' => characters.next().map(|escaped| match escaped {
                'n' => '\n',
                't' => '\t',
                other => other,
            }),
            plain => Some(plain),
        })
        .collect()
    }
}

/// Most lists hold one item. `collect` would leave room for four, and a large tree would outgrow the cache.
fn exactly<T>(items: impl Iterator<Item = Parsed<T>>) -> Parsed<Vec<T>> {
    let mut list = Vec::with_capacity(1);
    for item in items {
        list.reserve_exact(if list.len() == list.capacity() { list.len() } else { 0 });
        list.push(item?);
    }
    Ok(list)
}

impl Name {
    pub fn new(text: &str, span: Span) -> Name {
        Name { text: if text.is_ascii() { text.into() } else { text.nfc().collect() }, span }
    }
}

/// A rule's inner pairs, without those that only hold the others apart.
pub struct Parts<'a> {
    next: Option<Pair<'a>>,
    rest: Pairs<'a, Rule>,
}

impl<'a> Parts<'a> {
    pub fn new(mut rest: Pairs<'a, Rule>) -> Parts<'a> {
        Parts { next: rest.find(carries_meaning), rest }
    }

    pub fn of(pair: Pair<'a>) -> Parts<'a> {
        Parts::new(pair.into_inner())
    }

    pub fn required(&mut self) -> Pair<'a> {
        self.next().expect("the grammar requires this part")
    }

    fn optional(&mut self, rule: Rule) -> Option<Pair<'a>> {
        if self.next.as_ref()?.as_rule() == rule { self.next() } else { None }
    }
}

impl<'a> Iterator for Parts<'a> {
    type Item = Pair<'a>;

    fn next(&mut self) -> Option<Pair<'a>> {
        std::mem::replace(&mut self.next, self.rest.find(carries_meaning))
    }
}

#[rustfmt::skip]
#[inline]
fn carries_meaning(pair: &Pair) -> bool {
    use Rule::*;
    !matches!(
        pair.as_rule(),
        EOI | end | comma_end | open_brace | close_brace | open_paren | close_paren | open_bracket | close_bracket
            | comma | colon | arrow | fat_arrow | dots | dot | equals
            | k_action | k_after | k_and | k_best | k_by | k_condition | k_const | k_do | k_else | k_enum
            | k_event | k_expect | k_finally | k_for | k_given | k_halt | k_if | k_import | k_in | k_input
            | k_is | k_keep | k_let | k_margin | k_match | k_on | k_or | k_parallel | k_pipeline | k_race
            | k_random | k_recover | k_reset | k_restart | k_rules | k_run | k_scale | k_seed | k_send | k_set
            | k_setting | k_test | k_then | k_tick | k_times | k_tree | k_type | k_utility | k_var | k_wait
            | k_weight | k_when | k_where | k_with | k_within
            | k_always | k_assume | k_possibly | k_prove | k_whenever
    )
}

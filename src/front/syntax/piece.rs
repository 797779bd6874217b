//! Hands one piece of a file to pest.

use std::ops::Range;

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};

use super::build::{Builder, Parsed, Parts};
use super::mistakes::{self, Mistake};
use super::token::{Kind, Tokens};
use crate::base::diagnostic::{Code, Finding};
use crate::base::limits;
use crate::base::stack::with_stack_for;

#[derive(pest_derive::Parser)]
#[grammar = "grammar/bt.pest"]
struct Grammar;

/// More than any legal text needs: a level of nodes can take two brackets, and one of an expression
/// one. This only protects pest's stack; the checker counts the levels exactly.
const BRACKET_DEPTH: usize = 3 * limits::NESTING + 10;

/// Parses the tokens in `range`, which must not be empty, as `rule`.
pub fn parse<T>(
    tokens: &Tokens,
    range: Range<usize>,
    rule: Rule,
    build: impl FnOnce(&Builder, Parts) -> Parsed<T>,
) -> Parsed<T> {
    if let Some(finding) = first_invalid(tokens, range.clone()) {
        return Err(finding);
    }
    let depth = depth_of(tokens, range.clone())?;
    tokens.deepest.update(|deepest| deepest.max(depth));
    let (text, base) = (plain_text(tokens, range.clone()), tokens.code[range.start].start as usize);
    with_stack_for(depth, || {
        build(
            &Builder { file: tokens.file, base, prefixes: Default::default() },
            parts(tokens, range, rule, &text)?,
        )
    })
}

fn parts<'t>(tokens: &Tokens, range: Range<usize>, rule: Rule, text: &'t str) -> Parsed<Parts<'t>> {
    let base = tokens.code[range.start].start as usize;
    match Grammar::parse(rule, text) {
        Ok(pairs) => Ok(Parts::new(pairs)),
        Err(error) => {
            let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
            let expected = match error.variant {
                ErrorVariant::ParsingError { positives, .. } => positives,
                // The grammar raises none of these, so it is one of pest's own limits.
                ErrorVariant::CustomError { message } => {
                    return Err(past_parser_limit(tokens, range, &message));
                }
            };
            let at =
                range.start + tokens.code[range.clone()].partition_point(|t| t.end as usize <= base + offset);
            let at_line_end = at == range.end || text[offset..].starts_with('\n');
            Err(Mistake { tokens, piece: range, rule, at, at_line_end, expected }.explain())
        }
    }
}

fn past_parser_limit(tokens: &Tokens, piece: Range<usize>, cause: &str) -> Finding {
    Finding::new(Code::Limit, tokens.span(piece.start), format!("the parser gave up on this: {cause}")).help(
        "the text may well be right: split it up or flatten it. \
         A host that calls `pest::set_call_limit` limits this parser too",
    )
}

/// The first token that is wrong wherever it stands.
pub fn first_invalid(tokens: &Tokens, mut range: Range<usize>) -> Option<Finding> {
    range.find_map(|index| mistakes::in_token(tokens, index))
}

/// The tokens at their own offsets, with spaces between them and `\n` where something ends.
fn plain_text(tokens: &Tokens, range: Range<usize>) -> String {
    let span = tokens.span_of(range.clone());
    let mut text = String::with_capacity(span.range().len());
    for &token in &tokens.code[range] {
        if token.follows_end && !text.is_empty() {
            text.push('\n');
        }
        while text.len() < (token.start - span.start) as usize {
            text.push(' ');
        }
        text.push_str(tokens.text_of(token));
    }
    text
}

/// Counts what makes pest recurse: open brackets, each `if` that has not met its `else` or block, and each `best`.
/// A run of prefixes such as `not` is a loop to pest, but nests in what is built of it.
fn depth_of(tokens: &Tokens, range: Range<usize>) -> Parsed<usize> {
    let mut outer_depths: Vec<usize> = Vec::new();
    let (mut depth, mut deepest, mut stacked_prefixes) = (0, 0, 0);
    let is_prefix = |index| matches!(tokens.word(index), "not" | "-" | "very" | "somewhat");
    for index in range {
        stacked_prefixes += usize::from(is_prefix(index) && is_prefix(index + 1));
        let floor = outer_depths.last().map_or(0, |outer| outer + 1);
        if ends_expression(tokens, index) {
            depth = floor;
        }
        match tokens.code[index].kind {
            Kind::OpenBrace => {
                outer_depths.push(floor);
                depth = floor + 1;
            }
            Kind::OpenParen | Kind::OpenBracket => {
                outer_depths.push(depth);
                depth += 1;
            }
            kind if kind.is_closer() => depth = outer_depths.pop().unwrap_or(0),
            Kind::Word if tokens.word(index) == "if" => depth += 1,
            Kind::Word if tokens.word(index) == "best" && tokens.word(index + 2) == "in" => depth += 1,
            Kind::Word if tokens.word(index) == "else" && depth > floor => depth -= 1,
            _ => {}
        }
        if depth > BRACKET_DEPTH {
            return Err(too_deep(tokens.span(index)));
        }
        deepest = deepest.max(depth);
    }
    Ok(deepest + stacked_prefixes.min(2 * limits::NESTING))
}

/// Whether no expression goes on from before this token, within its brackets.
fn ends_expression(tokens: &Tokens, index: usize) -> bool {
    let token = tokens.code[index];
    matches!(token.kind, Kind::Comma | Kind::Semicolon)
        || token.follows_end
            && !matches!(tokens.word(index), "then" | "where" | "by")
            && tokens.word(index - 1) != "then"
}

pub fn too_deep(span: crate::base::source::Span) -> Finding {
    Finding::new(Code::Limit, span, format!("this is nested more than {} levels deep", limits::NESTING))
        .help("flatten it: siblings, chains of operators and chains of `else` add no level")
}

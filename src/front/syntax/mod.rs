//! Text to a syntax tree. Knows nothing of what names mean, or of types.
//!
//! Parsing always gives a tree, along with its errors: a declaration that does not parse is kept as
//! far as its name, so that one mistake does not cause others.

mod allow;
pub mod ast;
mod build;
#[cfg(feature = "tools")]
pub mod keywords;
pub mod label;
mod mistakes;
mod piece;
mod split;
mod table;
pub mod token;
pub mod vocabulary;

use std::ops::Range;

use ast::{Declaration, DeclarationKind, File, Name};
use build::{Item, Parts};
use piece::Rule;
use split::Chunk;
use token::{Kind, Tokens};
use vocabulary::{DECLARATION_WORDS, OVERRIDABLE};

use crate::base::diagnostic::{Code, Finding};
use crate::base::limits;

pub fn parse(tokens: &mut Tokens, findings: &mut Vec<Finding>) -> File {
    let chunks = split::split(tokens);
    let conflicts = mistakes::merge_conflicts(tokens);
    if !conflicts.is_empty() {
        // Both sides together make no sense, so nothing else is said of the file or of the names that it may declare.
        findings.extend(conflicts);
        return File { has_broken_import: true, ..File::default() };
    }
    let mut file = File::default();
    allow::read(tokens, &mut file);
    let (mut broken_indent, mut in_fence) = (None, false);
    for chunk in chunks {
        let range = chunk.range.clone();
        let indent = tokens.code[range.start].indent;
        let is_declaration = DECLARATION_WORDS.contains(&tokens.word(range.start));
        // Lines indented under a broken declaration were meant as its body.
        if !is_declaration && broken_indent.is_some_and(|broken| indent > broken) {
            continue;
        }
        broken_indent = None;
        // Two Markdown fences are one mistake.
        if tokens.word(range.start).starts_with("```") {
            in_fence = !in_fence;
            if !in_fence {
                continue;
            }
        }
        match item(tokens, chunk, findings).and_then(with_few_parameters) {
            Ok(Item::Import(import)) => file.imports.push(import),
            Ok(Item::Declaration(declaration)) => file.declarations.push(*declaration),
            Ok(Item::Set(set)) => file.sets.push(set),
            Ok(Item::Test(test)) => file.tests.push(test),
            Ok(Item::Proof(proof)) => file.proofs.push(proof),
            Err(finding) => {
                findings.push(finding);
                broken_indent = Some(indent);
                let first = tokens.word(range.start);
                file.has_broken_import |=
                    matches!(first, "import" | "include" | "use" | "from") || first.starts_with("#include");
                file.declarations.extend(salvage(tokens, range));
            }
        }
    }
    file.depth = tokens.deepest.get();
    file
}

/// A text that is one expression, as a `let` that nothing can name.
#[cfg(feature = "tools")]
pub fn parse_expression(tokens: &Tokens) -> Result<Declaration, Finding> {
    let span = crate::base::source::Span::new(tokens.file, 0..tokens.text.len());
    if tokens.code.is_empty() {
        return Err(Finding::new(Code::Syntax, span, "the expression is empty"));
    }
    let value = piece::parse(tokens, 0..tokens.code.len(), Rule::value_cell, |builder, mut parts| {
        builder.expr(parts.required())
    })?;
    Ok(Declaration {
        name: Name::new("", span),
        span,
        parameters: Vec::new(),
        annotation: None,
        kind: DeclarationKind::Let(value),
        is_override: false,
    })
}

/// A text that is one `given` step.
#[cfg(feature = "tools")]
pub fn parse_given(tokens: &Tokens) -> Result<ast::Step, Finding> {
    piece::parse(tokens, 0..tokens.code.len(), Rule::lone_given, |builder, mut parts| {
        builder.step(parts.required())
    })
}

/// A text that is one `run` step.
#[cfg(feature = "tools")]
pub fn parse_run(tokens: &Tokens) -> Result<ast::Step, Finding> {
    piece::parse(tokens, 0..tokens.code.len(), Rule::lone_run, |builder, mut parts| {
        builder.step(parts.required())
    })
}

fn item(tokens: &Tokens, chunk: Chunk, findings: &mut Vec<Finding>) -> Result<Item, Finding> {
    let range = chunk.range;
    if let Some(unbalanced) = chunk.unbalanced {
        // A string or comment left open swallows brackets, and is the real mistake.
        return Err(piece::first_invalid(tokens, range).unwrap_or(unbalanced));
    }
    if tokens.word(range.start) != "override" {
        return plain_item(tokens, range, findings);
    }
    let (word, rest) = (tokens.span(range.start), range.start + 1..range.end);
    if rest.is_empty() || !OVERRIDABLE.contains(&tokens.word(rest.start)) {
        return Err(misplaced_override(tokens, range));
    }
    let mut item = plain_item(tokens, rest, findings)?;
    if let Item::Declaration(declaration) = &mut item {
        (declaration.is_override, declaration.span) = (true, word.to(declaration.span));
    }
    Ok(item)
}

/// Refused here, so that its calls are not checked: each would cost as much as all its parameters.
fn with_few_parameters(item: Item) -> Result<Item, Finding> {
    if let Item::Declaration(declaration) = &item
        && let Some(extra) = declaration.parameters.get(limits::PARAMETERS)
    {
        let message = format!("`{}` has more than {} parameters", declaration.name.text, limits::PARAMETERS);
        return Err(Finding::new(Code::Limit, extra.name.span, message).help("split it in two"));
    }
    Ok(item)
}

fn misplaced_override(tokens: &Tokens, range: Range<usize>) -> Finding {
    let message = "only a tree, a rule table or a `let` can be overridden";
    let finding = Finding::new(Code::Syntax, tokens.span(range.start), message);
    finding.help(match tokens.word(range.start + 1) {
        "const" | "setting" => {
            "to change a `setting`, write `set sight = 12`; a `const` must first be made one"
        }
        "action" | "input" | "condition" => {
            "the host supplies that; call it from a tree or a `let`, and override that one"
        }
        "var" | "scale" | "event" => "write its numbers as settings, and change those with `set`",
        _ => "write `override tree`, `override rules` or `override let`",
    })
}

fn plain_item(tokens: &Tokens, range: Range<usize>, findings: &mut Vec<Finding>) -> Result<Item, Finding> {
    if tokens.word(range.start) == "rules" {
        return table::parse(tokens, range, findings).map(|table| Item::Declaration(Box::new(table)));
    }
    piece::parse(tokens, range, Rule::declaration, |builder, mut parts| builder.item(parts.required()))
}

/// What can still be known of a declaration that did not parse.
fn salvage(tokens: &Tokens, range: Range<usize>) -> Option<Declaration> {
    if tokens.word(range.start) != "override" {
        return salvage_plain(tokens, range);
    }
    if range.len() < 2 || !OVERRIDABLE.contains(&tokens.word(range.start + 1)) {
        return None;
    }
    Some(Declaration { is_override: true, ..salvage_plain(tokens, range.start + 1..range.end)? })
}

fn salvage_plain(tokens: &Tokens, range: Range<usize>) -> Option<Declaration> {
    let span = tokens.span_of(range.clone());
    let keyword = tokens.word(range.start);
    let body = range.clone().find(|&index| tokens.code[index].kind == Kind::OpenBrace);
    if let ("tree", Some(body)) = (keyword, body) {
        let head = piece::parse(tokens, range.start..body, Rule::tree_start, |builder, mut parts| {
            builder.head(&mut Parts::of(parts.required()), span, DeclarationKind::Tree(None))
        });
        if let Ok(head) = head {
            return Some(head);
        }
    }
    if matches!(keyword, "test" | "prove" | "import" | "set") {
        return None;
    }
    let name_at = |index: usize| {
        let is_word = range.contains(&index) && tokens.code[index].kind == Kind::Word;
        is_word.then(|| Name::new(tokens.word(index), tokens.span(index)))
    };
    // With the keyword forgotten, the first word is the name.
    let second = range.start + 1 + usize::from(tokens.word(range.start + 1) == "mut");
    let name = name_at(second).or_else(|| name_at(range.start))?;
    let members = if keyword == "enum" {
        (second + 1..range.end).filter_map(name_at).collect()
    } else {
        // Where `open-door` is used, it reads as a subtraction of `door`.
        (second + 2..range.end)
            .step_by(2)
            .take_while(|&at| tokens.word(at - 1) == "-")
            .filter_map(name_at)
            .collect()
    };
    Some(Declaration {
        name,
        span,
        parameters: Vec::new(),
        annotation: None,
        kind: DeclarationKind::Broken(members),
        is_override: false,
    })
}

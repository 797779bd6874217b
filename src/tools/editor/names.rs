//! Hover, definition, occurrences and outline.

use super::highlight::{asks, built_in};
use super::{Explanation, manual};
use crate::base::source::Span;
use crate::front::check::index::{Declared, Index, Kind};
use crate::front::syntax::keywords::keywords;
use crate::front::syntax::token::{self, Token, Tokens};
use crate::front::syntax::vocabulary::{DECLARATION_WORDS, PROOF_WORDS};

/// The name or word at this offset, and what it is.
pub fn hover(index: &Index, offset: usize) -> Option<(Span, Explanation)> {
    if let Some((name, declared)) = index.at(offset) {
        // An override speaks for itself, and for each use of what it replaces.
        let declared = match index.replaced.get(&declared.name.span) {
            Some(in_force) => index.declarations.get(&name).or(index.declarations.get(in_force))?,
            None => declared,
        };
        let signature = declared.signature.clone();
        return Some((name, Explanation::Declaration { signature, comment: index.docs(declared) }));
    }
    let (tokens, are_keywords) = keywords(&index.sources.file(0).text);
    let touches = |it: &Token| it.kind == token::Kind::Word && (it.start..=it.end).contains(&(offset as u32));
    let at = tokens.code.iter().position(touches)?;
    let is_for_proofs =
        if are_keywords[at] { makes_a_proofs_line(&tokens, &are_keywords, at) } else { asks(&tokens, at) };
    if is_for_proofs {
        return Some((tokens.span(at), Explanation::Word(manual::explain_for_proofs(tokens.word(at))?)));
    }
    if !are_keywords[at] {
        built_in(tokens.word(at))?;
    }
    let word = match tokens.word(at) {
        "for" if tokens.word(at + 2) != "in" => "event",
        word => word,
    };
    Some((tokens.span(at), Explanation::Word(manual::explain(word)?)))
}

/// Whether this keyword begins a line of a `prove` block, or goes on with a `whenever`.
fn makes_a_proofs_line(tokens: &Tokens, are_keywords: &[bool], at: usize) -> bool {
    let latest = |words: &[&str]| {
        let mut keywords = (0..=at).filter(|&at| are_keywords[at]).map(|at| tokens.word(at));
        keywords.rfind(|word| words.contains(word))
    };
    latest(&DECLARATION_WORDS) == Some("prove")
        && match tokens.word(at) {
            "then" | "within" => latest(&PROOF_WORDS) == Some("whenever"),
            word => PROOF_WORDS.contains(&word),
        }
}

/// Each name in the file that means what this one does.
pub fn occurrences(index: &Index, offset: usize) -> Option<Vec<Span>> {
    let (_, declared) = index.at(offset)?;
    let same =
        index.meanings.iter().filter(|(name, meaning)| name.file == 0 && **meaning == declared.name.span);
    Some(same.map(|(name, _)| *name).collect())
}

/// Where a name is declared, or the start of an imported file.
pub fn definition(index: &Index, offset: usize) -> Option<Span> {
    if let Some(&(_, file)) = index.imports.iter().find(|(path, _)| path.range().contains(&offset)) {
        return Some(Span::new(file, 0..0));
    }
    index.definition(offset)
}

/// The file's declarations, each with its locals, members or terms.
pub fn outline(index: &Index) -> Vec<(&Declared, Vec<&Declared>)> {
    let parts = |declared| index.children(declared).filter(|it| !matches!(it.kind, Kind::Parameter { .. }));
    index.top_level().filter(|it| it.whole.file == 0).map(|it| (it, parts(it).collect())).collect()
}

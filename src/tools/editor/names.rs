//! Hover, definition, occurrences and outline.

use super::{Explanation, manual};
use crate::base::source::Span;
use crate::front::check::index::{Declared, Index, Kind};
use crate::front::syntax::token::{self, Tokens};

/// The name or word at this offset, and what it is.
pub fn hover(index: &Index, offset: usize) -> Option<(Span, Explanation)> {
    if let Some((name, declared)) = index.at(offset) {
        let signature = declared.signature.clone();
        return Some((name, Explanation::Declaration { signature, comment: index.docs(declared) }));
    }
    let tokens = Tokens::new(0, &index.sources.file(0).text);
    let mut words = tokens.code.iter().filter(|it| it.kind == token::Kind::Word);
    let word = words.find(|it| (it.start..=it.end).contains(&(offset as u32)))?;
    let span = Span { file: 0, start: word.start, end: word.end };
    Some((span, Explanation::Word(manual::explain(index.sources.text(span))?)))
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
    index.at(offset).map(|(_, declared)| declared.name.span)
}

/// The file's declarations, each with its locals, members or terms.
pub fn outline(index: &Index) -> Vec<(&Declared, Vec<&Declared>)> {
    let parts = |declared| index.children(declared).filter(|it| !matches!(it.kind, Kind::Parameter { .. }));
    index.top_level().filter(|it| it.whole.file == 0).map(|it| (it, parts(it).collect())).collect()
}

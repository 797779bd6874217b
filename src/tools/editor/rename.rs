//! References and renaming, across files. A refusal is its reason, in words for the user.

use std::collections::HashMap;
use std::path::PathBuf;

pub use super::mentions::Mentions;
use super::mentions::{Survey, identity};
use crate::base::source::{Source, Span};
use crate::front::check::index::{Declared, Index};
use crate::front::syntax::ast::Name;
use crate::front::syntax::token::{Kind, Tokens};
use crate::front::syntax::vocabulary::RESERVED;
use crate::host::ProgramBuilder;

/// Where to look for a name.
pub struct Project<'a> {
    pub programs: &'a ProgramBuilder<'a>,
    /// With the file that is asked about, and its imports.
    pub files: &'a [PathBuf],
}

impl Project<'_> {
    pub fn references(&self, index: &Index, declared: &Declared) -> Vec<Mentions> {
        let Name { text, span } = &declared.name;
        let survey = Survey::new(self.programs, self.files, text);
        survey.mentions(identity(index.sources.file(span.file)), span.range())
    }

    /// The places to write `new` in. Refused unless every name means afterwards what it meant before.
    pub fn rename(&self, index: &Index, declared: &Declared, new: &str) -> Result<Vec<Mentions>, String> {
        let tokens = Tokens::new(0, new);
        if tokens.kind(0) != Some(Kind::Word) || tokens.word(0) != new || RESERVED.contains(&new) {
            return Err(format!("`{new}` cannot be a name"));
        }
        let Name { text: old, span } = &declared.name;
        let (home, before) =
            (identity(index.sources.file(span.file)), Survey::new(self.programs, self.files, old));
        let found = before.mentions(home, span.range());
        let (mut texts, mut moved) = (HashMap::new(), 0);
        for Mentions { source, names } in &found {
            let (path, mut text, mut done) = (path_of(source, old)?, String::new(), 0);
            for name in names {
                text += &source.text[done..name.range.start];
                if path == home && name.range == span.range() {
                    moved = text.len();
                }
                text += new;
                done = name.range.end;
            }
            texts.insert(path.clone(), text + &source.text[done..]);
        }
        let affected = before.roots_reaching(&found);
        if let Some((place, message)) = affected.iter().find_map(|root| root.error.as_ref()) {
            return Err(format!("uses of `{old}` could be missed; first mend {place}: {message}"));
        }

        let roots: Vec<PathBuf> = affected.iter().map(|root| root.path.clone()).collect();
        let after = Survey::of_roots(&self.programs.with_texts(&texts), &roots, &Name::new(new, *span).text);
        if let Some((_, message)) = after.roots_reaching(&found).iter().find_map(|root| root.error.as_ref()) {
            return Err(format!("with that name, {message}"));
        }
        let total = |files: &[Mentions]| files.iter().map(|it| it.names.len()).sum::<usize>();
        if total(&after.mentions(home, moved..moved + new.len())) != total(&found) {
            return Err(format!("`{new}` already means something else where `{old}` is seen"));
        }
        Ok(found)
    }

    /// Those of its files that have the name, and whose programs hold one of these.
    pub fn users(&self, declared: &Declared, of: &[Mentions]) -> Vec<PathBuf> {
        let survey = Survey::new(self.programs, self.files, &declared.name.text);
        survey.roots_reaching(of).iter().map(|root| root.path.clone()).collect()
    }
}

/// The name at this offset and its declaration, if it can be renamed.
pub fn renamable(index: &Index, offset: usize) -> Result<(Span, &Declared), String> {
    let (name, declared) = index.at(offset).ok_or("there is no declared name here")?;
    path_of(index.sources.file(declared.name.span.file), &declared.name.text)?;
    Ok((name, declared))
}

/// A module has no file to edit.
fn path_of<'a>(source: &'a Source, name: &str) -> Result<&'a PathBuf, String> {
    let module = source.name.trim_matches(['<', '>']);
    source.path.as_ref().ok_or_else(|| format!("`{name}` belongs to the module `{module}`"))
}

//! A program, with what its names mean to a test in its first file.

use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};
use std::ops::Deref;
use std::sync::Arc;

use crate::base::source::Span;
use crate::front::ir::{Enum, Id, Named, Program};
use crate::front::load::Loaded;
use crate::front::syntax::ast::DeclarationKind;
use crate::tools::editor::highlight::built_in;

pub struct Lexicon {
    pub program: Arc<Program>,
    pub declarations: Declarations,
}

/// All of each name, in any file.
#[derive(Default)]
pub struct Declarations(HashMap<String, Vec<(Span, Discriminant<DeclarationKind>)>>);

impl Declarations {
    pub fn of(loaded: &Loaded) -> Declarations {
        let mut all = Declarations::default();
        for declaration in loaded.files.iter().flat_map(|file| &file.syntax.declarations) {
            let namesakes = all.0.entry(declaration.name.text.to_string()).or_default();
            let kind = match &declaration.kind {
                DeclarationKind::Condition => &DeclarationKind::Input,
                kind => kind,
            };
            namesakes.push((declaration.name.span, discriminant(kind)));
        }
        all
    }
}

impl Lexicon {
    /// With its enum's name, if alone it could mean something else.
    pub fn member(&self, id: Id<Enum>, place: usize) -> String {
        let Enum { name, members, .. } = &self.enums[id];
        let member = &members[place].text;
        let is_taken = self.declarations.0.contains_key(member) || built_in(member).is_some();
        if is_taken { format!("{name}.{member}") } else { member.clone() }
    }

    /// Whether its name means it alone.
    pub fn is_unique(&self, name: &Named) -> bool {
        matches!(self.nearest(name)[..], [&(span, _)] if span == name.span)
    }

    /// The same for a leaf or an event, which several files may declare.
    pub fn is_in_sight(&self, name: &Named) -> bool {
        let own = self.declarations.0[&name.text].iter().find(|(span, _)| *span == name.span);
        own.is_some_and(|(_, own)| self.nearest(name).iter().all(|(_, kind)| kind == own))
    }

    fn nearest(&self, name: &Named) -> Vec<&(Span, Discriminant<DeclarationKind>)> {
        let (namesakes, distance) =
            (&self.declarations.0[&name.text], |span: Span| self.distances[span.file as usize]);
        let least = namesakes.iter().map(|&(span, _)| distance(span)).min();
        namesakes.iter().filter(|&&(span, _)| Some(distance(span)) == least).collect()
    }
}

impl Deref for Lexicon {
    type Target = Program;

    fn deref(&self) -> &Program {
        &self.program
    }
}

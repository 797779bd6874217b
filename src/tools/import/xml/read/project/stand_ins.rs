//! The user's own `.bt` files: their declarations, and trees that stand for their nodes.

use std::path::{Path, PathBuf};

use super::{Project, steps};
use crate::base::diagnostic::Finding;
use crate::base::source::{FileId, Sources, Span};
use crate::base::stack::with_stack_for;
use crate::front::check::check;
use crate::front::load::disk::is_bt;
use crate::front::load::{Root, load};
use crate::tools::import::names::spell;

impl Project<'_> {
    pub fn has_named_stand_in(&self, id: &str, children: usize) -> bool {
        self.declared_stand_in(id, children).is_some_and(|name| self.named_stand_ins.contains(&name))
    }

    /// The name of the user's `.bt` tree for a node that has children.
    pub fn stand_in(&mut self, id: &str, children: usize) -> Result<Option<String>, Finding> {
        let asked = (id.to_owned(), children);
        if let Some(known) = self.stand_ins.get(&asked) {
            return Ok(known.clone());
        }
        let mut files: Vec<&PathBuf> = self.request.found.iter().filter(|path| is_bt(path)).collect();
        files.sort_by_cached_key(|path| steps(&self.documents[0].path, &self.identify(path)));
        let head = format!("tree {}", spell(id));
        for path in files {
            if self.declared_stand_in(id, children).is_some() {
                break;
            }
            let bytes = self.request.loader.read(path).unwrap_or_default();
            let text = encoding_rs::UTF_8.decode(&bytes).0;
            let is_head = |(at, _)| {
                str::trim_start_matches(&text[at + head.len()..], char::is_numeric).starts_with(['(', ' '])
            };
            if text.match_indices(&head).any(is_head) {
                self.declare(path)?;
                self.imports.push(path.clone());
            }
        }
        // One with other children gives a better error than none.
        let name = self
            .declared_stand_in(id, children)
            .or(Some(spell(id)).filter(|name| self.declared.signature(name).is_some_and(|it| it.is_tree)));
        self.stand_ins.insert(asked, name.clone());
        Ok(name)
    }

    /// A control that is used with different numbers of children has a tree for each, such as `Vote3`.
    fn declared_stand_in(&self, id: &str, children: usize) -> Option<String> {
        let fits =
            |name: &String| self.declared.signature(name).is_some_and(|it| it.children.len() == children);
        [spell(id), format!("{}{children}", spell(id))].into_iter().take(1 + children.min(1)).find(fits)
    }

    /// Makes `loaded`'s files ours, and gives the way to turn its spans into ours.
    pub fn adopt(&mut self, loaded: &Sources) -> impl Fn(Span) -> Span + use<> {
        let first = self.sources.files.len() as FileId;
        self.sources.files.extend_from_slice(&loaded.files);
        move |span| Span { file: first + span.file, ..span }
    }

    pub(super) fn declare(&mut self, path: &Path) -> Result<(), Finding> {
        let loaded = load(&[Root::File(path)], self.request.loader, &[]);
        let place = self.adopt(&loaded.sources);
        self.declared.add(&loaded, &place);
        let findings = with_stack_for(loaded.depth(), || check(loaded).findings);
        findings.iter().find(|it| it.is_error()).map_or(Ok(()), |error| Err(error.moved(place)))
    }
}

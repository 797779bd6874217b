//! The user's own `.bt` files: their declarations, and trees that stand for their nodes.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::{Project, steps};
use crate::base::diagnostic::Finding;
use crate::base::source::{FileId, Sources, Span};
use crate::base::stack::with_stack_for;
use crate::front::check::check;
use crate::front::load::disk::is_bt;
use crate::front::load::{Root, decode, load};
use crate::tools::import::names::spell;

impl<'a> Project<'a> {
    pub fn has_named_stand_in(&self, id: &str, children: usize) -> bool {
        self.declared_stand_in(id, children).is_some_and(|name| self.named_stand_ins.contains(&name))
    }

    /// The name of the user's `.bt` tree for a node that has children.
    pub fn stand_in(&mut self, id: &str, children: usize) -> Result<Option<String>, Finding> {
        let name = spell(id);
        for path in self.files_with_tree(&name) {
            if self.declared_stand_in(id, children).is_none() && !self.imports.iter().any(|it| it == path) {
                self.declare(path)?;
                self.imports.push(path.to_owned());
            }
        }
        // One with other children gives a better error than none.
        let is_tree = self.declared.signature(&name).is_some_and(|it| it.is_tree);
        Ok(self.declared_stand_in(id, children).or(is_tree.then_some(name)))
    }

    /// Those in the folders that seem to declare it, with parameters. Only they are loaded.
    fn files_with_tree(&mut self, name: &str) -> Vec<&'a Path> {
        let stem = |name: &str| name.trim().trim_end_matches(char::is_numeric).to_owned();
        if self.offered_trees.is_none() {
            let mut files: Vec<&PathBuf> = self.request.found.iter().filter(|path| is_bt(path)).collect();
            files.sort_by_cached_key(|path| steps(&self.documents[0].path, &self.request.identify(path)));
            let offered = self.offered_trees.insert(HashMap::new());
            for path in files {
                let text = decode(&self.request.loader.read(path).unwrap_or_default(), 0).0;
                let heads = text
                    .split(['\n', '\r'])
                    .filter_map(|line| line.trim_start().strip_prefix("tree ")?.split_once('('));
                for name in heads.map(|(name, _)| stem(name)).collect::<HashSet<_>>() {
                    offered.entry(name).or_default().push(path.as_path());
                }
            }
        }
        self.offered_trees.as_ref().and_then(|offered| offered.get(&stem(name))).cloned().unwrap_or_default()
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

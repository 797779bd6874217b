//! Which tree and which model an ID means.

use std::collections::HashMap;
use std::rc::Rc;

use super::{Project, TreeId, steps};
use crate::base::diagnostic::Finding;
use crate::base::limits;
use crate::base::words::nearest;
use crate::tools::import::xml::read::document::Document;
use crate::tools::import::xml::read::model::Model;

/// How many trees are held against a missing one.
const CANDIDATES: usize = 200;

/// For each ID, at most one tree and one model of each document, in the documents' order.
#[derive(Default)]
pub struct Index {
    trees: HashMap<String, Vec<TreeId>>,
    models: HashMap<String, Vec<(usize, Rc<Model>)>>,
    /// What is wrong with a file that was found in a folder. That matters only if it holds what is missing.
    broken: HashMap<String, Finding>,
    suggestions: usize,
}

impl Index {
    pub fn add(&mut self, document: usize, read: &Document) {
        for (place, tree) in read.trees() {
            let trees = self.trees.entry(tree.value("ID").unwrap_or_default().to_owned()).or_default();
            match trees.last_mut().filter(|last| last.document == document) {
                // Of two with one ID, version 4 takes the later and version 3 the earlier.
                Some(last) if read.is_version_4 => last.place = place,
                Some(_) => {}
                None => trees.push(TreeId { document, place }),
            }
        }
        for node in read.root.children_named("TreeNodesModel").flat_map(|models| &models.children) {
            let models = self.models.entry(node.value("ID").unwrap_or(&node.name).to_owned()).or_default();
            if models.last().is_none_or(|(last, _)| *last != document) {
                models.push((document, Rc::new(Model::read(node))));
            }
        }
    }

    pub fn add_broken(&mut self, text: &str, error: &Finding) {
        let heads = text
            .split("<BehaviorTree")
            .skip(1)
            .filter_map(|rest| rest.split_once("ID=")?.1.split(['"', '\'']).nth(1));
        self.broken.extend(heads.map(|id| (id.to_owned(), error.clone())));
    }
}

impl Project<'_> {
    pub fn own_tree_ids(&self) -> impl Iterator<Item = &str> {
        self.own_trees.iter().take(CANDIDATES).filter_map(|&tree| self.element(tree).value("ID"))
    }

    /// The tree that a missing one may be a slip for. It stops looking once no more messages would be shown.
    pub fn suggest_tree(&mut self, id: &str) -> Option<String> {
        self.index.suggestions += 1;
        let candidates =
            self.own_tree_ids().take_while(|_| self.index.suggestions <= limits::DIAGNOSTICS_PER_FILE);
        nearest(id, candidates).map(|meant| format!("did you mean `{meant}`?"))
    }

    pub fn has_own_tree(&self, id: &str) -> bool {
        self.index.trees.get(id).is_some_and(|trees| trees[0].document < self.own_documents)
    }

    /// The tree that the document `user` means by that name.
    pub fn find_tree(&mut self, id: &str, user: usize) -> Result<Option<TreeId>, Finding> {
        let Some(candidates) = self.index.trees.get(id) else {
            return self.index.broken.get(id).cloned().map_or(Ok(None), Err);
        };
        let own = candidates.iter().take_while(|tree| tree.document.max(user) < self.own_documents);
        let order = |tree: &&TreeId| self.followed[&tree.document];
        let registered =
            if self.documents[0].is_version_4 { own.max_by_key(order) } else { own.min_by_key(order) };
        let tree = registered
            .or_else(|| candidates.iter().min_by_key(|tree| self.distance(user, tree.document)))
            .copied();
        if let Some(tree) = tree {
            self.follow(tree.document, &mut Vec::new())?;
        }
        Ok(tree)
    }

    /// From the named file or its includes, or else from the nearest file.
    pub fn model(&self, id: &str) -> Option<Rc<Model>> {
        let rank = |document| (document >= self.own_documents).then(|| self.distance(0, document));
        let nearest = self
            .index
            .models
            .get(id)
            .and_then(|models| models.iter().min_by_key(|(document, _)| rank(*document)));
        nearest.map(|(_, model)| model.clone()).or_else(|| Model::of_pop(id).map(Rc::new))
    }

    /// Another file's model may be of another tree with that name.
    pub fn model_of_tree(&self, tree: TreeId) -> Option<Rc<Model>> {
        let models = self.index.models.get(self.element(tree).value("ID")?)?;
        let beside = models.iter().find(|(document, _)| *document == tree.document);
        let own = models.first().filter(|(document, _)| *document < self.own_documents);
        beside.or(own).map(|(_, model)| model.clone())
    }

    fn distance(&self, from: usize, to: usize) -> (bool, (usize, usize)) {
        (from != to, steps(&self.documents[from].path, &self.documents[to].path))
    }
}

//! A trace's nodes as a tree.

use std::sync::Arc;

use super::NodeId;
use crate::base::source::STANDARD_MODULE;
use crate::host::trace::format::{Edition, Place};

#[derive(Clone)]
pub struct Outline {
    pub edition: Arc<Edition>,
    children: Arc<[Vec<NodeId>]>,
    /// For each node, the first after all inside it.
    ends: Arc<[NodeId]>,
}

impl Outline {
    pub fn new(edition: Arc<Edition>) -> Outline {
        let nodes = &edition.program.nodes;
        let (mut children, mut ends) = (vec![Vec::new(); nodes.len()], Vec::from_iter(1..=nodes.len()));
        for (id, node) in nodes.iter().enumerate().skip(1) {
            children[node.parent as usize].push(id);
        }
        for (id, node) in nodes.iter().enumerate().skip(1).rev() {
            ends[node.parent as usize] = ends[node.parent as usize].max(ends[id]);
        }
        Outline { edition, children: children.into(), ends: ends.into() }
    }

    /// Whether it is inside a tree of `std`, which is shown as one node.
    pub fn is_hidden(&self, node: NodeId) -> bool {
        let program = &self.edition.program;
        node > 0 && program.sources[program.nodes[node].head.0 as usize].0 == STANDARD_MODULE
    }

    pub(super) fn kind(&self, node: NodeId) -> &str {
        &self.edition.program.nodes[node].kind
    }

    pub(super) fn label(&self, node: NodeId) -> &str {
        &self.edition.program.nodes[node].label
    }

    pub(super) fn is_body(&self, node: NodeId) -> bool {
        self.kind(node) == "body"
    }

    pub fn text(&self, (file, start, end): Place) -> &str {
        &self.edition.program.sources[file as usize].1[start as usize..end as usize]
    }

    pub(super) fn children(&self, node: NodeId) -> &[NodeId] {
        &self.children[node]
    }

    pub(super) fn parent(&self, node: NodeId) -> Option<NodeId> {
        (node > 0).then(|| self.edition.program.nodes[node].parent as usize)
    }

    /// Among its parent's children.
    pub(super) fn place(&self, node: NodeId) -> usize {
        self.parent(node).and_then(|parent| self.children[parent].binary_search(&node).ok()).unwrap_or(0)
    }

    /// Itself and all inside it.
    pub(super) fn extent(&self, node: NodeId) -> (NodeId, NodeId) {
        (node, self.ends[node])
    }

    /// The nearest node around it that is more than braces, and that one's child on the way here.
    pub(super) fn owner(&self, mut node: NodeId) -> Option<(NodeId, NodeId)> {
        loop {
            let parent = self.parent(node)?;
            if !self.is_body(parent) {
                return Some((parent, node));
            }
            node = parent;
        }
    }

    pub(super) fn is_in_plain_cleanup(&self, node: NodeId) -> bool {
        self.owner(node).is_some_and(|(owner, part)| {
            self.kind(owner) == "do" && self.is_body(part) && self.place(part) == 1
        })
    }

    /// The node whose row stands for it.
    pub(super) fn shown(&self, mut node: NodeId) -> NodeId {
        if self.label(node).is_empty() {
            node = self.first_inside(node);
        }
        while self.is_hidden(node) {
            node = self.parent(node).unwrap_or(0);
        }
        node
    }

    /// In backticks. Braces go by the first node in them.
    pub(super) fn name(&self, node: NodeId) -> String {
        format!("`{}`", self.label(self.shown(self.first_inside(node))))
    }

    fn first_inside(&self, mut node: NodeId) -> NodeId {
        while let Some(&first) = self.children[node].first().filter(|_| self.is_body(node)) {
            node = first;
        }
        node
    }

    /// Of a chain of `while` and `if`: the row that has the condition of the link to this child, unless that is the `else`.
    pub(super) fn link_to(&self, child: NodeId) -> Option<NodeId> {
        if self.place(child) == 0 {
            self.parent(child)
        } else {
            Some(child).filter(|_| self.label(child) != "else")
        }
    }
}

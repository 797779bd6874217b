//! A tree as labelled boxes, and as text.

use std::collections::HashSet;
use std::fmt::Write;

use super::label;
use crate::base::diagnostic::{Code, Finding};
use crate::base::words::{excerpt_of, thousands};
use crate::compile::PlanNode;
use crate::front::ir::{Id, Node, NodeKind, Program, Tree, Type};

/// Boxes in one drawing. Nobody reads more, and each may be indented by hundreds of columns.
const BOXES: usize = 50_000;

/// A tree, then each tree that it reaches. Calls are not expanded, so it is no larger than its source.
pub struct Outline {
    /// Each comes before those inside it.
    pub(super) items: Vec<Item>,
}

pub(super) struct Item {
    pub label: String,
    pub kind: Kind,
    /// What leads to it from its parent.
    pub arm: Option<String>,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Tree,
    Control,
    Condition,
    Action,
    Call,
}

impl Outline {
    pub fn new(program: &Program, first: Id<Tree>) -> Result<Outline, Finding> {
        let mut walk = Walk { program, items: Vec::new(), trees: vec![first], seen: HashSet::from([first]) };
        let mut drawn = 0;
        while let Some(&id) = walk.trees.get(drawn) {
            let tree = &program.trees[id];
            let signature = program.show_signature(&tree.name.text, tree.parameters());
            let root = walk.add(&format!("tree {}", excerpt_of(&signature, 100)), Kind::Tree, None, None);
            walk.node(&tree.body, None, root);
            drawn += 1;
        }
        if walk.items.len() > BOXES {
            let name = &program.trees[first].name;
            let (has, most) = (thousands(walk.items.len() as u64), thousands(BOXES as u64));
            let message = format!("a drawing of `{name}` would have {has} boxes, and the limit is {most}");
            return Err(Finding::new(Code::Limit, name.span, message).help("draw a part of it with `--name`"));
        }
        Ok(Outline { items: walk.items })
    }

    pub fn text(&self) -> String {
        let mut text = String::new();
        // For each item, what its children's lines start with.
        let mut indents: Vec<String> = Vec::new();
        for (index, item) in self.items.iter().enumerate() {
            let (indent, branch, below) = match item.parent {
                None => ("", if index == 0 { "" } else { "\n" }, ""),
                Some(parent) if self.items[parent].children.last() == Some(&index) => {
                    (indents[parent].as_str(), "└─ ", "   ")
                }
                Some(parent) => (indents[parent].as_str(), "├─ ", "│  "),
            };
            let arm = item.arm.as_ref().map(|arm| format!("{arm} => ")).unwrap_or_default();
            let mark = match item.kind {
                Kind::Call => " ↓",
                Kind::Condition => " ?",
                _ => "",
            };
            _ = writeln!(text, "{indent}{branch}{arm}{}{mark}", item.label);
            indents.push(format!("{indent}{below}"));
        }
        text
    }
}

struct Walk<'a> {
    program: &'a Program,
    items: Vec<Item>,
    /// In the order first called.
    trees: Vec<Id<Tree>>,
    seen: HashSet<Id<Tree>>,
}

impl Walk<'_> {
    fn node(&mut self, node: &Node, arm: Option<String>, parent: usize) {
        let program = self.program;
        let kind = match node.kind {
            NodeKind::Body if node.children.len() == 1 => return self.node(&node.children[0], arm, parent),
            NodeKind::Call(tree) => {
                if self.seen.insert(tree) {
                    self.trees.push(tree);
                }
                Kind::Call
            }
            NodeKind::Condition => Kind::Condition,
            NodeKind::Body => Kind::Control,
            _ if node.children.is_empty() => Kind::Action,
            _ => Kind::Control,
        };
        // Labelled as a trace labels it.
        let planned = PlanNode {
            kind: node.kind.clone(),
            exprs: node.exprs.clone(),
            children: vec![0; node.children.len()],
            head: node.head,
            ..PlanNode::default()
        };
        let text =
            if let NodeKind::Body = node.kind { "sequence".to_owned() } else { planned.label(program) };
        let item = self.add(&text, kind, arm, Some(parent));
        for (index, child) in node.children.iter().enumerate() {
            let arm = match node.kind {
                NodeKind::Call(tree) => {
                    let parameters = program.trees[tree].parameters().iter();
                    parameters
                        .filter(|local| local.ty == Type::Tree)
                        .nth(index)
                        .map(|local| local.name.text.clone())
                }
                _ => planned.arm_label(program, index),
            };
            self.node(child, arm, item);
        }
    }

    fn add(&mut self, text: &str, kind: Kind, arm: Option<String>, parent: Option<usize>) -> usize {
        let index = self.items.len();
        if let Some(parent) = parent {
            self.items[parent].children.push(index);
        }
        let arm = arm.as_deref().map(label);
        self.items.push(Item { label: label(text), kind, arm, parent, children: Vec::new() });
        index
    }
}

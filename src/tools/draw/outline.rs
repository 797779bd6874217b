//! A tree as labelled boxes, and as text.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::label;
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::base::words::{count, excerpt_of, join, thousands};
use crate::front::ir::{
    Expr, ExprKind, Id, Inference, Let, Named, Node, NodeKind, Program, Table, Tree, View,
};
use crate::front::syntax::label::{label_of, label_of_declaration};
use crate::front::syntax::token::code_excerpt;

/// Boxes in one drawing. Nobody reads more, and each may be indented by hundreds of columns.
const BOXES: usize = 50_000;

/// A tree, then each tree that it reaches, then each table that those ask. Calls are not expanded, so it is no larger than its source.
pub struct Outline {
    /// Each comes before those inside it.
    pub items: Vec<Item>,
}

pub struct Item {
    pub subject: Subject,
    /// Its source.
    pub text: String,
    /// The `///` lines above it.
    pub label: Option<String>,
    /// The tables that it asks, or a table's size.
    pub note: Option<String>,
    pub kind: Kind,
    /// What leads to it from its parent.
    pub arm: Option<String>,
    pub parent: Option<usize>,
    pub children: Vec<usize>,
}

/// What an item stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Subject {
    Tree(Id<Tree>),
    /// Its head, and the word for its kind, since a block with no braces starts where its node does.
    Node(Span, &'static str),
    Table(Id<Table>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Tree,
    Control,
    Condition,
    Action,
    Call,
    Table,
}

impl Kind {
    fn of(program: &Program, node: &Node) -> Kind {
        if let NodeKind::Call(tree) = node.kind
            && !program.sources.file(program.trees[tree].name.span.file).is_standard()
        {
            Kind::Call
        } else if matches!(node.kind, NodeKind::Condition) {
            Kind::Condition
        } else if node.children.is_empty() && !matches!(node.kind, NodeKind::Body) {
            Kind::Action
        } else {
            Kind::Control
        }
    }
}

impl Outline {
    pub fn new(program: &Program, first: Id<Tree>) -> Result<Outline, Finding> {
        let (trees, seen) = (vec![first], HashSet::from([first]));
        let mut walk =
            Walk { program, items: Vec::new(), trees, seen, tables: BTreeSet::new(), lets: HashMap::new() };
        let mut drawn = 0;
        while let Some(&id) = walk.trees.get(drawn) {
            let tree = &program.trees[id];
            let signature = program.show_signature(&tree.name.text, tree.parameters());
            let root = walk.declaration(
                Subject::Tree(id),
                Kind::Tree,
                &tree.name,
                &format!("tree {}", excerpt_of(&signature, 100)),
            );
            walk.note_tables(root, &tree.initial_values);
            walk.node(&tree.body, None, root);
            drawn += 1;
        }
        for id in std::mem::take(&mut walk.tables) {
            walk.table(Id::new(id));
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
        for (item, line) in self.items.iter().zip(self.lines()) {
            if item.parent.is_none() && !text.is_empty() {
                text.push('\n');
            }
            text += &(line + "\n");
        }
        text
    }

    /// One for each item.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        // For each item, what its children's lines start with.
        let mut indents: Vec<String> = Vec::new();
        for (index, item) in self.items.iter().enumerate() {
            let (indent, branch, below) = match item.parent {
                None => ("", "", ""),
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
            let note = item.note.as_ref().map(|note| format!("  [{note}]")).unwrap_or_default();
            let label = item.label.as_ref().map(|label| format!("  /// {label}")).unwrap_or_default();
            lines.push(format!("{indent}{branch}{arm}{}{mark}{note}{label}", item.text));
            indents.push(format!("{indent}{below}"));
        }
        lines
    }
}

struct Walk<'a> {
    program: &'a Program,
    items: Vec<Item>,
    /// In the order first called.
    trees: Vec<Id<Tree>>,
    seen: HashSet<Id<Tree>>,
    /// By their places in the program: those that are asked, and those that each `let` asks.
    tables: BTreeSet<usize>,
    lets: HashMap<Id<Let>, BTreeSet<usize>>,
}

impl Walk<'_> {
    fn declaration(&mut self, subject: Subject, kind: Kind, name: &Named, text: &str) -> usize {
        let item = self.add(subject, text, kind, None, None);
        self.items[item].label =
            label_of_declaration(self.program.sources.file(name.span.file), name.span.start).map(label);
        item
    }

    fn table(&mut self, id: Id<Table>) {
        let (program, table) = (self.program, &self.program.tables[id]);
        let result = program.result_type_name(table);
        let parameters = table.parameters.iter().zip(&table.scales).map(|(parameter, scale)| match scale {
            Some(scale) => format!("{}: {}", parameter.name, program.scales[*scale].name),
            None => format!("{}: {}", parameter.name, program.type_name(parameter.ty)),
        });
        let signature = format!("{}({})", table.name, Vec::from_iter(parameters).join(", "));
        let picked = table.result_among_several().map(|name| format!(".{name}")).unwrap_or_default();
        let text = format!("rules {}{picked} -> {result}", excerpt_of(&signature, 100));
        let item = self.declaration(Subject::Table(id), Kind::Table, &table.name, &text);
        self.items[item].note = Some(count(table.rule_spans.len(), "rule"));
    }

    fn note_tables(&mut self, item: usize, exprs: &[Expr]) {
        let (program, mut asked) = (self.program, BTreeSet::new());
        exprs.iter().for_each(|expr| self.find_tables(expr, &mut asked));
        let names = asked.iter().map(|&id| program.tables[Id::<Table>::new(id)].title());
        self.items[item].note = (!asked.is_empty()).then(|| label(&format!("asks {}", join(names, "and"))));
        self.tables.extend(asked);
    }

    fn find_tables(&mut self, expr: &Expr, asked: &mut BTreeSet<usize>) {
        if let ExprKind::Table(table) = expr.kind {
            asked.extend(match self.program.tables[table].inference {
                Inference::Degree => None,
                Inference::Strength(source) => Some(source.index()),
                _ => Some(table.index()),
            });
        } else if let ExprKind::Let(id) = expr.kind {
            if !self.lets.contains_key(&id) {
                let mut own = BTreeSet::new();
                self.find_tables(&self.program.lets[id].value, &mut own);
                self.lets.insert(id, own);
            }
            asked.extend(&self.lets[&id]);
        }
        expr.operands.iter().for_each(|operand| self.find_tables(operand, asked));
    }

    fn node(&mut self, node: &Node, arm: Option<String>, parent: usize) {
        let program = self.program;
        let (kind, is_body) = (Kind::of(program, node), matches!(node.kind, NodeKind::Body));
        let written = label_of(program.sources.file(node.head.file), node.head.start, is_body);
        if let (View::Body([only]), None) = (node.view(), written) {
            return self.node(only, arm, parent);
        }
        if let NodeKind::Call(tree) = node.kind
            && kind == Kind::Call
            && self.seen.insert(tree)
        {
            self.trees.push(tree);
        }
        let text =
            if is_body { "sequence".to_owned() } else { code_excerpt(program.sources.text(node.head)) };
        let subject = Subject::Node(node.head, node.kind.word());
        let (item, view) = (self.add(subject, &text, kind, arm, Some(parent)), node.view());
        self.items[item].label = written.map(label);
        self.note_tables(item, &node.exprs);
        for (index, child) in node.children.iter().enumerate() {
            self.node(child, view.arm(program, index).label(program), item);
        }
    }

    fn add(
        &mut self,
        subject: Subject,
        text: &str,
        kind: Kind,
        arm: Option<String>,
        parent: Option<usize>,
    ) -> usize {
        let index = self.items.len();
        if let Some(parent) = parent {
            self.items[parent].children.push(index);
        }
        let arm = arm.as_deref().map(label);
        self.items.push(Item {
            subject,
            text: label(text),
            label: None,
            note: None,
            kind,
            arm,
            parent,
            children: Vec::new(),
        });
        index
    }
}

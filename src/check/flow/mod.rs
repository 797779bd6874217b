//! Warnings about trees that are well typed but cannot mean what they say.
//!
//! Each tree is judged once, with its `tree` parameters unknown. A call is seen through by
//! summarizing the callee for what is known of the blocks passed to it.

mod clashes;
mod effects;
mod facts;
mod warnings;
mod writes;

use foldhash::HashMap;

use facts::Facts;

use super::measure::Measures;
use crate::diagnostic::Finding;
use crate::ir::{Id, Local, Node, NodeKind, Program, Tree, Type};

/// Nodes and variables visited to see through calls. Past this a call counts as unknown, which
/// loses warnings but never invents one.
const CALL_BUDGET: usize = 5_000_000;

pub struct Flow<'a> {
    program: &'a Program,
    measures: &'a Measures,
    findings: &'a mut Vec<Finding>,
    known: &'a mut Known,
}

/// What has been learned of the trees so far.
#[derive(Default)]
pub struct Known {
    summaries: HashMap<(Id<Tree>, Vec<Facts>), Facts>,
    written_by: HashMap<Id<Tree>, fixedbitset::FixedBitSet>,
    clashes: clashes::KnownClashes,
    spent: usize,
}

/// The tree that a node is in.
#[derive(Clone, Copy)]
struct Within<'a> {
    locals: &'a [Local],
    /// Of its `tree` arguments, when it is summarized for a call. Otherwise it is being judged.
    arguments: Option<&'a [Facts]>,
}

impl<'a> Flow<'a> {
    pub fn new(
        program: &'a Program,
        measures: &'a Measures,
        findings: &'a mut Vec<Finding>,
        known: &'a mut Known,
    ) -> Flow<'a> {
        Flow { program, measures, findings, known }
    }

    pub fn check_tree(&mut self, id: Id<Tree>) {
        if self.measures.is_sound_tree(id) {
            let tree = &self.program.trees[id];
            let facts = self.facts(&tree.body, Within { locals: &tree.locals, arguments: None });
            let blocks = tree.parameters().iter().filter(|parameter| parameter.ty == Type::Tree);
            self.known.summaries.insert((id, blocks.map(|_| Facts::UNKNOWN).collect()), facts);
            self.clashes(Some(id), &tree.body, &tree.locals);
        }
    }

    pub fn check_test(&mut self, node: &Node) {
        self.facts(node, Within { locals: &[], arguments: None });
        self.clashes(None, node, &[]);
    }

    fn facts(&mut self, node: &Node, within: Within) -> Facts {
        let children: Vec<Facts> = node.children.iter().map(|child| self.facts(child, within)).collect();
        match within.arguments {
            Some(_) => self.known.spent += 1,
            None => self.warn(node, &children, within.locals),
        }
        match (&node.kind, within.arguments) {
            (NodeKind::Call(tree), _) => self.summary(*tree, children),
            (NodeKind::Parameter(index), Some(arguments)) => {
                arguments[within.locals[..*index].iter().filter(|local| local.ty == Type::Tree).count()]
            }
            _ => Facts::of(node, &children),
        }
    }

    fn summary(&mut self, id: Id<Tree>, arguments: Vec<Facts>) -> Facts {
        let key = (id, arguments);
        if let Some(&facts) = self.known.summaries.get(&key) {
            return facts;
        }
        if self.known.spent > CALL_BUDGET {
            return Facts::UNKNOWN;
        }
        let tree = &self.program.trees[id];
        let facts = self.facts(&tree.body, Within { locals: &tree.locals, arguments: Some(&key.1) });
        self.known.summaries.insert(key, facts);
        facts
    }
}

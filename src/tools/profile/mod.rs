//! Where the agents of one behavior spend their ticks, by its own nodes and rules.

mod tick;

use std::collections::HashMap;
use std::sync::Arc;

pub use tick::{Spot, Tick};

use super::draw::{Outline, Subject};
use crate::base::diagnostic::Finding;
use crate::compile::NodeId;
use crate::front::ir::{Id, NodeKind, Table};
use crate::host::behavior::Compiled;

/// A whole evaluation's strength is counted as this many parts, so that the order of adding cannot change a sum.
const PARTS: f64 = (1u64 << 32) as f64;

/// What is counted, and where. There is a place for each item of the outline, and then those of each table.
pub struct Places {
    pub compiled: Arc<Compiled>,
    pub outline: Outline,
    /// For each compiled node, its items: itself, and the tree that it calls. Those of `std` have none.
    items: Vec<Vec<usize>>,
    parents: Vec<Option<NodeId>>,
    /// The first of each table's places: see [`Profile::rules`].
    first_rules: HashMap<Id<Table>, usize>,
    count: usize,
}

impl Places {
    pub fn new(compiled: &Arc<Compiled>) -> Result<Places, Finding> {
        let (program, nodes) = (&compiled.program, &compiled.plan.nodes);
        let NodeKind::Scope(entry, _) = nodes[0].kind else {
            unreachable!("a behavior starts with its entry")
        };
        let outline = Outline::new(program, entry)?;
        let (mut by_subject, mut first_rules) = (HashMap::new(), HashMap::new());
        let mut count = outline.items.len();
        for (index, item) in outline.items.iter().enumerate() {
            by_subject.insert(item.subject, index);
            if let Subject::Table(table) = item.subject {
                first_rules.insert(table, count);
                count += program.tables[table].rule_spans.len() + 1;
            }
        }
        let (mut items, mut parents) = (Vec::new(), vec![None; nodes.len()]);
        for (id, node) in nodes.iter().enumerate() {
            let mut subjects = vec![Subject::Node(node.head, node.kind.word())];
            if let NodeKind::Scope(tree, _) = node.kind {
                subjects.push(Subject::Tree(tree));
            }
            items.push(subjects.iter().filter_map(|subject| by_subject.get(subject).copied()).collect());
            node.children.iter().for_each(|&child| parents[child] = Some(id));
        }
        Ok(Places { compiled: compiled.clone(), outline, items, parents, first_rules, count })
    }

    fn rules(&self, table: Id<Table>) -> std::ops::Range<usize> {
        let first = self.first_rules[&table];
        first..first + self.compiled.program.tables[table].rule_spans.len() + 1
    }
}

/// A node counts each tick at most once. A rule counts each evaluation of its table.
#[derive(Clone, Copy, Default)]
pub struct Count {
    /// The node was ticked, or the rule fired.
    pub reached: u64,
    /// The tick was spent in the node, or the rule decided.
    pub spent: u64,
    pub failed: u64,
    /// Agents whose last tick was such.
    pub ended: u64,
    strength: u128,
}

impl Count {
    /// The sum of a rule's shares of the strength in each evaluation.
    pub fn strength(&self) -> f64 {
        self.strength as f64 / PARTS
    }
}

/// Of any number of ticks.
pub struct Profile(Vec<Count>);

impl Profile {
    pub fn new(places: &Places) -> Profile {
        Profile(vec![Count::default(); places.count])
    }

    /// Of an item of the outline. The first is the entry, in which every tick is spent.
    pub fn item(&self, index: usize) -> Count {
        self.0[index]
    }

    /// Of each rule, and last of the evaluations in which none fired.
    pub fn rules(&self, places: &Places, table: Id<Table>) -> &[Count] {
        &self.0[places.rules(table)]
    }

    /// An agent has ended, and this is where its last tick went.
    pub fn end_at(&mut self, spot: &Spot) {
        spot.0.iter().for_each(|&place| self.0[place].ended += 1);
    }

    pub fn add(&mut self, other: &Profile) {
        for (total, count) in self.0.iter_mut().zip(&other.0) {
            total.reached += count.reached;
            total.spent += count.spent;
            total.failed += count.failed;
            total.ended += count.ended;
            total.strength += count.strength;
        }
    }
}

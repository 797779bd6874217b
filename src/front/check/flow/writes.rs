//! `parallel-write`: which variables a node may write, through the trees that it calls.

use std::collections::{HashMap, HashSet};

use fixedbitset::FixedBitSet;

use super::{CALL_BUDGET, Flow};
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::front::ir::{ExprKind, Id, Local, Node, NodeKind, Place, Role, Tree, Type};

/// One call can bring a warning for each of thousands of variables, so they count toward the budget.
const WARNING_COST: usize = 100;

impl Flow<'_> {
    pub(super) fn parallel_writes(&mut self, node: &Node, locals: &[Local]) {
        let mut first_writers: HashMap<Place, (usize, Span)> = HashMap::new();
        let mut reported = HashSet::new();
        for (index, child) in node.children.iter().enumerate() {
            let mut writes = Vec::new();
            self.collect_writes(child, &mut writes);
            for (place, span) in writes {
                let (first_child, first_span) = *first_writers.entry(place).or_insert((index, span));
                if first_child != index && reported.insert(place) {
                    let name = match place {
                        Place::Global(id) => &self.program.variables[id].name,
                        Place::Local(index) => &locals[index].name,
                    };
                    let finding = Finding::new(
                        Code::ParallelWrite,
                        span,
                        format!("two children that run side by side both write `{name}`"),
                    )
                    .also(first_span, "also written here")
                    .help("the value then depends on their order and timing; give each its own variable");
                    self.findings.push(finding);
                    self.known.spent += WARNING_COST;
                }
            }
        }
    }

    fn collect_writes(&mut self, node: &Node, writes: &mut Vec<(Place, Span)>) {
        let parameters = match node.kind {
            NodeKind::Assign(place) => return writes.push((place, node.head)),
            NodeKind::Action(leaf) => &self.program.leaves[leaf].parameters,
            NodeKind::Call(tree) if self.known.spent < CALL_BUDGET => {
                let before = writes.len();
                writes.extend(
                    self.globals_written_by(tree)
                        .ones()
                        .map(|index| (Place::Global(Id::new(index)), node.head)),
                );
                self.known.spent += writes.len() - before;
                self.program.trees[tree].parameters()
            }
            _ => &[],
        };
        for (parameter, argument) in
            parameters.iter().filter(|parameter| parameter.ty != Type::Tree).zip(&node.exprs)
        {
            if let (Role::Out, ExprKind::Read(place)) = (parameter.role, &argument.kind) {
                writes.push((*place, node.head));
            }
        }
        node.children.iter().for_each(|child| self.collect_writes(child, writes));
    }

    fn globals_written_by(&mut self, tree: Id<Tree>) -> &FixedBitSet {
        if !self.known.written_by.contains_key(&tree) {
            let mut writes = Vec::new();
            self.collect_writes(&self.program.trees[tree].body, &mut writes);
            let globals = writes
                .into_iter()
                .filter_map(|(place, _)| if let Place::Global(id) = place { Some(id.index()) } else { None });
            self.known.written_by.insert(tree, globals.collect());
        }
        &self.known.written_by[&tree]
    }
}

//! Warnings about trees that are well typed but cannot mean what they say.
//!
//! Each tree is judged once, with its `tree` parameters unknown. A call is seen through by
//! summarizing the callee for what is known of the blocks passed to it.

mod amounts;
mod clashes;
mod facts;
mod guards;
mod rivalry;
mod stopping;
mod unreachable;
mod warnings;
mod writes;

use std::rc::Rc;

use foldhash::HashMap;

use facts::{Facts, May};

use super::measure::Measures;
use crate::base::diagnostic::Finding;
use crate::front::ir::{Expr, ExprKind, Id, Local, Node, NodeKind, Place, Program, Role, Tree, Type};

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
    writes: HashMap<(Id<Tree>, writes::Settles), Rc<writes::Writes>>,
    /// Which of a tree's arguments it uses only as counts of rounds.
    counts: HashMap<Id<Tree>, Vec<usize>>,
    clashes: clashes::KnownClashes,
    timings: HashMap<(Id<Tree>, Vec<stopping::Timing>), stopping::Timing>,
    spent: usize,
}

#[cfg(feature = "tools")]
impl Known {
    pub fn may_have_lost_warnings(&self) -> bool {
        self.spent >= CALL_BUDGET || self.clashes.spent >= CALL_BUDGET
    }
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
        if !self.measures.is_sound_tree(id) {
            return;
        }
        let program = self.program;
        let tree = &program.trees[id];
        program.with_stack(|| {
            let facts = self.tree_facts(tree, None);
            let blocks = tree.parameters().iter().filter(|parameter| parameter.ty == Type::Tree);
            self.known.summaries.insert((id, blocks.map(|_| Facts::UNKNOWN).collect()), facts);
            self.amounts_in_tree(id);
            self.clashes(Some(id), &tree.body, &tree.locals);
            if self.measures.has_slow_cleanup(id) {
                self.timeouts_while_waiting(&tree.body, &tree.locals);
            }
        });
    }

    pub fn check_test(&mut self, node: &Node) {
        self.program.with_stack(|| {
            self.facts(node, Within { locals: &[], arguments: None });
            self.amounts_in_test(node);
            self.clashes(None, node, &[]);
            if self.leads_to_slow_cleanup(node) {
                self.timeouts_while_waiting(node, &[]);
            }
        });
    }

    fn facts(&mut self, node: &Node, within: Within) -> Facts {
        let children: Vec<Facts> = node.children.iter().map(|child| self.facts(child, within)).collect();
        match within.arguments {
            Some(_) => self.known.spent += 1,
            None => self.warn(node, &children, within.locals),
        }
        self.own_facts(node, children, within)
    }

    fn own_facts(&mut self, node: &Node, children: Vec<Facts>, within: Within) -> Facts {
        let facts = Facts {
            is_guarded: self.is_guarded(node, &children, within.locals),
            ..Facts::of(node, &children)
        };
        match node.kind {
            NodeKind::Call(tree) => {
                let facts = self.summary(tree, children);
                self.needing(&node.exprs, within.locals, facts)
            }
            NodeKind::Parameter(index) => match within.arguments {
                Some(arguments) => arguments[blocks_before(index, within.locals)],
                None => facts,
            },
            NodeKind::Assign(_)
            | NodeKind::Wait
            | NodeKind::Match(_)
            | NodeKind::Decorator(_)
            | NodeKind::Repeat(_)
            | NodeKind::Retry(_)
            | NodeKind::Send(_)
            | NodeKind::For { .. } => self.needing(&node.exprs, within.locals, facts),
            NodeKind::Body
            | NodeKind::Action(_)
            | NodeKind::Scope(..)
            | NodeKind::Condition
            | NodeKind::Succeed
            | NodeKind::Fail
            | NodeKind::WaitUntil
            | NodeKind::Composite(_)
            | NodeKind::Parallel(_)
            | NodeKind::Race
            | NodeKind::Utility
            | NodeKind::Random
            | NodeKind::Choice(_)
            | NodeKind::Finally { .. }
            | NodeKind::Within
            | NodeKind::Pipeline
            | NodeKind::RestartWhen
            | NodeKind::On(..)
            | NodeKind::Error => facts,
        }
    }

    fn tree_facts(&mut self, tree: &Tree, arguments: Option<&[Facts]>) -> Facts {
        let facts = self.facts(&tree.body, Within { locals: &tree.locals, arguments });
        self.needing(&tree.initial_values, &tree.locals, facts)
    }

    /// A node fails if one of these has no value.
    fn needing(&self, exprs: &[Expr], locals: &[Local], facts: Facts) -> Facts {
        if exprs.iter().any(|expr| self.may_lack_value(expr, locals)) {
            Facts { failure: May::AtOnce, ..facts }
        } else {
            facts
        }
    }

    /// With some host or other.
    fn may_lack_value(&self, expr: &Expr, locals: &[Local]) -> bool {
        let by_itself = match expr.kind {
            ExprKind::Compare(_) | ExprKind::Not | ExprKind::All | ExprKind::Any => return false,
            ExprKind::Input(_) => return expr.ty != Type::Bool,
            ExprKind::Let(_) | ExprKind::Table(_) => true,
            ExprKind::Read(Place::Local(index)) => locals[index].role == Role::Live,
            ExprKind::Constant(_)
            | ExprKind::Now
            | ExprKind::Read(Place::Global(_))
            | ExprKind::Discard
            | ExprKind::Absent
            | ExprKind::Bound(_)
            | ExprKind::Waiting(_)
            | ExprKind::List
            | ExprKind::Count
            | ExprKind::Index
            | ExprKind::Best(_)
            | ExprKind::Bind(_)
            | ExprKind::Chain(_)
            | ExprKind::If
            | ExprKind::Error => false,
        };
        by_itself || expr.operands.iter().any(|operand| self.may_lack_value(operand, locals))
    }

    fn summary(&mut self, id: Id<Tree>, arguments: Vec<Facts>) -> Facts {
        let key = (id, arguments);
        if let Some(&facts) = self.known.summaries.get(&key) {
            return facts;
        }
        if self.known.spent > CALL_BUDGET {
            return Facts::UNKNOWN;
        }
        let facts = self.tree_facts(&self.program.trees[id], Some(&key.1));
        self.known.summaries.insert(key, facts);
        facts
    }
}

/// Which of a call's blocks a `tree` parameter stands for.
fn blocks_before(parameter: usize, locals: &[Local]) -> usize {
    locals[..parameter].iter().filter(|local| local.ty == Type::Tree).count()
}

/// For each of a call's arguments but its blocks, the parameter that takes it.
fn value_parameters(tree: &Tree) -> impl Iterator<Item = usize> {
    let parameters = tree.parameters();
    (0..parameters.len()).filter(|&index| parameters[index].ty != Type::Tree)
}

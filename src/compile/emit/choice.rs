//! Nodes that pick one child.

use super::{Emitter, Exits};
use crate::base::arithmetic::{Binary, Comparison, Word};
use crate::compile::PlanNode;
use crate::front::ir::{Expr, ExprKind};
use crate::runtime::{Op, Operand, Slot};

/// Weights are capped here, so that their sum stays finite.
const HEAVIEST: f64 = 1e300;

impl<'a> Emitter<'a> {
    /// A chain of `while` and `if`. Each link is the `else` of the one before.
    pub(super) fn choice(&mut self, node: &'a PlanNode, follows: &[bool], exits: Exits) {
        let (inner, done) = (self.supervise_from_here(node, exits), self.out.label());
        for (index, (id, child)) in self.children(node).enumerate() {
            let next = self.out.label();
            if let Some(condition) = node.exprs.get(index) {
                let taken = self.out.label();
                if node.supervises() && !follows[index] {
                    // An `if` stays with the side that it took on entry.
                    for (points, target) in [(child.points, taken), (node.points.after(child.points), next)] {
                        self.out.push(Op::JumpIfAt { when: true, position: node.state, points, target });
                    }
                }
                self.branch(condition, false, next);
                self.out.bind(taken);
            }
            self.arm(node, id, inner);
            self.out.jump(done);
            self.out.bind(next);
            // Before the next condition is tested, since a cleanup may change it.
            if let Some(halt) = self.halt(child, node.state).filter(|_| follows.get(index) == Some(&true)) {
                self.out.push(halt);
            }
        }
        if follows.last() == Some(&true) {
            self.out.jump(exits.failure);
        }
        self.out.bind(done);
    }

    pub(super) fn matching(&mut self, node: &'a PlanNode, patterns: &[Option<Vec<Word>>], exits: Exits) {
        let (inner, done) = (self.supervise_from_here(node, exits), self.out.label());
        if node.supervises() {
            self.missing = self.out.aside(self.halt(node, node.state), Op::Jump { target: exits.failure });
        }
        let subject = match (&node.exprs[..], &node.exprs[0].kind) {
            ([call, margin], ExprKind::Table(table)) if node.supervises() => {
                // The arguments take the words after it.
                let before_arguments = self.temporary(1);
                self.value_or_into(margin, 0.0, before_arguments);
                let (to, position) = (node.word(1), node.state);
                self.infer(*table, call, to, |table, arguments, target| Op::InferHolding {
                    to,
                    table,
                    arguments,
                    position,
                    target,
                });
                Operand::Slot(to)
            }
            (exprs, _) => self.value(&exprs[0]),
        };
        let starts = self.labels(patterns.len());
        for (index, (values, &start)) in patterns.iter().zip(&starts).enumerate() {
            match values {
                // The arms cover every value, so the last needs no test.
                Some(values) if index + 1 < starts.len() => {
                    values.iter().for_each(|&value| {
                        self.compare(Comparison::Equal, subject, Operand::Constant(value), true, start)
                    });
                }
                _ => self.out.jump(start),
            }
        }
        for (&id, start) in node.children.iter().zip(starts) {
            self.out.bind(start);
            self.arm(node, id, inner);
            self.out.jump(done);
        }
        self.out.bind(done);
    }

    fn supervise_from_here(&mut self, node: &PlanNode, exits: Exits) -> Exits {
        if !node.supervises() {
            return exits;
        }
        let resume = self.out.label();
        let inner = self.supervise(node, resume, exits);
        self.out.bind(resume);
        inner
    }

    /// Resumes the child if it is the one that runs. Otherwise halts that one, and starts this.
    fn arm(&mut self, node: &PlanNode, id: usize, exits: Exits) {
        if node.supervises() {
            self.out.push(Op::Branch { position: node.state, points: self.plan.nodes[id].points });
        }
        self.node(id, exits);
    }

    /// The weights are added up twice, which takes no more words for a thousand arms than for two.
    pub(super) fn random(&mut self, node: &'a PlanNode, exits: Exits) {
        let (sum, drawn) = (self.temporary(1), self.temporary(1));
        let (starts, done) = (self.labels(node.children.len()), self.out.label());
        self.out.push(Op::Set { to: sum, value: 0 });
        node.exprs.iter().for_each(|weight| self.add_weight(weight, sum));
        self.compare(Comparison::Equal, Operand::Slot(sum), Operand::Constant(0), true, exits.failure);
        self.out.push(Op::DrawBelow { to: drawn, total: sum });
        self.out.push(Op::Set { to: sum, value: 0 });
        for (weight, &start) in node.exprs.iter().zip(&starts) {
            self.add_weight(weight, sum);
            self.compare(Comparison::LessFloat, Operand::Slot(drawn), Operand::Slot(sum), true, start);
        }
        self.out.jump(exits.failure);
        for (&id, start) in node.children.iter().zip(starts) {
            self.out.bind(start);
            self.node(id, exits);
            self.out.jump(done);
        }
        self.out.bind(done);
    }

    fn add_weight(&mut self, weight: &Expr, sum: Slot) {
        let free = self.free;
        let mut weight = self.value_or(weight, 0.0);
        for (bound, limit) in [(Binary::MaxFloat, 0.0), (Binary::MinFloat, HEAVIEST)] {
            weight = match weight {
                Operand::Constant(value) => Operand::Constant(bound.apply(value, limit.to_bits())),
                Operand::Slot(slot) => {
                    let to = self.temporary(1);
                    self.binary(bound, to, slot, Operand::Constant(limit.to_bits()));
                    Operand::Slot(to)
                }
            };
        }
        self.binary(Binary::AddFloat, sum, sum, weight);
        self.free = free;
    }
}

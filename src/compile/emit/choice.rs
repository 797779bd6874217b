//! Nodes that pick one child.

use super::{Emitter, Exits};
use crate::base::arithmetic::{Binary, Comparison};
use crate::compile::{Ending, Field, NodeId, PlanNode};
use crate::front::ir::{Choice, Expr, ExprKind, Match, Unmet};
use crate::runtime::{Op, Operand, Slot};

/// Weights are capped here, so that their sum stays finite.
const HEAVIEST: f64 = 1e300;

impl Emitter<'_> {
    pub(super) fn choice(&mut self, node: &PlanNode, choice: &Choice<NodeId>, exits: Exits) {
        let (inner, done) = (self.supervise_from_here(node, exits), self.out.label());
        for (place, link) in choice.links().enumerate() {
            let (arm, [taken, next]) = (&self.plan.nodes[*link.arm], [(); 2].map(|()| self.out.label()));
            if node.supervises() && !link.follows {
                // An `if` stays with the side that it took on entry.
                let position = node.slot(Field::Position);
                self.out.extend(node.is_slow.then(|| Ending::Undecided.jump_if(false, node, next)));
                for (points, target) in [(arm.points, taken), (node.points.after(arm.points), next)] {
                    self.out.push(Op::JumpIfAt { when: true, position, points, target });
                }
            }
            if link.follows {
                self.look_once_stopped(node, place, exits);
            }
            self.branch(link.condition, false, next);
            self.out.bind(taken);
            self.arm(node, *link.arm, place, inner);
            self.out.jump(done);
            self.out.bind(next);
            if node.supervises() && link.follows {
                // Before the next condition is tested, since a cleanup may change it.
                let halt = self.halt_or_wait(node, arm, Ending::GoesOn(place), exits);
                self.out.extend(halt);
            }
        }
        if let Some(&otherwise) = choice.otherwise {
            self.arm(node, otherwise, 0, inner);
        } else if choice.unmet() == Unmet::Fails {
            self.out.jump(exits.failure);
        }
        self.out.bind(done);
    }

    pub(super) fn matching(&mut self, node: &PlanNode, matching: &Match<NodeId>, exits: Exits) {
        let (inner, done) = (self.supervise_from_here(node, exits), self.out.label());
        self.look_once_stopped(node, 0, exits);
        let subject = self.subject(node, matching, exits);
        let starts = self.labels(matching.arms.len());
        for (index, (values, &start)) in matching.patterns.iter().zip(&starts).enumerate() {
            match values {
                // The arms cover every value, so the last needs no test.
                Some(values) if index + 1 < starts.len() => {
                    for &value in values {
                        self.compare(Comparison::Equal, subject, Operand::Constant(value), true, start);
                    }
                }
                _ => self.out.jump(start),
            }
        }
        for (&arm, start) in matching.arms.iter().zip(starts) {
            self.out.bind(start);
            self.arm(node, arm, 0, inner);
            self.out.jump(done);
        }
        self.out.bind(done);
    }

    fn subject(
        &mut self,
        node: &PlanNode,
        &Match { subject, margin, .. }: &Match<NodeId>,
        exits: Exits,
    ) -> Operand {
        if !node.supervises() {
            return self.value(subject);
        }
        let position = node.slot(Field::Position);
        let halt = self.halt_or_wait(node, node, Ending::GoesOn(0), exits);
        self.missing = self.out.aside(halt, Op::Jump { target: exits.failure });
        let (Some(margin), &ExprKind::Table(table)) = (margin, &subject.kind) else {
            return self.value(subject);
        };
        // The arguments take the words after it.
        let before_arguments = self.temporary(1);
        self.value_or_into(margin, 0.0, before_arguments);
        let to = node.slot(Field::Held(subject.ty));
        let holding = |table, arguments, target| Op::InferHolding { to, table, arguments, position, target };
        self.telling_value(subject, |emitter| {
            emitter.infer(table, subject, to, holding);
            Operand::Slot(to)
        })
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

    /// Each link of a chain waits by itself, and those before it go on looking.
    fn look_once_stopped(&mut self, node: &PlanNode, link: usize, exits: Exits) {
        let look = self.out.label();
        self.go_on_waiting(node, Ending::GoesOn(link), look, exits);
        self.out.bind(look);
    }

    /// Resumes the child if it is the one that runs. Otherwise `link` halts that one, and starts this.
    fn arm(&mut self, node: &PlanNode, id: NodeId, link: usize, exits: Exits) {
        let PlanNode { position, points, .. } = self.plan.nodes[id];
        if node.can_wait() {
            let (waits, resume) =
                (self.ending_as(Ending::GoesOn(link), node, exits.running), self.out.label());
            // A later link has halted it already.
            self.out.push(Ending::Undecided.jump_if(false, node, waits));
            self.out.push(Op::JumpIfAt { when: true, position, points, target: resume });
            let halt = self.halt_or_wait(node, node, Ending::GoesOn(link), exits);
            self.out.extend(halt);
            self.out.bind(resume);
            self.out.push(Op::Resume { position });
        } else if node.supervises() {
            self.out.push(Op::Branch { position, points });
        }
        self.node(id, exits);
    }

    /// The weights are added up twice, which takes no more words for a thousand arms than for two.
    pub(super) fn random(&mut self, weights: &[Expr], arms: &[NodeId], exits: Exits) {
        let (sum, drawn) = (self.temporary(1), self.temporary(1));
        let (starts, done) = (self.labels(arms.len()), self.out.label());
        self.out.push(Op::Set { to: sum, value: 0 });
        for weight in weights {
            self.add_weight(weight, sum);
        }
        self.compare(Comparison::Equal, Operand::Slot(sum), Operand::Constant(0), true, exits.failure);
        self.out.push(Op::DrawBelow { to: drawn, total: sum });
        self.out.push(Op::Set { to: sum, value: 0 });
        for (weight, &start) in weights.iter().zip(&starts) {
            self.add_weight(weight, sum);
            self.compare(Comparison::LessFloat, Operand::Slot(drawn), Operand::Slot(sum), true, start);
        }
        self.out.jump(exits.failure);
        for (&id, start) in arms.iter().zip(starts) {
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

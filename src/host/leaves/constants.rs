//! Finds the constant arguments that do not fit the host's integers.
//!
//! A parameter can be a constant at one call, and tested before it is used. So whatever a
//! constant condition rules out is passed over.

use std::collections::HashSet;

use super::LeafType;
use super::fit::{Fit, link_error};
use crate::base::arithmetic::{Word, int};
use crate::base::diagnostic::Finding;
use crate::base::source::Span;
use crate::compile::{NodeId, Plan, PlanNode};
use crate::front::ir::{Choice, Expr, ExprKind, Id, Leaf, Order, Program, View};

/// `fits` is by the index of the declaration.
pub(super) fn misfits(program: &Program, plan: &Plan, fits: &[Option<Fit>]) -> Vec<Finding> {
    let mut search = Search { program, plan, fits, reported: HashSet::new(), findings: Vec::new() };
    if !plan.nodes.is_empty() {
        program.with_stack(|| search.node(0));
    }
    search.findings
}

struct Search<'a> {
    program: &'a Program,
    plan: &'a Plan,
    fits: &'a [Option<Fit<'a>>],
    /// A tree's text is in the plan once for each call.
    reported: HashSet<Span>,
    findings: Vec<Finding>,
}

impl Search<'_> {
    fn node(&mut self, id: NodeId) {
        let node = &self.plan.nodes[id];
        if let View::Choice(choice) = node.view() {
            return self.choice(&choice);
        }
        for expr in &node.exprs {
            self.expr(expr);
        }
        if let View::Action { leaf, arguments } = node.view() {
            self.call(leaf, arguments);
        }
        for &child in self.reachable_children(node) {
            self.node(child);
        }
    }

    fn choice(&mut self, choice: &Choice<NodeId>) {
        for link in choice.links() {
            self.expr(link.condition);
            match link.condition.as_constant() {
                Some(0) => {}
                Some(_) => return self.node(*link.arm),
                None => self.node(*link.arm),
            }
        }
        if let Some(&otherwise) = choice.otherwise {
            self.node(otherwise);
        }
    }

    #[expect(
        clippy::wildcard_enum_match_arm,
        reason = "any child may be reached unless it is shown otherwise"
    )]
    fn reachable_children<'n>(&self, node: &'n PlanNode) -> &'n [NodeId] {
        match node.view() {
            View::Match(matching) if let Some(subject) = matching.subject.as_constant() => {
                let fits =
                    |values: &Option<Vec<Word>>| values.as_ref().is_none_or(|it| it.contains(&subject));
                matching.patterns.iter().position(fits).map_or(&[], |arm| &matching.arms[arm..=arm])
            }
            View::Body(children) => self.before_one_that_is(false, children),
            View::Composite(composite, children) if composite.order != Order::Random => {
                self.before_one_that_is(composite.selects, children)
            }
            _ => &node.children,
        }
    }

    /// The children before a condition that always has this answer.
    fn before_one_that_is<'n>(&self, answer: bool, children: &'n [NodeId]) -> &'n [NodeId] {
        let settles = |&child: &NodeId| matches!(self.plan.nodes[child].view(), View::Condition(it) if it.as_constant() == Some(answer.into()));
        &children[..children.iter().position(settles).unwrap_or(children.len())]
    }

    #[expect(
        clippy::wildcard_enum_match_arm,
        reason = "any operand may be needed unless it is shown otherwise"
    )]
    fn expr(&mut self, expr: &Expr) {
        let up_to = |settling| expr.operands.iter().take_while(move |it| it.as_constant() != Some(settling));
        match expr.kind {
            ExprKind::All => up_to(0).for_each(|operand| self.expr(operand)),
            ExprKind::Any => up_to(1).for_each(|operand| self.expr(operand)),
            ExprKind::If => {
                let (branches, otherwise) = expr.branches();
                for [condition, value] in branches {
                    match condition.as_constant() {
                        Some(0) => {}
                        Some(_) => return self.expr(value),
                        None => [condition, value].into_iter().for_each(|part| self.expr(part)),
                    }
                }
                self.expr(otherwise);
            }
            _ => expr.operands.iter().for_each(|operand| self.expr(operand)),
        }
        if let ExprKind::Input(leaf) = expr.kind {
            self.call(leaf, &expr.operands);
        }
    }

    fn call(&mut self, id: Id<Leaf>, arguments: &[Expr]) {
        let (leaf, Some(found)) = (&self.program.leaves[id], &self.fits[id.index()]) else { return };
        for ((argument, parameter), hosts) in
            arguments.iter().zip(leaf.parameters.iter()).zip(&found.offer.signature.parameters)
        {
            if let (Some(value), &LeafType::Int { ref name, least, greatest }) =
                (argument.as_constant().map(int), &hosts.ty)
                && !(least..=greatest).contains(&value.into())
                && self.reported.insert(argument.span)
            {
                let message =
                    format!("{value} does not fit `{}` of the host's `{}`", parameter.name, leaf.name);
                let finding =
                    link_error(argument.span, message).label(format!("the host takes it as `{name}`"));
                let greatest = greatest.min(i64::MAX.into());
                self.findings.push(
                    finding.help(format!(
                        "give it a number from {least} to {greatest}, or widen the host's type"
                    )),
                );
            }
        }
    }
}

//! Finds the constant arguments that do not fit the host's integers.
//!
//! A parameter can be a constant at one call, and tested before it is used. So whatever a
//! constant condition rules out is passed over.

use std::collections::HashSet;

use super::Context;
use super::fit::link_error;
use super::link::Matches;
use super::value::RustType;
use crate::base::arithmetic::int;
use crate::base::diagnostic::Finding;
use crate::base::limits;
use crate::base::source::Span;
use crate::compile::{NodeId, Plan, PlanNode};
use crate::front::ir::{Expr, ExprKind, Id, Leaf, NodeKind, Order, Program};

pub(super) fn misfits<C: Context + ?Sized>(
    program: &Program,
    plan: &Plan,
    matches: &Matches<C>,
) -> Vec<Finding> {
    let mut search = Search { program, plan, matches, reported: HashSet::new(), findings: Vec::new() };
    limits::with_deep_stack(|| search.node(0));
    search.findings
}

struct Search<'a, C: Context + ?Sized> {
    program: &'a Program,
    plan: &'a Plan,
    matches: &'a Matches<'a, C>,
    /// A tree's text is in the plan once for each call.
    reported: HashSet<Span>,
    findings: Vec<Finding>,
}

impl<C: Context + ?Sized> Search<'_, C> {
    fn node(&mut self, id: NodeId) {
        let node = &self.plan.nodes[id];
        if let NodeKind::Choice(_) = node.kind {
            for (index, &child) in node.children.iter().enumerate() {
                let condition = node.exprs.get(index);
                condition.into_iter().for_each(|condition| self.expr(condition));
                match condition.and_then(Expr::as_constant) {
                    Some(0) => {}
                    Some(_) => return self.node(child),
                    None => self.node(child),
                }
            }
            return;
        }
        node.exprs.iter().for_each(|expr| self.expr(expr));
        if let NodeKind::Action(leaf) = node.kind {
            self.call(leaf, &node.exprs);
        }
        self.reachable_children(node).iter().for_each(|&child| self.node(child));
    }

    fn reachable_children<'n>(&self, node: &'n PlanNode) -> &'n [NodeId] {
        let settling_answer = match &node.kind {
            NodeKind::Match(patterns) if let Some(subject) = node.exprs[0].as_constant() => {
                let arm =
                    patterns.iter().position(|values| values.as_ref().is_none_or(|it| it.contains(&subject)));
                return arm.map_or(&[], |arm| &node.children[arm..=arm]);
            }
            NodeKind::Body => 0,
            NodeKind::Composite(composite) if composite.order != Order::Random => composite.selects.into(),
            _ => return &node.children,
        };
        let settles = |&child: &NodeId| {
            let child = &self.plan.nodes[child];
            matches!(child.kind, NodeKind::Condition) && child.exprs[0].as_constant() == Some(settling_answer)
        };
        &node.children[..node.children.iter().position(settles).unwrap_or(node.children.len())]
    }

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
        let (leaf, Some(found)) = (&self.program.leaves[id], self.matches.get(&id.index())) else { return };
        for ((argument, parameter), (rust, _)) in
            arguments.iter().zip(leaf.parameters.iter()).zip(found.registered.parameters())
        {
            if let (Some(value), RustType::Int { name, least, greatest }) =
                (argument.as_constant().map(int), rust)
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

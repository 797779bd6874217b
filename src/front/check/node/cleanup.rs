//! What a `finally` may hold, and what to write in place of the rest.

use crate::base::diagnostic::{Code, Finding};
use crate::front::check::Checker;
use crate::front::ir::{Decorator, ExprKind, Node, NodeKind, Type};
use crate::front::syntax::ast;

impl Checker<'_> {
    pub(super) fn cleanup(&mut self, block: &ast::Block) -> Node {
        let cleanup = self.body(block);
        for step in &cleanup.children {
            let is_reported = step
                .exprs
                .first()
                .is_some_and(|expr| expr.ty == Type::Error || matches!(expr.kind, ExprKind::Error));
            if let Some((fault, help)) = fault(&step.kind)
                && !is_reported
            {
                let finding = Finding::new(Code::Type, step.head, format!("a cleanup cannot {fault}"));
                self.report(finding.label("it holds only actions, assignments and `send`").help(help));
            }
        }
        cleanup
    }
}

fn fault(step: &NodeKind) -> Option<(&'static str, &'static str)> {
    Some(match step {
        NodeKind::Action(_) | NodeKind::Assign(_) | NodeKind::Send(_) | NodeKind::Error => return None,
        NodeKind::Wait
        | NodeKind::WaitUntil
        | NodeKind::Repeat(_)
        | NodeKind::Retry(_)
        | NodeKind::RestartWhen
        | NodeKind::Decorator(Decorator::Timeout) => (
            "take time",
            "it ends within the tick, even during a halt: call an action that sets off what the host then finishes by itself.\n\
             A node after the `do` can take time, but it runs only if the body succeeds",
        ),
        NodeKind::Condition
        | NodeKind::Choice(_)
        | NodeKind::Match(_)
        | NodeKind::Utility
        | NodeKind::Random
        | NodeKind::On(..)
        | NodeKind::Decorator(Decorator::Cooldown) => (
            "test or choose",
            "choose a value instead, as in `x = if held then 0 else x`, or pass the condition to the action, as in `release(held)`.\n\
             To clean up after only one branch, give that branch its own `do … finally`",
        ),
        NodeKind::Call(_) | NodeKind::Parameter(_) | NodeKind::Scope(..) => (
            "run a tree",
            "a tree could take time, which a halt does not have: write its actions and assignments here",
        ),
        NodeKind::Succeed | NodeKind::Fail => (
            "give an answer",
            "a `do` answers as its body did: remove this, and the `do` too if nothing is left to clean up",
        ),
        NodeKind::Body
        | NodeKind::Composite(_)
        | NodeKind::Parallel(_)
        | NodeKind::Race
        | NodeKind::Pipeline
        | NodeKind::For { .. }
        | NodeKind::Finally
        | NodeKind::Decorator(Decorator::Invert | Decorator::Optional) => (
            "hold a block of nodes",
            "list the steps directly in the `finally`: all of them run, in order, whatever they answer",
        ),
    })
}

//! What a `finally` may hold, and what to write in place of the rest.

use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::front::check::Checker;
use crate::front::ir::{Decorator, ExprKind, Node, NodeKind, Type};
use crate::front::syntax::ast;

impl Checker<'_> {
    pub(super) fn cleanup(&mut self, syntax: &ast::Cleanup) -> Node {
        let cleanup = self.body(&syntax.block);
        if let Some(limit) = &syntax.limit {
            let (exprs, head) =
                (vec![self.expect(limit, Type::Duration)], Span { end: limit.span.end, ..syntax.span });
            return Node { kind: NodeKind::Within, exprs, span: syntax.span, head, ..cleanup };
        }
        for step in &cleanup.children {
            let is_reported = step
                .exprs
                .first()
                .is_some_and(|expr| expr.ty == Type::Error || matches!(expr.kind, ExprKind::Error));
            if let Some((fault, help)) = fault(&step.kind)
                && !is_reported
            {
                let finding = Finding::new(Code::Type, step.head, format!("a plain cleanup cannot {fault}"));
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
            "it ends within the tick, even during a halt: to give it time, write `finally within 1s { … }`",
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
             Or write `finally within 1s { … }`, which can hold any node",
        ),
        NodeKind::Call(_) | NodeKind::Parameter(_) | NodeKind::Scope(..) => (
            "run a tree",
            "a tree could take time: write its actions and assignments here, or give it time with `finally within 1s { … }`",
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
        | NodeKind::Finally { .. }
        | NodeKind::Within
        | NodeKind::Decorator(Decorator::Invert | Decorator::Optional) => (
            "hold a block of nodes",
            "list the steps directly in the `finally`: all of them run, in order, whatever they answer.\n\
             Or write `finally within 1s { … }`, which can hold any node",
        ),
    })
}

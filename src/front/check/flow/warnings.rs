//! The warnings that a node's own shape, and the facts of its children, decide.

use super::Flow;
use super::facts::{Facts, May, Opening};
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::front::ir::{Composite, Expr, ExprKind, Local, Node, NodeKind, Order, Place, Role};

impl Flow<'_> {
    pub(super) fn warn(&mut self, node: &Node, children: &[Facts], locals: &[Local]) {
        match &node.kind {
            NodeKind::Body => self.unreachable(node, children, false),
            NodeKind::Composite(composite) => self.warn_of_composite(node, *composite, children),
            NodeKind::Parallel(_) | NodeKind::Race => self.parallel_writes(node, locals),
            NodeKind::WaitUntil => self.never_changes(&node.exprs[0], locals),
            NodeKind::Choice(follows) => {
                let guards = node.exprs.iter().zip(follows).filter(|(_, follows)| **follows);
                guards.for_each(|(guard, _)| self.never_changes(guard, locals));
            }
            _ => {}
        }
    }

    fn warn_of_composite(
        &mut self,
        node: &Node,
        Composite { selects, order }: Composite,
        children: &[Facts],
    ) {
        if order != Order::Random {
            self.unreachable(node, children, selects);
        }
        for child in node.children.iter().filter(|child| selects && is_if_without_else(child)) {
            let finding = Finding::new(
                Code::IfInSelector,
                child.head,
                "when this is false, the `if` succeeds and ends the selector",
            );
            self.findings.push(
                finding.help("to go on to the next child, write `while`, or `sequence { condition; … }`"),
            );
        }
        let not_last = node.children.iter().zip(children).take(children.len() - 1);
        match (order, selects) {
            (Order::Plain, true) => self.never_preempts(node),
            (Order::Reactive, false) => {
                for (child, _) in not_last.filter(|(_, facts)| facts.success == May::Later) {
                    let message =
                        "this takes more than one tick, and starts again as soon as it has succeeded";
                    let finding = Finding::new(Code::Restarts, child.head, message)
                        .label("so the nodes after it get one tick at most");
                    self.findings.push(finding.help(
                        "a `reactive sequence` starts from its first child on every tick; write `sequence`",
                    ));
                }
            }
            (Order::Priority, _) => {
                for (child, _) in not_last.filter(|(_, facts)| {
                    facts.opening == Opening::StartsAction && facts.failure != May::Never
                }) {
                    let message = "this starts an action before it tests anything, so the children after it restart on every tick";
                    let help = "a `priority` halts the running child before an earlier one acts: \
                                guard this with `while`, or write `selector` to try each in turn";
                    self.findings.push(Finding::new(Code::Restarts, child.head, message).help(help));
                }
            }
            _ => {}
        }
    }

    fn unreachable(&mut self, node: &Node, children: &[Facts], selects: bool) {
        let blocks = |facts: &Facts| (if selects { facts.failure } else { facts.success }) == May::Never;
        let Some([blocker, unreached, ..]) =
            children.iter().position(blocks).map(|index| &node.children[index..])
        else {
            return;
        };
        if selects && is_if_without_else(blocker) {
            return;
        }
        let (label, help) = match selects {
            true => (
                "this never fails",
                "a selector goes on only after a failure: put the fallback last, or guard it with `while`",
            ),
            false => (
                "this never succeeds",
                "a sequence goes on only after a success: move this node up, or let the one before it end",
            ),
        };
        self.findings.push(
            Finding::new(Code::Unreachable, unreached.head, "this can never run")
                .also(blocker.head, label)
                .help(help),
        );
    }

    fn never_preempts(&mut self, selector: &Node) {
        let mut guarded = selector
            .children
            .iter()
            .filter(|child| matches!(&child.kind, NodeKind::Choice(follows) if follows[0]));
        if let (Some(first), Some(_)) = (guarded.next(), guarded.next()) {
            let finding = Finding::new(
                Code::NeverPreempts,
                selector.head,
                "this `selector` will not switch back to an earlier `while`",
            )
            .also(first.head, "not tested while a later child runs");
            self.findings.push(
                finding
                    .help("write `priority`, which tests the earlier guards on every tick")
                    .replace_with("priority"),
            );
        }
    }

    fn never_changes(&mut self, condition: &Expr, locals: &[Local]) {
        let local = |part: &Expr| {
            if let ExprKind::Read(Place::Local(index)) = part.kind { Some(&locals[index]) } else { None }
        };
        let may_change = |part: &Expr| {
            self.measures.varies(part) || local(part).is_some_and(|local| local.role != Role::Value)
        };
        let parameter = condition.find(&|part| local(part).is_some()).and_then(local);
        if let Some(parameter) = parameter.filter(|_| condition.find(&may_change).is_none()) {
            let name = &parameter.name;
            let finding = Finding::new(
                Code::NeverChanges,
                condition.span,
                "this condition cannot change while the tree runs",
            )
            .also(name.span, "evaluated once, on entry")
            .help(format!("to follow the argument from tick to tick, write `live {name}`"));
            self.findings.push(finding.fix(
                format!("Make `{name}` live"),
                Span { end: name.span.start, ..name.span },
                "live ",
            ));
        }
    }
}

fn is_if_without_else(node: &Node) -> bool {
    matches!(&node.kind, NodeKind::Choice(follows) if follows.last() == Some(&false) && follows.len() == node.children.len())
}

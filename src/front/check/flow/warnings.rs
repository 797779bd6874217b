//! Which warnings each kind of node can get, and those about the children of a composite.

use super::Flow;
use super::facts::{Facts, May, Opening};
use super::unreachable::blocker;
use super::writes::Settles;
use crate::base::diagnostic::{Code, Finding};
use crate::front::ir::{Composite, Local, Node, NodeKind, Order, Unmet};

impl Flow<'_> {
    pub(super) fn warn(&mut self, node: &Node, children: &[Facts], locals: &[Local]) {
        let mut blamed = None;
        match &node.kind {
            NodeKind::Body | NodeKind::Pipeline => blamed = self.unreachable(node, children, false),
            NodeKind::Composite(composite) => {
                if composite.order != Order::Random {
                    blamed = self.unreachable(node, children, composite.selects);
                }
                self.warn_of_composite(node, *composite, children);
            }
            NodeKind::Parallel(needed) => {
                let settles = Settles::parallel(*needed, children.len(), Settles::EITHER);
                self.parallel_writes(node, settles, locals);
            }
            NodeKind::Race => self.parallel_writes(node, Settles::EITHER, locals),
            NodeKind::WaitUntil | NodeKind::Choice(_) | NodeKind::RestartWhen => {
                self.never_changes(node, locals)
            }
            NodeKind::Within => {
                self.out_of_time(node, children);
                self.idle_conditions(node);
            }
            NodeKind::Retry(_) => self.needless_recovery(node, children),
            NodeKind::Action(_)
            | NodeKind::Call(_)
            | NodeKind::Parameter(_)
            | NodeKind::Scope(..)
            | NodeKind::Condition
            | NodeKind::Assign(_)
            | NodeKind::Succeed
            | NodeKind::Fail
            | NodeKind::Wait
            | NodeKind::Utility
            | NodeKind::Random
            | NodeKind::Match(_)
            | NodeKind::Decorator(_)
            | NodeKind::Finally { .. }
            | NodeKind::Repeat(_)
            | NodeKind::On(..)
            | NodeKind::Send(_)
            | NodeKind::For { .. }
            | NodeKind::Error => {}
        }
        for (index, child) in node.children.iter().enumerate() {
            if blamed != Some(index) {
                self.literal_guards(child);
            }
        }
    }

    fn warn_of_composite(
        &mut self,
        node: &Node,
        Composite { selects, order }: Composite,
        children: &[Facts],
    ) {
        if selects {
            // Shuffled, any child can have another after it.
            let followed = if order == Order::Random && children.len() > 1 {
                children.len()
            } else {
                children.len() - 1
            };
            for child in node.children.iter().take(followed) {
                self.if_in_selector(child);
            }
        }
        let not_last = node.children.iter().zip(children).take(children.len() - 1);
        match (order, selects) {
            (Order::Plain, true) => {
                let reached = blocker(children, true).map_or(children.len(), |last| last + 1);
                self.never_preempts(node, &children[..reached]);
            }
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
            (Order::Plain, false) | (Order::Reactive, true) | (Order::Random | Order::Memory, _) => {}
        }
    }

    fn idle_conditions(&mut self, cleanup: &Node) {
        for line in cleanup.children.iter().filter(|line| matches!(line.kind, NodeKind::Condition)) {
            let help = "the lines of a cleanup run whatever they answer: write `if condition { … }`, or `wait until condition`";
            self.findings
                .push(Finding::new(Code::Unused, line.head, "this condition decides nothing").help(help));
        }
    }

    fn if_in_selector(&mut self, child: &Node) {
        if let Some(choice) = ending_if(child) {
            let message = "when this is false, the `if` succeeds and ends the selector";
            let help = "to go on to the next child, write `while`, or `sequence { condition; … }`";
            self.findings.push(Finding::new(Code::IfInSelector, choice.head, message).help(help));
        }
    }
}

/// An `if` without `else` that is this child of a selector, or the last resort of a selector that is.
pub fn ending_if(child: &Node) -> Option<&Node> {
    if let NodeKind::Composite(Composite { selects: true, order }) = child.kind
        && order != Order::Random
    {
        return ending_if(child.children.last()?);
    }
    child.as_choice()?.may_end(Unmet::Succeeds).then_some(child)
}

//! `unreachable`: a child that keeps a sequence or a selector from going on.

use super::Flow;
use super::choice::{Choice, Unmet};
use super::facts::{Facts, May};
use super::guards::wrapped;
use super::warnings::ending_if;
use crate::base::diagnostic::{Code, Finding};
use crate::base::words::excerpt;
use crate::front::ir::{Composite, Expr, Node, NodeKind, Order};

/// The first child that a sequence or a selector never gets past.
pub fn blocker(children: &[Facts], selects: bool) -> Option<usize> {
    children.iter().position(|child| (if selects { child.failure } else { child.success }) == May::Never)
}

impl Flow<'_> {
    /// Gives the child that it blames.
    pub(super) fn unreachable(&mut self, node: &Node, children: &[Facts], selects: bool) -> Option<usize> {
        let index = blocker(children, selects)?;
        let [blocker, unreached, ..] = &node.children[index..] else { return None };
        if selects && ending_if(blocker).is_some() {
            return None;
        }
        let (never, help) = if selects {
            (
                "fails",
                "a selector goes on only after a failure: put the fallback last, or guard it with `while`",
            )
        } else {
            (
                "succeeds",
                "a sequence goes on only after a success: move this node up, or let the one before it end",
            )
        };
        let finding = Finding::new(Code::Unreachable, unreached.head, "this can never run");
        self.findings.push(match self.constant_test(blocker, selects) {
            None => finding.also(blocker.head, format!("this never {never}")).help(help),
            Some(test) => {
                let (text, value) = (excerpt(self.program.sources.text(test.span)), test.as_constant() != Some(0));
                let is_literal = text == value.to_string();
                let cause = if is_literal { "its condition".to_owned() } else { format!("`{text}`") };
                finding.also(blocker.head, format!("this never {never}, as {cause} is always {value}")).help(format!(
                    "`{text}` is a constant: test something that can change, such as a `condition` or a `var`.\n\
                     If it is a switch that you set by hand, write `// allow(unreachable)` above this node"
                ))
            }
        });
        Some(index)
    }

    /// The constant that a node tests first, if that is why it never fails (`selects`) or never succeeds.
    fn constant_test<'n>(&'n self, node: &'n Node, selects: bool) -> Option<&'n Expr> {
        let (test, blocks_when) = match &node.kind {
            NodeKind::Call(tree) => return self.constant_test(&self.program.trees[*tree].body, selects),
            NodeKind::Body
            | NodeKind::Composite(Composite { selects: false, order: Order::Plain | Order::Reactive }) => {
                return self.constant_test(node.children.first()?, selects);
            }
            NodeKind::Decorator(_) | NodeKind::Finally => {
                return self.constant_test(wrapped(node, &node.children)?, selects);
            }
            NodeKind::Condition => (node.exprs.first()?, Some(selects)),
            NodeKind::WaitUntil if !selects => (node.exprs.first()?, Some(false)),
            NodeKind::Choice(follows) => {
                let choice = Choice::new(node, follows);
                let blocks_when = match choice.unmet {
                    Unmet::TakesElse => None,
                    Unmet::Fails => Some(selects),
                    Unmet::Succeeds => Some(!selects),
                };
                (choice.conditions.first()?, blocks_when)
            }
            NodeKind::Action(_)
            | NodeKind::Parameter(_)
            | NodeKind::Scope(..)
            | NodeKind::Assign(_)
            | NodeKind::Succeed
            | NodeKind::Fail
            | NodeKind::Wait
            | NodeKind::WaitUntil
            | NodeKind::Composite(_)
            | NodeKind::Parallel(_)
            | NodeKind::Race
            | NodeKind::Utility
            | NodeKind::Random
            | NodeKind::Match(_)
            | NodeKind::Error => return None,
        };
        let value = test.as_constant()? != 0;
        blocks_when.is_none_or(|blocking| blocking == value).then_some(test)
    }
}

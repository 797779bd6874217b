//! A chain of `if` and `while`, and which of its branches can be taken.

use crate::front::ir::{Expr, Node, NodeKind};

#[derive(Clone, Copy)]
pub struct Choice<'a> {
    pub conditions: &'a [Expr],
    follows: &'a [bool],
    pub unmet: Unmet,
}

/// What a choice does when no condition is true.
#[derive(Clone, Copy, PartialEq)]
pub enum Unmet {
    TakesElse,
    Fails,
    Succeeds,
}

impl<'a> Choice<'a> {
    pub fn new(node: &'a Node, follows: &'a [bool]) -> Choice<'a> {
        let unmet = if node.children.len() > follows.len() {
            Unmet::TakesElse
        } else if follows.last() == Some(&true) {
            Unmet::Fails
        } else {
            Unmet::Succeeds
        };
        Choice { conditions: &node.exprs, follows, unmet }
    }

    pub fn of(node: &'a Node) -> Option<Choice<'a>> {
        let NodeKind::Choice(follows) = &node.kind else { return None };
        Some(Choice::new(node, follows))
    }

    /// The conditions of its `while` links.
    pub fn guards(self) -> impl Iterator<Item = &'a Expr> {
        self.conditions.iter().zip(self.follows).filter(|(_, follows)| **follows).map(|(guard, _)| guard)
    }

    /// Those of `branches` that no constant condition rules out. One past the conditions is for when none is true.
    pub fn open<T>(self, branches: impl IntoIterator<Item = T>) -> impl Iterator<Item = T> {
        let constant = move |link: usize| self.conditions.get(link).and_then(Expr::as_constant);
        let reached = (0..self.conditions.len()).take_while(|&link| constant(link) != Some(1)).count() + 1;
        let branches = branches.into_iter().take(reached).enumerate();
        branches.filter(move |&(link, _)| constant(link) != Some(0)).map(|(_, branch)| branch)
    }

    /// Whether it can find no condition true, and then does that.
    pub fn may_end(self, unmet: Unmet) -> bool {
        self.unmet == unmet && self.conditions.iter().all(|condition| condition.as_constant() != Some(1))
    }
}

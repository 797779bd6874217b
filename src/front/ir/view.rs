//! A node with each of its parts under its name.

use super::{Composite, Decorator, Expr, Id, Leaf, NodeKind, Place, Tree};
use crate::base::arithmetic::Word;

/// Only [`NodeKind::view`] knows where the parts stand in a node's lists. A `Child` is a [`Node`](super::Node),
/// or its index once calls are expanded.
pub enum View<'a, Child> {
    Body(&'a [Child]),
    Action {
        leaf: Id<Leaf>,
        arguments: &'a [Expr],
    },
    /// `blocks` are the `tree` arguments.
    Call {
        tree: Id<Tree>,
        arguments: &'a [Expr],
        blocks: &'a [Child],
    },
    /// It has its `argument` once expanded.
    Parameter {
        index: usize,
        argument: Option<&'a Child>,
    },
    /// A `Call` once expanded. There is a value for each local.
    Scope {
        tree: Id<Tree>,
        locals: &'a [usize],
        values: &'a [Expr],
        body: &'a Child,
    },
    Condition(&'a Expr),
    Assign {
        place: Place,
        value: &'a Expr,
    },
    Succeed,
    Fail,
    WaitForever,
    WaitFor {
        shortest: &'a Expr,
        longest: Option<&'a Expr>,
    },
    WaitUntil(&'a Expr),
    Composite(Composite, &'a [Child]),
    /// Or a `race`, which one answer of either kind decides.
    Parallel(Quorum, &'a [Child]),
    Utility {
        scores: &'a [Expr],
        margin: Option<&'a Expr>,
        arms: &'a [Child],
    },
    Random {
        weights: &'a [Expr],
        arms: &'a [Child],
    },
    Choice(Choice<'a, Child>),
    Match(Match<'a, Child>),
    Invert(&'a Child),
    Optional(&'a Child),
    Repeat {
        count: Option<&'a Expr>,
        body: &'a Child,
    },
    Retry {
        count: Option<&'a Expr>,
        body: &'a Child,
    },
    Timeout {
        time: &'a Expr,
        body: &'a Child,
    },
    Cooldown {
        time: &'a Expr,
        body: &'a Child,
    },
    Finally {
        body: &'a Child,
        cleanup: &'a Child,
    },
    Error,
}

/// How many children decide a `parallel`, in either way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Quorum {
    pub to_succeed: usize,
    pub to_fail: usize,
}

/// A chain of `while` and `if`. Each link is the `else` of the one before.
pub struct Choice<'a, Child> {
    follows: &'a [bool],
    conditions: &'a [Expr],
    arms: &'a [Child],
    pub otherwise: Option<&'a Child>,
}

pub struct Link<'a, Child> {
    /// It is a `while`.
    pub follows: bool,
    pub condition: &'a Expr,
    pub arm: &'a Child,
}

pub struct Match<'a, Child> {
    pub subject: &'a Expr,
    pub margin: Option<&'a Expr>,
    /// Each arm's values, or nothing for `_`.
    pub patterns: &'a [Option<Vec<Word>>],
    pub arms: &'a [Child],
}

impl<'a, Child> Choice<'a, Child> {
    /// Nothing for the `else`.
    pub fn link(&self, index: usize) -> Option<Link<'a, Child>> {
        let condition = self.conditions.get(index)?;
        Some(Link { follows: self.follows[index], condition, arm: &self.arms[index] })
    }

    pub fn links(&self) -> impl Iterator<Item = Link<'a, Child>> {
        (0..).map_while(|index| self.link(index))
    }

    pub fn has_while(&self) -> bool {
        self.follows.contains(&true)
    }

    /// With no link taken, it fails after a `while`, and succeeds after an `if`.
    pub fn ends_with_while(&self) -> bool {
        self.follows.last() == Some(&true)
    }
}

impl NodeKind {
    pub fn view<'a, Child>(&'a self, exprs: &'a [Expr], children: &'a [Child]) -> View<'a, Child> {
        match self {
            NodeKind::Body => View::Body(children),
            &NodeKind::Action(leaf) => View::Action { leaf, arguments: exprs },
            &NodeKind::Call(tree) => View::Call { tree, arguments: exprs, blocks: children },
            &NodeKind::Parameter(index) => View::Parameter { index, argument: children.first() },
            NodeKind::Scope(tree, locals) => {
                View::Scope { tree: *tree, locals, values: exprs, body: &children[0] }
            }
            NodeKind::Condition => View::Condition(&exprs[0]),
            &NodeKind::Assign(place) => View::Assign { place, value: &exprs[0] },
            NodeKind::Succeed => View::Succeed,
            NodeKind::Fail => View::Fail,
            NodeKind::Wait => match exprs.first() {
                Some(shortest) => View::WaitFor { shortest, longest: exprs.get(1) },
                None => View::WaitForever,
            },
            NodeKind::WaitUntil => View::WaitUntil(&exprs[0]),
            &NodeKind::Composite(composite) => View::Composite(composite, children),
            &NodeKind::Parallel(to_succeed) => {
                View::Parallel(Quorum { to_succeed, to_fail: children.len() - to_succeed + 1 }, children)
            }
            NodeKind::Race => View::Parallel(Quorum { to_succeed: 1, to_fail: 1 }, children),
            NodeKind::Utility => {
                let (scores, margin) = exprs.split_at(children.len());
                View::Utility { scores, margin: margin.first(), arms: children }
            }
            NodeKind::Random => View::Random { weights: exprs, arms: children },
            NodeKind::Choice(follows) => {
                let (arms, otherwise) = children.split_at(follows.len());
                View::Choice(Choice { follows, conditions: exprs, arms, otherwise: otherwise.first() })
            }
            NodeKind::Match(patterns) => {
                View::Match(Match { subject: &exprs[0], margin: exprs.get(1), patterns, arms: children })
            }
            NodeKind::Decorator(decorator) => {
                let body = &children[0];
                match decorator {
                    Decorator::Invert => View::Invert(body),
                    Decorator::Optional => View::Optional(body),
                    Decorator::Repeat => View::Repeat { count: exprs.first(), body },
                    Decorator::Retry => View::Retry { count: exprs.first(), body },
                    Decorator::Timeout => View::Timeout { time: &exprs[0], body },
                    Decorator::Cooldown => View::Cooldown { time: &exprs[0], body },
                }
            }
            NodeKind::Finally => View::Finally { body: &children[0], cleanup: &children[1] },
            NodeKind::Error => View::Error,
        }
    }
}

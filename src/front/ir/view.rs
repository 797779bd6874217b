//! A node with each of its parts under its name.

use super::{Composite, Decorator, Event, Expr, Id, Leaf, NodeKind, Pace, Place, Tree};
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
    Rounds(Rounds<'a, Child>),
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
        is_slow: bool,
    },
    /// The `cleanup` of a `Finally`, if it is slow.
    Within {
        limit: &'a Expr,
        lines: &'a [Child],
    },
    Pipeline(&'a [Child]),
    RestartWhen {
        condition: &'a Expr,
        body: &'a Child,
    },
    On {
        event: Id<Event>,
        names: &'a [Option<usize>],
        body: &'a Child,
    },
    Send {
        event: Id<Event>,
        arguments: &'a [Expr],
    },
    For {
        element: usize,
        remembers: bool,
        list: &'a Expr,
        body: &'a Child,
    },
    Error,
}

/// `repeat` or `retry`.
pub struct Rounds<'a, Child> {
    /// It goes on after a failure, not after a success.
    pub retries: bool,
    pub pace: Pace,
    pub count: Option<&'a Expr>,
    pub body: &'a Child,
    pub recovery: Option<&'a Child>,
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

/// What a [`Choice`] does when no condition is true.
#[derive(Clone, Copy, PartialEq)]
pub enum Unmet {
    TakesElse,
    Fails,
    Succeeds,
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

    pub fn links(&self) -> impl Iterator<Item = Link<'a, Child>> + use<'a, Child> {
        let parts = self.follows.iter().zip(self.conditions).zip(self.arms);
        parts.map(|((&follows, condition), arm)| Link { follows, condition, arm })
    }

    pub fn has_while(&self) -> bool {
        self.follows.contains(&true)
    }

    pub fn unmet(&self) -> Unmet {
        if self.otherwise.is_some() {
            Unmet::TakesElse
        } else if self.follows.last() == Some(&true) {
            Unmet::Fails
        } else {
            Unmet::Succeeds
        }
    }

    /// Whether no condition is a constant that is true.
    pub fn may_be_unmet(&self) -> bool {
        self.conditions.iter().all(|condition| condition.as_constant() != Some(1))
    }

    /// Whether it can find no condition true, and then does that.
    pub fn may_end(&self, unmet: Unmet) -> bool {
        self.unmet() == unmet && self.may_be_unmet()
    }

    /// The places of the blocks that no constant condition rules out.
    pub fn open(&self) -> impl Iterator<Item = usize> + use<'a, Child> {
        let conditions = self.conditions;
        let constant = move |place: usize| conditions.get(place).and_then(Expr::as_constant);
        let blocks = self.arms.len() + usize::from(self.otherwise.is_some());
        let reached =
            (0..blocks).position(|place| constant(place) == Some(1)).map_or(blocks, |last| last + 1);
        (0..reached).filter(move |&place| constant(place) != Some(0))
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
                    Decorator::Timeout => View::Timeout { time: &exprs[0], body },
                    Decorator::Cooldown => View::Cooldown { time: &exprs[0], body },
                }
            }
            &NodeKind::Finally { is_slow } => {
                View::Finally { body: &children[0], cleanup: &children[1], is_slow }
            }
            NodeKind::Within => View::Within { limit: &exprs[0], lines: children },
            &NodeKind::Repeat(pace) | &NodeKind::Retry(pace) => View::Rounds(Rounds {
                retries: matches!(self, NodeKind::Retry(_)),
                pace,
                count: exprs.first(),
                body: &children[0],
                recovery: children.get(1),
            }),
            NodeKind::Pipeline => View::Pipeline(children),
            NodeKind::RestartWhen => View::RestartWhen { condition: &exprs[0], body: &children[0] },
            NodeKind::On(event, names) => View::On { event: *event, names, body: &children[0] },
            &NodeKind::Send(event) => View::Send { event, arguments: exprs },
            &NodeKind::For { element, remembers } => {
                View::For { element, remembers, list: &exprs[0], body: &children[0] }
            }
            NodeKind::Error => View::Error,
        }
    }
}

//! What a node may answer. Every "may" errs toward yes, so that a warning built on a "no" is true.

use super::choice::{Choice, Unmet};
use crate::base::arithmetic::{float, int};
use crate::front::ir::{Composite, Decorator, Expr, Node, NodeKind, Order};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Facts {
    pub success: May,
    pub failure: May,
    pub may_run: bool,
    pub opening: Opening,
    /// The whole of it is under a `while` that can change, and it fails when that is false.
    pub is_guarded: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum May {
    Never,
    /// Not on the tick at which the node is entered.
    Later,
    AtOnce,
}

/// The first thing that a node does on entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Opening {
    StartsAction,
    /// It only assigns, and succeeds.
    Nothing,
    Other,
}

impl Facts {
    pub const UNKNOWN: Facts = Facts { success: May::AtOnce, failure: May::AtOnce, ..Facts::RUNS };
    const NEVER: Facts = Facts {
        success: May::Never,
        failure: May::Never,
        may_run: false,
        opening: Opening::Other,
        is_guarded: false,
    };
    const RUNS: Facts = Facts { may_run: true, ..Facts::NEVER };
    pub const SUCCEEDS: Facts = Facts { success: May::AtOnce, ..Facts::NEVER };
    const FAILS: Facts = Facts { failure: May::AtOnce, ..Facts::NEVER };

    /// Of any node but a call or a `tree` parameter, given those of its children. `is_guarded` is left to the caller.
    pub fn of(node: &Node, children: &[Facts]) -> Facts {
        let any_child = || children.iter().copied().fold(Facts::NEVER, Facts::or);
        let first = children.first().copied().unwrap_or(Facts::UNKNOWN);
        let argument = node.exprs.first();
        let mut constants = node.exprs.iter().map(Expr::as_constant);
        match &node.kind {
            NodeKind::Action(_) => Facts { opening: Opening::StartsAction, ..Facts::UNKNOWN },
            NodeKind::Assign(_) | NodeKind::Succeed => Facts { opening: Opening::Nothing, ..Facts::SUCCEEDS },
            NodeKind::Fail => Facts::FAILS,
            NodeKind::Condition => tested(argument, Facts::FAILS),
            NodeKind::WaitUntil => tested(argument, Facts::RUNS),
            NodeKind::Wait => waiting(&node.exprs),
            NodeKind::Body => in_turn(children.iter().copied()),
            NodeKind::Composite(Composite { selects, order }) => composite(*selects, *order, children),
            NodeKind::Utility => composite(true, Order::Random, children),
            NodeKind::Parallel(needed) => Facts {
                success: nth_best(children, *needed, |child| child.success),
                failure: nth_best(children, children.len() - needed + 1, |child| child.failure),
                opening: only_action(first.opening),
                ..any_child()
            },
            NodeKind::Race => Facts { opening: only_action(first.opening), ..any_child() },
            NodeKind::Random if constants.any(|weight| weight.is_some_and(|weight| float(weight) > 0.0)) => {
                any_child()
            }
            NodeKind::Random => any_child().or(Facts::FAILS),
            NodeKind::Match(_) => any_child(),
            NodeKind::Choice(follows) => {
                let choice = Choice::new(node, follows);
                let unmet = match choice.unmet {
                    Unmet::TakesElse => None,
                    Unmet::Fails => Some(Facts::FAILS),
                    Unmet::Succeeds => Some(Facts::SUCCEEDS),
                };
                choice.open(children.iter().copied().chain(unmet)).fold(Facts::NEVER, Facts::or)
            }
            NodeKind::Decorator(decorator) => decorated(*decorator, argument, first),
            NodeKind::Finally => Facts { opening: only_action(first.opening), ..first },
            NodeKind::Call(_) | NodeKind::Parameter(_) | NodeKind::Scope(..) | NodeKind::Error => {
                Facts::UNKNOWN
            }
        }
    }

    fn or(self, other: Facts) -> Facts {
        Facts {
            success: self.success.max(other.success),
            failure: self.failure.max(other.failure),
            may_run: self.may_run || other.may_run,
            ..Facts::NEVER
        }
    }

    pub fn inverted(self) -> Facts {
        Facts { success: self.failure, failure: self.success, opening: only_action(self.opening), ..self }
    }
}

fn only_action(opening: Opening) -> Opening {
    if opening == Opening::StartsAction { opening } else { Opening::Other }
}

fn tested(condition: Option<&Expr>, when_false: Facts) -> Facts {
    match condition.and_then(Expr::as_constant) {
        Some(0) => when_false,
        Some(_) => Facts::SUCCEEDS,
        None => Facts::SUCCEEDS.or(when_false),
    }
}

fn waiting(times: &[Expr]) -> Facts {
    let all_are =
        |test: fn(i64) -> bool| times.iter().all(|time| time.as_constant().map(int).is_some_and(test));
    if times.is_empty() {
        Facts::RUNS
    } else if all_are(|time| time > 0) {
        Facts { success: May::Later, ..Facts::RUNS }
    } else if all_are(|time| time <= 0) {
        Facts::SUCCEEDS
    } else {
        Facts::SUCCEEDS.or(Facts::RUNS)
    }
}

/// A sequence of these.
fn in_turn(children: impl Iterator<Item = Facts>) -> Facts {
    children.fold(Facts { opening: Opening::Nothing, ..Facts::SUCCEEDS }, |before, next| Facts {
        success: before.success.min(next.success),
        failure: before.failure.max(before.success.min(next.failure)),
        may_run: before.may_run || before.success != May::Never && next.may_run,
        opening: if before.opening == Opening::Nothing { next.opening } else { before.opening },
        is_guarded: false,
    })
}

/// A selector is a sequence with every answer swapped.
fn composite(selects: bool, order: Order, children: &[Facts]) -> Facts {
    let swap = |facts: Facts| if selects { facts.inverted() } else { facts };
    let children = children.iter().copied().map(swap);
    let facts = in_turn(children.clone());
    if order != Order::Random {
        return swap(facts);
    }
    let all_act = children.clone().all(|child| child.opening == Opening::StartsAction);
    let opening = if all_act { Opening::StartsAction } else { Opening::Other };
    swap(Facts { success: facts.success, opening, ..children.fold(Facts::NEVER, Facts::or) })
}

/// How soon `count` of the children can all have given an answer.
fn nth_best(children: &[Facts], count: usize, answer: impl Fn(&Facts) -> May) -> May {
    let enough = |&least: &May| children.iter().filter(|child| answer(child) >= least).count() >= count;
    [May::AtOnce, May::Later].into_iter().find(enough).unwrap_or(May::Never)
}

fn decorated(decorator: Decorator, argument: Option<&Expr>, body: Facts) -> Facts {
    let opening = only_action(body.opening);
    match decorator {
        Decorator::Invert => body.inverted(),
        Decorator::Optional => {
            Facts { success: body.success.max(body.failure), failure: May::Never, opening, ..body }
        }
        Decorator::Retry => decorated(Decorator::Repeat, argument, body.inverted()).inverted(),
        Decorator::Repeat => match argument.map(|count| count.as_constant().map(int)) {
            None => Facts { success: May::Never, may_run: true, opening, ..body },
            Some(None) => body.or(Facts::SUCCEEDS).or(Facts::RUNS),
            Some(Some(..=0)) => Facts::SUCCEEDS,
            Some(Some(1)) => body,
            Some(Some(_)) => Facts { success: body.success.min(May::Later), may_run: true, opening, ..body },
        },
        Decorator::Timeout if body.may_run => {
            Facts { failure: body.failure.max(May::Later), opening, ..body }
        }
        Decorator::Timeout => body,
        Decorator::Cooldown => body.or(Facts::FAILS),
    }
}

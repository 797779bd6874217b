//! What a node may answer. Every "may" errs toward yes, so that a warning built on a "no" is true.

use crate::base::arithmetic::{float, int};
use crate::front::ir::{Composite, Expr, ExprKind, Node, Order, Pace, Rounds, Unmet, View};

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
        let opening_of_first = || only_action(children.first().map_or(Opening::Other, |first| first.opening));
        match node.view_with(children) {
            View::Action { .. } => Facts { opening: Opening::StartsAction, ..Facts::UNKNOWN },
            View::Assign { .. } | View::Send { .. } | View::Succeed => {
                Facts { opening: Opening::Nothing, ..Facts::SUCCEEDS }
            }
            View::Fail => Facts::FAILS,
            View::Condition(condition) => tested(condition, Facts::FAILS),
            View::WaitUntil(condition) => tested(condition, Facts::RUNS),
            View::WaitForever => Facts::RUNS,
            View::WaitFor { shortest, longest } => waiting([shortest, longest.unwrap_or(shortest)]),
            View::Body(children) | View::Pipeline(children) => in_turn(children.iter().copied()),
            View::Composite(Composite { selects, order }, children) => composite(selects, order, children),
            View::Utility { arms, .. } => composite(true, Order::Random, arms),
            View::Parallel(quorum, children) => Facts {
                success: nth_best(children, quorum.to_succeed, |child| child.success),
                failure: nth_best(children, quorum.to_fail, |child| child.failure),
                opening: opening_of_first(),
                ..any_child()
            },
            View::Random { weights, .. }
                if weights.iter().filter_map(Expr::as_constant).any(|it| float(it) > 0.0) =>
            {
                any_child()
            }
            View::Random { .. } => any_child().or(Facts::FAILS),
            View::Match(_) => any_child(),
            View::Choice(choice) => {
                let unmet = match choice.unmet() {
                    Unmet::Fails if choice.may_be_unmet() => Facts::FAILS,
                    Unmet::Succeeds if choice.may_be_unmet() => Facts::SUCCEEDS,
                    Unmet::Fails | Unmet::Succeeds | Unmet::TakesElse => Facts::NEVER,
                };
                choice.open().map(|place| children[place]).fold(unmet, Facts::or)
            }
            View::Invert(body) => body.inverted(),
            View::Optional(body) => body.optional(),
            View::Rounds(rounds) if rounds.retries => retried(&rounds),
            View::Rounds(rounds) => repeated(&rounds, *rounds.body),
            View::For { list, body, .. } if has_elements(list) => body.or(Facts::NEVER),
            View::For { body, .. } => body.or(Facts::SUCCEEDS),
            View::Timeout { body, .. } => body.timed(),
            View::Within { lines, .. } => in_turn(lines.iter().map(|line| line.optional())).timed(),
            View::Cooldown { body, .. } | View::On { body, .. } => body.or(Facts::FAILS),
            View::Finally { body, cleanup, is_slow: true } => {
                let soonest = cleanup.success.max(May::Later);
                Facts {
                    success: body.success.min(soonest),
                    failure: body.failure.min(soonest),
                    may_run: body.may_run || cleanup.may_run,
                    opening: only_action(body.opening),
                    ..*body
                }
            }
            View::Finally { body, .. } | View::RestartWhen { body, .. } => {
                Facts { opening: only_action(body.opening), ..*body }
            }
            View::Call { .. } | View::Parameter { .. } | View::Scope { .. } | View::Error => Facts::UNKNOWN,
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

    pub fn optional(self) -> Facts {
        let success = self.success.max(self.failure);
        Facts { success, failure: May::Never, opening: only_action(self.opening), ..self }
    }

    /// Even an assignment can run out of time, while it waits for another branch to stop.
    fn timed(self) -> Facts {
        let opening = if self.may_run { only_action(self.opening) } else { self.opening };
        Facts { failure: self.failure.max(May::Later), opening, ..self }
    }

    pub fn inverted(self) -> Facts {
        Facts { success: self.failure, failure: self.success, opening: only_action(self.opening), ..self }
    }
}

fn only_action(opening: Opening) -> Opening {
    if opening == Opening::StartsAction { opening } else { Opening::Other }
}

fn tested(condition: &Expr, when_false: Facts) -> Facts {
    match condition.as_constant() {
        Some(0) => when_false,
        Some(_) => Facts::SUCCEEDS,
        None => Facts::SUCCEEDS.or(when_false),
    }
}

fn waiting(times: [&Expr; 2]) -> Facts {
    let all_are =
        |test: fn(i64) -> bool| times.iter().all(|time| time.as_constant().map(int).is_some_and(test));
    if all_are(|time| time > 0) {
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
    if !matches!(order, Order::Random | Order::Memory) {
        return swap(facts);
    }
    let all_act = children.clone().all(|child| child.opening == Opening::StartsAction);
    let opening = if all_act { Opening::StartsAction } else { Opening::Other };
    let success = match children.clone().next_back() {
        // It may be entered at its last child.
        Some(last) if order == Order::Memory && facts.success != May::Never => last.success,
        _ => facts.success,
    };
    swap(Facts { success, opening, ..children.fold(Facts::NEVER, Facts::or) })
}

/// How soon `count` of the children can all have given an answer.
fn nth_best(children: &[Facts], count: usize, answer: impl Fn(&Facts) -> May) -> May {
    let enough = |&least: &May| children.iter().filter(|child| answer(child) >= least).count() >= count;
    [May::AtOnce, May::Later].into_iter().find(enough).unwrap_or(May::Never)
}

/// The first list is the empty one.
fn has_elements(list: &Expr) -> bool {
    matches!(list.kind, ExprKind::List | ExprKind::Constant(1..))
}

fn retried(rounds: &Rounds<Facts>) -> Facts {
    let facts = repeated(rounds, rounds.body.inverted()).inverted();
    let Some(recovery) = rounds.recovery else { return facts };
    Facts {
        failure: facts.failure.max(rounds.body.failure.min(recovery.failure)),
        may_run: facts.may_run || recovery.may_run,
        ..facts
    }
}

fn repeated(rounds: &Rounds<Facts>, body: Facts) -> Facts {
    let opening = only_action(body.opening);
    match rounds.count.map(|count| count.as_constant().map(int)) {
        None => Facts { success: May::Never, may_run: true, opening, ..body },
        Some(None) => body.or(Facts::SUCCEEDS).or(Facts::RUNS),
        Some(Some(..=0)) => Facts::SUCCEEDS,
        Some(Some(1)) => body,
        Some(Some(_)) if rounds.pace == Pace::AtOnce => Facts { opening, ..body },
        Some(Some(_)) => Facts { success: body.success.min(May::Later), may_run: true, opening, ..body },
    }
}

//! What a node does to variables as it begins, and what its cleanups do to them.

use std::collections::BTreeMap;

use crate::base::source::Span;
use crate::front::check::flow::facts::{Facts, May};
use crate::front::ir::{Composite, Node, Quorum, Unmet, Use, View};

/// Each with the first step that has it. Variables are numbered by whoever walks the tree.
pub type Uses = BTreeMap<Use<usize>, Span>;

#[derive(Clone)]
pub struct Effects {
    pub facts: Facts,
    /// Of the cleanups that a halt can set off.
    pub cleanups: Uses,
    /// Of the assignments that it can make in its first tick.
    pub at_once: Uses,
    /// If it can answer so in its first tick without starting an action: of the assignments on the way.
    pub idle_success: Option<Uses>,
    pub idle_failure: Option<Uses>,
}

impl Effects {
    pub const UNKNOWN: Effects = Effects {
        facts: Facts::UNKNOWN,
        cleanups: Uses::new(),
        at_once: Uses::new(),
        idle_success: None,
        idle_failure: None,
    };

    pub fn assigning(uses: Uses) -> Effects {
        Effects {
            facts: Facts::SUCCEEDS,
            at_once: uses.clone(),
            idle_success: Some(uses),
            ..Effects::UNKNOWN
        }
    }

    /// Of any node but an action, an assignment, a call or a `tree` parameter, given those of its children.
    pub fn of(node: &Node, mut children: Vec<Effects>) -> Effects {
        let facts = Facts::of(node, &children.iter().map(|child| child.facts).collect::<Vec<_>>());
        let places: Vec<usize> = (0..children.len()).collect();
        let mut take = |place: usize| std::mem::replace(&mut children[place], Effects::UNKNOWN);
        let mut effects = match node.view_with(&places) {
            View::Composite(Composite { selects: true, .. }, _) | View::Utility { .. } => {
                Effects::in_turn(children.into_iter().map(Effects::inverted)).inverted()
            }
            View::Body(_)
            | View::Composite(..)
            | View::Pipeline(_)
            | View::Timeout { .. }
            | View::RestartWhen { .. } => Effects::in_turn(children),
            View::Parallel(Quorum { to_succeed: 1, to_fail: 1 }, _)
            | View::Random { .. }
            | View::Match(_) => any_of(children),
            View::Parallel(quorum, _) => Effects::side_by_side(quorum.to_succeed, children),
            View::Choice(choice) => {
                let unmet = match choice.unmet() {
                    Unmet::Fails if choice.may_be_unmet() => Some(succeeding().inverted()),
                    Unmet::Succeeds if choice.may_be_unmet() => Some(succeeding()),
                    Unmet::Fails | Unmet::Succeeds | Unmet::TakesElse => None,
                };
                any_of(choice.open().map(take).chain(unmet))
            }
            View::Invert(_) => any_of(children).inverted(),
            View::Optional(_) => any_of(children).optional(),
            View::Cooldown { .. } | View::On { .. } => {
                any_of(children.into_iter().chain([succeeding().inverted()]))
            }
            View::For { .. } => any_of(children.into_iter().chain([succeeding()])),
            View::Rounds(rounds) => {
                let (body, recovery) = (take(*rounds.body), rounds.recovery.map(|&it| take(it).cleanups));
                Effects { cleanups: union(body.cleanups, recovery.unwrap_or_default()), ..body }
            }
            View::Within { .. } => Effects::in_turn(children.into_iter().map(Effects::optional)),
            View::Finally { body, cleanup, .. } => {
                let (body, cleanup) = (take(*body), take(*cleanup));
                let then_cleanup = |idle: Option<Uses>| Some(union(idle?, cleanup.idle_success.clone()?));
                let ends_at_once = facts.success == May::AtOnce || facts.failure == May::AtOnce;
                Effects {
                    idle_success: then_cleanup(body.idle_success),
                    idle_failure: then_cleanup(body.idle_failure),
                    at_once: if ends_at_once { union(body.at_once, cleanup.at_once) } else { body.at_once },
                    ..body
                }
            }
            View::Condition(_)
            | View::Send { .. }
            | View::Succeed
            | View::Fail
            | View::WaitForever
            | View::WaitFor { .. }
            | View::WaitUntil(_) => any_of([succeeding(), succeeding().inverted()]),
            View::Action { .. }
            | View::Assign { .. }
            | View::Call { .. }
            | View::Parameter { .. }
            | View::Scope { .. }
            | View::Error => Effects::UNKNOWN,
        };
        effects.facts = facts;
        effects.idle_success.take_if(|_| facts.success != May::AtOnce);
        effects.idle_failure.take_if(|_| facts.failure != May::AtOnce);
        effects
    }

    /// A sequence of these. Its facts are left to the caller.
    pub fn in_turn(children: impl IntoIterator<Item = Effects>) -> Effects {
        let mut all = succeeding();
        // The assignments since the last child that can fail, which a later failure would follow.
        let (mut pending, mut is_first_tick) = (Uses::new(), true);
        for child in children {
            all.cleanups = union(all.cleanups, child.cleanups);
            if is_first_tick {
                all.at_once = union(all.at_once, child.at_once);
            }
            is_first_tick &= child.facts.success == May::AtOnce;
            let Some(so_far) = all.idle_success else { continue };
            if let Some(failure) = child.idle_failure {
                all.idle_failure =
                    either(all.idle_failure, Some(union(std::mem::take(&mut pending), failure)));
            }
            pending = union(pending, child.idle_success.clone().unwrap_or_default());
            all.idle_success = child.idle_success.map(|success| union(so_far, success));
        }
        all
    }

    /// A `parallel` of these. Its facts are left to the caller.
    fn side_by_side(needed: usize, mut children: Vec<Effects>) -> Effects {
        let mut at_once = Uses::new();
        for child in &mut children {
            at_once = union(at_once, std::mem::take(&mut child.at_once));
        }
        let effects = if needed == children.len() {
            Effects::in_turn(children)
        } else if needed == 1 {
            Effects::in_turn(children.into_iter().map(Effects::inverted)).inverted()
        } else {
            Effects { idle_success: None, idle_failure: None, ..any_of(children) }
        };
        Effects { at_once, ..effects }
    }

    fn inverted(self) -> Effects {
        let (idle_success, idle_failure) = (self.idle_failure, self.idle_success);
        Effects { facts: self.facts.inverted(), idle_success, idle_failure, ..self }
    }

    fn optional(self) -> Effects {
        let idle_success = either(self.idle_success, self.idle_failure);
        Effects { facts: self.facts.optional(), idle_success, idle_failure: None, ..self }
    }

    pub fn lists_mut(&mut self) -> impl Iterator<Item = &mut Uses> {
        [&mut self.cleanups, &mut self.at_once]
            .into_iter()
            .chain(&mut self.idle_success)
            .chain(&mut self.idle_failure)
    }
}

fn succeeding() -> Effects {
    Effects::assigning(Uses::new())
}

fn any_of(children: impl IntoIterator<Item = Effects>) -> Effects {
    children.into_iter().fold(Effects::UNKNOWN, |all, child| Effects {
        facts: Facts::UNKNOWN,
        cleanups: union(all.cleanups, child.cleanups),
        at_once: union(all.at_once, child.at_once),
        idle_success: either(all.idle_success, child.idle_success),
        idle_failure: either(all.idle_failure, child.idle_failure),
    })
}

fn either(one: Option<Uses>, other: Option<Uses>) -> Option<Uses> {
    one.into_iter().chain(other).reduce(union)
}

pub fn union(mut first: Uses, second: Uses) -> Uses {
    if first.is_empty() {
        return second;
    }
    for (used, span) in second {
        first.entry(used).or_insert(span);
    }
    first
}

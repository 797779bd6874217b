//! Holds the calls of a step against its list of events.

use super::by_arguments::{Wanted, fits};
use super::script::Event;
use crate::base::limits;
use crate::front::ir::{Id, Leaf, Phase};

/// One of the list, with its arguments worked out.
pub enum Listed {
    /// `..`
    AnyNumber,
    Call {
        phase: Option<Phase>,
        action: Id<Leaf>,
        arguments: Option<Vec<Wanted>>,
    },
}

impl Listed {
    /// `..` is no one call.
    pub fn is(&self, actual: &Event) -> bool {
        let Listed::Call { phase, action, arguments } = self else { return false };
        *action == actual.action
            && phase.map_or(actual.phase != Phase::Halt, |phase| phase == actual.phase)
            && arguments.as_ref().is_none_or(|wanted| fits(wanted, &actual.arguments))
    }
}

/// Where the two part: a place in the list, and one among the calls. Either may be the end.
#[derive(Clone, Copy)]
pub struct Parting {
    pub listed: usize,
    /// Nothing after a `..`, where no one call is to blame.
    pub actual: Option<usize>,
}

/// After a `..`, each of the list may have to be held against each call.
pub fn most_calls(listed: &[Listed]) -> usize {
    let loose = listed.iter().skip_while(|it| !matches!(it, Listed::AnyNumber)).count();
    limits::STEP_EVENTS.min(limits::TEST_WORK as usize / loose.max(1))
}

/// Nothing if they agree.
pub fn parting(listed: &[Listed], actual: &[Event]) -> Option<Parting> {
    let agreeing =
        |run: &[Listed], calls: &[Event]| run.iter().zip(calls).take_while(|(it, call)| it.is(call)).count();
    let mut runs = listed.split(|it| matches!(it, Listed::AnyNumber));
    let first = runs.next().unwrap_or_default();
    let agreed = agreeing(first, actual);
    if agreed < first.len() || first.len() == listed.len() && agreed < actual.len() {
        return Some(Parting { listed: agreed, actual: Some(agreed) });
    }
    // Each run between two `..` is best found as early as can be. The last must end with the calls.
    let (mut place, mut rest) = (first.len() + 1, &actual[agreed..]);
    for run in runs {
        let earliest =
            if place + run.len() == listed.len() { rest.len().saturating_sub(run.len()) } else { 0 };
        let mut longest = 0;
        let found = (earliest..=rest.len()).find(|&start| {
            longest = longest.max(agreeing(run, &rest[start..]));
            longest == run.len()
        });
        let Some(start) = found else { return Some(Parting { listed: place + longest, actual: None }) };
        (place, rest) = (place + run.len() + 1, &rest[start + run.len()..]);
    }
    None
}

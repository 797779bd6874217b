//! Which members can win, given bounds on the rules' strengths.

use super::degrees::{Degrees, STRAIGHT_SLACK};
use crate::base::arithmetic::{Word, int};
use crate::base::fuzzy::Candidate;
use crate::tools::prove::symbolic::set::key_float;
use crate::tools::prove::symbolic::{Key, Set};

/// The least and the greatest strength of one candidate.
fn sum(rules: &[usize], strengths: &[Degrees]) -> (f64, f64) {
    let firing = rules.iter().map(|&rule| strengths[rule]).filter(|strength| strength.may_be_more);
    let (low, high, count) =
        firing.fold((0.0, 0.0, 0.0), |sum, it| (sum.0 + it.low, sum.1 + it.high, sum.2 + 1.0));
    if rules.len() == 1 {
        return (low, high);
    }
    let slack = STRAIGHT_SLACK * count * count;
    ((low - slack).max(0.0), high + slack)
}

/// The same of an outcome, or of whichever is strongest.
pub fn backing(candidates: &[Candidate], strengths: &[Degrees], outcome: Option<Word>) -> (f64, f64) {
    let own = candidates.iter().filter(|(own, _)| outcome.is_none_or(|outcome| *own == outcome));
    own.map(|(_, rules)| sum(rules, strengths)).fold((0.0, 0.0), |a, b| (b.0.max(a.0), b.1.max(a.1)))
}

/// `holding` is empty, or the held outcome and the margin.
pub fn winners(candidates: &[Candidate], strengths: &[Degrees], holding: &[Set]) -> Set {
    let to_beat = backing(candidates, strengths, None).0;
    let may_win = |(_, rules): &&Candidate| {
        rules.iter().any(|&rule| strengths[rule].may_be_more)
            && sum(rules, strengths).1 + STRAIGHT_SLACK >= to_beat
    };
    let winners =
        Set::of(candidates.iter().filter(may_win).map(|&(outcome, _)| (int(outcome), int(outcome))));
    let [held, margin] = holding else { return winners };
    let (Some(key), Some(margin)) = (held.single(), margin.single().map(key_float).filter(|it| !it.is_nan()))
    else {
        return winners.or(held);
    };
    let (least, most) = backing(candidates, strengths, Some(key as Word));
    let rules = || candidates.iter().filter(|(own, _)| int(*own) == key).flat_map(|(_, rules)| rules);
    let may_fade = rules().all(|&rule| strengths[rule].may_be_zero);
    let may_take_over = |&winner: &Key| {
        let lead = backing(candidates, strengths, Some(winner as Word)).1 - least;
        winner == key || may_fade || lead + STRAIGHT_SLACK > margin
    };
    let may_stay =
        rules().any(|&rule| strengths[rule].may_be_more) && to_beat - most - STRAIGHT_SLACK <= margin;
    Set::of(winners.keys().filter(may_take_over).chain(may_stay.then_some(key)).map(|key| (key, key)))
}

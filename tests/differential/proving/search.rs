//! Tries every tick from every state of the reference interpreter, breadth first.

use std::collections::HashSet;
use std::time::Duration;

use super::case::{Case, Claim};
use crate::ast::Role;
use crate::reference::state::Rewindable;
use crate::script::Player;
use crate::world::dictated::{Dictated, Odometer};
use crate::world::{World, event_parameters};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Found {
    /// The fewest ticks that break the claim, or that show a `possibly`.
    Run(u64),
    Nothing,
    /// No first tick meets the assumptions.
    NoStart,
    /// There is no run of at most so many ticks. Longer ones were not all tried.
    NothingUpTo(u64),
}

/// It tries at most `budget` ticks in all, and so keeps no more states than that.
pub fn search(case: &Case, claim: &Claim, most_ticks: u64, mut budget: usize) -> Found {
    let (odometer, mut world) = (Odometer::default(), World::new(0));
    let mut runner = Rewindable::new(&case.program, &odometer, case.reads_clock);
    // Each state goes with the time for which a `whenever` has waited.
    let (mut seen, mut frontier) = (HashSet::new(), vec![(runner.state(), None)]);
    for ticks in 1..=most_ticks {
        for (state, waited) in std::mem::take(&mut frontier) {
            loop {
                if budget == 0 {
                    return Found::NothingUpTo(ticks - 1);
                }
                budget -= 1;
                runner.go_back_to(&state);
                let step = any_tick(case, &mut runner, &mut world, &odometer);
                let mut is_true = |condition| runner.is_true(&mut world, condition);
                if case.assumptions.iter().all(&mut is_true) {
                    let waited = waited.map(|waited| waited + step);
                    let waited = match claim {
                        Claim::Always(condition) if !is_true(condition) => return Found::Run(ticks),
                        Claim::Possibly(condition) if is_true(condition) => return Found::Run(ticks),
                        Claim::Whenever(.., limit) if waited > Some(*limit) => return Found::Run(ticks),
                        Claim::Whenever(cause, effect, _) if !is_true(effect) => {
                            waited.or_else(|| is_true(cause).then_some(0))
                        }
                        _ => None,
                    };
                    let next = (runner.state(), waited);
                    if !seen.contains(&next) {
                        seen.insert(next.clone());
                        frontier.push(next);
                    }
                }
                if !odometer.advance() {
                    break;
                }
            }
        }
        if frontier.is_empty() {
            return if ticks == 1 { Found::NoStart } else { Found::Nothing };
        }
    }
    Found::NothingUpTo(most_ticks)
}

/// Sends events and ticks, as the odometer says. Gives the time step.
fn any_tick(case: &Case, runner: &mut Rewindable, world: &mut World, odometer: &Odometer) -> u64 {
    world.dictated = Some(Dictated::new(odometer));
    for queue in &case.program.events {
        for _ in 0..odometer.choose(queue.keep.unwrap_or(1) + 1) {
            let values = event_parameters(queue.name).into_iter().map(|parameter| match parameter.role {
                Role::Value(ty) => odometer.value(ty),
                _ => panic!("an event has only values"),
            });
            runner.agent.send(world, queue.name, &Vec::from_iter(values));
        }
    }
    let step = if case.steps.is_empty() { 100 } else { odometer.pick(&case.steps) };
    runner.agent.tick(world, Duration::from_millis(step));
    step
}

//! Holds the compiler and the interpreter against a plain tree walker, on random programs.
//!
//! The seed is fixed. For a longer run, set `PROPTEST_CASES`; for another, `PROPTEST_RNG_SEED`.

mod ast;
mod cleanups;
mod crowds;
mod generate;
mod host;
mod moving;
mod nesting;
#[path = "../support/node_words.rs"]
mod node_words;
mod objects;
mod observing;
#[cfg(feature = "cli")]
#[path = "../support/page.rs"]
mod packed;
#[cfg(feature = "cli")]
#[path = "../support/playground.rs"]
mod playground;
mod print;
#[cfg(feature = "cli")]
mod proving;
mod random;
#[cfg(feature = "cli")]
mod reasons;
mod reference;
mod regressions;
#[cfg(feature = "cli")]
mod sandbox;
mod script;
#[path = "../support/seeded.rs"]
mod seeded;
mod sleep;
mod world;

use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

use btlang::trace::Node;
use btlang::{Sent, Status};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use print::Printed;
use reference::{Record, Reference};
use script::{Compiled, Player};
use world::{EVENTS, Event, Phase, World};

proptest! {
    #![proptest_config(seeded::config(500))]

    #[test]
    fn random_programs_run_as_the_manual_says(program in generate::programs(), script in script::scripts()) {
        check(&program, &script)?;
        objects::all_are_released()?;
    }

    #[test]
    fn so_do_those_that_are_often_stopping(program in generate::programs_that_stop(), script in script::scripts()) {
        check(&program, &script)?;
    }

    #[test]
    fn so_do_those_with_short_branches(program in generate::watchful_programs(), script in script::scripts()) {
        check(&program, &script)?;
    }
}

#[test]
fn random_programs_have_every_node() {
    let (mut runner, programs) = (TestRunner::deterministic(), generate::programs());
    let text = |_| Printed::new(&programs.new_tree(&mut runner).unwrap().current()).text();
    assert_eq!(node_words::missing_node_words(&(0..100).map(text).collect::<String>()), [""; 0]);
}

fn check(program: &ast::Program, script: &script::Script) -> Result<Record, TestCaseError> {
    let (printed, host) = (Printed::new(program), host::host());
    let loaded = host::load(&host, &printed.text())?;
    let behavior = host.link(&loaded, "main")?;
    let spawn = || Compiled { behavior: &behavior, agent: behavior.spawn(script.agent_seed) };
    let new_world = || World::new(script.world_seed);

    let is_ignored = |event: &&'static str| {
        let mut world = new_world();
        let values = world.event_values(event);
        spawn().send(&world, event, &values) == Sent::Ignored
    };
    let ignored: Vec<_> = EVENTS.into_iter().filter(is_ignored).collect();

    let (mut compiled, mut reference) = (spawn(), Reference::new(program, &ignored, script.agent_seed));
    let (mut world, mut its_world, mut run) = (new_world(), new_world(), Vec::new());
    for (index, step) in script.steps.chunks(1).enumerate() {
        run.extend(compiled.play(&mut world, step));
        let context = format!("step {index} differs from the reference, on the right");
        prop_assert_eq!(&run[index..], reference.play(&mut its_world, step), "{}", context);
        prop_assert_eq!(world.census.alive(), reference.objects(), "objects: {}", context);
        let paths = behavior.running_paths(&compiled.agent).concat();
        let labelled =
            |node: &Node| Some((node.label()?.parse().ok()?, node.is_stopping(), node.is_held_back()));
        let labels: BTreeSet<(usize, bool, bool)> = paths.iter().filter_map(labelled).collect();
        let running = reference.running().filter(|(id, ..)| printed.labelled.contains(id)).collect();
        prop_assert_eq!(labels, running, "labels: {}", context);
        if index % 4 == 0 {
            stops_in_time(compiled.clone(), world.clone(), reference.most_steps_to_stop(STOP_STEP))?;
        }
    }
    every_start_has_one_ending(&world.events)?;

    let (early, late) = script.steps.split_at(script.steps.len() / 2);
    let (mut twin, mut world) = (spawn(), new_world());
    prop_assert_eq!(twin.play(&mut world, early), &run[..early.len()], "equal seeds gave another run");
    prop_assert_eq!(twin.clone().play(&mut world, late), &run[early.len()..], "a clone went its own way");

    for warning in loaded.warnings().iter().filter(|warning| warning.code() == "unreachable") {
        let node = printed.node_at(warning.location().start().line);
        prop_assert!(!reference.record.ticked.contains(&node), "it was ticked: {}", warning);
    }
    Ok(reference.record)
}

const STOP_STEP: Duration = Duration::from_millis(50);

fn stops_in_time(mut agent: Compiled, mut world: World, most_steps: i64) -> Result<(), TestCaseError> {
    let has_stopped = (0..=most_steps).any(|_| agent.stop(&mut world, STOP_STEP) == Status::Success);
    prop_assert!(has_stopped, "it is still stopping after {} more steps", most_steps);
    every_start_has_one_ending(&world.events)
}

/// The run must end with a halt. Only actions with a halt hook can tell.
fn every_start_has_one_ending(events: &[Event]) -> Result<(), TestCaseError> {
    let mut open = HashSet::new();
    for event in events.iter().filter(|event| event.action.hears_halts) {
        prop_assert_eq!(open.insert(event.ticket), event.phase == Phase::Start, "out of turn: {}", event);
        if event.answer != Some(Status::Running) {
            open.remove(&event.ticket);
        }
    }
    prop_assert!(open.is_empty(), "never ended: {:?}", open);
    Ok(())
}

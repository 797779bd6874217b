//! A crowd does exactly what its agents would do one by one.

use std::time::Duration;

use btlang::{Agent, Behavior, Status};
use proptest::prelude::*;

use crate::objects::all_are_released;
use crate::print::Printed;
use crate::script::without_allocating;
use crate::world::{EVENTS, World};
use crate::{generate, host, seeded};

/// Enough to be ticked in groups.
const AGENTS: u64 = 48;

fn plain_actions() -> Vec<&'static str> {
    crate::world::ACTIONS
        .iter()
        .filter(|action| action.parameters.is_empty())
        .map(|action| action.name)
        .collect()
}

/// Mostly what a crowd runs in step: guards on sensors, and actions.
fn guarded_trees() -> impl Strategy<Value = String> {
    let guard = || {
        (
            prop::sample::select(&["left", "right"]),
            prop::sample::select(&["<", "<=", ">", ">="]),
            prop::sample::select(&[0.1, 1.0, 1.25]),
        )
            .prop_map(|(sensor, comparison, bound)| format!("{sensor} {comparison} {bound}"))
    };
    let leaf = prop_oneof![
        6 => prop::sample::select(plain_actions()).prop_map(String::from),
        2 => guard(),
        1 => prop::sample::select(&["n = (n + 1) % 3", "n == 1", "n < 2", "wait 200ms"]).prop_map(String::from),
    ];
    leaf.prop_recursive(4, 24, 3, move |inner| {
        let block = || prop::collection::vec(inner.clone(), 1..4).prop_map(|nodes| format!("{{ {} }}", nodes.join("; ")));
        prop_oneof![
            3 => (prop::sample::select(&["sequence", "selector", "selector", "invert", "race"]), block()).prop_map(|(word, block)| format!("{word} {block}")),
            1 => (guard(), block()).prop_map(|(guard, block)| format!("while {guard} {block}")),
            3 => (guard(), block(), guard(), block(), block()).prop_map(|(a, b, c, d, e)| format!("while {a} {b} else while {c} {d} else {e}")),
        ]
    })
    .prop_map(|tree| format!("{}var n = 0\ntree main {{ {tree} }}", host::host().declarations()))
}

proptest! {
    #![proptest_config(seeded::config(40))]

    #[test]
    fn a_crowd_of_guards_does_what_each_would_alone(text in guarded_trees()) {
        compare(&host::host().link(&btlang::Program::parse(&text)?, "main")?, &[])?;
    }

    #[test]
    fn a_crowd_of_any_program_does_what_each_would_alone(program in generate::programs()) {
        let host = host::host();
        compare(&host.link(&host::load(&host, &Printed::new(&program).text())?, "main")?, &EVENTS)?;
        all_are_released()?;
    }
}

/// Between ticks the host sends `events`, and begins to stop some agents.
fn compare(behavior: &Behavior<World>, events: &[&str]) -> Result<(), TestCaseError> {
    let spawn = || -> (Vec<Agent>, Vec<World>) {
        (0..AGENTS).map(|seed| (behavior.spawn(seed), World::new(seed))).unzip()
    };
    let ((mut crowd, mut worlds), (mut singles, mut own_worlds)) = (spawn(), spawn());
    let (step, mut answers) = (Duration::from_millis(100), [Status::Running; AGENTS as usize]);
    for frame in 0..12 {
        worlds.iter_mut().chain(&mut own_worlds).for_each(|world| world.stir(3));
        for (agents, worlds) in [(&mut crowd, &mut worlds), (&mut singles, &mut own_worlds)] {
            for (index, (agent, world)) in agents.iter_mut().zip(worlds).enumerate() {
                if let Some(event) = events.get((index + frame) % 5) {
                    let values = world.event_values(event);
                    host::send(behavior, agent, world, event, &values);
                }
                if (index + frame) % 7 == 0 {
                    behavior.stop(agent, world, step);
                }
            }
        }
        match frame {
            #[cfg(feature = "parallel")]
            11 => behavior.tick_crowd_parallel(&mut crowd, &mut worlds, step, &mut answers),
            _ => without_allocating(|| behavior.tick_crowd(&mut crowd, &mut worlds, step, &mut answers)),
        }
        let alone: Vec<Status> = singles
            .iter_mut()
            .zip(&mut own_worlds)
            .map(|(agent, world)| behavior.tick(agent, world, step))
            .collect();
        prop_assert_eq!(&answers[..], alone);
    }
    let story = |(agent, world): (&Agent, &World)| {
        (behavior.save(agent), world.events.iter().map(ToString::to_string).collect::<Vec<_>>())
    };
    for (in_crowd, alone) in
        crowd.iter().zip(&worlds).map(story).zip(singles.iter().zip(&own_worlds).map(story))
    {
        prop_assert_eq!(in_crowd, alone);
    }
    Ok(())
}

#[test]
fn a_crowd_spread_over_many_actions_resumes_each_in_its_own() {
    let host = host::host();
    let arms: String =
        plain_actions().iter().cycle().take(60).map(|action| format!("1 => {action}\n")).collect();
    for tree in
        [format!("random {{ {arms} }}"), format!("while left < 9 {{ random {{ {arms} }} }} else {{ wait }}")]
    {
        let program =
            btlang::Program::parse(&format!("{}tree main {{ {tree} }}", host.declarations())).unwrap();
        compare(&host.link(&program, "main").unwrap(), &[]).unwrap();
    }
}

#[test]
fn a_crowd_larger_than_a_batch_ticks_every_agent_once() {
    let mut host = btlang::Host::<[f32; 1]>::new();
    host.sensors(["level"], |level| level);
    host.action("halve", |level: &mut [f32; 1]| level[0] /= 2.0);
    let program =
        btlang::Program::parse(&(host.declarations() + "tree main { level >= 700; halve }")).unwrap();
    let behavior = host.link(&program, "main").unwrap();
    let mut levels: Vec<[f32; 1]> = (0..1030).map(|level| [level as f32]).collect();
    let (mut agents, mut answers) = (vec![behavior.spawn(0); 1030], vec![Status::Running; 1030]);
    behavior.tick_crowd(&mut agents, &mut levels, Duration::from_secs(1), &mut answers);
    for (index, ((agent, level), answer)) in agents.iter().zip(levels).zip(answers).enumerate() {
        let expected = if index >= 700 {
            (index as f32 / 2.0, Status::Success)
        } else {
            (index as f32, Status::Failure)
        };
        assert_eq!((agent.now().as_secs(), (level[0], answer)), (1, expected));
    }
}

#[test]
fn a_small_agent_is_spawned_and_cloned_without_allocating() {
    let text = "input a: float; action b\ntree main { while a > 0 { b; selector { a > 1; b } } else while a < -1 { b; b } }";
    let mut host = btlang::Host::<f32>::new();
    host.input("a", |a: &f32| *a);
    host.action("b", |_: &mut f32| Status::Running);
    let behavior = host.link(&btlang::Program::parse(text).unwrap(), "main").unwrap();
    without_allocating(|| {
        assert_eq!(
            behavior.tick(&mut std::hint::black_box(behavior.spawn(0)).clone(), &mut 1.0, Duration::ZERO),
            Status::Running
        )
    });
}

//! A crowd does exactly what its agents would do one by one.

use std::time::Duration;

use btlang::{Agent, Behavior, Program, SavedAgent, Status};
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

/// Trees in which groups stay large, and part and meet often.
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
            3 => (prop::sample::select(&["sequence", "selector", "selector", "invert", "race", "priority", "priority", "reactive selector"]), block()).prop_map(|(word, block)| format!("{word} {block}")),
            3 => (guard(), block()).prop_map(|(guard, block)| format!("while {guard} {block}")),
            3 => (guard(), block(), guard(), block(), block()).prop_map(|(a, b, c, d, e)| format!("while {a} {b} else while {c} {d} else {e}")),
        ]
    })
    .prop_map(|tree| format!("{}var n = 0\ntree main {{ {tree} }}", host::host().declarations()))
}

proptest! {
    #![proptest_config(seeded::config(150))]

    #[test]
    fn a_crowd_of_guards_does_what_each_would_alone(text in guarded_trees()) {
        compare(&Program::parse(&text)?, &[])?;
    }

    #[test]
    fn a_crowd_of_any_program_does_what_each_would_alone(program in generate::programs()) {
        compare(&host::load(&host::host(), &Printed::new(&program).text())?, &EVENTS)?;
        all_are_released()?;
    }
}

/// With closures and with batch leaves, alone and together.
fn compare(program: &Program, events: &[&str]) -> Result<(), TestCaseError> {
    let (closures, batches) =
        (host::host().link(program, "main")?, host::host_of_batches().link(program, "main")?);
    let expected = play(&closures, events, false);
    for (behavior, is_together) in [(&closures, true), (&batches, true), (&batches, false)] {
        for (story, expected) in play(behavior, events, is_together).iter().zip(&expected) {
            prop_assert_eq!(story, expected, "together: {}", is_together);
        }
    }
    Ok(())
}

/// Between ticks the host sends `events`, and begins to stop some agents. Gives each one's answers, events and save.
fn play(
    behavior: &Behavior<World>,
    events: &[&str],
    is_together: bool,
) -> Vec<(Vec<Status>, Vec<String>, SavedAgent)> {
    let (mut agents, mut worlds): (Vec<Agent>, Vec<World>) =
        (0..AGENTS).map(|seed| (behavior.spawn(seed), World::new(seed))).unzip();
    let (step, mut frames) = (Duration::from_millis(100), [[Status::Running; AGENTS as usize]; 12]);
    for (frame, answers) in frames.iter_mut().enumerate() {
        for (index, (agent, world)) in agents.iter_mut().zip(&mut worlds).enumerate() {
            world.stir(3);
            if let Some(event) = events.get((index + frame) % 5) {
                let values = world.event_values(event);
                host::send(behavior, agent, world, event, &values);
            }
            if (index + frame) % 7 == 0 {
                behavior.stop(agent, world, step);
            }
            if !is_together {
                without_allocating(|| answers[index] = behavior.tick(agent, world, step));
            }
        }
        match frame {
            _ if !is_together => {}
            #[cfg(feature = "parallel")]
            11 => behavior.tick_crowd_parallel(&mut agents, &mut worlds, step, answers),
            _ => without_allocating(|| behavior.tick_crowd(&mut agents, &mut worlds, step, answers)),
        }
    }
    let story = |(index, (agent, world)): (usize, (&Agent, &World))| {
        let answers = frames.iter().map(|answers| answers[index]).collect();
        (answers, world.events.iter().map(ToString::to_string).collect(), behavior.save(agent))
    };
    agents.iter().zip(&worlds).enumerate().map(story).collect()
}

#[test]
fn a_crowd_spread_over_many_actions_resumes_each_in_its_own() {
    let host = host::host();
    let arms: String =
        plain_actions().iter().cycle().take(60).map(|action| format!("1 => {action}\n")).collect();
    for tree in
        [format!("random {{ {arms} }}"), format!("while left < 9 {{ random {{ {arms} }} }} else {{ wait }}")]
    {
        let program = Program::parse(&format!("{}tree main {{ {tree} }}", host.declarations())).unwrap();
        compare(&program, &[]).unwrap();
    }
}

#[test]
fn a_crowd_larger_than_a_batch_ticks_every_agent_once() {
    let mut host = btlang::Host::<[f32; 1]>::new();
    host.sensors(["level"], |level| level);
    host.action("halve", |level: &mut [f32; 1]| level[0] /= 2.0);
    let program = Program::parse(&(host.declarations() + "tree main { level >= 700; halve }")).unwrap();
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
    let behavior = host.link(&Program::parse(text).unwrap(), "main").unwrap();
    without_allocating(|| {
        assert_eq!(
            behavior.tick(&mut std::hint::black_box(behavior.spawn(0)).clone(), &mut 1.0, Duration::ZERO),
            Status::Running
        )
    });
}

#[test]
fn arithmetic_and_tables_are_the_same_by_columns() {
    let tables = "scale Level 0 .. 3.3 { low, middling, high }
        rules urge(a: Level, b: Level) -> float {
          if a is low then 0.1
          if a is middling and b is not high then 0.7
          if a is high or b is high then 2
        }
        rules sure(a: Level) -> float {
          if a is high then 1
          else 0.5
        }";
    let widest = (0..14).fold("left".to_owned(), |inner, _| format!("right - ({inner})"));
    for formula in [
        "left * right + heat / 3 - x",
        "x - x * (1 - left)",
        "max(abs(left), sqrt(right)) + (tally % 5) * guess(x)",
        "(now - delay) / 1s",
        "urge(left, right)",
        "urge(x, sure(left * 2) + heat)",
        "urge(if hungry then left else gap(target), right)",
        "1 + urge(left, right) * 2",
        &widest,
    ] {
        let tree = format!("var x = 1.5\ntree main {{ x = {formula}; note(true, 0, x); x = right }}");
        let program = Program::parse(&format!("{}{tables}\n{tree}", host::host().declarations()));
        compare(&program.unwrap(), &[]).unwrap_or_else(|error| panic!("{formula}: {error}"));
    }
}

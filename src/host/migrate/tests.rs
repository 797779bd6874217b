//! Holds each node's description to what its code really keeps, on a program that has every kind of node.

use std::collections::BTreeSet;
use std::time::Duration;

use super::saved::decode;
use super::state::{Afterwards, Kept, NodeIndex, Progress};
use crate::compile::{Life, Standing, width};
use crate::runtime::FIRST_FREE_SLOT;
use crate::{Agent, Behavior, Host, Program, Run, SavedAgent, Status, host_type};

const TICKS: u64 = 80;

struct Place(u64);
host_type!(Place(u64));

/// Its answers depend on all that it has been told.
#[derive(Clone, Debug, Default, PartialEq)]
struct World(u64);

impl World {
    fn hear(&mut self, value: u64) -> Status {
        self.0 = (self.0 ^ value).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29) + 1;
        [Status::Running, Status::Running, Status::Success, Status::Success, Status::Failure]
            [self.0 as usize % 5]
    }
}

fn every_node() -> Behavior<World> {
    let mut host = Host::<World>::new();
    host.input("level", |world: &World| (world.0 % 41) as f64 / 10.0);
    host.action("find(spot)", |world: &mut World, spot: &mut Option<Place>| {
        *spot = Some(Place(world.0));
        world.hear(1)
    });
    host.action("visit(place, text)", |world: &mut World, place: Option<Place>, text: &str| {
        world.hear(place.map_or(0, |place| place.0) ^ text.len() as u64)
    });
    host.action("work_on(job)", |world: &mut World, mut done: Run<u64>, job: i64| {
        *done += 1;
        world.hear(*done << 32 ^ job as u64)
    })
    .on_halt(|world: &mut World, done: Run<u64>| _ = world.hear(*done));
    let text = host.declarations() + include_str!("../../../tests/support/every_node.bt");
    host.link(&Program::parse(&text).unwrap(), "main").unwrap()
}

/// Runs two agents alike, but for what `meddle` does to one before each tick. Every kind of node that can run must.
fn assert_makes_no_difference(meddle: impl Fn(&Behavior<World>, &mut Agent)) {
    let behavior = every_node();
    let (plan, mut seen) = (&behavior.compiled.plan, BTreeSet::new());
    for seed in 0..20 {
        let mut twins = [(); 2].map(|()| (behavior.spawn(seed), World(seed)));
        for tick in 0..TICKS {
            meddle(&behavior, &mut twins[1].0);
            seen.extend(
                plan.running(0, twins[0].0.parts().1).iter().map(|&(id, _)| plan.nodes[id].kind.word()),
            );
            let step = Duration::from_millis(300);
            let [plain, meddled] =
                twins.each_mut().map(|(agent, world)| (behavior.tick(agent, world, step), world.0));
            assert_eq!(plain, meddled, "seed {seed}, tick {tick}");
        }
    }
    assert_eq!(seen, plan.nodes.iter().filter(|node| node.can_run).map(|node| node.kind.word()).collect());
}

#[test]
fn words_that_are_not_live_may_hold_anything() {
    assert_makes_no_difference(|behavior, agent| {
        let (compiled, plan) = (&behavior.compiled, &behavior.compiled.plan);
        let words = agent.words_mut(compiled.id);
        let variables = compiled.program.variables.iter().map(|(_, it)| compiled.target.width(it.ty));
        let mut is_live = vec![false; words.len()];
        is_live[..FIRST_FREE_SLOT + variables.sum::<usize>()].fill(true);
        for slot in [plan.hurry, plan.stopping_rival].into_iter().flatten() {
            is_live[usize::from(slot)] = true;
        }
        for (_, queue) in &plan.queues {
            is_live[usize::from(queue.slot)] = true;
            for values in (0..queue.len(words)).map(|age_rank| queue.values(words, age_rank)) {
                is_live[values.start..values.end + usize::from(queue.lifetime.is_some())].fill(true);
            }
        }
        let running: BTreeSet<usize> = plan.running(0, words).into_iter().map(|(id, _)| id).collect();
        for (id, node) in plan.nodes.iter().enumerate() {
            let runs = running.contains(&id) && node.standing(words) == Standing::Running;
            for &(field, slot) in &node.description.fields {
                if field.life() == Life::Agent || field.life() == Life::Run && runs {
                    let width = width(field, node.children.len(), &plan.locals, &compiled.target);
                    is_live[usize::from(slot)..][..width].fill(true);
                }
            }
        }
        for (word, _) in words.iter_mut().zip(is_live).filter(|(_, is_live)| !is_live) {
            *word = 0x0bad_0bad_0bad_0bad;
        }
    });
}

#[test]
fn a_save_holds_all_that_is_live() {
    assert_makes_no_difference(|behavior, agent| {
        let restored = behavior.restore(&behavior.save(agent)).unwrap();
        assert_eq!(restored.restarted, 0);
        *agent = restored.agent;
    });
}

/// Such a save could send a tick into a halt routine that nothing has called.
#[test]
fn a_save_that_lies_about_what_is_stopping_gives_an_agent_that_keeps_the_rules() {
    let (behavior, step, mut accepted) = (every_node(), Duration::from_millis(300), 0);
    let (mut agent, mut world) = (behavior.spawn(1), World(1));
    for tick in 0..TICKS {
        match tick % 16 {
            15 => behavior.stop(&mut agent, &mut world, step),
            _ => behavior.tick(&mut agent, &mut world, step),
        };
        let (description, state) = decode(behavior.save(&agent).as_bytes()).unwrap();
        let first =
            state.running.iter().position(|(node, _)| description.nodes[*node as usize].name == "hurried");
        for entry in first.unwrap_or(state.running.len())..state.running.len() {
            let mut forged = state.clone();
            world.hear(entry as u64);
            forge(&mut forged.running[entry..], world.0 >> 8);
            let Ok(restored) = behavior.restore(&SavedAgent::encode(&description, &forged)) else { continue };
            accepted += usize::from(restored.restarted == 0);
            let (mut agent, mut world) = (restored.agent, world.clone());
            for _ in 0..2 {
                assert_eq!(behavior.restore(&behavior.save(&agent)).unwrap().restarted, 0);
                behavior.tick(&mut agent, &mut world, step);
            }
            assert!((0..9).any(|_| behavior.stop(&mut agent, &mut world, step) == Status::Success));
        }
    }
    assert!(accepted > 0);
}

/// Changes the first of these nodes, and may mark the next few as stopping.
fn forge(running: &mut [(NodeIndex, Progress)], choice: u64) {
    let next = running.get(1).unwrap_or(&running[0]).0;
    let ways = [Afterwards::Succeeds, Afterwards::Fails, Afterwards::GoesOn, Afterwards::LooksAgain(next)];
    let claim = match choice % 8 {
        way @ 0..4 => Some(Kept::Waits(ways[way as usize])),
        4 => Some(Kept::Stopping),
        5 => None,
        other => return running[0].1 = if other == 6 { Progress::HeldBack } else { Progress::Restarts },
    };
    let claims = [claim].into_iter().chain(vec![Some(Kept::Stopping); choice as usize / 8 % 6]);
    for ((_, progress), claim) in running.iter_mut().zip(claims) {
        if let Progress::GoesOn(kept) = progress {
            kept.retain(|kept| !matches!(kept, Kept::Stopping | Kept::Waits(_)));
            kept.extend(claim);
        }
    }
}

//! Agents that are ticked together.

use std::sync::atomic::{AtomicUsize, Ordering};

use bevy::prelude::*;
use btlang_bevy::{Agent, Batch, BtPlugin, Crowd, Host, Kind, Member, Reply, Status, Stopped};

use crate::game::{Game, Said};

#[derive(Resource, Default)]
struct Weather {
    wind: i64,
    largest_batch: AtomicUsize,
}

#[derive(Component, Default, Debug, PartialEq)]
struct Sail {
    miles: i64,
    halts: u32,
}

type Boat<'a> = Member<'a, Res<'a, Weather>, Sail>;

const TREE: &str = "import game; setting area = 1
    tree main { random { 1 => wait 200ms, 9 => timeout 300ms { sail(wind * area) } } }";

fn game() -> Game {
    let mut host = Host::<Crowd<Res<Weather>, Sail>>::new();
    host.batch_input("wind", |boats: Batch<Boat>, reply: Reply<i64>| {
        boats[0].world.largest_batch.fetch_max(boats.len(), Ordering::Relaxed);
        reply.from_fn(|it| boats[it].world.wind)
    });
    host.action("sail(miles)", |boat: &mut Boat, miles: i64| {
        boat.own.miles += miles;
        Status::Running
    })
    .on_halt(|boat: &mut Boat| boat.own.halts += 1);
    let mut game =
        Game::with(BtPlugin::new(host), &[("a.bt", TREE), ("b.bt", "import game; tree main { sail(1) }")]);
    game.app.insert_resource(Weather { wind: 3, ..Weather::default() });
    game
}

fn launch(game: &mut Game, agent: Agent) -> Entity {
    let boat = game.world().spawn((Sail::default(), agent)).id();
    game.wait_until(|game| game.agent(boat).has_started());
    boat
}

#[test]
fn each_does_what_it_would_do_alone() {
    let voyage = |seeds: &[u64]| {
        let mut game = game();
        let kind = Kind::new(game.load("a.bt"));
        let boat = |&seed: &u64| (Sail::default(), Agent::seeded(kind.clone().set("area", seed % 3), seed));
        let boats: Vec<Entity> = game.world().spawn_batch(seeds.iter().map(boat)).collect();
        game.wait_until(|game| game.agent(boats[0]).has_started());
        let trace = game.folder.path().join("last.trace");
        game.agent(boats[boats.len() - 1]).start_trace(trace, 5).unwrap();
        (0..20).for_each(|_| _ = game.tick());
        let ends =
            boats.iter().map(|&it| (game.agent(it).answer(), game.world().entity_mut(it).take::<Sail>()));
        (ends.collect::<Vec<_>>(), game.world().resource::<Weather>().largest_batch.load(Ordering::Relaxed))
    };
    let (together, largest_batch) = voyage(&Vec::from_iter(0..2000));
    assert!(largest_batch > 100, "{largest_batch}");
    assert!(together[1] != together[2]);
    for seed in [0, 1, 2, 700, 1501, 1998, 1999] {
        assert_eq!(voyage(&[seed]).0[0], together[seed as usize]);
    }
}

#[test]
fn one_is_halted_when_it_loses_its_agent_or_its_own_component() {
    let mut game = game();
    let [first, second] =
        [game.load("b.bt"), game.load("b.bt")].map(|file| launch(&mut game, Agent::new(file)));
    game.tick();
    game.world().entity_mut(first).remove::<Agent>();
    assert_eq!(game.world().get(first), Some(&Sail { miles: 1, halts: 1 }));
    assert_eq!(game.world().entity_mut(second).take(), Some(Sail { miles: 1, halts: 1 }));

    game.tick();
    game.world().entity_mut(second).insert(Sail::default());
    game.tick();
    assert_eq!(game.world().get(second), Some(&Sail { miles: 1, halts: 0 }));
}

#[test]
fn one_without_its_own_component_waits_and_says_so_once() {
    let mut game = game();
    let agent = Agent::new(game.load("b.bt"));
    let boat = game.world().spawn(agent).id();
    game.wait_until(|game| !game.log().is_empty());
    game.tick();
    assert_eq!(game.log().matches("waits for a `plugin::crowds::Sail`").count(), 1, "{}", game.log());
    game.world().entity_mut(boat).insert(Sail::default());
    game.tick();
    assert_eq!(game.agent(boat).answer(), Some(Status::Running));
}

#[test]
fn one_can_be_stopped_and_all_reloaded() {
    let mut game = game();
    game.app.add_observer(|_: On<Stopped>, mut said: ResMut<Said>| said.0.push("stopped".into()));
    let [first, second] =
        [game.load("b.bt"), game.load("b.bt")].map(|file| launch(&mut game, Agent::new(file)));
    game.tick();
    game.agent(first).stop();
    assert_eq!(game.tick(), ["stopped"]);
    game.write("b.bt", "tree main { wait }");
    game.wait_until(|game| game.world().get::<Sail>(second).unwrap().halts == 1);
    assert_eq!([first, second].map(|it| game.world().get::<Sail>(it).unwrap().miles), [1, 2]);
}

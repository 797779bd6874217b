//! A wolf hunts two sheep along a line. With Bevy's `file_watcher`, you can edit `assets/pasture.bt` meanwhile.

use std::time::Duration;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use btlang_bevy::{Agent, BtPlugin, EntityId, Host, Kind, Status, Turn, host_enum};

#[derive(Component)]
struct Position(f32);

#[derive(Component, Clone, Copy, PartialEq)]
enum Species {
    Wolf,
    Sheep,
}
host_enum!(Species { Wolf, Sheep });

#[derive(SystemParam)]
struct Pasture<'w, 's> {
    animals: Query<'w, 's, (Entity, &'static Species, &'static mut Position)>,
    time: Res<'w, Time>,
    commands: Commands<'w, 's>,
}

/// Signed, and nothing if either is gone.
fn offset_to(turn: &Turn<Pasture>, other: Entity) -> Option<f32> {
    let [(_, _, mine), (_, _, its)] = turn.world.animals.get_many([turn.entity, other]).ok()?;
    Some(its.0 - mine.0)
}

fn nearest(turn: &Turn<Pasture>, wanted: Species) -> Option<EntityId> {
    let others =
        turn.world.animals.iter().filter(|&(it, species, _)| *species == wanted && it != turn.entity);
    let distances = others.filter_map(|(it, ..)| Some((it, offset_to(turn, it)?.abs())));
    distances.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(it, _)| EntityId(it))
}

/// A negative speed runs away.
fn run(turn: &mut Turn<Pasture>, other: EntityId, speed: f32) -> Status {
    let Some(offset) = offset_to(turn, other.0) else { return Status::Failure };
    if speed > 0.0 && offset.abs() < 0.5 {
        return Status::Success;
    }
    let Ok((_, _, mut position)) = turn.world.animals.get_mut(turn.entity) else { return Status::Failure };
    position.0 += offset.signum() * speed * turn.world.time.delta_secs();
    Status::Running
}

fn host() -> Host<Pasture<'static, 'static>> {
    let mut host = Host::new();
    host.input("nearest(species)", nearest);
    host.input("distance_to(other)", |turn: &Turn<Pasture>, other: EntityId| {
        offset_to(turn, other.0).map(f32::abs)
    });
    host.action("run_to(other, speed)", run);
    host.action("run_from(other, speed)", |turn: &mut Turn<Pasture>, other: EntityId, speed: f32| {
        run(turn, other, -speed)
    })
    .on_halt(|turn: &mut Turn<Pasture>| println!("{} stops running", turn.entity));
    host.action("eat(prey)", |turn: &mut Turn<Pasture>, prey: EntityId| {
        println!("{} eats {}", turn.entity, prey.0);
        turn.world.commands.entity(prey.0).despawn();
    });
    host
}

fn spawn(mut commands: Commands, assets: Res<AssetServer>) {
    let kind = Kind::new(assets.load("pasture.bt"));
    commands.spawn((Species::Wolf, Position(0.0), Agent::new(kind.clone().entry("wolf"))));
    for place in [6.0, -9.0] {
        commands.spawn((Species::Sheep, Position(place), Agent::new(kind.clone().entry("sheep"))));
    }
}

fn end(animals: Query<&Species>, time: Res<Time>, mut exit: MessageWriter<AppExit>) {
    if !animals.iter().any(|species| *species == Species::Sheep) {
        exit.write(AppExit::Success);
    } else if time.elapsed() > Duration::from_secs(3600) {
        exit.write(AppExit::error());
    }
}

fn app() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, AssetPlugin::default(), BtPlugin::new(host())));
    app.add_systems(Startup, spawn).add_systems(Update, end);
    app
}

fn main() -> AppExit {
    app().run()
}

#[test]
fn the_wolf_is_the_faster() {
    let fast = bevy::time::TimeUpdateStrategy::ManualDuration(Duration::from_millis(20));
    assert_eq!(app().insert_resource(fast).run(), AppExit::Success);
}

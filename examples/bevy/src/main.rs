//! Trees in `bevy_ecs`: agents are components, and leaves borrow the system's queries.

use std::time::Duration;

use bevy_ecs::prelude::*;
use btlang::{
    Agent, Behavior, Diagnostics, Host, HostType, MemoryLoader, Program, Status, borrowing, host_enum,
};

const STEP: Duration = Duration::from_millis(100);

#[derive(Component)]
struct Position(f32);

#[derive(Component, Clone, Copy, PartialEq)]
enum Species {
    Wolf,
    Sheep,
}
host_enum!(Species { Wolf, Sheep });

#[derive(Component)]
struct Mind(Agent);

#[derive(Component)]
struct Eaten;

/// An entity, as trees hold it.
struct Animal(Entity);

impl HostType for Animal {
    const NAME: &str = "Animal";
    type Bits = u64;

    fn into_bits(self) -> u64 {
        self.0.to_bits()
    }

    fn from_bits(bits: u64) -> Option<Animal> {
        Entity::try_from_bits(bits).map(Animal)
    }
}

type Bodies<'w, 's> = Query<'w, 's, (Entity, &'static Species, &'static mut Position)>;

/// What one animal's leaves can reach, for one tick.
struct Turn<'a> {
    me: Entity,
    bodies: Bodies<'a, 'a>,
    commands: Commands<'a, 'a>,
}

type Context = borrowing!(Turn<'_>);

impl Turn<'_> {
    /// Signed, and nothing if either is gone.
    fn offset_to(&self, other: Entity) -> Option<f32> {
        let [(_, _, mine), (_, _, its)] = self.bodies.get_many([self.me, other]).ok()?;
        Some(its.0 - mine.0)
    }

    /// A negative speed runs away.
    fn run(&mut self, other: Animal, speed: f32) -> Status {
        let Some(offset) = self.offset_to(other.0) else { return Status::Failure };
        if speed > 0.0 && offset.abs() < 0.5 {
            return Status::Success;
        }
        let Ok((_, _, mut position)) = self.bodies.get_mut(self.me) else { return Status::Failure };
        position.0 += offset.signum() * speed * STEP.as_secs_f32();
        Status::Running
    }
}

/// One behavior for each species, from one program and one host.
#[derive(Resource)]
struct Instincts([Behavior<Context>; 2]);

impl Instincts {
    fn load() -> Result<Instincts, Diagnostics> {
        let mut host = Host::<Context>::new();
        host.input("nearest(species)", |turn: &Turn, wanted: Species| {
            let others =
                turn.bodies.iter().filter(|&(entity, species, _)| *species == wanted && entity != turn.me);
            let distances = others.filter_map(|(entity, ..)| Some((entity, turn.offset_to(entity)?.abs())));
            distances.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(entity, _)| Animal(entity))
        });
        host.input("distance_to(other)", |turn: &Turn, other: Animal| {
            turn.offset_to(other.0).map_or(f32::INFINITY, f32::abs)
        });
        host.action("run_to(other, speed)", |turn: &mut Turn, other: Animal, speed: f32| {
            turn.run(other, speed)
        });
        host.action("run_from(other, speed)", |turn: &mut Turn, other: Animal, speed: f32| {
            turn.run(other, -speed)
        })
        .on_halt(|turn: &mut Turn| println!("{} stops running", turn.me));
        host.action("eat(prey)", |turn: &mut Turn, prey: Animal| {
            println!("{} eats {}", turn.me, prey.0);
            turn.commands.entity(prey.0).insert(Eaten);
        });

        let files = MemoryLoader::new().file("pasture.bt", include_str!("pasture.bt"));
        let program =
            Program::builder().module("pasture", host.declarations()).loader(files).load("pasture.bt")?;
        Ok(Instincts([host.link(&program, "wolf")?, host.link(&program, "sheep")?]))
    }
}

fn think(
    instincts: Res<Instincts>,
    mut minds: Query<(Entity, &Species, &mut Mind, Has<Eaten>)>,
    mut bodies: Bodies,
    mut commands: Commands,
) {
    for (me, &species, mut mind, is_eaten) in &mut minds {
        let behavior = &instincts.0[species as usize];
        let mut turn = Turn { me, bodies: bodies.reborrow(), commands: commands.reborrow() };
        if is_eaten {
            // First, so that whatever it was doing gets its ending.
            behavior.halt(&mut mind.0, &mut turn);
            commands.entity(me).despawn();
        } else {
            behavior.tick(&mut mind.0, &mut turn, STEP);
        }
    }
}

fn main() -> Result<(), Diagnostics> {
    let (mut world, instincts) = (World::new(), Instincts::load()?);
    for (seed, (species, position)) in
        (0..).zip([(Species::Wolf, 0.0), (Species::Sheep, 6.0), (Species::Sheep, -9.0)])
    {
        world.spawn((species, Position(position), Mind(instincts.0[species as usize].spawn(seed))));
    }
    world.insert_resource(instincts);

    let mut schedule = Schedule::default();
    schedule.add_systems(think);
    (0..300).for_each(|_| schedule.run(&mut world));

    let animals = world.query::<&Species>().iter(&world).count();
    assert_eq!(animals, 1, "the wolf is the faster, so only it is left");
    Ok(())
}

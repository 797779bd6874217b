//! A [`World`], registered with the library.

mod actions;
mod batches;
mod values;

use std::sync::Arc;
use std::time::Duration;

use btlang::{Agent, Behavior, Diagnostics, Host, List, Listed, MemoryLoader, Program, Sent, Text};

use crate::ast::{Mood, Place, Value};
use crate::objects::Route;
use crate::print::NEXT_LAYER;
use crate::world::World;
pub use batches::host_of_batches;
use values::{FromValue, Way, text, way};

/// Each line keeps the number that it has in the whole text.
pub fn load(host: &Host<World>, text: &str) -> Result<Program, Diagnostics> {
    let (settings, layers) = text.split_once(NEXT_LAYER).expect("the host's layer comes first");
    let (mut files, mut above) = (MemoryLoader::new(), settings.matches('\n').count());
    for (name, layer) in ["main.bt", "middle.bt", "base.bt"].into_iter().zip(layers.split(NEXT_LAYER)) {
        files = files.file(name, "\n".repeat(above) + layer);
        above += layer.matches('\n').count();
    }
    let mut builder = Program::builder().module("game", host.declarations()).loader(files);
    for (name, value) in settings.lines().filter_map(|line| line.split("//").next()?.split_once('=')) {
        builder = builder.set(name.trim(), value.trim());
    }
    builder.load("main.bt")
}

pub fn send(
    behavior: &Behavior<World>,
    agent: &mut Agent,
    world: &World,
    event: &str,
    values: &[Value],
) -> Sent {
    match *values {
        [at, loudness] => {
            let values = (Option::<Place>::from_value(at, world), f64::from_value(loudness, world));
            behavior.event(event).unwrap().send(agent, values)
        }
        [words, way, n] => {
            let values =
                (Text::from_value(words, world), Way::from_value(way, world), i64::from_value(n, world));
            behavior.event(event).unwrap().send(agent, values)
        }
        _ => behavior.event(event).unwrap().send(agent, ()),
    }
}

fn read<T: FromValue>(world: &World, name: &str, arguments: &[Value]) -> T {
    T::from_value(world.read(name, arguments), world)
}

fn give<T: FromValue + btlang::Value>(
    world: &World,
    list: List<T>,
    name: &'static str,
    arguments: &[Value],
) -> Listed {
    let elements = world.list(name, arguments).expect("arguments that it accepts");
    list.from_fn(elements.len(), |index| T::from_value(elements.clone().nth(index).unwrap(), world))
}

fn place(place: Place) -> Value {
    Value::Place(Some(place))
}

pub fn host() -> Host<World> {
    let mut host = Host::<World>::new();
    for name in ["hungry", "tired"] {
        host.condition(name, move |world: &World| read::<bool>(world, name, &[]));
    }
    host.condition("near", |world: &World, to: Place, reach: f64| {
        read::<bool>(world, "near", &[place(to), Value::Float(reach)])
    });
    host.input("tally", |world: &World| read::<i64>(world, "tally", &[]));
    host.input("heat", |world: &World| read::<f64>(world, "heat", &[]));
    host.input("gap", |world: &World, to: Place| read::<f32>(world, "gap", &[place(to)]));
    host.input("badge", World::badge);
    host.sensors(["left", "right"], |world| &world.sensors);
    host.input("delay", |world: &World| read::<Duration>(world, "delay", &[]));
    host.input("mood", |world: &World| read::<Mood>(world, "mood", &[]));
    host.input("target", |world: &World| read::<Option<Place>>(world, "target", &[]));
    host.input("exit", |world: &World, of: Place| read::<Place>(world, "exit", &[place(of)]));
    host.input("beyond", |world: &World, from: Option<Place>, by: i64| {
        read::<Option<Place>>(world, "beyond", &[Value::Place(from), Value::Int(by)])
    });
    host.input("guess", |world: &World, bias: Option<f64>| {
        read::<f64>(world, "guess", &[bias.map_or(Value::Absent, Value::Float)])
    });
    host.input("sign", |world: &World| read::<Text>(world, "sign", &[]));
    host.input("letters", |world: &World, of: &str| read::<i64>(world, "letters", &[text(of)]));
    host.input("trail", |world: &World| read::<Way>(world, "trail", &[]));
    host.input("stretch", |world: &World, of: Arc<Route>| read::<i64>(world, "stretch", &[way(&Some(of))]));
    register_lists(&mut host);
    actions::register(&mut host);
    host
}

fn register_lists(host: &mut Host<World>) {
    host.list("posts", |world: &World, list: List<Option<Place>>| give(world, list, "posts", &[]));
    host.list("exits", |world: &World, of: Place, list: List<Option<Place>>| {
        give(world, list, "exits", &[place(of)])
    });
    host.list("numbers", |world: &World, from: i64, list: List<i64>| {
        give(world, list, "numbers", &[Value::Int(from)])
    });
    host.list("levels", |world: &World, list: List<f32>| give(world, list, "levels", &[]));
    host.list("votes", |world: &World, list: List<bool>| give(world, list, "votes", &[]));
    host.list("moods", |world: &World, list: List<Mood>| give(world, list, "moods", &[]));
    host.list("signs", |world: &World, near: &str, list: List<Text>| {
        give(world, list, "signs", &[text(near)])
    });
    host.list("branches", |world: &World, of: Way, list: List<Way>| {
        give(world, list, "branches", &[way(&of)])
    });
}

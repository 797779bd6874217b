//! A [`World`], registered with the library.

use std::time::Duration;

use btlang::{Diagnostics, Host, MemoryLoader, Program, Run, Status};

use crate::ast::{Mood, Place, TEXTS, Value};
use crate::world::{Action, FIND, GO, IDLE, NOTE, PAY, Phase, SAY, STIR, WALK, World};

btlang::host_enum!(Mood { Calm, Wary, Angry });
btlang::host_type!(Place([i64; 2]));

pub fn load(host: &Host<World>, text: &str) -> Result<Program, Diagnostics> {
    let files = MemoryLoader::new().file("main.bt", text);
    Program::builder().module("game", host.declarations()).loader(files).load("main.bt")
}

macro_rules! read {
    ($world:ident, $kind:ident, $name:expr $(, $argument:expr)*) => {
        match $world.read($name, &[$($argument),*]) {
            Value::$kind(value) => value,
            other => panic!("`{}` gave {other:?}", $name),
        }
    };
}

pub fn host() -> Host<World> {
    let mut host = Host::<World>::new();
    for name in ["hungry", "tired"] {
        host.condition(name, move |world: &World| read!(world, Bool, name));
    }
    host.condition("near", |world: &World, place: Place, reach: f64| {
        read!(world, Bool, "near", Value::Place(Some(place)), Value::Float(reach))
    });
    host.input("count", |world: &World| read!(world, Int, "count"));
    host.input("heat", |world: &World| read!(world, Float, "heat"));
    host.input("gap", |world: &World, to: Place| read!(world, Float, "gap", Value::Place(Some(to))) as f32);
    host.input("badge", World::badge);
    host.sensors(["left", "right"], |world| &world.sensors);
    host.input("delay", |world: &World| Duration::from_nanos(read!(world, Duration, "delay") as u64));
    host.input("mood", |world: &World| read!(world, Mood, "mood"));
    host.input("target", |world: &World| read!(world, Place, "target"));
    host.input("exit", |world: &World, of: Place| {
        read!(world, Place, "exit", Value::Place(Some(of))).unwrap()
    });
    host.input("beyond", |world: &World, from: Option<Place>, by: i64| {
        read!(world, Place, "beyond", Value::Place(from), Value::Int(by))
    });

    for action in [&WALK, &IDLE, &STIR] {
        let registered =
            host.action(action.name, |world: &mut World, run: Run<u32>| act(world, action, run, &mut []));
        if action.hears_halts {
            registered.on_halt(|world: &mut World, run: Run<u32>| world.halt(action, *run));
        }
    }
    host.action("go(place, speed)", |world: &mut World, place: Place, run: Run<u32>, speed: f64| {
        act(world, &GO, run, &mut [Value::Place(Some(place)), Value::Float(speed)])
    })
    .on_halt(|world: &mut World, run: Run<u32>| world.halt(&GO, *run));
    host.action("find(spot, tries)", find)
        .on_halt(|world: &mut World, run: Run<u32>| world.halt(&FIND, *run));
    host.action("note(flag, n, x)", |world: &mut World, flag: bool, n: i64, x: f64, run: Run<u32>| {
        act(world, &NOTE, run, &mut [Value::Bool(flag), Value::Int(n), Value::Float(x)])
    });
    host.action("say(text, tone, to, length)", say)
        .on_halt(|world: &mut World, run: Run<u32>| world.halt(&SAY, *run));
    host.action("pay(coins)", |world: &mut World, run: Run<u32>, coins: u8| {
        act(world, &PAY, run, &mut [Value::Int(coins.into())])
    })
    .on_halt(|world: &mut World, run: Run<u32>| world.halt(&PAY, *run));
    host.action("claim", World::claim);
    host.action("release", World::release);
    host
}

fn find(world: &mut World, run: Run<u32>, spot: &mut Option<Place>, tries: &mut i64) -> Status {
    let mut values = [Value::Place(*spot), Value::Int(*tries)];
    let answer = act(world, &FIND, run, &mut values);
    let [Value::Place(found), Value::Int(tried)] = values else { unreachable!() };
    (*spot, *tries) = (found, tried);
    answer
}

fn say(
    world: &mut World,
    run: Run<u32>,
    text: &str,
    tone: Mood,
    to: Option<Place>,
    length: Duration,
) -> Status {
    let text = Value::Text(TEXTS.into_iter().find(|known| *known == text).unwrap());
    let length = Value::Duration(length.as_nanos() as i64);
    act(world, &SAY, run, &mut [text, Value::Mood(tone), Value::Place(to), length])
}

fn act(world: &mut World, action: &'static Action, mut run: Run<u32>, values: &mut [Value]) -> Status {
    let phase = if run.is_starting() { Phase::Start } else { Phase::Resume };
    world.act(action, phase, &mut run, values)
}

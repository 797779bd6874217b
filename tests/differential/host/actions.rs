//! The world's actions, and their halt hooks.

use std::sync::Arc;
use std::time::Duration;

use btlang::{Host, Run, Status, Text};

use super::values::{FromValue, Way, text, way};
use crate::ast::{Mood, Place, Value};
use crate::objects::Route;
use crate::world::*;

pub fn register(host: &mut Host<World>) {
    for action in [&WALK, &IDLE, &STIR] {
        let registered =
            host.action(action.name, |world: &mut World, run: Run<u32>| act(world, action, run, &mut []));
        if action.hears_halts {
            registered.on_halt(hook(action));
        }
    }
    host.action("go(place, speed)", |world: &mut World, place: Place, run: Run<u32>, speed: f64| {
        act(world, &GO, run, &mut [Value::Place(Some(place)), Value::Float(speed)])
    })
    .on_halt(hook(&GO));
    host.action("note(flag, n, x)", |world: &mut World, flag: bool, n: i64, x: f64, run: Run<u32>| {
        act(world, &NOTE, run, &mut [Value::Bool(flag), Value::Int(n), Value::Float(x)])
    });
    host.action("say(text, tone, to, length)", say).on_halt(hook(&SAY));
    host.action("pay(coins)", |world: &mut World, run: Run<u32>, coins: u8| {
        act(world, &PAY, run, &mut [Value::Int(coins.into())])
    })
    .on_halt(hook(&PAY));
    host.action("follow(way)", |world: &mut World, run: Run<u32>, route: Arc<Route>| {
        act(world, &FOLLOW, run, &mut [way(&Some(route))])
    })
    .on_halt(hook(&FOLLOW));
    host.action("claim", World::claim);
    host.action("release", World::release);

    host.action(
        "find(spot, tries)",
        |world: &mut World, run: Run<u32>, spot: &mut Option<Place>, tries: &mut i64| {
            let values = [Value::Place(*spot), Value::Int(*tries)];
            writing(world, values, (spot, tries), |world, values| act(world, &FIND, run, values))
        },
    )
    .on_halt(halt_find);
    host.action("plot(way, words)", |world: &mut World, route: &mut Way, words: &mut Text, run: Run<u32>| {
        writing(world, [way(route), text(words)], (route, words), |world, values| {
            act(world, &PLOT, run, values)
        })
    })
    .on_halt(halt_plot);
    host.action("aim(speed, steps, code = _)", aim).on_halt(halt_aim);
}

pub fn hook(action: &'static Action) -> impl Fn(&mut World, Run<u32>) + Send + Sync {
    move |world, run| world.halt(action, *run, &mut [])
}

pub fn halt_find(world: &mut World, run: Run<u32>, spot: &mut Option<Place>, tries: &mut i64) {
    let values = [Value::Place(*spot), Value::Int(*tries)];
    writing(world, values, (spot, tries), |world, values| world.halt(&FIND, *run, values));
}

pub fn halt_plot(world: &mut World, route: &mut Way, words: &mut Text, run: Run<u32>) {
    writing(world, [way(route), text(words)], (route, words), |world, values| {
        world.halt(&PLOT, *run, values)
    });
}

pub fn halt_aim(world: &mut World, run: Run<u32>, code: &mut i64) {
    let mut values = [Value::Int(*code)];
    world.halt(&AIM, *run, &mut values);
    *code = i64::from_value(values[0], world);
}

/// Lends two values to the world, and copies them into `out` parameters.
pub fn writing<A: FromValue, B: FromValue, T>(
    world: &mut World,
    mut values: [Value; 2],
    outs: (&mut A, &mut B),
    work: impl FnOnce(&mut World, &mut [Value]) -> T,
) -> T {
    let result = work(world, &mut values);
    (*outs.0, *outs.1) = (A::from_value(values[0], world), B::from_value(values[1], world));
    result
}

fn aim(world: &mut World, run: Run<u32>, speed: Option<f64>, steps: Option<i64>, code: &mut i64) -> Status {
    let mut values = [
        speed.map_or(Value::Absent, Value::Float),
        steps.map_or(Value::Absent, Value::Int),
        Value::Int(*code),
    ];
    let answer = act(world, &AIM, run, &mut values);
    *code = i64::from_value(values[2], world);
    answer
}

fn say(
    world: &mut World,
    run: Run<u32>,
    words: &str,
    tone: Mood,
    to: Option<Place>,
    length: Duration,
) -> Status {
    let length = Value::Duration(length.as_nanos() as i64);
    act(world, &SAY, run, &mut [text(words), Value::Mood(tone), Value::Place(to), length])
}

fn act(world: &mut World, action: &'static Action, mut run: Run<u32>, values: &mut [Value]) -> Status {
    let phase = if run.is_starting() { Phase::Start } else { Phase::Resume };
    world.act(action, phase, &mut run, values)
}

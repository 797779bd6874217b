//! The same world, with a batch leaf for every input and action.

use std::sync::Arc;
use std::time::Duration;

use btlang::{Batch, BatchMut, Host, Replied, Reply, Runs, Status, Text};

use super::actions::{halt_aim, halt_find, halt_plot, hook, writing};
use super::values::{FromValue, Way, text, way};
use super::{place, read, register_lists};
use crate::ast::{Mood, Place, Value};
use crate::objects::Route;
use crate::world::*;

type Worlds<'a> = BatchMut<'a, World>;
type Answers<'a> = Reply<'a, Status>;

pub fn host_of_batches() -> Host<World> {
    let mut host = Host::new();
    inputs(&mut host);
    register_lists(&mut host);
    actions(&mut host);
    host
}

fn inputs(host: &mut Host<World>) {
    /// Each parameter comes with the way to make a [`Value`] of one of its arguments.
    macro_rules! input {
        ($name:expr, $ty:ty $(, $column:ident: $of:ty => $value:expr)*) => {
            host.batch_input($name, |worlds: Batch<World>, $($column: &[$of],)* reply: Reply<$ty>| {
                reply.from_fn(|it| read(&worlds[it], $name, &[$($value($column[it].clone())),*]))
            })
        };
    }
    input!("hungry", bool);
    input!("tired", bool);
    input!("near", bool, to: Place => place, reach: f64 => Value::Float);
    input!("tally", i64);
    input!("heat", f64);
    input!("gap", f32, to: Place => place);
    host.batch_input("badge", |worlds: Batch<World>, reply: Reply<u64>| {
        reply.from_fn(|it| worlds[it].badge())
    });
    input!("left", f32);
    input!("right", f32);
    input!("delay", Duration);
    input!("mood", Mood);
    input!("target", Option<Place>);
    input!("exit", Place, of: Place => place);
    input!("beyond", Option<Place>, from: Option<Place> => Value::Place, by: i64 => Value::Int);
    input!("guess", f64, bias: Option<f64> => |bias: Option<f64>| bias.map_or(Value::Absent, Value::Float));
    input!("sign", Text);
    input!("letters", i64, of: Text => |of: Text| text(&of));
    input!("trail", Way);
    input!("stretch", i64, of: Arc<Route> => |of| way(&Some(of)));
}

fn actions(host: &mut Host<World>) {
    macro_rules! action {
        ($heading:expr, $action:expr $(, $column:ident: $of:ty => $value:expr)*) => {
            host.batch_action($heading, |mut worlds: Worlds, mut runs: Runs<u32>, $($column: &[$of],)* reply: Answers| {
                reply.from_fn(|it| act(&mut worlds[it], $action, &mut runs, it, &mut [$($value($column[it].clone())),*]))
            })
        };
    }
    for action in [&WALK, &IDLE, &STIR] {
        let registered = action!(action.name, action);
        if action.hears_halts {
            registered.on_halt(hook(action));
        }
    }
    action!("go(place, speed)", &GO, to: Place => place, speed: f64 => Value::Float).on_halt(hook(&GO));
    action!("note(flag, n, x)", &NOTE, flag: bool => Value::Bool, n: i64 => Value::Int, x: f64 => Value::Float);
    action!(
        "say(text, tone, to, length)", &SAY, words: Text => |words: Text| text(&words), tone: Mood => Value::Mood,
        to: Option<Place> => Value::Place, length: Duration => |it: Duration| Value::Duration(it.as_nanos() as i64)
    )
    .on_halt(hook(&SAY));
    action!("pay(coins)", &PAY, coins: u8 => |coins: u8| Value::Int(coins.into())).on_halt(hook(&PAY));
    action!("follow(way)", &FOLLOW, route: Arc<Route> => |route| way(&Some(route))).on_halt(hook(&FOLLOW));
    host.action("claim", World::claim);
    host.action("release", World::release);

    host.batch_action("find(spot, tries)", find).on_halt(halt_find);
    host.batch_action("plot(way, words)", plot).on_halt(halt_plot);
    host.batch_action("aim(speed, steps, code = _)", aim).on_halt(halt_aim);
}

fn find(
    mut worlds: Worlds,
    mut runs: Runs<u32>,
    spots: &mut [Option<Place>],
    tries: &mut [i64],
    reply: Answers,
) -> Replied {
    reply.from_fn(|it| {
        let values = [Value::Place(spots[it]), Value::Int(tries[it])];
        let outs = (&mut spots[it], &mut tries[it]);
        writing(&mut worlds[it], values, outs, |world, values| act(world, &FIND, &mut runs, it, values))
    })
}

fn plot(
    mut worlds: Worlds,
    routes: &mut [Way],
    words: &mut [Text],
    mut runs: Runs<u32>,
    reply: Answers,
) -> Replied {
    reply.from_fn(|it| {
        let (values, outs) = ([way(&routes[it]), text(&words[it])], (&mut routes[it], &mut words[it]));
        writing(&mut worlds[it], values, outs, |world, values| act(world, &PLOT, &mut runs, it, values))
    })
}

fn aim(
    mut worlds: Worlds,
    mut runs: Runs<u32>,
    speeds: &[Option<f64>],
    steps: &[Option<i64>],
    codes: &mut [i64],
    reply: Answers,
) -> Replied {
    reply.from_fn(|it| {
        let (speed, steps) =
            (speeds[it].map_or(Value::Absent, Value::Float), steps[it].map_or(Value::Absent, Value::Int));
        let mut values = [speed, steps, Value::Int(codes[it])];
        let answer = act(&mut worlds[it], &AIM, &mut runs, it, &mut values);
        codes[it] = i64::from_value(values[2], &worlds[it]);
        answer
    })
}

fn act(
    world: &mut World,
    action: &'static Action,
    runs: &mut Runs<u32>,
    index: usize,
    values: &mut [Value],
) -> Status {
    let phase = if runs.is_starting(index) { Phase::Start } else { Phase::Resume };
    world.act(action, phase, &mut runs[index], values)
}

//! The host API, as a game uses it.

mod actions;
mod linking;
mod loading;
mod values;

use std::time::Duration;

use btlang::{Behavior, Host, Program, Status};

/// What the leaves did, in order.
type Log = Vec<String>;

fn link(host: &Host<Log>, text: &str) -> Behavior<Log> {
    host.link(&Program::parse(&(host.declarations() + text)).unwrap(), "main").unwrap()
}

/// The answer and the log of each of an agent's first ticks.
fn ticks(behavior: &Behavior<Log>, count: usize) -> Vec<(Status, Log)> {
    let mut agent = behavior.spawn(0);
    let mut tick = || {
        let mut log = Log::new();
        (behavior.tick(&mut agent, &mut log, Duration::from_secs(1)), log)
    };
    (0..count).map(|_| tick()).collect()
}

fn first_tick(host: &Host<Log>, text: &str) -> Log {
    ticks(&link(host, text), 1).remove(0).1
}

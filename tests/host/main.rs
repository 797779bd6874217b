//! The host API, as a game uses it.

mod actions;
mod crowds;
mod events;
mod hooks;
mod keeping;
mod kinds;
mod labels;
mod linking;
mod lists;
mod loading;
mod moving;
mod no_value;
mod objects;
mod optional;
mod precision;
mod reloading;
mod restoring;
mod saving;
mod sleeping;
mod stopping;
mod strings;
mod tables;
mod tracing;
mod tracing_memory;
#[cfg(feature = "tune")]
mod tuning;
mod values;
mod warnings;
#[cfg(feature = "watch")]
mod watching;

use std::time::Duration;

use btlang::{Behavior, Host, Program, Run, Status};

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

/// `count(n)` runs for `n` ticks.
fn counting_host() -> Host<Log> {
    let mut host = Host::<Log>::new();
    host.action("count", |log: &mut Log, goal: u32, mut done: Run<u32>| {
        *done += 1;
        log.push(format!("{} {}", if done.is_starting() { "start" } else { "resume" }, *done));
        if *done < goal { Status::Running } else { Status::Success }
    })
    .on_halt(|log: &mut Log, done: Run<u32>| log.push(format!("halt {}", *done)));
    host
}

fn first_tick(host: &Host<Log>, text: &str) -> Log {
    ticks(&link(host, text), 1).remove(0).1
}

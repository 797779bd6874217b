//! What the host does with an agent, and what it sees.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::time::Duration;

use btlang::{Agent, Behavior, Sent, Status};
use proptest::prelude::*;

use crate::ast::Value;
use crate::host;
use crate::world::{EVENTS, World};

#[derive(Clone, Debug)]
pub struct Script {
    pub agent_seed: u64,
    pub world_seed: u64,
    /// The last is a halt.
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy)]
pub enum Step {
    /// After so many changes to the inputs.
    Tick {
        milliseconds: u64,
        changes: usize,
    },
    Stop {
        milliseconds: u64,
    },
    Send(&'static str),
    Halt,
    Reset,
}

impl fmt::Debug for Step {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Step::Tick { milliseconds, changes } => write!(f, "{changes} changes, tick {milliseconds}ms"),
            Step::Stop { milliseconds } => write!(f, "stop {milliseconds}ms"),
            Step::Send(event) => write!(f, "send {event}"),
            Step::Halt => f.write_str("halt"),
            Step::Reset => f.write_str("reset"),
        }
    }
}

pub fn scripts() -> impl Strategy<Value = Script> {
    let tick = (prop::sample::select(&[0, 1, 100, 100, 150, 1000]), 0..4usize)
        .prop_map(|(milliseconds, changes)| Step::Tick { milliseconds, changes });
    let send = prop::sample::select(&EVENTS).prop_map(Step::Send);
    let stop = prop::sample::select(&[0, 100, 150]).prop_map(|milliseconds| Step::Stop { milliseconds });
    let step = prop_oneof![30 => tick, 12 => send, 4 => stop, 2 => Just(Step::Halt), 1 => Just(Step::Reset)];
    let seeds = any::<[u64; 2]>().no_shrink();
    (seeds, prop::collection::vec(step, 1..100)).prop_map(|([agent_seed, world_seed], mut steps)| {
        steps.push(Step::Halt);
        Script { agent_seed, world_seed, steps }
    })
}

/// An agent of the library, or of the reference interpreter.
pub trait Player {
    fn tick(&mut self, world: &mut World, step: Duration) -> Status;
    fn stop(&mut self, world: &mut World, step: Duration) -> Status;
    fn halt(&mut self, world: &mut World);
    fn reset(&mut self, world: &mut World);
    fn send(&mut self, world: &World, event: &'static str, values: &[Value]) -> Sent;

    /// One line a step: its answer and its events. As text, NaN equals NaN and 0 differs from -0.
    fn play(&mut self, world: &mut World, steps: &[Step]) -> Vec<String> {
        let play_step = |step: &Step| {
            let (before, mut answer) = (world.events.len(), String::new());
            match *step {
                Step::Tick { milliseconds, changes } => {
                    world.stir(changes);
                    answer = format!("{:?}", self.tick(world, Duration::from_millis(milliseconds)));
                }
                Step::Stop { milliseconds } => {
                    answer = format!("{:?}", self.stop(world, Duration::from_millis(milliseconds)))
                }
                Step::Send(event) => {
                    let values = world.event_values(event);
                    answer = format!("{:?}", self.send(world, event, &values));
                }
                Step::Halt => self.halt(world),
                Step::Reset => self.reset(world),
            }
            let events: Vec<String> = world.events[before..].iter().map(ToString::to_string).collect();
            format!("{answer}: {}", events.join("; "))
        };
        steps.iter().map(play_step).collect()
    }
}

/// Panics if a tick, a stop, a halt or a reset allocates.
#[derive(Clone)]
pub struct Compiled<'a> {
    pub behavior: &'a Behavior<World>,
    pub agent: Agent,
}

impl Player for Compiled<'_> {
    fn tick(&mut self, world: &mut World, step: Duration) -> Status {
        let mut answer = Status::Running;
        without_allocating(|| answer = self.behavior.tick(&mut self.agent, world, step));
        assert_eq!(self.agent.is_running(), answer == Status::Running);
        answer
    }

    fn stop(&mut self, world: &mut World, step: Duration) -> Status {
        let mut answer = Status::Running;
        without_allocating(|| answer = self.behavior.stop(&mut self.agent, world, step));
        assert_eq!(self.agent.is_running(), answer == Status::Running);
        answer
    }

    fn halt(&mut self, world: &mut World) {
        without_allocating(|| self.behavior.halt(&mut self.agent, world));
        assert!(!self.agent.is_running());
    }

    fn reset(&mut self, world: &mut World) {
        without_allocating(|| self.behavior.reset(&mut self.agent, world));
    }

    fn send(&mut self, world: &World, event: &'static str, values: &[Value]) -> Sent {
        host::send(self.behavior, &mut self.agent, world, event, values)
    }
}

pub fn without_allocating(work: impl FnOnce()) {
    // The counter does not survive panics, and shrinking repeats them.
    let mut outcome = Ok(());
    let counted = allocation_counter::measure(|| outcome = catch_unwind(AssertUnwindSafe(work)));
    outcome.unwrap_or_else(|panic| resume_unwind(panic));
    assert_eq!(counted.count_total, 0, "it allocated");
}

//! What a test has told its leaves to do, and what they have been asked.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use super::by_arguments::{Argument, ByArguments};
use crate::base::Status;
use crate::base::arithmetic::{Word, float};
use crate::base::limits;
use crate::front::ir::{Id, Leaf, Phase, Type};
use crate::tools::activity::Activity;

/// Arguments are always without those that are `out`.
#[derive(Default)]
pub struct Script {
    /// The last of each repeats.
    pub answers: HashMap<Id<Leaf>, ByArguments<VecDeque<ScriptedAnswer>>>,
    /// One value, or the elements of a list.
    pub inputs: HashMap<Id<Leaf>, ByArguments<Arc<[Word]>>>,
    /// The agent's clock.
    pub now: i64,
    /// When each place that calls an action last started it.
    starts: HashMap<usize, i64>,
    /// Those of the step under way, up to one more than the limit.
    pub events: Vec<Event>,
    pub activity: Activity,
}

#[derive(Clone)]
pub struct ScriptedAnswer {
    pub status: Status,
    /// Values for `out` parameters, by position.
    pub outputs: Vec<(usize, Word)>,
    /// From the action's start.
    pub delay: i64,
}

pub struct Event {
    pub phase: Phase,
    pub action: Id<Leaf>,
    pub arguments: Vec<Argument>,
}

/// So that equal values have equal bits.
pub fn comparable(word: Word, ty: Type) -> Word {
    match ty {
        Type::Float if float(word).is_nan() => f64::NAN.to_bits(),
        Type::Float => (float(word) + 0.0).to_bits(),
        _ => word,
    }
}

impl Script {
    pub fn act(
        &mut self,
        action: Id<Leaf>,
        site: usize,
        is_starting: bool,
        arguments: Vec<Argument>,
    ) -> ScriptedAnswer {
        if is_starting {
            self.starts.insert(site, self.now);
        }
        let bare = |status| ScriptedAnswer { status, outputs: Vec::new(), delay: 0 };
        let answer = match self.answers.get_mut(&action).and_then(|given| given.get_mut(&arguments)) {
            None => bare(Status::Success),
            Some(answers) if self.now - self.starts[&site] < answers[0].delay => bare(Status::Running),
            Some(answers) if answers.len() == 1 => answers[0].clone(),
            Some(answers) => answers.pop_front().expect("the last answer stays"),
        };
        self.activity.note_call(action, site, is_starting, answer.status);
        self.note(Event { phase: if is_starting { Phase::Start } else { Phase::Resume }, action, arguments });
        answer
    }

    pub fn halt(&mut self, action: Id<Leaf>, site: usize) {
        self.activity.note_halt(action, site);
        self.note(Event { phase: Phase::Halt, action, arguments: Vec::new() });
    }

    /// Empty until it is given.
    pub fn read(&self, input: Id<Leaf>, arguments: &[Argument]) -> &[Word] {
        self.inputs.get(&input).and_then(|given| given.get(arguments)).map_or(&[], |values| values)
    }

    fn note(&mut self, event: Event) {
        if self.events.len() <= limits::STEP_EVENTS {
            self.events.push(event);
        }
    }
}

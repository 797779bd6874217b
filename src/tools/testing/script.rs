//! What a test has told its leaves to do, and what they have been asked.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use crate::base::Status;
use crate::base::arithmetic::{Word, float};
use crate::front::ir::{Id, Leaf, Local, Phase, Program, Role, Type};

/// Arguments are always without those that are `out`.
pub struct Script {
    program: Arc<Program>,
    /// The last of each repeats.
    pub answers: HashMap<Id<Leaf>, VecDeque<ScriptedAnswer>>,
    /// For certain arguments, or for all.
    inputs: HashMap<(Id<Leaf>, Option<Vec<Word>>), Word>,
    pub events: Vec<Event>,
}

#[derive(Clone)]
pub struct ScriptedAnswer {
    pub status: Status,
    /// Values for `out` parameters, by position.
    pub outputs: Vec<(usize, Word)>,
}

pub struct Event {
    pub phase: Phase,
    pub action: Id<Leaf>,
    pub arguments: Vec<Word>,
}

impl Script {
    pub fn new(program: Arc<Program>) -> Script {
        Script { program, answers: HashMap::new(), inputs: HashMap::new(), events: Vec::new() }
    }

    pub fn set_input(&mut self, input: Id<Leaf>, arguments: Option<Vec<Word>>, value: Word) {
        self.inputs.insert((input, arguments.map(|arguments| self.comparable(input, arguments))), value);
    }

    /// Arguments in a form in which equal values have equal bits.
    pub fn comparable(&self, leaf: Id<Leaf>, arguments: Vec<Word>) -> Vec<Word> {
        let visible =
            self.program.leaves[leaf].parameters.iter().filter(|parameter| parameter.role != Role::Out);
        let canonical = |(parameter, word): (&Local, Word)| match parameter.ty {
            Type::Float if float(word).is_nan() => f64::NAN.to_bits(),
            Type::Float => (float(word) + 0.0).to_bits(),
            _ => word,
        };
        visible.zip(arguments).map(canonical).collect()
    }

    pub fn act(&mut self, action: Id<Leaf>, is_starting: bool, arguments: Vec<Word>) -> ScriptedAnswer {
        let phase = if is_starting { Phase::Start } else { Phase::Resume };
        self.events.push(Event { phase, action, arguments: self.comparable(action, arguments) });
        let scripted = match self.answers.get_mut(&action) {
            Some(answers) if answers.len() > 1 => answers.pop_front(),
            Some(answers) => answers.front().cloned(),
            None => None,
        };
        scripted.unwrap_or(ScriptedAnswer { status: Status::Success, outputs: Vec::new() })
    }

    pub fn halt(&mut self, action: Id<Leaf>) {
        self.events.push(Event { phase: Phase::Halt, action, arguments: Vec::new() });
    }

    /// Its type's default, unless it was given.
    pub fn read(&self, input: Id<Leaf>, arguments: Vec<Word>) -> Word {
        let given = |arguments| self.inputs.get(&(input, arguments)).copied();
        given(Some(self.comparable(input, arguments))).or_else(|| given(None)).unwrap_or_default()
    }
}

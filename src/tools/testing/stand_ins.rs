//! Hands the calls of a program's leaves to a [`Script`].

use std::collections::HashMap;
use std::sync::Arc;

use super::by_arguments::Argument;
use super::script::{Script, comparable};
use crate::base::Status;
use crate::base::arithmetic::{Word, float, int};
use crate::front::ir::{Id, Leaf, Program, Role, Type};
use crate::host::Host;
use crate::host::leaves::{LeafCall, Plain};
use crate::tools::declared::{self, StandIn, host_value};

pub fn host(program: &Arc<Program>) -> Host<Script> {
    declared::host(program, &Default::default(), Values::new(program))
}

impl StandIn<Script> for Values {
    fn read(&self, script: &Script, input: Id<Leaf>, call: &mut LeafCall) {
        if let Some(&(question, action)) = self.program.questions.get(&input) {
            return call
                .give(Plain::Bool(script.activity.answers(question, action)))
                .expect("it is a condition");
        }
        let values = script.read(input, &self.arguments(input, call));
        let ty = self.program.leaves[input].result.unwrap_or_default();
        let given = match ty.element() {
            Some(element) => call.give_list(values.len(), |index| self.plain(values[index], element)),
            None => call.give(self.plain(values.first().copied().unwrap_or(0), ty)),
        };
        given.expect("a `given` has its input's type");
    }

    fn act(&self, script: &mut Script, action: Id<Leaf>, call: &mut LeafCall) -> Status {
        let answer = script.act(action, call.site(), call.is_starting(), self.arguments(action, call));
        for (index, value) in answer.outputs {
            call.set(index, self.plain(value, self.program.leaves[action].parameters[index].ty))
                .expect("an answer has its parameters' types");
        }
        answer.status
    }

    fn halt(&self, script: &mut Script, action: Id<Leaf>, call: &mut LeafCall) {
        script.halt(action, call.site());
    }
}

/// Turns the values that a test works out into plain ones, and back. Its strings are all literals.
struct Values {
    program: Arc<Program>,
    strings: HashMap<String, Word>,
}

impl Values {
    fn new(program: &Arc<Program>) -> Values {
        Values { program: program.clone(), strings: program.strings.iter().cloned().zip(0..).collect() }
    }

    fn plain(&self, word: Word, ty: Type) -> Plain<'_> {
        match ty {
            Type::Bool => Plain::Bool(word != 0),
            Type::Int => Plain::Int(int(word)),
            Type::Float => Plain::Float(float(word)),
            Type::Duration => Plain::Duration(int(word)),
            Type::Enum(_) => Plain::Member(word as usize),
            Type::Host(_) if word == 0 => Plain::Host(None),
            Type::Host(_) => host_value(word as u32),
            Type::String => Plain::String(self.program.strings[word as usize].as_str().into()),
            Type::List(_) | Type::Tree | Type::Error => unreachable!("no leaf gives {ty:?}"),
        }
    }

    /// Without those that are `out`.
    fn arguments(&self, leaf: Id<Leaf>, call: &LeafCall) -> Vec<Argument> {
        let parameters = &self.program.leaves[leaf].parameters;
        let visible = parameters.iter().enumerate().filter(|(_, parameter)| parameter.role != Role::Out);
        visible.map(|(index, it)| Some(comparable(self.word(call.argument(index))?, it.ty))).collect()
    }

    fn word(&self, value: Plain) -> Argument {
        Some(match value {
            Plain::Bool(value) => value.into(),
            Plain::Int(value) | Plain::Duration(value) => value as Word,
            Plain::Float(value) => value.to_bits(),
            Plain::String(text) => self.strings[&*text],
            Plain::Member(place) => place as Word,
            Plain::Host(None) => 0,
            Plain::Host(Some([a, b, c, d, ..])) => Word::from_le_bytes([a, b, c, d, 1, 0, 0, 0]),
            Plain::Absent => return None,
            Plain::Object(_) => unreachable!("no stand-in takes {value:?}"),
        })
    }
}

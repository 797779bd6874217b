//! Variables, as an observer sees them.

use std::fmt;

use super::{Moment, Node};
use crate::base::arithmetic::Word;
use crate::base::words::printable;
use crate::compile::{Field, NodeId, Standing};
use crate::front::ir::{Place, Type};
use crate::host::behavior::Compiled;
use crate::runtime::{Operand, Store};

/// A variable or parameter, with its value. It prints as `laps = 3`.
#[derive(Clone, Copy)]
pub struct VariableValue<'a> {
    compiled: &'a Compiled,
    place: Place,
    words: &'a [Word],
    store: &'a Store,
}

impl<'a> Moment<'a> {
    /// The top-level variables, then every `keep var`, then the parameters, locals and names of the nodes that are running.
    pub fn variables(self) -> impl Iterator<Item = VariableValue<'a>> {
        let (compiled, words, store) = (&**self.compiled, self.words, self.store);
        let running = compiled.plan.running(0, words).into_iter().map(|(id, _)| id);
        let calls = running.filter(|&id| compiled.plan.nodes[id].standing(words) == Standing::Running);
        let kept = (0..compiled.plan.locals.len()).filter(|&local| compiled.plan.locals[local].is_kept);
        let places = compiled.program.variables.ids().map(Place::Global).chain(kept.map(Place::Local));
        let lasting = places.map(move |place| VariableValue { compiled, place, words, store });
        lasting.chain(calls.flat_map(move |id| VariableValue::of_call(compiled, id, words, store)))
    }
}

impl<'a> VariableValue<'a> {
    /// What a call, an `on` or a `for` sets as it begins.
    pub(super) fn of_call(
        compiled: &'a Compiled,
        id: NodeId,
        words: &'a [Word],
        store: &'a Store,
    ) -> impl Iterator<Item = VariableValue<'a>> {
        compiled.plan.nodes[id].description.fields.iter().filter_map(move |(field, _)| {
            let Field::Local(local, _) = *field else { return None };
            let variable = VariableValue { compiled, place: Place::Local(local), words, store };
            (variable.name() != "_").then_some(variable)
        })
    }

    /// An assignment's variable, or an action's `out` arguments.
    pub(super) fn written_by(
        compiled: &'a Compiled,
        id: NodeId,
        words: &'a [Word],
        store: &'a Store,
    ) -> impl Iterator<Item = VariableValue<'a>> {
        let node = &compiled.plan.nodes[id];
        let written = node.kind.writes(&compiled.program, &node.exprs);
        written.into_iter().map(move |place| VariableValue { compiled, place, words, store })
    }

    /// Its name.
    pub fn name(self) -> &'a str {
        match self.place {
            Place::Global(id) => &self.compiled.program.variables[id].name.text,
            Place::Local(local) => &self.compiled.plan.declaration(&self.compiled.program, local).name.text,
        }
    }

    /// Its value, as `.bt` writes it. A host value is shown as its [type](crate::HostType::show_in_traces) says.
    pub fn value(self) -> String {
        let (ty, value) = self.stored();
        self.compiled.show(ty, value, self.words, self.store)
    }

    /// The call, `on` or `for` that it belongs to, unless it is a top-level variable.
    pub fn owner(self) -> Option<Node<'a>> {
        let Place::Local(local) = self.place else { return None };
        Node::visible(self.compiled, self.compiled.plan.locals[local].scope)
    }

    /// Puts its value into a copy of the agent's words, and says whether that changed anything.
    pub(super) fn copy_to(self, copy: &mut [Word]) -> bool {
        let (ty, Operand::Slot(slot)) = self.stored() else { return false };
        let range = usize::from(slot)..usize::from(slot) + self.compiled.target.width(ty);
        let differs = copy[range.clone()] != self.words[range.clone()];
        copy[range.clone()].copy_from_slice(&self.words[range]);
        differs
    }

    fn stored(self) -> (Type, Operand) {
        match self.place {
            Place::Global(id) => (
                self.compiled.program.variables[id].ty,
                Operand::Slot(self.compiled.plan.globals[id.index()]),
            ),
            Place::Local(local) => {
                (self.compiled.plan.locals[local].ty, self.compiled.plan.locals[local].value)
            }
        }
    }
}

impl fmt::Display for VariableValue<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {}", self.name(), printable(&self.value()))
    }
}

impl fmt::Debug for VariableValue<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

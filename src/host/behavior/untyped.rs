//! Variables and events, for a host in any language.

use super::sender::{Mailbox, Sent};
use super::variable::Global;
use super::{Behavior, Closures, Steps};
use crate::base::diagnostic::Diagnostics;
use crate::compile::{Field, Standing};
use crate::front::ir::{Type, Variable};
use crate::host::leaves::{Context, HostValues, LeafType, Misfit, Plain};
use crate::runtime::{Agent, Operand, Stored};

#[doc(hidden)]
pub struct UntypedVariable {
    global: Global,
    ty: LeafType,
}

#[doc(hidden)]
pub struct UntypedSender {
    mailbox: Mailbox,
    types: Vec<LeafType>,
}

#[doc(hidden)]
impl<C: Context + ?Sized> Behavior<C> {
    /// One that serves the same agents in all that calls no leaf, whatever the context. It must not run them.
    pub fn untyped_without_leaves(&self) -> Behavior<()> {
        Behavior {
            compiled: self.compiled.clone(),
            closures: Closures { actions: Vec::new(), halts: Vec::new(), inputs: Vec::new() },
            steps: Steps::NONE,
            flat_id: self.flat_id,
            has_batch_leaves: false,
        }
    }

    /// As [`Behavior::variable`].
    pub fn untyped_variable(&self, name: &str, ty: LeafType) -> Result<UntypedVariable, Diagnostics> {
        match Global::new(&self.compiled, name, &ty) {
            Ok(global) => Ok(UntypedVariable { global, ty }),
            Err(finding) => Err(self.compiled.report(finding)),
        }
    }

    /// For an agent that has just been cloned: gives it copies of its running actions' objects, where their types can.
    pub fn untyped_copy_actions(&self, agent: &mut Agent) {
        let compiled = &self.compiled;
        if !compiled.has_store() {
            return;
        }
        compiled.change(agent, |words, store| {
            let nodes = compiled.plan.running(0, words).into_iter().map(|(id, _)| &compiled.plan.nodes[id]);
            let running = Vec::from_iter(nodes.filter(|node| node.standing(words) == Standing::Running));
            for &(field, slot) in running.iter().flat_map(|node| &node.description.fields) {
                store.make_room(words);
                if let Field::Data(leaf) = field
                    && let Some(ty) = compiled.object_type_of_action(leaf)
                    && let Some(Stored::Object(object)) = store.get(words[usize::from(slot)])
                    && let Some(handle) = ty.copy(&object).and_then(|copy| store.add(Stored::Object(copy)))
                {
                    words[usize::from(slot)] = handle;
                }
            }
        });
    }

    /// The names of the top-level variables.
    pub fn untyped_variable_names(&self) -> Vec<String> {
        let program = &self.compiled.program;
        let is_found = |(id, it): &(_, &Variable)| {
            program.find(&program.variables, &it.name.text, |it| &it.name) == Some(*id)
        };
        program.variables.iter().filter(is_found).map(|(_, it)| it.name.to_string()).collect()
    }

    /// For a language whose values do not tell their types: that of a variable, if there is one of that name.
    pub fn untyped_type_of_variable(&self, name: &str) -> Option<LeafType> {
        let program = &self.compiled.program;
        Some(self.declared(program.variables[program.find(&program.variables, name, |it| &it.name)?].ty))
    }

    /// The same for an event's values, with their names.
    pub fn untyped_types_of_event(&self, name: &str) -> Option<Vec<(String, LeafType)>> {
        let program = &self.compiled.program;
        let event = &program.events[program.find(&program.events, name, |it| &it.name)?];
        Some(event.parameters.iter().map(|it| (it.name.to_string(), self.declared(it.ty))).collect())
    }

    /// A host type that the host does not know is given as one that no handle fits.
    fn declared(&self, ty: Type) -> LeafType {
        let program = &self.compiled.program;
        LeafType::as_declared(program, ty).unwrap_or_else(|| {
            let unknown = || HostValues::foreign(program.type_name(ty).into(), Default::default(), None);
            LeafType::nullable(self.compiled.host_values(ty).cloned().unwrap_or_else(unknown))
        })
    }

    /// As [`Behavior::event`].
    pub fn untyped_event(&self, name: &str, types: Vec<LeafType>) -> Result<UntypedSender, Diagnostics> {
        match Mailbox::new(&self.compiled, name, &types) {
            Ok(mailbox) => Ok(UntypedSender { mailbox, types }),
            Err(finding) => Err(self.compiled.report(finding)),
        }
    }
}

impl UntypedVariable {
    /// A misfit is an integer outside the handle's range, or a `none` that it does not accept.
    pub fn get(&self, agent: &Agent) -> Result<Plain<'_>, Misfit> {
        let Global { compiled, slot, codec } = &self.global;
        let value =
            Plain::decode(&self.ty, Operand::Slot(*slot), codec, agent.words(compiled.id), agent.store());
        if value.fits(&self.ty) { Ok(value) } else { Err(Misfit) }
    }

    pub fn set(&self, agent: &mut Agent, value: Plain) -> Result<(), Misfit> {
        let Global { compiled, slot, codec } = &self.global;
        compiled.change(agent, |words, store| {
            let (value, width) =
                (value.encode_as_written(&self.ty, codec, store).ok_or(Misfit)?, self.ty.width());
            words[usize::from(*slot)..][..width].copy_from_slice(&value[..width]);
            Ok(())
        })
    }
}

impl UntypedSender {
    pub fn send(&self, agent: &mut Agent, values: &[Plain]) -> Result<Sent, Misfit> {
        let paired = values.iter().zip(&self.types);
        if values.len() != self.types.len() || !paired.clone().all(|(value, ty)| value.fits(ty)) {
            return Err(Misfit);
        }
        Ok(self.mailbox.send(agent, |codecs, store, mut to| {
            for ((value, ty), codec) in paired.zip(codecs) {
                let encoded = value.clone().encode_as_written(ty, codec, store).expect("it fits");
                let (own, rest) = to.split_at_mut(ty.width());
                own.copy_from_slice(&encoded[..ty.width()]);
                to = rest;
            }
        }))
    }
}

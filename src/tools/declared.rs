//! A host that has whatever a program declares, for when there is no game.

use std::sync::Arc;

use crate::base::Status;
use crate::base::limits::HOST_VALUE_BYTES;
use crate::front::ir::{Id, Leaf, Local, Program, Role, Type};
use crate::host::Host;
use crate::host::leaves::{
    ActionData, HostValues, Layout, LeafCall, LeafParameter, LeafType, Plain, UntypedHook, UntypedLeaf,
};

/// What all its leaves do.
pub trait StandIn<C>: Send + Sync + 'static {
    fn read(&self, context: &C, input: Id<Leaf>, call: &mut LeafCall);
    fn act(&self, context: &mut C, action: Id<Leaf>, call: &mut LeafCall) -> Status;
    fn halt(&self, context: &mut C, action: Id<Leaf>, call: &mut LeafCall);
}

/// Each running action keeps such `data`.
pub fn host<C: 'static>(program: &Program, data: &ActionData, stand_in: impl StandIn<C>) -> Host<C> {
    let (mut host, types, stand_in) = (Host::<C>::new(), Types::new(program), Arc::new(stand_in));
    for (id, leaf) in program.leaves.iter() {
        let (untyped, own) = (types.leaf(&leaf.name.text, &leaf.parameters), stand_in.clone());
        if let Some(result) = leaf.result {
            let input = move |context: &C, call: &mut LeafCall| own.read(context, id, call);
            let ty = types.of(result.element().unwrap_or(result));
            host.untyped_input(untyped, ty, result.is_list(), move |caller| caller.bind::<C>(input.clone()));
        } else {
            let halting = own.clone();
            let on_halt: UntypedHook<C> = Arc::new(move |context, call| halting.halt(context, id, call));
            let action = move |context: &mut C, call: &mut LeafCall| own.act(context, id, call);
            host.untyped_action(untyped, data.clone(), move |it| it.bind(action.clone()), Some(on_halt));
        }
    }
    host
}

/// A program's types, each with all its values. A host value is a number, as in `Place(1)`.
pub struct Types<'a> {
    program: &'a Program,
    /// Made once, so that leaves share their members.
    enums: Vec<LeafType>,
}

impl<'a> Types<'a> {
    pub fn new(program: &'a Program) -> Types<'a> {
        let enums = program.enums.ids().filter_map(|id| LeafType::as_declared(program, Type::Enum(id)));
        Types { program, enums: enums.collect() }
    }

    pub fn of(&self, ty: Type) -> LeafType {
        if let Type::Enum(id) = ty {
            return self.enums[id.index()].clone();
        }
        LeafType::as_declared(self.program, ty).unwrap_or_else(|| {
            let name = self.program.type_name(ty).into();
            LeafType::nullable(HostValues::foreign(name, Layout::of::<u32>(&[]), None))
        })
    }

    /// Or an event.
    pub fn leaf<'n>(&self, name: &'n str, parameters: &[Local]) -> UntypedLeaf<'n> {
        let parameter = |local: &Local| LeafParameter {
            ty: self.of(local.ty),
            is_out: local.role == Role::Out,
            is_optional: local.is_optional,
        };
        UntypedLeaf { heading: name, doc: "", parameters: parameters.iter().map(parameter).collect() }
    }
}

/// `Place(number)`
pub fn host_value(number: u32) -> Plain<'static> {
    let mut bytes = [0; HOST_VALUE_BYTES];
    bytes[..4].copy_from_slice(&number.to_le_bytes());
    Plain::Host(Some(bytes))
}

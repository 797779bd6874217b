//! Registering leaves, once the package has read their annotations.

use std::sync::Arc;

use btlang::__private::untyped::{ActionData, LeafCall, LeafParameter, LeafType, UntypedHook, UntypedLeaf};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::batch::BatchLeaf;
use crate::leaf::{Leaf, Slot};
use crate::types::{Form, Type};
use crate::world::{Game, Me};

/// `btlang._signature.Call`
#[derive(FromPyObject)]
struct Call {
    function: usize,
    /// For each of its parameters after the first, the place of the `.bt` parameter. Nothing for the `Run`.
    slots: Vec<Option<usize>>,
}

/// `btlang._signature.Described`
#[derive(FromPyObject)]
struct Described<'py> {
    kind: String,
    name: String,
    heading: String,
    doc: String,
    /// Each with whether it is `out`, and whether it may be `None`.
    parameters: Vec<(Bound<'py, Type>, bool, bool)>,
    own: Option<Bound<'py, Type>>,
    are_arrays: Vec<bool>,
    call: Call,
    hook: Option<Call>,
}

#[pyclass(module = "btlang._native")]
pub struct NativeHost(pub btlang::Host<Game>);

#[pymethods]
impl NativeHost {
    #[new]
    fn new() -> NativeHost {
        NativeHost(btlang::Host::new())
    }

    fn declarations(&self) -> String {
        self.0.declarations()
    }

    fn add(&mut self, it: Described) -> PyResult<()> {
        let (host, own) = (&mut self.0, it.own.as_ref().map(|ty| ty.get().clone()));
        let types: Arc<[Type]> = it.parameters.iter().map(|(ty, ..)| ty.get().clone()).collect();
        let leaf_of = |call: &Call| {
            let slot = |&place: &Option<usize>| match place {
                Some(index) if it.parameters[index].1 => Slot::Out(index),
                Some(index) => Slot::Argument(index),
                None => Slot::Run,
            };
            let (name, slots) = (it.name.clone(), call.slots.iter().map(slot).collect());
            Leaf { name, function: call.function, slots, parameters: types.clone(), own: own.clone() }
        };
        let parameters =
            it.parameters.iter().map(|(ty, is_out, may_be_none)| parameter(ty.get(), *is_out, *may_be_none));
        let untyped = UntypedLeaf { heading: &it.heading, doc: &it.doc, parameters: parameters.collect() };
        let leaf = Arc::new(leaf_of(&it.call));
        let batch = Arc::new(BatchLeaf { leaf: leaf_of(&it.call), are_arrays: it.are_arrays.clone() });
        let hook = it.hook.as_ref().map(|call| hook(Arc::new(leaf_of(call)), Leaf::halt));
        let result = || {
            own.as_ref()
                .map(|ty| ty.leaf.clone())
                .ok_or_else(|| PyTypeError::new_err("an input has a result"))
        };
        match &*it.kind {
            "event" => host.untyped_event(untyped),
            "input" | "list" => {
                let read = if it.kind == "list" { Leaf::read_list } else { Leaf::read };
                host.untyped_input(untyped, result()?, it.kind == "list", move |caller| {
                    let leaf = leaf.clone();
                    caller.bind::<Game>(move |me, call| read(&leaf, me, call))
                });
            }
            "batch_input" => host.untyped_input(untyped, result()?, false, move |caller| {
                let batch = batch.clone();
                caller.bind_batch::<Game>(move |all, calls| batch.read(&Vec::from_iter(all.iter()), calls))
            }),
            "batch_action" => {
                let bind = move |caller: btlang::__private::untyped::ActionCaller<Game>| {
                    let batch = batch.clone();
                    caller.bind_batch(move |all, calls, answers| {
                        batch.act(&Vec::from_iter((0..all.len()).map(|row| &all[row])), calls, answers);
                    })
                };
                host.untyped_action(untyped, action_data(own.as_ref())?, bind, hook);
            }
            kind => {
                let (act, hook): (fn(&Leaf, &Me, &mut LeafCall) -> _, _) = match kind {
                    "generator" => {
                        (Leaf::resume_generator, Some(self::hook(leaf.clone(), Leaf::close_generator)))
                    }
                    _ => (Leaf::act, hook),
                };
                let bind = move |caller: btlang::__private::untyped::ActionCaller<Game>| {
                    let leaf = leaf.clone();
                    caller.bind(move |me, call| act(&leaf, me, call))
                };
                host.untyped_action(untyped, action_data(own.as_ref())?, bind, hook);
            }
        }
        Ok(())
    }
}

fn hook(leaf: Arc<Leaf>, halt: fn(&Leaf, &Me, &mut LeafCall)) -> UntypedHook<Game> {
    Arc::new(move |me, call| halt(&leaf, me, call))
}

fn parameter(ty: &Type, is_out: bool, may_be_none: bool) -> LeafParameter {
    let mut leaf = ty.leaf.clone();
    if let LeafType::Host { accepts_none, .. } = &mut leaf {
        *accepts_none = may_be_none || is_out;
    }
    LeafParameter { ty: leaf, is_out, is_optional: may_be_none && !ty.has_none() }
}

fn action_data(state: Option<&Type>) -> PyResult<ActionData> {
    match state {
        None => Ok(ActionData::default()),
        Some(Type { form: Form::Object(class), .. }) => Ok(ActionData::Object(class.clone())),
        Some(ty) => ty.layout().map(ActionData::Bytes).ok_or_else(|| {
            PyTypeError::new_err(format!(
                "a `Run` holds a number, a named tuple or an object, and not a `{}`",
                ty.name()
            ))
        }),
    }
}

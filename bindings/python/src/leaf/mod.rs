//! Calling a Python function for one agent.

mod generator;
mod parameters;

use std::sync::Arc;

pub use parameters::{Out, Run};

use btlang::__private::untyped::{LeafCall, Plain};
use btlang::{Status, bytemuck};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::object::python_of;
use crate::types::{Form, Type};
use crate::world::{Me, status_of};

/// What one of a function's parameters, after the first, stands for.
#[derive(Clone, Copy)]
pub enum Slot {
    Argument(usize),
    Out(usize),
    Run,
}

pub struct Leaf {
    pub name: String,
    /// Among the host's functions.
    pub function: usize,
    pub slots: Vec<Slot>,
    pub parameters: Arc<[Type]>,
    /// An input's result, or an action's state.
    pub own: Option<Type>,
}

impl Leaf {
    /// For a mistake in what it has given, which no traceback would point to.
    pub fn blame(&self, py: Python, error: PyErr) -> PyErr {
        let blamed = PyErr::from_type(
            error.get_type(py),
            format!("in what `{}` has given, {}", self.name, error.value(py)),
        );
        if error.traceback(py).is_some() || error.is_instance_of::<pyo3::exceptions::PyUnicodeError>(py) {
            error
        } else {
            blamed
        }
    }

    fn arguments<'py>(&self, py: Python<'py>, me: &Me, call: &mut LeafCall) -> PyResult<Bound<'py, PyTuple>> {
        let mut all = Vec::with_capacity(self.slots.len() + 1);
        all.push(me.own.bind(py).clone());
        for &slot in &self.slots {
            let value = |index: usize| self.parameters[index].to_python(py, call.argument(index));
            all.push(match slot {
                Slot::Argument(index) => value(index)?,
                Slot::Out(index) => Bound::new(py, Out::new(value(index)?.unbind()))?.into_any(),
                Slot::Run => {
                    let is_starting = call.is_starting().into_pyobject(py)?.to_owned().into_any().unbind();
                    Bound::new(py, Run { state: self.state(py, call)?.unbind(), is_starting })?.into_any()
                }
            });
        }
        PyTuple::new(py, all)
    }

    pub fn state<'py>(&self, py: Python<'py>, call: &mut LeafCall) -> PyResult<Bound<'py, PyAny>> {
        match &self.own {
            None => Ok(py.None().into_bound(py)),
            Some(Type { form: Form::Object(class), .. }) => match call.object() {
                Some(object) => Ok(python_of(&object).bind(py).clone()),
                None => class.class.bind(py).call0(),
            },
            Some(ty) => ty.unpack(py, bytemuck::cast_slice(call.data())),
        }
    }

    pub fn keep_state(&self, call: &mut LeafCall, state: &Bound<PyAny>) -> PyResult<()> {
        match &self.own {
            None if state.is_none() => Ok(()),
            None => {
                Err(PyTypeError::new_err("a `Run` has no state unless it names a type, as `Run[int]` does"))
            }
            Some(ty @ Type { form: Form::Object(_), .. }) => {
                _ = call.keep(if let Plain::Object(object) = ty.to_plain(state)? {
                    Some(object)
                } else {
                    None
                });
                Ok(())
            }
            Some(ty) => ty.pack(state, bytemuck::cast_slice_mut(call.data())),
        }
    }

    /// After an error the action fails, and is halted if it has answered running.
    fn write_back(&self, me: &Me, call: &mut LeafCall, arguments: &Bound<PyTuple>) {
        let py = arguments.py();
        let mut write = |slot, given: Bound<PyAny>| match slot {
            Slot::Argument(_) => Ok(()),
            Slot::Run => self.keep_state(call, given.cast::<Run>()?.try_borrow()?.state.bind(py)),
            Slot::Out(index) => {
                let mut out = given.cast::<Out>()?.try_borrow_mut()?;
                if std::mem::take(&mut out.is_set) {
                    _ = call.set(index, self.parameters[index].to_value(out.value.bind(py))?);
                }
                Ok(())
            }
        };
        let mut written =
            self.slots.iter().enumerate().filter(|(_, slot)| !matches!(slot, Slot::Argument(_)));
        if let Err(error) = written.try_for_each(|(place, &slot)| write(slot, arguments.get_item(place + 1)?))
        {
            me.world.keep(py, self.blame(py, error));
            call.refuse();
        }
    }

    fn invoke<'py>(
        &self,
        function: &Bound<'py, PyAny>,
        me: &Me,
        call: &mut LeafCall,
    ) -> PyResult<Bound<'py, PyAny>> {
        if self.slots.is_empty() {
            return function.call1((&*me.own,));
        }
        let arguments = self.arguments(function.py(), me, call)?;
        let answer = function.call1(&arguments)?;
        self.write_back(me, call, &arguments);
        Ok(answer)
    }

    pub fn result(&self, value: &Bound<PyAny>) -> PyResult<Plain<'static>> {
        self.own
            .as_ref()
            .expect("an input has a result")
            .to_plain(value)
            .map_err(|it| self.blame(value.py(), it))
    }

    pub fn read(&self, me: &Me, call: &mut LeafCall) {
        me.world.attempt(self.function, |function| {
            let value = self.result(&self.invoke(&function, me, call)?)?;
            // Only no value is left to be a misfit.
            _ = call.give(value);
            Ok(())
        });
    }

    pub fn read_list(&self, me: &Me, call: &mut LeafCall) {
        me.world.attempt(self.function, |function| {
            let elements = self.invoke(&function, me, call)?;
            let length = elements.len().map_err(|error| self.blame(function.py(), error))?;
            let element = match call.wanted_element().filter(|&index| index < length) {
                Some(index) => {
                    self.result(&elements.get_item(index).map_err(|it| self.blame(function.py(), it))?)?
                }
                None => Plain::Absent,
            };
            _ = call.give_list(length, |_| element);
            Ok(())
        });
    }

    pub fn act(&self, me: &Me, call: &mut LeafCall) -> Status {
        let act = |function: Bound<PyAny>| self.answer(&self.invoke(&function, me, call)?);
        me.world.attempt(self.function, act).unwrap_or(Status::Failure)
    }

    pub fn answer(&self, returned: &Bound<PyAny>) -> PyResult<Status> {
        status_of(returned).map_err(|error| self.blame(returned.py(), error))
    }

    pub fn halt(&self, me: &Me, call: &mut LeafCall) {
        me.world.attempt(self.function, |function| self.invoke(&function, me, call).map(drop));
    }
}

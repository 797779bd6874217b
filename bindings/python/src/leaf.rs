//! Calling a Python function for one agent.

use std::sync::Arc;

use btlang::__private::untyped::{LeafCall, Plain};
use btlang::{Status, bytemuck};
use pyo3::exceptions::{PyStopIteration, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyGenericAlias, PyTuple, PyType};
use pyo3::{PyTraverseError, PyVisit, intern};

use crate::object::python_of;
use crate::types::{Form, Type};
use crate::world::{Me, status_of};

/// An action's `out` parameter. Its `value` is the variable's, and setting that writes the variable.
#[pyclass(module = "btlang")]
pub struct Out {
    pub value: Py<PyAny>,
    is_set: bool,
}

#[pymethods]
impl Out {
    #[new]
    pub fn new(value: Py<PyAny>) -> Out {
        Out { value, is_set: false }
    }

    #[getter]
    fn get_value(&self) -> &Py<PyAny> {
        &self.value
    }

    #[setter]
    fn set_value(&mut self, value: Py<PyAny>) {
        *self = Out { value, is_set: true };
    }

    #[classmethod]
    fn __class_getitem__<'py>(
        class: &Bound<'py, PyType>,
        item: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyGenericAlias>> {
        PyGenericAlias::new(class.py(), class, item)
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        visit.call(&self.value)
    }
}

/// An action's view of its own run. Its `state` lasts from its start to its ending.
#[pyclass(get_all, module = "btlang")]
pub struct Run {
    #[pyo3(set)]
    pub state: Py<PyAny>,
    /// Whether this call starts the action, rather than resumes or halts it.
    pub is_starting: Py<PyAny>,
}

#[pymethods]
impl Run {
    #[new]
    fn new(state: Py<PyAny>, is_starting: Py<PyAny>) -> Run {
        Run { state, is_starting }
    }

    #[classmethod]
    fn __class_getitem__<'py>(
        class: &Bound<'py, PyType>,
        item: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyGenericAlias>> {
        PyGenericAlias::new(class.py(), class, item)
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        visit.call(&self.state)
    }
}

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

    /// Its state is the generator and its arguments, of which those that are `out` stay in touch with their variables.
    pub fn resume_generator(&self, me: &Me, call: &mut LeafCall) -> Status {
        let resume = |function: Bound<PyAny>| {
            let py = function.py();
            let (generator, arguments) = match self.generator(py, call)? {
                Some(running) => running,
                None => {
                    let arguments = self.arguments(py, me, call)?;
                    let started = (function.call1(&arguments)?, arguments);
                    self.keep_state(call, started.clone().into_pyobject(py)?.as_any())?;
                    started
                }
            };
            let status = match generator.call_method0(intern!(py, "__next__")) {
                Ok(yielded) if yielded.is_none() || status_of(&yielded).ok() == Some(Status::Running) => {
                    Status::Running
                }
                Ok(yielded) => {
                    generator.call_method0("close")?;
                    let mistake = format!(
                        "a generator yields nothing and returns its answer, but it has yielded {yielded:?}"
                    );
                    return Err(self.blame(py, PyTypeError::new_err(mistake)));
                }
                Err(end) if end.is_instance_of::<PyStopIteration>(py) => {
                    self.answer(&end.value(py).getattr("value")?)?
                }
                Err(error) => return Err(error),
            };
            self.write_back(me, call, &arguments);
            Ok(status)
        };
        me.world.attempt(self.function, resume).unwrap_or(Status::Failure)
    }

    pub fn close_generator(&self, me: &Me, call: &mut LeafCall) {
        me.world.attempt(self.function, |function| {
            if let Some((generator, arguments)) = self.generator(function.py(), call)? {
                generator.call_method0("close")?;
                self.write_back(me, call, &arguments);
            }
            Ok(())
        });
    }

    fn generator<'py>(
        &self,
        py: Python<'py>,
        call: &mut LeafCall,
    ) -> PyResult<Option<(Bound<'py, PyAny>, Bound<'py, PyTuple>)>> {
        let Some(object) = call.object() else { return Ok(None) };
        let (generator, arguments): (_, Bound<PyTuple>) = python_of(&object).bind(py).extract()?;
        for (&slot, given) in self.slots.iter().zip(arguments.iter().skip(1)) {
            // A task may have set it between ticks.
            if let Slot::Out(index) = slot
                && let mut out = given.cast::<Out>()?.try_borrow_mut()?
                && !out.is_set
            {
                out.value = self.parameters[index].to_python(py, call.argument(index))?.unbind();
            }
        }
        Ok(Some((generator, arguments)))
    }
}

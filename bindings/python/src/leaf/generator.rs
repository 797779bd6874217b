//! An action that is a generator.

use btlang::__private::untyped::LeafCall;
use btlang::Status;
use pyo3::exceptions::{PyStopIteration, PyTypeError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::object::python_of;
use crate::types::{Form, Type};
use crate::world::{Me, status_of};

use super::{Leaf, Out, Slot};

impl Leaf {
    /// Its state is the generator and its arguments, of which those that are `out` stay in touch with their variables.
    pub fn resume_generator(&self, me: &Me, call: &mut LeafCall) -> Status {
        let resume = |function: Bound<PyAny>| {
            let py = function.py();
            let (generator, arguments) = match self.generator(py, call)? {
                Some(running) => running,
                None => {
                    let arguments = self.arguments(py, me, call)?;
                    let started = (function.call1(&arguments)?, arguments);
                    if let Some(Type { form: Form::Object(class), .. }) = &self.own {
                        _ = call.keep(Some(class.hold(started.clone().into_pyobject(py)?.into_any())));
                    }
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

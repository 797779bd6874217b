//! Linked entries, and their variables and events by name.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use btlang::__private::untyped::{LeafType, UntypedSender, UntypedVariable};
use btlang::SavedAgent;
use pyo3::exceptions::{PyKeyError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList, PyTuple};
use pyo3::{PyTraverseError, PyVisit};

use crate::agent::Agent;
use crate::errors::mistakes;
use crate::host::NativeHost;
use crate::object::passing;
use crate::program::Program;
use crate::types::{Form, Type};
use crate::world::Game;
use crate::{python, report};

/// One entry tree, linked to a host by `Host.link`. It never changes, and serves any number of agents.
#[pyclass(frozen, module = "btlang")]
pub struct Behavior {
    pub behavior: Arc<btlang::Behavior<Game>>,
    pub functions: Py<PyTuple>,
    /// The host's, by their names in `.bt`.
    types: HashMap<String, Type>,
    host: Py<PyAny>,
    #[pyo3(get)]
    program: Py<Program>,
    variables: Mutex<HashMap<String, Arc<(UntypedVariable, Type)>>>,
    events: Mutex<HashMap<String, Arc<Event>>>,
}

pub struct Event {
    pub sender: UntypedSender,
    pub parameters: Vec<(String, Type)>,
}

#[pymethods]
impl Behavior {
    #[staticmethod]
    fn _link(
        host: Bound<PyAny>,
        native: &NativeHost,
        functions: Py<PyTuple>,
        types: Bound<PyDict>,
        program: Py<Program>,
        entry: &str,
    ) -> PyResult<Behavior> {
        let linked = native.0.link(&program.get().program, entry).map_err(|it| mistakes(host.py(), &it))?;
        let types = types.iter().map(|(name, ty)| Ok((name.extract()?, ty.cast::<Type>()?.get().clone())));
        let (types, variables, events) =
            (types.collect::<PyResult<_>>()?, Mutex::default(), Mutex::default());
        Ok(Behavior {
            behavior: Arc::new(linked),
            functions,
            types,
            host: host.unbind(),
            program,
            variables,
            events,
        })
    }

    /// A new agent, whose leaves are given `context`. Its random choices depend on `seed` alone, so give each its own.
    #[pyo3(signature = (context = None, *, seed = 0))]
    pub fn spawn(this: Bound<Self>, context: Option<Py<PyAny>>, seed: u64) -> Agent {
        let (agent, context) = (this.get().behavior.spawn(seed), context.unwrap_or(this.py().None()));
        Agent::new(this.unbind(), agent, context)
    }

    /// A new agent from `Agent.save`, in this or any other language, and a `Report` of what could not be carried over.
    #[pyo3(signature = (save, context = None))]
    fn restore<'py>(
        this: Bound<'py, Self>,
        save: Vec<u8>,
        context: Option<Py<PyAny>>,
    ) -> PyResult<(Agent, Bound<'py, PyAny>)> {
        let (agent, report) = this.get().restored(this.py(), &save, None)?;
        let context = context.unwrap_or(this.py().None());
        Ok((Agent::new(this.unbind(), agent, context), report))
    }

    /// The name of its entry tree.
    #[getter]
    fn entry(&self) -> &str {
        self.behavior.entry()
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyTuple>)> {
        Ok((
            python!(py, "btlang._host", "link")?.clone(),
            (&self.host, &self.program, self.entry()).into_pyobject(py)?,
        ))
    }

    fn __copy__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __deepcopy__(this: Py<Self>, _memo: Bound<PyAny>) -> Py<Self> {
        this
    }

    fn _repr_svg_(&self) -> Option<String> {
        self.program.get()._repr_svg_(Some(self.entry()))
    }

    fn __repr__(&self) -> String {
        format!("<btlang.Behavior of the tree {:?}>", self.entry())
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        visit.call(&self.functions)?;
        visit.call(&self.host)
    }
}

impl Behavior {
    pub fn restored<'py>(
        &self,
        py: Python<'py>,
        save: &[u8],
        objects: Option<&Bound<PyList>>,
    ) -> PyResult<(btlang::Agent, Bound<'py, PyAny>)> {
        passing(objects, || {
            let restored = SavedAgent::from_bytes(save).and_then(|saved| self.behavior.restore(&saved));
            let restored = restored.map_err(|error| PyValueError::new_err(error.to_string()))?;
            let report = report::of_restore(py, &restored, self)?;
            Ok((restored.agent, report))
        })
    }

    pub fn type_named(&self, name: &str) -> Option<Type> {
        let built_in = match name {
            "int" => "int64",
            "float" => "float64",
            "bool" | "duration" | "string" => name,
            _ => return self.types.get(name).cloned(),
        };
        Type::named(built_in).ok()
    }

    fn type_for(&self, declared: LeafType) -> Type {
        self.type_named(declared.name()).unwrap_or(Type { leaf: declared, form: Form::Plain })
    }

    pub fn variable(&self, py: Python, name: &str) -> PyResult<Arc<(UntypedVariable, Type)>> {
        remembered(&self.variables, name, || {
            let declared = self
                .behavior
                .untyped_type_of_variable(name)
                .ok_or_else(|| PyKeyError::new_err(name.to_owned()))?;
            let ty = self.type_for(declared);
            Ok((self.behavior.untyped_variable(name, ty.leaf.clone()).map_err(|it| mistakes(py, &it))?, ty))
        })
    }

    /// Nothing for one that only the host has registered.
    pub fn event(&self, py: Python, name: &str) -> PyResult<Option<Arc<Event>>> {
        let sender = |types| self.behavior.untyped_event(name, types).map_err(|it| mistakes(py, &it));
        let known = self.events.lock().unwrap_or_else(PoisonError::into_inner).get(name).cloned();
        if known.is_some() {
            return Ok(known);
        }
        let Some(declared) = self.behavior.untyped_types_of_event(name) else {
            return sender(Vec::new()).map(|_| None);
        };
        let make = || {
            let parameters = Vec::from_iter(declared.into_iter().map(|(name, ty)| (name, self.type_for(ty))));
            Ok(Event {
                sender: sender(parameters.iter().map(|(_, ty)| ty.leaf.clone()).collect())?,
                parameters,
            })
        };
        remembered(&self.events, name, make).map(Some)
    }
}

/// The lock is not held while `make` runs, since that may run Python.
fn remembered<T>(
    all: &Mutex<HashMap<String, Arc<T>>>,
    name: &str,
    make: impl FnOnce() -> PyResult<T>,
) -> PyResult<Arc<T>> {
    let lock = || all.lock().unwrap_or_else(PoisonError::into_inner);
    let known = lock().get(name).cloned();
    if let Some(known) = known {
        return Ok(known);
    }
    let made = Arc::new(make()?);
    lock().insert(name.to_owned(), made.clone());
    Ok(made)
}

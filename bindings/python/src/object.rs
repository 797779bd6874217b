//! Python's objects, as agents hold and save them.

use std::cell::RefCell;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use btlang::__private::untyped::{Object, ObjectType, Shared};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList};
use pyo3::{PyTraverseError, PyVisit};

struct Held {
    object: Py<PyAny>,
    /// The address of its type's class.
    class: usize,
}

impl Shared for Held {
    fn identity(&self) -> [usize; 2] {
        [self.object.as_ptr().addr(), self.class]
    }
}

pub fn python_of(object: &Object) -> &Py<PyAny> {
    &object.downcast_ref::<Held>().expect("only this module's hosts give it objects").object
}

pub fn visit_objects(agent: &btlang::Agent, visit: &PyVisit) -> Result<(), PyTraverseError> {
    agent.untyped_objects(|object| visit.call(python_of(object)))
}

/// The objects of one class.
pub struct Class {
    pub class: AssertUnwindSafe<Py<PyAny>>,
    /// It is a generator's, so not even `pickle` can take it. `class` then only tells one kind from another.
    pub is_fleeting: bool,
}

impl Class {
    pub fn hold(&self, object: Bound<PyAny>) -> Object {
        Arc::new(Held { object: object.unbind(), class: self.class.as_ptr().addr() })
    }
}

/// What a save or a restore that is under way on this thread needs of its objects.
struct Passage {
    /// For `pickle`, which takes the objects itself. The save has only their places in this list.
    beside: Option<Py<PyList>>,
    thrown: Option<PyErr>,
}

thread_local! {
    static PASSAGES: RefCell<Vec<Passage>> = const { RefCell::new(Vec::new()) };
}

/// Runs a save or a restore, and gives the first exception that a class's own method has raised in it.
pub fn passing<T>(beside: Option<&Bound<PyList>>, work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    PASSAGES.with_borrow_mut(|all| {
        all.push(Passage { beside: beside.map(|it| it.clone().unbind()), thrown: None })
    });
    let result = work();
    PASSAGES.with_borrow_mut(Vec::pop).and_then(|it| it.thrown).map_or(result, Err)
}

fn in_passage<T>(
    work: impl for<'py> FnOnce(Python<'py>, Option<Bound<'py, PyList>>) -> PyResult<Option<T>>,
) -> Option<T> {
    Python::attach(|py| {
        let beside = PASSAGES.with_borrow(|all| Some(all.last()?.beside.as_ref()?.bind(py).clone()));
        work(py, beside).unwrap_or_else(|error| {
            let mut error = Some(error);
            PASSAGES.with_borrow_mut(|all| {
                all.last_mut().map(|it| it.thrown = it.thrown.take().or_else(|| error.take()))
            });
            None
        })
    })
}

impl ObjectType for Class {
    fn is_type_of(&self, object: &Object) -> bool {
        object.downcast_ref::<Held>().is_some_and(|held| held.class == self.class.as_ptr().addr())
    }

    fn save(&self, object: &Object) -> Option<Vec<u8>> {
        in_passage(|py, beside| match beside {
            _ if self.is_fleeting => Ok(None),
            Some(list) => {
                list.append(python_of(object)).map(|()| Some((list.len() as u64 - 1).to_le_bytes().into()))
            }
            None if self.class.bind(py).hasattr("__bt_save__")? => {
                python_of(object).call_method0(py, "__bt_save__")?.extract(py)
            }
            None => Ok(None),
        })
    }

    fn restore(&self, bytes: &[u8]) -> Option<Object> {
        in_passage(|py, beside| {
            let class = self.class.bind(py);
            let object = match (beside, bytes.try_into()) {
                _ if self.is_fleeting => return Ok(None),
                (Some(list), Ok(place)) => list.get_item(u64::from_le_bytes(place) as usize)?,
                (None, _) if class.hasattr("__bt_restore__")? => {
                    class.call_method1("__bt_restore__", (PyBytes::new(py, bytes),))?
                }
                _ => return Ok(None),
            };
            Ok(object.is_instance(class)?.then(|| self.hold(object)))
        })
    }

    /// A trace is no reason to fail, so after an exception the object keeps its plain name.
    fn show(&self, object: &Object) -> Option<String> {
        Python::attach(|py| python_of(object).call_method0(py, "__bt_show__").ok()?.extract(py).ok())
    }
}

//! What the leaves of one call share, and their answers.

use std::cell::RefCell;

use btlang::{InWorld, Member, MemberId, Status};
use pyo3::exceptions::{PyException, PyTypeError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyTuple;

/// Each agent's own data is its context.
pub type Game = InWorld<World, Py<PyAny>>;
pub type Me<'a> = Member<'a, World, Py<PyAny>>;

pub struct World {
    /// The host's. Leaves find theirs by place, since the garbage collector could not see into a closure.
    functions: Py<PyTuple>,
    thrown: RefCell<Option<PyErr>>,
}

impl World {
    /// Raises the exception of the first leaf that breaks in `work`, once that has run to its end.
    pub fn during<T>(functions: Py<PyTuple>, work: impl FnOnce(&World) -> T) -> PyResult<T> {
        let world = World { functions, thrown: RefCell::new(None) };
        let result = work(&world);
        world.thrown.into_inner().map_or(Ok(result), Err)
    }

    /// Runs a leaf, which is given its function. Nothing if it has broken.
    pub fn attempt<T>(
        &self,
        place: usize,
        leaf: impl for<'py> FnOnce(Bound<'py, PyAny>) -> PyResult<T>,
    ) -> Option<T> {
        Python::attach(|py| {
            let result = self.functions.bind(py).get_item(place).and_then(leaf);
            result.map_err(|error| self.keep(py, error)).ok()
        })
    }

    /// Ctrl-C outranks an earlier exception.
    pub fn keep(&self, py: Python, error: PyErr) {
        let is_plain = |error: &PyErr| error.is_instance_of::<PyException>(py);
        let earlier = self.thrown.take().filter(|earlier| is_plain(&error) || !is_plain(earlier));
        self.thrown.replace(earlier.or(Some(error)));
    }
}

pub fn member<'a>(world: &'a World, context: &'a mut Py<PyAny>) -> Me<'a> {
    Member { world, own: context, id: MemberId::from_bits(0) }
}

/// In the order of the numbers that Python has for them.
pub const STATUSES: [Status; 3] = [Status::Failure, Status::Success, Status::Running];

fn statuses(py: Python<'_>) -> PyResult<&[Py<PyAny>]> {
    static MEMBERS: PyOnceLock<Vec<Py<PyAny>>> = PyOnceLock::new();
    let find =
        || crate::python!(py, "btlang._records", "Status")?.try_iter()?.map(|it| Ok(it?.unbind())).collect();
    MEMBERS.get_or_try_init(py, find).map(Vec::as_slice)
}

pub fn python_status(py: Python, status: Status) -> PyResult<Py<PyAny>> {
    Ok(statuses(py)?[STATUSES.iter().position(|&it| it == status).expect("it has all three")].clone_ref(py))
}

/// Of what an action returns.
pub fn status_of(answer: &Bound<PyAny>) -> PyResult<Status> {
    if answer.is_none() {
        return Ok(Status::Success);
    }
    if let Some(place) = statuses(answer.py())?.iter().position(|status| status.is(answer)) {
        return Ok(STATUSES[place]);
    }
    answer.extract::<bool>().map(Status::from).map_err(|_| {
        PyTypeError::new_err(format!("an action returns a `Status`, a `bool` or `None`, and not {answer:?}"))
    })
}

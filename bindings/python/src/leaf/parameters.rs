//! The parameters that an action writes to.

use pyo3::prelude::*;
use pyo3::types::{PyGenericAlias, PyType};
use pyo3::{PyTraverseError, PyVisit};

/// An action's `out` parameter. Its `value` is the variable's, and setting that writes the variable.
#[pyclass(module = "btlang")]
pub struct Out {
    pub value: Py<PyAny>,
    pub is_set: bool,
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

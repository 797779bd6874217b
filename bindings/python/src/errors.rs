//! Diagnostics, as Python's values and exceptions.

use btlang::{Diagnostics, Location, Severity};
use pyo3::prelude::*;

use crate::python;

pub fn location<'py>(py: Python<'py>, location: Location) -> PyResult<Bound<'py, PyAny>> {
    let (start, end) = (location.start(), location.end());
    python!(py, "btlang._records", "Location")?.call1((
        location.file(),
        start.line,
        start.column,
        end.line,
        end.column,
    ))
}

pub fn diagnostics<'py>(py: Python<'py>, all: &Diagnostics) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let class = python!(py, "btlang._records", "Diagnostic")?;
    let one = |it: &btlang::Diagnostic| {
        let is_error = it.severity() == Severity::Error;
        class.call1((
            it.code(),
            is_error,
            it.message(),
            it.help(),
            location(py, it.location())?,
            it.to_string(),
        ))
    };
    all.iter().map(one).collect()
}

/// A `ProgramError`.
pub fn mistakes(py: Python, all: &Diagnostics) -> PyErr {
    let make = || {
        let files = Vec::from_iter(all.files());
        python!(py, "btlang._records", "ProgramError")?.call1((all.to_string(), diagnostics(py, all)?, files))
    };
    make().map_or_else(|error| error, PyErr::from_value)
}

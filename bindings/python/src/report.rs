//! What a reload or a restore could not carry over, and what an agent runs, as Python's records.

use btlang::trace::Node;
use btlang::{CleanupAction, ReloadReport, Restored};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyTuple};

use crate::behavior::Behavior;
use crate::errors::location;
use crate::python;

pub fn of_reload<'py>(py: Python<'py>, it: &ReloadReport) -> PyResult<Bound<'py, PyAny>> {
    python!(py, "btlang._records", "Report")?.call1((
        it.restarted,
        it.hurried_cleanups,
        &it.dropped_variables,
        &it.dropped_locals,
        &it.dropped_cooldowns,
        &it.dropped_memories,
        &it.dropped_events,
    ))
}

pub fn of_restore<'py>(py: Python<'py>, it: &Restored, behavior: &Behavior) -> PyResult<Bound<'py, PyAny>> {
    let class = python!(py, "btlang._records", "DroppedAction")?;
    let dropped =
        it.dropped_actions.iter().map(|action| class.call1((&action.name, PyBytes::new(py, &action.data))));
    let cleanups = it.cleanup_actions.iter().map(|action| cleanup_action(py, action, behavior));
    python!(py, "btlang._records", "Report")?.call1((
        it.restarted,
        it.hurried_cleanups,
        &it.dropped_variables,
        &it.dropped_locals,
        &it.dropped_cooldowns,
        &it.dropped_memories,
        &it.dropped_events,
        dropped.collect::<PyResult<Vec<_>>>()?,
        cleanups.collect::<PyResult<Vec<_>>>()?,
        &it.skipped_assignments,
        it.lost_cleanups,
    ))
}

fn cleanup_action<'py>(
    py: Python<'py>,
    action: &CleanupAction,
    behavior: &Behavior,
) -> PyResult<Bound<'py, PyAny>> {
    let argument = |(index, name): (usize, Option<&str>)| {
        // Any type will do for one that is left out.
        let ty = behavior.type_named(name.unwrap_or("bool"));
        match ty.as_ref().and_then(|ty| Some((ty, action.untyped_argument(index, &ty.leaf)?))) {
            Some((ty, value)) => ty.to_python(py, value),
            None => Ok(py.Ellipsis().into_bound(py)),
        }
    };
    let arguments = action.untyped_type_names().enumerate().map(argument).collect::<PyResult<Vec<_>>>()?;
    python!(py, "btlang._records", "CleanupAction")?.call1((
        &action.name,
        PyTuple::new(py, arguments)?,
        action.to_string(),
    ))
}

pub fn node<'py>(py: Python<'py>, node: Node) -> PyResult<Bound<'py, PyAny>> {
    let (place, text) = (location(py, node.location())?, node.to_string());
    python!(py, "btlang._records", "Node")?.call1((
        node.kind(),
        node.name(),
        node.label(),
        text,
        place,
        node.is_stopping(),
        node.is_held_back(),
    ))
}

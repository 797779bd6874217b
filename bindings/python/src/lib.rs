//! `btlang._native`. The package beside it reads annotations and spreads work; this crosses the boundary.

mod agent;
mod batch;
mod behavior;
mod columns;
mod crowd;
mod errors;
mod host;
mod leaf;
mod object;
mod program;
mod recipe;
mod report;
mod table;
mod tool;
mod types;
mod world;

use pyo3::prelude::*;

#[pymodule(gil_used = true)]
mod _native {
    #[pymodule_export]
    use crate::{
        agent::Agent,
        behavior::Behavior,
        crowd::Crowd,
        host::NativeHost,
        leaf::{Out, Run},
        program::{Program, Watcher},
        table::NativeTable,
        tool::{Match, bundled_soldier, run_tool, tune, wilson},
        types::Type,
    };
}

/// A name of the package's Python part, looked up once.
macro_rules! python {
    ($py:expr, $module:literal, $name:literal) => {{
        static FOUND: pyo3::sync::PyOnceLock<Py<PyAny>> = pyo3::sync::PyOnceLock::new();
        FOUND.import($py, $module, $name)
    }};
}
pub(crate) use python;

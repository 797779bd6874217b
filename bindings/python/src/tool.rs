//! `btc` itself, its battles and its tuning.

use std::ffi::OsString;
use std::path::PathBuf;

use btlang::__private::embedded;
use btlang::{Measure, Trial, TuneError, Tuning};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::errors::mistakes;
use crate::program::Program;
use crate::python;

/// The first argument is its own name, and the result is its exit status.
#[pyfunction]
pub fn run_tool(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| {
        let status = btlang::__private::main(arguments);
        // No `main` of Rust's will do it.
        _ = std::io::Write::flush(&mut std::io::stdout());
        status
    })
}

#[pyfunction]
pub fn bundled_soldier(name: Option<PathBuf>) -> Option<&'static str> {
    embedded::bundled_soldier(name.as_deref())
}

#[pyfunction]
pub fn wilson(wins: u64, battles: u64) -> (f64, f64) {
    btlang::battle::tally::wilson(wins, battles).into()
}

/// Two trees on a field. Other threads run while it fights.
#[pyclass(frozen, module = "btlang._native")]
pub struct Match(embedded::Match);

#[pymethods]
impl Match {
    #[new]
    fn new(
        py: Python,
        first: &Program,
        second: &Program,
        scenario: Option<(PathBuf, Vec<u8>)>,
    ) -> PyResult<Match> {
        let scenario = scenario.as_ref().map(|(path, bytes)| (&**path, &**bytes));
        embedded::Match::new([&first.program, &second.program], scenario)
            .map(Match)
            .map_err(|it| mistakes(py, &it))
    }

    #[staticmethod]
    fn header() -> String {
        embedded::Match::header()
    }

    #[staticmethod]
    fn usual_budget(opponents: usize) -> u64 {
        embedded::Match::usual_budget(opponents)
    }

    fn row(&self, py: Python, seed: u64) -> String {
        py.detach(|| self.0.row(seed))
    }

    fn verdict(&self, py: Python, seed: u64) -> (f64, f64) {
        py.detach(|| self.0.verdict(seed))
    }
}

/// `judge` is given each candidate's text with its cases and seeds, and gives a score and a guide for each of those in turn.
#[pyfunction]
#[expect(clippy::too_many_arguments, reason = "the package passes on what its caller names")]
pub fn tune<'py>(
    program: &Program,
    settings: Vec<String>,
    tables: Vec<String>,
    keep_tests: bool,
    seed: u64,
    budget: Option<u64>,
    cases: usize,
    judge: Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, programs) = (judge.py(), program.recipe.programs());
    let path = program
        .recipe
        .path
        .as_ref()
        .ok_or_else(|| PyValueError::new_err("only a file can be tuned: use `load`"))?;
    let mut tuning = Tuning::new(&programs, path).seed(seed);
    tuning = settings.iter().fold(tuning, |tuning, name| tuning.setting(name));
    tuning = tables.iter().fold(tuning, |tuning, name| tuning.table(name));
    tuning = budget.into_iter().fold(tuning, Tuning::budget);
    if keep_tests {
        tuning = tuning.keep_tests();
    }
    let judge_all = |trials: &[Trial]| {
        let of_one = trials.chunk_by(|one, next| std::ptr::eq(one.program, next.program));
        let candidates =
            of_one.map(|all| (all[0].text, Vec::from_iter(all.iter().map(|it| (it.case, it.seed)))));
        judge.call1((Vec::from_iter(candidates),))?.extract()
    };
    let tuned = tuning.run_cases(cases, judge_all).map_err(|error| match error {
        TuneError::Program(errors) => mistakes(py, &errors),
        TuneError::Judge(error) => error,
        other => PyValueError::new_err(other.to_string()),
    })?;
    let measure = |it: Measure| {
        python!(py, "btlang._records", "Measure")?.call1((it.value, <(f64, f64)>::from(it.interval)))
    };
    let change = python!(py, "btlang._records", "Change")?;
    let changes =
        tuned.changes.iter().map(|it| change.call1((&it.name, it.line, it.column, &it.before, &it.after)));
    python!(py, "btlang._records", "Tuned")?.call1((
        &tuned.text,
        changes.collect::<PyResult<Vec<_>>>()?,
        measure(tuned.before)?,
        measure(tuned.after)?,
        measure(tuned.gain)?,
        tuned.has_clear_gain(),
        python!(py, "builtins", "range")?.call1((tuned.seeds.start, tuned.seeds.end))?,
        &tuned.broken_tests,
    ))
}

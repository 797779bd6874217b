//! Checked programs, and watching their files.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use btlang::__private::{FileSystem, embedded};
use btlang::{FolderLoader, Loader};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::errors::{diagnostics, mistakes};
use crate::python;
use crate::recipe::Recipe;

/// A checked `.bt` file with its imports, from `load` or `parse`. It never changes, and it pickles with all its files.
#[pyclass(frozen, module = "btlang")]
pub struct Program {
    pub program: btlang::Program,
    pub recipe: Recipe,
}

struct Reader {
    read: Py<PyAny>,
    thrown: OnceLock<PyErr>,
}

impl Loader for Reader {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let path = path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        match Python::attach(|py| self.read.call1(py, (path,))?.extract::<Option<Vec<u8>>>(py)) {
            Ok(bytes) => bytes.ok_or(io::ErrorKind::NotFound.into()),
            Err(error) => {
                _ = self.thrown.set(error);
                Err(io::Error::other("the reader has raised an exception"))
            }
        }
    }
}

#[pymethods]
impl Program {
    #[staticmethod]
    #[expect(clippy::too_many_arguments, reason = "the package passes on what its caller names")]
    fn _load(
        py: Python,
        path: Option<OsString>,
        text: String,
        modules: Vec<(String, String)>,
        settings: Vec<(String, String)>,
        renamed: Vec<(PathBuf, PathBuf)>,
        folder: Option<PathBuf>,
        reader: Option<Py<PyAny>>,
        is_soldier: bool,
    ) -> PyResult<Program> {
        let reader = reader.map(|read| Arc::new(Reader { read, thrown: OnceLock::new() }));
        let loader: Arc<dyn Loader + Send + Sync> = match (folder, &reader) {
            (Some(_), Some(_)) => {
                return Err(PyValueError::new_err("give a `folder` or a `reader`, not both"));
            }
            (Some(folder), None) => Arc::new(FolderLoader::new(&folder).map_err(|it| about(&folder, &it))?),
            (None, Some(reader)) => reader.clone(),
            (None, None) => Arc::new(FileSystem),
        };
        let mut recipe =
            Recipe { path, text, modules, settings, renamed, is_soldier, answers: Default::default() };
        let loaded = py.detach(|| recipe.record(loader));
        if let Some(thrown) = reader.as_ref().and_then(|reader| reader.thrown.get()) {
            return Err(thrown.clone_ref(py));
        }
        Ok(Program { program: loaded.map_err(|errors| mistakes(py, &errors))?, recipe })
    }

    /// `text` replaces that of its first file.
    #[staticmethod]
    #[pyo3(signature = (recipe, text = None))]
    fn _from_recipe(py: Python, recipe: Recipe, text: Option<String>) -> PyResult<Program> {
        let recipe = match text {
            Some(text) => recipe.edited(text),
            None => recipe,
        };
        let program =
            py.detach(|| recipe.load(&recipe.programs())).map_err(|errors| mistakes(py, &errors))?;
        Ok(Program { program, recipe })
    }

    #[getter]
    fn _recipe(&self) -> Recipe {
        self.recipe.clone()
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<(Bound<'py, PyAny>, (Recipe,))> {
        Ok((this.getattr("_from_recipe")?, (this.get().recipe.clone(),)))
    }

    /// What is probably a mistake, though the program can run.
    #[getter]
    fn warnings<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        diagnostics(py, self.program.warnings())
    }

    /// The files that were read, which are those to watch.
    #[getter]
    fn files(&self) -> Vec<&Path> {
        self.program.files().collect()
    }

    /// Runs its `test` blocks, and says how many there were. It raises `ProgramError` if any fails.
    fn run_tests(&self, py: Python) -> PyResult<usize> {
        py.detach(|| self.program.run_tests()).map_err(|errors| mistakes(py, &errors))
    }

    /// One of its rule tables, as a function. Of several results, pick one as in `drive.brake`.
    fn table<'py>(this: &Bound<'py, Self>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        python!(this.py(), "btlang._table", "Table")?.call1((this, name))
    }

    /// A tree, a scale or a table as SVG, which a notebook shows. With no name, it is `main` or else the only table.
    #[pyo3(signature = (name = None))]
    pub fn draw<'py>(&self, py: Python<'py>, name: Option<&str>) -> PyResult<Bound<'py, PyAny>> {
        let svg = embedded::draw(&self.program, name).map_err(PyValueError::new_err)?;
        python!(py, "btlang._records", "Drawing")?.call1((svg,))
    }

    #[pyo3(signature = (name = None))]
    pub fn _repr_svg_(&self, name: Option<&str>) -> Option<String> {
        embedded::draw(&self.program, name).ok()
    }

    fn __repr__(&self) -> String {
        let path = self.recipe.path.as_ref();
        format!("<btlang.Program of {}>", path.map_or("a text".into(), |path| format!("{path:?}")))
    }
}

/// An `OSError` of the same kind, which names the path.
pub fn about(path: &Path, error: &io::Error) -> PyErr {
    io::Error::new(error.kind(), format!("{path:?}: {error}")).into()
}

/// Watches files for changes, for hot reload.
#[pyclass(frozen, module = "btlang")]
pub struct Watcher(Mutex<btlang::Watcher>);

#[pymethods]
impl Watcher {
    #[new]
    #[pyo3(signature = (*paths))]
    fn new(paths: Vec<PathBuf>) -> PyResult<Watcher> {
        let watcher = Watcher(btlang::Watcher::new()?.into());
        watcher.watch(paths)?;
        Ok(watcher)
    }

    /// Watches these too. A file need not exist yet. A folder stands for every `.bt` file in and below it.
    #[pyo3(signature = (*paths))]
    fn watch(&self, paths: Vec<PathBuf>) -> PyResult<()> {
        Ok(self.0.lock().unwrap_or_else(PoisonError::into_inner).watch(paths)?)
    }

    /// Whether one has been saved, made or removed since this last said so. It never waits.
    fn take_change(&self) -> bool {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).take_change()
    }
}

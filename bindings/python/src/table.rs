//! Rule tables over columns of floats, in which a `bool` is 0 or 1, a member is its place, and a duration is nanoseconds.

use btlang::__private::untyped::{LeafType, Plain, UntypedTable};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::errors::mistakes;
use crate::program::Program;
use crate::types::{Form, Type};

#[pyclass(frozen, module = "btlang._native")]
pub struct NativeTable {
    wide: UntypedTable,
    program: btlang::Program,
    name: String,
    #[pyo3(get)]
    parameters: Vec<(String, Type)>,
    #[pyo3(get)]
    result: Type,
}

#[pymethods]
impl NativeTable {
    #[new]
    fn new(py: Python, program: &Program, name: String) -> PyResult<NativeTable> {
        let program = program.program.clone();
        let (parameters, result) = program.untyped_types_of_table(&name).map_err(|it| mistakes(py, &it))?;
        let types = parameters.iter().map(|(_, ty)| ty.clone()).collect();
        let wide = program.untyped_table(&name, types, result.clone()).map_err(|it| mistakes(py, &it))?;
        let plain = |leaf| Type { leaf, form: Form::Plain };
        let parameters = parameters.into_iter().map(|(name, leaf)| (name, plain(leaf))).collect();
        Ok(NativeTable { wide, program, name, parameters, result: plain(result) })
    }

    /// `None` for no value.
    fn one<'py>(&self, py: Python<'py>, arguments: Vec<Bound<'py, PyAny>>) -> PyResult<Bound<'py, PyAny>> {
        let plains = arguments.iter().zip(&self.parameters).map(|(value, (_, ty))| ty.to_value(value));
        let (plains, mut result) = (plains.collect::<PyResult<Vec<_>>>()?, None);
        let argument = |_, index: usize| plains.get(index).cloned().unwrap_or(Plain::Absent);
        _ = self.wide.evaluate(1, argument, |_, value| result = Some(self.result.to_python(py, value)));
        result.unwrap_or_else(|| Err(PyValueError::new_err("an argument is missing")))
    }

    /// NaN for no value. A column that was of 32 bits is put on the edges of terms that it stands for.
    fn many<'py>(
        &self,
        py: Python<'py>,
        columns: Vec<PyReadonlyArray1<'py, f64>>,
        were_narrow: Vec<bool>,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let columns = columns.iter().map(|it| it.as_slice()).collect::<Result<Vec<_>, _>>()?;
        let rows = columns.first().map_or(0, |it| it.len());
        if columns.len() != self.parameters.len() || columns.iter().any(|it| it.len() != rows) {
            return Err(PyValueError::new_err(
                "there is not one column for each parameter, all of one length",
            ));
        }
        let narrow = if were_narrow.contains(&true) { Some(self.narrowed(py, &were_narrow)?) } else { None };
        let mut results = vec![f64::NAN; rows];
        let argument = |row: usize, index: usize| match (&self.parameters[index].1.leaf, columns[index][row])
        {
            (LeafType::Bool, value) => Plain::Bool(value != 0.0),
            (LeafType::Enum { .. }, place) => Plain::Member(place as usize),
            (_, value) => Plain::Float(value),
        };
        let give = |row: usize, value: Plain| match value {
            Plain::Float(value) => results[row] = value,
            Plain::Bool(value) => results[row] = value.into(),
            Plain::Member(place) => results[row] = place as f64,
            Plain::Duration(nanoseconds) => results[row] = nanoseconds as f64,
            _ => {}
        };
        // The GIL is kept, since another thread could write to the columns.
        let evaluated = narrow.as_ref().unwrap_or(&self.wide).evaluate(rows, argument, give);
        evaluated.map_err(|_| PyValueError::new_err("an enum has no member at that place"))?;
        Ok(PyArray1::from_vec(py, results))
    }
}

impl NativeTable {
    fn narrowed(&self, py: Python, were_narrow: &[bool]) -> PyResult<UntypedTable> {
        let ty = |((_, ty), &is_f32): (&(String, Type), &bool)| match ty.leaf {
            LeafType::Float { .. } => LeafType::Float { is_f32 },
            _ => ty.leaf.clone(),
        };
        let types = self.parameters.iter().zip(were_narrow).map(ty).collect();
        self.program
            .untyped_table(&self.name, types, self.result.leaf.clone())
            .map_err(|it| mistakes(py, &it))
    }
}

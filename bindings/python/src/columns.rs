//! One value for each agent of a batch: a NumPy array, or a list.

use btlang::__private::untyped::{LeafType, Number, Plain};
use numpy::{Element, PyArray1, PyArrayMethods};
use pyo3::exceptions::{PyOverflowError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::python;
use crate::types::{Form, Type};

/// `is_array` only for a number, a `bool` or a duration.
pub fn to_column<'py, 'v>(
    py: Python<'py>,
    ty: &Type,
    is_array: bool,
    values: impl Iterator<Item = Plain<'v>>,
) -> PyResult<Bound<'py, PyAny>> {
    if !is_array {
        let values = values.map(|value| ty.to_python(py, value)).collect::<PyResult<Vec<_>>>()?;
        return Ok(PyList::new(py, values)?.into_any());
    }
    let words = values.map(|value| match value {
        Plain::Bool(value) => value.into(),
        Plain::Int(value) | Plain::Duration(value) => value,
        Plain::Float(value) => value.to_bits() as i64,
        _ => unreachable!("an array has no {value:?}"),
    });
    let real = |word: i64| f64::from_bits(word as u64);
    Ok(match (&ty.leaf, &ty.form) {
        (LeafType::Bool, _) => PyArray1::from_iter(py, words.map(|word| word != 0)).into_any(),
        (LeafType::Float { is_f32: true }, _) => {
            PyArray1::from_iter(py, words.map(|it| real(it) as f32)).into_any()
        }
        (LeafType::Float { .. }, _) => PyArray1::from_iter(py, words.map(real)).into_any(),
        (_, Form::Number(Number::Signed(8))) => PyArray1::from_iter(py, words).into_any(),
        (LeafType::Int { name, .. }, _) => PyArray1::from_iter(py, words).call_method1("astype", (name,))?,
        _ => PyArray1::from_iter(py, words).call_method1("view", ("timedelta64[ns]",))?,
    })
}

/// Nothing if it is no array of so many `T`.
pub fn elements<T: Element + Copy>(column: &Bound<PyAny>, count: usize) -> Option<Vec<T>> {
    // A subclass may have a mask.
    let array = column.cast_exact::<PyArray1<T>>().ok()?.try_readonly().ok()?;
    Some(array.as_array().to_vec()).filter(|elements| elements.len() == count)
}

/// Of anything that NumPy can turn into so many, with nothing cut off.
pub fn converted<T: Element + Copy>(column: &Bound<PyAny>, dtype: &str, count: usize) -> PyResult<Vec<T>> {
    if let Some(elements) = elements(column, count).filter(|_| !dtype.starts_with("timedelta")) {
        return Ok(elements);
    }
    let array = python!(column.py(), "btlang._arrays", "column")?.call1((column, dtype, count))?;
    Ok(elements(&array, count).expect("it has just been made so"))
}

pub fn items<'py>(column: &Bound<'py, PyAny>, count: usize) -> PyResult<Vec<Bound<'py, PyAny>>> {
    let items = column.try_iter()?.take(count + 1).collect::<PyResult<Vec<_>>>()?;
    if items.len() != count {
        return Err(PyValueError::new_err(format!("there is not one value for each of {count} agents")));
    }
    Ok(items)
}

pub fn from_column(
    column: &Bound<PyAny>,
    ty: &Type,
    is_array: bool,
    count: usize,
) -> PyResult<Vec<Plain<'static>>> {
    Ok(match ty.leaf {
        _ if !is_array => return items(column, count)?.iter().map(|item| ty.to_plain(item)).collect(),
        LeafType::Bool => converted(column, "bool", count)?.into_iter().map(Plain::Bool).collect(),
        LeafType::Float { .. } => match elements::<f32>(column, count) {
            Some(narrow) => narrow.into_iter().map(|value| Plain::Float(value.into())).collect(),
            None => converted(column, "float64", count)?.into_iter().map(Plain::Float).collect(),
        },
        LeafType::Duration => {
            let unless_missing = |time| if time == i64::MIN { Plain::Absent } else { Plain::Duration(time) };
            converted(column, "timedelta64[ns]", count)?.into_iter().map(unless_missing).collect()
        }
        LeafType::Int { least, greatest, ref name } => {
            let numbers: Vec<i64> = converted(column, "int64", count)?;
            if let Some(misfit) = numbers.iter().find(|&&number| !(least..=greatest).contains(&number.into()))
            {
                return Err(PyOverflowError::new_err(format!("{misfit} does not fit `{name}`")));
            }
            numbers.into_iter().map(Plain::Int).collect()
        }
        _ => unreachable!("an array holds no `{}`", ty.name()),
    })
}

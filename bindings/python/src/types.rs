//! Types, and their values on either side.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use btlang::__private::untyped::{HOST_VALUE_BYTES, HostValues, Layout, LeafType, LentText, Number, Plain};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyOverflowError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDelta, PyFloat, PyString, PyTuple};

use crate::object::{Class, python_of};
use crate::python;

/// A `.bt` type, as one annotation has it.
#[pyclass(frozen, module = "btlang._native")]
#[derive(Clone)]
pub struct Type {
    /// A host type's accepts `none`.
    pub leaf: LeafType,
    pub form: Form,
}

#[derive(Clone)]
pub enum Form {
    /// The `LeafType` says it all. An enum's values are then its members' names.
    Plain,
    Number(Number),
    Members(Arc<[Py<PyAny>]>),
    /// A named tuple's class, or nothing for one bare number.
    Struct(Option<Arc<Py<PyAny>>>, Number),
    Object(Arc<Class>),
}

fn number_named(name: &str) -> PyResult<Number> {
    let digits = name.trim_start_matches(char::is_alphabetic);
    match (&name[..name.len() - digits.len()], digits.parse::<u8>().map(|bits| bits / 8)) {
        ("int", Ok(bytes @ (1 | 2 | 4 | 8))) => Ok(Number::Signed(bytes)),
        ("uint", Ok(bytes @ (1 | 2 | 4 | 8))) => Ok(Number::Unsigned(bytes)),
        ("float", Ok(bytes @ (4 | 8))) => Ok(Number::Float(bytes)),
        _ => Err(PyTypeError::new_err(format!("btlang has no number `{name}`"))),
    }
}

#[pymethods]
impl Type {
    /// `bool`, `duration`, `string`, or a number as NumPy names it.
    #[staticmethod]
    pub fn named(name: &str) -> PyResult<Type> {
        let leaf = match name {
            "bool" => LeafType::Bool,
            "duration" => LeafType::Duration,
            "string" => LeafType::String,
            _ => {
                let (number, name) = (number_named(name)?, name.to_owned());
                let leaf = match (number, number.range()) {
                    (Number::Float(bytes), _) => LeafType::Float { is_f32: bytes == 4 },
                    (_, (least, greatest)) => LeafType::Int { name, least, greatest },
                };
                return Ok(Type { leaf, form: Form::Number(number) });
            }
        };
        Ok(Type { leaf, form: Form::Plain })
    }

    #[staticmethod]
    fn enumeration(name: String, names: Vec<String>, members: Vec<Py<PyAny>>) -> Type {
        Type { leaf: LeafType::Enum { name, members: names.into() }, form: Form::Members(members.into()) }
    }

    /// Nothing if it is too large.
    #[staticmethod]
    fn structure(
        name: String,
        of: Option<Py<PyAny>>,
        number: &str,
        fields: Vec<String>,
    ) -> PyResult<Option<Type>> {
        let number = number_named(number)?;
        let layout = Layout { bytes: number.bytes() * fields.len().max(1), number: Some(number), fields };
        let form = Form::Struct(of.map(Arc::new), number);
        let fits = layout.bytes <= HOST_VALUE_BYTES;
        Ok(fits.then(|| Type { leaf: LeafType::nullable(HostValues::foreign(name, layout, None)), form }))
    }

    #[staticmethod]
    fn object(name: String, of: Py<PyAny>, is_fleeting: bool) -> Type {
        let class = Arc::new(Class { class: AssertUnwindSafe(of), is_fleeting });
        let values = HostValues::foreign(name, Layout::default(), Some(class.clone()));
        Type { leaf: LeafType::nullable(values), form: Form::Object(class) }
    }

    #[staticmethod]
    fn name_of_member(name: &str) -> String {
        btlang::__private::untyped::snake_case(name)
    }

    /// As `.bt` writes it.
    #[getter]
    pub fn name(&self) -> &str {
        self.leaf.name()
    }

    /// Of an enum, and otherwise none.
    #[getter]
    fn members(&self) -> Vec<String> {
        if let LeafType::Enum { members, .. } = &self.leaf { members.to_vec() } else { Vec::new() }
    }

    /// Whether `None` is one of its values.
    #[getter]
    pub fn has_none(&self) -> bool {
        matches!(self.leaf, LeafType::Host { .. })
    }
}

impl Type {
    /// Of a number or a struct.
    pub fn layout(&self) -> Option<Layout> {
        match (&self.form, &self.leaf) {
            (&Form::Number(number), _) => Some(number.layout()),
            (Form::Struct(..), LeafType::Host { values, .. }) => Some(values.layout.clone()),
            _ => None,
        }
    }

    pub fn to_python<'py>(&self, py: Python<'py>, value: Plain) -> PyResult<Bound<'py, PyAny>> {
        match (value, &self.form, &self.leaf) {
            (Plain::Bool(value), ..) => value.into_bound_py_any(py),
            (Plain::Int(value), ..) => value.into_bound_py_any(py),
            (Plain::Float(value), ..) => value.into_bound_py_any(py),
            (Plain::Duration(nanoseconds), ..) => timedelta(py, nanoseconds),
            (Plain::String(text), ..) => (&*text).into_bound_py_any(py),
            (Plain::Member(place), Form::Members(members), _) => Ok(members[place].bind(py).clone()),
            (Plain::Member(place), _, LeafType::Enum { members, .. }) => {
                (&members[place]).into_bound_py_any(py)
            }
            (Plain::Host(Some(bytes)), ..) => self.unpack(py, &bytes),
            (Plain::Object(object), ..) => Ok(python_of(&object).bind(py).clone()),
            (Plain::Member(_) | Plain::Host(None) | Plain::Absent, ..) => Ok(py.None().into_bound(py)),
        }
    }

    /// `None` is [`Plain::Absent`], unless the type has it.
    pub fn to_plain(&self, value: &Bound<PyAny>) -> PyResult<Plain<'static>> {
        if value.is_none() {
            return Ok(if self.has_none() { Plain::Host(None) } else { Plain::Absent });
        }
        let plain = match (&self.leaf, &self.form) {
            (LeafType::Bool, _) => value.extract().ok().map(Plain::Bool),
            (LeafType::Float { .. }, _) => value.extract().ok().map(Plain::Float),
            (&LeafType::Int { least, greatest, .. }, _) => {
                let fitting =
                    |number: i64| (least..=greatest).contains(&number.into()).then_some(Plain::Int(number));
                match value.extract().map(fitting) {
                    Ok(None) => return Err(self.overflow(value)),
                    Err(error) if PyErr::is_instance_of::<PyOverflowError>(&error, value.py()) => {
                        return Err(self.overflow(value));
                    }
                    other => other.ok().flatten(),
                }
            }
            (LeafType::Duration, _) => Some(Plain::Duration(nanoseconds(value)?)),
            (LeafType::String, _) => match value.cast::<PyString>() {
                Ok(text) => Some(Plain::String(LentText::Owned((&*text.to_cow()?).into()))),
                Err(_) => None,
            },
            (LeafType::Enum { members: names, .. }, form) => {
                let members = if let Form::Members(members) = form { &members[..] } else { &[] };
                members
                    .iter()
                    .position(|member| member.is(value))
                    .or_else(|| place_of_name(names, value))
                    .map(Plain::Member)
            }
            (_, Form::Object(class)) => value
                .is_instance(class.class.bind(value.py()))?
                .then(|| Plain::Object(class.hold(value.clone()))),
            _ => {
                let mut bytes = [0; HOST_VALUE_BYTES];
                self.pack(value, &mut bytes)?;
                Some(Plain::Host(Some(bytes)))
            }
        };
        plain.ok_or_else(|| self.misfit(value))
    }

    /// As `to_plain`, where there must be a value.
    pub fn to_value(&self, value: &Bound<PyAny>) -> PyResult<Plain<'static>> {
        match self.to_plain(value)? {
            Plain::Absent => Err(self.misfit(value)),
            plain => Ok(plain),
        }
    }

    fn misfit(&self, value: &Bound<PyAny>) -> PyErr {
        PyTypeError::new_err(format!("{} is no `{}`", shown(value), self.name()))
    }

    fn overflow(&self, value: &Bound<PyAny>) -> PyErr {
        let name = if let LeafType::Int { name, .. } = &self.leaf { name } else { self.name() };
        PyOverflowError::new_err(format!("{} does not fit `{name}`", shown(value)))
    }

    /// The class of its tuples, if it has any; its numbers; and how many of those.
    fn numbers(&self) -> (Option<&Py<PyAny>>, Number, usize) {
        match (&self.form, &self.leaf) {
            (Form::Struct(class, number), LeafType::Host { values, .. }) => {
                (class.as_deref(), *number, values.layout.bytes / number.bytes())
            }
            (Form::Number(number), _) => (None, *number, 1),
            _ => unreachable!("only a number or a struct has bytes"),
        }
    }

    /// For a type that has a layout.
    pub fn unpack<'py>(&self, py: Python<'py>, bytes: &[u8]) -> PyResult<Bound<'py, PyAny>> {
        let (class, number, count) = self.numbers();
        let one = |index: usize| {
            let mut word = [0; 8];
            word[..number.bytes()].copy_from_slice(&bytes[index * number.bytes()..][..number.bytes()]);
            let (bits, unused) = (u64::from_le_bytes(word), 64 - 8 * number.bytes());
            match number {
                Number::Float(4) => f32::from_bits(bits as u32).into_bound_py_any(py),
                Number::Float(_) => f64::from_bits(bits).into_bound_py_any(py),
                Number::Signed(_) => ((bits << unused) as i64 >> unused).into_bound_py_any(py),
                Number::Unsigned(_) => bits.into_bound_py_any(py),
            }
        };
        let Some(class) = class else { return one(0) };
        class.bind(py).call1(PyTuple::new(py, (0..count).map(one).collect::<PyResult<Vec<_>>>()?)?)
    }

    /// The reverse. After an error, some of the bytes may have been written.
    pub fn pack(&self, value: &Bound<PyAny>, bytes: &mut [u8]) -> PyResult<()> {
        let (class, number, count) = self.numbers();
        let mut one = |index: usize, part: &Bound<PyAny>| {
            let bits = match number {
                Number::Float(4) => part.extract::<f32>().map_err(|_| self.misfit(value))?.to_bits().into(),
                Number::Float(_) => part.extract::<f64>().map_err(|_| self.misfit(value))?.to_bits(),
                Number::Signed(_) | Number::Unsigned(_) => {
                    let (whole, (least, greatest)) =
                        (part.extract::<i128>().map_err(|_| self.misfit(value))?, number.range());
                    if (least..=greatest).contains(&whole) {
                        whole as u64
                    } else {
                        return Err(self.overflow(value));
                    }
                }
            };
            bytes[index * number.bytes()..][..number.bytes()]
                .copy_from_slice(&bits.to_le_bytes()[..number.bytes()]);
            Ok(())
        };
        let Some(class) = class else { return one(0, value) };
        // Another named tuple is a mistake, though a plain one will do.
        let is_own = value.is_exact_instance_of::<PyTuple>() || value.is_instance(class.bind(value.py()))?;
        let parts = value
            .cast::<PyTuple>()
            .ok()
            .filter(|it| is_own && it.len() == count)
            .ok_or_else(|| self.misfit(value))?;
        parts.iter().enumerate().try_for_each(|(index, part)| one(index, &part))
    }
}

fn shown(value: &Bound<PyAny>) -> String {
    let short = python!(value.py(), "reprlib", "repr").and_then(|repr| repr.call1((value,)));
    short.map_or("the value".into(), |text| text.to_string())
}

/// Of a member's name, in any letter case.
fn place_of_name(names: &[String], value: &Bound<PyAny>) -> Option<usize> {
    let name = value.cast::<PyString>().ok()?.to_cow().ok()?;
    names
        .iter()
        .position(|it| *it == name)
        .or_else(|| names.iter().position(|it| it.eq_ignore_ascii_case(&name)))
}

/// To the nearest microsecond.
pub fn timedelta(py: Python<'_>, nanoseconds: i64) -> PyResult<Bound<'_, PyAny>> {
    let microseconds = (i128::from(nanoseconds) + 500).div_euclid(1000);
    let (seconds, rest) = (microseconds.div_euclid(1_000_000), microseconds.rem_euclid(1_000_000));
    Ok(PyDelta::new(py, (seconds / 86_400) as i32, (seconds % 86_400) as i32, rest as i32, true)?.into_any())
}

/// Of seconds or of a `timedelta`. It saturates, at about 292 years.
pub fn nanoseconds(time: &Bound<PyAny>) -> PyResult<i64> {
    if !time.is_exact_instance_of::<PyFloat>() && time.is_instance_of::<PyDelta>() {
        let part = |name| time.getattr(name)?.extract::<i64>().map(i128::from);
        let py = time.py();
        let seconds = part(pyo3::intern!(py, "days"))? * 86_400 + part(pyo3::intern!(py, "seconds"))?;
        let total = (seconds * 1_000_000 + part(pyo3::intern!(py, "microseconds"))?) * 1000;
        return Ok(total.clamp(i64::MIN.into(), i64::MAX.into()) as i64);
    }
    // It would pass for a float, in whatever its unit is.
    if !time.is_instance_of::<PyFloat>() && time.get_type().name()? == "timedelta64" {
        let second = time.get_type().call1((1, "s"))?;
        return nanoseconds(&time.div(second)?);
    }
    let is_number = !time.is_instance_of::<PyBool>();
    match time.extract::<f64>() {
        Ok(seconds) if seconds.is_nan() => Err(PyValueError::new_err("a duration is NaN")),
        Ok(seconds) if is_number => Ok((seconds * 1e9).round() as i64),
        _ => Err(PyTypeError::new_err(format!(
            "{} is no duration: give seconds, or a `timedelta`",
            shown(time)
        ))),
    }
}

pub fn step_of(step: &Bound<PyAny>) -> PyResult<Duration> {
    let forward =
        u64::try_from(nanoseconds(step)?).map_err(|_| PyValueError::new_err("the time step is negative"))?;
    Ok(Duration::from_nanos(forward))
}

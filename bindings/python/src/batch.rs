//! Calling a Python function for a group of agents.

use btlang::__private::untyped::{LeafCalls, Plain};
use btlang::Status;
use numpy::{PyArray1, PyUntypedArray};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use crate::columns::{converted, from_column, items, to_column};
use crate::leaf::{Leaf, Out, Run, Slot};
use crate::types::Type;
use crate::world::{Me, STATUSES, World, status_of};

pub struct BatchLeaf {
    pub leaf: Leaf,
    /// Which are NumPy arrays and not lists: the contexts, each slot, and last an input's results.
    pub are_arrays: Vec<bool>,
}

impl BatchLeaf {
    fn arguments<'py>(
        &self,
        py: Python<'py>,
        members: &[&Me],
        calls: &mut LeafCalls,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let (Leaf { slots, parameters, .. }, count) = (&self.leaf, members.len());
        let mut all = vec![if self.are_arrays[0] {
            let rows = members.iter().map(|me| me.own.extract::<i64>(py)).collect::<PyResult<Vec<_>>>();
            let mistake =
                |_| format!("`{}` takes its contexts as an array, so each must be an `int`", self.leaf.name);
            PyArray1::from_vec(py, rows.map_err(mistake).map_err(PyTypeError::new_err)?).into_any()
        } else {
            PyList::new(py, members.iter().map(|me| &*me.own))?.into_any()
        }];
        for (&slot, &is_array) in slots.iter().zip(&self.are_arrays[1..]) {
            let column = |index: usize| {
                to_column(py, &parameters[index], is_array, (0..count).map(|row| calls.argument(row, index)))
            };
            all.push(match slot {
                Slot::Argument(index) => column(index)?,
                Slot::Out(index) => Bound::new(py, Out::new(column(index)?.unbind()))?.into_any(),
                Slot::Run => {
                    let is_starting =
                        PyArray1::from_iter(py, (0..count).map(|row| calls.call(row).is_starting()));
                    let state = self.states(py, calls, count, is_array)?.unbind();
                    Bound::new(py, Run { state, is_starting: is_starting.into_any().unbind() })?.into_any()
                }
            });
        }
        PyTuple::new(py, all)
    }

    fn states<'py>(
        &self,
        py: Python<'py>,
        calls: &mut LeafCalls,
        count: usize,
        is_array: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        let Some(ty) = &self.leaf.own else { return Ok(py.None().into_bound(py)) };
        let states =
            (0..count).map(|row| self.leaf.state(py, &mut calls.call(row))).collect::<PyResult<Vec<_>>>()?;
        if !is_array {
            return Ok(PyList::new(py, states)?.into_any());
        }
        to_column(
            py,
            ty,
            true,
            states.iter().map(|it| ty.to_plain(it)).collect::<PyResult<Vec<_>>>()?.into_iter(),
        )
    }

    fn write_back(&self, calls: &mut LeafCalls, count: usize, arguments: &Bound<PyTuple>) -> PyResult<()> {
        let py = arguments.py();
        for ((&slot, &is_array), given) in
            self.leaf.slots.iter().zip(&self.are_arrays[1..]).zip(arguments.iter().skip(1))
        {
            match (slot, &self.leaf.own) {
                (Slot::Argument(_), _) | (Slot::Run, None) => {}
                (Slot::Run, Some(ty)) => {
                    let states = given.cast::<Run>()?.try_borrow()?.state.bind(py).clone();
                    let states = match is_array {
                        true => from_column(&states, ty, true, count)?
                            .into_iter()
                            .map(|it| ty.to_python(py, it))
                            .collect(),
                        false => items(&states, count),
                    };
                    (0..)
                        .zip(states?)
                        .try_for_each(|(row, state)| self.leaf.keep_state(&mut calls.call(row), &state))?;
                }
                (Slot::Out(index), _) => {
                    let (ty, column) = (
                        &self.leaf.parameters[index],
                        given.cast::<Out>()?.try_borrow()?.value.clone_ref(py),
                    );
                    write_changed(calls, index, ty, from_column(column.bind(py), ty, is_array, count)?)?;
                }
            }
        }
        Ok(())
    }

    pub fn read(&self, members: &[&Me], calls: &mut LeafCalls) {
        members[0].world.attempt(self.leaf.function, |function| {
            let (py, ty) = (function.py(), self.leaf.own.as_ref().expect("an input has a result"));
            let results = function.call1(self.arguments(py, members, calls)?)?;
            let values = from_column(&results, ty, self.are_arrays[self.leaf.slots.len() + 1], members.len());
            for (row, value) in values.map_err(|error| self.leaf.blame(py, error))?.into_iter().enumerate() {
                _ = calls.call(row).give(value);
            }
            Ok(())
        });
    }

    pub fn act(&self, members: &[&Me], calls: &mut LeafCalls, answers: &mut [Status]) {
        let (world, count): (&World, _) = (members[0].world, members.len());
        world.attempt(self.leaf.function, |function| {
            let (py, arguments) = (function.py(), self.arguments(function.py(), members, calls)?);
            let returned = function.call1(&arguments)?;
            answers.copy_from_slice(&statuses(&returned, count).map_err(|error| self.leaf.blame(py, error))?);
            if let Err(error) = self.write_back(calls, count, &arguments) {
                world.keep(py, self.leaf.blame(py, error));
                (0..count).for_each(|row| calls.call(row).refuse());
            }
            Ok(())
        });
    }
}

/// An array is written in place, and its type may be narrower than the variable's.
fn write_changed(calls: &mut LeafCalls, index: usize, ty: &Type, values: Vec<Plain>) -> PyResult<()> {
    for (row, value) in values.into_iter().enumerate() {
        let is_same = match (calls.argument(row, index), &value) {
            (Plain::Float(before), Plain::Float(after)) => before.to_bits() == after.to_bits(),
            (Plain::Duration(before), Plain::Duration(after)) => before.abs_diff(*after) <= 500,
            _ => false,
        };
        if !is_same && calls.call(row).set(index, value).is_err() {
            return Err(PyValueError::new_err(format!("an `out` value does not fit `{}`", ty.name())));
        }
    }
    Ok(())
}

/// An array or a list of them, or one for all.
fn statuses(returned: &Bound<PyAny>, count: usize) -> PyResult<Vec<Status>> {
    if returned.is_instance_of::<PyList>() {
        return items(returned, count)?.iter().map(status_of).collect();
    }
    if !returned.is_instance_of::<PyUntypedArray>() {
        return Ok(vec![status_of(returned)?; count]);
    }
    let status = |number: i64| {
        let known = usize::try_from(number).ok().and_then(|place| STATUSES.get(place).copied());
        known.ok_or_else(|| PyValueError::new_err(format!("{number} is no `Status`")))
    };
    converted(returned, "int64", count)?.into_iter().map(status).collect()
}

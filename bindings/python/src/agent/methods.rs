//! What Python can ask of an agent.

use std::fs::File;
use std::path::PathBuf;
use std::time::Duration;

use btlang::trace::Recorder;
use btlang::{Reload, Sent, Status};
use pyo3::exceptions::{PyRuntimeError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyList, PyTuple};
use pyo3::{PyTraverseError, PyVisit};

use crate::behavior::Behavior;
use crate::object::visit_objects;
use crate::program::about;
use crate::types::{step_of, timedelta};
use crate::world::{World, member, python_status, status_of};
use crate::{python, report};

use super::{Agent, Place, Recording, busy};

#[pymethods]
impl Agent {
    /// Adds `step` to its clock, as seconds or a `timedelta`, and ticks its tree once.
    ///
    /// If a leaf raises an exception, so does this, when the tick has run to its end.
    fn tick(this: &Bound<Self>, step: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
        Agent::take_turn(this, step_of(step)?, false)
    }

    /// Halts what it runs, and gives its slow cleanups their time. Call it in place of `tick` until it answers success.
    fn stop(this: &Bound<Self>, step: &Bound<PyAny>) -> PyResult<Py<PyAny>> {
        Agent::take_turn(this, step_of(step)?, true)
    }

    /// Halts what it runs, at once. Its variables, cooldowns and clock stay.
    fn halt(this: &Bound<Self>) -> PyResult<()> {
        Agent::end(this, false)
    }

    /// Halts it, and makes it as it was when spawned.
    fn reset(this: &Bound<Self>) -> PyResult<()> {
        Agent::end(this, true)
    }

    fn __enter__(this: Py<Self>) -> Py<Self> {
        this
    }

    #[pyo3(signature = (*_exception))]
    fn __exit__(this: &Bound<Self>, _exception: &Bound<PyTuple>) -> PyResult<()> {
        Agent::halt(this).and(Agent::finish_trace(this))
    }

    /// A top-level `var`.
    fn __getitem__<'py>(this: &Bound<'py, Self>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        Agent::read(this, |behavior, agent| {
            let (variable, ty) = &*behavior.get().variable(this.py(), name)?;
            ty.to_python(this.py(), variable.get(agent).expect("its type has every value"))
        })
    }

    fn __setitem__(this: &Bound<Self>, name: &str, value: &Bound<PyAny>) -> PyResult<()> {
        Agent::change(this, |behavior, agent, _| {
            let (variable, ty) = &*behavior.variable(this.py(), name)?;
            variable.set(agent, ty.to_value(value)?).expect("it has been made to fit");
            Ok(())
        })
    }

    /// The names of its top-level variables, so that `dict(agent)` has them all.
    fn keys(this: &Bound<Self>) -> PyResult<Vec<String>> {
        Agent::read(this, |behavior, _| Ok(behavior.get().behavior.untyped_variable_names()))
    }

    fn __iter__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, pyo3::types::PyIterator>> {
        PyList::new(this.py(), Agent::keys(this)?)?.try_iter()
    }

    /// Puts an event into its queue, with every one of its values, by place or by name.
    #[pyo3(signature = (event, /, *values, **named))]
    fn send<'py>(
        this: &Bound<'py, Self>,
        event: &str,
        values: &Bound<'py, PyTuple>,
        named: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let sent = Agent::change(this, |behavior, agent, _| {
            let Some(known) = behavior.event(this.py(), event)? else { return Ok(Sent::Ignored) };
            let wrong_values = || {
                let names = Vec::from_iter(known.parameters.iter().map(|(name, _)| &**name));
                PyTypeError::new_err(format!("give each value of `{event}({})` once", names.join(", ")))
            };
            if values.len() + named.map_or(0, |it| it.len()) != known.parameters.len() {
                return Err(wrong_values());
            }
            let plain = |(place, (name, ty)): (usize, &(String, crate::types::Type))| match named {
                Some(named) if place >= values.len() => {
                    ty.to_value(&named.get_item(name)?.ok_or_else(wrong_values)?)
                }
                _ => ty.to_value(&values.get_item(place)?),
            };
            let plains = known.parameters.iter().enumerate().map(plain).collect::<PyResult<Vec<_>>>()?;
            Ok(known.sender.send(agent, &plains).expect("they have been made to fit"))
        })?;
        python!(this.py(), "btlang._records", "Sent")?.getattr(match sent {
            Sent::Queued => "QUEUED",
            Sent::DroppedOldest => "DROPPED_OLDEST",
            _ => "IGNORED",
        })
    }

    /// What it is an agent of.
    #[getter]
    fn behavior(this: &Bound<Self>) -> PyResult<Py<Behavior>> {
        Agent::read(this, |behavior, _| Ok(behavior.clone_ref(this.py())))
    }

    /// Its clock: the sum of its time steps.
    #[getter]
    fn now<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        Agent::read(this, |_, agent| timedelta(this.py(), agent.now().as_nanos() as i64))
    }

    /// Running if it is, and otherwise how its last tick ended. `None` if it has had none since it was made, halted or moved.
    #[getter]
    fn status(this: &Bound<Self>) -> PyResult<Option<Py<PyAny>>> {
        let own = this.try_borrow().map_err(busy)?;
        let status = match &own.place {
            Place::Alone(_, agent) if agent.is_running() => Some(Status::Running),
            Place::InCrowd(crowd, id) => crowd.try_borrow(this.py()).map_err(busy)?.crowd.answer(*id),
            Place::Alone(..) | Place::Cleared => own.answer.filter(|&it| it != Status::Running),
        };
        status.map(|status| python_status(this.py(), status)).transpose()
    }

    /// If its ticks can only wait, the time on its clock at which that ends: `timedelta.max` if only an event can end it.
    #[getter]
    fn asleep_until<'py>(this: &Bound<'py, Self>) -> PyResult<Option<Bound<'py, PyAny>>> {
        let until = Agent::read(this, |behavior, agent| Ok(behavior.get().behavior.asleep_until(agent)))?;
        let as_python = |time: Duration| match time.as_nanos().try_into() {
            Ok(nanoseconds) => timedelta(this.py(), nanoseconds),
            Err(_) => python!(this.py(), "datetime", "timedelta")?.getattr("max"),
        };
        until.map(as_python).transpose()
    }

    /// The path through the source to each thing that it runs now.
    fn running_paths<'py>(this: &Bound<'py, Self>) -> PyResult<Vec<Vec<Bound<'py, PyAny>>>> {
        Agent::read(this, |behavior, agent| {
            let paths = behavior.get().behavior.running_paths(agent).into_iter();
            paths.map(|path| path.into_iter().map(|node| report::node(this.py(), node)).collect()).collect()
        })
    }

    /// Bytes for `Behavior.restore`, in this or any other language. Unlike a pickle, they hold no context and run no code.
    fn save<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyBytes>> {
        Agent::saved(this, None)
    }

    /// Moves it to an edited behavior. What cannot go on is halted under the old one.
    fn reload<'py>(this: &Bound<'py, Self>, edited: Py<Behavior>) -> PyResult<Bound<'py, PyAny>> {
        let Agent { place, context, recording, .. } = &mut *this.try_borrow_mut().map_err(busy)?;
        let Place::Alone(behavior, agent) = place else {
            return Err(PyRuntimeError::new_err("the agent is in a crowd, so reload that"));
        };
        let old = std::mem::replace(behavior, edited);
        let reload = Reload::new(&old.get().behavior, &behavior.get().behavior);
        let report = World::during(old.get().functions.clone_ref(this.py()), |world| match recording {
            None => reload.apply(agent, &mut member(world, context)),
            Some(recording) => {
                reload.apply_observed(agent, &mut member(world, context), recording.observer())
            }
        });
        report::of_reload(this.py(), &report?)
    }

    /// From now on, writes a trace for `btc view`, of all ticks or of the `last` so many.
    #[pyo3(signature = (path, *, last = None))]
    fn start_trace(this: &Bound<Self>, path: PathBuf, last: Option<usize>) -> PyResult<()> {
        Agent::finish_trace(this)?;
        let file = File::create(&path).map_err(|error| about(&path, &error))?;
        let recorder = match last {
            Some(ticks) => Recorder::keeping_last(file, ticks),
            None => Recorder::new(file),
        };
        let mut own = this.try_borrow_mut().map_err(busy)?;
        if let Place::InCrowd(crowd, id) = &own.place {
            crowd.try_borrow_mut(this.py()).map_err(busy)?.traced.insert(*id);
        }
        own.recording = Some(Recording(Box::new(recorder.into()), path));
        Ok(())
    }

    /// Ends its trace, if it has one, and raises any error in writing it.
    fn finish_trace(this: &Bound<Self>) -> PyResult<()> {
        let Some(Recording(recorder, path)) = this.try_borrow_mut().map_err(busy)?.recording.take() else {
            return Ok(());
        };
        recorder
            .into_inner()
            .expect("it is never locked")
            .finish()
            .map(drop)
            .map_err(|error| about(&path, &error))
    }

    /// The context and the objects come last, since they may lead back to the agent.
    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        let (py, objects) = (this.py(), PyList::empty(this.py()));
        let context = this.try_borrow().map_err(busy)?.context.clone_ref(py);
        let state = (Agent::saved(this, Some(&objects))?, objects, context, Agent::status(this)?);
        (python!(py, "btlang._host", "blank_agent")?, (Agent::behavior(this)?,), state).into_pyobject(py)
    }

    fn __setstate__(
        this: &Bound<Self>,
        state: (Vec<u8>, Bound<PyList>, Py<PyAny>, Option<Bound<PyAny>>),
    ) -> PyResult<()> {
        let (py, (save, objects, context, answer)) = (this.py(), state);
        let report = Agent::change(this, |behavior, agent, _| {
            let report;
            (*agent, report) = behavior.restored(py, &save, Some(&objects))?;
            Ok(report.unbind())
        })?;
        let mut own = this.try_borrow_mut().map_err(busy)?;
        // In a circle, its crowd may have taken it already.
        if let Place::InCrowd(crowd, id) = &own.place
            && let Some(held) = crowd.try_borrow_mut(py).map_err(busy)?.crowd.own_mut(*id)
        {
            *held = context.clone_ref(py);
        }
        (own.context, own.answer) = (context, answer.as_ref().map(status_of).transpose()?);
        drop(own);
        python!(py, "btlang._records", "warn_of_losses")?.call1((report,)).map(drop)
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        visit.call(&self.context)?;
        match &self.place {
            Place::Alone(behavior, agent) => visit.call(behavior).and_then(|()| visit_objects(agent, &visit)),
            Place::InCrowd(crowd, _) => visit.call(crowd),
            Place::Cleared => Ok(()),
        }
    }

    fn __clear__(&mut self, py: Python) {
        (self.place, self.context) = (Place::Cleared, py.None());
    }
}

//! An agent with its context, alone or in a crowd.

use std::fs::File;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use btlang::trace::{Observer, Recorder};
use btlang::{MemberId, Reload, Sent, Status};
use pyo3::exceptions::{PyRuntimeError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyList, PyTuple};
use pyo3::{PyTraverseError, PyVisit};

use crate::behavior::Behavior;
use crate::crowd::Crowd;
use crate::object::{passing, visit_objects};
use crate::program::about;
use crate::types::{step_of, timedelta};
use crate::world::{World, member, python_status};
use crate::{python, report};

/// One character's or robot's state, from `Behavior.spawn`. As a context manager, it is halted at the end.
#[pyclass(weakref, module = "btlang")]
pub struct Agent {
    pub place: Place,
    /// What its leaves are given first.
    #[pyo3(get)]
    pub context: Py<PyAny>,
    pub recording: Option<Recording>,
    /// How its last tick or stop ended, unless it is in a crowd.
    pub answer: Option<Status>,
}

pub enum Place {
    Alone(Py<Behavior>, btlang::Agent),
    InCrowd(Py<Crowd>, MemberId),
    /// The garbage collector has broken a circle here.
    Cleared,
}

/// The lock only makes it `Sync`, and is never taken.
pub struct Recording(Box<Mutex<Recorder<File>>>, PathBuf);

impl Recording {
    pub fn observer(&mut self) -> &mut dyn Observer {
        self.0.get_mut().expect("it is never locked")
    }
}

pub fn busy<E>(_: E) -> PyErr {
    PyRuntimeError::new_err(
        "the agent or its crowd is in the middle of another call, as it is while its leaves run",
    )
}

fn cleared() -> PyErr {
    PyRuntimeError::new_err("the agent is being collected")
}

impl Agent {
    pub fn new(behavior: Py<Behavior>, agent: btlang::Agent, context: Py<PyAny>) -> Agent {
        Agent { place: Place::Alone(behavior, agent), context, recording: None, answer: None }
    }

    /// This wakes no sleeper.
    fn read<T>(
        this: &Bound<Self>,
        read: impl FnOnce(&Py<Behavior>, &btlang::Agent) -> PyResult<T>,
    ) -> PyResult<T> {
        match &this.try_borrow().map_err(busy)?.place {
            Place::Alone(behavior, agent) => read(behavior, agent),
            Place::InCrowd(crowd, id) => {
                let crowd = crowd.try_borrow(this.py()).map_err(busy)?;
                read(&crowd.behavior, &*crowd.crowd.agent(*id).ok_or_else(cleared)?)
            }
            Place::Cleared => Err(cleared()),
        }
    }

    fn change<T>(
        this: &Bound<Self>,
        change: impl FnOnce(&Behavior, &mut btlang::Agent, Option<&mut dyn Observer>) -> PyResult<T>,
    ) -> PyResult<T> {
        let Agent { place, recording, .. } = &mut *this.try_borrow_mut().map_err(busy)?;
        let observer = recording.as_mut().map(Recording::observer);
        match place {
            Place::Alone(behavior, agent) => change(behavior.get(), agent, observer),
            Place::InCrowd(crowd, id) => {
                let Crowd { behavior, crowd, .. } = &mut *crowd.try_borrow_mut(this.py()).map_err(busy)?;
                change(behavior.get(), crowd.agent_mut(*id).ok_or_else(cleared)?, observer)
            }
            Place::Cleared => Err(cleared()),
        }
    }

    fn take_turn(this: &Bound<Self>, step: Duration, stops: bool) -> PyResult<Py<PyAny>> {
        let Agent { place, context, recording, answer } = &mut *this.try_borrow_mut().map_err(busy)?;
        let Place::Alone(behavior, agent) = place else {
            return Err(PyRuntimeError::new_err("the agent is in a crowd, which ticks and stops it"));
        };
        let Behavior { behavior, functions, .. } = behavior.get();
        let status = World::during(functions.clone_ref(this.py()), |world| {
            let me = &mut member(world, context);
            *answer.insert(match (recording.as_mut().map(Recording::observer), stops) {
                (None, false) => behavior.tick(agent, me, step),
                (None, true) => behavior.stop(agent, me, step),
                (Some(observer), false) => behavior.tick_observed(agent, me, step, observer),
                (Some(observer), true) => behavior.stop_observed(agent, me, step, observer),
            })
        });
        python_status(this.py(), status?)
    }

    fn end(this: &Bound<Self>, resets: bool) -> PyResult<()> {
        let py = this.py();
        let mut context = {
            let mut own = this.try_borrow_mut().map_err(busy)?;
            if let Place::InCrowd(crowd, id) = &own.place {
                crowd.try_borrow_mut(py).map_err(busy)?.forget_answer(py, *id)?;
            }
            own.answer = None;
            own.context.clone_ref(py)
        };
        Agent::change(this, |Behavior { behavior, functions, .. }, agent, observer| {
            World::during(functions.clone_ref(py), |world| {
                let me = &mut member(world, &mut context);
                match observer {
                    None => behavior.halt(agent, me),
                    Some(observer) => behavior.halt_observed(agent, me, observer),
                }
                if resets {
                    behavior.reset(agent, me);
                }
            })
        })
    }

    fn saved<'py>(this: &Bound<'py, Self>, objects: Option<&Bound<PyList>>) -> PyResult<Bound<'py, PyBytes>> {
        let save = |behavior: &Py<Behavior>, agent: &_| Ok(behavior.get().behavior.save(agent));
        Ok(PyBytes::new(this.py(), passing(objects, || Agent::read(this, save))?.as_bytes()))
    }
}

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
        Agent::halt(this)?;
        Agent::finish_trace(this)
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
        let state = (
            Agent::saved(this, Some(&objects))?,
            objects,
            this.try_borrow().map_err(busy)?.context.clone_ref(py),
        );
        (python!(py, "btlang._host", "blank_agent")?, (Agent::behavior(this)?,), state).into_pyobject(py)
    }

    fn __setstate__(this: &Bound<Self>, state: (Vec<u8>, Bound<PyList>, Py<PyAny>)) -> PyResult<()> {
        let (py, (save, objects, context)) = (this.py(), state);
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
        own.context = context;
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

//! An agent with its context, alone or in a crowd.

mod methods;

use std::fs::File;
use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use btlang::trace::{Observer, Recorder};
use btlang::{MemberId, Status};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList};

use crate::behavior::Behavior;
use crate::crowd::Crowd;
use crate::object::passing;
use crate::world::{World, member, python_status};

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

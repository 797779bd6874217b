//! Agents that are ticked together. Each is still an `Agent`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use btlang::MemberId;
use btlang::trace::Observer;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyIterator, PyList, PyTuple};
use pyo3::{PyTraverseError, PyVisit};

use crate::agent::{Agent, Place, busy};
use crate::behavior::Behavior;
use crate::object::visit_objects;
use crate::report;
use crate::types::step_of;
use crate::world::World;

/// Agents of one behavior. A tick runs those that take the same branch together, and passes over those that sleep.
///
/// Different agents' leaves are called interleaved, in no fixed order, so each should change only its own context.
#[pyclass(weakref, module = "btlang")]
pub struct Crowd {
    pub crowd: btlang::Crowd<World, Py<PyAny>>,
    #[pyo3(get)]
    pub behavior: Py<Behavior>,
    /// Each with its place in the order of adding.
    members: BTreeMap<MemberId, (u64, Py<Agent>)>,
    added: u64,
    stopped: BTreeSet<MemberId>,
    /// Those that may have a recording.
    pub traced: BTreeSet<MemberId>,
}

impl Crowd {
    fn functions(&self, py: Python) -> Py<PyTuple> {
        self.behavior.get().functions.clone_ref(py)
    }

    fn observing<T>(
        &mut self,
        py: Python,
        work: impl FnOnce(&mut btlang::Crowd<World, Py<PyAny>>, &World, &mut [(MemberId, &mut dyn Observer)]) -> T,
    ) -> PyResult<T> {
        let traced =
            self.traced.iter().map(|id| Ok((*id, self.members[id].1.try_borrow_mut(py).map_err(busy)?)));
        let mut traced = traced.collect::<PyResult<Vec<_>>>()?;
        let observers =
            traced.iter_mut().filter_map(|(id, agent)| Some((*id, agent.recording.as_mut()?.observer())));
        let mut observers = Vec::from_iter(observers);
        World::during(self.functions(py), |world| work(&mut self.crowd, world, &mut observers))
    }

    /// A member that is halted has none.
    pub fn forget_answer(&mut self, py: Python, id: MemberId) -> PyResult<()> {
        World::during(self.functions(py), |world| _ = self.crowd.with_member(id, world, |_, _, _| {}))
    }

    fn id_of(this: &Bound<Self>, agent: &Bound<Agent>) -> PyResult<MemberId> {
        match &agent.try_borrow().map_err(busy)?.place {
            Place::InCrowd(crowd, id) if crowd.is(this) => Ok(*id),
            _ => Err(PyValueError::new_err("the agent is not in this crowd")),
        }
    }

    fn in_order(&self) -> Vec<(MemberId, &Py<Agent>)> {
        let mut all = Vec::from_iter(&self.members);
        all.sort_by_key(|(_, (rank, _))| rank);
        all.into_iter().map(|(&id, (_, agent))| (id, agent)).collect()
    }
}

#[pymethods]
impl Crowd {
    #[new]
    fn new(behavior: Py<Behavior>) -> Crowd {
        let (crowd, members) = (btlang::Crowd::new(behavior.get().behavior.clone()), BTreeMap::new());
        Crowd { crowd, behavior, members, added: 0, stopped: BTreeSet::new(), traced: BTreeSet::new() }
    }

    /// Adds a new agent, as `Behavior.spawn` makes it.
    #[pyo3(signature = (context = None, *, seed = 0))]
    fn spawn<'py>(
        this: &Bound<'py, Self>,
        context: Option<Py<PyAny>>,
        seed: u64,
    ) -> PyResult<Bound<'py, Agent>> {
        let behavior = this.try_borrow().map_err(busy)?.behavior.bind(this.py()).clone();
        let agent = Bound::new(this.py(), Behavior::spawn(behavior, context, seed))?;
        Crowd::add(this, &agent)?;
        Ok(agent)
    }

    /// Makes an agent of its behavior a member. That serves as before, but for `tick`, `stop` and `reload`.
    fn add(this: &Bound<Self>, agent: &Bound<Agent>) -> PyResult<()> {
        let (mut crowd, mut own) =
            (this.try_borrow_mut().map_err(busy)?, agent.try_borrow_mut().map_err(busy)?);
        let id = match &own.place {
            Place::Alone(behavior, state) if behavior.is(&crowd.behavior) => {
                crowd.crowd.insert(state.clone(), own.context.clone_ref(this.py()))
            }
            Place::Alone(..) => {
                return Err(PyValueError::new_err("the agent is of another behavior than the crowd"));
            }
            Place::InCrowd(..) | Place::Cleared => {
                return Err(PyValueError::new_err("the agent is in a crowd already"));
            }
        };
        (own.place, own.answer) = (Place::InCrowd(this.clone().unbind(), id), None);
        let rank = crowd.added;
        crowd.added += 1;
        crowd.members.insert(id, (rank, agent.clone().unbind()));
        crowd.traced.extend(own.recording.as_ref().map(|_| id));
        Ok(())
    }

    /// Takes a member out as it is, with whatever it is running.
    fn remove(this: &Bound<Self>, agent: &Bound<Agent>) -> PyResult<()> {
        let id = Crowd::id_of(this, agent)?;
        let (mut crowd, mut own) =
            (this.try_borrow_mut().map_err(busy)?, agent.try_borrow_mut().map_err(busy)?);
        let (state, _) = crowd.crowd.remove(id).expect("it is a member");
        own.place = Place::Alone(crowd.behavior.clone_ref(this.py()), state);
        crowd.members.remove(&id);
        crowd.stopped.remove(&id);
        crowd.traced.remove(&id);
        Ok(())
    }

    /// Adds `step` to every member's clock, as seconds or a `timedelta`, and ticks each once.
    fn tick(this: &Bound<Self>, step: &Bound<PyAny>) -> PyResult<()> {
        let (py, step, own) = (this.py(), step_of(step)?, &mut *this.try_borrow_mut().map_err(busy)?);
        own.observing(py, |crowd, world, observers| crowd.tick_observed(world, step, observers))
    }

    /// From now on, its ticks do for this member what `Agent.stop` does.
    fn stop(this: &Bound<Self>, agent: &Bound<Agent>) -> PyResult<()> {
        let (id, mut own) = (Crowd::id_of(this, agent)?, this.try_borrow_mut().map_err(busy)?);
        own.crowd.stop(id);
        own.stopped.insert(id);
        Ok(())
    }

    /// Lets a member that you have stopped be ticked again.
    fn start(this: &Bound<Self>, agent: &Bound<Agent>) -> PyResult<()> {
        let (id, mut own) = (Crowd::id_of(this, agent)?, this.try_borrow_mut().map_err(busy)?);
        own.crowd.start(id);
        own.stopped.remove(&id);
        Ok(())
    }

    /// Moves it with all its members to an edited behavior, and gives each one's `Report`.
    fn reload<'py>(this: &Bound<'py, Self>, edited: Py<Behavior>) -> PyResult<Bound<'py, PyDict>> {
        let (py, own) = (this.py(), &mut *this.try_borrow_mut().map_err(busy)?);
        let behavior = &edited.get().behavior;
        let reports = own.observing(py, |crowd, world, observers| {
            crowd.reload_observed(behavior.clone(), world, observers)
        });
        // A leaf that breaks does not stop the move.
        if Arc::ptr_eq(own.crowd.behavior(), behavior) {
            own.behavior = edited;
        }
        let by_agent = PyDict::new(py);
        for (id, report) in reports? {
            by_agent.set_item(&own.members[&id].1, report::of_reload(py, &report)?)?;
        }
        Ok(by_agent)
    }

    /// How many members the next tick passes over, unless their time comes with it.
    #[getter]
    fn sleepers(&self) -> usize {
        self.crowd.sleepers()
    }

    fn __len__(&self) -> usize {
        self.crowd.len()
    }

    fn __contains__(this: &Bound<Self>, agent: &Bound<PyAny>) -> PyResult<bool> {
        let Ok(agent) = agent.cast::<Agent>() else { return Ok(false) };
        Ok(matches!(&agent.try_borrow().map_err(busy)?.place, Place::InCrowd(crowd, _) if crowd.is(this)))
    }

    /// In the order of adding.
    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        PyList::new(py, self.in_order().into_iter().map(|(_, agent)| agent))?.try_iter()
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> PyResult<Bound<'py, PyTuple>> {
        let own = this.try_borrow().map_err(busy)?;
        let members = own.in_order().into_iter().map(|(id, agent)| (agent, own.stopped.contains(&id)));
        (this.get_type(), (&own.behavior,), Vec::from_iter(members)).into_pyobject(this.py())
    }

    fn __setstate__(this: &Bound<Self>, members: Vec<(Bound<Agent>, bool)>) -> PyResult<()> {
        for (agent, is_stopped) in &members {
            Crowd::add(this, agent)?;
            if *is_stopped {
                Crowd::stop(this, agent)?;
            }
        }
        Ok(())
    }

    fn __traverse__(&self, visit: PyVisit) -> Result<(), PyTraverseError> {
        visit.call(&self.behavior)?;
        self.members.values().try_for_each(|(_, agent)| visit.call(agent))?;
        self.crowd.iter().try_for_each(|(_, context)| visit.call(context))?;
        self.crowd.untyped_agents().try_for_each(|agent| visit_objects(agent, &visit))
    }

    fn __clear__(&mut self, py: Python) {
        *self = Crowd::new(self.behavior.clone_ref(py));
    }
}

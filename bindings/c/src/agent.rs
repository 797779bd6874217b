//! An agent's handle, which serves it alone and in a crowd, and which refuses to be used from within its own leaves.

use std::cell::UnsafeCell;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use btlang::__private::untyped::nanoseconds;
use btlang::{Agent, MemberId};

use crate::behavior::{Linked, btl_behavior};
use crate::crowd::SharedCrowd;
use crate::error::{BTL_BUSY, Error, Result, attempt, guard};
use crate::handle::{self, borrow, give};
use crate::ticking::{BTL_ERROR, btl_status};
use crate::trace::Recording;

/// One character's or robot's state: its clock, variables, events and running nodes.
pub struct btl_agent {
    /// It is no lock, which would slow a tick: the contract keeps other threads away.
    standing: AtomicU8,
    place: UnsafeCell<Place>,
}

const IDLE: u8 = 0;
const BUSY: u8 = 1;
/// It was freed while it was busy.
const DOOMED: u8 = 2;

pub enum Place {
    Alone(Lone),
    InCrowd(Membership),
}

pub struct Lone {
    pub linked: Arc<Linked>,
    pub agent: Agent,
    pub recording: Option<Recording>,
}

/// The crowd has the agent and its recording. Dropping this takes those out.
pub struct Membership {
    pub crowd: Arc<SharedCrowd>,
    pub id: MemberId,
}

impl Drop for Membership {
    fn drop(&mut self) {
        self.crowd.dismiss(self.id);
    }
}

impl btl_agent {
    pub fn new(linked: Arc<Linked>, agent: Agent) -> btl_agent {
        btl_agent {
            standing: IDLE.into(),
            place: Place::Alone(Lone { linked, agent, recording: None }).into(),
        }
    }
}

/// The one use of an agent that is under way.
pub struct InUse(*mut btl_agent);

impl InUse {
    /// The pointer must be what `borrow` takes, and no other thread may use the agent meanwhile.
    #[inline(always)]
    pub unsafe fn new(handle: *const btl_agent) -> Result<InUse> {
        // SAFETY: The caller vouches for it.
        let standing = &unsafe { borrow(handle) }?.standing;
        if standing.load(Relaxed) != IDLE {
            return Err(Error::new(
                BTL_BUSY,
                "the agent is in the middle of another call, as it is while its leaves run",
            ));
        }
        standing.store(BUSY, Relaxed);
        Ok(InUse(handle.cast_mut()))
    }
}

impl Deref for InUse {
    type Target = Place;

    #[inline(always)]
    fn deref(&self) -> &Place {
        // SAFETY: A busy agent is not freed, and has no other `InUse`.
        unsafe { &*(*self.0).place.get() }
    }
}

impl DerefMut for InUse {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Place {
        // SAFETY: As for `deref`.
        unsafe { &mut *(*self.0).place.get() }
    }
}

impl Drop for InUse {
    #[inline(always)]
    fn drop(&mut self) {
        // SAFETY: A busy agent is not freed. A doomed one was left for this to free.
        unsafe {
            match (*self.0).standing.load(Relaxed) {
                DOOMED => free_doomed(self.0),
                _ => (*self.0).standing.store(IDLE, Relaxed),
            }
        }
    }
}

#[cold]
#[inline(never)]
unsafe fn free_doomed(agent: *mut btl_agent) {
    // SAFETY: The host has given it up, and its last use has ended.
    _ = unsafe { handle::free(agent) };
}

/// As [`handle::free`].
pub unsafe fn free_when_idle(agent: *mut btl_agent) -> Result<()> {
    // SAFETY: The caller vouches for it. If it is busy, its `InUse` frees it.
    unsafe { if (*agent).standing.swap(DOOMED, Relaxed) == IDLE { handle::free(agent) } else { Ok(()) } }
}

impl Place {
    /// This wakes no sleeper.
    pub fn read<T>(&self, read: impl FnOnce(&Arc<Linked>, &Agent) -> Result<T>) -> Result<T> {
        match self {
            Place::Alone(Lone { linked, agent, .. }) => read(linked, agent),
            Place::InCrowd(Membership { crowd, id }) => {
                crowd.with(|state| read(&state.linked, &state.crowd.agent(*id).expect("it is a member")))
            }
        }
    }

    pub fn change<T>(
        &mut self,
        change: impl FnOnce(&Linked, &mut Agent, &mut Option<Recording>) -> Result<T>,
    ) -> Result<T> {
        match self {
            Place::Alone(Lone { linked, agent, recording }) => change(linked, agent, recording),
            Place::InCrowd(Membership { crowd, id }) => crowd.with(|state| {
                let mut recording = state.recordings.remove(id);
                let result = change(
                    &state.linked,
                    state.crowd.agent_mut(*id).expect("it is a member"),
                    &mut recording,
                );
                state.recordings.extend(recording.map(|it| (*id, it)));
                result
            }),
        }
    }

    /// `instead` names what a member needs.
    #[inline(always)]
    pub fn alone(&mut self, instead: &str) -> Result<&mut Lone> {
        if let Place::InCrowd(_) = self {
            self.leave_if_disbanded()?;
        }
        match self {
            Place::Alone(lone) => Ok(lone),
            Place::InCrowd(_) => Err(in_a_crowd(instead)),
        }
    }

    /// A crowd does not know its members' handles, so each finds out for itself that the crowd's has been freed.
    #[cold]
    pub fn leave_if_disbanded(&mut self) -> Result<()> {
        match self {
            Place::InCrowd(membership) if membership.crowd.is_disbanded.load(Relaxed) => self.leave(),
            _ => Ok(()),
        }
    }

    pub fn leave(&mut self) -> Result<()> {
        let Membership { crowd, id } = self.membership()?;
        *self = Place::Alone(crowd.with(|state| {
            let (agent, _) = state.crowd.remove(*id).expect("it is a member");
            Ok(Lone { linked: state.linked.clone(), agent, recording: state.recordings.remove(id) })
        })?);
        Ok(())
    }

    pub fn membership(&self) -> Result<&Membership> {
        match self {
            Place::InCrowd(membership) => Ok(membership),
            Place::Alone(_) => Err(Error::misuse("the agent is in no crowd")),
        }
    }
}

#[cold]
fn in_a_crowd(instead: &str) -> Error {
    Error::misuse(format!("the agent is in a crowd, so {instead}"))
}

/// A new agent. Its random choices depend on `seed` alone, so give each its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_spawn(behavior: *const btl_behavior, seed: u64) -> *mut btl_agent {
    // SAFETY: The contract asks this of the argument.
    give(|| unsafe { borrow(behavior) }.map(|it| btl_agent::new(it.0.clone(), it.0.behavior.spawn(seed))))
}

/// A complete snapshot, which shares the agent's objects. It is in no crowd, and records no trace.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_clone(agent: *const btl_agent) -> *mut btl_agent {
    give(|| {
        // SAFETY: The contract asks this of the argument.
        unsafe { InUse::new(agent) }?.read(|linked, agent| {
            let mut clone = agent.clone();
            linked.behavior.untyped_copy_actions(&mut clone);
            Ok(btl_agent::new(linked.clone(), clone))
        })
    })
}

/// Makes an agent what a snapshot of the same behavior is. It halts nothing, so roll your world back too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_roll_back(agent: *mut btl_agent, snapshot: *const btl_agent) -> bool {
    attempt(|| {
        // SAFETY: The contract asks this of the arguments.
        let (mut agent, mut snapshot) = unsafe { (InUse::new(agent)?, InUse::new(snapshot)?) };
        let snapshot = &snapshot.alone("it is no snapshot: clone it")?.agent;
        agent.change(|linked, agent, _| {
            if !linked.behavior.owns(snapshot) {
                return Err(Error::misuse("the snapshot is of another behavior: reload it first"));
            }
            agent.clone_from(snapshot);
            linked.behavior.untyped_copy_actions(agent);
            Ok(())
        })
    })
}

/// Its clock, in nanoseconds: the sum of its time steps. After an error, -1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_now(agent: *const btl_agent) -> i64 {
    // SAFETY: The contract asks this of the argument.
    guard(-1, || unsafe { InUse::new(agent) }?.read(|_, agent| Ok(nanoseconds(agent.now()))))
}

/// `BTL_SUCCESS` if its last tick or stop answered running and it has not been halted since, and otherwise `BTL_FAILURE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_is_running(agent: *const btl_agent) -> btl_status {
    // SAFETY: The contract asks this of the argument.
    guard(BTL_ERROR, || unsafe { InUse::new(agent) }?.read(|_, agent| Ok(agent.is_running().into())))
}

/// If its ticks can only wait, the time on its clock at which that ends: `INT64_MAX` if only an event can end it.
/// It is 0 if the agent is awake, and -1 after an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_asleep_until(agent: *const btl_agent) -> i64 {
    let until =
        |linked: &Arc<Linked>, agent: &Agent| Ok(linked.behavior.asleep_until(agent).map_or(0, nanoseconds));
    // SAFETY: The contract asks this of the argument.
    guard(-1, || unsafe { InUse::new(agent) }?.read(until))
}

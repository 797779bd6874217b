//! Agents that are ticked together. Each keeps its own handle.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, TryLockError};

use btlang::{Agent, Crowd, MemberId};

use crate::agent::{InUse, Lone, Membership, Place, btl_agent};
use crate::behavior::{Linked, btl_behavior};
use crate::error::{BTL_BUSY, Error, Result, attempt, guard};
use crate::foreign::Pointer;
use crate::handle::{borrow, give};
use crate::ticking::{BTL_ERROR, World, btl_status, status_of, step_of};
use crate::trace::Recording;

/// Agents of one behavior. A tick runs those that take the same branch together, and passes over those that sleep.
///
/// Its leaves should change only their own agent's context: different agents' are called interleaved, in no fixed order.
pub struct btl_crowd(pub Arc<SharedCrowd>);

impl Drop for btl_crowd {
    fn drop(&mut self) {
        self.0.is_disbanded.store(true, Ordering::Relaxed);
    }
}

pub struct SharedCrowd {
    /// Its handle has been freed.
    pub is_disbanded: AtomicBool,
    state: Mutex<State>,
    /// Those that were freed while the state was in use.
    leaving: Mutex<Vec<MemberId>>,
}

pub struct State {
    pub crowd: Crowd<World, Pointer>,
    pub linked: Arc<Linked>,
    pub recordings: BTreeMap<MemberId, Recording>,
}

impl SharedCrowd {
    pub fn with<T>(&self, work: impl FnOnce(&mut State) -> Result<T>) -> Result<T> {
        let mut state = match self.state.try_lock() {
            Ok(state) => state,
            Err(TryLockError::Poisoned(poisoned)) => poisoned.into_inner(),
            Err(TryLockError::WouldBlock) => {
                return Err(Error::new(
                    BTL_BUSY,
                    "the crowd is in the middle of another call, as it is while its leaves run",
                ));
            }
        };
        let mut gone = Vec::new();
        self.see_off(&mut state, &mut gone);
        let result = work(&mut state);
        self.see_off(&mut state, &mut gone);
        // First, since dropping an agent releases its objects, and the host may then use other members.
        drop(state);
        result
    }

    /// Now, or when the call that is under way ends.
    pub fn dismiss(&self, id: MemberId) {
        self.leaving.lock().unwrap_or_else(PoisonError::into_inner).push(id);
        _ = self.with(|_| Ok(()));
    }

    fn see_off(&self, state: &mut State, gone: &mut Vec<Agent>) {
        for id in self.leaving.lock().unwrap_or_else(PoisonError::into_inner).drain(..) {
            gone.extend(state.crowd.remove(id).map(|(agent, _)| agent));
            state.recordings.remove(&id);
        }
    }
}

impl State {
    /// A member that is halted has none.
    pub fn forget_answer(&mut self, id: MemberId) -> Result<()> {
        World::during(std::ptr::null(), |world| _ = self.crowd.with_member(id, world, |_, _, _| {}))
    }

    fn tick(&mut self, world: &World, step: std::time::Duration, on_threads: bool) {
        if on_threads && self.recordings.is_empty() {
            return self.crowd.tick_parallel(world, step);
        }
        let mut observers = Vec::from_iter(self.recordings.iter_mut().map(|(&id, it)| (id, it.observer())));
        self.crowd.tick_observed(world, step, &mut observers);
    }
}

/// The pointer must be what `borrow` takes. A leaf may free the handle, so this does not borrow from it.
pub unsafe fn shared(crowd: *const btl_crowd) -> Result<Arc<SharedCrowd>> {
    // SAFETY: The caller vouches for it.
    Ok(unsafe { borrow(crowd) }?.0.clone())
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_crowd_new(behavior: *const btl_behavior) -> *mut btl_crowd {
    give(|| {
        // SAFETY: The contract asks this of the argument.
        let linked = unsafe { borrow(behavior) }?.0.clone();
        let state = State { crowd: Crowd::new(linked.behavior.clone()), linked, recordings: BTreeMap::new() };
        Ok(btl_crowd(Arc::new(SharedCrowd {
            is_disbanded: false.into(),
            state: state.into(),
            leaving: Mutex::default(),
        })))
    })
}

/// Makes an agent of the crowd's behavior a member, until it leaves or is freed. Its leaves get `context`.
///
/// Its handle serves as before, but for `btl_tick`, `btl_stop` and `btl_reload`. For a member, this changes only its context.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_crowd_add(
    crowd: *mut btl_crowd,
    agent: *mut btl_agent,
    context: *mut c_void,
) -> bool {
    attempt(|| {
        // SAFETY: The contract asks this of the arguments.
        let (crowd, mut place) = unsafe { (shared(crowd)?, InUse::new(agent)?) };
        place.leave_if_disbanded()?;
        crowd.with(|state| match &*place {
            Place::InCrowd(member) if Arc::ptr_eq(&member.crowd, &crowd) => {
                *state.crowd.own_mut(member.id).expect("it is a member") = Pointer(context);
                Ok(())
            }
            Place::InCrowd(_) => Err(Error::misuse("the agent is in another crowd")),
            Place::Alone(lone) if !state.linked.behavior.owns(&lone.agent) => {
                Err(Error::misuse("the agent is of another behavior than the crowd"))
            }
            Place::Alone(lone) => {
                let id = state.crowd.insert(lone.agent.clone(), Pointer(context));
                let member = Place::InCrowd(Membership { crowd: crowd.clone(), id });
                if let Place::Alone(Lone { recording: Some(recording), .. }) =
                    std::mem::replace(&mut *place, member)
                {
                    state.recordings.insert(id, recording);
                }
                Ok(())
            }
        })
    })
}

/// Takes a member out of its crowd as it is, with whatever it is running. Freeing the crowd does so for all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_member_leave(agent: *mut btl_agent) -> bool {
    // SAFETY: The contract asks this of the argument.
    attempt(|| unsafe { InUse::new(agent) }?.leave())
}

/// Adds `step` nanoseconds to every member's clock, and ticks each once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_crowd_tick(crowd: *mut btl_crowd, world: *const c_void, step: i64) -> bool {
    // SAFETY: The contract asks this of the argument.
    attempt(|| tick(unsafe { shared(crowd) }?, world, step, false))
}

/// The same on a pool with a thread for each core, unless a member records a trace.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_crowd_tick_parallel(
    crowd: *mut btl_crowd,
    world: *const c_void,
    step: i64,
) -> bool {
    // SAFETY: The contract asks this of the argument.
    attempt(|| tick(unsafe { shared(crowd) }?, world, step, true))
}

fn tick(crowd: Arc<SharedCrowd>, world: *const c_void, step: i64, on_threads: bool) -> Result<()> {
    let step = step_of(step)?;
    crowd.with(|state| World::during(world, |world| state.tick(world, step, on_threads)))
}

/// How many members it has, or -1 after an error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_crowd_size(crowd: *const btl_crowd) -> i64 {
    // SAFETY: The contract asks this of the argument.
    guard(-1, || unsafe { shared(crowd) }?.with(|state| Ok(state.crowd.len() as i64)))
}

/// How many of them the next tick passes over, unless their time comes with it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_crowd_sleepers(crowd: *const btl_crowd) -> i64 {
    // SAFETY: The contract asks this of the argument.
    guard(-1, || unsafe { shared(crowd) }?.with(|state| Ok(state.crowd.sleepers() as i64)))
}

/// The pointer must be what `InUse::new` takes.
unsafe fn with_member<T>(
    agent: *const btl_agent,
    work: impl FnOnce(&mut Crowd<World, Pointer>, MemberId) -> T,
) -> Result<T> {
    // SAFETY: The caller vouches for it.
    let place = unsafe { InUse::new(agent) }?;
    let Membership { crowd, id } = place.membership()?;
    crowd.with(|state| Ok(work(&mut state.crowd, *id)))
}

/// From now on, the crowd's ticks do for this member what `btl_stop` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_member_stop(agent: *mut btl_agent) -> bool {
    // SAFETY: The contract asks this of the argument.
    attempt(|| unsafe { with_member(agent, Crowd::stop) })
}

/// Lets a member that you have stopped be ticked again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_member_start(agent: *mut btl_agent) -> bool {
    // SAFETY: The contract asks this of the argument.
    attempt(|| unsafe { with_member(agent, Crowd::start) })
}

/// For `btl_member_answer`: it has had no tick since it was added, stopped or halted.
pub const BTL_NO_ANSWER: btl_status = 3;

/// `BTL_RUNNING` if the member is, and otherwise how its last tick ended.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_member_answer(agent: *const btl_agent) -> btl_status {
    // SAFETY: The contract asks this of the argument.
    guard(BTL_ERROR, || unsafe {
        with_member(agent, |crowd, id| crowd.answer(id).map_or(BTL_NO_ANSWER, status_of))
    })
}

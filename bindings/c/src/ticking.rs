//! Ticking, stopping and halting one agent.

use std::ffi::c_void;
use std::sync::OnceLock;
use std::time::Duration;

use btlang::{Agent, InWorld, Member, MemberId, Status};

use crate::agent::{InUse, Lone, Place, btl_agent};
use crate::behavior::Linked;
use crate::error::{Error, Result, attempt, guard};
use crate::foreign::Pointer;
use crate::trace::Recording;

pub type btl_status = i32;
/// The call has failed: see `btl_last_error`.
pub const BTL_ERROR: btl_status = -1;
pub const BTL_FAILURE: btl_status = 0;
pub const BTL_SUCCESS: btl_status = 1;
pub const BTL_RUNNING: btl_status = 2;

/// One context for agents alone and in crowds, so that a behavior serves both.
pub type Game = InWorld<World, Pointer>;
pub type Me<'a> = Member<'a, World, Pointer>;

/// What the leaves of one call share.
pub struct World {
    pub pointer: Pointer,
    broken: OnceLock<Error>,
}

impl World {
    /// Gives the error of the first leaf that breaks in `work`, once that has run to its end.
    #[inline(always)]
    pub fn during<T>(pointer: *const c_void, work: impl FnOnce(&World) -> T) -> Result<T> {
        let world = World { pointer: Pointer(pointer.cast_mut()), broken: OnceLock::new() };
        let result = work(&world);
        world.broken.into_inner().map_or(Ok(result), Err)
    }

    pub fn keep_first(&self, error: Error) {
        _ = self.broken.set(error);
    }
}

/// As [`World::during`], for one agent.
#[inline(always)]
pub fn with_context<T>(
    context: *mut c_void,
    world: *const c_void,
    work: impl FnOnce(&mut Me) -> T,
) -> Result<T> {
    World::during(world, |world| {
        work(&mut Member { world, own: &mut Pointer(context), id: MemberId::from_bits(0) })
    })
}

#[inline(always)]
pub fn status_of(status: Status) -> btl_status {
    match status {
        Status::Success => BTL_SUCCESS,
        Status::Failure => BTL_FAILURE,
        Status::Running => BTL_RUNNING,
    }
}

#[inline(always)]
pub fn step_of(nanoseconds: i64) -> Result<Duration> {
    u64::try_from(nanoseconds)
        .map(Duration::from_nanos)
        .map_err(|_| Error::misuse("the time step is negative"))
}

/// A tick or a stop. The agent must be as the contract asks.
#[inline(always)]
unsafe fn take_turn(
    agent: *mut btl_agent,
    context: *mut c_void,
    world: *const c_void,
    step: i64,
    stops: bool,
) -> Result<btl_status> {
    // SAFETY: The caller vouches for it.
    let (mut in_use, step) = (unsafe { InUse::new(agent) }?, step_of(step)?);
    let Lone { linked, agent, recording } =
        in_use.alone(if stops { "have that stop it" } else { "tick that" })?;
    with_context(context, world, |me| {
        status_of(match (recording, stops) {
            (None, false) => linked.behavior.tick(agent, me, step),
            (None, true) => linked.behavior.stop(agent, me, step),
            (Some(recording), false) => linked.behavior.tick_observed(agent, me, step, recording.observer()),
            (Some(recording), true) => linked.behavior.stop_observed(agent, me, step, recording.observer()),
        })
    })
}

/// Adds `step` nanoseconds to the agent's clock, and ticks its tree once. Its leaves get `context` and `world`, which may be null.
///
/// After success or failure, the next tick starts the tree afresh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_tick(
    agent: *mut btl_agent,
    context: *mut c_void,
    world: *const c_void,
    step: i64,
) -> btl_status {
    // SAFETY: The contract asks this of the argument.
    guard(BTL_ERROR, || unsafe { take_turn(agent, context, world, step, false) })
}

/// Halts what the agent runs, and gives its slow cleanups their time. Call it in place of `btl_tick` until it answers success.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_stop(
    agent: *mut btl_agent,
    context: *mut c_void,
    world: *const c_void,
    step: i64,
) -> btl_status {
    // SAFETY: The contract asks this of the argument.
    guard(BTL_ERROR, || unsafe { take_turn(agent, context, world, step, true) })
}

fn halt(place: &mut Place, context: *mut c_void, world: *const c_void, resets: bool) -> Result<()> {
    let halt = |linked: &Linked, agent: &mut Agent, recording: &mut Option<Recording>| {
        with_context(context, world, |me| {
            match recording {
                None => linked.behavior.halt(agent, me),
                Some(recording) => linked.behavior.halt_observed(agent, me, recording.observer()),
            }
            if resets {
                linked.behavior.reset(agent, me);
            }
        })
    };
    if let Place::InCrowd(membership) = place {
        membership.crowd.with(|state| state.forget_answer(membership.id))?;
    }
    place.change(halt)
}

/// Halts what the agent runs, at once. Do so before you free it, so that each running action gets its ending.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_halt(agent: *mut btl_agent, context: *mut c_void, world: *const c_void) -> bool {
    // SAFETY: The contract asks this of the argument.
    attempt(|| halt(&mut *unsafe { InUse::new(agent) }?, context, world, false))
}

/// Halts the agent, and then makes it as it was when spawned.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_reset(
    agent: *mut btl_agent,
    context: *mut c_void,
    world: *const c_void,
) -> bool {
    // SAFETY: The contract asks this of the argument.
    attempt(|| halt(&mut *unsafe { InUse::new(agent) }?, context, world, true))
}

//! Saving, restoring and reloading.

use std::ffi::c_void;

use btlang::{Reload, SavedAgent};

use crate::agent::{InUse, Lone, btl_agent};
use crate::behavior::btl_behavior;
use crate::crowd::{btl_crowd, shared};
use crate::error::{BTL_BAD_SAVE, Error};
use crate::foreign::slice;
use crate::handle::{self, borrow, give};
use crate::report::{self, btl_report};
use crate::results::{btl_bytes, give_view, owned_bytes};
use crate::ticking::{World, with_context};

/// Saves an agent between ticks. The bytes open in later processes, edits and releases, and in any language.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_save(agent: *const btl_agent) -> *const btl_bytes {
    give_view(|| {
        // SAFETY: The contract asks this of the argument.
        unsafe { InUse::new(agent) }?
            .read(|linked, agent| Ok(owned_bytes(linked.behavior.save(agent).as_bytes())))
    })
}

/// Makes a new agent from a save. The program may have been edited since.
///
/// Unless `report` is null, it is given what could not be carried over and what is left for you to do. Free that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_restore(
    behavior: *const btl_behavior,
    save: *const c_void,
    size: usize,
    report: *mut *const btl_report,
) -> *mut btl_agent {
    give(|| {
        // SAFETY: The contract asks this of the arguments.
        let (linked, bytes) = unsafe { (borrow(behavior)?.0.clone(), slice(save.cast(), size, "`save`")?) };
        let restored = SavedAgent::from_bytes(bytes).and_then(|saved| linked.behavior.restore(&saved));
        let restored = restored.map_err(|error| Error::new(BTL_BAD_SAVE, error))?;
        if !report.is_null() {
            // SAFETY: It is not null, and the contract asks the rest.
            unsafe { report.write(handle::new(report::of_restore(&restored)).cast()) };
        }
        Ok(btl_agent::new(linked, restored.agent))
    })
}

/// Moves an agent to an edited behavior. What cannot go on is halted under the old one, with `context` and `world`.
///
/// If a leaf breaks in that, this gives null, but the agent has been moved.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_reload(
    agent: *mut btl_agent,
    edited: *const btl_behavior,
    context: *mut c_void,
    world: *const c_void,
) -> *const btl_report {
    give_view(|| {
        // SAFETY: The contract asks this of the arguments.
        let (mut place, edited) = unsafe { (InUse::new(agent)?, borrow(edited)?.0.clone()) };
        let Lone { linked, agent, recording } = place.alone("reload that")?;
        let reload = Reload::new(&linked.behavior, &edited.behavior);
        let report = with_context(context, world, |me| match recording {
            None => reload.apply(agent, me),
            Some(recording) => reload.apply_observed(agent, me, recording.observer()),
        });
        *linked = edited;
        Ok(report::of_reloads(&[report?]))
    })
}

/// The same for a crowd and all its members. The report adds up their counts, and has each name once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_crowd_reload(
    crowd: *mut btl_crowd,
    edited: *const btl_behavior,
    world: *const c_void,
) -> *const btl_report {
    give_view(|| {
        // SAFETY: The contract asks this of the arguments.
        let (crowd, edited) = unsafe { (shared(crowd)?, borrow(edited)?.0.clone()) };
        crowd.with(|state| {
            let mut observers =
                Vec::from_iter(state.recordings.iter_mut().map(|(&id, it)| (id, it.observer())));
            let reports = World::during(world, |world| {
                state.crowd.reload_observed(edited.behavior.clone(), world, &mut observers)
            });
            state.linked = edited;
            Ok(report::of_reloads(&Vec::from_iter(reports?.into_iter().map(|(_, report)| report))))
        })
    })
}

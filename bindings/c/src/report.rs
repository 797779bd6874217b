//! What a reload or a restore could not carry over, as C reads it.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::ffi::c_char;

use btlang::{CleanupAction, DroppedAction, ReloadReport, Restored};
use bumpalo::Bump;

use crate::error::{Error, guard};
use crate::foreign::write;
use crate::handle::borrow;
use crate::results::{Owned, btl_bytes, btl_strings, c_array, c_bytes, c_string, c_strings};
use crate::ticking::{BTL_ERROR, BTL_FAILURE, BTL_SUCCESS, btl_status};
use crate::types::{Type, btl_type};
use crate::value::{Held, btl_value};

/// One that was running when its agent was saved, and is not resumed. Do what its halt hook would.
#[repr(C)]
pub struct btl_dropped_action {
    pub name: *const c_char,
    /// The bytes of its state, and then zeros. An object has none.
    pub state: btl_bytes,
}

/// A call that a cleanup would have made. Make it after seeing to the dropped actions.
#[repr(C)]
pub struct btl_cleanup_action {
    pub name: *const c_char,
    /// As `.bt` writes it, with `?` for an argument that is not known.
    pub text: *const c_char,
}

#[repr(C)]
pub struct btl_report {
    /// How many nodes were halted. With 0, all that was running goes on.
    pub restarted: usize,
    /// How many slow cleanups did not get their time.
    pub hurried_cleanups: usize,
    pub dropped_variables: btl_strings,
    pub dropped_locals: btl_strings,
    pub dropped_cooldowns: btl_strings,
    pub dropped_memories: btl_strings,
    pub dropped_events: btl_strings,
    /// This and the rest come only of a restore, which has no old program to halt under.
    pub dropped_actions: *const btl_dropped_action,
    pub dropped_action_count: usize,
    pub cleanup_actions: *const btl_cleanup_action,
    pub cleanup_action_count: usize,
    /// Variables that those cleanups would have written from what a restore cannot know.
    pub skipped_assignments: btl_strings,
    /// How many cleanups were carried only in part.
    pub lost_cleanups: usize,
}

pub type OwnedReport = Owned<btl_report, (Vec<CleanupAction>, RefCell<Held>)>;

/// The counts are added up, and each name is there once.
pub fn of_reloads(reports: &[ReloadReport]) -> OwnedReport {
    let arena = Bump::new();
    let names = |of: fn(&ReloadReport) -> &Vec<String>| {
        let mut seen = BTreeSet::new();
        c_strings(&arena, reports.iter().flat_map(of).filter(|name| seen.insert(*name)))
    };
    let view = btl_report {
        restarted: reports.iter().map(|it| it.restarted).sum(),
        hurried_cleanups: reports.iter().map(|it| it.hurried_cleanups).sum(),
        dropped_variables: names(|it| &it.dropped_variables),
        dropped_locals: names(|it| &it.dropped_locals),
        dropped_cooldowns: names(|it| &it.dropped_cooldowns),
        dropped_memories: names(|it| &it.dropped_memories),
        dropped_events: names(|it| &it.dropped_events),
        dropped_actions: std::ptr::null(),
        dropped_action_count: 0,
        cleanup_actions: std::ptr::null(),
        cleanup_action_count: 0,
        skipped_assignments: c_strings(&arena, [""; 0]),
        lost_cleanups: 0,
    };
    Owned { view, arena, more: Default::default() }
}

pub fn of_restore(restored: &Restored) -> OwnedReport {
    let arena = Bump::new();
    let (dropped_actions, dropped_action_count) =
        c_array(&arena, &restored.dropped_actions, |it: &DroppedAction| btl_dropped_action {
            name: c_string(&arena, &it.name),
            state: c_bytes(&arena, &it.data),
        });
    let (cleanup_actions, cleanup_action_count) =
        c_array(&arena, &restored.cleanup_actions, |it: &CleanupAction| btl_cleanup_action {
            name: c_string(&arena, &it.name),
            text: c_string(&arena, &it.to_string()),
        });
    let view = btl_report {
        restarted: restored.restarted,
        hurried_cleanups: restored.hurried_cleanups,
        dropped_variables: c_strings(&arena, &restored.dropped_variables),
        dropped_locals: c_strings(&arena, &restored.dropped_locals),
        dropped_cooldowns: c_strings(&arena, &restored.dropped_cooldowns),
        dropped_memories: c_strings(&arena, &restored.dropped_memories),
        dropped_events: c_strings(&arena, &restored.dropped_events),
        dropped_actions,
        dropped_action_count,
        cleanup_actions,
        cleanup_action_count,
        skipped_assignments: c_strings(&arena, &restored.skipped_assignments),
        lost_cleanups: restored.lost_cleanups,
    };
    Owned { view, arena, more: (restored.cleanup_actions.clone(), RefCell::default()) }
}

/// Reads one argument of one of the report's cleanup actions, each counted from 0. The value lasts as long as the report.
///
/// It answers `BTL_FAILURE` if the argument is not known, or is not of that type.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_cleanup_argument(
    report: *const btl_report,
    action: usize,
    argument: usize,
    r#type: btl_type,
    value: *mut btl_value,
) -> btl_status {
    guard(BTL_ERROR, || {
        // SAFETY: The contract asks this of the argument.
        let Owned { arena, more: (actions, held), .. } = unsafe { borrow(report.cast::<OwnedReport>()) }?;
        let action = actions
            .get(action)
            .ok_or_else(|| Error::misuse(format!("there is no cleanup action {action}")))?;
        let ty = Type::of_values(r#type)?;
        let Some(plain) = action.untyped_argument(argument, &ty.leaf) else { return Ok(BTL_FAILURE) };
        let found = btl_value::of(plain, ty, arena, &mut held.borrow_mut());
        // SAFETY: The contract asks this of the argument.
        unsafe { write(value, found, "`value`") }.map(|()| BTL_SUCCESS)
    })
}

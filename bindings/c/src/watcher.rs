//! Tells when to reload.

use std::ffi::c_char;

use btlang::Watcher;

use crate::error::{BTL_SYSTEM, Error, attempt, guard};
use crate::foreign::text;
use crate::handle::{borrow_mut, give};
use crate::ticking::{BTL_ERROR, btl_status};

/// Watches files for changes, for hot reload.
pub struct btl_watcher(Watcher);

#[unsafe(no_mangle)]
pub extern "C" fn btl_watcher_new() -> *mut btl_watcher {
    give(|| {
        Watcher::new()
            .map(btl_watcher)
            .map_err(|it| Error::new(BTL_SYSTEM, format!("cannot watch files: {it}")))
    })
}

/// Watches this too. A file need not exist yet. A folder stands for every `.bt` file in and below it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_watcher_watch(watcher: *mut btl_watcher, path: *const c_char) -> bool {
    attempt(|| {
        // SAFETY: The contract asks this of the arguments.
        let (watcher, path) = unsafe { (borrow_mut(watcher)?, text(path, "`path`")?) };
        watcher
            .0
            .watch([path])
            .map_err(|error| Error::new(BTL_SYSTEM, format!("cannot watch {path:?}: {error}")))
    })
}

/// `BTL_SUCCESS` if a watched file has been saved, made or removed since this last said so. It never waits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_watcher_take_change(watcher: *mut btl_watcher) -> btl_status {
    // SAFETY: The contract asks this of the argument.
    guard(BTL_ERROR, || Ok(unsafe { borrow_mut(watcher) }?.0.take_change().into()))
}

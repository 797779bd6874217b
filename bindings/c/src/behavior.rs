//! Linked entries.

use std::ffi::c_char;
use std::sync::Arc;

use btlang::__private::untyped::{UntypedSender, UntypedVariable};
use btlang::Behavior;

use crate::access::Cache;
use crate::foreign::text;
use crate::handle::{borrow, give};
use crate::host::btl_host;
use crate::program::btl_program;
use crate::ticking::Game;

/// One entry tree, linked to a host. It never changes, and serves any number of agents on any threads.
pub struct btl_behavior(pub Arc<Linked>);

pub struct Linked {
    pub behavior: Arc<Behavior<Game>>,
    pub variables: Cache<UntypedVariable>,
    pub events: Cache<UntypedSender>,
}

/// Compiles the tree named `entry`. The error has a diagnostic for each leaf that the host lacks or types differently.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_link(
    host: *const btl_host,
    program: *const btl_program,
    entry: *const c_char,
) -> *mut btl_behavior {
    give(|| {
        // SAFETY: The contract asks this of the arguments.
        let (host, program, entry) = unsafe { (borrow(host)?, borrow(program)?, text(entry, "`entry`")?) };
        let behavior = Arc::new(host.0.link(&program.program, entry)?);
        Ok(btl_behavior(Arc::new(Linked { behavior, variables: Cache::new(), events: Cache::new() })))
    })
}

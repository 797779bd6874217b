//! Puts off Ctrl-C and its like while something must not be left half done.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

use signal_hook::{consts, flag, low_level};

/// They stay for good, since removing a handler would not bring the default back.
static HANDLERS: LazyLock<io::Result<Handlers>> = LazyLock::new(Handlers::install);

struct Handlers {
    may_end: Arc<AtomicBool>,
    /// The number of the signal that asked the process to end, or 0.
    pending: Arc<AtomicUsize>,
}

impl Handlers {
    fn install() -> io::Result<Handlers> {
        let handlers = Handlers { may_end: Arc::new(AtomicBool::new(true)), pending: Arc::default() };
        let hangup = [
            #[cfg(unix)]
            consts::SIGHUP,
        ];
        for &number in consts::TERM_SIGNALS.iter().chain(&hangup) {
            flag::register_usize(number, handlers.pending.clone(), number as usize)?;
            flag::register_conditional_default(number, handlers.may_end.clone())?;
        }
        // A write past `ulimit -f` then fails as on a full disk, instead of killing the process.
        #[cfg(unix)]
        flag::register(consts::SIGXFSZ, Arc::default())?;
        Ok(handlers)
    }
}

/// A signal that comes while this lives ends the process when it is dropped, unless it lives within another.
pub struct Postponed {
    handlers: &'static Handlers,
    is_outermost: bool,
}

impl Postponed {
    pub fn new() -> io::Result<Postponed> {
        let handlers = HANDLERS.as_ref().map_err(io::Error::other)?;
        Ok(Postponed { handlers, is_outermost: handlers.may_end.swap(false, SeqCst) })
    }

    pub fn has_come(&self) -> bool {
        self.handlers.pending.load(SeqCst) != 0
    }
}

impl Drop for Postponed {
    fn drop(&mut self) {
        if !self.is_outermost {
            return;
        }
        self.handlers.may_end.store(true, SeqCst);
        // By the signal itself, so that the parent learns of it.
        if self.has_come() {
            _ = low_level::emulate_default_handler(self.handlers.pending.load(SeqCst) as i32);
        }
    }
}

//! Errors, each thread's last one, and the guard that no panic gets past.

use std::cell::RefCell;
use std::ffi::{c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};

use btlang::Diagnostics;
use bumpalo::Bump;

use crate::diagnostics::{self, btl_diagnostics};
use crate::foreign::{UserData, btl_free_data};
use crate::results::c_string;

pub type btl_error_code = i32;
/// A handle is null or of another kind, or an argument is not what the function takes.
pub const BTL_MISUSE: btl_error_code = 1;
/// A program has mistakes, or does not match the host. The error has diagnostics.
pub const BTL_MISTAKES: btl_error_code = 2;
/// A leaf has called `btl_break`, or has given what its type has no place for. The call ran to its end.
pub const BTL_LEAF_BROKE: btl_error_code = 3;
/// The agent or its crowd is in the middle of another call, as it is while its leaves run.
pub const BTL_BUSY: btl_error_code = 4;
/// The bytes are no save that this behavior can restore.
pub const BTL_BAD_SAVE: btl_error_code = 5;
/// The system has refused something, such as a file.
pub const BTL_SYSTEM: btl_error_code = 6;
/// A fault in this library. Free the agent or crowd that the call was given.
pub const BTL_INTERNAL: btl_error_code = 7;

#[repr(C)]
pub struct btl_error {
    pub code: btl_error_code,
    /// For people to read. It includes the diagnostics.
    pub message: *const c_char,
    pub diagnostics: btl_diagnostics,
    /// These two were given to `btl_break`. The second tells whose the payload is: do not call it.
    pub payload: *mut c_void,
    pub free_payload: btl_free_data,
}

pub type Result<T> = std::result::Result<T, Error>;

/// Boxed, so that a `Result` fits in registers.
pub struct Error(Box<Details>);

struct Details {
    code: btl_error_code,
    message: String,
    diagnostics: Diagnostics,
    payload: UserData,
}

impl Error {
    #[cold]
    pub fn new(code: btl_error_code, message: impl ToString) -> Error {
        let (diagnostics, payload) = Default::default();
        Error(Box::new(Details { code, message: message.to_string(), diagnostics, payload }))
    }

    #[cold]
    pub fn misuse(message: impl ToString) -> Error {
        Error::new(BTL_MISUSE, message)
    }

    pub fn with_payload(mut self, payload: UserData) -> Error {
        self.0.payload = payload;
        self
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Puts the name of a leaf, a variable or an event in front.
    #[cold]
    pub fn about(mut self, name: &str) -> Error {
        self.0.message = format!("`{name}`: {}", self.0.message);
        self
    }

    /// For what a leaf has given.
    #[cold]
    pub fn of_leaf(mut self, name: &str) -> Error {
        (self.0.code, self.0.message) =
            (BTL_LEAF_BROKE, format!("the leaf `{name}` broke: {}", self.0.message));
        self
    }
}

impl From<Diagnostics> for Error {
    fn from(diagnostics: Diagnostics) -> Error {
        let mut error = Error::new(BTL_MISTAKES, &diagnostics);
        error.0.diagnostics = diagnostics;
        error
    }
}

struct LastError {
    view: btl_error,
    _arena: Bump,
    _payload: UserData,
}

thread_local! {
    static LAST: RefCell<Option<LastError>> = const { RefCell::new(None) };
}

#[cold]
fn replace_last(last: Option<LastError>) {
    // The old one is dropped outside the borrow, since that calls the host. A thread that is ending keeps none.
    _ = LAST.try_with(|cell| cell.replace(last));
}

#[cold]
fn keep(Error(details): Error) {
    let (Details { code, message, diagnostics, payload }, arena) = (*details, Bump::new());
    let view = btl_error {
        code,
        message: c_string(&arena, &message),
        diagnostics: diagnostics::view(&arena, &diagnostics),
        payload: payload.pointer(),
        free_payload: payload.free,
    };
    replace_last(Some(LastError { view, _arena: arena, _payload: payload }));
}

/// The body of every function. After an error or a panic, it keeps that for `btl_last_error`, and gives `failed`.
#[inline(always)]
pub fn guard<T>(failed: T, work: impl FnOnce() -> Result<T>) -> T {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(value)) => return value,
        Ok(Err(error)) => keep(error),
        Err(panic) => {
            let said = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
            keep(Error::new(BTL_INTERNAL, format!("a fault in btlang: {}", said.unwrap_or("a panic"))));
        }
    }
    failed
}

/// For a function that only says whether it has worked.
#[inline(always)]
pub fn attempt(work: impl FnOnce() -> Result<()>) -> bool {
    guard(false, || work().map(|()| true))
}

/// Why the last call that failed on this thread did so, or null. It lasts until another fails, or until `btl_clear_error`.
#[unsafe(no_mangle)]
pub extern "C" fn btl_last_error() -> *const btl_error {
    let view = |last: &RefCell<Option<LastError>>| last.borrow().as_ref().map(|it| &raw const it.view);
    LAST.try_with(view).ok().flatten().unwrap_or_default()
}

/// Forgets this thread's last error, and frees its payload.
#[unsafe(no_mangle)]
pub extern "C" fn btl_clear_error() {
    replace_last(None);
}

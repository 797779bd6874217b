//! Whatever the library gives out has a tag in front of it, which tells its kind.

use std::ffi::c_void;

use crate::agent::{self, btl_agent};
use crate::error::{Error, Result, attempt, guard};
use crate::results::{Owned, btl_bytes, btl_sink};
use crate::{behavior, crowd, host, loader, program, report, table, trace, value, watcher};

/// The tags count from here, so that other memory is unlikely to hold one.
const FIRST_TAG: u64 = 0x6274_6c61_6e67_0000;

pub trait Kind: Sized {
    const TAG: u64;
    const NAME: &str;
}

#[repr(C)]
pub struct Tagged<T> {
    tag: u64,
    value: T,
}

impl<T: Kind> Tagged<T> {
    pub fn new(value: T) -> Tagged<T> {
        const { assert!(std::mem::offset_of!(Tagged<T>, value) == size_of::<u64>()) };
        Tagged { tag: T::TAG, value }
    }

    /// It is taken from the whole, so that it may reach the tag.
    pub fn handle(whole: *mut Tagged<T>) -> *mut T {
        whole.cast::<u64>().wrapping_add(1).cast()
    }

    pub fn into_value(self) -> T {
        self.value
    }
}

macro_rules! kinds {
    ($($number:literal $name:literal $ty:ty => $free:expr;)+) => {
        $(impl Kind for $ty {
            const TAG: u64 = FIRST_TAG + $number;
            const NAME: &str = $name;
        })+

        fn name_of(tag: u64) -> Option<&'static str> {
            match tag.wrapping_sub(FIRST_TAG) {
                $($number => Some($name),)+
                _ => None,
            }
        }

        /// The handle must have this tag, and must not be used again.
        unsafe fn free_by_tag(tag: u64, handle: *mut c_void) -> Result<()> {
            match tag.wrapping_sub(FIRST_TAG) {
                $($number => {
                    let free: unsafe fn(*mut $ty) -> Result<()> = $free;
                    // SAFETY: The tag tells its type.
                    unsafe { free(handle.cast()) }
                })+
                _ => Err(Error::misuse("`btl_free` was given something that is no handle")),
            }
        }
    };
}

kinds! {
    1 "btl_loader" loader::btl_loader => free;
    2 "btl_program" program::btl_program => free;
    3 "btl_host" host::btl_host => free;
    4 "btl_behavior" behavior::btl_behavior => free;
    5 "btl_agent" btl_agent => agent::free_when_idle;
    6 "btl_crowd" crowd::btl_crowd => free;
    7 "btl_table" table::btl_table => free;
    8 "btl_watcher" watcher::btl_watcher => free;
    9 "btl_bytes" Owned<btl_bytes> => free;
    10 "btl_value" Owned<value::btl_value, value::Held> => free;
    11 "btl_report" report::OwnedReport => free;
    12 "btl_paths" Owned<trace::btl_paths> => free;
    13 "btl_sink" btl_sink => |_| Err(Error::misuse("a `btl_sink` is only lent, so it cannot be freed"));
}

/// The body of a function that makes a handle. It gives null after an error.
pub fn give<T: Kind>(make: impl FnOnce() -> Result<T>) -> *mut T {
    guard(std::ptr::null_mut(), || Ok(new(make()?)))
}

pub fn new<T: Kind>(value: T) -> *mut T {
    Tagged::handle(Box::into_raw(Box::new(Tagged::new(value))))
}

/// It must be from `new`, and must not be used again.
pub unsafe fn free<T: Kind>(handle: *mut T) -> Result<()> {
    // SAFETY: `new` made it from a box that begins with the tag.
    let mut whole = unsafe { Box::from_raw(handle.cast::<u64>().sub(1).cast::<Tagged<T>>()) };
    // SAFETY: It is a field of a live box. The write is volatile so that it stays, and a later use is apt to be noticed.
    unsafe { (&raw mut whole.tag).write_volatile(0) };
    Ok(())
}

/// The pointer must be a live handle, of any kind.
#[inline(always)]
unsafe fn tag_of<T>(handle: *const T) -> u64 {
    // SAFETY: Every handle comes from `Tagged::handle`.
    unsafe { handle.cast::<u64>().sub(1).read_unaligned() }
}

/// The pointer must be null, or a live handle of any kind that nobody changes meanwhile.
#[inline(always)]
pub unsafe fn borrow<'a, T: Kind>(handle: *const T) -> Result<&'a T> {
    if handle.is_null() {
        return Err(null(T::NAME));
    }
    // SAFETY: It is not null, so it is a live handle.
    match unsafe { tag_of(handle) } {
        // SAFETY: The tag tells its type.
        tag if tag == T::TAG => Ok(unsafe { &*handle }),
        tag => Err(mismatch(T::NAME, tag)),
    }
}

/// As `borrow`, and nobody else may use it meanwhile.
pub unsafe fn borrow_mut<'a, T: Kind>(handle: *mut T) -> Result<&'a mut T> {
    // SAFETY: The caller asks no less, and `borrow` has checked the type.
    unsafe { borrow(handle).map(|_| &mut *handle) }
}

#[cold]
fn null(wanted: &str) -> Error {
    Error::misuse(format!("the `{wanted}` is null"))
}

#[cold]
fn mismatch(wanted: &str, tag: u64) -> Error {
    let given = name_of(tag).map_or("something that is no handle".into(), |name| format!("a `{name}`"));
    Error::misuse(format!("a `{wanted}` is wanted, but {given} was given"))
}

/// Frees any handle or result, in any order: each keeps what it needs of the others. Null is left alone.
///
/// An agent that is freed is not halted. If a leaf frees one that is being ticked, that happens when the tick ends,
/// and its leaves may be called with its context until then.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_free(handle: *const c_void) -> bool {
    // SAFETY: By the contract it is a live handle, and is not used again.
    handle.is_null() || attempt(|| unsafe { free_by_tag(tag_of(handle), handle.cast_mut()) })
}

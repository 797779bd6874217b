//! The host's own pointers: to its data, its strings and its arrays.

use std::ffi::{CStr, c_char, c_void};

use crate::error::{Error, Result};

/// Frees what you have given the library to keep. It may be null.
pub type btl_free_data = Option<unsafe extern "C" fn(data: *mut c_void)>;

/// One that the library only hands back to the host.
#[derive(Clone, Copy, Default)]
pub struct Pointer(pub *mut c_void);

// SAFETY: It is never followed here. The contract tells the host on which threads it gets it back.
unsafe impl Send for Pointer {}
// SAFETY: As for `Send`.
unsafe impl Sync for Pointer {}

/// What the host has given the library to keep, and to free when it is done with it.
#[derive(Default)]
pub struct UserData {
    pointer: Pointer,
    pub free: btl_free_data,
}

impl UserData {
    /// `free` must take `pointer`, once.
    pub unsafe fn new(pointer: *mut c_void, free: btl_free_data) -> UserData {
        UserData { pointer: Pointer(pointer), free }
    }

    #[inline]
    pub fn pointer(&self) -> *mut c_void {
        self.pointer.0
    }
}

impl Drop for UserData {
    fn drop(&mut self) {
        if let Some(free) = self.free {
            // SAFETY: `new` asks for this, and nothing is dropped twice.
            unsafe { free(self.pointer.0) }
        }
    }
}

/// The pointer must be null, or lead to a string that ends with a zero and outlives the result.
pub unsafe fn text<'a>(pointer: *const c_char, what: &str) -> Result<&'a str> {
    if pointer.is_null() {
        return Err(Error::misuse(format!("{what} is null")));
    }
    // SAFETY: It is not null, and the caller vouches for the rest.
    utf8(unsafe { CStr::from_ptr(pointer) }.to_bytes(), what)
}

pub fn utf8<'a>(bytes: &'a [u8], what: &str) -> Result<&'a str> {
    str::from_utf8(bytes).map_err(|error| Error::misuse(format!("{what} is not UTF-8: {error}")))
}

/// The pointer must be null, or lead to so many items, which outlive the result.
pub unsafe fn slice<'a, T>(pointer: *const T, count: usize, what: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    if pointer.is_null() {
        return Err(Error::misuse(format!("{what} is null")));
    }
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(Error::misuse(format!("{what} cannot have {count} items")));
    }
    // SAFETY: It is not null or too long, and the caller vouches for the rest.
    Ok(unsafe { std::slice::from_raw_parts(pointer, count) })
}

/// As `slice`, of what `text` takes.
pub unsafe fn texts(pointer: *const *const c_char, count: usize, what: &str) -> Result<Vec<String>> {
    // SAFETY: The caller vouches for the array and for each string.
    unsafe { slice(pointer, count, what)?.iter().map(|&one| Ok(text(one, what)?.to_owned())).collect() }
}

/// Writes a result. The pointer must be null, or lead to room for a `T`.
pub unsafe fn write<T>(pointer: *mut T, value: T, what: &str) -> Result<()> {
    if pointer.is_null() {
        return Err(Error::misuse(format!("{what} is null")));
    }
    // SAFETY: It is not null, and the caller vouches for the rest.
    unsafe { pointer.write(value) };
    Ok(())
}

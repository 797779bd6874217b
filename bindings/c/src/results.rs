//! What the library gives out for C to read, and what it takes in as bytes.

use std::ffi::{c_char, c_void};

use bumpalo::Bump;

use crate::error::{Result, attempt};
use crate::foreign::slice;
use crate::handle::{self, Kind, Tagged, borrow_mut};

/// Bytes or text, with a zero after them that `size` does not count.
#[repr(C)]
pub struct btl_bytes {
    pub data: *const c_char,
    pub size: usize,
}

#[repr(C)]
pub struct btl_strings {
    pub items: *const *const c_char,
    pub count: usize,
}

/// A view that C reads, first, and then what it points into.
#[repr(C)]
pub struct Owned<V, More = ()> {
    pub view: V,
    pub arena: Bump,
    pub more: More,
}

impl<V> Owned<V> {
    pub fn new(view: impl FnOnce(&Bump) -> V) -> Owned<V> {
        let arena = Bump::new();
        Owned { view: view(&arena), arena, more: () }
    }
}

/// The body of a function that gives a view, which is its own handle.
pub fn give_view<V, More>(make: impl FnOnce() -> Result<Owned<V, More>>) -> *const V
where
    Owned<V, More>: Kind,
{
    handle::give(make).cast()
}

pub fn owned_bytes(bytes: &[u8]) -> Owned<btl_bytes> {
    Owned::new(|arena| c_bytes(arena, bytes))
}

/// It is aligned for any number, so that the host may read it as a struct.
pub fn c_bytes(arena: &Bump, bytes: &[u8]) -> btl_bytes {
    let words = arena.alloc_slice_fill_copy(bytes.len() / 8 + 1, 0_u64);
    let copy: &mut [u8] = btlang::bytemuck::cast_slice_mut(words);
    copy[..bytes.len()].copy_from_slice(bytes);
    btl_bytes { data: copy.as_ptr().cast(), size: bytes.len() }
}

pub fn c_string(arena: &Bump, text: &str) -> *const c_char {
    c_bytes(arena, text.as_bytes()).data
}

pub fn c_strings(arena: &Bump, texts: impl IntoIterator<Item: AsRef<str>>) -> btl_strings {
    let (items, count) = c_array(arena, texts, |text| c_string(arena, text.as_ref()));
    btl_strings { items, count }
}

pub fn c_array<T, V>(
    arena: &Bump,
    items: impl IntoIterator<Item = T>,
    view: impl FnMut(T) -> V,
) -> (*const V, usize) {
    let views = arena.alloc_slice_fill_iter(Vec::from_iter(items.into_iter().map(view)));
    (views.as_ptr(), views.len())
}

/// Takes the bytes that one of your functions gives, with `btl_write`.
pub struct btl_sink(Vec<u8>);

/// What `fill` answers, and what it has written.
pub fn with_sink<T>(fill: impl FnOnce(*mut btl_sink) -> T) -> (T, Vec<u8>) {
    let mut sink = Tagged::new(btl_sink(Vec::new()));
    let answer = fill(Tagged::handle(&raw mut sink));
    (answer, sink.into_value().0)
}

/// Adds a copy of these bytes to the sink.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_write(sink: *mut btl_sink, data: *const c_void, size: usize) -> bool {
    attempt(|| {
        // SAFETY: The contract asks this of the arguments.
        let (sink, bytes) = unsafe { (borrow_mut(sink)?, slice(data.cast(), size, "`data`")?) };
        sink.0.extend_from_slice(bytes);
        Ok(())
    })
}

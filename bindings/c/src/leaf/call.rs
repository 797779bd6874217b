//! What a leaf is given, and what it can do with that.

use std::alloc::Layout;
use std::ffi::{c_char, c_void};
use std::ptr::null_mut;
use std::sync::Arc;

use super::Leaf;
use super::frame::Lease;
use crate::error::{BTL_SYSTEM, Error, Result, attempt, guard};
use crate::foreign::{UserData, btl_free_data, text};
use crate::ticking::{Me, World};
use crate::types::{BTL_NO_TYPE, Type};
use crate::value::btl_value;

/// One call of a leaf. It and all that it points to last until the leaf returns.
#[repr(C)]
pub struct btl_call {
    /// The leaf's.
    pub data: *mut c_void,
    /// The agent's.
    pub context: *mut c_void,
    /// What a crowd shares, or what a tick was given as that.
    pub world: *const c_void,
    /// One for each parameter.
    pub arguments: *const btl_value,
    /// An action's. A number or a struct is zeros at the start, is aligned to 8 bytes, and is written in place.
    /// An object is null until `btl_set` has given one.
    pub state: *mut c_void,
    /// The library's own.
    pub _links: *mut c_void,
    /// The library's own.
    pub _place: u16,
    /// The library's own.
    pub _has_broken: bool,
    /// The library's own.
    pub _is_used: bool,
    /// Whether this call starts an action, rather than resumes or halts it.
    pub is_starting: bool,
}

/// What the functions here need of a call, or of all calls of a batch.
pub struct Links<'a> {
    pub leaf: &'a Arc<Leaf>,
    pub world: &'a World,
    pub lease: Lease,
}

impl<'a> Links<'a> {
    #[inline(always)]
    pub fn new(leaf: &'a Arc<Leaf>, world: &'a World) -> Links<'a> {
        Links { leaf, world, lease: Lease::default() }
    }
}

impl btl_call {
    #[inline(always)]
    pub fn new(data: *mut c_void, me: &Me, arguments: *const btl_value, links: *mut Links) -> btl_call {
        btl_call {
            data,
            context: me.own.0,
            world: me.world.pointer.0,
            arguments,
            state: null_mut(),
            _links: links.cast(),
            _place: 0,
            _has_broken: false,
            _is_used: false,
            is_starting: false,
        }
    }
}

/// The pointer must be null, or to a call that is under way on this thread.
unsafe fn open<'a>(call: *mut btl_call) -> Result<(&'a mut btl_call, &'a mut Links<'a>)> {
    // SAFETY: The caller vouches for it. Whoever made the call leaves its links alone until the leaf returns.
    unsafe {
        let call = call.as_mut().ok_or_else(|| Error::misuse("the `btl_call` is null"))?;
        let links =
            call._links.cast::<Links>().as_mut().ok_or_else(|| Error::misuse("that is no call of a leaf"))?;
        call._is_used = true;
        Ok((call, links))
    }
}

/// Runs `work`, whose error breaks the leaf. The call must be what `open` takes.
unsafe fn within<T>(call: *mut btl_call, work: impl FnOnce(&mut Lease) -> Result<T>) -> Result<T> {
    // SAFETY: The caller vouches for it.
    let (call, links) = unsafe { open(call) }?;
    work(&mut links.lease).inspect_err(|error| {
        call._has_broken = true;
        links.leaf.blame(links.world, Error::misuse(error.message()));
    })
}

/// The value must be what its type says.
unsafe fn copy(value: btl_value, lease: &mut Lease) -> Result<btl_value> {
    if value.r#type == BTL_NO_TYPE {
        return Ok(btl_value::NONE);
    }
    let ty = Type::of_values(value.r#type)?;
    // SAFETY: The caller vouches for it, and `Lease::value` copies what is borrowed.
    let plain = unsafe { value.to_plain(ty, lease.held()) }?;
    Ok(lease.value(plain, ty))
}

/// For `btl_set`: the action's state, if that is an object.
pub const BTL_STATE: usize = 32;

/// Writes an action's `out` parameter, by its place from 0. The value is copied at once, and is written when the leaf returns.
///
/// If it cannot be, the action is halted should it answer running, and fails. After an error in the next two functions, the leaf has broken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_set(call: *mut btl_call, parameter: usize, value: btl_value) -> bool {
    // SAFETY: The contract asks this of the arguments.
    attempt(|| unsafe {
        let (call, links) = open(call)?;
        let copied = copy(value, &mut links.lease);
        // No parameter has the last place, so that write is refused.
        let (parameter, value) = copied.as_ref().map_or((usize::MAX, btl_value::NONE), |&it| (parameter, it));
        links.lease.frame().writes.push((call._place.into(), parameter, value));
        copied.map(drop).inspect_err(|error| links.leaf.blame(links.world, Error::misuse(error.message())))
    })
}

/// A copy that outlasts the leaf's return. A result needs one if it points to a string, a struct or an object that does not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_keep(call: *mut btl_call, value: btl_value) -> btl_value {
    // SAFETY: The contract asks this of the arguments.
    guard(btl_value::NONE, || unsafe { within(call, |lease| copy(value, lease)) })
}

/// Memory that outlasts the leaf's return, and is then reused. It is aligned to 16 bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_allocate(call: *mut btl_call, size: usize) -> *mut c_void {
    let allocate = |lease: &mut Lease| {
        let layout = Layout::from_size_align(size, 16).ok();
        let memory = layout.and_then(|layout| lease.frame().arena.try_alloc_layout(layout).ok());
        Ok(memory
            .ok_or_else(|| Error::new(BTL_SYSTEM, format!("there is no room for {size} bytes")))?
            .as_ptr()
            .cast())
    };
    // SAFETY: The contract asks this of the argument.
    guard(null_mut(), || unsafe { within(call, allocate) })
}

/// Says that the leaf has broken, as by an exception. Whatever it returns, an action fails and an input has no value.
///
/// The tick goes on to its end and then gives `BTL_ERROR`, with the first such message and payload. The agent stays usable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_break(
    call: *mut btl_call,
    message: *const c_char,
    payload: *mut c_void,
    free_payload: btl_free_data,
) -> bool {
    attempt(|| {
        // SAFETY: The contract asks this of the arguments.
        let (payload, (call, links), message) =
            unsafe { (UserData::new(payload, free_payload), open(call)?, text(message, "`message`")) };
        call._has_broken = true;
        links
            .leaf
            .blame(links.world, Error::misuse(message.unwrap_or("no reason is given")).with_payload(payload));
        Ok(())
    })
}

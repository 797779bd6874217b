//! The host's objects, which agents hold by reference.

use std::ffi::{c_char, c_void};
use std::sync::Arc;

use btlang::__private::untyped::{Object, ObjectType, Shared};

use crate::error::{Error, Result};
use crate::foreign::Pointer;
use crate::results::{btl_sink, c_bytes, with_sink};

/// What the library can do with objects of one type. Each function is given `data` first, and any may be null.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct btl_object_type {
    pub name: *const c_char,
    /// Takes a reference, and gives the pointer under which the library keeps it: usually the same. Without this
    /// and `release`, an object must outlive every agent that may hold it.
    pub retain: Option<unsafe extern "C" fn(data: *mut c_void, object: *mut c_void) -> *mut c_void>,
    /// Gives up a reference from `retain`, `restore` or `copy`.
    pub release: Option<unsafe extern "C" fn(data: *mut c_void, object: *mut c_void)>,
    /// The address by which a tree's `==` knows it, if that is not its pointer.
    pub identify: Option<unsafe extern "C" fn(data: *mut c_void, object: *mut c_void) -> *const c_void>,
    /// Writes its bytes for a save, and says whether it has. What holds an object that is not saved is reported as dropped.
    pub save:
        Option<unsafe extern "C" fn(data: *mut c_void, object: *mut c_void, sink: *mut btl_sink) -> bool>,
    /// A new reference to the object that had those bytes, or null. They may be old, damaged or forged.
    pub restore:
        Option<unsafe extern "C" fn(data: *mut c_void, bytes: *const c_void, size: usize) -> *mut c_void>,
    /// Writes what traces call it, and says whether it has.
    pub show:
        Option<unsafe extern "C" fn(data: *mut c_void, object: *mut c_void, sink: *mut btl_sink) -> bool>,
    /// A new reference to a copy, or null. `btl_clone` and `btl_roll_back` ask for one of an action's state, and otherwise share that.
    pub copy: Option<unsafe extern "C" fn(data: *mut c_void, object: *mut c_void) -> *mut c_void>,
    pub data: *mut c_void,
}

pub struct Functions {
    host: &'static Definition,
}

/// Its address tells one type from another.
struct Definition(btl_object_type);

// SAFETY: The name is not read again, and the contract tells the host that its functions are called on any thread.
unsafe impl Sync for Definition {}

/// One reference to one of the host's objects.
pub struct Foreign {
    pub pointer: Pointer,
    identity: usize,
    ty: &'static Definition,
}

impl Shared for Foreign {
    fn identity(&self) -> [usize; 2] {
        [self.identity, std::ptr::from_ref(self.ty).addr()]
    }
}

impl Drop for Foreign {
    fn drop(&mut self) {
        if let Some(release) = self.ty.0.release {
            // SAFETY: This is the one reference that it owns.
            unsafe { release(self.ty.0.data, self.pointer.0) }
        }
    }
}

pub fn pointer_of(object: &Object) -> *mut c_void {
    object.downcast_ref::<Foreign>().expect("only this library's hosts give it objects").pointer.0
}

impl Functions {
    /// They must do what their comments say, for as long as the process lasts.
    pub unsafe fn new(definition: &btl_object_type) -> Result<Arc<Functions>> {
        if definition.retain.is_some() != definition.release.is_some() {
            return Err(Error::misuse("an object's type needs both `retain` and `release`, or neither"));
        }
        Ok(Arc::new(Functions { host: Box::leak(Box::new(Definition(*definition))) }))
    }

    /// The pointer must be to a live object of this type.
    pub unsafe fn retain(&self, object: *mut c_void) -> Result<Object> {
        let ty = &self.host.0;
        // SAFETY: The caller vouches for the object, and `retain` gives a reference that is ours.
        let kept = unsafe { self.adopt(ty.retain.map_or(object, |retain| retain(ty.data, object))) };
        kept.ok_or_else(|| Error::misuse("`retain` has given null"))
    }

    /// The pointer must be null, or a reference to an object of this type that the caller owns.
    unsafe fn adopt(&self, pointer: *mut c_void) -> Option<Object> {
        let ty = &self.host.0;
        if pointer.is_null() {
            return None;
        }
        // SAFETY: The caller vouches for the object.
        let identity =
            ty.identify.map_or(pointer.cast_const(), |identify| unsafe { identify(ty.data, pointer) });
        Some(Arc::new(Foreign { pointer: Pointer(pointer), identity: identity.addr(), ty: self.host }))
    }

    /// Nothing for an object of another type.
    fn own(&self, object: &Object) -> Option<*mut c_void> {
        Some(object.downcast_ref::<Foreign>().filter(|it| std::ptr::eq(it.ty, self.host))?.pointer.0)
    }

    fn written_by(
        &self,
        write: Option<unsafe extern "C" fn(*mut c_void, *mut c_void, *mut btl_sink) -> bool>,
        object: &Object,
    ) -> Option<Vec<u8>> {
        let (write, object) = (write?, self.own(object)?);
        // SAFETY: It is one of this type's functions, and the object is live and of this type.
        let (is_written, bytes) = with_sink(|sink| unsafe { write(self.host.0.data, object, sink) });
        is_written.then_some(bytes)
    }
}

impl ObjectType for Functions {
    fn is_type_of(&self, object: &Object) -> bool {
        self.own(object).is_some()
    }

    fn save(&self, object: &Object) -> Option<Vec<u8>> {
        self.written_by(self.host.0.save, object)
    }

    fn restore(&self, bytes: &[u8]) -> Option<Object> {
        let arena = bumpalo::Bump::new();
        let (restore, aligned) = (self.host.0.restore?, c_bytes(&arena, bytes));
        // SAFETY: The bytes outlive the call, and `restore` gives a reference that is ours.
        unsafe { self.adopt(restore(self.host.0.data, aligned.data.cast(), aligned.size)) }
    }

    fn show(&self, object: &Object) -> Option<String> {
        Some(String::from_utf8_lossy(&self.written_by(self.host.0.show, object)?).into_owned())
    }

    fn copy(&self, object: &Object) -> Option<Object> {
        let (copy, object) = (self.host.0.copy?, self.own(object)?);
        // SAFETY: The object is live and of this type, and `copy` gives a reference that is ours.
        unsafe { self.adopt(copy(self.host.0.data, object)) }
    }
}

//! Values, as they cross.

use std::ffi::{c_char, c_void};

use btlang::__private::untyped::{HOST_VALUE_BYTES, LeafType, Object, Plain};
use bumpalo::Bump;

use crate::error::{Error, Result};
use crate::foreign::{slice, utf8};
use crate::object::pointer_of;
use crate::results::{Owned, c_bytes};
use crate::types::{
    BTL_BOOL_TYPE, BTL_DURATION_TYPE, BTL_FLOAT_TYPE, BTL_INT_TYPE, BTL_NO_TYPE, BTL_STRING_TYPE, Type,
    btl_type, family,
};

/// The member that counts is the one for the value's type.
#[repr(C)]
#[derive(Clone, Copy)]
pub union btl_content {
    /// 0 or 1.
    pub boolean: i64,
    pub integer: i64,
    pub real: f64,
    pub nanoseconds: i64,
    /// UTF-8. In what the library gives, a zero follows it.
    pub string: *const c_char,
    /// Its place among the members that the enum was defined with.
    pub member: i64,
    /// Of a struct, or null for `none`. What the library gives is aligned to 8 bytes.
    pub bytes: *const c_void,
    /// Null for `none`.
    pub object: *mut c_void,
}

/// A value of any `.bt` type but a list. It owns nothing. `btl_bool`, `btl_int` and the like make one.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct btl_value {
    pub r#type: btl_type,
    /// Of a string, in bytes. Leave it 0 in any other value that you make.
    pub size: u32,
    pub r#as: btl_content,
}

/// The objects that some values point to. Each of those has its place here, from 1, as its `size`.
pub type Held = Vec<Object>;

impl btl_value {
    pub const NONE: btl_value = btl_value::word(BTL_NO_TYPE, 0);

    #[inline(always)]
    const fn word(ty: btl_type, integer: i64) -> btl_value {
        btl_value { r#type: ty, size: 0, r#as: btl_content { integer } }
    }

    fn pointer(ty: btl_type, size: usize, bytes: *const c_void) -> btl_value {
        let mut value = btl_value { size: size as u32, ..btl_value::word(ty, 0) };
        value.r#as.bytes = bytes;
        value
    }

    /// Nothing if it would have to point to something.
    #[inline(always)]
    pub fn of_scalar(plain: &Plain, ty: &Type) -> Option<btl_value> {
        Some(match *plain {
            Plain::Bool(value) => btl_value::word(BTL_BOOL_TYPE, value.into()),
            Plain::Int(value) => btl_value::word(BTL_INT_TYPE, value),
            Plain::Float(value) => btl_value::word(BTL_FLOAT_TYPE, value.to_bits() as i64),
            Plain::Duration(value) => btl_value::word(BTL_DURATION_TYPE, value),
            Plain::Member(place) => btl_value::word(ty.id, place as i64),
            Plain::Host(None) => btl_value::word(ty.id, 0),
            Plain::Absent => btl_value::NONE,
            Plain::String(_) | Plain::Host(Some(_)) | Plain::Object(_) => return None,
        })
    }

    /// It points into `arena` or `held`.
    #[inline]
    pub fn of(plain: Plain, ty: &Type, arena: &Bump, held: &mut Held) -> btl_value {
        match plain {
            Plain::String(text) => {
                btl_value::pointer(BTL_STRING_TYPE, text.len(), c_bytes(arena, text.as_bytes()).data.cast())
            }
            Plain::Host(Some(bytes)) => btl_value::pointer(ty.id, 0, c_bytes(arena, &bytes).data.cast()),
            Plain::Object(object) => {
                let pointer = pointer_of(held.push_mut(object));
                btl_value::pointer(ty.id, held.len(), pointer)
            }
            scalar => btl_value::of_scalar(&scalar, ty).expect("the others are above"),
        }
    }

    pub fn owned(plain: Plain, ty: &Type) -> Owned<btl_value, Held> {
        let (arena, mut held) = (Bump::new(), Held::new());
        Owned { view: btl_value::of(plain, ty, &arena, &mut held), arena, more: held }
    }

    /// All 64 bits. The value must be of a type whose member is a number.
    #[inline(always)]
    pub unsafe fn bits(&self) -> i64 {
        // SAFETY: Each of those members fills the union.
        unsafe { self.r#as.integer }
    }

    /// As a value of `ty`, or [`Plain::Absent`] for no value. It must be what its type says, and outlive the result.
    #[inline(always)]
    pub unsafe fn to_plain<'a>(self, ty: &Type, held: &[Object]) -> Result<Plain<'a>> {
        if family(self.r#type) != family(ty.id) {
            return match (self.r#type, &ty.leaf) {
                (BTL_NO_TYPE, LeafType::Host { .. }) => Ok(Plain::Host(None)),
                (BTL_NO_TYPE, _) => Ok(Plain::Absent),
                (given, _) => Err(other_type(given, ty)),
            };
        }
        // SAFETY: Each arm reads the member for the value's type, which the caller vouches for.
        unsafe {
            Ok(match &ty.leaf {
                LeafType::Bool => Plain::Bool(self.bits() != 0),
                LeafType::Int { .. } => Plain::Int(self.bits()),
                LeafType::Float { .. } => Plain::Float(self.r#as.real),
                LeafType::Duration => Plain::Duration(self.bits()),
                LeafType::Enum { name, members } => match usize::try_from(self.bits()) {
                    Ok(place) if place < members.len() => Plain::Member(place),
                    _ => return Err(no_member(name, self.bits())),
                },
                LeafType::String | LeafType::Host { .. } => return self.follow(ty, held),
            })
        }
    }

    /// The rest of `to_plain`, for what is behind a pointer.
    unsafe fn follow<'a>(self, ty: &Type, held: &[Object]) -> Result<Plain<'a>> {
        // SAFETY: The value is of a type whose member is a pointer, and the caller vouches for what that leads to.
        unsafe {
            let pointer = self.r#as.object;
            let LeafType::Host { values, .. } = &ty.leaf else {
                let bytes = slice(pointer.cast(), self.size as usize, "a string")?;
                return Ok(Plain::String(utf8(bytes, "a string")?.into()));
            };
            if pointer.is_null() {
                return Ok(Plain::Host(None));
            }
            let Some(functions) = &ty.object else {
                let mut bytes = [0; HOST_VALUE_BYTES];
                bytes[..values.layout.bytes].copy_from_slice(slice(
                    pointer.cast(),
                    values.layout.bytes,
                    "a struct",
                )?);
                return Ok(Plain::Host(Some(bytes)));
            };
            match held.get((self.size as usize).wrapping_sub(1)).filter(|it| pointer_of(it) == pointer) {
                Some(known) => Ok(Plain::Object(known.clone())),
                None => functions.retain(pointer).map(Plain::Object),
            }
        }
    }
}

#[cold]
fn other_type(given: btl_type, wanted: &Type) -> Error {
    match Type::find(given).map(|given| (given.leaf.name(), wanted.leaf.name())) {
        Ok((given, wanted)) if given == wanted => {
            Error::misuse(format!("two types are defined as `{given}`"))
        }
        Ok((given, wanted)) => {
            Error::misuse(format!("a value is of type `{given}`, where `{wanted}` is wanted"))
        }
        Err(error) => error,
    }
}

#[cold]
fn no_member(name: &str, place: i64) -> Error {
    Error::misuse(format!("the enum `{name}` has no member at place {place}"))
}

/// Of a value that has its type's family, and yet does not fit.
#[cold]
pub fn misfit(ty: &Type) -> Error {
    Error::misuse(match &ty.leaf {
        LeafType::Int { name, .. } => format!("a value is missing, or does not fit `{name}`"),
        other => format!("a value of type `{}` is missing", other.name()),
    })
}

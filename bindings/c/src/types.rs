//! Types, by number. They last as long as the process, so that any value can name its own.

use std::ffi::{c_char, c_void};
use std::sync::{Arc, LazyLock, PoisonError, RwLock};

use btlang::__private::untyped::{HOST_VALUE_BYTES, HostValues, Layout, LeafType, Number, STATE_BYTES};

use crate::error::{Error, Result, guard};
use crate::foreign::{Pointer, text, texts};
use crate::object::{Functions, btl_object_type};
use crate::results::{btl_sink, with_sink};

/// One of the constants that end with `_TYPE`, or what a `btl_define_` function has given.
pub type btl_type = u32;
/// Of no value: an input's that has none, or an optional argument that is left out.
pub const BTL_NO_TYPE: btl_type = 0;
pub const BTL_BOOL_TYPE: btl_type = 1;
pub const BTL_INT_TYPE: btl_type = 2;
pub const BTL_FLOAT_TYPE: btl_type = 3;
pub const BTL_DURATION_TYPE: btl_type = 4;
pub const BTL_STRING_TYPE: btl_type = 5;
/// A `float` that the host holds in 32 bits, so that its `0.7f` equals a tree's `0.7`. It crosses as `BTL_FLOAT_TYPE` does.
pub const BTL_F32_TYPE: btl_type = 6;
/// This and the next are an `int` that must fit a narrower integer. They cross as `BTL_INT_TYPE` does.
pub const BTL_I8_TYPE: btl_type = 7;
pub const BTL_I16_TYPE: btl_type = 8;
pub const BTL_I32_TYPE: btl_type = 9;
pub const BTL_U8_TYPE: btl_type = 10;
pub const BTL_U16_TYPE: btl_type = 11;
pub const BTL_U32_TYPE: btl_type = 12;
pub const BTL_U64_TYPE: btl_type = 13;

pub struct Type {
    pub id: btl_type,
    /// A host type's accepts `none`.
    pub leaf: LeafType,
    /// If a struct can be made of it.
    number: Option<Number>,
    pub object: Option<Arc<Functions>>,
}

/// By number, from 1.
static TYPES: LazyLock<RwLock<Vec<&'static Type>>> = LazyLock::new(|| {
    let int = |name: &str, number: Number| {
        let (least, greatest) = number.range();
        (LeafType::Int { name: name.into(), least, greatest }, Some(number))
    };
    let built_in = |id| match id {
        BTL_BOOL_TYPE => (LeafType::Bool, None),
        BTL_INT_TYPE => int("int64_t", Number::Signed(8)),
        BTL_FLOAT_TYPE => (LeafType::Float { is_f32: false }, Some(Number::Float(8))),
        BTL_DURATION_TYPE => (LeafType::Duration, None),
        BTL_STRING_TYPE => (LeafType::String, None),
        BTL_F32_TYPE => (LeafType::Float { is_f32: true }, Some(Number::Float(4))),
        BTL_I8_TYPE => int("int8_t", Number::Signed(1)),
        BTL_I16_TYPE => int("int16_t", Number::Signed(2)),
        BTL_I32_TYPE => int("int32_t", Number::Signed(4)),
        BTL_U8_TYPE => int("uint8_t", Number::Unsigned(1)),
        BTL_U16_TYPE => int("uint16_t", Number::Unsigned(2)),
        BTL_U32_TYPE => int("uint32_t", Number::Unsigned(4)),
        BTL_U64_TYPE => int("uint64_t", Number::Unsigned(8)),
        _ => unreachable!("the others are the host's"),
    };
    let leak = |((leaf, number), id)| &*Box::leak(Box::new(Type { id, leaf, number, object: None }));
    RwLock::new((1..=BTL_U64_TYPE).map(|id| leak((built_in(id), id))).collect())
});

/// The type that its values cross as.
#[inline(always)]
pub fn family(id: btl_type) -> btl_type {
    match id {
        BTL_F32_TYPE => BTL_FLOAT_TYPE,
        BTL_I8_TYPE..=BTL_U64_TYPE => BTL_INT_TYPE,
        _ => id,
    }
}

impl Type {
    pub fn find(id: btl_type) -> Result<&'static Type> {
        let types = TYPES.read().unwrap_or_else(PoisonError::into_inner);
        let found = (id as usize).checked_sub(1).and_then(|index| types.get(index).copied());
        found.ok_or_else(|| Error::misuse(format!("{id} is no `btl_type` that a value can have")))
    }

    /// As `find`, for one that trees hold.
    pub fn of_values(id: btl_type) -> Result<&'static Type> {
        let ty = Type::find(id)?;
        match ty.layout() {
            Some(Layout { bytes, .. }) if bytes > HOST_VALUE_BYTES => Err(Error::misuse(format!(
                "`{}` has {bytes} bytes, and a tree's value at most {HOST_VALUE_BYTES}: make it an object",
                ty.leaf.name()
            ))),
            _ => Ok(ty),
        }
    }

    /// Of a number or a struct.
    pub fn layout(&self) -> Option<Layout> {
        match (&self.leaf, self.number) {
            (_, Some(number)) => Some(number.layout()),
            (LeafType::Host { values, .. }, _) if self.object.is_none() => Some(values.layout.clone()),
            _ => None,
        }
    }

    fn define(leaf: LeafType, object: Option<Arc<Functions>>) -> btl_type {
        let mut types = TYPES.write().unwrap_or_else(PoisonError::into_inner);
        let id = types.len() as btl_type + 1;
        types.push(Box::leak(Box::new(Type { id, leaf, number: None, object })));
        id
    }
}

/// Defines an `enum`. Its values are places in `members`, which pair with a tree's by name.
///
/// Define each type once: it is never freed. After an error, these functions give `BTL_NO_TYPE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_define_enum(
    name: *const c_char,
    members: *const *const c_char,
    count: usize,
) -> btl_type {
    guard(BTL_NO_TYPE, || {
        // SAFETY: The contract asks this of the arguments.
        let (name, members) = unsafe { (text(name, "`name`")?, texts(members, count, "a member")?) };
        if members.is_empty() {
            return Err(Error::misuse(format!("the enum `{name}` has no members")));
        }
        Ok(Type::define(LeafType::Enum { name: name.into(), members: members.into() }, None))
    })
}

/// Plain bytes with no padding and no pointers, which agents hold, compare and save as they are.
#[repr(C)]
pub struct btl_struct_type {
    pub name: *const c_char,
    /// At most 32 for a `type` of a tree. An action's state can be larger.
    pub size: usize,
    /// If it is made of numbers of one type, that. Traces then show them, and a save of other numbers is not misread.
    pub number: btl_type,
    /// The names of those numbers, if you like.
    pub fields: *const *const c_char,
    pub field_count: usize,
    /// Writes what traces call a value, and says whether it has. It may be null.
    pub show:
        Option<unsafe extern "C" fn(data: *mut c_void, value: *const c_void, sink: *mut btl_sink) -> bool>,
    pub data: *mut c_void,
}

/// Defines a `type` whose values are small and plain, such as an entity or a position.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_define_struct(definition: *const btl_struct_type) -> btl_type {
    guard(BTL_NO_TYPE, || {
        // SAFETY: The contract asks this of the argument, and of the pointers in it.
        let (&btl_struct_type { size, number, show, data, .. }, name, fields) = unsafe {
            let it = definition.as_ref().ok_or_else(|| Error::misuse("the definition is null"))?;
            (it, text(it.name, "the type's name")?, texts(it.fields, it.field_count, "a field")?)
        };
        if !(1..=STATE_BYTES).contains(&size) {
            return Err(Error::misuse(format!(
                "`{name}` has a size of {size}, not one from 1 to {STATE_BYTES}"
            )));
        }
        let number = match number {
            BTL_NO_TYPE => None,
            id => Some(Type::find(id)?.number.filter(|it| size.is_multiple_of(it.bytes())).ok_or_else(
                || {
                    Error::misuse(format!(
                        "`{name}`, of {size} bytes, cannot be made of numbers of that type"
                    ))
                },
            )?),
        };
        let data = Pointer(data);
        let namer = move |bytes: &[u8]| {
            let (show, data, mut aligned) = (show?, data, [0_u64; HOST_VALUE_BYTES / 8]);
            btlang::bytemuck::bytes_of_mut(&mut aligned)[..bytes.len()].copy_from_slice(bytes);
            // SAFETY: The host has given the function for this data and for values of this type.
            let (is_shown, name) = with_sink(|sink| unsafe { show(data.0, aligned.as_ptr().cast(), sink) });
            is_shown.then(|| String::from_utf8_lossy(&name).into_owned())
        };
        let mut values = HostValues::foreign(name.into(), Layout { bytes: size, number, fields }, None);
        values.namer = Some(Arc::new(namer));
        Ok(Type::define(LeafType::nullable(values), None))
    })
}

/// Defines a `type` whose values are of any size, and are held by reference.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_define_object(definition: *const btl_object_type) -> btl_type {
    guard(BTL_NO_TYPE, || {
        // SAFETY: The contract asks this of the argument, and of the pointers in it.
        let (name, functions) = unsafe {
            let it = definition.as_ref().ok_or_else(|| Error::misuse("the definition is null"))?;
            (text(it.name, "the type's name")?, Functions::new(it)?)
        };
        let values = HostValues::foreign(name.into(), Layout::default(), Some(functions.clone()));
        Ok(Type::define(LeafType::nullable(values), Some(functions)))
    })
}

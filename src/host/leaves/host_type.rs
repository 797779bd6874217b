//! The host's own plain values, such as entities and positions.

use std::any::TypeId;

use bytemuck::Pod;

use super::Layout;
use super::value::{RustType, Value, Words};
use crate::base::arithmetic::Word;
use crate::base::limits;

/// A small plain value that trees store, pass and compare, such as an entity or a position. It is
/// declared in `.bt` as `type Name`.
///
/// [`host_type!`](crate::host_type) implements this in one line. Implement it yourself for a value
/// that must be converted:
///
/// ```
/// struct Door(std::num::NonZeroU32);
///
/// impl btlang::HostType for Door {
///     const NAME: &str = "Door";
///     type Bits = u32;
///
///     fn into_bits(self) -> u32 {
///         self.0.get()
///     }
///
///     fn from_bits(bits: u32) -> Option<Door> {
///         bits.try_into().ok().map(Door)
///     }
/// }
/// ```
pub trait HostType: Sized + 'static {
    /// Its name in `.bt`.
    const NAME: &'static str;

    /// What is stored, saved and compared, byte for byte. At most 32 bytes.
    type Bits: Pod;

    /// The names of the numbers in `Bits`.
    #[doc(hidden)]
    const FIELDS: &'static [&'static str] = &[];

    /// The value as it is stored.
    fn into_bits(self) -> Self::Bits;

    /// The bits may come from a damaged or forged save. Give `None` for any that are no value of
    /// yours, and they count as `none`.
    fn from_bits(bits: Self::Bits) -> Option<Self>;

    /// What traces and the debugger call this value. By default that is the type's name with the
    /// numbers in its bits, such as `Place(x: 1.5, y: 2)`.
    fn show_in_traces(&self) -> Option<String> {
        None
    }
}

impl<T: HostType> Value for T {
    const TYPE: RustType = {
        let (bytes, layout) = (size_of::<T::Bits>(), || Layout::of::<T::Bits>(T::FIELDS));
        assert!(bytes <= limits::HOST_VALUE_BYTES, "a host type holds at most 32 bytes");
        let namer = |bytes: &[u8]| T::from_bits(bytemuck::pod_read_unaligned(bytes))?.show_in_traces();
        RustType::Host {
            name: T::NAME,
            id: TypeId::of::<T>(),
            layout,
            namer,
            bytes,
            object: None,
            accepts_none: false,
        }
    };

    #[inline]
    fn decode(word: impl Fn(usize) -> Word) -> Option<T> {
        let words: Words =
            std::array::from_fn(|index| if index < Self::TYPE.width() { word(index).to_le() } else { 0 });
        let (bits, presence) = bytemuck::bytes_of(&words).split_at(size_of::<T::Bits>());
        if presence[0] == 0 { None } else { T::from_bits(bytemuck::pod_read_unaligned(bits)) }
    }

    #[inline]
    fn encode(self) -> Option<Words> {
        let mut words = Words::default();
        let (bits, presence) = bytemuck::bytes_of_mut(&mut words).split_at_mut(size_of::<T::Bits>());
        bits.copy_from_slice(bytemuck::bytes_of(&self.into_bits()));
        presence[0] = 1;
        Some(words.map(Word::from_le))
    }
}

/// Makes a struct a [`HostType`] of the same name.
///
/// ```
/// struct Soldier(u32);
/// btlang::host_type!(Soldier(u32));
///
/// struct Place {
///     x: f32,
///     y: f32,
/// }
/// btlang::host_type!(Place { x, y }: f32);
///
/// // What traces and the debugger call its values.
/// struct Door(u8);
/// btlang::host_type!(Door(u8), show = |door| format!("door {}", char::from(b'A' + door.0 % 26)));
/// ```
///
/// A struct that is [`Pod`] needs only its name: `host_type!(Pose)`. For any other
/// shape, for another name in `.bt`, or for another crate's type inside a struct of yours, implement [`HostType`].
#[macro_export]
macro_rules! host_type {
    ($name:ident $(, show = $show:expr)? $(,)?) => {
        $crate::__host_type!($name, $name, [value], value, [$($show)?]);
    };
    ($name:ident($bits:ty) $(, show = $show:expr)? $(,)?) => {
        $crate::__host_type!($name, $bits, [$name(bits)], bits, [$($show)?]);
    };
    ($name:ident { $($field:ident),+ $(,)? }: $bits:ty $(, show = $show:expr)? $(,)?) => {
        $crate::__host_type!(
            $name, [$bits; [$(stringify!($field)),+].len()], [$name { $($field),+ }], [$($field),+], [$($show)?] $(, $field)+
        );
    };
}

/// Each of `value` and `stored` is a pattern on one side and an expression on the other.
#[doc(hidden)]
#[macro_export]
macro_rules! __host_type {
    ($name:ident, $bits:ty, [$($value:tt)+], $stored:tt, [$($show:expr)?] $(, $field:ident)*) => {
        const _: () = ::core::assert!(::core::mem::size_of::<$bits>() <= 32, "a host type holds at most 32 bytes");

        impl $crate::HostType for $name {
            const NAME: &'static str = stringify!($name);
            const FIELDS: &'static [&'static str] = &[$(stringify!($field)),*];
            type Bits = $bits;

            fn into_bits(self) -> Self::Bits {
                let $($value)+ = self;
                $stored
            }

            fn from_bits($stored: Self::Bits) -> ::core::option::Option<Self> {
                ::core::option::Option::Some($($value)+)
            }

            $(fn show_in_traces(&self) -> ::core::option::Option<::std::string::String> {
                let show: fn(&Self) -> ::std::string::String = $show;
                ::core::option::Option::Some(show(self))
            })?
        }
    };
}

//! Rust values that cross into trees.

use std::time::Duration;

use bytemuck::Pod;

use crate::arithmetic::{Word, float, int};
use crate::limits;

/// A Rust type that stands for a `.bt` type.
///
/// | `.bt` | Rust |
/// |---|---|
/// | `bool` | `bool` |
/// | `int` | any integer up to 64 bits; what does not fit saturates |
/// | `float` | `f64`, `f32` |
/// | `duration` | [`Duration`]; a negative one becomes zero |
/// | an `enum` | an enum named in [`host_enum!`](crate::host_enum) |
/// | a `type` | a [`HostType`], or an `Option` of one to accept `none` |
///
/// Its items are no part of the API: only our macros may implement it.
pub trait Value: Sized + 'static {
    #[doc(hidden)]
    const TYPE: RustType;

    /// Nothing for `none`, unless the type has a place for it. An enum gets its own index.
    #[doc(hidden)]
    fn decode(word: impl Fn(usize) -> Word) -> Option<Self>;

    #[doc(hidden)]
    fn encode(self) -> Words;
}

/// Room for the widest value: its bytes, then one that says it is not `none`.
pub type Words = [Word; limits::HOST_VALUE_BYTES / 8 + 1];

#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RustType {
    Bool,
    Int,
    Float,
    Duration,
    String,
    Enum { name: &'static str, members: &'static [&'static str] },
    Host { name: &'static str, bytes: usize, accepts_none: bool },
}

impl RustType {
    pub const fn width(self) -> usize {
        if let RustType::Host { bytes, .. } = self { bytes / 8 + 1 } else { 1 }
    }

    pub fn name(self) -> &'static str {
        match self {
            RustType::Bool => "bool",
            RustType::Int => "int",
            RustType::Float => "float",
            RustType::Duration => "duration",
            RustType::String => "string",
            RustType::Enum { name, .. } | RustType::Host { name, .. } => name,
        }
    }
}

#[doc(hidden)]
#[inline]
pub fn one_word(word: Word) -> Words {
    std::array::from_fn(|index| if index == 0 { word } else { 0 })
}

macro_rules! scalars {
    ($($($rust:ty),+ => $kind:ident, $decode:expr, $encode:expr;)+) => {$($(
        impl Value for $rust {
            const TYPE: RustType = RustType::$kind;

            #[inline]
            fn decode(word: impl Fn(usize) -> Word) -> Option<Self> {
                let decode: fn(Word) -> Self = $decode;
                Some(decode(word(0)))
            }

            #[inline]
            fn encode(self) -> Words {
                let encode: fn(Self) -> Word = $encode;
                one_word(encode(self))
            }
        }
    )+)+};
}

scalars! {
    bool => Bool, |word| word != 0, Word::from;
    f64 => Float, float, f64::to_bits;
    f32 => Float, |word| float(word) as f32, |value| f64::from(value).to_bits();
    i8, i16, i32, i64, isize, u8, u16, u32, u64, usize => Int,
        |word| i128::from(int(word)).clamp(Self::MIN as i128, Self::MAX as i128) as Self,
        |value| (value as i128).min(i64::MAX.into()) as Word;
    Duration => Duration, |word| Duration::from_nanos(int(word).max(0) as u64), |time| nanoseconds(time) as Word;
}

/// Saturating, at about 292 years.
#[inline]
pub fn nanoseconds(time: Duration) -> i64 {
    time.as_nanos().try_into().unwrap_or(i64::MAX)
}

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

    /// The value as it is stored.
    fn into_bits(self) -> Self::Bits;

    /// The bits may come from a damaged or forged save. Give `None` for any that are no value of
    /// yours, and they count as `none`.
    fn from_bits(bits: Self::Bits) -> Option<Self>;
}

const fn host_type<T: HostType>(accepts_none: bool) -> RustType {
    assert!(size_of::<T::Bits>() <= limits::HOST_VALUE_BYTES, "a host type holds at most 32 bytes");
    RustType::Host { name: T::NAME, bytes: size_of::<T::Bits>(), accepts_none }
}

impl<T: HostType> Value for T {
    const TYPE: RustType = host_type::<T>(false);

    #[inline]
    fn decode(word: impl Fn(usize) -> Word) -> Option<T> {
        let words: Words =
            std::array::from_fn(|index| if index < Self::TYPE.width() { word(index).to_le() } else { 0 });
        let (bits, presence) = bytemuck::bytes_of(&words).split_at(size_of::<T::Bits>());
        if presence[0] == 0 { None } else { T::from_bits(bytemuck::pod_read_unaligned(bits)) }
    }

    #[inline]
    fn encode(self) -> Words {
        let mut words = Words::default();
        let (bits, presence) = bytemuck::bytes_of_mut(&mut words).split_at_mut(size_of::<T::Bits>());
        bits.copy_from_slice(bytemuck::bytes_of(&self.into_bits()));
        presence[0] = 1;
        words.map(Word::from_le)
    }
}

impl<T: HostType> Value for Option<T> {
    const TYPE: RustType = host_type::<T>(true);

    #[inline]
    fn decode(word: impl Fn(usize) -> Word) -> Option<Option<T>> {
        Some(T::decode(word))
    }

    #[inline]
    fn encode(self) -> Words {
        self.map_or(Words::default(), T::encode)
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
/// ```
///
/// A struct that is [`bytemuck::Pod`] needs only its name: `host_type!(Pose)`.
#[macro_export]
macro_rules! host_type {
    ($name:ident) => {
        $crate::host_type!(@ $name, $name, [value], value);
    };
    ($name:ident($bits:ty)) => {
        $crate::host_type!(@ $name, $bits, [$name(bits)], bits);
    };
    ($name:ident { $($field:ident),+ $(,)? }: $bits:ty) => {
        $crate::host_type!(@ $name, [$bits; [$(stringify!($field)),+].len()], [$name { $($field),+ }], [$($field),+]);
    };
    // Each of the last two is a pattern on one side and an expression on the other.
    (@ $name:ident, $bits:ty, [$($value:tt)+], $stored:tt) => {
        impl $crate::HostType for $name {
            const NAME: &'static str = stringify!($name);
            type Bits = $bits;

            fn into_bits(self) -> Self::Bits {
                let $($value)+ = self;
                $stored
            }

            fn from_bits($stored: Self::Bits) -> ::core::option::Option<Self> {
                ::core::option::Option::Some($($value)+)
            }
        }
    };
}

/// Lets a Rust enum without fields cross as the `.bt` enum of the same name.
///
/// Members are paired by name, whatever their order: `RunningAttack` is `running_attack`.
///
/// ```
/// enum Stance {
///     Hold,
///     RunningAttack,
/// }
/// btlang::host_enum!(Stance { Hold, RunningAttack });
/// ```
#[macro_export]
macro_rules! host_enum {
    ($name:ident { $($member:ident),+ $(,)? }) => {
        impl $crate::Value for $name {
            const TYPE: $crate::__private::RustType =
                $crate::__private::RustType::Enum { name: stringify!($name), members: &[$(stringify!($member)),+] };

            fn decode(word: impl Fn(usize) -> u64) -> ::core::option::Option<Self> {
                [$($name::$member),+].into_iter().nth(word(0) as usize)
            }

            fn encode(self) -> $crate::__private::Words {
                enum Index { $($member),+ }
                $crate::__private::one_word(match self { $($name::$member => Index::$member as u64),+ })
            }
        }
    };
}

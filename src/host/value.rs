//! Rust values that cross into trees.

use std::any::TypeId;
use std::time::Duration;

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
/// | a `type` | a [`HostType`](crate::HostType), or an `Option` of one to accept `none` |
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
    Host { name: &'static str, id: TypeId, bytes: usize, accepts_none: bool },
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

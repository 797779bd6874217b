//! Rust values that cross into trees.

use std::any::TypeId;
use std::sync::Arc;
use std::time::Duration;

use super::Layout;
use super::object::ObjectType;
use crate::base::arithmetic::{Word, float, int};
use crate::base::limits;
use crate::base::text::{LentText, Text};
use crate::runtime::Stored;

/// A Rust type that stands for a `.bt` type.
///
/// | `.bt` | Rust |
/// |---|---|
/// | `bool` | `bool` |
/// | `int` | any integer up to 64 bits; what does not fit on the other side has no value |
/// | `float` | `f64`, `f32` |
/// | `duration` | [`Duration`]; a negative one becomes zero |
/// | `string` | [`Text`]; or `String`, which allocates |
/// | an `enum` | an enum named in [`host_enum!`](crate::host_enum) |
/// | a `type` | a [`HostType`](crate::HostType) or an `Arc` of a [`HostObject`](crate::HostObject); an `Option` of either to accept `none` |
///
/// The result of an input or of a [`RuleTable`](crate::RuleTable) can be an `Option` of any other of these, whose `None` is *no value*.
/// So can a leaf's optional parameter, where `None` says that it was left out.
///
/// Its items are no part of the API: only our macros may implement it.
pub trait Value: Sized + 'static {
    #[doc(hidden)]
    const TYPE: RustType;

    /// How an `Option` of anything but a host type says that there is no value.
    #[doc(hidden)]
    const NO_VALUE: Option<fn() -> Self> = None;

    /// Nothing for a `none` or an integer that the type has no place for. An enum gets its own index.
    #[doc(hidden)]
    fn decode(word: impl Fn(usize) -> Word) -> Option<Self>;

    /// As `decode`, for a constant that is known to fit.
    #[doc(hidden)]
    #[inline(always)]
    fn decode_fitting(word: Word) -> Option<Self> {
        Self::decode(|index| if index == 0 { word } else { 0 })
    }

    /// Nothing if `.bt` has no such value.
    #[doc(hidden)]
    fn encode(self) -> Option<Words>;

    /// In place of `decode`, for a string or an object that is not `none`.
    #[doc(hidden)]
    fn from_stored(_: Stored) -> Option<Self> {
        None
    }

    /// In place of `encode`, for the same.
    #[doc(hidden)]
    fn as_stored(&self) -> Option<Stored<'_>> {
        None
    }
}

/// Stops the build where a type that can stand for no value is anything but a result or an argument.
pub const fn type_of_variable<T: Value>() -> RustType {
    const {
        assert!(
            T::NO_VALUE.is_none(),
            "only a result, an optional parameter or a host type can be an `Option`"
        )
    };
    T::TYPE
}

/// Room for the widest value: its bytes, then one that says it is not `none`.
pub type Words = [Word; limits::HOST_VALUE_BYTES / 8 + 1];

#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub enum RustType {
    Bool,
    Int {
        name: &'static str,
        least: i128,
        greatest: i128,
    },
    Float {
        is_f32: bool,
    },
    Duration,
    String,
    Enum {
        name: &'static str,
        members: &'static [&'static str],
    },
    Host {
        name: &'static str,
        id: TypeId,
        layout: fn() -> Layout,
        namer: fn(&[u8]) -> Option<String>,
        bytes: usize,
        /// An object has no bytes in the agent's words.
        object: Option<fn() -> Arc<dyn ObjectType>>,
        accepts_none: bool,
    },
}

impl RustType {
    #[inline]
    pub const fn width(self) -> usize {
        if let RustType::Host { bytes, .. } = self { bytes / 8 + 1 } else { 1 }
    }

    #[inline]
    pub const fn is_stored(self) -> bool {
        matches!(self, RustType::String | RustType::Host { object: Some(_), .. })
    }

    /// Of a host type, as Rust writes it.
    pub fn accepting_none(self) -> String {
        match self {
            RustType::Host { name, object: Some(_), .. } => format!("Option<Arc<{name}>>"),
            RustType::Host { name, .. } => format!("Option<{name}>"),
            _ => unreachable!("only a host type has `none`"),
        }
    }

    #[inline]
    pub const fn is_f32(self) -> bool {
        matches!(self, RustType::Float { is_f32: true })
    }
}

#[doc(hidden)]
#[inline]
pub fn one_word(word: Word) -> Words {
    std::array::from_fn(|index| if index == 0 { word } else { 0 })
}

/// Of a host value that is not `none`.
pub fn words_of(bytes: &[u8]) -> Words {
    let mut stored = bytes.iter().copied().chain([1]);
    std::array::from_fn(|_| Word::from_le_bytes(std::array::from_fn(|_| stored.next().unwrap_or(0))))
}

macro_rules! scalars {
    ($($rust:ty => $kind:expr, $decode:expr, $encode:expr;)+) => {$(
        impl Value for $rust {
            const TYPE: RustType = $kind;

            #[inline]
            fn decode(word: impl Fn(usize) -> Word) -> Option<Self> {
                let decode: fn(Word) -> Self = $decode;
                Some(decode(word(0)))
            }

            #[inline]
            fn encode(self) -> Option<Words> {
                let encode: fn(Self) -> Word = $encode;
                Some(one_word(encode(self)))
            }
        }
    )+};
}

scalars! {
    bool => RustType::Bool, |word| word != 0, Word::from;
    f64 => RustType::Float { is_f32: false }, float, f64::to_bits;
    f32 => RustType::Float { is_f32: true }, |word| float(word) as f32, |value| f64::from(value).to_bits();
    Duration => RustType::Duration, |word| Duration::from_nanos(int(word).max(0) as u64), |time| nanoseconds(time) as Word;
}

macro_rules! integers {
    ($($rust:ident),+) => {$(
        impl Value for $rust {
            const TYPE: RustType =
                RustType::Int { name: stringify!($rust), least: $rust::MIN as i128, greatest: $rust::MAX as i128 };

            #[inline]
            fn decode(word: impl Fn(usize) -> Word) -> Option<Self> {
                int(word(0)).try_into().ok()
            }

            #[inline(always)]
            fn decode_fitting(word: Word) -> Option<Self> {
                Some(word as $rust)
            }

            #[inline]
            fn encode(self) -> Option<Words> {
                i64::try_from(self).ok().map(|value| one_word(value as Word))
            }
        }
    )+};
}

integers!(i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);

macro_rules! strings {
    ($($rust:ty => $from:expr, $lend:expr;)+) => {$(
        impl Value for $rust {
            const TYPE: RustType = RustType::String;

            fn decode(_: impl Fn(usize) -> Word) -> Option<Self> {
                None
            }

            fn encode(self) -> Option<Words> {
                None
            }

            fn from_stored(stored: Stored) -> Option<Self> {
                let from: fn(LentText) -> Self = $from;
                if let Stored::Text(text) = stored { Some(from(text)) } else { None }
            }

            fn as_stored(&self) -> Option<Stored<'_>> {
                let lend: fn(&Self) -> LentText = $lend;
                Some(Stored::Text(lend(self)))
            }
        }
    )+};
}

strings! {
    Text => |text| text.into_text(), |text| LentText::Owned(text.clone());
    String => |text| text.to_string(), |text| LentText::Borrowed(text);
}

/// `None` is a host type's `none`, and for any other type no value.
impl<T: Value> Value for Option<T> {
    const TYPE: RustType = match T::TYPE {
        RustType::Host { name, id, layout, namer, bytes, object, .. } => {
            RustType::Host { name, id, layout, namer, bytes, object, accepts_none: true }
        }
        other => other,
    };

    const NO_VALUE: Option<fn() -> Self> =
        if matches!(T::TYPE, RustType::Host { .. }) { None } else { Some(|| None) };

    #[inline]
    fn decode(word: impl Fn(usize) -> Word) -> Option<Option<T>> {
        if let RustType::Host { .. } = T::TYPE { Some(T::decode(word)) } else { T::decode(word).map(Some) }
    }

    #[inline]
    fn encode(self) -> Option<Words> {
        match (self, T::TYPE) {
            (Some(value), _) => value.encode(),
            (None, RustType::Host { .. }) => Some(Words::default()),
            (None, _) => None,
        }
    }

    fn from_stored(stored: Stored) -> Option<Self> {
        T::from_stored(stored).map(Some)
    }

    fn as_stored(&self) -> Option<Stored<'_>> {
        self.as_ref()?.as_stored()
    }
}

/// Saturating, at about 292 years.
#[inline]
#[doc(hidden)]
pub fn nanoseconds(time: Duration) -> i64 {
    time.as_nanos().try_into().unwrap_or(i64::MAX)
}

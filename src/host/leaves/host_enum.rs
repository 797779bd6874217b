//! The host's own enums.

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

            fn encode(self) -> ::core::option::Option<$crate::__private::Words> {
                enum Index { $($member),+ }
                let index = match self { $($name::$member => Index::$member as u64),+ };
                ::core::option::Option::Some($crate::__private::one_word(index))
            }
        }
    };
}

//! Arrays and tuples as a table's arguments.

use crate::arithmetic::Word;
use crate::fuzzy::Engine;
use crate::host::Codec;
use crate::host::value::{RustType, Value};

/// The arguments of a [`RuleTable`](crate::RuleTable): a tuple of up to 12 [`Value`]s that are `Copy`, or an
/// array of any number of one type. It cannot be implemented by hand.
pub trait TableArguments: Row {}

impl<A: Row> TableArguments for A {}

/// Private, so it seals the other. `codecs` has one for each of `types`.
pub trait Row: Copy {
    fn types() -> Vec<RustType>;

    fn infer(self, engine: &Engine, codecs: &[Codec]) -> Word;

    fn infer_batch<T>(
        rows: &[Self],
        results: &mut [T],
        engine: &Engine,
        codecs: &[Codec],
        decode: impl Fn(Word) -> T,
    );
}

/// The methods that differ only in how a row becomes an array of words.
macro_rules! inference {
    (|$row:pat_param, $codecs:ident| $words:expr) => {
        #[inline(always)]
        fn infer(self, engine: &Engine, $codecs: &[Codec]) -> Word {
            let $row = self;
            engine.infer(&$words).unwrap_or(0)
        }

        fn infer_batch<T>(
            rows: &[Self],
            results: &mut [T],
            engine: &Engine,
            $codecs: &[Codec],
            decode: impl Fn(Word) -> T,
        ) {
            engine.infer_batch(rows, results, |&$row| $words, |result| decode(result.unwrap_or(0)));
        }
    };
}

#[inline(always)]
fn word<V: Value>(value: V, codecs: &[Codec], index: usize) -> Word {
    // Only an enum needs its codec, so a number costs no lookup.
    if let RustType::Enum { .. } = V::TYPE { codecs[index].encode(value)[0] } else { value.encode()[0] }
}

impl<V: Value + Copy, const N: usize> Row for [V; N] {
    fn types() -> Vec<RustType> {
        vec![V::TYPE; N]
    }

    inference!(|row, codecs| std::array::from_fn::<_, N, _>(|index| word(row[index], codecs, index)));
}

macro_rules! tuples {
    ([$($done:tt)*]) => {};
    ([$($V:ident $index:tt)*] $Next:ident $next:tt $($rest:tt)*) => {
        impl<$($V: Value + Copy,)* $Next: Value + Copy> Row for ($($V,)* $Next,) {
            fn types() -> Vec<RustType> {
                vec![$($V::TYPE,)* $Next::TYPE]
            }

            inference!(|row, codecs| [$(word(row.$index, codecs, $index),)* word(row.$next, codecs, $next)]);
        }
        tuples!([$($V $index)* $Next $next] $($rest)*);
    };
}

tuples!([] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);

//! Arrays and tuples as a table's arguments.

use crate::base::arithmetic::Word;
use crate::base::edges::Edges;
use crate::base::fuzzy::Engine;
use crate::host::leaves::Codec;
use crate::host::leaves::value::{RustType, Value, type_of_variable};
use crate::runtime::NO_STORE;

/// The arguments of a [`RuleTable`](crate::RuleTable): a tuple of up to 12 [`Value`]s that are `Copy`, or an
/// array of any number of one type. It cannot be implemented by hand.
pub trait TableArguments: Row {}

impl<A: Row> TableArguments for A {}

/// What one argument needs on its way in.
pub struct Column {
    pub codec: Codec,
    pub edges: Edges,
}

/// Private, so it seals the other. `columns` has one for each of `types`.
pub trait Row: Copy {
    fn types() -> Vec<RustType>;

    fn infer(self, engine: &Engine, columns: &[Column]) -> Option<Word>;

    fn infer_batch<T>(
        rows: &[Self],
        results: &mut [T],
        engine: &Engine,
        columns: &[Column],
        decode: impl Fn(Option<Word>) -> T,
    );
}

/// The methods that differ only in how a row becomes an array of words.
macro_rules! inference {
    (|$row:pat_param, $columns:ident| $words:expr) => {
        #[inline(always)]
        fn infer(self, engine: &Engine, $columns: &[Column]) -> Option<Word> {
            let $row = self;
            engine.infer(&$words)
        }

        fn infer_batch<T>(
            rows: &[Self],
            results: &mut [T],
            engine: &Engine,
            $columns: &[Column],
            decode: impl Fn(Option<Word>) -> T,
        ) {
            engine.infer_batch(rows, results, |&$row| $words, decode);
        }
    };
}

#[inline(always)]
fn word<V: Value>(value: V, columns: &[Column], index: usize) -> Word {
    // Decided by the type, so an `f64` costs no lookup.
    let words = match V::TYPE {
        RustType::Enum { .. } => columns[index].codec.encode(value, &NO_STORE),
        _ => value.encode(),
    };
    let word = words.expect("a table's parameters are no integers")[0];
    if V::TYPE.is_f32() { columns[index].edges.snap(word) } else { word }
}

impl<V: Value + Copy, const N: usize> Row for [V; N] {
    fn types() -> Vec<RustType> {
        vec![type_of_variable::<V>(); N]
    }

    inference!(|row, columns| std::array::from_fn::<_, N, _>(|index| word(row[index], columns, index)));
}

macro_rules! tuples {
    ([$($done:tt)*]) => {};
    ([$($V:ident $index:tt)*] $Next:ident $next:tt $($rest:tt)*) => {
        impl<$($V: Value + Copy,)* $Next: Value + Copy> Row for ($($V,)* $Next,) {
            fn types() -> Vec<RustType> {
                vec![$(type_of_variable::<$V>(),)* type_of_variable::<$Next>()]
            }

            inference!(|row, columns| [$(word(row.$index, columns, $index),)* word(row.$next, columns, $next)]);
        }
        tuples!([$($V $index)* $Next $next] $($rest)*);
    };
}

tuples!([] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);

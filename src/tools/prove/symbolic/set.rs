//! Sets of values, as stretches of their keys.

use std::rc::Rc;

use crate::base::arithmetic::{Comparison, Word, float, int};
use crate::front::ir::Type;
use crate::runtime::Test;

/// Keys are in the order of their values, and neighbours have neighbouring keys.
pub type Key = i64;

pub const INFINITY: Key = 0x7ff0 << 48;
/// Every NaN has this one.
pub const NAN: Key = INFINITY + 1;
pub const MINUS_ZERO: Key = -1;
pub const MINUS_INFINITY: Key = -1 - INFINITY;

/// How a word is read. All but floats are whole numbers, and differ only in which are pleasant to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    Int,
    Duration,
    Host,
    Float,
}

/// `Place(0)`
pub const FIRST_HOST_VALUE: Key = 1 << 32;

impl Sort {
    pub fn of(ty: Type) -> Sort {
        match ty {
            Type::Float => Sort::Float,
            Type::Duration => Sort::Duration,
            Type::Host(_) => Sort::Host,
            _ => Sort::Int,
        }
    }

    pub fn of_test(test: Test) -> Sort {
        if test.comparison() as u8 >= Comparison::EqualFloat as u8 { Sort::Float } else { Sort::Int }
    }

    pub fn key(self, word: Word) -> Key {
        match self {
            Sort::Float if float(word).is_nan() => NAN,
            Sort::Float if int(word) < 0 => -1 - (int(word) & Key::MAX),
            _ => int(word),
        }
    }

    pub fn word(self, key: Key) -> Word {
        match self {
            Sort::Float if key == NAN => f64::NAN.to_bits(),
            Sort::Float if key < 0 => (-1 - key) as Word | 1 << 63,
            _ => key as Word,
        }
    }

    pub fn all(self) -> Set {
        if self == Sort::Float { Set::between(MINUS_INFINITY, NAN) } else { Set::between(Key::MIN, Key::MAX) }
    }

    /// Within each, plain arithmetic never turns and never makes NaN of only some.
    fn pieces(self) -> &'static [(Key, Key)] {
        const FLOATS: [(Key, Key); 7] = [
            (MINUS_INFINITY, MINUS_INFINITY),
            (MINUS_INFINITY + 1, MINUS_ZERO - 1),
            (MINUS_ZERO, MINUS_ZERO),
            (0, 0),
            (1, INFINITY - 1),
            (INFINITY, INFINITY),
            (NAN, NAN),
        ];
        if self == Sort::Float { &FLOATS } else { &[(Key::MIN, -1), (0, 0), (1, Key::MAX)] }
    }
}

pub fn float_key(value: f64) -> Key {
    Sort::Float.key(value.to_bits())
}

pub fn key_float(key: Key) -> f64 {
    float(Sort::Float.word(key))
}

/// The first and last key of each stretch. They are in order, and none touches the next.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Set(Rc<[(Key, Key)]>);

impl Set {
    /// One whose ends are the wrong way round is empty.
    pub fn of(stretches: impl IntoIterator<Item = (Key, Key)>) -> Set {
        let mut stretches: Vec<_> = stretches.into_iter().filter(|(first, last)| first <= last).collect();
        stretches.sort_unstable();
        stretches.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1.saturating_add(1);
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        Set(stretches.into())
    }

    pub fn between(first: Key, last: Key) -> Set {
        if first <= last { Set(Rc::new([(first, last)])) } else { Set::default() }
    }

    pub fn point(key: Key) -> Set {
        Set::between(key, key)
    }

    /// `none`, and all that a test can write as `Place(1)`.
    pub fn host_values() -> Set {
        Set::of([(0, 0), (FIRST_HOST_VALUE, 2 * FIRST_HOST_VALUE - 1)])
    }

    pub fn stretches(&self) -> impl Iterator<Item = (Key, Key)> + Clone {
        self.0.iter().copied()
    }

    pub fn pieces(&self, sort: Sort) -> impl Iterator<Item = (Key, Key)> + Clone {
        let cut = move |(first, last): (Key, Key)| {
            sort.pieces().iter().map(move |it| (first.max(it.0), last.min(it.1)))
        };
        self.stretches().flat_map(cut).filter(|(first, last)| first <= last)
    }

    pub fn keys(&self) -> impl Iterator<Item = Key> + Clone {
        self.stretches().flat_map(|(first, last)| first..=last)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// As far as a `u64` can count.
    pub fn len(&self) -> u64 {
        self.stretches()
            .fold(0, |count, (first, last)| count.saturating_add(last.abs_diff(first)).saturating_add(1))
    }

    pub fn single(&self) -> Option<Key> {
        if let [(first, last)] = *self.0 { (first == last).then_some(first) } else { None }
    }

    /// The least and the greatest.
    pub fn ends(&self) -> Option<(Key, Key)> {
        Some((self.0.first()?.0, self.0.last()?.1))
    }

    pub fn has(&self, key: Key) -> bool {
        self.0.get(self.0.partition_point(|&(_, last)| last < key)).is_some_and(|&(first, _)| first <= key)
    }

    pub fn is_within(&self, other: &Set) -> bool {
        self.stretches().all(|(first, last)| {
            let around = other.0.get(other.0.partition_point(|it| it.1 < first));
            around.is_some_and(|around| around.0 <= first && last <= around.1)
        })
    }

    pub fn and(&self, other: &Set) -> Set {
        if self.is_within(other) {
            return self.clone();
        }
        Set::of(self.stretches().flat_map(|(first, last)| {
            let later = &other.0[other.0.partition_point(|it| it.1 < first)..];
            later.iter().take_while(move |it| it.0 <= last).map(move |it| (first.max(it.0), last.min(it.1)))
        }))
    }

    pub fn or(&self, other: &Set) -> Set {
        Set::of(self.stretches().chain(other.stretches()))
    }

    pub fn without(&self, other: &Set) -> Set {
        let (mut gaps, mut next) = (Vec::new(), Some(Key::MIN));
        for (first, last) in other.stretches() {
            gaps.extend(next.zip(first.checked_sub(1)));
            next = last.checked_add(1);
        }
        gaps.extend(next.map(|first| (first, Key::MAX)));
        self.and(&Set::of(gaps))
    }

    /// Without NaN.
    pub fn numbers(&self, sort: Sort) -> Set {
        if sort == Sort::Float && self.has(NAN) { self.without(&Set::point(NAN)) } else { self.clone() }
    }

    /// The one that is best to read in a test. It must not be empty.
    pub fn plainest(&self, sort: Sort) -> Key {
        let plainest_of = |(first, last): (Key, Key)| {
            let flip = |key: Key| if sort == Sort::Float { -1 - key } else { key.saturating_neg() };
            let (oddness, size) = match first {
                Key::MIN if last == Key::MIN => return (u32::MAX, Key::MAX, true, first),
                ..0 => plainest_size(sort, flip(last), flip(first)),
                _ => plainest_size(sort, first, last),
            };
            let is_minus_zero = sort == Sort::Float && first == MINUS_ZERO;
            (
                if is_minus_zero { ODD } else { oddness },
                size,
                first < 0,
                if first < 0 { flip(size) } else { size },
            )
        };
        self.pieces(sort).map(plainest_of).min().expect("an empty set is never asked").3
    }
}

/// Of a number that has no short form.
const ODD: u32 = 20;

/// Of a piece with nothing below 0, with how many digits it needs after the point.
fn plainest_size(sort: Sort, first: Key, last: Key) -> (u32, Key) {
    let rounded = |digits: u32| match sort {
        Sort::Float => {
            let scale = 10u64.pow(digits) as f64;
            Some(float_key((key_float(first) * scale).ceil() / scale)).filter(|&key| key < INFINITY)
        }
        Sort::Duration => (first as u64).next_multiple_of(10u64.pow(9 - digits)).try_into().ok(),
        Sort::Host if first == FIRST_HOST_VALUE => Some(first + 1),
        Sort::Int | Sort::Host => Some(first),
    };
    let fitting = (0..=9)
        .find_map(|digits| Some((digits, rounded(digits).filter(|key| (first..=last).contains(key))?)));
    fitting.unwrap_or((ODD, first))
}

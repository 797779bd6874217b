//! The operators, on sets of values.

use std::f64::consts::{PI, TAU};

use super::set::{INFINITY, Key, MINUS_INFINITY, NAN, Set, Sort, float_key, key_float};
use crate::base::arithmetic::{Binary, Unary};

/// So few results are worked out one by one.
const FEW: u64 = 64;

/// A result with more stretches becomes one.
const MOST_STRETCHES: usize = 32;

/// `exp`, `sin`, `pow` and their like are right to within a step or so, and may turn by as much.
const ROUNDING: Key = 4;

/// Of its operand, and of its result.
pub fn unary_sorts(operation: Unary) -> [Sort; 2] {
    use Unary::*;
    match operation {
        IntToFloat => [Sort::Int, Sort::Float],
        NegateInt | AbsInt => [Sort::Int; 2],
        Floor | Round => [Sort::Float, Sort::Int],
        NegateFloat | AbsFloat | Sqrt | Exp | Ln | Sin | Cos => [Sort::Float; 2],
    }
}

/// Of its operands, and of its result.
pub fn binary_sorts(operation: Binary) -> [Sort; 3] {
    use Binary::*;
    match operation {
        AddInt | SubtractInt | MultiplyInt | RemainderInt | MinInt | MaxInt | DurationOverInt => {
            [Sort::Int; 3]
        }
        DurationTimesFloat | DurationOverFloat => [Sort::Int, Sort::Float, Sort::Int],
        FloatTimesDuration => [Sort::Float, Sort::Int, Sort::Int],
        AddFloat | SubtractFloat | MultiplyFloat | DivideFloat | RemainderFloat | MinFloat | MaxFloat
        | Meet | Pow | Atan2 => [Sort::Float; 3],
    }
}

/// Whether it never turns within a piece.
fn is_steady_unary(operation: Unary) -> bool {
    use Unary::*;
    match operation {
        IntToFloat | NegateInt | NegateFloat | AbsInt | AbsFloat | Sqrt | Floor | Round => true,
        Exp | Ln | Sin | Cos => false,
    }
}

fn is_steady_binary(operation: Binary) -> bool {
    use Binary::*;
    match operation {
        AddInt | SubtractInt | MultiplyInt | MinInt | MaxInt | AddFloat | SubtractFloat | MultiplyFloat
        | DivideFloat | MinFloat | MaxFloat | DurationTimesFloat | FloatTimesDuration | DurationOverFloat
        | DurationOverInt => true,
        RemainderInt | RemainderFloat | Meet | Pow | Atan2 => false,
    }
}

fn unary_keys(operation: Unary) -> impl Fn(Key) -> Key {
    let [operand, result] = unary_sorts(operation);
    move |a| result.key(operation.apply(operand.word(a)))
}

fn binary_keys(operation: Binary) -> impl Fn(Key, Key) -> Key + Copy {
    let [first, second, result] = binary_sorts(operation);
    move |a, b| result.key(operation.apply(first.word(a), second.word(b)))
}

pub fn unary(operation: Unary, a: &Set) -> Set {
    let apply = unary_keys(operation);
    if a.len() <= FEW {
        return exactly(a.keys().map(apply));
    }
    limited(a.pieces(unary_sorts(operation)[0]).map(|(first, last)| {
        let ends = around([apply(first), apply(last)]);
        match operation {
            _ if first == last || is_steady_unary(operation) => ends,
            Unary::Exp | Unary::Ln => with_rounding(ends),
            _ => wave(operation, (first, last), ends),
        }
    }))
}

pub fn binary(operation: Binary, a: &Set, b: &Set) -> Set {
    let (apply, [a_sort, b_sort, _]) = (binary_keys(operation), binary_sorts(operation));
    if a.len().saturating_mul(b.len()) <= FEW {
        return exactly(a.keys().flat_map(|a| b.keys().map(move |b| apply(a, b))));
    }
    let pairs = a.pieces(a_sort).flat_map(|a| b.pieces(b_sort).map(move |b| (a, b)));
    limited(pairs.map(|(a, b)| {
        let corners = around([apply(a.0, b.0), apply(a.0, b.1), apply(a.1, b.0), apply(a.1, b.1)]);
        if is_steady_binary(operation) || a.0 == a.1 && b.0 == b.1 {
            corners
        } else {
            unsteady(operation, a, b, corners)
        }
    }))
}

/// `sin` or `cos` of a piece, with what it gives at the ends.
fn wave(operation: Unary, (first, last): (Key, Key), ends: (Key, Key)) -> (Key, Key) {
    // In turns from a crest. Up to a million, that is right to far less than the margin.
    let turns = |key| key_float(key) / TAU - if operation == Unary::Sin { 0.25 } else { 0.0 };
    let (from, to, (low, high)) = (turns(first) - 1e-6, turns(last) + 1e-6, with_rounding(ends));
    let passes = |phase: f64| from.abs().max(to.abs()) > 1e6 || (from - phase).ceil() <= to - phase;
    let (bottom, top) = (float_key(-1.0), float_key(1.0));
    (if passes(0.5) { bottom } else { low.max(bottom) }, if passes(0.0) { top } else { high.min(top) })
}

/// Of two pieces, with the ends of what it gives at their corners.
fn unsteady(operation: Binary, a: (Key, Key), b: (Key, Key), corners: (Key, Key)) -> (Key, Key) {
    let apply = binary_keys(operation);
    let is_short = match operation {
        Binary::RemainderFloat => key_float(a.1) - key_float(a.0) < key_float(b.0).abs() / 2.0,
        _ => a.1.abs_diff(a.0) < b.0.unsigned_abs(),
    };
    match operation {
        // It does not come round within the piece.
        Binary::RemainderInt | Binary::RemainderFloat
            if b.0 == b.1 && is_short && apply(a.0, b.0) <= apply(a.1, b.0) =>
        {
            corners
        }
        Binary::RemainderInt if b == (0, 0) => (0, 0),
        Binary::RemainderInt => {
            let (least, greatest) = around([b.0, b.1].map(Key::saturating_abs));
            if a.0 >= 0 && a.1 < least { a } else { (0, greatest - Key::from(b.0 != Key::MIN)) }
        }
        Binary::RemainderFloat if corners.0 == NAN => corners,
        Binary::RemainderFloat => {
            let size = key_float(b.0).abs().max(key_float(b.1).abs());
            (0, (float_key(size) - 1).max(0))
        }
        Binary::Pow if b.0 != NAN && (a.0 >= 0 || b.0 == b.1) => with_rounding(corners),
        Binary::Atan2 if corners.0 == NAN => corners,
        Binary::Atan2 => {
            let (low, high) = with_rounding(corners);
            (low.max(float_key(-PI)), high.min(float_key(PI)))
        }
        _ => (MINUS_INFINITY, NAN),
    }
}

/// Those of `operand` whose result is in `wanted`. Nothing if that cannot be told.
pub fn unary_source(operation: Unary, operand: &Set, wanted: &Set) -> Option<Set> {
    is_steady_unary(operation)
        .then(|| source(operand, unary_sorts(operation)[0], unary_keys(operation), wanted))
}

/// The same for the operand in this `place`, where the other is known.
pub fn binary_source(
    operation: Binary,
    place: usize,
    operand: &Set,
    other: Key,
    wanted: &Set,
) -> Option<Set> {
    let both = binary_keys(operation);
    let apply = |key| if place == 0 { both(key, other) } else { both(other, key) };
    is_steady_binary(operation).then(|| source(operand, binary_sorts(operation)[place], apply, wanted))
}

fn source(operand: &Set, sort: Sort, apply: impl Fn(Key) -> Key, wanted: &Set) -> Set {
    let mut stretches = Vec::new();
    for (first, last) in operand.pieces(sort) {
        let (start, end) = (apply(first), apply(last));
        let reached = Set::between(start.min(end), start.max(end));
        for (low, high) in wanted.and(&reached).stretches() {
            let is_before = |key| if start <= end { apply(key) < low } else { apply(key) > high };
            let is_not_after = |key| if start <= end { apply(key) <= high } else { apply(key) >= low };
            let from = last_that(first, last, is_before).map_or(first, |key| key + 1);
            stretches.extend(last_that(first, last, is_not_after).map(|to| (from, to)));
        }
    }
    Set::of(stretches)
}

/// Those that pass come first.
fn last_that(mut first: Key, mut last: Key, passes: impl Fn(Key) -> bool) -> Option<Key> {
    if passes(last) {
        return Some(last);
    }
    if !passes(first) {
        return None;
    }
    while last.abs_diff(first) > 1 {
        let middle = first.midpoint(last);
        *(if passes(middle) { &mut first } else { &mut last }) = middle;
    }
    Some(first)
}

fn around<const N: usize>(keys: [Key; N]) -> (Key, Key) {
    keys.into_iter().fold((Key::MAX, Key::MIN), |(low, high), key| (low.min(key), high.max(key)))
}

/// Rounding changes no sign, and makes no NaN.
fn with_rounding((low, high): (Key, Key)) -> (Key, Key) {
    if low == NAN {
        return (NAN, NAN);
    }
    let low = (low - ROUNDING).max(if low >= 0 { 0 } else { MINUS_INFINITY });
    (low, (high + ROUNDING).min(if high < 0 { -1 } else { INFINITY.max(high) }))
}

fn exactly(keys: impl Iterator<Item = Key>) -> Set {
    Set::of(keys.map(|key| (key, key)))
}

fn limited(stretches: impl Iterator<Item = (Key, Key)>) -> Set {
    let set = Set::of(stretches);
    match set.ends() {
        Some((first, last)) if set.stretches().count() > MOST_STRETCHES => Set::between(first, last),
        _ => set,
    }
}

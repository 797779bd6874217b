//! The ways in which two values can stand to each other.

use std::ops::{BitAnd, BitOr};

use super::set::{INFINITY, Key, MINUS_INFINITY, MINUS_ZERO, NAN, Set, Sort};
use crate::base::arithmetic::Word;
use crate::runtime::Test;

/// A bit for each way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Order(u8);

impl Order {
    pub const NEVER: Order = Order(0);
    pub const LESS: Order = Order(1);
    pub const EQUAL: Order = Order(2);
    pub const GREATER: Order = Order(4);
    /// And not the other.
    pub const FIRST_IS_NAN: Order = Order(8);
    pub const SECOND_IS_NAN: Order = Order(16);
    pub const BOTH_ARE_NAN: Order = Order(32);
    pub const AT_MOST: Order = Order(3);
    pub const ANY: Order = Order(63);

    const UNORDERED: Order = Order(56);

    /// All that there are for this sort.
    pub fn among(sort: Sort) -> Order {
        if sort == Sort::Float { Order::ANY } else { Order::UNORDERED.opposite() }
    }

    /// Those in which the test passes. The interpreter's own says so.
    pub fn passing(test: Test) -> Order {
        let is_of_floats = Sort::of_test(test) == Sort::Float;
        let one: Word = if is_of_floats { 1f64.to_bits() } else { 1 };
        let way = |order, passes| if passes { order } else { Order::NEVER };
        let (less, greater) = (test.passes(0, one), test.passes(one, 0));
        let unordered = if is_of_floats { test.passes(f64::NAN.to_bits(), 0) } else { less && greater };
        way(Order::LESS, less)
            | way(Order::EQUAL, test.passes(0, 0))
            | way(Order::GREATER, greater)
            | way(Order::UNORDERED, unordered)
    }

    pub fn opposite(self) -> Order {
        Order(Order::ANY.0 & !self.0)
    }

    /// With the two values swapped.
    pub fn mirrored(self) -> Order {
        let bits = self.0;
        Order(bits & 0b10_0010 | (bits & 1) << 2 | (bits & 4) >> 2 | (bits & 8) << 1 | (bits & 16) >> 1)
    }

    pub fn is_within(self, other: Order) -> bool {
        self & other == self
    }

    pub fn of(sort: Sort, a: Word, b: Word) -> Order {
        let is_float = sort == Sort::Float;
        let key = |word| match sort.key(word) {
            MINUS_ZERO if is_float => 0,
            key => key,
        };
        match (key(a), key(b)) {
            (NAN, NAN) if is_float => Order::BOTH_ARE_NAN,
            (NAN, _) if is_float => Order::FIRST_IS_NAN,
            (_, NAN) if is_float => Order::SECOND_IS_NAN,
            (a, b) if a < b => Order::LESS,
            (a, b) if a > b => Order::GREATER,
            _ => Order::EQUAL,
        }
    }

    /// The values that stand in one of these ways to one of the `others`.
    pub fn admitted(self, sort: Sort, others: &Set) -> Set {
        let (is_float, numbers) = (sort == Sort::Float, others.numbers(sort));
        let (least, greatest) = if is_float { (MINUS_INFINITY, INFINITY) } else { (Key::MIN, Key::MAX) };
        let has = |way: Order| way.is_within(self);
        let is_zero = |key| is_float && (key == MINUS_ZERO || key == 0);
        let mut stretches = Vec::new();
        if let Some((low, high)) = numbers.ends() {
            let (low, high) =
                (if is_zero(low) { 0 } else { low }, if is_zero(high) { MINUS_ZERO } else { high });
            if has(Order::LESS) && high > least {
                stretches.push((least, high - 1));
            }
            if has(Order::GREATER) && low < greatest {
                stretches.push((low + 1, greatest));
            }
            if has(Order::EQUAL) {
                stretches.extend(numbers.stretches());
                if is_float && (numbers.has(0) || numbers.has(MINUS_ZERO)) {
                    stretches.push((MINUS_ZERO, 0));
                }
            }
            stretches.extend((is_float && has(Order::FIRST_IS_NAN)).then_some((NAN, NAN)));
        }
        if is_float && others.has(NAN) {
            stretches.extend(has(Order::SECOND_IS_NAN).then_some((least, greatest)));
            stretches.extend(has(Order::BOTH_ARE_NAN).then_some((NAN, NAN)));
        }
        Set::of(stretches)
    }
}

impl BitOr for Order {
    type Output = Order;

    fn bitor(self, other: Order) -> Order {
        Order(self.0 | other.0)
    }
}

impl BitAnd for Order {
    type Output = Order;

    fn bitand(self, other: Order) -> Order {
        Order(self.0 & other.0)
    }
}

//! Arithmetic and comparisons of values that may be open.
//!
//! The clock is a *moment*: so long after the last tick. So is a moment plus a time, and two of them compare
//! without asking what the clock says. That is how agents of different ages are one state.

use super::{Fork, Machine, Path, Way};
use crate::base::arithmetic::{Binary, Word};
use crate::tools::prove::symbolic::{Fact, Key, Kind, Order, Set, Sort, Value};

/// About 73 years. A clock stays below that, so a moment that is no further ahead does not overflow.
pub const FAR: Key = 1 << 61;

/// No moment is made that is more than `FAR` before the clock's start, so none gets older than this.
pub const LONGEST_AGO: Key = -2 * FAR;

/// Of a set that is gone through value by value.
const FEW: u64 = 64;

impl Machine<'_> {
    pub(super) fn range(&self, path: &Path, value: Value, sort: Sort) -> Set {
        path.state.facts.range_of(&self.terms, value, sort)
    }

    /// As an operand: no moment, and known if it can be only one thing.
    pub(super) fn plain(&mut self, path: &Path, value: Value) -> Value {
        let Value::Open(id) = value else { return value };
        if let Some(offset) = self.terms.offset(value) {
            let sum = self.terms.binary(Binary::AddInt, path.state.get(path.state.last_tick()), offset);
            return self.plain(path, sum);
        }
        let (facts, sort) = (&path.state.facts, self.terms.sort(id));
        if let Some(key) = facts.range(&self.terms, id).single() {
            return Value::Known(sort.word(key));
        }
        // Floats that are equal can still be 0 and -0.
        let same = facts.orders.iter().find(|&&([_, later], order)| later == id && order == Order::EQUAL);
        same.filter(|_| sort != Sort::Float).map_or(value, |&([earlier, _], _)| Value::Open(earlier))
    }

    fn is_near(&self, path: &Path, offset: Value) -> bool {
        match offset {
            Value::Known(word) => word as Key <= FAR,
            Value::Open(_) => self.range(path, offset, Sort::Int).ends().is_some_and(|(_, last)| last <= FAR),
        }
    }

    pub(super) fn binary(
        &mut self,
        path: &Path,
        operation: Binary,
        a: Value,
        b: Value,
    ) -> Result<Value, Fork> {
        if let (Value::Known(a), Value::Known(b)) = (a, b) {
            return Ok(Value::Known(operation.apply(a, b)));
        }
        let moment = match (operation, self.terms.offset(a), self.terms.offset(b)) {
            (Binary::SubtractInt, Some(a), Some(b)) if self.is_near(path, a) && self.is_near(path, b) => {
                return Ok(self.plainly(path, operation, a, b));
            }
            (Binary::MinInt | Binary::MaxInt, Some(a), Some(b)) => Some(self.plainly(path, operation, a, b)),
            (Binary::AddInt | Binary::SubtractInt, Some(a), None) => self.shifted(path, operation, a, b)?,
            (Binary::AddInt, Some(a), Some(_)) if self.is_near(path, a) => {
                self.shifted(path, operation, a, b)?
            }
            (Binary::AddInt, _, Some(b)) => self.shifted(path, operation, b, a)?,
            _ => None,
        };
        Ok(match moment {
            Some(offset) => self.terms.add(Kind::Moment, &[offset]),
            None => self.plainly(path, operation, a, b),
        })
    }

    fn plainly(&mut self, path: &Path, operation: Binary, a: Value, b: Value) -> Value {
        let (a, b) = (self.plain(path, a), self.plain(path, b));
        self.terms.binary(operation, a, b)
    }

    /// The offset of a moment that is moved by a time. Nothing if it could then overflow where the time itself does not.
    fn shifted(
        &mut self,
        path: &Path,
        operation: Binary,
        offset: Value,
        by: Value,
    ) -> Result<Option<Value>, Fork> {
        if !self.is_near(path, offset) {
            return Ok(None);
        }
        let (by, shifted) = (self.plain(path, by), self.plainly(path, operation, offset, by));
        let later =
            if operation == Binary::AddInt { Set::between(0, Key::MAX) } else { Set::between(Key::MIN, 0) };
        let is_moment = self.range(path, by, Sort::Int).is_within(&later)
            || self.is_among(path, shifted, Sort::Int, &Set::between(-FAR, Key::MAX))?;
        Ok(is_moment.then_some(shifted))
    }

    /// Whether they stand in one of these ways.
    pub(super) fn decide(
        &mut self,
        path: &Path,
        a: Value,
        order: Order,
        b: Value,
        sort: Sort,
    ) -> Result<bool, Fork> {
        let (a, b) = match (self.terms.offset(a), self.terms.offset(b)) {
            (Some(a), Some(b)) if self.is_near(path, a) || self.is_near(path, b) => (a, b),
            _ => (a, b),
        };
        let (a, b) = (self.plain(path, a), self.plain(path, b));
        // A sum of weights is compared with 0 as a whole number is.
        let sort = a.term().or(b.term()).map_or(sort, |id| self.terms.sort(id));
        let (a, b) = match Fact::of_order(a, order, b, sort) {
            Err(holds) => return Ok(holds),
            Ok(Fact::Among(id, set)) => return self.is_among(path, Value::Open(id), sort, &set),
            Ok(Fact::Stands(a, b, _)) => (a, b),
        };
        let facts = &path.state.facts;
        let (own, others) = (facts.range(&self.terms, a), facts.range(&self.terms, b));
        // Members and truths are then exact, also from tick to tick.
        if a != b && own.len().max(others.len()) <= FEW {
            return Err(Fork::among(a, own.keys().map(Set::point)));
        }
        let known = facts.order_of(a, b) & Order::among(sort);
        let ways = [order.opposite(), order].map(|way| way & known);
        match ways.map(|way| !own.and(&way.admitted(sort, &others)).is_empty()) {
            [true, true] => Err(Fork(ways.map(|way| Way::Learn(Fact::Stands(a, b, way))).into())),
            [false, false] => Err(Fork::DEAD_END),
            [_, does] => Ok(does),
        }
    }

    /// Goes on only where they do. The values are plain.
    pub(super) fn require(
        &mut self,
        path: &mut Path,
        a: Value,
        order: Order,
        b: Value,
        sort: Sort,
    ) -> Result<(), Fork> {
        let holds =
            Fact::of_order(a, order, b, sort).map_or_else(|holds| holds, |fact| self.learn(path, &fact));
        if holds { Ok(()) } else { Err(Fork::DEAD_END) }
    }

    /// The value is no moment.
    pub(super) fn is_among(&self, path: &Path, value: Value, sort: Sort, set: &Set) -> Result<bool, Fork> {
        let id = match value {
            Value::Known(word) => return Ok(set.has(sort.key(word))),
            Value::Open(id) => id,
        };
        let range = path.state.facts.range(&self.terms, id);
        let inside = range.and(set);
        if inside.is_empty() || inside == range {
            return Ok(!inside.is_empty());
        }
        Err(Fork::among(id, [range.without(set), inside]))
    }

    /// Of a whole number, if it is below `count`.
    pub(super) fn index(&mut self, path: &Path, value: Value, count: usize) -> Result<Option<Word>, Fork> {
        let value = self.plain(path, value);
        if !self.is_among(path, value, Sort::Int, &Set::between(0, count as Key - 1))? {
            return Ok(None);
        }
        self.member(path, value).map(Some)
    }

    /// Of a value that has only a few.
    pub(super) fn member(&mut self, path: &Path, value: Value) -> Result<Word, Fork> {
        match self.plain(path, value) {
            Value::Known(word) => Ok(word),
            Value::Open(id) => {
                let range = path.state.facts.range(&self.terms, id);
                let first = Set::of(range.keys().take(FEW as usize).map(|key| (key, key)));
                let rest = Some(range.without(&first)).filter(|rest| !rest.is_empty());
                Err(Fork::among(id, first.keys().map(Set::point).chain(rest)))
            }
        }
    }
}

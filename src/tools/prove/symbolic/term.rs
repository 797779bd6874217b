//! Expressions over unknowns. Equal ones are one term, so asking twice gets one answer.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::rc::Rc;

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::interval::{self, binary_sorts, unary_sorts};
use super::{Ask, Set, Sort, Table};
use crate::base::arithmetic::{Binary, Unary, Word, int};
use crate::front::ir::{Id, Leaf};

/// A term comes after its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TermId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Value {
    Known(Word),
    Open(TermId),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Unknown(Unknown),
    Unary(Unary),
    Binary(Binary),
    Table(u32, Ask),
    /// So long after the last tick. It is never an operand, and nothing is known of it but through its own.
    Moment,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Unknown {
    pub name: Name,
    /// Only a whole run tells its ticks apart. In a search, all are 0.
    pub tick: usize,
    pub sort: Sort,
    pub values: Set,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Name {
    /// Nothing for an argument that is left out. A list with no `index` stands for its length.
    Input { leaf: Id<Leaf>, arguments: Box<[Option<Value>]>, index: Option<Value> },
    /// What an action writes, an event holds or a draw gives: the `nth` from that source in its tick.
    Fresh { source: usize, nth: usize },
    /// What is left in a word from an earlier tick.
    Held(usize),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Term {
    pub kind: Kind,
    pub operands: Box<[Value]>,
}

#[derive(Default)]
pub struct Terms {
    terms: IndexSet<Term, FixedState>,
    pub tables: Rc<[Table]>,
    /// In steps, since it was last taken.
    pub work: Cell<u64>,
}

/// Working out one term's values takes about as long as so many instructions.
const STEPS_OF_A_RANGE: u64 = 16;

impl Name {
    /// With any index.
    pub fn arguments(&self) -> impl Iterator<Item = Value> {
        let (arguments, index) = match self {
            Name::Input { arguments, index, .. } => (&arguments[..], *index),
            Name::Fresh { .. } | Name::Held(_) => (&[][..], None),
        };
        arguments.iter().flatten().copied().chain(index)
    }

    pub fn with_arguments(&self, new: impl Fn(Value) -> Value) -> Name {
        let Name::Input { leaf, arguments, index } = self else { return self.clone() };
        Name::Input {
            leaf: *leaf,
            arguments: arguments.iter().map(|it| it.map(&new)).collect(),
            index: index.map(&new),
        }
    }
}

impl Value {
    pub fn term(self) -> Option<TermId> {
        if let Value::Open(id) = self { Some(id) } else { None }
    }

    pub fn word(self) -> Option<Word> {
        if let Value::Known(word) = self { Some(word) } else { None }
    }
}

impl std::ops::Index<TermId> for Terms {
    type Output = Term;

    fn index(&self, id: TermId) -> &Term {
        &self.terms[id.0 as usize]
    }
}

impl Terms {
    pub fn new(tables: Rc<[Table]>) -> Terms {
        Terms { tables, ..Terms::default() }
    }

    /// About.
    pub fn bytes(&self) -> u64 {
        self.terms.len() as u64 * 200
    }

    pub fn unknown(&mut self, name: Name, sort: Sort, values: Set) -> Value {
        self.add(Kind::Unknown(Unknown { name, tick: 0, sort, values }), &[])
    }

    pub fn binary(&mut self, operation: Binary, a: Value, b: Value) -> Value {
        self.add(Kind::Binary(operation), &[a, b])
    }

    /// Or its value, if its operands are known.
    pub fn add(&mut self, kind: Kind, operands: &[Value]) -> Value {
        if !matches!(kind, Kind::Unknown(_) | Kind::Moment)
            && let Some(words) = operands.iter().map(|it| it.word()).collect::<Option<Vec<Word>>>()
        {
            return Value::Known(self.apply(&kind, &words));
        }
        match (&kind, operands) {
            (Kind::Binary(Binary::AddInt), &[Value::Known(0), other] | &[other, Value::Known(0)]) => {
                return other;
            }
            // So that what a timer has left is one sum, however many ticks have passed.
            (Kind::Binary(Binary::AddInt), &[Value::Open(inner), Value::Known(more)])
                if let (Kind::Binary(Binary::AddInt), &[first, Value::Known(less)]) =
                    (&self[inner].kind, &*self[inner].operands)
                    && (int(less) < 0) == (int(more) < 0)
                    && let Some(sum) = int(less).checked_add(int(more)) =>
            {
                return self.binary(Binary::AddInt, first, Value::Known(sum as Word));
            }
            _ => {}
        }
        self.spend(4);
        Value::Open(TermId(self.terms.insert_full(Term { kind, operands: operands.into() }).0 as u32))
    }

    pub fn spend(&self, steps: u64) {
        self.work.update(|work| work + steps);
    }

    pub fn as_unknown(&self, id: TermId) -> Option<&Unknown> {
        if let Kind::Unknown(unknown) = &self[id].kind { Some(unknown) } else { None }
    }

    /// How long after the last tick it is, if it is a moment.
    pub fn offset(&self, value: Value) -> Option<Value> {
        let term = &self[value.term()?];
        (term.kind == Kind::Moment).then(|| term.operands[0])
    }

    pub fn sort(&self, id: TermId) -> Sort {
        match &self[id].kind {
            Kind::Unknown(unknown) => unknown.sort,
            Kind::Unary(operation) => unary_sorts(*operation)[1],
            Kind::Binary(operation) => binary_sorts(*operation)[2],
            Kind::Table(table, Ask::Result | Ask::Holding) => self.tables[*table as usize].sort,
            Kind::Table(..) | Kind::Moment => Sort::Int,
        }
    }

    pub fn operand_sort(&self, id: TermId, place: usize) -> Sort {
        match &self[id].kind {
            Kind::Unary(operation) => unary_sorts(*operation)[place],
            Kind::Binary(operation) => binary_sorts(*operation)[place],
            Kind::Table(table, _) => self.tables[*table as usize].operand_sort(place),
            Kind::Unknown(_) | Kind::Moment => Sort::Int,
        }
    }

    /// These and all their operands, in order. An input's arguments are only part of its name.
    pub fn within(&self, roots: impl IntoIterator<Item = TermId>) -> Vec<TermId> {
        self.gather(roots, false)
    }

    /// The same, with the arguments of inputs.
    pub fn needed_for(&self, roots: impl IntoIterator<Item = TermId>) -> Vec<TermId> {
        self.gather(roots, true)
    }

    fn gather(&self, roots: impl IntoIterator<Item = TermId>, has_arguments: bool) -> Vec<TermId> {
        let (mut pending, mut found) = (BTreeSet::from_iter(roots), Vec::new());
        while let Some(id) = pending.pop_last() {
            if let Some(unknown) = self.as_unknown(id).filter(|_| has_arguments) {
                pending.extend(unknown.name.arguments().filter_map(Value::term));
            }
            pending.extend(self[id].operands.iter().filter_map(|operand| operand.term()));
            found.push(id);
        }
        self.spend(2 * found.len() as u64);
        found.reverse();
        found
    }

    /// Of an operation.
    pub fn apply(&self, kind: &Kind, operands: &[Word]) -> Word {
        match kind {
            Kind::Unary(operation) => operation.apply(operands[0]),
            Kind::Binary(operation) => operation.apply(operands[0], operands[1]),
            Kind::Table(table, ask) => {
                self.spend(self.tables[*table as usize].cost);
                self.tables[*table as usize].at(*ask, operands)
            }
            Kind::Unknown(_) | Kind::Moment => unreachable!("{kind:?} is no operation"),
        }
    }

    pub fn operand_ranges(&self, id: TermId, range_of: impl Fn(TermId) -> Set) -> Vec<Set> {
        let range = |(place, operand): (usize, &Value)| match *operand {
            Value::Known(word) => Set::point(self.operand_sort(id, place).key(word)),
            Value::Open(operand) => range_of(operand),
        };
        self[id].operands.iter().enumerate().map(range).collect()
    }

    /// What it can be, given that of its operands.
    pub fn range(&self, id: TermId, operands: &[Set]) -> Set {
        self.spend(STEPS_OF_A_RANGE);
        match &self[id].kind {
            Kind::Unknown(unknown) => unknown.values.clone(),
            Kind::Unary(operation) => interval::unary(*operation, &operands[0]),
            Kind::Binary(operation) => interval::binary(*operation, &operands[0], &operands[1]),
            Kind::Table(table, ask) => {
                self.spend(4 * self.tables[*table as usize].cost);
                self.tables[*table as usize].range(*ask, operands)
            }
            Kind::Moment => Sort::Int.all(),
        }
    }

    /// Its one operand that is still open, with exactly those of its values that put the term into `wanted`.
    pub fn source(&self, id: TermId, operands: &[Set], wanted: &Set) -> Option<(TermId, Set)> {
        let place = usize::from(operands.first()?.single().is_some());
        let operand = self[id].operands.get(place)?.term()?;
        self.spend(4 * STEPS_OF_A_RANGE);
        let values = match self[id].kind {
            Kind::Unary(operation) => interval::unary_source(operation, &operands[0], wanted),
            Kind::Binary(operation) => interval::binary_source(
                operation,
                place,
                &operands[place],
                operands[1 - place].single()?,
                wanted,
            ),
            Kind::Unknown(_) | Kind::Table(..) | Kind::Moment => None,
        };
        Some((operand, values?))
    }
}

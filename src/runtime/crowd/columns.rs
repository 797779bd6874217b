//! Reading, arithmetic and tables for a group. Each passing value is a column, so the work runs on vector lanes.

use arrayvec::ArrayVec;

use super::group::{CROWD, EVERYONE, Group, MemberIndex, index};
use super::{Members, Rows};
use crate::base::arithmetic::{Binary, Word};
use crate::base::fuzzy::Engine;
use crate::runtime::execute::at;
use crate::runtime::{Bytecode, Op, Slot};

/// The most passing words of an [`Op::Formula`].
pub const COLUMNS: usize = 12;

/// Those of a table with fewer inputs are filled up. One with more goes row by row.
const TABLE_LANES: usize = 8;

/// Fewer do not repay setting up a table's lanes.
const FEWEST_ROWS: usize = 16;

/// By place in the group.
type Column = [Word; CROWD];

/// Room for a result, for two operands that are no passing values, and for those that are. Only what is needed is made.
pub type Columns = ArrayVec<Column, { COLUMNS + 3 }>;

/// A value for each of a group.
pub struct Values<'a> {
    words: &'a mut Column,
    /// Those that have none, in the group's order.
    lacking: ArrayVec<MemberIndex, CROWD>,
}

impl Values<'_> {
    /// Asks each of the members in order.
    #[inline(always)]
    pub fn fill(&mut self, members: &[MemberIndex], mut value_of: impl FnMut(usize) -> Option<Word>) {
        for (word, &member) in self.words.iter_mut().zip(members) {
            match value_of(index(member)) {
                Some(value) => *word = value,
                None => self.lacking.push(member),
            }
        }
    }
}

/// The passing words from the `first` on, for one group.
pub struct Sheet<'a, 'rows> {
    pub code: &'a Bytecode,
    pub rows: &'a mut Rows<'rows>,
    pub members: &'a mut dyn Members,
    pub first: Slot,
}

impl Sheet<'_, '_> {
    /// Runs instructions that need `width` passing words, and keeps only the last one's value. Those that get none leave.
    pub fn work_out<'g>(
        &mut self,
        ops: &[Op],
        width: usize,
        room: &mut Columns,
        group: &'g mut Group,
    ) -> &'g [MemberIndex] {
        while room.len() < width + if ops.len() > 1 { 3 } else { 1 } {
            room.push([0; CROWD]);
        }
        let mut columns: ArrayVec<&mut Column, { COLUMNS + 3 }> = room.iter_mut().collect();
        let mut values =
            Values { words: columns.pop().expect("there is one for the result"), lacking: ArrayVec::new() };
        let (passing, spare) = columns.split_at_mut(width);
        if let [Op::Infer { .. }] = ops {
            // Its arguments were worked out row by row.
            (self.first..)
                .zip(&mut *passing)
                .for_each(|(slot, column)| gather(self.rows, group.members(), slot, column));
        }
        let mut to = self.first;
        for &op in ops {
            to = self.values_of(op, group.members(), passing, spare, &mut values);
            if let Some(column) = to.checked_sub(self.first).and_then(|column| passing.get_mut(at(column))) {
                std::mem::swap(column, &mut values.words);
            }
        }
        let mut lacking = values.lacking.iter().copied().map(index).peekable();
        let mut words = values.words.iter();
        group.split(|member| {
            let (word, lacks) = (words.next(), lacking.next_if_eq(&member).is_some());
            if let Some(&word) = word.filter(|_| !lacks) {
                self.rows.words[member][at(to)] = word;
            }
            lacks
        })
    }

    /// Says in which word they belong.
    #[expect(clippy::wildcard_enum_match_arm, reason = "a formula has no others")]
    fn values_of(
        &mut self,
        op: Op,
        group: &[MemberIndex],
        passing: &[&mut Column],
        spare: &mut [&mut Column],
        values: &mut Values,
    ) -> Slot {
        let (result, mut spare) = (&mut values.words[..group.len()], spare.iter_mut());
        let mut column = |slot: Slot| -> &Column {
            if let Some(column) = slot.checked_sub(self.first) {
                return passing[at(column)];
            }
            let column = spare.next().expect("an instruction has at most two operands");
            gather(self.rows, group, slot, column);
            column
        };
        match op {
            Op::Set { to, value } => {
                result.fill(value);
                to
            }
            Op::Copy { to, from } => {
                each(result, column(from).iter(), |&word| word);
                to
            }
            Op::Unary { operation, to, a } => {
                each(result, column(a).iter(), |&a| operation.apply(a));
                to
            }
            Op::Snap { at, edges } => {
                each(result, column(at).iter(), |&word| self.code.edges[edges as usize].snap(word));
                at
            }
            Op::BinaryConstant { operation, to, a, value } => {
                apply(operation, result, column(a).iter().map(|&a| (a, value)));
                to
            }
            Op::Binary { operation, to, a, b } => {
                apply(operation, result, column(a).iter().copied().zip(column(b).iter().copied()));
                to
            }
            Op::Read { to, site, .. } => {
                self.members.read(site as usize, group, self.rows, values);
                to
            }
            Op::Infer { to, table, arguments, .. } => {
                infer(
                    &self.code.engines[table as usize],
                    &passing[at(arguments - self.first)..],
                    group,
                    values,
                );
                to
            }
            _ => unreachable!("{op:?} is no part of a formula"),
        }
    }
}

fn gather(rows: &Rows, group: &[MemberIndex], slot: Slot, column: &mut Column) {
    each(column, group.iter(), |&member| rows.words[index(member)][at(slot)]);
}

#[inline(always)]
fn each<T>(result: &mut [Word], operands: impl Iterator<Item = T>, work: impl Fn(T) -> Word) {
    result.iter_mut().zip(operands).for_each(|(word, operands)| *word = work(operands));
}

/// Each of the common operations gets a loop of its own, which the compiler turns into vectors.
#[inline(always)]
#[expect(clippy::wildcard_enum_match_arm, reason = "the others share a loop")]
fn apply(operation: Binary, result: &mut [Word], pairs: impl Iterator<Item = (Word, Word)>) {
    match operation {
        Binary::AddFloat => each(result, pairs, |(a, b)| Binary::AddFloat.apply(a, b)),
        Binary::SubtractFloat => each(result, pairs, |(a, b)| Binary::SubtractFloat.apply(a, b)),
        Binary::MultiplyFloat => each(result, pairs, |(a, b)| Binary::MultiplyFloat.apply(a, b)),
        Binary::DivideFloat => each(result, pairs, |(a, b)| Binary::DivideFloat.apply(a, b)),
        _ => each(result, pairs, |(a, b)| operation.apply(a, b)),
    }
}

/// Its arguments are the first of the `columns`.
fn infer(engine: &Engine, columns: &[&mut Column], group: &[MemberIndex], values: &mut Values) {
    let (columns, mut places) = (&columns[..engine.rule_base.inputs.len()], 0..);
    if columns.len() > TABLE_LANES || group.len() < FEWEST_ROWS {
        return values.fill(group, |_| engine.infer(&row::<COLUMNS>(columns, places.next()?)));
    }
    let mut results = [None; CROWD];
    let encode = |&place: &MemberIndex| row::<TABLE_LANES>(columns, index(place));
    engine.infer_batch(&EVERYONE[..group.len()], &mut results[..group.len()], encode, |result| result);
    values.fill(group, |_| results[places.next()?]);
}

#[inline(always)]
fn row<const N: usize>(columns: &[&mut Column], place: usize) -> [Word; N] {
    std::array::from_fn(|input| columns.get(input).map_or(0, |column| column[place]))
}

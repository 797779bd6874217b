//! Rule tables, for a host in any language.

use std::sync::Arc;

use super::arguments::Column;
use super::signature;
use crate::base::arithmetic::{Word, float, int};
use crate::base::diagnostic::Diagnostics;
use crate::base::fuzzy::Engine;
use crate::host::Program;
use crate::host::leaves::{Codec, LeafType, Misfit, Plain};

/// How many rows are turned into words at a time.
const ROWS_AT_ONCE: usize = 256;

#[doc(hidden)]
pub struct UntypedTable {
    engine: Arc<Engine>,
    parameters: Vec<LeafType>,
    columns: Arc<[Column]>,
    result: LeafType,
    result_codec: Codec,
}

#[doc(hidden)]
impl Program {
    /// Its parameters' names and types, and its result's type.
    pub fn untyped_types_of_table(
        &self,
        name: &str,
    ) -> Result<(Vec<(String, LeafType)>, LeafType), Diagnostics> {
        let program = &self.ir;
        let id = signature::find(program, name).map_err(|it| Diagnostics::new(vec![it], &program.sources))?;
        let declared = |ty| LeafType::as_declared(program, ty).expect("a table has no host type");
        let table = &program.tables[id];
        Ok((
            table.parameters.iter().map(|it| (it.name.to_string(), declared(it.ty))).collect(),
            declared(table.result),
        ))
    }

    /// As [`Program::table`].
    pub fn untyped_table(
        &self,
        name: &str,
        parameters: Vec<LeafType>,
        result: LeafType,
    ) -> Result<UntypedTable, Diagnostics> {
        let program = &self.ir;
        let report = |finding| Diagnostics::new(vec![finding], &program.sources);
        let id = signature::find(program, name).map_err(report)?;
        let (columns, result_codec) =
            signature::fit(program, name, &program.tables[id], &parameters, &result).map_err(report)?;
        Ok(UntypedTable { engine: program.engine(id).clone(), parameters, columns, result, result_codec })
    }
}

impl UntypedTable {
    /// False only if it has a value for all arguments.
    pub fn may_lack_value(&self) -> bool {
        self.engine.may_lack_value()
    }

    /// `argument` is asked by row and parameter, and `give` is told each row's result in turn: [`Plain::Absent`] for no value.
    /// At a misfit it stops, perhaps before the rows in front of that one have theirs.
    #[inline]
    pub fn evaluate<'a>(
        &self,
        rows: usize,
        mut argument: impl FnMut(usize, usize) -> Plain<'a>,
        mut give: impl FnMut(usize, Plain),
    ) -> Result<(), Misfit> {
        let mut word = |row, index| self.word(argument(row, index), index);
        let mut give = |row, result| give(row, self.plain(result));
        if rows > 1 {
            match self.parameters.len() {
                1 => return self.in_batches::<1>(rows, &mut word, &mut give),
                2 => return self.in_batches::<2>(rows, &mut word, &mut give),
                3 => return self.in_batches::<3>(rows, &mut word, &mut give),
                4 => return self.in_batches::<4>(rows, &mut word, &mut give),
                5 => return self.in_batches::<5>(rows, &mut word, &mut give),
                6 => return self.in_batches::<6>(rows, &mut word, &mut give),
                _ => {}
            }
        }
        // A table that reports a strength takes the outcome too.
        let mut words = [0; crate::base::limits::PARAMETERS + 1];
        let words = &mut words[..self.parameters.len()];
        for row in 0..rows {
            for (index, place) in words.iter_mut().enumerate() {
                *place = word(row, index)?;
            }
            give(row, self.engine.infer(words));
        }
        Ok(())
    }

    #[inline]
    fn in_batches<const N: usize>(
        &self,
        rows: usize,
        word: &mut impl FnMut(usize, usize) -> Result<Word, Misfit>,
        give: &mut impl FnMut(usize, Option<Word>),
    ) -> Result<(), Misfit> {
        let (mut words, mut results) = ([[0; N]; ROWS_AT_ONCE], [None; ROWS_AT_ONCE]);
        for first in (0..rows).step_by(ROWS_AT_ONCE) {
            let count = ROWS_AT_ONCE.min(rows - first);
            for (row, words) in (first..).zip(&mut words[..count]) {
                for (index, place) in words.iter_mut().enumerate() {
                    *place = word(row, index)?;
                }
            }
            self.engine.infer_batch(&words[..count], &mut results[..count], |&row| row, |result| result);
            (first..).zip(&results[..count]).for_each(|(row, &result)| give(row, result));
        }
        Ok(())
    }

    #[inline(always)]
    fn word(&self, value: Plain, index: usize) -> Result<Word, Misfit> {
        Ok(match (value, &self.parameters[index]) {
            (Plain::Float(value), LeafType::Float { is_f32: false }) => value.to_bits(),
            (Plain::Float(value), LeafType::Float { is_f32: true }) => {
                self.columns[index].edges.snap(f64::from(value as f32).to_bits())
            }
            (Plain::Bool(value), LeafType::Bool) => value.into(),
            (Plain::Member(place), LeafType::Enum { members, .. }) if place < members.len() => {
                self.columns[index].codec.trees_member(place as Word)
            }
            _ => return Err(Misfit),
        })
    }

    #[inline(always)]
    fn plain(&self, result: Option<Word>) -> Plain<'static> {
        let Some(word) = result else { return Plain::Absent };
        match self.result {
            LeafType::Float { is_f32: false } => Plain::Float(float(word)),
            LeafType::Float { is_f32: true } => Plain::Float(f64::from(float(word) as f32)),
            LeafType::Bool => Plain::Bool(word != 0),
            LeafType::Duration => Plain::Duration(int(word)),
            LeafType::Enum { .. } => Plain::Member(self.result_codec.hosts_member(word) as usize),
            LeafType::Int { .. } | LeafType::String | LeafType::Host { .. } => {
                unreachable!("no table gives a `{}`", self.result.name())
            }
        }
    }
}

//! Rows of data with the results that are wanted, and how far a program is from them.

use std::io::Read;

use crate::base::arithmetic::{Word, float};
use crate::front::ir::{Id, Program, Table, Type};
use crate::tools::rows::{Error, Evaluation, Notes};
use crate::tools::tune::random::Random;

/// Of a longer file, so many are drawn. A step of the fit keeps a number for each row and knob.
pub const MOST_ROWS: usize = 20_000;

pub struct Example {
    pub line: u64,
    pub arguments: Vec<Word>,
    /// For each result: a number, seconds, or a member's index.
    pub wanted: Vec<f64>,
}

pub struct Examples {
    /// In random order.
    pub rows: Vec<Example>,
    /// In the file.
    pub count: usize,
    pub targets: Vec<Target>,
}

/// A result that the rows speak of.
pub struct Target {
    pub table: Id<Table>,
    pub is_symbolic: bool,
    pub ty: Type,
    /// The standard deviation of what is wanted, so that results of different sizes count alike.
    pub unit: f64,
}

impl Examples {
    pub fn read(
        program: &Program,
        results: &[Id<Table>],
        input: impl Read,
        seed: u64,
    ) -> Result<(Examples, Notes), Error> {
        let (mut rows, mut count, mut random) = (Vec::new(), 0, Random::new(seed));
        let tables: Vec<&Table> = results.iter().map(|&id| &program.tables[id]).collect();
        let notes = Evaluation::new(program, results).read_examples(input, |line, values| {
            // A shuffle that forgets whatever lands past the end.
            count += 1;
            let place = random.below(count);
            if place < MOST_ROWS {
                let (arguments, wanted) = values.split_at(values.len() - results.len());
                let number = |(&word, table): (&Word, &&Table)| {
                    if table.is_symbolic() { word as f64 } else { float(word) }
                };
                rows.push(Example {
                    line,
                    arguments: arguments.to_vec(),
                    wanted: wanted.iter().zip(&tables).map(number).collect(),
                });
                let last = rows.len() - 1;
                rows.swap(place, last);
                rows.truncate(MOST_ROWS);
            }
        })?;
        let target = |(index, (&id, table)): (usize, (&Id<Table>, &&Table))| {
            let mean = rows.iter().map(|row| row.wanted[index] / rows.len() as f64).sum::<f64>();
            let deviation = root_mean_square(rows.iter().map(|row| row.wanted[index] - mean));
            let unit = if deviation > 1e-9 * mean.abs() { deviation } else { mean.abs().max(1.0) };
            Target { table: id, is_symbolic: table.is_symbolic(), ty: table.result, unit }
        };
        let targets = results.iter().zip(&tables).enumerate().map(target).collect();
        Ok((Examples { rows, count, targets }, notes))
    }

    /// The line of a row that has over half of a number's squared error, if that is not slight.
    pub fn outlier(&self, program: &Program) -> Option<u64> {
        let errors = errors(program, &self.targets, &self.rows)?;
        let numeric =
            errors.chunks(self.rows.len()).zip(&self.targets).filter(|(_, target)| !target.is_symbolic);
        numeric.map(|(errors, _)| errors).find_map(|errors| {
            let half = mean_square(errors) * errors.len() as f64 / 2.0;
            let row = errors.iter().position(|error| error * error > half && error.abs() > 1.0)?;
            Some(self.rows[row].line)
        })
    }
}

impl Target {
    /// NaN where there is no value.
    pub fn results(&self, program: &Program, rows: &[Example]) -> Vec<f64> {
        let engine = program.engine(self.table);
        rows.iter()
            .map(|row| engine.infer(&row.arguments).map_or(f64::NAN, |word| self.ty.number(word)))
            .collect()
    }
}

/// For each target in turn, each row's error: in the target's `unit`, or 1 for the wrong member.
/// Nothing if a result is no number.
pub fn errors(program: &Program, targets: &[Target], rows: &[Example]) -> Option<Vec<f64>> {
    let mut errors = Vec::with_capacity(targets.len() * rows.len());
    for (index, target) in targets.iter().enumerate() {
        errors.extend(target.results(program, rows).into_iter().zip(rows).map(|(result, row)| {
            if target.is_symbolic {
                f64::from(result != row.wanted[index])
            } else {
                (result - row.wanted[index]) / target.unit
            }
        }));
    }
    mean_square(&errors).is_finite().then_some(errors)
}

/// What a fit makes least.
pub fn mean_square(errors: &[f64]) -> f64 {
    errors.iter().map(|error| error * error).sum::<f64>() / errors.len() as f64
}

/// Of numbers of any size.
pub fn root_mean_square(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.fold(0.0, libm::hypot) / count.sqrt()
}

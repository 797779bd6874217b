//! How each row's error changes with each number.

use nalgebra::DMatrix;

use super::examples::{Example, Examples, Target, errors, root_mean_square};
use super::{Fit, Workers};
use crate::base::arithmetic::Word;
use crate::base::fuzzy::{Engine, Output, Weighted, Wide};
use crate::front::ir::{Id, Table};
use crate::host::Program;
use crate::tools::tune::find::InOutcome;
use crate::tools::tune::knobs::{Knob, Number, SPREADS_IN_A_RANGE, Values, with};
use crate::tools::tune::space::Space;

/// As a share of a number's first step.
const NUDGE: f64 = 1e-6;

/// An outcome depends on its own numbers alone, so one program can try a number of every rule.
fn rounds(space: &Space, numbers: &[(usize, Number)]) -> Vec<Vec<InOutcome>> {
    let mut rounds: Vec<Vec<InOutcome>> = Vec::new();
    for of_rule in space.found.in_outcomes.chunk_by(|a, b| (a.result, a.rule) == (b.result, b.rule)) {
        let wanted =
            of_rule.iter().filter(|it| numbers.binary_search_by_key(&it.knob, |number| number.0).is_ok());
        for (round, &number) in wanted.enumerate() {
            rounds.resize(rounds.len().max(round + 1), Vec::new());
            rounds[round].push(number);
        }
    }
    rounds
}

fn nudge(space: &Space, values: &[f64], knob: usize) -> f64 {
    let Knob::Number(number) = space.knobs().all[knob] else { return 0.0 };
    // A long step loses fewer digits, and on a straight line it is as true.
    let share = if space.found.is_linear(knob) { 1.0 } else { NUDGE };
    share * number.spread.max(NUDGE * values[knob].abs())
}

fn position(targets: &[Target], result: Id<Table>) -> usize {
    targets
        .iter()
        .position(|target| target.table == result)
        .expect("only the results that the rows are for are tuned")
}

fn with_round_nudged(space: &Space, values: &[f64], round: &[InOutcome]) -> Option<Program> {
    let mut nudged = values.to_vec();
    round.iter().for_each(|it| nudged[it.knob] += nudge(space, values, it.knob));
    space.load(&nudged)
}

fn weighted(engine: &Engine) -> Option<&Weighted> {
    if let Output::Weighted(weighted) = &engine.output { Some(weighted) } else { None }
}

/// What a nudge does to the outcome of its rule.
fn shift(programs: [&Program; 2], target: &Target, rule: usize, row: &Example) -> f64 {
    let [before, after] = programs.map(|program| {
        let engine = program.ir.engine(target.table);
        let inputs = engine.rule_base.inputs.iter().zip(&row.arguments);
        let clamped: Vec<Word> = inputs.map(|(input, &argument)| input.clamp(argument)).collect();
        weighted(engine)
            .and_then(|it| it.outcomes[rule].evaluate(&clamped))
            .map_or(f64::NAN, |word| target.ty.number(word))
    });
    after - before
}

/// Sizes the numbers in outcomes by the data, since `0 * x` says nothing of how large its 0 should be.
pub fn calibrate(space: &mut Space, examples: &Examples) {
    let (start, original) = (space.knobs().start.clone(), space.original.clone());
    let rows = &examples.rows[..examples.rows.len().min(200)];
    let Some(errors) = errors(&original.ir, &examples.targets, rows) else { return };
    let sizes: Vec<f64> =
        errors.chunks(rows.len()).map(|it| root_mean_square(it.iter().copied()).max(1.0)).collect();
    for round in rounds(space, &Vec::from_iter(space.knobs().numbers())) {
        let Some(nudged) = with_round_nudged(space, &start, &round) else { continue };
        for InOutcome { knob, result, rule, .. } in round {
            let target = position(&examples.targets, result);
            let (size, target) = (sizes[target], &examples.targets[target]);
            let shift =
                root_mean_square(rows.iter().map(|row| shift([&original, &nudged], target, rule, row)));
            let spread = size * target.unit * nudge(space, &start, knob) / shift / SPREADS_IN_A_RANGE;
            if let Knob::Number(number) = &mut space.found.knobs.all[knob]
                && spread.is_normal()
            {
                number.spread = spread.min(number.high - number.low);
            }
        }
    }
}

impl<W: Workers> Fit<'_, W> {
    /// How many programs [`Fit::slopes`] tries.
    pub(super) fn cost_of_slopes(&self, numbers: &[(usize, Number)]) -> usize {
        let rounds = rounds(self.space, numbers);
        rounds.len() + numbers.len() - rounds.iter().map(Vec::len).sum::<usize>()
    }

    /// A column for each number: how far its first step moves each of the `errors` that `program` has, or 0 if it cannot move.
    pub(super) fn slopes(
        &self,
        numbers: &[(usize, Number)],
        values: &Values,
        program: &Program,
        errors: &[f64],
    ) -> DMatrix<f64> {
        let rounds = rounds(self.space, numbers);
        let is_in_outcome = |knob: usize| rounds.iter().flatten().any(|it| it.knob == knob);
        let others: Vec<usize> = numbers.iter().map(|it| it.0).filter(|&knob| !is_in_outcome(knob)).collect();
        let shares = if rounds.is_empty() { Vec::new() } else { self.shares(program) };
        let found = self.workers.map(rounds.len() + others.len(), |task| match rounds.get(task) {
            Some(round) => self.slopes_in_outcomes(round, values, program, &shares),
            None => Vec::from_iter(self.slopes_of(others[task - rounds.len()], values, errors)),
        });
        let mut slopes = vec![Vec::new(); values.len()];
        for (knob, column) in
            found.into_iter().flatten().filter(|(_, column)| column.iter().all(|it| it.is_finite()))
        {
            slopes[knob] = column;
        }
        DMatrix::from_fn(errors.len(), numbers.len(), |row, column| {
            let (knob, number) = numbers[column];
            slopes[knob].get(row).map_or(0.0, |slope| slope * number.spread)
        })
    }

    fn slopes_of(&self, knob: usize, values: &Values, at_values: &[f64]) -> Option<(usize, Vec<f64>)> {
        let nudge = nudge(self.space, values, knob);
        [nudge, -nudge].into_iter().find_map(|nudge| {
            let nudged = with(values, knob, values[knob] + nudge);
            let program = self.space.knobs().allow(&nudged).then(|| self.space.load(&nudged))??;
            let errors = errors(&program.ir, self.targets, self.rows)?;
            Some((
                knob,
                errors.iter().zip(at_values).map(|(after, before)| (after - before) / nudge).collect(),
            ))
        })
    }

    fn slopes_in_outcomes(
        &self,
        round: &[InOutcome],
        values: &Values,
        program: &Program,
        shares: &Shares,
    ) -> Vec<(usize, Vec<f64>)> {
        let Some(nudged) = with_round_nudged(self.space, values, round) else { return Vec::new() };
        let column = |&InOutcome { knob, result, rule, .. }: &InOutcome| {
            let index = position(self.targets, result);
            let (target, mut column) =
                (&self.targets[index], vec![0.0; self.targets.len() * self.rows.len()]);
            let per_unit = 1.0 / (nudge(self.space, values, knob) * target.unit);
            for &(row, share) in &shares[index][rule] {
                column[index * self.rows.len() + row] =
                    share * shift([program, &nudged], target, rule, &self.rows[row]) * per_unit;
            }
            (knob, column)
        };
        round.iter().map(column).collect()
    }

    fn shares(&self, program: &Program) -> Shares {
        let of_target = |target: &Target| {
            let engine = program.ir.engine(target.table);
            let Some(weighted) = weighted(engine) else { return Vec::new() };
            let mut shares = vec![Vec::new(); weighted.outcomes.len()];
            for (row, example) in self.rows.iter().enumerate() {
                let fired = engine.fired(&example.arguments);
                let total = if weighted.is_sum {
                    Wide::ONE
                } else {
                    fired.iter().fold(Wide::ZERO, |sum, it| sum + it.1.to_wide())
                };
                fired.iter().for_each(|(rule, strength)| {
                    shares[*rule].push((row, (strength.to_wide() / total).to_f64()))
                });
            }
            shares
        };
        self.targets.iter().map(of_target).collect()
    }
}

/// For each target and rule, the rows in which it fires, and how much of the result is its outcome there.
type Shares = Vec<Vec<Vec<(usize, f64)>>>;

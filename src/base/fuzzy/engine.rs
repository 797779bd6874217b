//! One result of a table, ready to evaluate.

use super::grid::Grid;
use super::needs::{Needs, WORD};
use super::row::{InputSet, Known, MOST_INPUTS, Row};
use super::scratch::with_scratch;
use super::symbolic::{self, Candidate};
use super::{Estimate, Formula, Input, Precise, RuleBase, Sampled, Shared, Weighted, Whole};
use crate::base::arithmetic::{Word, float};

#[derive(Debug)]
pub struct Engine {
    pub rule_base: RuleBase,
    pub output: Output,
    pub otherwise: Option<Formula>,
    /// A faster way, for the tables that have one.
    grid: Option<Grid>,
    /// Where each input's degrees start in the scratch space, and then where they all end.
    offsets: Vec<usize>,
    needs: Needs,
    shared: Option<Shared>,
    /// For each rule, the inputs that its condition or its outcome asks about.
    pub questions: Vec<InputSet>,
    /// The inputs that `otherwise` reads.
    pub otherwise_reads: InputSet,
    may_lack_value: bool,
}

#[derive(Debug)]
pub enum Output {
    /// One candidate for each rule. The strongest wins.
    Strongest(Vec<Candidate>),
    /// Each outcome with its rules, in the order first named. The greatest sum wins.
    Vote(Vec<Candidate>),
    Weighted(Weighted),
    Whole(Whole),
    Sampled(Sampled),
    /// How strongly the rules back the outcome that is the last argument.
    Strength(Vec<Candidate>),
    /// The strength of the one rule.
    Degree,
}

impl Engine {
    pub fn new(
        rule_base: RuleBase,
        output: Output,
        otherwise: Option<Formula>,
        shared: Option<Shared>,
    ) -> Engine {
        let mut offsets = vec![0];
        for input in &rule_base.inputs {
            let terms = if let Input::Scale(scale) = input { scale.terms.len() } else { 0 };
            offsets.push(offsets[offsets.len() - 1] + terms);
        }
        let reads = |formula: &Formula| formula.reads(rule_base.inputs.len());
        let mut questions: Vec<InputSet> =
            rule_base.rules.iter().map(|rule| rule.condition.inputs()).collect();
        if let Output::Weighted(Weighted { outcomes, .. }) = &output {
            for (asked, outcome) in questions.iter_mut().zip(outcomes) {
                *asked |= reads(outcome);
            }
        }
        let otherwise_reads = otherwise.as_ref().map(reads);
        let may_lack_value = !matches!(output, Output::Strength(_) | Output::Degree)
            && may_lack_value(&rule_base, &questions, otherwise_reads);
        let otherwise_reads = otherwise_reads.unwrap_or(0);
        let grid = Grid::new(&rule_base, &output);
        let needs = Needs::new(&rule_base, &offsets);
        let shared = shared.filter(|shared| shared.has_room_for(offsets[offsets.len() - 1]));
        Engine {
            rule_base,
            output,
            otherwise,
            grid,
            offsets,
            needs,
            shared,
            questions,
            otherwise_reads,
            may_lack_value,
        }
    }

    /// Nothing if the call has no value.
    #[inline]
    pub fn infer(&self, arguments: &[Word]) -> Option<Word> {
        self.grid.as_ref().and_then(|grid| grid.infer(arguments)).or_else(|| self.infer_by_rules(arguments))
    }

    /// False only if `infer` has a value for all arguments.
    pub fn may_lack_value(&self) -> bool {
        self.may_lack_value
    }

    /// The result for each row, at the same index.
    #[inline]
    pub fn infer_batch<R, T, const N: usize>(
        &self,
        rows: &[R],
        results: &mut [T],
        encode: impl Fn(&R) -> [Word; N],
        decode: impl Fn(Option<Word>) -> T,
    ) {
        let by_rules = |arguments: &[Word]| self.infer_by_rules(arguments);
        match &self.grid {
            Some(grid) => grid.infer_batch(rows, results, encode, decode, by_rules),
            None => {
                for (result, row) in results.iter_mut().zip(rows) {
                    *result = decode(by_rules(&encode(row)));
                }
            }
        }
    }

    /// The definition, which handles every table and every input.
    #[inline(never)]
    pub(super) fn infer_by_rules(&self, arguments: &[Word]) -> Option<Word> {
        self.with_row(arguments, &|row| {
            let concluded = match &self.output {
                Output::Strongest(candidates) | Output::Vote(candidates) => symbolic::winner(candidates, row),
                Output::Weighted(weighted) => weighted.of(row),
                Output::Whole(whole) => whole.of(row).map(f64::to_bits),
                Output::Sampled(sampled) => sampled.of(row).map(f64::to_bits),
                Output::Strength(candidates) => {
                    let outcome = row.clamped[row.clamped.len() - 1];
                    Some(symbolic::plain_strength_of(candidates, row, outcome).to_bits())
                }
                Output::Degree => Some(row.estimate(0).or_exactly(|| row.precise(0)).to_bits()),
            };
            if concluded.is_some() || self.otherwise_reads & row.nans != 0 {
                return concluded;
            }
            self.otherwise.as_ref()?.evaluate(row.clamped)
        })
    }

    /// As `infer`, but `held` stays unless its strength is 0 or the winner's exceeds it by more than `margin`.
    pub fn infer_holding(&self, arguments: &[Word], held: Word, margin: f64) -> Option<Word> {
        let winner = self.infer(arguments)?;
        let gives_way = |row: &Row| symbolic::gives_way(self.candidates(), row, held, winner, margin);
        Some(if winner == held || self.with_row(arguments, &gives_way) { winner } else { held })
    }

    /// How strongly the rules back one symbolic outcome.
    pub fn strength_of(&self, outcome: Word, arguments: &[Word]) -> Precise {
        self.with_row(arguments, &|row| symbolic::strength_of(self.candidates(), row, outcome))
    }

    /// Each rule that fires, with its strength.
    pub fn fired(&self, arguments: &[Word]) -> Vec<(usize, Precise)> {
        self.with_row(arguments, &|row| {
            let mut fired = Vec::new();
            row.each_firing(|rule, _| fired.push((rule, row.precise(rule))));
            fired
        })
    }

    fn candidates(&self) -> &[Candidate] {
        match &self.output {
            Output::Strongest(candidates) | Output::Vote(candidates) | Output::Strength(candidates) => {
                candidates
            }
            Output::Weighted(_) | Output::Whole(_) | Output::Sampled(_) | Output::Degree => &[],
        }
    }

    fn with_row<R>(&self, arguments: &[Word], work: &dyn Fn(&Row) -> R) -> R {
        let Engine { rule_base, questions, offsets, .. } = self;
        let inputs = &rule_base.inputs;
        let (mut clamped, mut nans) = ([0; MOST_INPUTS], 0);
        for (index, (input, &argument)) in inputs.iter().zip(arguments).enumerate() {
            nans |= InputSet::from(input.is_numeric() && float(argument).is_nan()) << index;
            clamped[index] = input.clamp(argument);
        }
        let clamped = &clamped[..inputs.len()];
        let fill = |degrees: &mut [Estimate]| {
            for ((input, &x), &offset) in inputs.iter().zip(clamped).zip(offsets) {
                if let Input::Scale(scale) = input
                    && !float(x).is_nan()
                {
                    for (degree, shape) in degrees[offset..].iter_mut().zip(&scale.terms) {
                        *degree = Estimate::of_term(shape, float(x));
                    }
                }
            }
        };
        let with_degrees = |degrees: &[Estimate], known: Option<Known>| {
            with_scratch(questions.len().div_ceil(WORD), |silent| {
                self.needs.silence(degrees, silent);
                work(&Row {
                    rule_base,
                    questions,
                    clamped,
                    nans,
                    degrees,
                    offsets,
                    silent,
                    plain: &self.needs.plain,
                    known,
                })
            })
        };
        match &self.shared {
            // A NaN silences a rule for just the results whose outcomes read it.
            Some(shared) if nans == 0 => shared.recall(clamped, fill, |degrees, strengths| {
                with_degrees(degrees, Some((strengths, &shared.rules)))
            }),
            _ => with_scratch(offsets[inputs.len()], |degrees| {
                fill(degrees);
                with_degrees(degrees, None)
            }),
        }
    }
}

/// `otherwise_reads` is nothing for a table with no `else`.
fn may_lack_value(rule_base: &RuleBase, questions: &[InputSet], otherwise_reads: Option<InputSet>) -> bool {
    let numbers = rule_base.numeric_inputs();
    let mut asked = 0;
    for (rule, questions) in rule_base.rules.iter().zip(questions) {
        if rule.weight > 0.0 {
            let always_fires = rule.condition.inputs() == 0 && questions & numbers == 0;
            if always_fires {
                return false;
            }
            asked |= questions;
        }
    }
    // With no `else` the table was proved to have no gap, so only a NaN can silence every rule.
    numbers & otherwise_reads.unwrap_or(asked) != 0
}

//! A whole table, ready to evaluate.

use super::grid::Grid;
use super::scratch::with_scratch;
use super::{Centroid, Formula, Input, RuleBase};
use crate::arithmetic::{Word, float};
use crate::limits;

#[derive(Debug)]
pub struct Engine {
    pub rule_base: RuleBase,
    pub output: Output,
    otherwise: Option<Formula>,
    /// A faster way to the same bits, for the tables that have one.
    grid: Option<Grid>,
    /// Where each input's degrees start in the scratch space, and then where they all end.
    offsets: Vec<usize>,
}

#[derive(Debug)]
pub enum Output {
    /// Each rule's outcome. The strongest rule wins.
    Strongest(Vec<Word>),
    /// Each outcome with its rules, in the order first named. The greatest sum wins.
    Vote(Vec<(Word, Vec<usize>)>),
    /// Each rule's outcome, to be averaged by strength.
    Average(Vec<Formula>),
    Centroid(Centroid),
}

impl Engine {
    pub fn new(rule_base: RuleBase, output: Output, otherwise: Option<Formula>) -> Engine {
        let mut offsets = vec![0];
        for input in &rule_base.inputs {
            let terms = if let Input::Scale(scale) = input { scale.terms.len() } else { 0 };
            offsets.push(offsets[offsets.len() - 1] + terms);
        }
        Engine { grid: Grid::new(&rule_base, &output), rule_base, output, otherwise, offsets }
    }

    pub fn may_lack_value(&self) -> bool {
        self.otherwise.as_ref().is_none_or(|it| it.as_constant().is_none())
            && self.rule_base.inputs.iter().any(|it| matches!(it, Input::Scale(_)))
    }

    /// Nothing if the call has no value.
    #[inline]
    pub fn infer(&self, arguments: &[Word]) -> Option<Word> {
        self.grid.as_ref().and_then(|grid| grid.infer(arguments)).or_else(|| self.infer_by_rules(arguments))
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
            None => results
                .iter_mut()
                .zip(rows)
                .for_each(|(result, row)| *result = decode(by_rules(&encode(row)))),
        }
    }

    /// The definition, which handles every table and every input.
    #[inline(never)]
    pub(super) fn infer_by_rules(&self, arguments: &[Word]) -> Option<Word> {
        self.with_strengths(arguments, |clamped, strength| {
            self.conclude(clamped, &strength)
                .or_else(|| self.otherwise.as_ref().and_then(|otherwise| otherwise.evaluate(clamped)))
                // The table was proved to have no gap, so only rounding leads here.
                .or_else(|| self.conclude(clamped, &|rule| f64::from(rule == 0)))
        })
    }

    /// As `infer`, but `held` stays unless its strength is 0 or the winner's exceeds it by more than `margin`.
    pub fn infer_holding(&self, arguments: &[Word], held: Word, margin: f64) -> Option<Word> {
        let winner = self.infer(arguments)?;
        if winner == held {
            return Some(held);
        }
        let (holding, winning) = (self.strength_of(held, arguments), self.strength_of(winner, arguments));
        Some(if holding == 0.0 || winning - holding > margin { winner } else { held })
    }

    /// How strongly the rules back one symbolic outcome.
    pub fn strength_of(&self, outcome: Word, arguments: &[Word]) -> f64 {
        self.with_strengths(arguments, |_, strength| match &self.output {
            Output::Strongest(outcomes) => (0..outcomes.len())
                .filter(|&rule| outcomes[rule] == outcome)
                .map(strength)
                .fold(0.0, f64::max),
            Output::Vote(votes) => votes
                .iter()
                .find(|(value, _)| *value == outcome)
                .map_or(0.0, |(_, rules)| total(rules, &strength)),
            Output::Average(_) | Output::Centroid(_) => 0.0,
        })
    }

    /// Lends the clamped arguments, and a function from a rule to its strength.
    fn with_strengths<R>(
        &self,
        arguments: &[Word],
        work: impl FnOnce(&[Word], &dyn Fn(usize) -> f64) -> R,
    ) -> R {
        let inputs = &self.rule_base.inputs;
        let mut clamped = [0; limits::PARAMETERS];
        with_scratch(self.offsets[inputs.len()], |degrees: &mut [f64]| {
            for (index, (input, &argument)) in inputs.iter().zip(arguments).enumerate() {
                clamped[index] = argument;
                if let Input::Scale(scale) = input {
                    let x = scale.clamp(float(argument));
                    clamped[index] = x.to_bits();
                    for (degree, shape) in degrees[self.offsets[index]..].iter_mut().zip(&scale.terms) {
                        *degree = shape.degree(x);
                    }
                }
            }
            let of_term = |input: usize, term: usize| match &inputs[input] {
                Input::Scale(_) => degrees[self.offsets[input] + term],
                choice => choice.degree(term, arguments[input]),
            };
            work(&clamped[..inputs.len()], &|rule| {
                let rule = &self.rule_base.rules[rule];
                self.rule_base.degree(&rule.condition, &of_term) * rule.weight
            })
        })
    }

    /// Nothing if no rule fires.
    fn conclude(&self, clamped: &[Word], strength: &impl Fn(usize) -> f64) -> Option<Word> {
        match &self.output {
            Output::Strongest(outcomes) => {
                first_strongest(outcomes.iter().enumerate().map(|(rule, &outcome)| (outcome, strength(rule))))
            }
            Output::Vote(votes) => {
                first_strongest(votes.iter().map(|(value, rules)| (*value, total(rules, strength))))
            }
            Output::Average(outcomes) => {
                let (mut weighted, mut sum) = (0.0, 0.0);
                for (rule, outcome) in outcomes.iter().enumerate() {
                    let strength = strength(rule);
                    if strength > 0.0 {
                        weighted += strength * float(outcome.evaluate(clamped)?);
                        sum += strength;
                    }
                }
                (sum > 0.0).then(|| (weighted / sum).to_bits())
            }
            Output::Centroid(centroid) => centroid.of(strength).map(f64::to_bits),
        }
    }
}

fn total(rules: &[usize], strength: &impl Fn(usize) -> f64) -> f64 {
    rules.iter().fold(0.0, |sum, &rule| sum + strength(rule))
}

fn first_strongest(candidates: impl Iterator<Item = (Word, f64)>) -> Option<Word> {
    let stronger = |best: (Option<Word>, f64), (outcome, strength)| {
        if strength > best.1 { (Some(outcome), strength) } else { best }
    };
    candidates.fold((None, 0.0), stronger).0
}

//! What a rule table can give for sets of arguments.

mod blend;
mod degrees;
mod winners;

use std::sync::Arc;

use blend::{Entry, formula_range, greatest_blend};
use degrees::Degrees;
use winners::{backing, winners};

use super::set::{NAN, float_key, key_float};
use super::{Key, Set, Sort};
use crate::base::arithmetic::{Word, float, int};
use crate::base::fuzzy::{Engine, Formula, Input, Output, Scale, Shape, Truth, Weighted};
use crate::front::ir::{self, Id, Inference, Program};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ask {
    /// Whether the call has no value.
    Lacks,
    Result,
    /// The result where a margin holds an outcome. Those two follow the arguments.
    Holding,
}

/// How far a figure's result can be from its outcomes, as a share of the range.
const FIGURE_SLACK: f64 = 1e-4;

pub struct Table {
    engine: Arc<Engine>,
    pub sort: Sort,
    /// In steps, for one call.
    pub cost: u64,
    /// For each input with a scale: between two of these, no term turns.
    corners: Vec<Vec<f64>>,
    /// For a scale result, and each rule: where the result is if that fires alone.
    supports: Vec<(f64, f64)>,
    /// The inputs that an outcome reads.
    read: u64,
}

impl Table {
    pub fn new(program: &Program, id: Id<ir::Table>) -> Table {
        let (table, engine) = (&program.tables[id], program.engine(id).clone());
        let inputs = &engine.rule_base.inputs;
        let corners = Vec::from_iter(inputs.iter().map(|input| match input {
            Input::Scale(scale) => {
                scale.cut_at(scale.terms.iter().flat_map(|term| turns(term, scale.low, scale.high)))
            }
            Input::Choice(_) | Input::Number => Vec::new(),
        }));
        let (mut supports, mut read) = (Vec::new(), engine.otherwise_reads);
        let mut cost =
            20 + 4 * engine.rule_base.rules.iter().map(|rule| rule.condition.size() + 1).sum::<u64>();
        if let Inference::Shapes { scale, samples, .. } = table.inference {
            let scale = &program.scales[scale].shapes;
            let of_conclusions = Vec::from_iter(
                (0..table.conclusions.len()).map(|it| support(scale, &table.shape(scale, it))),
            );
            supports.extend(
                table.outcomes.iter().filter_map(|it| it.as_constant()).map(|it| of_conclusions[it as usize]),
            );
            cost += samples.unwrap_or(200) as u64;
        }
        if let Output::Weighted(weighted) = &engine.output {
            read |= weighted.outcomes.iter().fold(0, |read, it| read | it.reads(inputs.len()));
        }
        for (input, corners) in inputs.iter().zip(&corners) {
            cost += if let Input::Scale(scale) = input {
                3 * (scale.terms.len() * corners.len()) as u64
            } else {
                0
            };
        }
        Table { sort: Sort::of(table.result), engine, cost, corners, supports, read }
    }

    fn inputs(&self) -> &[Input] {
        &self.engine.rule_base.inputs
    }

    pub fn operand_sort(&self, place: usize) -> Sort {
        let is_number = self.inputs().get(place).map_or(place > self.inputs().len(), Input::is_numeric);
        if is_number { Sort::Float } else { Sort::Int }
    }

    /// With no value, the result is 0.
    pub fn at(&self, ask: Ask, operands: &[Word]) -> Word {
        let (arguments, more) = operands.split_at(self.inputs().len());
        match ask {
            Ask::Lacks => self.engine.infer(arguments).is_none().into(),
            Ask::Result => self.engine.infer(arguments).unwrap_or(0),
            Ask::Holding => self.engine.infer_holding(arguments, more[0], float(more[1])).unwrap_or(0),
        }
    }

    /// The middle one of those that part the set.
    pub fn corner_in(&self, input: usize, set: &Set) -> Option<Key> {
        let (first, last) = set.ends().filter(|_| set.single().is_none())?;
        let corners = self.corners.get(input).filter(|corners| !corners.is_empty())?;
        let inside =
            Vec::from_iter(corners.iter().map(|&x| float_key(x)).filter(|key| (first..=last).contains(key)));
        inside.get(inside.len() / 2).copied().or((last == NAN).then_some(NAN))
    }

    /// Whether all these values of an argument have the same effect.
    pub fn is_level(&self, input: usize, set: &Set) -> bool {
        let is_unread = input < self.inputs().len() && self.read >> input & 1 == 0 && !set.has(NAN);
        set.single().is_some()
            || is_unread
                && self.inputs()[input].is_numeric()
                && self.degrees(input, set).iter().all(|it| it.is_crisp())
    }

    /// It is exact where every operand has one value.
    pub fn range(&self, ask: Ask, operands: &[Set]) -> Set {
        if operands.iter().any(Set::is_empty) {
            return Set::default();
        }
        // A blend has two ways of being worked out, whose last digits may differ.
        let blends = matches!(self.engine.output, Output::Weighted(_));
        let is_settled =
            |(input, set): (usize, &Set)| set.single().is_some() || !blends && self.is_level(input, set);
        if operands.iter().enumerate().all(is_settled) {
            let word = |(place, set): (usize, &Set)| {
                self.operand_sort(place).word(set.plainest(self.operand_sort(place)))
            };
            let result = self.at(ask, &Vec::from_iter(operands.iter().enumerate().map(word)));
            return Set::point(if ask == Ask::Result { self.sort.key(result) } else { int(result) });
        }
        let (arguments, more) = operands.split_at(self.inputs().len());
        let (strengths, nans) = self.strengths(arguments);
        let may_be_silent = strengths.iter().all(|strength| strength.may_be_zero);
        let otherwise = self.engine.otherwise.as_ref();
        if ask == Ask::Lacks {
            // With no `else`, the checker has proved that some rule fires for all numbers.
            let fatal = if otherwise.is_some() { nans & self.engine.otherwise_reads } else { nans };
            return Set::between(0, (may_be_silent && fatal != 0).into());
        }
        let mut results = match &self.engine.output {
            Output::Strongest(candidates) | Output::Vote(candidates) => winners(candidates, &strengths, more),
            Output::Weighted(weighted) => self.blends(weighted, &strengths, arguments),
            Output::Whole(_) | Output::Sampled(_) => {
                let firing =
                    self.supports.iter().zip(&strengths).filter(|(_, strength)| strength.may_be_more);
                let ends = firing.map(|(&support, _)| support).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
                ends.map_or(Set::default(), floats)
            }
            Output::Strength(candidates) => match arguments[arguments.len() - 1].single() {
                Some(outcome) => floats(backing(candidates, &strengths, Some(outcome as Word))),
                None => floats((0.0, backing(candidates, &strengths, None).1)),
            },
            Output::Degree => floats((strengths[0].low, strengths[0].high)),
        };
        if let Some(formula) = otherwise.filter(|_| may_be_silent) {
            results = results.or(&self.outcomes(formula, arguments));
        }
        results
    }

    /// Of each term, for those of the values that are numbers.
    fn degrees(&self, input: usize, set: &Set) -> Vec<Degrees> {
        match &self.inputs()[input] {
            Input::Scale(scale) => {
                let ends = set.numbers(Sort::Float).ends().unwrap_or((0, 0));
                let [low, high] = [ends.0, ends.1].map(|key| scale.clamp(key_float(key)));
                // An upright edge has one degree on it, and another beside it.
                let beside = self.corners[input].iter().flat_map(|&x| [x.next_down(), x, x.next_up()]);
                let places = Vec::from_iter(beside.filter(|x| (low..=high).contains(x)).chain([high]));
                let of = |term| {
                    places.iter().fold(Degrees::at(term, low), |all, &x| all.join(Degrees::at(term, x)))
                };
                scale.terms.iter().map(of).collect()
            }
            Input::Choice(count) => {
                let of =
                    |term| Degrees::crisp(set.has(term)).join(Degrees::crisp(set.single() == Some(term)));
                (0..*count as Key).map(of).collect()
            }
            Input::Number => Vec::new(),
        }
    }

    /// Of each rule, and a bit for each argument that may be NaN.
    fn strengths(&self, arguments: &[Set]) -> (Vec<Degrees>, u64) {
        let bits = |has: fn(&Set) -> bool| -> u64 {
            let numbers =
                arguments.iter().enumerate().filter(|&(input, _)| self.inputs()[input].is_numeric());
            numbers.map(|(input, set)| u64::from(has(set)) << input).sum()
        };
        let (may_be_nan, is_nan) = (bits(|set| set.has(NAN)), bits(|set| set.single() == Some(NAN)));
        let of_terms =
            Vec::from_iter(arguments.iter().enumerate().map(|(input, set)| self.degrees(input, set)));
        let (rules, silent) = (&self.engine.rule_base, Degrees::crisp(false));
        let strengths = rules.rules.iter().zip(&self.engine.questions).map(|(rule, &asked)| {
            let strength = Degrees::of(rules, &rule.condition, &of_terms).weighted(rule.weight);
            match (asked & is_nan, asked & may_be_nan) {
                (0, 0) => strength,
                (0, _) => strength.join(silent),
                _ => silent,
            }
        });
        (strengths.collect(), may_be_nan)
    }

    fn blends(&self, weighted: &Weighted, strengths: &[Degrees], arguments: &[Set]) -> Set {
        let mut firing = Vec::new();
        for (formula, &strength) in weighted.outcomes.iter().zip(strengths).filter(|(_, it)| it.may_be_more) {
            let Some((first, last)) = self.outcomes(formula, arguments).ends() else { continue };
            let ends =
                [first, last].map(|key| if weighted.is_duration { key as f64 } else { key_float(key) });
            if !ends.iter().all(|end| end.abs() < 1e150) {
                return self.sort.all();
            }
            firing.push((strength, ends));
        }
        if firing.is_empty() {
            return Set::default();
        }
        let greatest = |sign: f64| {
            let outcomes =
                firing.iter().map(|&(strength, ends)| (strength, (sign * ends[0]).max(sign * ends[1])));
            greatest_blend(outcomes.collect(), weighted.is_sum)
        };
        let (low, high) = (-greatest(-1.0), greatest(1.0));
        if weighted.is_duration {
            Set::between(low.floor() as Key, high.ceil() as Key)
        } else {
            floats((low, high))
        }
    }

    /// A rule whose outcome reads a NaN does not fire, so the arguments count without it.
    fn outcomes(&self, formula: &Formula, arguments: &[Set]) -> Set {
        if let Some(word) = formula.as_constant() {
            return Set::point(self.sort.key(word));
        }
        let clamped = arguments.iter().zip(self.inputs()).map(|(set, input)| {
            let numbers = if input.is_numeric() { set.numbers(Sort::Float) } else { set.clone() };
            match (input, numbers.ends()) {
                (Input::Scale(scale), Some((first, last))) => {
                    Entry::Among(floats((scale.clamp(key_float(first)), scale.clamp(key_float(last)))))
                }
                _ => Entry::Among(numbers),
            }
        });
        formula_range(formula, clamped.collect()).map_or(self.sort.all(), |entry| entry.as_set(self.sort))
    }
}

/// With both zeros, if it has one.
fn floats((low, high): (f64, f64)) -> Set {
    Set::between(float_key(if low == 0.0 { -0.0 } else { low }), float_key(high + 0.0))
}

fn turns(shape: &Shape, low: f64, high: f64) -> Vec<f64> {
    [&shape.joints(low, high)[..], shape.corners()].concat()
}

fn support(scale: &Scale, shape: &Shape) -> (f64, f64) {
    let cuts = scale.cut_at(turns(shape, scale.low, scale.high));
    let is_present = |pair: &&[f64]| {
        [pair[0], pair[0].midpoint(pair[1]), pair[1]].iter().any(|&x| shape.truth(x) != Truth::Zero)
    };
    let (first, last) = (cuts.windows(2).find(is_present), cuts.windows(2).rfind(is_present));
    let slack = FIGURE_SLACK * (scale.high - scale.low);
    let (low, high) = (first.map_or(scale.low, |pair| pair[0]), last.map_or(scale.high, |pair| pair[1]));
    (scale.clamp(low - slack), scale.clamp(high + slack))
}

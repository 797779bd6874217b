//! A fast path for the usual table: straight terms, and rules that each ask for a few things at once.
//!
//! Every distinct degree is worked out once, into a register, by the same operations in the same
//! order as the definition, so the bits are the same. One row uses vector lanes across terms, and
//! visits only the rules that fire. A batch uses them across rows.

use std::collections::HashMap;

use multiversion::multiversion;

use super::{And, Condition, Hedge, Input, Or, Output, RuleBase, Shape};
use crate::arithmetic::{Word, float};

/// Rows that are evaluated side by side.
pub const LANES: usize = 32;
/// One for each bit of a word. The last always holds 1, and pads short rules.
const REGISTERS: usize = 64;
const ONE: u8 = REGISTERS as u8 - 1;
/// Terms that are evaluated side by side, and cells that a rule takes at a time.
const GROUP: usize = 4;

/// Up to this many, trying every rule costs less than finding those that fire.
const FEW_RULES: usize = 24;

type Lanes = [f64; LANES];

#[derive(Debug)]
pub struct Grid {
    /// They fill the first registers.
    terms: Vec<Terms>,
    /// Each fills the next register.
    derived: Vec<Derived>,
    rules: Vec<GridRule>,
    /// For each 64 rules, and each register, the rules that cannot fire if it is 0.
    needs: Vec<Vec<u64>>,
    and: And,
    or: Or,
    has_long_rules: bool,
    /// The result is the weighted average, not the strongest rule's outcome.
    averages: bool,
}

/// Some terms of one input. A member of an enum is a term that is 1 at its index alone.
#[derive(Debug, Default)]
struct Terms {
    input: usize,
    is_choice: bool,
    low: f64,
    high: f64,
    left: [f64; GROUP],
    top: [f64; GROUP],
    right: [f64; GROUP],
    rise: [f64; GROUP],
    fall: [f64; GROUP],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Derived {
    Hedged(Hedge, u8),
    And(u8, u8),
    Or(u8, u8),
}

#[derive(Debug)]
struct GridRule {
    cells: [u8; 2 * GROUP],
    weight: f64,
    outcome: Word,
}

impl Grid {
    /// Nothing if the table is not of the usual kind, or is too large.
    pub fn new(rule_base: &RuleBase, output: &Output) -> Option<Grid> {
        let outcomes: Vec<Word> = match output {
            Output::Strongest(outcomes) => outcomes.clone(),
            // A batch multiplies the outcomes of silent rules by 0, which must give 0.
            Output::Average(formulas) => formulas
                .iter()
                .map(|f| f.as_constant().filter(|&value| float(value).is_finite()))
                .collect::<Option<_>>()?,
            Output::Vote(_) | Output::Centroid(_) => return None,
        };
        let (mut terms, mut first_registers) = (Vec::new(), Vec::new());
        for (index, input) in rule_base.inputs.iter().enumerate() {
            first_registers.push(terms.len() * GROUP);
            terms.extend(Terms::of(index, input)?);
        }
        let mut registers = Registers {
            first_registers,
            first_derived: terms.len() * GROUP,
            derived: Vec::new(),
            known: HashMap::new(),
        };
        let mut rules = Vec::new();
        for (rule, outcome) in rule_base.rules.iter().zip(outcomes) {
            let parts = if let Condition::All(parts) = &rule.condition {
                &parts[..]
            } else {
                std::slice::from_ref(&rule.condition)
            };
            let mut cells = [ONE; 2 * GROUP];
            for (index, part) in parts.iter().enumerate() {
                *cells.get_mut(index)? = registers.of(part)?;
            }
            rules.push(GridRule { cells, weight: rule.weight, outcome });
        }
        let used = Some(registers.first_derived + registers.derived.len())
            .filter(|&used| used <= usize::from(ONE))?;
        let needing = |rules: &[GridRule], register| {
            rules.iter().rev().fold(0, |bits, rule| bits << 1 | u64::from(rule.cells.contains(&register)))
        };
        Some(Grid {
            needs: rules
                .chunks(64)
                .map(|rules| {
                    (0..used.next_multiple_of(GROUP) as u8).map(|register| needing(rules, register)).collect()
                })
                .collect(),
            has_long_rules: rules.iter().any(|rule| rule.cells[GROUP..] != [ONE; GROUP]),
            averages: matches!(output, Output::Average(_)),
            terms,
            derived: registers.derived,
            rules,
            and: rule_base.and,
            or: rule_base.or,
        })
    }

    /// Nothing if no rule fires.
    #[inline]
    pub fn infer(&self, arguments: &[Word]) -> Option<Word> {
        infer_one(self, arguments)
    }

    pub fn batch_registers() -> [Lanes; REGISTERS] {
        [[1.0; LANES]; REGISTERS]
    }

    /// For each lane a result, and a strength that is 0 if no rule fires. `columns` has each input's arguments.
    pub fn infer_lanes(
        &self,
        columns: &[[Word; LANES]],
        registers: &mut [Lanes; REGISTERS],
    ) -> ([Word; LANES], Lanes) {
        infer_lanes(self, columns, registers)
    }

    #[inline(always)]
    fn one(&self, arguments: &[Word]) -> Option<Word> {
        let mut registers = [1.0; REGISTERS];
        for (terms, registers) in self.terms.iter().zip(registers.as_chunks_mut::<GROUP>().0) {
            let x = terms.position(arguments[terms.input]);
            *registers = std::array::from_fn(|term| terms.degree(term, x));
        }
        for (index, derived) in (self.terms.len() * GROUP..).zip(&self.derived) {
            registers[index % REGISTERS] =
                self.derive(*derived, |register| registers[usize::from(register) % REGISTERS]);
        }
        match (self.and, self.averages) {
            (And::Min, true) => self.fire(&registers, And::Min, true),
            (And::Min, false) => self.fire(&registers, And::Min, false),
            (and, averages) => self.fire(&registers, and, averages),
        }
    }

    #[inline(always)]
    fn fire(&self, registers: &[f64; REGISTERS], and: And, averages: bool) -> Option<Word> {
        let (mut result, mut strength) = (0, 0.0);
        let mut try_rule = |rule: &GridRule| {
            let own = self.strength(rule, and, |register| registers[usize::from(register)]);
            (result, strength) = include(averages, (result, strength), rule.outcome, own);
        };
        if self.rules.len() <= FEW_RULES {
            for rule in &self.rules {
                try_rule(rule);
            }
        } else {
            for (rules, needs) in self.rules.chunks(64).zip(&self.needs) {
                let silent = needs
                    .iter()
                    .zip(registers)
                    .fold(0, |silent, (&needs, &degree)| silent | if degree == 0.0 { needs } else { 0 });
                let mut firing = !silent & u64::MAX >> (64 - rules.len());
                while firing != 0 {
                    try_rule(&rules[firing.trailing_zeros() as usize]);
                    firing &= firing - 1;
                }
            }
        }
        (strength > 0.0).then(|| conclude(averages, result, strength))
    }

    #[inline(always)]
    fn lanes(&self, columns: &[[Word; LANES]], registers: &mut [Lanes; REGISTERS]) -> ([Word; LANES], Lanes) {
        for (terms, registers) in self.terms.iter().zip(registers.as_chunks_mut::<GROUP>().0) {
            let x: Lanes = lanes(|lane| terms.position(columns[terms.input][lane]));
            for (term, register) in
                registers.iter_mut().enumerate().filter(|(term, _)| !terms.top[*term].is_nan())
            {
                *register = lanes(|lane| terms.degree(term, x[lane]));
            }
        }
        for (index, derived) in (self.terms.len() * GROUP..).zip(&self.derived) {
            registers[index % REGISTERS] = lanes(|lane| {
                self.derive(*derived, |register| registers[usize::from(register) % REGISTERS][lane])
            });
        }
        match (self.and, self.averages) {
            (And::Min, true) => self.fire_lanes(registers, And::Min, true),
            (And::Min, false) => self.fire_lanes(registers, And::Min, false),
            (And::Product, true) => self.fire_lanes(registers, And::Product, true),
            (And::Product, false) => self.fire_lanes(registers, And::Product, false),
        }
    }

    #[inline(always)]
    fn fire_lanes(&self, registers: &[Lanes; REGISTERS], and: And, averages: bool) -> ([Word; LANES], Lanes) {
        let (mut results, mut strengths) = ([0; LANES], [0.0; LANES]);
        for rule in &self.rules {
            let cell = |index: usize| &registers[usize::from(rule.cells[index]) % REGISTERS];
            let mut own = *cell(0);
            for index in 1..GROUP {
                own = lanes(|lane| and.apply(own[lane], cell(index)[lane]));
            }
            for index in (GROUP..2 * GROUP).filter(|_| self.has_long_rules) {
                own = lanes(|lane| and.apply(own[lane], cell(index)[lane]));
            }
            for lane in 0..LANES {
                (results[lane], strengths[lane]) = include(
                    averages,
                    (results[lane], strengths[lane]),
                    rule.outcome,
                    own[lane] * rule.weight,
                );
            }
        }
        (lanes(|lane| conclude(averages, results[lane], strengths[lane])), strengths)
    }

    #[inline(always)]
    fn strength(&self, rule: &GridRule, and: And, read: impl Fn(u8) -> f64) -> f64 {
        let all = |cells: &[u8], first: f64| {
            cells.iter().fold(first, |degree, &cell| and.apply(degree, read(cell)))
        };
        let degree = all(&rule.cells[1..GROUP], read(rule.cells[0]));
        (if self.has_long_rules { all(&rule.cells[GROUP..], degree) } else { degree }) * rule.weight
    }

    #[inline(always)]
    fn derive(&self, derived: Derived, read: impl Fn(u8) -> f64) -> f64 {
        match derived {
            Derived::Hedged(hedge, a) => hedge.apply(read(a)),
            Derived::And(a, b) => self.and.apply(read(a), read(b)),
            Derived::Or(a, b) => self.or.apply(read(a), read(b)),
        }
    }
}

#[multiversion(targets("x86_64+avx2+bmi1"))]
fn infer_one(grid: &Grid, arguments: &[Word]) -> Option<Word> {
    grid.one(arguments)
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn infer_lanes(
    grid: &Grid,
    columns: &[[Word; LANES]],
    registers: &mut [Lanes; REGISTERS],
) -> ([Word; LANES], Lanes) {
    grid.lanes(columns, registers)
}

/// A plain loop, which is sure to be inlined into the caller's instruction set.
#[inline(always)]
fn lanes<T: Copy + Default>(each: impl Fn(usize) -> T) -> [T; LANES] {
    let mut lanes = [T::default(); LANES];
    for (lane, value) in lanes.iter_mut().enumerate() {
        *value = each(lane);
    }
    lanes
}

/// Takes one more rule into a result so far and its strength.
#[inline(always)]
fn include(averages: bool, (result, strength): (Word, f64), outcome: Word, own: f64) -> (Word, f64) {
    match averages {
        true => ((float(result) + own * float(outcome)).to_bits(), strength + own),
        false => {
            (std::hint::select_unpredictable(own > strength, outcome, result), Or::Max.apply(strength, own))
        }
    }
}

#[inline(always)]
fn conclude(averages: bool, result: Word, strength: f64) -> Word {
    if averages { (float(result) / strength).to_bits() } else { result }
}

impl Terms {
    fn of(input: usize, kind: &Input) -> Option<Vec<Terms>> {
        let (corners, low, high): (Vec<[f64; 4]>, _, _) = match kind {
            Input::Choice(count @ ..REGISTERS) => {
                ((0..*count).map(|index| [index as f64; 4]).collect(), 0.0, 0.0)
            }
            Input::Choice(_) => return None,
            Input::Scale(scale) => {
                let straight =
                    |shape: &Shape| if let Shape::Straight(corners) = shape { Some(*corners) } else { None };
                (scale.terms.iter().map(straight).collect::<Option<_>>()?, scale.low, scale.high)
            }
        };
        let group = |corners: &[[f64; 4]]| {
            let each = |part: fn(&[f64; 4]) -> f64| {
                std::array::from_fn(|term| corners.get(term).map_or(f64::NAN, part))
            };
            Terms {
                input,
                is_choice: matches!(kind, Input::Choice(_)),
                low,
                high,
                left: each(|[a, ..]| *a),
                top: each(|[_, b, ..]| *b),
                right: each(|[.., d]| *d),
                rise: each(|[a, b, ..]| b - a),
                fall: each(|[.., c, d]| d - c),
            }
        };
        Some(corners.chunks(GROUP).map(group).collect())
    }

    #[inline(always)]
    fn position(&self, argument: Word) -> f64 {
        if self.is_choice {
            f64::from(argument as i32)
        } else {
            super::shape::clamp(float(argument), self.low, self.high)
        }
    }

    /// A vertical or missing side divides to an infinity, or to NaN where the degree is 1.
    #[inline(always)]
    fn degree(&self, term: usize, x: f64) -> f64 {
        let pick = |on_left: f64, on_right: f64| {
            std::hint::select_unpredictable(x < self.top[term], on_left, on_right)
        };
        let degree = pick(x - self.left[term], self.right[term] - x) / pick(self.rise[term], self.fall[term]);
        let degree = if degree < 1.0 { degree } else { 1.0 };
        if degree > 0.0 { degree } else { 0.0 }
    }
}

/// Gives each distinct part of a condition one register.
struct Registers {
    first_registers: Vec<usize>,
    first_derived: usize,
    derived: Vec<Derived>,
    known: HashMap<Derived, u8>,
}

impl Registers {
    fn of(&mut self, condition: &Condition) -> Option<u8> {
        let (parts, combine): (_, fn(u8, u8) -> Derived) = match condition {
            Condition::Is { input, term } => return u8::try_from(self.first_registers[*input] + term).ok(),
            Condition::Hedged(hedge, inner) => {
                return self.of(inner).and_then(|inner| self.derive(Derived::Hedged(*hedge, inner)));
            }
            Condition::All(parts) => (parts, Derived::And),
            Condition::Any(parts) => (parts, Derived::Or),
        };
        let first = self.of(parts.first()?)?;
        parts[1..]
            .iter()
            .try_fold(first, |so_far, part| self.of(part).and_then(|next| self.derive(combine(so_far, next))))
    }

    fn derive(&mut self, derived: Derived) -> Option<u8> {
        let next = u8::try_from(self.first_derived + self.derived.len()).ok()?;
        Some(*self.known.entry(derived).or_insert_with(|| {
            self.derived.push(derived);
            next
        }))
    }
}

//! Rules, and how strongly each fires.

use std::sync::Arc;

use super::Scale;
use crate::arithmetic::{Word, float};

/// A table without its outcomes.
#[derive(Clone, Debug, Default)]
pub struct RuleBase {
    pub inputs: Vec<Input>,
    pub rules: Vec<Rule>,
    pub and: And,
    pub or: Or,
}

#[derive(Clone, Debug)]
pub enum Input {
    Scale(Arc<Scale>),
    /// A `bool` or an enum with this many values, each a term whose degree is 0 or 1.
    Choice(usize),
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub condition: Condition,
    pub weight: f64,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Is { input: usize, term: usize },
    Hedged(Hedge, Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hedge {
    Not,
    Very,
    Somewhat,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum And {
    #[default]
    Min,
    Product,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Or {
    #[default]
    Max,
    Probabilistic,
}

impl Hedge {
    #[inline(always)]
    pub fn apply(self, degree: f64) -> f64 {
        match self {
            Hedge::Not => 1.0 - degree,
            Hedge::Very => degree * degree,
            Hedge::Somewhat => degree.sqrt(),
        }
    }
}

impl And {
    #[inline(always)]
    pub fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            And::Min if a < b => a,
            And::Min => b,
            And::Product => a * b,
        }
    }
}

impl Or {
    #[inline(always)]
    pub fn apply(self, a: f64, b: f64) -> f64 {
        let (low, high) = if a < b { (a, b) } else { (b, a) };
        match self {
            Or::Max => high,
            // In this form a degree of exactly 0 or 1 gives an exact result, as analysis assumes.
            Or::Probabilistic => high + low * (1.0 - high),
        }
    }
}

impl Input {
    pub fn degree(&self, term: usize, argument: Word) -> f64 {
        match self {
            Input::Scale(scale) => scale.terms[term].degree(scale.clamp(float(argument))),
            Input::Choice(_) => f64::from(argument == term as Word),
        }
    }
}

impl RuleBase {
    /// A rule's strength at these arguments.
    pub fn strength(&self, rule: &Rule, arguments: &[Word]) -> f64 {
        self.degree(&rule.condition, &|input, term| self.inputs[input].degree(term, arguments[input]))
            * rule.weight
    }

    pub fn degree(&self, condition: &Condition, of_term: &impl Fn(usize, usize) -> f64) -> f64 {
        let (parts, mut degree) = match condition {
            Condition::Is { input, term } => return of_term(*input, *term),
            Condition::Hedged(hedge, inner) => return hedge.apply(self.degree(inner, of_term)),
            Condition::All(parts) => (parts, 1.0),
            Condition::Any(parts) => (parts, 0.0),
        };
        for part in parts {
            let next = self.degree(part, of_term);
            degree = match condition {
                Condition::All(_) => self.and.apply(degree, next),
                _ => self.or.apply(degree, next),
            };
        }
        degree
    }
}

impl Condition {
    /// How many terms and hedges it takes to evaluate.
    pub fn size(&self) -> u64 {
        match self {
            Condition::Is { .. } => 1,
            Condition::Hedged(_, inner) => 1 + inner.size(),
            Condition::All(parts) | Condition::Any(parts) => parts.iter().map(Condition::size).sum(),
        }
    }
}

//! A table's crisp twin, whose rules fire just where the table's own reach a given strength.
//!
//! That is exact for `min` and `max`, which the twin takes every `and` and `or` to be.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Budget, Exhausted};
use crate::base::fuzzy::{Condition, Hedge, Input, Rule, RuleBase, Scale, Shape};

/// Halvings of the distance to the edge of a level set.
const HALVINGS: usize = 64;

pub fn crisp_twin(rule_base: &RuleBase, strength: f64, budget: &mut Budget) -> Result<RuleBase, Exhausted> {
    let mut sets =
        LevelSets { rule_base, terms: vec![Vec::new(); rule_base.inputs.len()], known: HashMap::new() };
    let mut rules = Vec::new();
    for rule in rule_base.rules.iter().filter(|rule| rule.weight >= strength) {
        rules.push(Rule {
            condition: sets.reaching(&rule.condition, strength / rule.weight, budget)?,
            weight: 1.0,
        });
    }
    let twin = |(input, terms): (&Input, _)| match input {
        Input::Scale(scale) => Input::Scale(Arc::new(Scale { low: scale.low, high: scale.high, terms })),
        Input::Choice(_) => input.clone(),
    };
    Ok(RuleBase {
        inputs: rule_base.inputs.iter().zip(sets.terms).map(twin).collect(),
        rules,
        ..RuleBase::default()
    })
}

struct LevelSets<'a> {
    rule_base: &'a RuleBase,
    /// The twin's, for each input.
    terms: Vec<Vec<Shape>>,
    /// The twin's term for an input, a term and the bits of a degree.
    known: HashMap<(usize, usize, u64), usize>,
}

impl LevelSets<'_> {
    /// Holds where `condition` has at least that degree.
    fn reaching(
        &mut self,
        condition: &Condition,
        degree: f64,
        budget: &mut Budget,
    ) -> Result<Condition, Exhausted> {
        budget.spend(Budget::OVERHEAD)?;
        let mut each = |parts: &[Condition]| -> Result<Vec<Condition>, Exhausted> {
            parts.iter().map(|part| self.reaching(part, degree, budget)).collect()
        };
        Ok(match condition {
            Condition::All(parts) => Condition::All(each(parts)?),
            Condition::Any(parts) => Condition::Any(each(parts)?),
            Condition::Hedged(Hedge::Very, inner) => self.reaching(inner, degree.sqrt(), budget)?,
            Condition::Hedged(Hedge::Somewhat, inner) => self.reaching(inner, degree * degree, budget)?,
            Condition::Hedged(Hedge::Not, inner) => Condition::Hedged(
                Hedge::Not,
                Box::new(self.reaching(inner, (1.0 - degree).next_up().min(1.0), budget)?),
            ),
            &Condition::Is { input, term } => {
                Condition::Is { input, term: self.term(input, term, degree, budget)? }
            }
        })
    }

    fn term(
        &mut self,
        input: usize,
        term: usize,
        degree: f64,
        budget: &mut Budget,
    ) -> Result<usize, Exhausted> {
        let Input::Scale(scale) = &self.rule_base.inputs[input] else { return Ok(term) };
        let key = (input, term, degree.to_bits());
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        budget.spend(2 * HALVINGS * Budget::OVERHEAD)?;
        self.known.insert(key, self.terms[input].len());
        self.terms[input].push(level_set(scale, &scale.terms[term], degree.max(f64::MIN_POSITIVE)));
        Ok(self.terms[input].len() - 1)
    }
}

/// 1 on the one stretch of the range where `shape` has at least that degree, and 0 elsewhere.
fn level_set(scale: &Scale, shape: &Shape, degree: f64) -> Shape {
    let summit = scale.summit(shape);
    if shape.degree(summit) < degree {
        return Shape::Straight([f64::INFINITY; 4]);
    }
    let [left, right] = [scale.low, scale.high].map(|end| {
        if shape.degree(end) >= degree {
            return end;
        }
        let (mut inside, mut outside) = (summit, end);
        for _ in 0..HALVINGS {
            let middle = inside.midpoint(outside);
            if shape.degree(middle) >= degree { inside = middle } else { outside = middle }
        }
        inside
    });
    Shape::Straight([left, left, right, right])
}

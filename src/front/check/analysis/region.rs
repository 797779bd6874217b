//! Where a condition has a given degree, as a union of boxes.

use std::collections::HashMap;

use fixedbitset::FixedBitSet;

use super::pieces::Pieces;
use super::{Budget, Exhausted};
use crate::base::fuzzy::{Condition, Hedge, Truth};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Degree {
    AboveZero,
    One,
    BelowOne,
    Zero,
}

impl Degree {
    pub fn admits(self, truth: Truth) -> bool {
        match self {
            Degree::AboveZero => truth != Truth::Zero,
            Degree::One => truth == Truth::One,
            Degree::BelowOne => truth != Truth::One,
            Degree::Zero => truth == Truth::Zero,
        }
    }

    /// What `x` must be for `not x` to be this.
    fn negated(self) -> Degree {
        match self {
            Degree::AboveZero => Degree::BelowOne,
            Degree::BelowOne => Degree::AboveZero,
            Degree::One => Degree::Zero,
            Degree::Zero => Degree::One,
        }
    }
}

/// A box: for some inputs, the pieces that it covers. It covers all of every other input.
#[derive(Clone, Default)]
pub struct Patch(pub Vec<(usize, FixedBitSet)>);

impl Patch {
    pub fn intersection(&self, other: &Patch) -> Option<Patch> {
        self.clone().narrowed(other)
    }

    fn narrowed(mut self, other: &Patch) -> Option<Patch> {
        for (input, pieces) in &other.0 {
            match self.0.iter_mut().find(|(own, _)| own == input) {
                Some((_, own)) if own.is_disjoint(pieces) => return None,
                Some((_, own)) => own.intersect_with(pieces),
                None => self.0.push((*input, pieces.clone())),
            }
        }
        Some(self)
    }

    /// A piece of each input.
    pub fn first_point(&self, inputs: usize) -> Vec<usize> {
        let mut point = vec![0; inputs];
        self.0.iter().for_each(|(input, pieces)| point[*input] = pieces.minimum().unwrap_or(0));
        point
    }

    fn cost(&self) -> usize {
        self.0.iter().map(|(_, pieces)| Budget::OVERHEAD + pieces.len() / 8).sum::<usize>() + Budget::OVERHEAD
    }
}

pub struct Regions<'a> {
    pieces: &'a Pieces,
    terms: HashMap<(usize, usize, Degree), Vec<Patch>>,
}

impl<'a> Regions<'a> {
    pub fn new(pieces: &'a Pieces) -> Regions<'a> {
        Regions { pieces, terms: HashMap::new() }
    }

    /// Both choices for `and`, and both for `or`, agree on which results are 0 and which are 1.
    pub fn of(
        &mut self,
        condition: &Condition,
        degree: Degree,
        budget: &mut Budget,
    ) -> Result<Vec<Patch>, Exhausted> {
        let needs_all = matches!(degree, Degree::AboveZero | Degree::One);
        match condition {
            Condition::Is { input, term } => self.term(*input, *term, degree, budget),
            Condition::Hedged(Hedge::Not, inner) => self.of(inner, degree.negated(), budget),
            Condition::Hedged(_, inner) => self.of(inner, degree, budget),
            Condition::All(parts) if needs_all => self.intersection(parts, degree, budget),
            Condition::Any(parts) if !needs_all => self.intersection(parts, degree, budget),
            Condition::All(parts) | Condition::Any(parts) => self.union(parts, degree, budget),
        }
    }

    fn term(
        &mut self,
        input: usize,
        term: usize,
        degree: Degree,
        budget: &mut Budget,
    ) -> Result<Vec<Patch>, Exhausted> {
        let pieces = &self.pieces.inputs[input];
        if !self.terms.contains_key(&(input, term, degree)) {
            budget.spend(pieces.count())?;
        }
        let region = self.terms.entry((input, term, degree)).or_insert_with(|| {
            let mut covered = FixedBitSet::with_capacity(pieces.count());
            covered.extend((0..pieces.count()).filter(|&piece| degree.admits(pieces.truth(term, piece))));
            if covered.is_clear() { Vec::new() } else { vec![Patch(vec![(input, covered)])] }
        });
        budget.spend(region.iter().map(Patch::cost).sum())?;
        Ok(region.clone())
    }

    fn intersection(
        &mut self,
        parts: &[Condition],
        degree: Degree,
        budget: &mut Budget,
    ) -> Result<Vec<Patch>, Exhausted> {
        let mut region = vec![Patch::default()];
        for part in parts {
            let next = self.of(part, degree, budget)?;
            if let [only] = &next[..] {
                budget.spend(region.len() * only.cost())?;
                region = region.into_iter().filter_map(|patch| patch.narrowed(only)).collect();
            } else {
                // Charged high, as this is the one place where memory can multiply.
                budget.spend(region.iter().map(Patch::cost).sum::<usize>().saturating_mul(4 * next.len()))?;
                region = region
                    .iter()
                    .flat_map(|patch| next.iter().filter_map(|other| patch.intersection(other)))
                    .collect();
            }
        }
        Ok(region)
    }

    /// Alternatives on one input become one box.
    fn union(
        &mut self,
        parts: &[Condition],
        degree: Degree,
        budget: &mut Budget,
    ) -> Result<Vec<Patch>, Exhausted> {
        let (mut narrow, mut wide): (Vec<(usize, FixedBitSet)>, Vec<Patch>) = (Vec::new(), Vec::new());
        for part in parts {
            for mut patch in self.of(part, degree, budget)? {
                let same_input =
                    narrow.iter_mut().find(|(input, _)| patch.0.first().is_some_and(|(own, _)| own == input));
                match (patch.0.len(), same_input) {
                    (1, Some((_, pieces))) => pieces.union_with(&patch.0[0].1),
                    (1, None) => narrow.append(&mut patch.0),
                    _ => wide.push(patch),
                }
            }
        }
        wide.extend(narrow.into_iter().map(|side| Patch(vec![side])));
        Ok(wide)
    }
}

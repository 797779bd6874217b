//! Questions about many boxes at once, answered with a bitset of boxes for each piece.

use std::collections::HashSet;

use fixedbitset::FixedBitSet;

use super::pieces::Pieces;
use super::region::Patch;
use super::{Budget, Exhausted};

pub struct Index {
    /// Each with its rule, in the rules' order.
    pub patches: Vec<(usize, Patch)>,
    inputs: Vec<InputIndex>,
}

struct InputIndex {
    /// The boxes that leave out some piece of this input.
    constraining: FixedBitSet,
    /// For each piece, the boxes that cover it.
    covering: Vec<FixedBitSet>,
    /// The pieces at which a gap is worth looking for: if there is one anywhere, there is one here.
    thinnest: Vec<usize>,
}

impl Index {
    pub fn new(
        patches: Vec<(usize, Patch)>,
        pieces: &Pieces,
        budget: &mut Budget,
    ) -> Result<Index, Exhausted> {
        let mut inputs = Vec::new();
        for (input, pieces) in pieces.inputs.iter().enumerate() {
            budget.spend(pieces.count() * (patches.len() / 8 + Budget::OVERHEAD))?;
            let side = |(number, (_, patch)): (usize, &'_ (usize, Patch))| {
                patch
                    .0
                    .iter()
                    .position(|(own, covered)| *own == input && !covered.is_full())
                    .map(|side| (number, side))
            };
            let sides: Vec<(usize, usize)> = patches.iter().enumerate().filter_map(side).collect();
            let mut constraining = FixedBitSet::with_capacity(patches.len());
            constraining.extend(sides.iter().map(|&(number, _)| number));
            let mut unconstrained = constraining.clone();
            unconstrained.toggle_range(..);
            let mut covering = vec![unconstrained; pieces.count()];
            for (number, side) in sides {
                let covered = &patches[number].1.0[side].1;
                budget.spend(covered.count_ones(..))?;
                covered.ones().for_each(|piece| covering[piece].insert(number));
            }
            inputs.push(InputIndex { thinnest: thinnest(&covering), constraining, covering });
        }
        Ok(Index { patches, inputs })
    }

    pub fn patches_of(&self, rule: usize) -> &[(usize, Patch)] {
        let start = self.patches.partition_point(|(own, _)| *own < rule);
        &self.patches[start..self.patches.partition_point(|(own, _)| *own <= rule)]
    }

    /// The boxes that share a point with this one.
    pub fn overlapping(&self, patch: &Patch, budget: &mut Budget) -> Result<FixedBitSet, Exhausted> {
        let mut boxes = self.all();
        for (input, pieces) in &patch.0 {
            budget.spend(pieces.count_ones(..) * self.words() + Budget::OVERHEAD)?;
            let mut on_any = FixedBitSet::with_capacity(self.patches.len());
            pieces.ones().for_each(|piece| on_any.union_with(&self.inputs[*input].covering[piece]));
            boxes.intersect_with(&on_any);
        }
        Ok(boxes)
    }

    /// The pieces of one input that none of `boxes` covers.
    pub fn uncovered(&self, input: usize, boxes: &FixedBitSet) -> Vec<bool> {
        self.inputs[input].covering.iter().map(|covering| covering.is_disjoint(boxes)).collect()
    }

    /// Candidates for firing wherever `rule` does: the rules that fire at two far corners of it.
    pub fn rules_throughout(&self, rule: usize, budget: &mut Budget) -> Result<Vec<usize>, Exhausted> {
        let patch = &self.patches_of(rule)[0].1;
        let [at_first, at_last] = [false, true].map(|is_last| {
            let mut boxes = self.all();
            for (input, index) in self.inputs.iter().enumerate() {
                let pieces = patch.0.iter().find(|(own, _)| *own == input).map(|(_, pieces)| pieces);
                let piece = if is_last {
                    pieces.map_or(Some(index.covering.len() - 1), FixedBitSet::maximum)
                } else {
                    pieces.and_then(FixedBitSet::minimum)
                };
                boxes.intersect_with(&index.covering[piece.unwrap_or(0)]);
            }
            boxes
        });
        let candidates = at_first.count_ones(..) + at_last.count_ones(..);
        budget.spend(2 * self.inputs.len() * self.words() + 4 * candidates)?;
        let rules = |boxes: FixedBitSet| {
            let mut rules = FixedBitSet::with_capacity(self.patches[self.patches.len() - 1].0 + 1);
            boxes.ones().for_each(|number| rules.insert(self.patches[number].0));
            rules
        };
        Ok((&rules(at_first) & &rules(at_last)).ones().collect())
    }

    /// A piece of each input that no box covers, if there is such a point.
    pub fn find_gap(&self, budget: &mut Budget) -> Result<Option<Vec<usize>>, Exhausted> {
        let mut point = vec![0; self.inputs.len()];
        let undecided: Vec<usize> = (0..self.inputs.len()).collect();
        Ok(self.switch_off(&self.all(), &undecided, &mut point, budget)?.then_some(point))
    }

    /// Depth first: chooses pieces of the undecided inputs that leave none of the `live` boxes.
    fn switch_off(
        &self,
        live: &FixedBitSet,
        undecided: &[usize],
        point: &mut [usize],
        budget: &mut Budget,
    ) -> Result<bool, Exhausted> {
        if live.is_clear() {
            return Ok(true);
        }
        budget.spend((undecided.len() + 1) * (4 * self.words() + Budget::OVERHEAD))?;
        let Some(input) = self.most_telling(live, undecided) else { return Ok(false) };
        let rest: Vec<usize> = undecided.iter().copied().filter(|&other| other != input).collect();
        let index = &self.inputs[input];
        budget.spend(index.thinnest.len() * (3 * self.words() + Budget::OVERHEAD))?;
        let sparsest = index
            .thinnest
            .iter()
            .copied()
            .min_by_key(|&piece| live.intersection_count(&index.covering[piece]))
            .unwrap_or(0);
        let mut fewest = live.clone();
        fewest.intersect_with(&index.covering[sparsest]);
        // A piece that keeps all of those boxes, and more, can do no better.
        let others =
            index.thinnest.iter().copied().filter(|&piece| !fewest.is_subset(&index.covering[piece]));
        for piece in [sparsest].into_iter().chain(others) {
            point[input] = piece;
            let mut left = live.clone();
            left.intersect_with(&index.covering[piece]);
            if self.switch_off(&left, &rest, point, budget)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The input to decide next: the last hope of switching most boxes off, else the one that most depend on.
    /// Nothing if some live box no longer depends on any, and so covers all that is left.
    fn most_telling(&self, live: &FixedBitSet, undecided: &[usize]) -> Option<usize> {
        let constraining = |input: usize| self.inputs[input].constraining.as_slice();
        let mut on_one_only = live.as_slice().to_vec();
        for (word, boxes) in on_one_only.iter_mut().enumerate() {
            let count = |(once, twice): (usize, usize), &input: &usize| {
                (once | constraining(input)[word], twice | once & constraining(input)[word])
            };
            let (once, twice) = undecided.iter().fold((0, 0), count);
            if *boxes & !once != 0 {
                return None;
            }
            *boxes &= !twice;
        }
        let shared = |boxes: &[usize], input| {
            boxes.iter().zip(constraining(input)).map(|(a, b)| (a & b).count_ones()).sum::<u32>()
        };
        undecided
            .iter()
            .rev()
            .copied()
            .max_by_key(|&input| (shared(&on_one_only, input), shared(live.as_slice(), input)))
    }

    fn all(&self) -> FixedBitSet {
        let mut all = FixedBitSet::with_capacity(self.patches.len());
        all.insert_range(..);
        all
    }

    fn words(&self) -> usize {
        self.patches.len().div_ceil(64)
    }
}

/// Leaves out each piece whose boxes repeat another's, or include all of a neighbour's.
fn thinnest(covering: &[FixedBitSet]) -> Vec<usize> {
    let mut distinct: Vec<usize> = (0..covering.len()).collect();
    distinct.dedup_by_key(|piece| &covering[*piece]);
    let mut seen = HashSet::new();
    let is_thinnest = |&at: &usize| {
        let mut neighbours = [at.wrapping_sub(1), at + 1].into_iter().filter_map(|at| distinct.get(at));
        !neighbours.any(|&neighbour| covering[neighbour].is_subset(&covering[distinct[at]]))
    };
    (0..distinct.len())
        .filter(is_thinnest)
        .map(|at| distinct[at])
        .filter(|&piece| seen.insert(&covering[piece]))
        .collect()
}

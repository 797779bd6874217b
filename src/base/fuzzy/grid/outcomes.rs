//! Keeps an average among the outcomes that fire, without noting which those are.
//!
//! Rounding can carry an average only a few floats past one of them. So one that is that near to an
//! outcome, and far from every other, becomes that outcome: it cannot lie outside the ones that fire.

use crate::base::arithmetic::{Word, float};

/// Floats are filed in runs of 2¹⁶, which is more than an average of the most rules can stray.
const RUN: u32 = 16;
const FILTER_WORDS: usize = 64;

#[derive(Debug)]
pub struct Outcomes {
    /// The bits of each but 0, which no average strays past. In order.
    sorted: Vec<Word>,
    /// How many floats an average can stray.
    reach: u64,
    /// Has a bit for each run that is within reach of an outcome.
    filter: [u64; FILTER_WORDS],
}

const _: () = assert!(reach(crate::base::limits::TABLE_RULES) < 1 << RUN);

impl Outcomes {
    /// One for each rule.
    pub fn new(outcomes: &[Word]) -> Outcomes {
        let mut sorted: Vec<Word> = outcomes.iter().copied().filter(|&own| float(own) != 0.0).collect();
        sorted.sort_unstable();
        sorted.dedup();
        let (reach, mut filter) = (reach(outcomes.len()), [0; FILTER_WORDS]);
        for near in sorted.iter().flat_map(|&outcome| [outcome - reach, outcome, outcome + reach]) {
            let (word, bit) = filed(near);
            filter[word] |= bit;
        }
        Outcomes { sorted, reach, filter }
    }

    /// Nothing if it is near two outcomes.
    #[inline(always)]
    pub fn settle(&self, average: Word) -> Option<Word> {
        let (word, bit) = filed(average);
        if self.filter[word] & bit == 0 { Some(average) } else { self.settle_by_search(average) }
    }

    #[inline(never)]
    fn settle_by_search(&self, average: Word) -> Option<Word> {
        let around = 3 * self.reach;
        match self.sorted[self.sorted.partition_point(|&outcome| outcome + around < average)..] {
            [_, second, ..] if second.abs_diff(average) <= around => None,
            [first, ..] if first.abs_diff(average) <= self.reach => Some(first),
            _ => Some(average),
        }
    }
}

/// Each product, each sum and the division can be off by one float.
const fn reach(rules: usize) -> u64 {
    2 * rules as u64 + 2
}

/// The word and the bit of a float's run.
#[inline(always)]
fn filed(value: Word) -> (usize, u64) {
    ((value >> (RUN + 6)) as usize % FILTER_WORDS, 1 << ((value >> RUN) % 64))
}

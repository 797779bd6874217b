//! A result, as it builds up rule by rule.

use std::hint::select_unpredictable;

use crate::arithmetic::{Word, float};
use crate::fuzzy::average::among;
use crate::fuzzy::{And, Or};

#[derive(Clone, Copy)]
pub struct Tally {
    /// The weighted sum of the outcomes, or the strongest rule's outcome.
    pub result: Word,
    /// The sum of the strengths, or the greatest.
    pub strength: f64,
    /// Of the outcomes in an average.
    pub least: f64,
    pub greatest: f64,
}

impl Tally {
    pub const EMPTY: Tally =
        Tally { result: 0, strength: 0.0, least: f64::INFINITY, greatest: f64::NEG_INFINITY };

    /// Takes in one more rule.
    #[inline(always)]
    pub fn with(self, averages: bool, outcome: Word, strength: f64) -> Tally {
        if !averages {
            return Tally {
                result: select_unpredictable(strength > self.strength, outcome, self.result),
                strength: Or::Max.apply(self.strength, strength),
                ..self
            };
        }
        // All ones are a NaN, which both comparisons pass over.
        let if_firing = float(outcome | Word::from(strength == 0.0).wrapping_neg());
        Tally {
            result: (float(self.result) + strength * float(outcome)).to_bits(),
            strength: self.strength + strength,
            least: And::Min.apply(if_firing, self.least),
            greatest: Or::Max.apply(self.greatest, if_firing),
        }
    }

    #[inline(always)]
    pub fn conclusion(self, averages: bool) -> Word {
        if averages {
            among(float(self.result) / self.strength, self.least, self.greatest).to_bits()
        } else {
            self.result
        }
    }
}

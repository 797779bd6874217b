//! Puts a host's `f32` on the edge of a term that it stands for.

use crate::base::arithmetic::{Word, float, through_f32};
use crate::base::fuzzy::Input;

/// The corners of one scale's terms, and the ends of its range, that an `f32` cannot hold exactly.
#[derive(Clone, Debug, Default)]
pub struct Edges {
    /// Each as an `f32` has it, and as it is.
    inexact: Vec<(f64, f64)>,
}

impl Edges {
    pub fn of(input: &Input) -> Edges {
        let Input::Scale(scale) = input else { return Edges::default() };
        let corners = scale.terms.iter().flat_map(|shape| shape.corners()).chain([&scale.low, &scale.high]);
        let mut inexact: Vec<_> = corners
            .map(|&edge| (through_f32(edge), edge))
            .filter(|(rounded, edge)| rounded != edge)
            .collect();
        inexact.sort_by(|a, b| a.0.total_cmp(&b.0));
        inexact.dedup_by_key(|(rounded, _)| *rounded);
        Edges { inexact }
    }

    pub fn is_empty(&self) -> bool {
        self.inexact.is_empty()
    }

    #[inline]
    pub fn snap(&self, argument: Word) -> Word {
        match self.inexact.iter().find(|(rounded, _)| *rounded == float(argument)) {
            Some((_, edge)) => edge.to_bits(),
            None => argument,
        }
    }
}

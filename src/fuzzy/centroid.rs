//! Mamdani inference: the centroid of the outcomes' terms, each cut down to its rule's strength.

use super::{And, Or, Scale};

/// Samples are aggregated this many at a time, so that they fit on the stack.
const BLOCK: usize = 256;

#[derive(Debug)]
pub struct Centroid {
    pub implication: And,
    pub aggregate: Or,
    positions: Vec<f64>,
    /// For each term that is an outcome: its degree at each position, and its rules.
    outcomes: Vec<(Vec<f64>, Vec<usize>)>,
}

impl Centroid {
    /// `terms` has each rule's outcome.
    pub fn new(scale: &Scale, terms: &[usize], samples: usize, implication: And, aggregate: Or) -> Centroid {
        let positions: Vec<f64> = (0..samples).map(|sample| position(scale, samples, sample)).collect();
        let outcomes = scale.terms.iter().enumerate().filter_map(|(term, shape)| {
            let rules: Vec<usize> = (0..terms.len()).filter(|&rule| terms[rule] == term).collect();
            (!rules.is_empty()).then(|| (positions.iter().map(|&x| shape.degree(x)).collect(), rules))
        });
        Centroid { implication, aggregate, outcomes: outcomes.collect(), positions }
    }

    /// Nothing if the aggregated shape has no area.
    pub fn of(&self, strength: &impl Fn(usize) -> f64) -> Option<f64> {
        // Under `max` only a term's strongest rule matters.
        let mut strongest = [0.0; crate::limits::SCALE_TERMS];
        for (strongest, (_, rules)) in strongest.iter_mut().zip(&self.outcomes) {
            *strongest = rules.iter().map(|&rule| strength(rule)).fold(0.0, f64::max);
        }
        let (mut moment, mut area) = (0.0, 0.0);
        for (block, positions) in self.positions.chunks(BLOCK).enumerate() {
            let mut heights = [0.0; BLOCK];
            for ((degrees, rules), &strongest) in
                self.outcomes.iter().zip(&strongest).filter(|(_, s)| **s > 0.0)
            {
                let mut add = |strength: f64| {
                    for (height, &degree) in heights.iter_mut().zip(&degrees[block * BLOCK..]) {
                        *height = self.aggregate.apply(*height, self.implication.apply(strength, degree));
                    }
                };
                match self.aggregate {
                    Or::Max => add(strongest),
                    Or::Probabilistic => {
                        rules.iter().map(|&rule| strength(rule)).filter(|&s| s > 0.0).for_each(add)
                    }
                }
            }
            for (x, height) in positions.iter().zip(heights) {
                moment += x * height;
                area += height;
            }
        }
        (area > 0.0).then(|| moment / area)
    }
}

/// Whether a term is above 0 at any sample. A shape has one peak, so few samples need a look.
pub fn is_ever_sampled(scale: &Scale, term: usize, samples: usize) -> bool {
    let shape = scale.terms[term];
    let nearest = |x: &f64| ((x - scale.low) / (scale.high - scale.low) * samples as f64) as usize;
    let near_corners =
        shape.corners().iter().map(nearest).flat_map(|at| [at.saturating_sub(1), at, at.saturating_add(1)]);
    near_corners
        .chain([0, samples])
        .any(|at| shape.degree(position(scale, samples, at.min(samples - 1))) > 0.0)
}

/// The middle of a slice of the range.
fn position(scale: &Scale, samples: usize, sample: usize) -> f64 {
    scale.low + (sample as f64 + 0.5) * ((scale.high - scale.low) / samples as f64)
}

//! Mamdani inference with `samples`: the centroid of the heights at evenly spaced places.

use super::row::Row;
use super::rule::Degree;
use super::{And, Or, Precise, Scale, Shape, Wide};

/// Samples are aggregated this many at a time, so that they fit on the stack.
const BLOCK: usize = 256;
/// The share of the area that doubt may come to. Plain floats are kept for as long as they can be, to match other tools.
const TOLERANCE: f64 = 1e-9;
/// Sums of at least this size have lost nothing to underflow.
const SMALLEST_SUM: f64 = 1e-280;

#[derive(Debug)]
pub struct Sampled {
    implication: And,
    aggregate: Or,
    low: f64,
    high: f64,
    positions: Vec<f64>,
    outcomes: Vec<Outcome>,
}

/// A term that some rules give.
#[derive(Debug)]
struct Outcome {
    shape: Shape,
    /// At each position.
    degrees: Vec<f64>,
    rules: Vec<usize>,
}

impl Sampled {
    /// `terms` has each rule's outcome.
    pub fn new(scale: &Scale, terms: &[usize], samples: usize, implication: And, aggregate: Or) -> Sampled {
        let positions: Vec<f64> = (0..samples).map(|sample| position(scale, samples, sample)).collect();
        let outcome = |(shape, rules): (Shape, _)| Outcome {
            shape,
            degrees: positions.iter().map(|&x| shape.degree(x)).collect(),
            rules,
        };
        let outcomes = scale.outcomes(terms).map(outcome).collect();
        Sampled { implication, aggregate, low: scale.low, high: scale.high, positions, outcomes }
    }

    /// Nothing if no rule fires.
    pub fn of(&self, row: &Row) -> Option<f64> {
        // Under `max` only a term's strongest rule matters.
        let (mut strongest, mut doubt, mut fires) = ([0.0; crate::base::limits::SCALE_TERMS], 0.0, false);
        for (strongest, outcome) in strongest.iter_mut().zip(&self.outcomes) {
            for strength in outcome.rules.iter().map(|&rule| row.estimate(rule)) {
                *strongest = strength.value.max(*strongest);
                fires |= !strength.is_zero();
                if !strength.is_sure() {
                    doubt += strength.doubt;
                }
            }
        }
        if !fires {
            return None;
        }
        let (moment, area) = self.sums(row, &strongest);
        let is_sure = doubt * self.positions.len() as f64 <= TOLERANCE * area
            && area * (self.high - self.low).min(1.0) >= SMALLEST_SUM;
        let centroid = if is_sure { moment / area } else { self.wide_centroid(row) };
        Some(centroid.clamp(self.low, self.high))
    }

    fn sums(&self, row: &Row, strongest: &[f64]) -> (f64, f64) {
        let (mut moment, mut area) = (0.0, 0.0);
        for (block, positions) in self.positions.chunks(BLOCK).enumerate() {
            let mut heights = [0.0; BLOCK];
            for (outcome, &strongest) in self.outcomes.iter().zip(strongest).filter(|(_, s)| **s > 0.0) {
                let mut add = |strength: f64| {
                    for (height, &degree) in heights.iter_mut().zip(&outcome.degrees[block * BLOCK..]) {
                        *height = self.aggregate.apply(*height, self.implication.apply(strength, degree));
                    }
                };
                let strengths = outcome.rules.iter().map(|&rule| row.estimate(rule).value);
                match self.aggregate {
                    Or::Max => add(strongest),
                    Or::Probabilistic => {
                        for strength in strengths {
                            if strength > 0.0 {
                                add(strength);
                            }
                        }
                    }
                }
            }
            for (x, height) in positions.iter().zip(heights) {
                moment += x * height;
                area += height;
            }
        }
        (moment, area)
    }

    /// Some rule must fire.
    #[cold]
    fn wide_centroid(&self, row: &Row) -> f64 {
        let (mut moment, mut area) = (Wide::ZERO, Wide::ZERO);
        for positions in self.positions.chunks(BLOCK) {
            let (mut heights, mut degrees) = ([Wide::ZERO; BLOCK], [Wide::ZERO; BLOCK]);
            for outcome in &self.outcomes {
                for (degree, &x) in degrees.iter_mut().zip(positions) {
                    *degree = Precise::of_term(&outcome.shape, x).to_wide();
                }
                let mut add = |strength: Wide| {
                    for (height, &degree) in heights.iter_mut().zip(&degrees[..positions.len()]) {
                        *height =
                            self.aggregate.apply_wide(*height, self.implication.apply_wide(strength, degree));
                    }
                };
                let strengths = outcome.rules.chunks(1).map(|rule| row.strongest(rule));
                match self.aggregate {
                    Or::Max => add(row.strongest(&outcome.rules)),
                    Or::Probabilistic => {
                        for strength in strengths {
                            if !strength.is_zero() {
                                add(strength);
                            }
                        }
                    }
                }
            }
            for (&x, height) in positions.iter().zip(heights) {
                moment = moment + Wide::new(x) * height;
                area = area + height;
            }
        }
        (moment / area).to_f64()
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

//! Telling when an argument is so near a corner that some degree is nearly 0 or 1.

use super::GROUP;
use crate::base::fuzzy::Scale;
use crate::base::fuzzy::precise::SLIGHT;

/// Some corners of one input's terms.
#[derive(Debug)]
pub struct Corners {
    pub input: usize,
    places: [f64; GROUP],
    /// How near is too near.
    reaches: [f64; GROUP],
}

impl Corners {
    /// The terms must be straight. Nothing if an end of the range grazes a corner, as arguments are not clamped here.
    pub fn of(input: usize, scale: &Scale) -> Option<Vec<Corners>> {
        let mut all: Vec<(f64, f64)> = Vec::new();
        for &[from, to] in scale.terms.iter().flat_map(|shape| shape.corners().as_chunks().0) {
            if from < to {
                all.extend([from, to].map(|place| (place, (to - from) * SLIGHT)));
            }
        }
        // Of those in one place, the one with the longest reach stays.
        all.sort_by(|a, b| a.0.total_cmp(&b.0).then(b.1.total_cmp(&a.1)));
        all.dedup_by_key(|(place, _)| place.to_bits());
        let group = |corners: &[(f64, f64)]| {
            let corner = |index: usize| corners[index % corners.len()];
            Corners {
                input,
                places: std::array::from_fn(|index| corner(index).0),
                reaches: std::array::from_fn(|index| corner(index).1),
            }
        };
        let groups: Vec<Corners> = all.chunks(GROUP).map(group).collect();
        if groups.iter().any(|group| group.are_grazed(scale.low) || group.are_grazed(scale.high)) {
            return None;
        }
        Some(groups)
    }

    /// Whether `x` is very near one, but not on it.
    #[inline(always)]
    pub fn are_grazed(&self, x: f64) -> bool {
        let mut is_grazed = false;
        for index in 0..GROUP {
            let distance = (x - self.places[index]).abs();
            is_grazed |= (distance > 0.0) & (distance < self.reaches[index]);
        }
        is_grazed
    }
}

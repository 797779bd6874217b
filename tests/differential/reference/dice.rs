//! An agent's random draws.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use crate::world::dictated::Odometer;

/// An odometer, if there is one, says what is drawn.
pub struct Dice(Pcg32, pub Option<Odometer>);

impl Dice {
    pub fn new(seed: u64) -> Dice {
        Dice(Pcg32::seed_from_u64(seed), None)
    }

    pub fn between(&mut self, a: i64, b: i64) -> i64 {
        if let Some(odometer) = &self.1 {
            // Every place of a shuffle, but only three times of a wait.
            let gaps = if a.abs_diff(b) < 10 { a.abs_diff(b).max(1) as i64 } else { 2 };
            return a + (b - a) * odometer.choose(if a == b { 1 } else { gaps as usize + 1 }) as i64 / gaps;
        }
        let offset = (u128::from(self.0.next_u64()) * (u128::from(a.abs_diff(b)) + 1)) >> 64;
        (i128::from(a.min(b)) + offset as i128) as i64
    }

    pub fn shuffle(&mut self, order: &mut [usize]) {
        for last in (1..order.len()).rev() {
            order.swap(last, self.between(0, last as i64) as usize);
        }
    }

    /// Draws nothing if no weight is above 0.
    pub fn weighted(&mut self, weights: &[f64]) -> Option<usize> {
        let mut total = 0.0;
        let add = |&weight: &f64| {
            total += if weight > 0.0 { weight.min(1e300) } else { 0.0 };
            total
        };
        let sums: Vec<f64> = weights.iter().map(add).collect();
        if total == 0.0 {
            return None;
        }
        if let Some(odometer) = &self.1 {
            return Some(
                odometer.pick(&Vec::from_iter((0..weights.len()).filter(|&arm| weights[arm] > 0.0))),
            );
        }
        let fraction = (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64;
        sums.iter().position(|&sum| (fraction * total).min(total.next_down()) < sum)
    }
}

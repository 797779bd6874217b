//! The search's own random numbers, which are the same on every platform.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

pub struct Random(Pcg32);

impl Random {
    pub fn new(seed: u64) -> Random {
        Random(Pcg32::seed_from_u64(seed))
    }

    /// From 0, and below 1.
    pub fn share(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.share() * count as f64) as usize
    }

    /// Box and Muller's.
    pub fn normal(&mut self) -> f64 {
        (-2.0 * libm::log(1.0 - self.share())).sqrt() * libm::cos(std::f64::consts::TAU * self.share())
    }
}

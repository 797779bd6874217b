//! An agent's random numbers. Saved agents and recorded runs depend on every detail here.
//!
//! The generator is PCG32. An agent keeps only its seed and how many numbers it has drawn, since
//! PCG can skip ahead in logarithmic time.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use super::{DRAWS, SEED};
use crate::base::arithmetic::Word;

pub struct Generator {
    pcg: Pcg32,
    draws: u64,
}

impl Generator {
    /// Lends the agent's generator, and keeps count of what is drawn.
    pub fn with<T>(words: &mut [Word], work: impl FnOnce(&mut Generator, &mut [Word]) -> T) -> T {
        let mut generator = Generator {
            pcg: Pcg32::seed_from_u64(words[usize::from(SEED)]),
            draws: words[usize::from(DRAWS)],
        };
        generator.pcg.advance(generator.draws.wrapping_mul(2));
        let result = work(&mut generator, words);
        words[usize::from(DRAWS)] = generator.draws;
        result
    }

    fn draw(&mut self) -> u64 {
        self.draws = self.draws.wrapping_add(1);
        self.pcg.next_u64()
    }

    /// From 0 to `most`, both included.
    pub fn up_to(&mut self, most: u64) -> u64 {
        ((u128::from(self.draw()) * (u128::from(most) + 1)) >> 64) as u64
    }

    pub fn between(&mut self, a: i64, b: i64) -> i64 {
        a.min(b).wrapping_add_unsigned(self.up_to(a.abs_diff(b)))
    }

    pub fn below(&mut self, total: f64) -> f64 {
        ((self.draw() >> 11) as f64 / (1u64 << 53) as f64 * total).min(total.next_down())
    }
}

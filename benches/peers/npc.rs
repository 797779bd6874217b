//! One agent's data, and the leaves that every implementation calls.

use std::time::Duration;

/// The places where each can hide.
pub const COVERS: usize = 4;

#[derive(Clone)]
pub struct Npc {
    pub values: [f32; 9],
    rng: u32,
    sum: u32,
    current: u16,
    left: u16,
}

pub fn xorshift(state: &mut u32) -> u32 {
    *state ^= *state << 13;
    *state ^= *state >> 17;
    *state ^= *state << 5;
    *state
}

pub fn unit(random: u32) -> f32 {
    (random >> 8) as f32 / (1 << 24) as f32
}

impl Npc {
    /// Values start from `least` to 1.
    pub fn new(index: u32, least: f32) -> Npc {
        let mut rng = (index + 1).wrapping_mul(2_654_435_761) | 1;
        let values = std::array::from_fn(|slot| {
            if slot < 8 { least + unit(xorshift(&mut rng)) * (1.0 - least) } else { 0.0 }
        });
        Npc { values, rng, sum: index, current: 0, left: 0 }
    }

    /// The world changes a little.
    #[inline]
    pub fn stir(&mut self) {
        let random = xorshift(&mut self.rng);
        self.values[(random & 31).min(8) as usize] = unit(random);
    }

    #[inline]
    pub fn above(&self, slot: usize, threshold: f32) -> bool {
        self.values[slot] > threshold
    }

    #[inline]
    pub fn below(&self, slot: usize, threshold: f32) -> bool {
        self.values[slot] < threshold
    }

    #[inline]
    pub fn sees_enemy(&self) -> bool {
        self.above(1, 0.875)
    }

    #[inline]
    pub fn safety(&self, cover: usize) -> f32 {
        self.values[4 + cover]
    }

    /// From 2 to 6 seconds.
    #[inline]
    pub fn patience(&self) -> Duration {
        Duration::from_millis(2000 + u64::from(self.rng % 4000))
    }

    /// An action that succeeds at once, or runs for ever.
    #[inline]
    pub fn mix(&mut self, id: u16) {
        self.sum = self.sum.wrapping_mul(31).wrapping_add(id.into());
    }

    /// An action that takes so many ticks. Says whether it has finished.
    #[inline]
    pub fn work(&mut self, id: u16, ticks: u16) -> bool {
        self.mix(id);
        self.left = (if self.current == id { self.left } else { ticks }).wrapping_sub(1);
        self.current = if self.left == 0 { 0 } else { id };
        self.left == 0
    }

    /// A halt hook for that.
    #[inline]
    pub fn give_up(&mut self) {
        self.mix(0);
        self.current = 0;
    }
}

pub fn checksum(npcs: &[Npc]) -> u64 {
    npcs.iter().fold(0, |hash, npc| hash.wrapping_mul(1_000_003).wrapping_add(npc.sum.into()))
}

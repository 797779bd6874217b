//! Every figure that a scenario file can change.

mod keys;
mod layers;
mod read;
mod start;
mod values;

use std::time::Duration;

pub use read::Mistake;
pub use start::{Amount, Start};

use super::point::Point;
use super::soldier::Soldier;

/// Unless a scenario says otherwise, health and stamina are drawn from this to the class's maximum.
const LEAST_DRAWN: f64 = 10.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Scenario {
    pub updates_per_second: f64,
    /// A battle that is undecided after this many is a draw.
    pub max_updates: u32,
    /// How far a soldier sees others, and hears their calls.
    pub sight: f64,
    /// The far corner.
    pub field: Point,
    /// For each team, how many it has of each class.
    pub teams: [[u32; 3]; 2],
    /// For each team, the figures of each class.
    pub classes: [[Figures; 3]; 2],
}

/// Of one class in one team. Each soldier draws its own value from each pair.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Figures {
    pub start: Start,
    pub health: f64,
    pub stamina: f64,
    pub damage: f64,
    pub reach: [f64; 2],
    pub agility: [f64; 2],
    pub aggressiveness: [f64; 2],
    /// In seconds.
    pub attack_delay: [f64; 2],
    pub defense: Guard,
    pub running: Gain,
    pub running_defense: Guard,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Guard {
    /// Taken off each hit.
    pub reduction: f64,
    pub gain: Gain,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Gain {
    /// On every update.
    pub health: f64,
    /// On every third update.
    pub stamina: f64,
}

impl Scenario {
    pub fn figures(&self, soldier: &Soldier) -> &Figures {
        &self.classes[soldier.team.index()][soldier.class as usize]
    }

    pub fn time_after(&self, updates: u32) -> Duration {
        Duration::from_secs_f64(f64::from(updates) / self.updates_per_second)
    }

    /// Rounded up.
    pub fn updates_in(&self, seconds: f64) -> u32 {
        // Less a rounding error, or 1.1 s at 50 a second would take 56.
        (seconds * self.updates_per_second * (1.0 - 2.0 * f64::EPSILON)).ceil() as u32
    }
}

/// The paper's battle.
impl Default for Scenario {
    fn default() -> Scenario {
        let gain = |health, stamina| Gain { health, stamina };
        let swordsman = Figures {
            start: Start::default(),
            health: 150.0,
            stamina: 100.0,
            damage: 15.0,
            reach: [1.5, 2.0],
            agility: [0.5, 2.5],
            aggressiveness: [0.5, 1.0],
            attack_delay: [1.25, 2.25],
            defense: Guard { reduction: 7.0, gain: gain(0.1, 2.5) },
            running: gain(0.3, 5.0),
            running_defense: Guard { reduction: 5.0, gain: gain(0.05, 7.5) },
        };
        let archer = Figures {
            health: 100.0,
            stamina: 80.0,
            damage: 20.0,
            reach: [3.0, 3.5],
            defense: Guard { reduction: 5.0, gain: gain(0.05, 1.25) },
            running: gain(0.15, 2.5),
            running_defense: Guard { reduction: 3.0, gain: gain(0.005, 4.0) },
            ..swordsman
        };
        let magician = Figures {
            health: 60.0,
            stamina: 60.0,
            damage: 25.0,
            reach: [2.0, 2.5],
            defense: Guard { reduction: 2.0, gain: gain(0.2, 5.0) },
            running: gain(0.6, 10.0),
            running_defense: Guard { reduction: 1.0, gain: gain(0.1, 15.0) },
            ..swordsman
        };
        Scenario {
            updates_per_second: 30.0,
            max_updates: 10_000,
            sight: 6.0,
            field: Point { x: 20.0, y: 20.0 },
            teams: [[10; 3]; 2],
            classes: [[swordsman, archer, magician]; 2],
        }
    }
}

//! One soldier, and how it is drawn.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use super::deed::Deed;
use super::point::Point;
use super::scenario::{Amount, Scenario};

/// The stamina that a charged hit takes. With less, a soldier cannot charge at all.
pub const CHARGE_COST: f64 = 25.0;

/// An index into a battle's soldiers, where the dead keep their places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SoldierId(pub u32);

impl SoldierId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Team {
    First,
    Second,
}

impl Team {
    pub const BOTH: [Team; 2] = [Team::First, Team::Second];

    pub fn index(self) -> usize {
        self as usize
    }

    pub fn other(self) -> Team {
        Team::BOTH[1 - self.index()]
    }

    /// Which way along x the other team's side lies.
    pub fn facing(self) -> f64 {
        if self == Team::First { 1.0 } else { -1.0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Swordsman,
    Archer,
    Magician,
}

impl Class {
    pub const ALL: [Class; 3] = [Class::Swordsman, Class::Archer, Class::Magician];
}

#[derive(Clone, Debug, PartialEq)]
pub struct Soldier {
    pub team: Team,
    pub class: Class,
    pub position: Point,
    pub health: f64,
    pub stamina: f64,
    /// Its walking speed, in meters a second.
    pub agility: f64,
    pub aggressiveness: f64,
    /// Updates from a hit until it is ready again.
    pub attack_delay: u32,
    pub reach: f64,
    /// For its tree's own random choices.
    pub seed: u64,
    /// It is ready once this many updates have been played.
    pub ready_at: u32,
    /// What it did in the last update that it began alive.
    pub deed: Deed,
}

impl Soldier {
    /// Every recorded seed depends on the order of these draws.
    pub fn draw(scenario: &Scenario, team: Team, class: Class, generator: &mut Pcg32) -> Soldier {
        let figures = &scenario.classes[team.index()][class as usize];
        let (start, field) = (figures.start, scenario.field);
        let of = |ends: [Amount; 2], whole| ends.map(|end| end.of(whole));
        let mut uniform = |[least, most]: [f64; 2]| {
            least + (most - least) * ((generator.next_u64() >> 11) as f64 / (1u64 << 53) as f64)
        };
        Soldier {
            team,
            class,
            position: Point { x: uniform(of(start.x, field.x)), y: uniform(of(start.y, field.y)) },
            health: uniform(of(start.health, figures.health)),
            stamina: uniform(of(start.stamina, figures.stamina)),
            agility: uniform(figures.agility),
            aggressiveness: uniform(figures.aggressiveness),
            attack_delay: scenario.updates_in(uniform(figures.attack_delay)),
            reach: uniform(figures.reach),
            seed: generator.next_u64(),
            ready_at: 0,
            deed: Deed::Idle,
        }
    }

    pub fn is_alive(&self) -> bool {
        self.health > 0.0
    }

    pub fn can_charge(&self) -> bool {
        self.stamina >= CHARGE_COST
    }

    pub fn reaches(&self, position: Point) -> bool {
        self.position.squared_distance(position) <= self.reach * self.reach
    }
}

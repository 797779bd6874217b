//! The keys of a scenario file: where each value goes, and what it may be.
//!
//! Files must open for ever, so no key is renamed or removed, and no limit narrows.

use std::ops::RangeInclusive;

use super::{Figures, Gain, Guard, LEAST_DRAWN, Scenario};

/// The latest that this release reads, and what a file without `version` is.
pub const VERSION: u32 = 1;
/// Each soldier searches all its enemies, so an update's cost grows with the square of this.
const MOST_IN_TEAM: u32 = 10_000;
/// Far beyond any game's figures, and far below where sums and squares lose their meaning.
const MOST: f64 = 1e6;

pub type Keys<'a> = Vec<(&'static str, Slot<'a>)>;

pub enum Slot<'a> {
    Table(Keys<'a>),
    /// How many of each class, and the limits of their sum.
    Team(&'a mut [u32; 3], RangeInclusive<u32>),
    Count(&'a mut u32, RangeInclusive<u32>),
    Number(&'a mut f64, RangeInclusive<f64>),
    /// `[least, most]`, or one number for both.
    Interval(&'a mut [f64; 2], RangeInclusive<f64>),
}

pub fn of_scenario<'a>(scenario: &'a mut Scenario, version: &'a mut u32) -> Keys<'a> {
    let [first, second] = scenario.teams.each_mut().map(|team| Slot::Team(team, 1..=MOST_IN_TEAM));
    let [swordsman, archer, magician] = scenario.classes.each_mut().map(class);
    let side = |length| Slot::Number(length, 1.0..=MOST);
    vec![
        ("version", Slot::Count(version, 1..=VERSION)),
        ("updates_per_second", Slot::Number(&mut scenario.updates_per_second, 1.0..=1_000.0)),
        ("max_updates", Slot::Count(&mut scenario.max_updates, 1..=1_000_000)),
        ("sight", amount(&mut scenario.sight)),
        (
            "field",
            Slot::Table(vec![
                ("width", side(&mut scenario.field.x)),
                ("height", side(&mut scenario.field.y)),
            ]),
        ),
        ("first_team", first),
        ("second_team", second),
        ("swordsman", swordsman),
        ("archer", archer),
        ("magician", magician),
    ]
}

pub fn of_team(counts: &mut [u32; 3]) -> Keys<'_> {
    let counts = counts.iter_mut().map(|count| Slot::Count(count, 0..=MOST_IN_TEAM));
    ["swordsmen", "archers", "magicians"].into_iter().zip(counts).collect()
}

fn class(figures: &mut Figures) -> Slot<'_> {
    let interval = |pair| Slot::Interval(pair, 0.0..=MOST);
    Slot::Table(vec![
        ("health", Slot::Number(&mut figures.health, LEAST_DRAWN..=MOST)),
        ("stamina", Slot::Number(&mut figures.stamina, LEAST_DRAWN..=MOST)),
        ("damage", amount(&mut figures.damage)),
        ("reach", Slot::Interval(&mut figures.reach, 0.01..=MOST)),
        ("agility", interval(&mut figures.agility)),
        ("aggressiveness", interval(&mut figures.aggressiveness)),
        ("attack_delay", interval(&mut figures.attack_delay)),
        ("defense", Slot::Table(guard(&mut figures.defense))),
        ("running", Slot::Table(gain(&mut figures.running))),
        ("running_defense", Slot::Table(guard(&mut figures.running_defense))),
    ])
}

fn guard(guard: &mut Guard) -> Keys<'_> {
    [("reduction", amount(&mut guard.reduction))].into_iter().chain(gain(&mut guard.gain)).collect()
}

fn gain(gain: &mut Gain) -> Keys<'_> {
    vec![("health_gain", amount(&mut gain.health)), ("stamina_gain", amount(&mut gain.stamina))]
}

fn amount(amount: &mut f64) -> Slot<'_> {
    Slot::Number(amount, 0.0..=MOST)
}

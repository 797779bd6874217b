//! The keys of a scenario file: where each value goes, and what it may be.
//!
//! Files must open for ever, so no key is renamed or removed, and no limit narrows.
//! A new version only adds keys, so a file that names no version means the same in each.

use std::ops::RangeInclusive;

use super::{Amount, Figures, Gain, Guard, LEAST_DRAWN, Scenario};

/// The latest that this release reads, and what a file without `version` is.
pub const VERSION: u32 = 2;
pub const EVERYONE: &str = "soldiers";
pub const TEAMS: [&str; 2] = ["first_team", "second_team"];
pub const CLASSES: [&str; 3] = ["swordsman", "archer", "magician"];
/// How many a team has of each class.
pub const COUNTS: [&str; 3] = ["swordsmen", "archers", "magicians"];
/// Each soldier searches all its enemies, so an update's cost grows with the square of this.
const MOST_IN_TEAM: u32 = 10_000;
/// Far beyond any game's figures, and far below where sums and squares lose their meaning.
const MOST: f64 = 1e6;

pub type Keys<'a> = Vec<(&'static str, Slot<'a>)>;

pub enum Slot<'a> {
    Table(Keys<'a>),
    /// A table of [figures](of_figures), which `layers` hands out once the file is known to be right.
    Figures,
    /// How many of each class, and the limits of their sum.
    Team(&'a mut [u32; 3], RangeInclusive<u32>),
    Count(&'a mut u32, RangeInclusive<u32>),
    Number(&'a mut f64, RangeInclusive<f64>),
    /// `[least, most]`, or one number for both.
    Interval(&'a mut [f64; 2], RangeInclusive<f64>),
    /// The same, where each may also be a percentage. The limits are those of a plain number.
    Start(&'a mut [Amount; 2], RangeInclusive<f64>),
}

/// The version that brought the key `name` of the table at `path`.
pub fn first_version(path: &str, name: &str) -> u32 {
    let is_teams_figure = TEAMS.contains(&path) && !COUNTS.contains(&name);
    if name == EVERYONE || name.starts_with("start_") || is_teams_figure { 2 } else { 1 }
}

pub fn of_scenario<'a>(scenario: &'a mut Scenario, version: &'a mut u32) -> Keys<'a> {
    let [first, second] = scenario.teams.each_mut().map(|team| Slot::Team(team, 1..=MOST_IN_TEAM));
    let side = |length| Slot::Number(length, 1.0..=MOST);
    let mut keys = vec![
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
        (TEAMS[0], first),
        (TEAMS[1], second),
        (EVERYONE, Slot::Figures),
    ];
    keys.extend(CLASSES.map(|class| (class, Slot::Figures)));
    keys
}

pub fn of_team<'a>(counts: &'a mut [u32; 3], figures: &'a mut Figures) -> Keys<'a> {
    let counts = counts.iter_mut().map(|count| Slot::Count(count, 0..=MOST_IN_TEAM));
    let classes = CLASSES.map(|class| (class, Slot::Figures));
    COUNTS.into_iter().zip(counts).chain(classes).chain(of_figures(figures)).collect()
}

pub fn of_figures(figures: &mut Figures) -> Keys<'_> {
    let interval = |pair| Slot::Interval(pair, 0.0..=MOST);
    vec![
        ("start_x", Slot::Start(&mut figures.start.x, 0.0..=MOST)),
        ("start_y", Slot::Start(&mut figures.start.y, 0.0..=MOST)),
        ("start_health", Slot::Start(&mut figures.start.health, 0.01..=MOST)),
        ("start_stamina", Slot::Start(&mut figures.start.stamina, 0.0..=MOST)),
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
    ]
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

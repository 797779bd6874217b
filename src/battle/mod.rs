//! The bundled game: two teams on an open field, as `docs/battle.md` describes it.
//!
//! It uses only the crate's public API, and decides nothing: a [`Controller`] chooses every deed.
//! Only `leaves` and `squad` know of trees. The rules use no arithmetic but what IEEE 754 fixes
//! exactly, so a seed gives the same battle on every platform.

pub mod deed;
pub mod league;
pub mod leaves;
pub mod ledger;
pub mod news;
pub mod point;
pub mod roster;
pub mod scenario;
pub mod soldier;
pub mod squad;
pub mod tally;
pub mod turn;
pub mod world;

use leaves::Tree;
use scenario::Scenario;
use soldier::Team;
use squad::Squad;
use world::{Battle, Controller};

/// Fights one battle between two trees, to its end.
pub fn fight<'a>(scenario: &'a Scenario, trees: [&Tree; 2], seed: u64) -> Battle<'a> {
    let mut battle = Battle::new(scenario, seed);
    let mut squads = Team::BOTH.map(|team| Squad::new(trees[team.index()], &battle, team));
    while battle.outcome().is_none() {
        battle.update(squads.each_mut().map(|squad| squad as &mut dyn Controller));
    }
    battle
}

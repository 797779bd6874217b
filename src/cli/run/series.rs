//! `--series`: each team's figures, update by update.

use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::base::words::thousands;
use crate::battle::deed::Conduct;
use crate::battle::ledger::{Account, Ledger};
use crate::battle::soldier::Team;
use crate::battle::world::Battle;
use crate::cli::Stop;

use super::rows::{Float, TEAMS};

/// The file is held in memory until it is complete. A row takes about 60 bytes.
const MOST_ROWS: usize = 4_000_000;

/// Counts the rows of all battles together, on whatever threads they are fought.
pub struct Room(AtomicUsize);

impl Room {
    pub fn for_battles(battles: u32) -> Result<Room, Stop> {
        // Each has its start and at least one update.
        require_room(battles as usize * 2 * TEAMS.len())?;
        Ok(Room(AtomicUsize::new(0)))
    }

    fn take(&self, rows: usize) -> Result<(), Stop> {
        require_room(self.0.fetch_add(rows, Ordering::Relaxed) + rows)
    }
}

fn require_room(rows: usize) -> Result<(), Stop> {
    if rows <= MOST_ROWS {
        return Ok(());
    }
    Err(Stop::Usage(format!(
        "`--series` writes at most {} rows, two for each update, and these battles have more; \
         fight fewer `--battles` at a time, and go on with `--seed`",
        thousands(MOST_ROWS as u64)
    )))
}

pub fn header() -> String {
    format!("seed,update,seconds,team,alive,health,stamina,damage,{}\n", Conduct::NAMES.join(","))
}

/// Of one battle. Its cells are numbers and our own words, so none needs quoting.
pub struct Series<'a> {
    seed: u64,
    room: &'a Room,
    /// Each team's account at the last row.
    before: [Account; 2],
    pub rows: Vec<u8>,
}

impl<'a> Series<'a> {
    pub fn new(seed: u64, room: &'a Room) -> Series<'a> {
        Series { seed, room, before: Default::default(), rows: Vec::new() }
    }

    pub fn note(&mut self, battle: &Battle<'_>, ledger: &Ledger) -> Result<(), Stop> {
        self.room.take(TEAMS.len())?;
        let (seed, update) = (self.seed, battle.updates());
        let seconds = Float::rounded(battle.scenario().time_after(update).as_secs_f64());
        for team in Team::BOTH {
            let living = || battle.roster(team).ids().map(|id| &battle.soldiers()[id.index()]);
            let health = Float::rounded(living().map(|soldier| soldier.health).sum());
            let stamina = Float::rounded(living().map(|soldier| soldier.stamina).sum());
            let now = ledger.team(team);
            let before = std::mem::replace(&mut self.before[team.index()], now);
            let damage = Float::rounded(now.damage_dealt() - before.damage_dealt());
            let (name, alive) = (TEAMS[team.index()], battle.roster(team).count());
            write!(self.rows, "{seed},{update},{seconds},{name},{alive},{health},{stamina},{damage}")?;
            for (now, before) in now.conduct.iter().zip(before.conduct) {
                write!(self.rows, ",{}", now - before)?;
            }
            self.rows.push(b'\n');
        }
        Ok(())
    }
}

#[test]
fn the_limit_is_on_all_battles_together() {
    let Ok(room) = Room::for_battles(2) else { panic!("two battles may fit") };
    assert_eq!([MOST_ROWS - 2, 2, 2].map(|rows| room.take(rows).is_ok()), [true, true, false]);
}

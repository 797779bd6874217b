//! `--format csv`: a row for each battle. Its cells are numbers and our own words, so none needs quoting.

use std::fmt::{self, Write};

use super::fights::Record;
use crate::battle::deed::Conduct;
use crate::battle::scenario::Scenario;
use crate::battle::soldier::Team;

pub const TEAMS: [&str; 2] = ["first", "second"];

pub fn header() -> String {
    let figures = || ["survivors", "damage", "ticks"].into_iter().chain(Conduct::NAMES);
    let columns = TEAMS.iter().flat_map(|team| figures().map(move |figure| format!(",{team}_{figure}")));
    format!("seed,winner,updates,seconds{}\n", String::from_iter(columns))
}

pub fn row(Record { seed, tally, ledger, .. }: &Record, scenario: &Scenario) -> String {
    let winner = tally.wins.iter().position(|&wins| wins > 0).map_or("draw", |team| TEAMS[team]);
    let [updates, ..] = tally.lengths();
    let seconds = Float::rounded(scenario.time_after(updates).as_secs_f64());
    let mut row = format!("{seed},{winner},{updates},{seconds}");
    for team in Team::BOTH {
        let (survivors, account) = (tally.survivors[team.index()], ledger.team(team));
        _ = write!(row, ",{survivors},{},{}", Float(account.damage_dealt()), account.ticks());
        tally.shares(team).for_each(|(_, share)| _ = write!(row, ",{}", Float(share)));
    }
    row + "\n"
}

/// It never looks like a whole number, so that a reader gives its column the same type in every run.
pub struct Float(pub f64);

impl Float {
    /// To four decimals, with no sign on a zero.
    pub fn rounded(value: f64) -> Float {
        Float((value * 1e4).round() / 1e4 + 0.0)
    }
}

impl fmt::Display for Float {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(zmij::Buffer::new().format(self.0))
    }
}

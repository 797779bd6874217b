//! What `btc run` prints.

use std::path::Path;

use serde_json::{Map, Value, json};

use crate::base::words::{count, printable, thousands};
use crate::battle::scenario::Scenario;
use crate::battle::soldier::Team;
use crate::battle::tally::Tally;
use crate::tools::page::told_apart;

/// The characters in a bar of 100%.
const BAR_WIDTH: usize = 40;

/// What a run was asked to fight.
pub struct Conditions<'a> {
    pub trees: [String; 2],
    pub seed: u64,
    pub scenario: &'a Scenario,
    pub scenario_file: Option<&'a Path>,
    pub settings: &'a [(String, String)],
}

impl Conditions<'_> {
    /// Of the teams, for people.
    pub fn names(&self) -> [String; 2] {
        told_apart(self.trees.each_ref().map(|tree| printable(tree)))
    }

    pub fn heading(&self, battles: u64) -> String {
        let [first, second] =
            self.scenario.teams.map(|classes| thousands(classes.iter().sum::<u32>().into()));
        let seeds = match battles {
            1 => format!("seed {}", self.seed),
            battles => format!("seeds {} to {}", self.seed, self.seed.wrapping_add(battles - 1)),
        };
        format!("{} of {first} against {second}, {seeds}", count(battles as usize, "battle"))
    }

    /// The results, and what else it takes to get them again.
    pub fn around(&self, mut results: Value) -> Value {
        results["scenario"] = self.scenario_file.map(|path| path.display().to_string()).into();
        results["set"] = self.settings.iter().cloned().collect();
        results["version"] = env!("CARGO_PKG_VERSION").into();
        results
    }
}

pub struct Report<'a> {
    pub conditions: Conditions<'a>,
    pub tally: Tally,
}

impl Report<'_> {
    pub fn json(&self) -> Value {
        let tally = &self.tally;
        let teams = Team::BOTH.map(|team| {
            let behaviors: Map<_, _> =
                tally.shares(team).map(|(name, share)| (name.into(), share.into())).collect();
            json!({
                "tree": self.conditions.trees[team.index()],
                "wins": tally.wins[team.index()],
                "interval": tally.interval(team),
                "behaviors": behaviors,
            })
        });
        let [_, median, _] = tally.lengths();
        self.conditions.around(json!({
            "battles": tally.battles,
            "seed": self.conditions.seed,
            "draws": tally.draws(),
            "median_updates": median,
            "teams": teams,
        }))
    }

    pub fn text(&self) -> String {
        let heading = self.conditions.heading(self.tally.battles);
        [heading, self.team(Team::First), self.team(Team::Second), self.ending()].join("\n\n")
    }

    fn team(&self, team: Team) -> String {
        let (wins, [low, high]) = (self.tally.wins[team.index()], self.tally.interval(team));
        let mut text = format!(
            "{} won {}: {} (95% interval {} to {})",
            self.conditions.names()[team.index()],
            thousands(wins),
            percent(wins as f64 / self.tally.battles as f64),
            percent(low),
            percent(high),
        );
        for (name, share) in self.tally.shares(team).filter(|&(_, share)| share > 0.0) {
            text += &format!("\n  {:<15} {:>6} {}", name.replace('_', " "), percent(share), bar(share));
        }
        text
    }

    fn ending(&self) -> String {
        let [shortest, median, longest] = self.tally.lengths();
        let draws = count(self.tally.draws() as usize, "draw");
        let length = length(self.conditions.scenario, median);
        if self.tally.battles == 1 {
            let [first, second] = self.tally.survivors.map(thousands);
            return format!(
                "{draws}; length {length}\nsurvivors: {first} of the first team, {second} of the second"
            );
        }
        let (shortest, longest) = (thousands(shortest.into()), thousands(longest.into()));
        format!("{draws}; median length {length}, shortest {shortest}, longest {longest}")
    }
}

/// "303 updates (10.1 s)"
pub fn length(scenario: &Scenario, updates: u32) -> String {
    format!("{} ({:.1} s)", count(updates as usize, "update"), scenario.time_after(updates).as_secs_f64())
}

/// Only all is 100%, and only nothing is 0%.
pub fn percent(share: f64) -> String {
    let share = if share > 0.0 && share < 1.0 { share.clamp(0.001, 0.999) } else { share };
    format!("{:.1}%", share * 100.0)
}

/// To an eighth of a character, and never empty.
pub fn bar(share: f64) -> String {
    let eighths = ((share * (BAR_WIDTH * 8) as f64).round() as usize).max(1);
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

#[cfg(test)]
mod tests {
    #[test]
    fn rounding_never_claims_all_or_nothing() {
        let shown = [0.0, 0.0001, 0.851, 0.9999, 1.0].map(super::percent);
        assert_eq!(shown, ["0.0%", "0.1%", "85.1%", "99.9%", "100.0%"]);
    }
}

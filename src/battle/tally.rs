//! The results of many battles.

use std::collections::BTreeMap;

use super::deed::{Conduct, ConductCounts};
use super::soldier::Team;
use super::world::{Battle, Outcome};

/// It holds only whole counts, so the order of adding cannot change it.
#[derive(Debug, Default, PartialEq)]
pub struct Tally {
    pub battles: u64,
    pub wins: [u64; 2],
    /// Of each team, in all the battles together.
    pub survivors: [u64; 2],
    conduct: [ConductCounts; 2],
    /// How many battles took each number of updates. The draw limit bounds its size.
    lengths: BTreeMap<u32, u64>,
}

impl Tally {
    /// With one more battle, which has ended.
    pub fn with(mut self, battle: &Battle<'_>) -> Tally {
        self.battles += 1;
        if let Some(Outcome::Won(team)) = battle.outcome() {
            self.wins[team.index()] += 1;
        }
        for team in Team::BOTH {
            add(&mut self.conduct[team.index()], &battle.conduct(team));
            self.survivors[team.index()] += battle.roster(team).count() as u64;
        }
        *self.lengths.entry(battle.updates()).or_default() += 1;
        self
    }

    pub fn merge(mut self, other: Tally) -> Tally {
        self.battles += other.battles;
        add(&mut self.wins, &other.wins);
        add(&mut self.survivors, &other.survivors);
        add(self.conduct.as_flattened_mut(), other.conduct.as_flattened());
        for (length, battles) in other.lengths {
            *self.lengths.entry(length).or_default() += battles;
        }
        self
    }

    pub fn draws(&self) -> u64 {
        self.battles - self.wins[0] - self.wins[1]
    }

    /// The shortest, median and longest, in updates. Of two middle battles, the shorter is the median.
    pub fn lengths(&self) -> [u32; 3] {
        [1, self.battles.div_ceil(2), self.battles].map(|rank| {
            let mut passed = 0;
            let reached = self.lengths.iter().find(|&(_, battles)| {
                passed += battles;
                passed >= rank
            });
            reached.map_or(0, |(&length, _)| length)
        })
    }

    /// Each conduct's name, and its share of the team's soldier-updates.
    pub fn shares(&self, team: Team) -> impl Iterator<Item = (&'static str, f64)> {
        let counts = self.conduct[team.index()];
        let total = counts.iter().sum::<u64>() as f64;
        Conduct::NAMES.into_iter().zip(counts.map(|count| count as f64 / total))
    }

    /// Of the team's chance to win.
    pub fn interval(&self, team: Team) -> [f64; 2] {
        wilson(self.wins[team.index()], self.battles)
    }
}

pub(super) fn add(totals: &mut [u64], counts: &[u64]) {
    totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
}

/// The 95% Wilson score interval.
pub fn wilson(successes: u64, trials: u64) -> [f64; 2] {
    wilson_of_points(successes as f64, trials as f64)
}

/// The same where a trial may earn part of a point. Such trials vary less, so the interval errs on the wide side.
pub fn wilson_of_points(points: f64, trials: f64) -> [f64; 2] {
    const Z: f64 = 1.959_963_984_540_054;
    let lower_bound = |successes: f64, trials: f64| {
        let spread = Z * (successes * (trials - successes) / trials + Z * Z / 4.0).sqrt();
        // The usual form, rearranged so that no successes give exactly 0.
        successes * successes / (trials * (successes + Z * Z / 2.0 + spread))
    };
    [lower_bound(points, trials), 1.0 - lower_bound(trials - points, trials)]
}

//! A league: who fights whom on which seeds, and what the results say. Trees go by their indices.

use std::cmp::Reverse;

use super::soldier::Team;
use super::tally::{Tally, wilson, wilson_of_points};

/// Battles of one tree as the first team against another as the second.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Match {
    pub trees: [usize; 2],
    /// The first battle's.
    pub seed: u64,
}

/// Each pair from both sides. No two battles share a seed, so all are independent, as the intervals assume.
/// One more tree at the end leaves the others' matches as they were.
pub fn schedule(trees: usize, battles: u32, seed: u64) -> Vec<Match> {
    let pairs = (0..trees).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
    let sides = pairs.flat_map(|(earlier, later)| [[earlier, later], [later, earlier]]);
    let seeds = (0..).map(|number: u64| seed.wrapping_add(number * u64::from(battles)));
    sides.zip(seeds).map(|(trees, seed)| Match { trees, seed }).collect()
}

/// Of one tree.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Record {
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
}

impl Record {
    pub fn of(tally: &Tally, team: Team) -> Record {
        Record {
            wins: tally.wins[team.index()],
            losses: tally.wins[team.other().index()],
            draws: tally.draws(),
        }
    }

    pub fn battles(self) -> u64 {
        self.wins + self.losses + self.draws
    }

    /// A draw is no win.
    pub fn share(self) -> f64 {
        self.wins as f64 / self.battles() as f64
    }

    /// Of the share. Where sides or opponents differ it is wider than it need be.
    pub fn interval(self) -> [f64; 2] {
        wilson(self.wins, self.battles())
    }

    /// The share of the points that it could have had. Wins alone would rank one that mostly loses over one that never does.
    pub fn score(self) -> f64 {
        self.half_points() as f64 / 2.0 / self.battles() as f64
    }

    pub fn score_interval(self) -> [f64; 2] {
        wilson_of_points(self.half_points() as f64 / 2.0, self.battles() as f64)
    }

    fn half_points(self) -> u64 {
        2 * self.wins + self.draws
    }

    /// Two trees' records share the battles between them. Intervals that do not overlap tell them apart even so.
    fn is_clearly_above(self, other: Record) -> bool {
        self.score_interval()[0] > other.score_interval()[1]
    }

    fn plus(self, other: Record) -> Record {
        Record {
            wins: self.wins + other.wins,
            losses: self.losses + other.losses,
            draws: self.draws + other.draws,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Standing {
    pub tree: usize,
    /// Against all the others.
    pub record: Record,
    /// The best and the worst place, from 1, that the clear differences leave it.
    pub places: [usize; 2],
}

pub struct League {
    pub matches: Vec<(Match, Tally)>,
    /// Of each tree against each, from both sides.
    pub records: Vec<Vec<Record>>,
    /// Highest score first, then most wins, then as given.
    pub ranking: Vec<Standing>,
}

impl League {
    pub fn new(trees: usize, matches: Vec<(Match, Tally)>) -> League {
        let mut records = vec![vec![Record::default(); trees]; trees];
        for (played, tally) in &matches {
            for team in Team::BOTH {
                let record = &mut records[played.trees[team.index()]][played.trees[team.other().index()]];
                *record = record.plus(Record::of(tally, team));
            }
        }
        let totals: Vec<Record> =
            records.iter().map(|row| row.iter().copied().fold(Record::default(), Record::plus)).collect();
        let standing = |(tree, &record): (usize, &Record)| {
            let above = totals.iter().filter(|other| other.is_clearly_above(record)).count();
            let below = totals.iter().filter(|&&other| record.is_clearly_above(other)).count();
            Standing { tree, record, places: [1 + above, trees - below] }
        };
        let mut ranking: Vec<Standing> = totals.iter().enumerate().map(standing).collect();
        ranking.sort_by_key(|standing| Reverse((standing.record.half_points(), standing.record.wins)));
        League { matches, records, ranking }
    }
}

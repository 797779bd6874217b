//! Fights a run's battles on many threads.

use std::ops::ControlFlow;
use std::time::Duration;

use indicatif::ProgressBar;
use rayon::ThreadPool;
use rayon::prelude::*;

use super::series::{Room, Series};
use crate::base::Status;
use crate::battle::deed::Deed;
use crate::battle::fight;
use crate::battle::leaves::Tree;
use crate::battle::ledger::{Clerk, Ledger};
use crate::battle::scenario::Scenario;
use crate::battle::soldier::Team;
use crate::battle::squad::Squad;
use crate::battle::tally::Tally;
use crate::battle::turn::Turn;
use crate::battle::world::{Battle, Controller};
use crate::cli::Stop;
use crate::tools::profile::{Places, Profile, Spot, Tick};

/// Records wait for their turn in batches of this many for each thread.
const BATCH: usize = 16;

#[derive(Clone, Copy)]
pub struct Fights<'a> {
    pub scenario: &'a Scenario,
    pub trees: [&'a Tree; 2],
    pub seed: u64,
    pub battles: u32,
}

/// What to keep of each battle, besides its result and its ledger.
#[derive(Clone, Copy)]
pub struct Extras<'a> {
    pub profile: Option<&'a Places>,
    pub series: Option<&'a Room>,
}

pub struct Record {
    pub seed: u64,
    pub tally: Tally,
    pub ledger: Ledger,
    pub profile: Option<Profile>,
    /// Rows of CSV.
    pub series: Vec<u8>,
}

impl Fights<'_> {
    /// On the threads of the pool that it is called in.
    pub fn tally(self, progress: &ProgressBar) -> Tally {
        let add_battle = |tally: Tally, number: u32| {
            let battle = fight(self.scenario, self.trees, self.seed_of(number));
            progress.inc(1);
            tally.with(&battle)
        };
        let tallies = (0..self.battles).into_par_iter().fold(Tally::default, add_battle);
        tallies.reduce(Tally::default, Tally::merge)
    }

    /// Hands over the records in order of their seeds, a batch at a time, until `take` has had enough.
    pub fn record_all(
        self,
        extras: Extras<'_>,
        pool: &ThreadPool,
        progress: &ProgressBar,
        mut take: impl FnMut(Vec<Record>) -> Result<ControlFlow<()>, Stop>,
    ) -> Result<(), Stop> {
        let batch = BATCH * pool.current_num_threads();
        for start in (0..self.battles).step_by(batch) {
            let numbers = (start..self.battles.min(start + batch as u32)).into_par_iter().with_max_len(1);
            let records = numbers.map(|number| self.record(number, extras).inspect(|_| progress.inc(1)));
            if take(pool.install(|| records.collect::<Result<_, _>>())?)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// The first battle's line of `--format csv`.
    pub fn first_row(self) -> String {
        let Ok(record) = self.record(0, Extras { profile: None, series: None }) else {
            unreachable!("only a series can lack room")
        };
        super::rows::row(&record, self.scenario)
    }

    fn record(self, number: u32, extras: Extras<'_>) -> Result<Record, Stop> {
        let seed = self.seed_of(number);
        let mut battle = Battle::new(self.scenario, seed);
        let [first, mut second] = Team::BOTH.map(|team| Squad::new(self.trees[team.index()], &battle, team));
        let spots = vec![Spot::default(); battle.roster(Team::First).count()];
        let mut first = ProfiledSquad { squad: first, tick: extras.profile.map(Tick::new), spots };
        let mut clerk = Clerk::new(&battle);
        let mut series = extras.series.map(|room| Series::new(seed, room));
        loop {
            if let Some(series) = &mut series {
                series.note(&battle, &clerk.ledger)?;
            }
            if battle.outcome().is_some() {
                break;
            }
            battle.update([&mut first, &mut second]);
            clerk.note_update(&battle);
        }
        Ok(Record {
            seed,
            tally: Tally::default().with(&battle),
            ledger: clerk.ledger,
            profile: first.tick.map(|tick| tick.profile),
            series: series.map(|series| series.rows).unwrap_or_default(),
        })
    }

    fn seed_of(self, number: u32) -> u64 {
        self.seed.wrapping_add(number.into())
    }
}

/// The first team, whose ticks are counted if there is a `tick` to count them.
struct ProfiledSquad<'a> {
    squad: Squad<'a>,
    tick: Option<Tick<'a>>,
    /// Of each soldier's latest tick.
    spots: Vec<Spot>,
}

impl Controller for ProfiledSquad<'_> {
    fn listen(&mut self, battle: &Battle<'_>, team: Team) {
        self.squad.listen(battle, team);
    }

    fn decide(&mut self, turn: &mut Turn<'_>, step: Duration) {
        let Some(tick) = &mut self.tick else { return self.squad.decide(turn, step) };
        self.squad.tree.tick_observed(self.squad.agent(turn.id), turn, step, tick);
        let answer = answer_that_shows(turn.deed());
        tick.finish(|action, status| answer == Some((action, status)), &mut self.spots[turn.id.index()]);
    }

    fn dismiss(&mut self, turn: &mut Turn<'_>) {
        if let Some(tick) = self.tick.as_mut().filter(|_| !turn.me.is_alive()) {
            tick.profile.end_at(&self.spots[turn.id.index()]);
        }
        self.squad.dismiss(turn);
    }
}

/// An action that answers so has done the deed, unless an earlier one has.
fn answer_that_shows(deed: Deed) -> Option<(&'static str, Status)> {
    match deed {
        Deed::Idle => None,
        Deed::Approach { .. } => Some(("approach", Status::Running)),
        Deed::Stand { .. } => Some(("strike", Status::Running)),
        Deed::Hit { .. } => Some(("strike", Status::Success)),
        Deed::Defend => Some(("defend", Status::Running)),
        Deed::Retreat { .. } => Some(("retreat", Status::Running)),
    }
}

//! Records one battle for the debugger page.

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use super::report;
use crate::base::words::thousands;
use crate::battle::deed::{Conduct, Deed};
use crate::battle::leaves::Tree;
use crate::battle::scenario::Scenario;
use crate::battle::soldier::{Soldier, Team};
use crate::battle::squad::{Messenger, Squad};
use crate::battle::tally::Tally;
use crate::battle::turn::Turn;
use crate::battle::world::{Battle, Controller, Outcome};
use crate::host::trace::format::Edition;
use crate::host::trace::transcript::Transcript;
use crate::runtime::Agent;
use crate::tools::page::{Framer, Library, MOST_TRACK_BYTES, Page, Track};
use crate::tools::why::Outline;

/// Of all soldiers together, each for as long as it lives.
const MOST_TICKS: u64 = 2_000_000;

/// A battle that no page can hold.
pub struct TooLarge {
    /// "2,000,000 ticks of its soldiers"
    pub limit: String,
    pub updates_that_fit: u32,
}

/// Fights the battle, and gives its page and its result. `progress` hears the updates so far, and of all.
pub fn record(
    scenario: &Scenario,
    trees: [&Tree; 2],
    names: &[String; 2],
    seed: u64,
    progress: impl Fn(u32, u32),
) -> Result<(String, Tally), TooLarge> {
    let length = recordable_length(scenario, trees, seed)?;
    let outlines = trees.map(|tree| Outline::new(Arc::new(Edition::of(&tree.compiled))));
    let mut battle = Battle::new(scenario, seed);
    let mut squads = Team::BOTH
        .map(|team| RecordedSquad::new(trees[team.index()], &outlines[team.index()], &battle, team));
    let mut lives: Vec<Life> = battle.soldiers().iter().map(|soldier| Life::new(soldier, scenario)).collect();
    while battle.outcome().is_none() {
        battle.update(squads.each_mut().map(|squad| squad as &mut dyn Controller));
        lives.iter_mut().zip(battle.soldiers()).for_each(|(life, soldier)| life.note_update(soldier));
        progress(battle.updates(), length);
        let tracks = squads.iter().flat_map(|squad| &squad.tracks);
        if tracks.map(|(_, track)| track.bytes()).sum::<usize>() > MOST_TRACK_BYTES {
            // The last update also halts every tree.
            let updates_that_fit = battle.updates().saturating_sub(2).max(1);
            return Err(TooLarge {
                limit: format!("{} MiB of steps", MOST_TRACK_BYTES >> 20),
                updates_that_fit,
            });
        }
    }
    let page = Page {
        library: Library(outlines.into_iter().enumerate().collect()),
        tracks: squads.into_iter().flat_map(|squad| squad.tracks).map(|(_, track)| track).collect(),
        battle: Some(Replay {
            teams: names,
            seed: seed.to_string(),
            winner: Team::BOTH.iter().position(|&team| battle.outcome() == Some(Outcome::Won(team))),
            updates: battle.updates(),
            length: report::length(scenario, battle.updates()),
            rate: scenario.updates_per_second,
            field: [scenario.field.x, scenario.field.y],
            behaviors: &Conduct::NAMES,
            soldiers: lives,
        }),
        ..Page::new(names.join(" against "))
    };
    Ok((page.html(), Tally::default().with(&battle)))
}

/// In updates. Fighting it without recording takes a small part of the time.
fn recordable_length(scenario: &Scenario, trees: [&Tree; 2], seed: u64) -> Result<u32, TooLarge> {
    let (mut battle, mut ticks) = (Battle::new(scenario, seed), 0);
    let mut squads = Team::BOTH.map(|team| Squad::new(trees[team.index()], &battle, team));
    while battle.outcome().is_none() {
        ticks += Team::BOTH.iter().map(|&team| battle.roster(team).count() as u64).sum::<u64>();
        if ticks > MOST_TICKS {
            let limit = format!("{} ticks of its soldiers", thousands(MOST_TICKS));
            return Err(TooLarge { limit, updates_that_fit: battle.updates() });
        }
        battle.update(squads.each_mut().map(|squad| squad as &mut dyn Controller));
    }
    Ok(battle.updates())
}

#[derive(Serialize)]
struct Replay<'a> {
    teams: &'a [String; 2],
    /// As text, since a script's numbers have only 53 bits.
    seed: String,
    winner: Option<usize>,
    updates: u32,
    /// In the report's words.
    length: String,
    rate: f64,
    field: [f64; 2],
    behaviors: &'a [&'a str],
    soldiers: Vec<Life>,
}

/// What the field shows of one soldier.
#[derive(Default, Serialize)]
struct Life {
    team: usize,
    class: usize,
    reach: f64,
    /// Health and stamina.
    most: [f64; 2],
    /// Before each update that it began alive, and after the last: x, y, health and stamina, in [hundredths](state).
    states: Vec<[u32; 4]>,
    /// In each of those updates: its behavior, whom it was aimed at or away from, and whether it was a hit.
    deeds: Vec<(u8, Option<u32>, bool)>,
    #[serde(skip)]
    has_fallen: bool,
}

impl Life {
    fn new(soldier: &Soldier, scenario: &Scenario) -> Life {
        let figures = scenario.figures(soldier);
        Life {
            team: soldier.team.index(),
            class: soldier.class as usize,
            reach: soldier.reach,
            most: [figures.health, figures.stamina],
            states: vec![state(soldier)],
            ..Life::default()
        }
    }

    fn note_update(&mut self, soldier: &Soldier) {
        if self.has_fallen {
            return;
        }
        self.has_fallen = !soldier.is_alive();
        let other = match soldier.deed {
            Deed::Retreat { from, .. } => Some(from),
            deed => deed.target(),
        };
        let is_hit = matches!(soldier.deed, Deed::Hit { .. });
        self.deeds.push((soldier.deed.conduct() as u8, other.map(|id| id.0), is_hit));
        self.states.push(state(soldier));
    }
}

fn state(soldier: &Soldier) -> [u32; 4] {
    [soldier.position.x, soldier.position.y, soldier.health, soldier.stamina].map(hundredths)
}

/// A number that is not a whole tenth never becomes one, so it stays on its side of a guard such as `stamina > 20`.
fn hundredths(value: f64) -> u32 {
    let nearest = (value * 100.0).round();
    let off = if nearest % 10.0 == 0.0 { value - nearest / 100.0 } else { 0.0 };
    (if off == 0.0 { nearest } else { nearest + off.signum() }) as u32
}

/// A [`Squad`] that keeps every tick and halt of its soldiers.
struct RecordedSquad<'a> {
    tree: &'a Tree,
    messenger: Messenger,
    /// The index of the team's first soldier.
    first: usize,
    agents: Vec<Agent>,
    tracks: Vec<(Framer, Track)>,
    transcript: Transcript,
}

impl<'a> RecordedSquad<'a> {
    fn new(tree: &'a Tree, outline: &Outline, battle: &Battle<'_>, team: Team) -> RecordedSquad<'a> {
        let first = battle.soldiers().iter().take_while(|soldier| soldier.team != team).count();
        let members = battle.soldiers().iter().filter(|soldier| soldier.team == team);
        let track = || (Framer::new(team.index(), outline.clone()), Track::default());
        let (agents, tracks) = members.map(|soldier| (tree.spawn(soldier.seed), track())).unzip();
        RecordedSquad {
            tree,
            messenger: Messenger::new(tree),
            first,
            agents,
            tracks,
            transcript: Transcript::default(),
        }
    }

    fn keep(&mut self, member: usize) {
        let (framer, track) = &mut self.tracks[member];
        track.push(framer.frame(track.len() + 1, &self.transcript.take().unwrap_or_default()));
    }
}

impl Controller for RecordedSquad<'_> {
    fn listen(&mut self, battle: &Battle<'_>, team: Team) {
        self.messenger.deliver(battle, team, self.first, &mut self.agents);
    }

    fn decide(&mut self, turn: &mut Turn<'_>, step: Duration) {
        let member = turn.id.index() - self.first;
        self.tree.tick_observed(&mut self.agents[member], turn, step, &mut self.transcript);
        self.keep(member);
    }

    fn dismiss(&mut self, turn: &mut Turn<'_>) {
        let member = turn.id.index() - self.first;
        self.tree.halt_observed(&mut self.agents[member], turn, &mut self.transcript);
        self.keep(member);
    }
}

#[test]
fn rounding_crosses_no_tenth() {
    assert_eq!(
        [0.0, 0.001, 19.9649, 19.996, 20.0, 20.001, 10.5, 0.3].map(hundredths),
        [0, 1, 1996, 1999, 2000, 2001, 1050, 30]
    );
}

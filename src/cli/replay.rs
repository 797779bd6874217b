//! `btc run --replay`: records one battle for the debugger page.

use std::time::Duration;

use serde::Serialize;

use super::Stop;
use crate::base::words::thousands;
use crate::battle::deed::{Conduct, Deed};
use crate::battle::leaves::Tree;
use crate::battle::scenario::Scenario;
use crate::battle::soldier::{Soldier, Team};
use crate::battle::squad::Messenger;
use crate::battle::tally::Tally;
use crate::battle::turn::Turn;
use crate::battle::world::{Battle, Controller, Outcome};
use crate::host::trace::Event;
use crate::host::trace::format::{Program, Tick};
use crate::runtime::Agent;
use crate::tools::page::{MOST_TRACK_BYTES, Page, Track};

/// Of the soldiers times `max_updates`.
const MOST_SOLDIER_UPDATES: u64 = 2_000_000;

/// Fights the battle, and gives its page and its result.
pub fn record(
    scenario: &Scenario,
    trees: [&Tree; 2],
    names: &[String; 2],
    seed: u64,
) -> Result<(String, Tally), Stop> {
    require_recordable(scenario)?;
    let mut battle = Battle::new(scenario, seed);
    let mut squads = Team::BOTH.map(|team| RecordedSquad::new(trees[team.index()], &battle, team));
    let mut lives: Vec<Life> = battle.soldiers().iter().map(|soldier| Life::new(soldier, scenario)).collect();
    while battle.outcome().is_none() {
        battle.update(squads.each_mut().map(|squad| squad as &mut dyn Controller));
        lives.iter_mut().zip(battle.soldiers()).for_each(|(life, soldier)| life.note_update(soldier));
        if squads.iter().flat_map(|squad| &squad.tracks).map(Track::bytes).sum::<usize>() > MOST_TRACK_BYTES {
            return Err(Stop::Usage(format!(
                "these trees take too many steps to record: over {} MiB by update {}; \
                 set a lower `max_updates`, or smaller teams, in a `--scenario` file",
                MOST_TRACK_BYTES >> 20,
                battle.updates()
            )));
        }
    }
    let page = Page {
        title: names.join(" against "),
        warning: None,
        programs: trees.map(|tree| Program::of(&tree.compiled)).into(),
        tracks: squads.into_iter().flat_map(|squad| squad.tracks).collect(),
        battle: Some(Replay {
            teams: names,
            seed: seed.to_string(),
            winner: Team::BOTH.iter().position(|&team| battle.outcome() == Some(Outcome::Won(team))),
            updates: battle.updates(),
            rate: scenario.updates_per_second,
            field: [scenario.field.x, scenario.field.y],
            behaviors: &Conduct::NAMES,
            soldiers: lives,
        }),
    };
    Ok((page.html(), Tally::default().with(&battle)))
}

fn require_recordable(scenario: &Scenario) -> Result<(), Stop> {
    let soldiers = u64::from(scenario.teams.as_flattened().iter().sum::<u32>());
    if soldiers * u64::from(scenario.max_updates) <= MOST_SOLDIER_UPDATES {
        return Ok(());
    }
    Err(Stop::Usage(format!(
        "this battle is too large to record: {} soldiers times up to {} updates is over {}; \
         set `max_updates = {}` in the scenario, or make the teams smaller",
        thousands(soldiers),
        thousands(scenario.max_updates.into()),
        thousands(MOST_SOLDIER_UPDATES),
        MOST_SOLDIER_UPDATES / soldiers,
    )))
}

#[derive(Serialize)]
struct Replay<'a> {
    teams: &'a [String; 2],
    /// As text, since a script's numbers have only 53 bits.
    seed: String,
    winner: Option<usize>,
    updates: u32,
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
    /// Before each update that it began alive, and after the last: x, y, health and stamina, in hundredths.
    states: Vec<[u32; 4]>,
    /// In each of those updates: its behavior, whom it was aimed at or away from, and whether it was a hit.
    deeds: Vec<(u8, Option<u32>, bool)>,
    #[serde(skip)]
    has_fallen: bool,
}

impl Life {
    fn new(soldier: &Soldier, scenario: &Scenario) -> Life {
        let figures = scenario.figures(soldier.class);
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

/// Rounded up, so that only the dead have no health.
fn state(soldier: &Soldier) -> [u32; 4] {
    [soldier.position.x, soldier.position.y, soldier.health, soldier.stamina]
        .map(|value| (value * 100.0).ceil() as u32)
}

/// A [`Squad`](crate::battle::squad::Squad) that keeps every tick and halt of its soldiers.
struct RecordedSquad<'a> {
    tree: &'a Tree,
    messenger: Messenger,
    team: Team,
    /// The index of the team's first soldier.
    first: usize,
    agents: Vec<Agent>,
    tracks: Vec<Track>,
}

impl<'a> RecordedSquad<'a> {
    fn new(tree: &'a Tree, battle: &Battle<'_>, team: Team) -> RecordedSquad<'a> {
        let first = battle.soldiers().iter().take_while(|soldier| soldier.team != team).count();
        let members = battle.soldiers().iter().filter(|soldier| soldier.team == team);
        let (agents, tracks) = members.map(|soldier| (tree.spawn(soldier.seed), Track::default())).unzip();
        RecordedSquad { tree, messenger: Messenger::new(tree), team, first, agents, tracks }
    }
}

impl Controller for RecordedSquad<'_> {
    fn listen(&mut self, battle: &Battle<'_>, team: Team) {
        self.messenger.deliver(battle, team, self.first, &mut self.agents);
    }

    fn decide(&mut self, turn: &mut Turn<'_>, step: Duration) {
        let (member, mut tick) = (turn.id.index() - self.first, Tick::default());
        self.tree.tick_observed(&mut self.agents[member], turn, step, &mut |event: Event| tick.note(event));
        self.tracks[member].push(self.team.index(), tick);
    }

    fn dismiss(&mut self, turn: &mut Turn<'_>) {
        let (member, mut tick) = (turn.id.index() - self.first, Tick::default());
        self.tree.halt_observed(&mut self.agents[member], turn, &mut |event: Event| tick.note(event));
        self.tracks[member].push(self.team.index(), tick);
    }
}

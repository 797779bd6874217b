//! One battle, and the rules of an update.

use std::cell::Ref;
use std::time::Duration;

use rand_pcg::Pcg32;
use rand_pcg::rand_core::SeedableRng;

use super::deed::{ConductCounts, Deed};
use super::news::{Call, Hit, News};
use super::point::Point;
use super::roster::Roster;
use super::scenario::Scenario;
use super::soldier::{CHARGE_COST, Class, Soldier, SoldierId, Team};
use super::turn::Turn;

/// Times the walking speed.
const RUNNING_SPEED: f64 = 2.0;
/// Times the class's damage.
const CHARGED_DAMAGE: f64 = 1.25;
/// The stamina that a guarded retreat pays to soften one hit.
const GUARD_COST: f64 = 10.0;
/// Stamina is regained once in this many updates.
const STAMINA_PERIOD: u32 = 3;

/// Chooses the deeds of one team.
pub trait Controller {
    /// Called at the start of each update, to pass on [`Battle::news`].
    fn listen(&mut self, _battle: &Battle<'_>, _team: Team) {}

    /// Called once an update for each living soldier, in order of index.
    fn decide(&mut self, turn: &mut Turn<'_>, step: Duration);

    /// Called once for each soldier, when it dies or the battle ends. A deed chosen here is not done.
    fn dismiss(&mut self, turn: &mut Turn<'_>);
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Won(Team),
    Draw,
}

pub struct Battle<'a> {
    scenario: &'a Scenario,
    soldiers: Vec<Soldier>,
    rosters: [Roster; 2],
    updates: u32,
    conduct: [ConductCounts; 2],
    /// The last update's, kept so that the next allocates nothing.
    choices: Vec<Choice>,
    news: News,
}

#[derive(Clone, Copy)]
struct Choice {
    id: SoldierId,
    deed: Deed,
    destination: Point,
}

impl<'a> Battle<'a> {
    /// Draws the first team and then the second, each class by class.
    pub fn new(scenario: &'a Scenario, seed: u64) -> Battle<'a> {
        let (mut generator, mut soldiers) = (Pcg32::seed_from_u64(seed), Vec::new());
        for team in Team::BOTH {
            for (class, count) in Class::ALL.into_iter().zip(scenario.teams[team.index()]) {
                soldiers.extend((0..count).map(|_| Soldier::draw(scenario, team, class, &mut generator)));
            }
        }
        Battle::between(scenario, soldiers)
    }

    /// The soldiers are all alive, and the first team's come first.
    pub fn between(scenario: &'a Scenario, soldiers: Vec<Soldier>) -> Battle<'a> {
        let numbered = || (0..).map(SoldierId).zip(&soldiers);
        let rosters =
            Team::BOTH.map(|team| Roster::new(numbered().filter(|(_, soldier)| soldier.team == team)));
        let choices = Vec::with_capacity(soldiers.len());
        let news = News::with_room_for(soldiers.len());
        Battle { scenario, soldiers, rosters, updates: 0, conduct: Default::default(), choices, news }
    }

    pub fn scenario(&self) -> &'a Scenario {
        self.scenario
    }

    /// The living and the dead, by index. Each has its latest deed, which may be a hit.
    pub fn soldiers(&self) -> &[Soldier] {
        &self.soldiers
    }

    pub fn roster(&self, team: Team) -> &Roster {
        &self.rosters[team.index()]
    }

    /// See [`Roster::in_sight`].
    pub fn in_sight(&self, by: SoldierId, team: Team) -> Ref<'_, [(f64, SoldierId)]> {
        self.roster(team).in_sight(by, self.soldiers[by.index()].position, self.scenario.sight)
    }

    /// Of the last update.
    pub fn news(&self) -> &News {
        &self.news
    }

    /// How many have been played.
    pub fn updates(&self) -> u32 {
        self.updates
    }

    pub fn conduct(&self, team: Team) -> ConductCounts {
        self.conduct[team.index()]
    }

    /// Nothing while it goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        match self.rosters.each_ref().map(Roster::count) {
            [0, 0] => Some(Outcome::Draw),
            [_, 0] => Some(Outcome::Won(Team::First)),
            [0, _] => Some(Outcome::Won(Team::Second)),
            _ => (self.updates >= self.scenario.max_updates).then_some(Outcome::Draw),
        }
    }

    /// Plays one update of a battle that has no outcome yet. Allocates nothing.
    pub fn update(&mut self, controllers: [&mut dyn Controller; 2]) {
        for team in Team::BOTH {
            controllers[team.index()].listen(self, team);
        }
        self.news.hits.clear();
        let (mut choices, mut calls) =
            (std::mem::take(&mut self.choices), std::mem::take(&mut self.news.calls));
        calls.clear();
        choices.clear();
        // As a difference, so that rounding never adds up: 30 thirtieths are one second on a tree's clock.
        let step = self.scenario.time_after(self.updates + 1) - self.scenario.time_after(self.updates);
        for team in Team::BOTH {
            for id in self.roster(team).ids() {
                let mut turn = Turn::new(self, id);
                controllers[team.index()].decide(&mut turn, step);
                if let Some(against) = turn.called_against() {
                    calls.push(Call { by: id, against });
                }
                choices.push(Choice {
                    id,
                    deed: turn.deed(),
                    destination: self.destination(turn.me, turn.deed()),
                });
            }
        }

        for &Choice { id, deed, destination } in &choices {
            let soldier = &mut self.soldiers[id.index()];
            (soldier.deed, soldier.position) = (deed, destination);
            self.conduct[soldier.team.index()][deed.conduct() as usize] += 1;
        }
        for choice in &choices {
            if let Deed::Hit { target, charge } = choice.deed {
                self.land_hit(choice.id, target, charge);
            }
        }
        self.updates += 1;
        choices.iter().for_each(|choice| self.recover(choice.id));
        self.rosters.iter_mut().for_each(|roster| roster.refresh(&self.soldiers));

        let is_over = self.outcome().is_some();
        for choice in &choices {
            let soldier = &self.soldiers[choice.id.index()];
            if is_over || !soldier.is_alive() {
                controllers[soldier.team.index()].dismiss(&mut Turn::new(self, choice.id));
            }
        }
        (self.choices, self.news.calls) = (choices, calls);
    }

    fn destination(&self, soldier: &Soldier, deed: Deed) -> Point {
        let (other, pace) = match deed {
            Deed::Approach { target, charge: true } if soldier.can_charge() => (target, RUNNING_SPEED),
            Deed::Approach { target, .. } => (target, 1.0),
            Deed::Retreat { from, .. } => (from, -RUNNING_SPEED),
            Deed::Idle | Deed::Stand { .. } | Deed::Hit { .. } | Deed::Defend => return soldier.position,
        };
        let length = pace * soldier.agility / self.scenario.updates_per_second;
        let goal = self.soldiers[other.index()].position;
        soldier.position.toward(goal, length, soldier.team.facing()).within(self.scenario.field)
    }

    /// Whatever has already hit the attacker: hits land together.
    fn land_hit(&mut self, by: SoldierId, on: SoldierId, charge: bool) {
        let attacker = &mut self.soldiers[by.index()];
        attacker.ready_at = self.updates + attacker.attack_delay;
        let mut damage = self.scenario.figures(attacker).damage;
        if charge && attacker.can_charge() {
            attacker.stamina -= CHARGE_COST;
            damage *= CHARGED_DAMAGE;
        }

        let victim = &mut self.soldiers[on.index()];
        let figures = self.scenario.figures(victim);
        let reduction = match victim.deed {
            Deed::Defend => figures.defense.reduction,
            Deed::Retreat { guarded: true, .. } if victim.stamina >= GUARD_COST => {
                victim.stamina -= GUARD_COST;
                figures.running_defense.reduction
            }
            _ => 0.0,
        };
        let damage = (damage - reduction).max(0.0);
        victim.health -= damage;
        self.news.hits.push(Hit { by, on, damage });
    }

    fn recover(&mut self, id: SoldierId) {
        let soldier = &mut self.soldiers[id.index()];
        let figures = self.scenario.figures(soldier);
        let gain = match soldier.deed {
            _ if !soldier.is_alive() => return,
            Deed::Defend => figures.defense.gain,
            Deed::Retreat { guarded: false, .. } => figures.running,
            Deed::Retreat { guarded: true, .. } => figures.running_defense.gain,
            Deed::Idle | Deed::Approach { .. } | Deed::Stand { .. } | Deed::Hit { .. } => return,
        };
        soldier.health = (soldier.health + gain.health).min(figures.health);
        if self.updates.is_multiple_of(STAMINA_PERIOD) {
            soldier.stamina = (soldier.stamina + gain.stamina).min(figures.stamina);
        }
    }
}

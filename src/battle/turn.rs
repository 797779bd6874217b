//! What one soldier can see and do in one update.

use std::cell::{OnceCell, Ref};

use super::deed::Deed;
use super::roster::Roster;
use super::scenario::Figures;
use super::soldier::{Soldier, SoldierId, Team};
use super::world::Battle;
use crate::Status;

/// It cannot change the battle, so every soldier sees the start of the update.
pub struct Turn<'a> {
    battle: &'a Battle<'a>,
    pub id: SoldierId,
    pub me: &'a Soldier,
    deed: Deed,
    called_against: Option<SoldierId>,
    // Each search is made when it is first asked for.
    nearest_enemy: OnceCell<Option<SoldierId>>,
    nearest_ally: OnceCell<Option<SoldierId>>,
    weakest_enemy: OnceCell<Option<SoldierId>>,
    weakest_in_reach: OnceCell<Option<SoldierId>>,
}

impl<'a> Turn<'a> {
    pub fn new(battle: &'a Battle<'a>, id: SoldierId) -> Turn<'a> {
        Turn {
            battle,
            id,
            me: &battle.soldiers()[id.index()],
            deed: Deed::Idle,
            called_against: None,
            nearest_enemy: OnceCell::new(),
            nearest_ally: OnceCell::new(),
            weakest_enemy: OnceCell::new(),
            weakest_in_reach: OnceCell::new(),
        }
    }

    /// What has been chosen so far.
    pub fn deed(&self) -> Deed {
        self.deed
    }

    pub fn approach(&mut self, target: SoldierId, charge: bool) -> Status {
        match self.living(target) {
            None => Status::Failure,
            Some(other) if self.me.reaches(other.position) => Status::Success,
            Some(_) => self.choose(Deed::Approach { target, charge }, Status::Running),
        }
    }

    pub fn strike(&mut self, target: SoldierId, charge: bool) -> Status {
        let can_be_hit = |other: &Soldier| other.team != self.me.team && self.me.reaches(other.position);
        if !self.living(target).is_some_and(can_be_hit) {
            Status::Failure
        } else if self.is_ready() {
            self.choose(Deed::Hit { target, charge }, Status::Success)
        } else {
            self.choose(Deed::Stand { target, charge }, Status::Running)
        }
    }

    pub fn defend(&mut self) -> Status {
        self.choose(Deed::Defend, Status::Running)
    }

    pub fn retreat(&mut self, from: SoldierId, guarded: bool) -> Status {
        match self.living(from) {
            None => Status::Failure,
            Some(_) => self.choose(Deed::Retreat { from, guarded }, Status::Running),
        }
    }

    /// It is no deed. Of several in one update, the last counts.
    pub fn call_allies(&mut self, against: SoldierId) -> Status {
        if self.living(against).is_none_or(|other| other.team == self.me.team) {
            return Status::Failure;
        }
        self.called_against = Some(against);
        Status::Success
    }

    pub fn called_against(&self) -> Option<SoldierId> {
        self.called_against
    }

    /// One deed an update: a second must wait.
    fn choose(&mut self, deed: Deed, answer: Status) -> Status {
        if self.deed != Deed::Idle {
            return Status::Running;
        }
        self.deed = deed;
        answer
    }

    pub fn is_ready(&self) -> bool {
        self.me.ready_at <= self.battle.updates() && !matches!(self.deed, Deed::Hit { .. })
    }

    pub fn figures(&self) -> &'a Figures {
        self.battle.scenario().figures(self.me)
    }

    /// Not counting itself.
    pub fn allies(&self) -> usize {
        self.battle.roster(self.me.team).count() - usize::from(self.me.is_alive())
    }

    pub fn enemies(&self) -> usize {
        self.enemy_roster().count()
    }

    pub fn nearest_enemy(&self) -> Option<SoldierId> {
        *self.nearest_enemy.get_or_init(|| self.enemy_roster().nearest(self.me.position, self.id))
    }

    pub fn nearest_ally(&self) -> Option<SoldierId> {
        *self.nearest_ally.get_or_init(|| self.battle.roster(self.me.team).nearest(self.me.position, self.id))
    }

    pub fn weakest_enemy(&self) -> Option<SoldierId> {
        *self.weakest_enemy.get_or_init(|| self.enemy_roster().weakest())
    }

    pub fn weakest_in_reach(&self) -> Option<SoldierId> {
        *self.weakest_in_reach.get_or_init(|| self.enemy_roster().weakest_in_reach(self.me))
    }

    pub fn in_sight(&self, team: Team) -> Ref<'a, [(f64, SoldierId)]> {
        self.battle.in_sight(self.id, team)
    }

    pub fn distance(&self, to: Option<SoldierId>) -> f64 {
        let other = to.and_then(|id| self.living(id));
        other.map_or(f64::INFINITY, |other| self.me.position.distance(other.position))
    }

    pub fn in_reach(&self, id: SoldierId) -> bool {
        self.living(id).is_some_and(|other| self.me.reaches(other.position))
    }

    pub fn soldier(&self, id: SoldierId) -> Option<&'a Soldier> {
        self.battle.soldiers().get(id.index())
    }

    pub fn living(&self, id: SoldierId) -> Option<&'a Soldier> {
        self.soldier(id).filter(|soldier| soldier.is_alive())
    }

    fn enemy_roster(&self) -> &'a Roster {
        self.battle.roster(self.me.team.other())
    }
}

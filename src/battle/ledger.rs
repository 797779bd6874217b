//! What each class of each team did and suffered.

use super::deed::ConductCounts;
use super::soldier::{Class, Soldier, Team};
use super::tally::add;
use super::world::Battle;

/// Damage is counted in whole parts of this many to a point, so that the order of adding cannot change a sum.
const PARTS: f64 = 1e6;

/// Of any number of battles.
#[derive(Clone, Default)]
pub struct Ledger([[Account; Class::ALL.len()]; 2]);

#[derive(Clone, Copy, Default)]
pub struct Account {
    pub soldiers: u64,
    pub fallen: u64,
    /// Of the fallen, those who stood at an edge of the field.
    pub cornered: u64,
    pub hits: u64,
    pub conduct: ConductCounts,
    dealt: u128,
    taken: u128,
}

impl Account {
    /// Soldier-updates.
    pub fn ticks(&self) -> u64 {
        self.conduct.iter().sum()
    }

    pub fn damage_dealt(&self) -> f64 {
        self.dealt as f64 / PARTS
    }

    pub fn damage_taken(&self) -> f64 {
        self.taken as f64 / PARTS
    }

    fn add(&mut self, other: &Account) {
        self.soldiers += other.soldiers;
        self.fallen += other.fallen;
        self.cornered += other.cornered;
        self.hits += other.hits;
        add(&mut self.conduct, &other.conduct);
        self.dealt += other.dealt;
        self.taken += other.taken;
    }
}

impl Ledger {
    pub fn class(&self, team: Team, class: Class) -> &Account {
        &self.0[team.index()][class as usize]
    }

    pub fn team(&self, team: Team) -> Account {
        let mut total = Account::default();
        self.0[team.index()].iter().for_each(|account| total.add(account));
        total
    }

    pub fn add(&mut self, other: &Ledger) {
        let pairs = self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened());
        pairs.for_each(|(total, account)| total.add(account));
    }

    fn of(&mut self, soldier: &Soldier) -> &mut Account {
        &mut self.0[soldier.team.index()][soldier.class as usize]
    }
}

/// Keeps the ledger of one battle.
pub struct Clerk {
    pub ledger: Ledger,
    /// The indices of those who begin the next update alive.
    living: Vec<usize>,
}

impl Clerk {
    /// Before the first update.
    pub fn new(battle: &Battle<'_>) -> Clerk {
        let mut ledger = Ledger::default();
        battle.soldiers().iter().for_each(|soldier| ledger.of(soldier).soldiers += 1);
        Clerk { ledger, living: (0..battle.soldiers().len()).collect() }
    }

    pub fn note_update(&mut self, battle: &Battle<'_>) {
        let (soldiers, field) = (battle.soldiers(), battle.scenario().field);
        for hit in &battle.news().hits {
            let parts = u128::from((hit.damage * PARTS).round() as u64);
            let attacker = self.ledger.of(&soldiers[hit.by.index()]);
            attacker.hits += 1;
            attacker.dealt += parts;
            self.ledger.of(&soldiers[hit.on.index()]).taken += parts;
        }
        self.living.retain(|&index| {
            let soldier = &soldiers[index];
            let (account, at) = (self.ledger.of(soldier), soldier.position);
            account.conduct[soldier.deed.conduct() as usize] += 1;
            if !soldier.is_alive() {
                account.fallen += 1;
                account.cornered +=
                    u64::from([0.0, field.x].contains(&at.x) || [0.0, field.y].contains(&at.y));
            }
            soldier.is_alive()
        });
    }
}

//! One team's living soldiers, and every search among them.

use super::point::Point;
use super::soldier::{Soldier, SoldierId};

/// What searches read, packed together in order of index.
pub struct Roster(Vec<Entry>);

struct Entry {
    id: SoldierId,
    position: Point,
    health: f64,
}

impl Roster {
    pub fn new<'a>(members: impl Iterator<Item = (SoldierId, &'a Soldier)>) -> Roster {
        let entry =
            |(id, soldier): (_, &Soldier)| Entry { id, position: soldier.position, health: soldier.health };
        Roster(members.map(entry).collect())
    }

    /// Catches up with an update, and drops the dead.
    pub fn refresh(&mut self, soldiers: &[Soldier]) {
        self.0.retain_mut(|entry| {
            let soldier = &soldiers[entry.id.index()];
            (entry.position, entry.health) = (soldier.position, soldier.health);
            soldier.is_alive()
        });
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = SoldierId> {
        self.0.iter().map(|entry| entry.id)
    }

    pub fn nearest(&self, to: Point, except: SoldierId) -> Option<SoldierId> {
        self.least(|entry| (entry.id != except).then(|| to.squared_distance(entry.position)))
    }

    pub fn weakest(&self) -> Option<SoldierId> {
        self.least(|entry| Some(entry.health))
    }

    pub fn weakest_in_reach(&self, of: &Soldier) -> Option<SoldierId> {
        self.least(|entry| of.reaches(entry.position).then_some(entry.health))
    }

    /// Of those that have a measure. A tie goes to the lowest index.
    fn least(&self, measure: impl Fn(&Entry) -> Option<f64>) -> Option<SoldierId> {
        let (mut found, mut least) = (None, f64::INFINITY);
        for entry in &self.0 {
            if let Some(measure) = measure(entry).filter(|&measure| measure < least) {
                (found, least) = (Some(entry.id), measure);
            }
        }
        found
    }
}

//! One team's living soldiers, and every search among them.
//!
//! Searches go through a k-d tree that is only an order: the middle of each stretch splits it, by x
//! and y in turn. Ties go to the lowest index, so no answer depends on that order.

use std::cell::{OnceCell, Ref, RefCell};

use super::point::Point;
use super::soldier::{Soldier, SoldierId};

/// A stretch of this many is quicker to read through than to split.
const UNSPLIT: usize = 32;

pub struct Roster {
    /// In order of index.
    ids: Vec<SoldierId>,
    entries: Vec<Entry>,
    weakest: OnceCell<Option<SoldierId>>,
    sighting: RefCell<Sighting>,
}

/// Those that the last soldier to ask can see. A tree reads a list an element at a time.
struct Sighting {
    by: Option<SoldierId>,
    /// Each with its squared distance. It has room for the whole team.
    seen: Vec<(f64, SoldierId)>,
}

/// What searches read, packed together.
struct Entry {
    id: SoldierId,
    position: Point,
    health: f64,
}

/// The least measure so far, and whose it is.
struct Best(f64, Option<SoldierId>);

impl Roster {
    pub fn new<'a>(members: impl Iterator<Item = (SoldierId, &'a Soldier)>) -> Roster {
        let entry =
            |(id, soldier): (_, &Soldier)| Entry { id, position: soldier.position, health: soldier.health };
        let mut entries: Vec<Entry> = members.map(entry).collect();
        let ids = entries.iter().map(|entry| entry.id).collect();
        arrange(&mut entries, false);
        let sighting = RefCell::new(Sighting { by: None, seen: Vec::with_capacity(entries.len()) });
        Roster { ids, entries, weakest: OnceCell::new(), sighting }
    }

    /// Catches up with an update, and drops the dead.
    pub fn refresh(&mut self, soldiers: &[Soldier]) {
        self.entries.retain_mut(|entry| {
            let soldier = &soldiers[entry.id.index()];
            (entry.position, entry.health) = (soldier.position, soldier.health);
            soldier.is_alive()
        });
        if self.entries.len() < self.ids.len() {
            self.ids.retain(|id| soldiers[id.index()].is_alive());
        }
        arrange(&mut self.entries, false);
        self.weakest.take();
        self.sighting.get_mut().by = None;
    }

    pub fn count(&self) -> usize {
        self.ids.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = SoldierId> {
        self.ids.iter().copied()
    }

    pub fn nearest(&self, to: Point, except: SoldierId) -> Option<SoldierId> {
        let distance =
            |entry: &Entry| if entry.id == except { f64::NAN } else { to.squared_distance(entry.position) };
        self.least(to, distance, |gap, best| gap * gap <= best)
    }

    pub fn weakest(&self) -> Option<SoldierId> {
        *self.weakest.get_or_init(|| self.least(Point { x: 0.0, y: 0.0 }, |entry| entry.health, |_, _| true))
    }

    pub fn weakest_in_reach(&self, of: &Soldier) -> Option<SoldierId> {
        let health = |entry: &Entry| if of.reaches(entry.position) { entry.health } else { f64::NAN };
        // With room to spare, so that rounding in `reaches` cannot matter.
        self.least(of.position, health, |gap, _| gap.abs() <= of.reach * 1.001 + 1e-100)
    }

    /// All but `by` itself, nearest first, each with its squared distance. Drop the answer before asking again.
    pub fn in_sight(&self, by: SoldierId, from: Point, sight: f64) -> Ref<'_, [(f64, SoldierId)]> {
        if self.sighting.borrow().by != Some(by) {
            let sighting = &mut *self.sighting.borrow_mut();
            sighting.by = Some(by);
            sighting.seen.clear();
            gather(&self.entries, false, from, sight * sight, &mut sighting.seen);
            sighting.seen.retain(|&(_, id)| id != by);
            sighting.seen.sort_unstable_by_key(|&(distance, id)| (distance.to_bits(), id.0));
        }
        Ref::map(self.sighting.borrow(), |sighting| &sighting.seen[..])
    }

    /// Of those whose measure is not NaN. `may_beat` says whether anyone so far from `from` along an
    /// axis could match the best measure so far.
    fn least(
        &self,
        from: Point,
        measure: impl Fn(&Entry) -> f64,
        may_beat: impl Fn(f64, f64) -> bool,
    ) -> Option<SoldierId> {
        let mut best = Best(f64::INFINITY, None);
        search(&self.entries, false, from, &mut best, &measure, &may_beat);
        best.1
    }
}

fn along(point: Point, by_y: bool) -> f64 {
    if by_y { point.y } else { point.x }
}

fn arrange(entries: &mut [Entry], by_y: bool) {
    if entries.len() > UNSPLIT {
        let order = |a: &Entry, b: &Entry| along(a.position, by_y).total_cmp(&along(b.position, by_y));
        let (before, _, after) = entries.select_nth_unstable_by(entries.len() / 2, order);
        arrange(before, !by_y);
        arrange(after, !by_y);
    }
}

fn search(
    entries: &[Entry],
    by_y: bool,
    from: Point,
    best: &mut Best,
    measure: &impl Fn(&Entry) -> f64,
    may_beat: &impl Fn(f64, f64) -> bool,
) {
    if entries.len() <= UNSPLIT {
        return entries.iter().for_each(|entry| best.consider(measure(entry), entry.id));
    }
    let (before, rest) = entries.split_at(entries.len() / 2);
    let gap = along(from, by_y) - along(rest[0].position, by_y);
    let (near, far) = if gap < 0.0 { (before, &rest[1..]) } else { (&rest[1..], before) };
    search(near, !by_y, from, best, measure, may_beat);
    if may_beat(gap, best.0) {
        best.consider(measure(&rest[0]), rest[0].id);
        search(far, !by_y, from, best, measure, may_beat);
    }
}

/// Adds those whose squared distance is at most `most`.
fn gather(entries: &[Entry], by_y: bool, from: Point, most: f64, found: &mut Vec<(f64, SoldierId)>) {
    if entries.len() <= UNSPLIT {
        let measured = entries.iter().map(|entry| (from.squared_distance(entry.position), entry.id));
        return found.extend(measured.filter(|&(distance, _)| distance <= most));
    }
    let (before, rest) = entries.split_at(entries.len() / 2);
    let gap = along(from, by_y) - along(rest[0].position, by_y);
    let (near, far) = if gap < 0.0 { (before, &rest[1..]) } else { (&rest[1..], before) };
    gather(near, !by_y, from, most, found);
    if gap * gap <= most {
        gather(&rest[..1], by_y, from, most, found);
        gather(far, !by_y, from, most, found);
    }
}

impl Best {
    fn consider(&mut self, measure: f64, id: SoldierId) {
        if measure <= self.0 && (measure < self.0 || self.1.is_none_or(|best| id.index() < best.index())) {
            *self = Best(measure, Some(id));
        }
    }
}

//! How exactly values are kept from tick to tick. A search begins coarsely, and looks closer only where that misled it.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use crate::compile::NodeId;
use crate::front::ir::Place;
use crate::tools::prove::symbolic::Set;

/// What keeps a value between ticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Holder {
    /// The index of a top-level one.
    Global(usize),
    Local(usize),
    /// The rounds that a node has left, or a length that it took on entry.
    Amount(NodeId),
    /// At first only whether its time is up.
    Timer(NodeId),
    /// At first nothing: the host could send the same again.
    Queue(usize),
    Clock,
}

impl Holder {
    pub fn of(place: Place) -> Holder {
        match place {
            Place::Global(id) => Holder::Global(id.index()),
            Place::Local(local) => Holder::Local(local),
        }
    }

    /// At each level, how many different values it keeps before it blurs them. After the last, all.
    fn limits(self) -> &'static [usize] {
        match self {
            Holder::Global(_) | Holder::Local(_) | Holder::Amount(_) => &[16, 256, 4_096, 65_536],
            Holder::Timer(_) => &[0],
            Holder::Queue(_) | Holder::Clock => &[0, 256, 4_096, 65_536],
        }
    }
}

/// Past so many, values are no longer counted for advice.
const MOST_COUNTED: usize = 65_536;

#[derive(Clone, Default)]
pub struct Precision {
    levels: BTreeMap<Holder, usize>,
    /// It only grows, and stops when it is full. So a run that is gone through again is blurred as it was.
    seen: BTreeMap<Holder, HashSet<Set>>,
}

impl Precision {
    fn limit(&self, holder: Holder) -> Option<usize> {
        holder.limits().get(self.levels.get(&holder).copied().unwrap_or(0)).copied()
    }

    pub fn keeps_any(&self, holder: Holder) -> bool {
        self.limit(holder) != Some(0)
    }

    pub fn keeps(&mut self, holder: Holder, values: &Set) -> bool {
        let (limit, seen) = (self.limit(holder), self.seen.entry(holder).or_default());
        if seen.len() < limit.unwrap_or(MOST_COUNTED) {
            seen.insert(values.clone());
            return true;
        }
        limit.is_none() || seen.contains(values)
    }

    /// For a new search. Nothing if all of them are exact already.
    pub fn closer(&self, holders: &BTreeSet<Holder>) -> Option<Precision> {
        let mut levels = self.levels.clone();
        for &holder in holders.iter().filter(|&&holder| self.limit(holder).is_some()) {
            *levels.entry(holder).or_default() += 1;
        }
        (levels != self.levels).then_some(Precision { levels, seen: BTreeMap::new() })
    }

    /// With how many values each has had, the most first.
    pub fn busiest(&self) -> Vec<(Holder, usize)> {
        let mut counts = Vec::from_iter(self.seen.iter().map(|(&holder, seen)| (holder, seen.len())));
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        counts
    }

    pub fn exact_queues(&self) -> impl Iterator<Item = usize> {
        self.levels
            .keys()
            .filter_map(|holder| if let Holder::Queue(queue) = holder { Some(*queue) } else { None })
    }
}

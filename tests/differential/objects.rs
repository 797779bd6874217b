//! The host's objects, and a count of them. The world knows each by a number, and holds none.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Weak};

use btlang::HostObject;
use proptest::prelude::*;

/// For when no agent is left.
pub fn all_are_released() -> Result<(), TestCaseError> {
    prop_assert_eq!(Census::of_this_thread().alive(), BTreeSet::new(), "never released");
    Ok(())
}

pub struct Route {
    pub number: u32,
    census: Census,
}

impl HostObject for Route {
    const NAME: &'static str = "Route";

    fn save(&self) -> Option<Vec<u8>> {
        Some(self.number.to_le_bytes().into())
    }

    fn restore(bytes: &[u8]) -> Option<Arc<Route>> {
        Some(Census::of_this_thread().route(u32::from_le_bytes(bytes.try_into().ok()?)))
    }
}

impl Drop for Route {
    fn drop(&mut self) {
        self.census.0.released.fetch_add(1, Relaxed);
    }
}

#[derive(Clone, Default)]
pub struct Census(Arc<Counts>);

#[derive(Default)]
struct Counts {
    by_number: Mutex<BTreeMap<u32, Weak<Route>>>,
    made: AtomicUsize,
    released: AtomicUsize,
}

impl Census {
    pub fn of_this_thread() -> Census {
        thread_local!(static CENSUS: Census = Census::default());
        CENSUS.with(Census::clone)
    }

    /// The same object for as long as anything holds it, so that numbers compare as identities do.
    pub fn route(&self, number: u32) -> Arc<Route> {
        let mut by_number = self.0.by_number.lock().unwrap();
        let mut route = by_number.get(&number).and_then(Weak::upgrade);
        allocation_counter::opt_out(|| {
            let route = route.get_or_insert_with(|| {
                self.0.made.fetch_add(1, Relaxed);
                Arc::new(Route { number, census: self.clone() })
            });
            by_number.insert(number, Arc::downgrade(route));
        });
        route.unwrap()
    }

    /// Panics unless each of the others has been released once.
    pub fn alive(&self) -> BTreeSet<u32> {
        let mut by_number = self.0.by_number.lock().unwrap();
        by_number.retain(|_, route| route.strong_count() > 0);
        assert_eq!(self.0.made.load(Relaxed), self.0.released.load(Relaxed) + by_number.len());
        by_number.keys().copied().collect()
    }
}

//! Who of a crowd is awake, and when the others must be. Times are the crowd's own.

use crate::runtime::NEVER;

/// Members whose sleep is kept together, so that a tick can pass over all of them at once.
pub const WARD: usize = u64::BITS as usize;

#[derive(Clone)]
pub struct Ward {
    /// A bit for each.
    pub awake: u64,
    /// No alarm is earlier.
    earliest: u64,
    alarms: Box<[u64; WARD]>,
}

impl Ward {
    pub fn new() -> Ward {
        Ward { awake: 0, earliest: NEVER, alarms: Box::new([NEVER; WARD]) }
    }

    pub fn is_awake(&self, place: usize) -> bool {
        self.awake >> (place % WARD) & 1 == 1
    }

    pub fn wake(&mut self, place: usize) {
        self.awake |= 1 << (place % WARD);
        self.alarms[place % WARD] = NEVER;
    }

    pub fn put_to_sleep(&mut self, place: usize, alarm: u64) {
        self.awake &= !(1 << (place % WARD));
        self.alarms[place % WARD] = alarm;
        self.earliest = self.earliest.min(alarm);
    }

    /// Tells `wake` of each whose alarm has come by `now`, and wakes it.
    #[inline]
    pub fn ring(&mut self, now: u64, mut wake: impl FnMut(usize)) {
        if self.earliest > now {
            return;
        }
        self.earliest = NEVER;
        for place in 0..WARD {
            if self.alarms[place] <= now {
                self.wake(place);
                wake(place);
            }
            self.earliest = self.earliest.min(self.alarms[place]);
        }
    }
}

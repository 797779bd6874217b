//! Ticking those of a crowd that are awake.

use std::time::Duration;

use arrayvec::ArrayVec;

use super::sleepers::{WARD, Ward};
use super::{Crowd, Entry, InWorld, Member, MemberId, Note, catch_up};
use crate::base::Status;
use crate::host::Behavior;
use crate::host::leaves::value::nanoseconds;
use crate::host::trace::Observer;
use crate::runtime::{self, CROWD, Columns, NEVER, Rows};

impl<W: ?Sized, D> Crowd<W, D> {
    /// Adds `step` to every member's clock, and ticks each once. Allocates nothing.
    ///
    /// Different members' leaves are called interleaved, in an order that may change between releases.
    pub fn tick(&mut self, world: &W, step: Duration) {
        let (before, step) = self.pass(step);
        Tick { behavior: &self.behavior, world, before, step }.run(&mut self.entries, &mut self.wards);
    }

    /// As [`Crowd::tick`], spread over the threads of the current rayon pool. Needs the feature `parallel`.
    #[cfg(feature = "parallel")]
    pub fn tick_parallel(&mut self, world: &W, step: Duration)
    where
        W: Sync,
        D: Send,
    {
        use rayon::prelude::*;

        // Where most sleep, a share must be larger to fill its groups.
        let wards = CROWD / WARD * self.len().div_ceil(self.len() - self.sleepers() + 1).clamp(1, 8);
        let (before, step) = self.pass(step);
        let tick = Tick { behavior: &self.behavior, world, before, step };
        (self.entries.par_chunks_mut(wards * WARD), self.wards.par_chunks_mut(wards))
            .into_par_iter()
            .for_each(|(entries, wards)| tick.run(entries, wards));
    }

    /// As [`Crowd::tick`], but these members are ticked as by [`Behavior::tick_observed`], even if they sleep.
    /// One that is named twice has only its first observer, and one that has left is passed over.
    pub fn tick_observed(
        &mut self,
        world: &W,
        step: Duration,
        observers: &mut [(MemberId, &mut dyn Observer)],
    ) {
        // First, since it may wake all.
        let (before, nanoseconds) = self.pass(step);
        self.now = before;
        let places: Vec<Option<usize>> = observers.iter().map(|(id, _)| self.place(*id)).collect();
        for &place in places.iter().flatten() {
            self.wake(place);
            self.entries[place].note.asleep_since = before;
            self.wards[place / WARD].put_to_sleep(place, NEVER);
        }
        self.now += nanoseconds as u64;
        Tick { behavior: &self.behavior, world, before, step: nanoseconds }
            .run(&mut self.entries, &mut self.wards);
        for (place, (_, observer)) in places.into_iter().zip(observers) {
            let Some(place) = place.filter(|&place| !self.wards[place / WARD].is_awake(place)) else {
                continue;
            };
            self.wards[place / WARD].wake(place);
            let (agent, mut member) = self.entries[place].lend(world);
            let answer = self.behavior.tick_observed(agent, &mut member, step, *observer);
            self.entries[place].note.ending = Some(answer).filter(|&answer| answer != Status::Running);
        }
    }

    /// Moves the crowd's time on. Gives what it was, and the step in nanoseconds.
    fn pass(&mut self, step: Duration) -> (u64, i64) {
        let step = nanoseconds(step);
        // Agents' clocks stop after some centuries, but this one must go on.
        if self.now.saturating_add(step as u64) == NEVER {
            self.wake_all();
            self.now = 0;
        }
        self.now += step as u64;
        (self.now - step as u64, step)
    }
}

struct Tick<'a, W: ?Sized + 'static, D: 'static> {
    behavior: &'a Behavior<InWorld<W, D>>,
    world: &'a W,
    /// The crowd's time before the step.
    before: u64,
    step: i64,
}

/// Those that are about to be ticked together.
struct Gathering<'a, W: ?Sized, D> {
    rows: Rows<'a>,
    members: ArrayVec<Member<'a, W, D>, CROWD>,
    notes: ArrayVec<&'a mut Note, CROWD>,
}

impl<W: ?Sized, D> Tick<'_, W, D> {
    /// As many wards at a time as have room in a group.
    fn run(&self, entries: &mut [Entry<D>], wards: &mut [Ward]) {
        let first_ward = entries.first().map_or(0, |entry| entry.note.place as usize / WARD);
        let (owner, mut columns) = (self.behavior.compiled.id, Columns::new());
        let mut gathering = Gathering { rows: Rows::new(), members: ArrayVec::new(), notes: ArrayVec::new() };
        for (index, mut entries) in entries.chunks_mut(WARD).enumerate() {
            wards[index].ring(self.now(), |place| {
                let entry = &mut entries[place];
                catch_up(&mut entry.agent, self.before - entry.note.asleep_since);
            });
            if gathering.members.len() > CROWD - WARD {
                self.run_together(&mut gathering, &mut columns, wards, first_ward);
            }
            let mut awake = wards[index].awake;
            while awake != 0 {
                let asleep = awake.trailing_zeros();
                let [Entry { agent, own, id, note }, rest @ ..] = &mut entries[asleep as usize..] else {
                    unreachable!("only a member is awake")
                };
                (entries, awake) = (rest, awake >> asleep >> 1);
                gathering.rows.enter(gathering.members.len(), agent, owner, self.step);
                gathering.members.push(Member { world: self.world, own, id: *id });
                gathering.notes.push(note);
            }
        }
        self.run_together(&mut gathering, &mut columns, wards, first_ward);
    }

    /// Leaves nobody gathered. The `wards` are the crowd's from the `first_ward` on.
    fn run_together(
        &self,
        gathering: &mut Gathering<W, D>,
        columns: &mut Columns,
        wards: &mut [Ward],
        first_ward: usize,
    ) {
        let Gathering { rows, members, notes } = gathering;
        for member in self.behavior.tick_rows(rows, columns, members).iter().copied().map(usize::from) {
            let (note, words) = (&mut *notes[member], &*rows.words[member]);
            if rows.answers[member] != Status::Running {
                note.ending = Some(rows.answers[member]);
            } else if let Some(time) = runtime::wake_time(&self.behavior.compiled.code, words) {
                let (left, place) = (time - words[usize::from(runtime::CLOCK)], note.place as usize);
                note.asleep_since = self.now();
                wards[place / WARD - first_ward].put_to_sleep(place, self.now().saturating_add(left));
            }
        }
        members.clear();
        notes.clear();
    }

    fn now(&self) -> u64 {
        self.before + self.step as u64
    }
}

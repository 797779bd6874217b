//! Ticking those of a crowd that are awake.

use std::time::Duration;

use arrayvec::ArrayVec;

use super::sleepers::{WARD, Ward};
use super::{Crowd, Entry, InWorld, Member, MemberId, Note, catch_up};
use crate::base::Status;
use crate::host::Behavior;
use crate::host::leaves::value::nanoseconds;
use crate::host::trace::Observer;
use crate::runtime::{self, Agent, CROWD, Columns, NEVER, Rows};

impl<W: ?Sized, D> Crowd<W, D> {
    /// Adds `step` to every member's clock, and ticks each once. Allocates nothing.
    ///
    /// Different members' leaves are called interleaved, in an order that may change between releases.
    pub fn tick(&mut self, world: &W, step: Duration) {
        self.tick_observed(world, step, &mut []);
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
        let share = CROWD / WARD * self.len().div_ceil(self.len() - self.sleepers() + 1).clamp(1, 8);
        self.tick_with(world, step, &mut [], |tick, entries, wards| {
            (entries.par_chunks_mut(share * WARD), wards.par_chunks_mut(share))
                .into_par_iter()
                .for_each(|(entries, wards)| tick.run(entries, wards));
        });
    }

    /// As [`Crowd::tick`], but these members are ticked as by [`Behavior::tick_observed`], even if they sleep.
    /// One that is named twice has only its first observer, and one that has left is passed over.
    pub fn tick_observed(
        &mut self,
        world: &W,
        step: Duration,
        observers: &mut [(MemberId, &mut dyn Observer)],
    ) {
        self.tick_with(world, step, observers, |tick, entries, wards| tick.run(entries, wards));
    }

    /// `run` ticks those that are awake. The observed and the stopped sleep through that, and then have their turns alone.
    fn tick_with(
        &mut self,
        world: &W,
        step: Duration,
        observers: &mut [(MemberId, &mut dyn Observer)],
        run: impl FnOnce(Tick<W, D>, &mut [Entry<D>], &mut [Ward]),
    ) {
        // Agents' clocks stop after some centuries, but the crowd's must go on.
        if self.now.saturating_add(nanoseconds(step) as u64) == NEVER {
            self.wake_all();
            self.now = 0;
        }
        let stopped = std::mem::take(&mut self.stopped);
        for &id in observers.iter().map(|(id, _)| id).chain(&stopped) {
            if let Some(place) = self.place(id) {
                self.wake(place);
                self.entries[place].note.asleep_since = self.now;
                self.wards[place / WARD].put_to_sleep(place, NEVER);
            }
        }
        let tick = Tick { behavior: &self.behavior, world, before: self.now, step: nanoseconds(step) };
        self.now = tick.now();
        run(tick, &mut self.entries, &mut self.wards);
        for (id, observer) in observers {
            self.take_turn(*id, world, |behavior, agent, member| match stopped.contains(id) {
                true => behavior.stop_observed(agent, member, step, *observer),
                false => behavior.tick_observed(agent, member, step, *observer),
            });
        }
        for &id in &stopped {
            self.take_turn(id, world, |behavior, agent, member| behavior.stop(agent, member, step));
        }
        self.stopped = stopped;
    }

    /// For one that has slept through the others' tick, unless it has had its turn.
    fn take_turn(
        &mut self,
        id: MemberId,
        world: &W,
        turn: impl FnOnce(&Behavior<InWorld<W, D>>, &mut Agent, &mut Member<W, D>) -> Status,
    ) {
        let Some(place) = self.place(id).filter(|&place| !self.wards[place / WARD].is_awake(place)) else {
            return;
        };
        self.wards[place / WARD].wake(place);
        let (agent, mut member) = self.entries[place].lend(world);
        let answer = turn(&self.behavior, agent, &mut member);
        self.entries[place].note.ending = Some(answer).filter(|&answer| answer != Status::Running);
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
    /// Each with its place in the wards.
    notes: ArrayVec<(&'a mut Note, usize), CROWD>,
}

impl<W: ?Sized, D> Tick<'_, W, D> {
    /// As many wards at a time as have room in a group.
    fn run(&self, entries: &mut [Entry<D>], wards: &mut [Ward]) {
        let (owner, mut columns) = (self.behavior.compiled.id, Columns::new());
        let mut gathering = Gathering { rows: Rows::new(), members: ArrayVec::new(), notes: ArrayVec::new() };
        for (index, mut entries) in entries.chunks_mut(WARD).enumerate() {
            wards[index].ring(self.now(), |place| {
                let entry = &mut entries[place];
                catch_up(&mut entry.agent, self.before - entry.note.asleep_since);
            });
            if gathering.members.len() > CROWD - WARD {
                self.run_together(&mut gathering, &mut columns, wards);
            }
            let (mut awake, mut place) = (wards[index].awake, index * WARD);
            while awake != 0 {
                let asleep = awake.trailing_zeros();
                let [Entry { agent, own, id, note }, rest @ ..] = &mut entries[asleep as usize..] else {
                    unreachable!("only a member is awake")
                };
                gathering.rows.enter(gathering.members.len(), agent, owner, self.step);
                gathering.members.push(Member { world: self.world, own, id: *id });
                gathering.notes.push((note, place + asleep as usize));
                (entries, awake, place) = (rest, awake >> asleep >> 1, place + asleep as usize + 1);
            }
        }
        self.run_together(&mut gathering, &mut columns, wards);
    }

    /// Leaves nobody gathered.
    fn run_together(&self, gathering: &mut Gathering<W, D>, columns: &mut Columns, wards: &mut [Ward]) {
        let Gathering { rows, members, notes } = gathering;
        for member in self.behavior.tick_rows(rows, columns, members).iter().copied().map(usize::from) {
            let ((note, place), words) = (&mut notes[member], &*rows.words[member]);
            if rows.answers[member] != Status::Running {
                note.ending = Some(rows.answers[member]);
            } else if let Some(time) = runtime::wake_time(&self.behavior.compiled.code, words) {
                let left = time - words[usize::from(runtime::CLOCK)];
                note.asleep_since = self.now();
                wards[*place / WARD].put_to_sleep(*place, self.now().saturating_add(left));
            }
        }
        members.clear();
        notes.clear();
    }

    fn now(&self) -> u64 {
        self.before + self.step as u64
    }
}

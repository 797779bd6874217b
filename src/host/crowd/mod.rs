//! A crowd that owns its agents, and shares one world.

mod member;
mod sleepers;
mod tick;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

pub use member::{InWorld, Member, MemberId};
use sleepers::{WARD, Ward};
use slotmap::{DefaultKey, SlotMap};

use super::trace::Observer;
use super::{Behavior, Reload, ReloadReport};
use crate::base::Status;
use crate::runtime::{self, Agent, NEVER};

/// Many agents of one [`Behavior`], each with its own data `D`, in one world `W`.
///
/// A tick runs those that take the same branch together, and passes over those that
/// [sleep](Behavior::asleep_until). Leaves read the world and write only their own member's data, so each member does
/// just what it would do alone, on any number of threads. Between ticks, apply to the world what they have decided.
///
/// ```
/// use btlang::{Crowd, Host, InWorld, Member, Program};
///
/// struct Town {
///     is_raining: bool,
/// }
/// type Citizen<'a> = Member<'a, Town, &'static str>;
///
/// let mut host = Host::<InWorld<Town, &str>>::new();
/// host.condition("raining", |me: &Citizen| me.world.is_raining);
/// host.action("go_home", |me: &mut Citizen| *me.own = "home");
/// let program = Program::parse(&(host.declarations() + "tree main { raining; go_home }"))?;
///
/// let mut crowd = Crowd::new(host.link(&program, "main")?);
/// let baker = crowd.spawn(1, "market");
/// crowd.tick(&Town { is_raining: true }, Default::default());
/// assert_eq!(crowd.own(baker), Some(&"home"));
/// # Ok::<(), btlang::Diagnostics>(())
/// ```
///
/// If it is only dropped, its running actions never hear of their ending: see [`Crowd::despawn`].
///
/// # Panics
///
/// If a leaf panics, the crowd must be dropped.
pub struct Crowd<W: ?Sized + 'static, D: 'static> {
    behavior: Arc<Behavior<InWorld<W, D>>>,
    entries: Vec<Entry<D>>,
    /// Among the entries.
    places: SlotMap<DefaultKey, usize>,
    wards: Vec<Ward>,
    stopped: BTreeSet<MemberId>,
    /// The sum of its time steps, in nanoseconds.
    now: u64,
}

#[derive(Clone)]
struct Entry<D> {
    agent: Agent,
    own: D,
    id: MemberId,
    note: Note,
}

/// What a crowd knows of a member, besides its agent.
#[derive(Clone, Default)]
struct Note {
    /// Of a sleeper: the crowd's time at which its clock stopped.
    asleep_since: u64,
    /// The answer of its last tick, unless it is running.
    ending: Option<Status>,
}

impl<D> Entry<D> {
    fn lend<'a, W: ?Sized>(&'a mut self, world: &'a W) -> (&'a mut Agent, Member<'a, W, D>) {
        (&mut self.agent, Member { world, own: &mut self.own, id: self.id })
    }
}

/// Gives a sleeper the time that it has missed.
#[inline]
fn catch_up(agent: &mut Agent, missed: u64) {
    let (owner, _) = agent.parts();
    runtime::advance_clock(agent.words_mut(owner), missed.try_into().unwrap_or(i64::MAX));
}

impl<W: ?Sized, D> Crowd<W, D> {
    /// A crowd with no members.
    pub fn new(behavior: impl Into<Arc<Behavior<InWorld<W, D>>>>) -> Self {
        Crowd {
            behavior: behavior.into(),
            entries: Vec::new(),
            places: SlotMap::new(),
            wards: Vec::new(),
            stopped: BTreeSet::new(),
            now: 0,
        }
    }

    /// That of all its members: for handles to events and variables, and to save and restore.
    pub fn behavior(&self) -> &Arc<Behavior<InWorld<W, D>>> {
        &self.behavior
    }

    /// How many members it has.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether it has no members.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// How many of them the next tick passes over, unless their time comes with it.
    pub fn sleepers(&self) -> usize {
        self.len() - self.wards.iter().map(|ward| ward.awake.count_ones() as usize).sum::<usize>()
    }

    /// Adds a new agent, as [`Behavior::spawn`] makes it.
    pub fn spawn(&mut self, seed: u64, own: D) -> MemberId {
        self.insert(self.behavior.spawn(seed), own)
    }

    /// Adds an agent that has been restored, or removed from a crowd.
    ///
    /// # Panics
    ///
    /// If it belongs to another behavior.
    #[track_caller]
    pub fn insert(&mut self, agent: Agent, own: D) -> MemberId {
        agent.words(self.behavior.compiled.id);
        let place = self.entries.len();
        let id = MemberId(self.places.insert(place));
        self.entries.push(Entry { agent, own, id, note: Note::default() });
        self.wards.resize_with(self.entries.len().div_ceil(WARD), Ward::new);
        self.wards[place / WARD].wake(place);
        id
    }

    /// Takes a member out as it is, with whatever it is running.
    pub fn remove(&mut self, id: MemberId) -> Option<(Agent, D)> {
        let (place, last) = (self.places.remove(id.0)?, self.entries.len() - 1);
        self.wake(place);
        self.wake(last);
        self.stopped.remove(&id);
        self.wards[last / WARD].put_to_sleep(last, NEVER);
        let Entry { agent, own, .. } = self.entries.swap_remove(place);
        if let Some(moved) = self.entries.get(place) {
            self.places[moved.id.0] = place;
        }
        Some((agent, own))
    }

    /// Halts a member and takes it out, so that each of its running actions gets its ending.
    pub fn despawn(&mut self, id: MemberId, world: &W) -> Option<D> {
        let (agent, mut own) = self.remove(id)?;
        self.behavior.despawn(agent, &mut Member { world, own: &mut own, id });
        Some(own)
    }

    /// From now on, each of the crowd's ticks calls [`Behavior::stop`] for this member, so its slow cleanups get their time.
    /// Once its [answer](Crowd::answer) is success it does nothing more, until you [start](Crowd::start) it or take it out.
    pub fn stop(&mut self, id: MemberId) {
        if let Some(place) = self.place(id)
            && self.stopped.insert(id)
        {
            self.entries[place].note.ending = None;
        }
    }

    /// Lets a member that you have stopped be ticked again.
    pub fn start(&mut self, id: MemberId) {
        self.stopped.remove(&id);
    }

    /// A member's own data.
    pub fn own(&self, id: MemberId) -> Option<&D> {
        Some(&self.entries[self.place(id)?].own)
    }

    /// The same, to change. That wakes nobody, since a sleeper reads no input.
    pub fn own_mut(&mut self, id: MemberId) -> Option<&mut D> {
        let place = self.place(id)?;
        Some(&mut self.entries[place].own)
    }

    /// Each member's own data, in the order of adding, except that the last takes the place of one that leaves.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (MemberId, &D)> {
        self.entries.iter().map(|entry| (entry.id, &entry.own))
    }

    /// The same, to change.
    pub fn iter_mut(&mut self) -> impl ExactSizeIterator<Item = (MemberId, &mut D)> {
        self.entries.iter_mut().map(|entry| (entry.id, &mut entry.own))
    }

    /// Running if the member is, and otherwise how its last tick in this crowd ended. Nothing if it has had none since it was
    /// added, stopped, or lent by [`Crowd::with_member`].
    pub fn answer(&self, id: MemberId) -> Option<Status> {
        let entry = &self.entries[self.place(id)?];
        if entry.agent.is_running() { Some(Status::Running) } else { entry.note.ending }
    }

    /// A member's agent, to save or to read. Of a sleeper it is a copy, whose clock has been moved on.
    pub fn agent(&self, id: MemberId) -> Option<Cow<'_, Agent>> {
        let place = self.place(id)?;
        let mut agent = Cow::Borrowed(&self.entries[place].agent);
        if !self.wards[place / WARD].is_awake(place) {
            catch_up(agent.to_mut(), self.now - self.entries[place].note.asleep_since);
        }
        Some(agent)
    }

    /// Every member's agent, with no regard to a sleeper's clock.
    #[doc(hidden)]
    pub fn untyped_agents(&self) -> impl Iterator<Item = &Agent> {
        self.entries.iter().map(|entry| &entry.agent)
    }

    /// A member's agent, to send it an event or to set a variable. This wakes it.
    pub fn agent_mut(&mut self, id: MemberId) -> Option<&mut Agent> {
        let place = self.place(id)?;
        self.wake(place);
        Some(&mut self.entries[place].agent)
    }

    /// Wakes a member, and lends all that it takes to halt or reset it.
    pub fn with_member<T>(
        &mut self,
        id: MemberId,
        world: &W,
        work: impl FnOnce(&Behavior<InWorld<W, D>>, &mut Agent, &mut Member<W, D>) -> T,
    ) -> Option<T> {
        let place = self.place(id)?;
        self.wake(place);
        self.entries[place].note.ending = None;
        let (agent, mut member) = self.entries[place].lend(world);
        Some(work(&self.behavior, agent, &mut member))
    }

    /// Moves every member to an edited behavior, as [`Reload::apply`] does. Gives each one's report.
    pub fn reload(
        &mut self,
        edited: impl Into<Arc<Behavior<InWorld<W, D>>>>,
        world: &W,
    ) -> Vec<(MemberId, ReloadReport)> {
        self.reload_observed(edited, world, &mut [])
    }

    /// As [`Crowd::reload`], telling these members' observers of what is halted.
    pub fn reload_observed(
        &mut self,
        edited: impl Into<Arc<Behavior<InWorld<W, D>>>>,
        world: &W,
        observers: &mut [(MemberId, &mut dyn Observer)],
    ) -> Vec<(MemberId, ReloadReport)> {
        let mut observers = BTreeMap::from_iter(observers.iter_mut().rev().map(|(id, it)| (*id, it)));
        self.wake_all();
        let old = std::mem::replace(&mut self.behavior, edited.into());
        let reload = Reload::new(&old, &self.behavior);
        let reports = self.entries.iter_mut().map(|entry| {
            let (agent, mut member) = entry.lend(world);
            let report = match observers.get_mut(&member.id) {
                Some(observer) => reload.apply_observed(agent, &mut member, **observer),
                None => reload.apply(agent, &mut member),
            };
            (member.id, report)
        });
        reports.collect()
    }

    fn place(&self, id: MemberId) -> Option<usize> {
        self.places.get(id.0).copied()
    }

    fn wake(&mut self, place: usize) {
        let (entry, ward) = (&mut self.entries[place], &mut self.wards[place / WARD]);
        // It may be halted now, as by a reload, which must not bring an older answer back.
        if entry.agent.is_running() {
            entry.note.ending = None;
        }
        if !ward.is_awake(place) {
            catch_up(&mut entry.agent, self.now - entry.note.asleep_since);
            ward.wake(place);
        }
    }

    fn wake_all(&mut self) {
        (0..self.len()).for_each(|place| self.wake(place));
    }
}

/// A complete snapshot, in which every [`MemberId`] means what it did.
impl<W: ?Sized, D: Clone> Clone for Crowd<W, D> {
    fn clone(&self) -> Self {
        let Crowd { behavior, entries, places, wards, stopped, now } = self;
        Crowd {
            behavior: behavior.clone(),
            entries: entries.clone(),
            places: places.clone(),
            wards: wards.clone(),
            stopped: stopped.clone(),
            now: *now,
        }
    }
}

impl<W: ?Sized, D> fmt::Debug for Crowd<W, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Crowd")
            .field("entry", &self.behavior.entry())
            .field("len", &self.len())
            .finish_non_exhaustive()
    }
}

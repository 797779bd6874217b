//! A linked entry, and what hosts do with its agents.

mod agent;

use std::fmt;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

pub use agent::Agent;

use crate::arithmetic::Word;
use crate::compile::{Plan, Target};
use crate::host::value::nanoseconds;
use crate::host::{BoundAction, BoundInput, Context, Sensors};
use crate::vm::{self, Code, Leaves, Note};
use crate::{Program, Status};

/// One entry tree, compiled and linked to a host: the result of [`Host::link`](crate::Host::link).
///
/// It never changes and is `Send + Sync`, so one serves any number of agents on any threads.
///
/// # Panics
///
/// Every method that takes an [`Agent`] panics if the agent belongs to another behavior; see
/// [`Behavior::owns`]. If a leaf panics, the agent that was being ticked must be dropped.
pub struct Behavior<C: Context + ?Sized> {
    id: u32,
    program: Program,
    plan: Plan,
    target: Target,
    /// For each host type that the host knows, its size.
    type_bytes: Vec<Option<usize>>,
    code: Code,
    bound: Bound<C>,
}

/// The host's closures, one for each site in the code.
pub struct Bound<C: Context + ?Sized> {
    pub actions: Vec<BoundAction<C>>,
    pub halts: Vec<Option<BoundAction<C>>>,
    pub inputs: Vec<BoundInput<C>>,
    pub sensors: Option<Sensors<C>>,
}

impl<C: Context + ?Sized> Behavior<C> {
    pub(crate) fn new(
        program: Program,
        plan: Plan,
        target: Target,
        type_bytes: Vec<Option<usize>>,
        code: Code,
        bound: Bound<C>,
    ) -> Self {
        static NEXT_ID: AtomicU32 = AtomicU32::new(0);
        Behavior {
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            program,
            plan,
            target,
            type_bytes,
            code,
            bound,
        }
    }

    /// A new agent. Its random choices depend on `seed` alone, so give each agent its own.
    pub fn spawn(&self, seed: u64) -> Agent {
        let mut agent = Agent::new(self.id, &self.code.initial);
        agent.parts_mut().1[usize::from(vm::SEED)] = seed;
        agent
    }

    /// Adds `step` to the agent's clock, and ticks its tree once. Allocates nothing.
    ///
    /// After success or failure, the next tick starts the tree afresh.
    #[inline]
    pub fn tick(&self, agent: &mut Agent, context: &mut C::Lent<'_>, step: Duration) -> Status {
        let words = self.words_mut(agent);
        vm::advance_clock(words, nanoseconds(step));
        vm::run(
            &self.code,
            vm::resume_address(&self.code, words),
            words,
            &mut World { bound: &self.bound, context },
        )
    }

    /// Halts whatever the agent is running. Its variables, cooldowns and clock stay.
    pub fn halt(&self, agent: &mut Agent, context: &mut C::Lent<'_>) {
        vm::run(
            &self.code,
            self.code.halt,
            self.words_mut(agent),
            &mut World { bound: &self.bound, context },
        );
    }

    /// Halts the agent, then makes it as it was when spawned.
    pub fn reset(&self, agent: &mut Agent, context: &mut C::Lent<'_>) {
        self.halt(agent, context);
        vm::renew(&self.code, self.words_mut(agent));
    }

    /// Whether this is the behavior that can tick the agent.
    pub fn owns(&self, agent: &Agent) -> bool {
        agent.parts().0 == self.id
    }

    #[inline(always)]
    fn words_mut<'a>(&self, agent: &'a mut Agent) -> &'a mut [Word] {
        let (behavior, words) = agent.parts_mut();
        if behavior != self.id {
            foreign_agent();
        }
        words
    }
}

#[cold]
fn foreign_agent() -> ! {
    panic!("this agent belongs to another behavior: use the one that spawned it, or move it with `Reload`");
}

impl<C: Context + ?Sized> fmt::Debug for Behavior<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Behavior")
            .field("entry", &self.program.ir.sources.text(self.plan.span))
            .finish_non_exhaustive()
    }
}

/// The host, for the length of one call.
struct World<'a, 'tick, C: Context + ?Sized> {
    bound: &'a Bound<C>,
    context: &'a mut C::Lent<'tick>,
}

impl<C: Context + ?Sized> Leaves for World<'_, '_, C> {
    #[inline(always)]
    fn act(&mut self, site: usize, words: &mut [Word], resumes: bool) -> Status {
        self.bound.actions[site](self.context, words, resumes)
    }

    fn halt(&mut self, site: usize, words: &mut [Word]) {
        if let Some(hook) = &self.bound.halts[site] {
            hook(self.context, words, true);
        }
    }

    #[inline(always)]
    fn read(&self, site: usize, words: &mut [Word]) -> Word {
        self.bound.inputs[site](self.context, words)
    }

    #[inline(always)]
    fn sensors(&self) -> &[f32] {
        self.bound.sensors.as_ref().map_or(&[], |sensors| sensors(self.context))
    }

    fn note(&mut self, _: Note, _: &[Word]) {}
}

//! A linked entry, and what hosts do with its agents.

mod compiled;
mod crowd;
mod lookout;
mod probe;
mod roots;
mod sender;
mod steps;
mod untyped;
mod variable;
mod world;

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

pub use compiled::{Compiled, HostBytes};
pub use lookout::Lookout;
pub use sender::{EventSender, Sent};
use steps::Steps;
pub use steps::{Work, work};
pub use untyped::{UntypedSender, UntypedVariable};
pub use variable::Variable;
pub use world::{Closures, World};

use crate::base::Status;
use crate::base::arithmetic::Word;
use crate::host::leaves::Context;
use crate::host::leaves::value::nanoseconds;
use crate::runtime::{self, Agent, Displaced, NO_STORE, Store};

/// One entry tree, compiled and linked to a host: the result of [`Host::link`](crate::Host::link).
///
/// It never changes and is `Send + Sync`, so one serves any number of agents on any threads.
///
/// # Panics
///
/// Every method that takes an [`Agent`] panics if the agent belongs to another behavior; see
/// [`Behavior::owns`]. If a leaf panics, the agent that was being ticked must be dropped.
pub struct Behavior<C: Context + ?Sized> {
    pub(crate) compiled: Arc<Compiled>,
    pub(crate) closures: Closures<C>,
    steps: Steps<C>,
    /// See [`Compiled::flat_id`].
    flat_id: u32,
    has_batch_leaves: bool,
}

impl<C: Context + ?Sized> Behavior<C> {
    pub(crate) fn new(compiled: Compiled, closures: Closures<C>) -> Self {
        let steps = Steps::new(&compiled.code, &closures);
        let has_batch_leaves =
            closures.actions.iter().any(|it| it.is_batch()) || closures.inputs.iter().any(|it| it.is_batch());
        Behavior {
            flat_id: compiled.flat_id(),
            compiled: Arc::new(compiled),
            closures,
            steps,
            has_batch_leaves,
        }
    }

    /// A new agent. Its random choices depend on `seed` alone, so give each agent its own.
    #[must_use]
    pub fn spawn(&self, seed: u64) -> Agent {
        self.compiled.spawn(seed)
    }

    /// Adds `step` to the agent's clock, and ticks its tree once. Allocates nothing.
    ///
    /// After success or failure, the next tick starts the tree afresh.
    #[inline(always)]
    #[track_caller]
    pub fn tick(&self, agent: &mut Agent, context: &mut C::Lent<'_>, step: Duration) -> Status {
        let Some(words) = agent.words_if_of(self.flat_id) else {
            std::hint::cold_path();
            return self.tick_with_store(agent, context, step);
        };
        self.tick_words(words, &NO_STORE, context, step)
    }

    #[inline(always)]
    fn tick_words(
        &self,
        words: &mut [Word],
        store: &Store,
        context: &mut C::Lent<'_>,
        step: Duration,
    ) -> Status {
        runtime::advance_clock(words, nanoseconds(step));
        self.tick_steps(words, store, context)
    }

    #[inline(never)]
    #[track_caller]
    fn tick_with_store(&self, agent: &mut Agent, context: &mut C::Lent<'_>, step: Duration) -> Status {
        self.compiled.change(agent, |words, store| self.tick_words(words, store, context, step))
    }

    /// Halts whatever the agent is running, and gives its slow cleanups their time. Allocates nothing.
    ///
    /// Call it in place of [`Behavior::tick`] for as long as it answers running; then it answers success. A tick that
    /// comes meanwhile goes on with the cleanups, and starts the tree afresh when they have ended.
    ///
    /// ```
    /// use btlang::{Host, Program, Status};
    /// use std::time::Duration;
    ///
    /// let program = Program::parse("tree main { do { wait } finally within 1s { wait 300ms } }")?;
    /// let behavior = Host::<()>::new().link(&program, "main")?;
    /// let mut agent = behavior.spawn(0);
    /// behavior.tick(&mut agent, &mut (), Duration::ZERO);
    ///
    /// while behavior.stop(&mut agent, &mut (), Duration::from_millis(100)) == Status::Running {}
    /// assert_eq!((agent.is_running(), agent.now().as_millis()), (false, 400));
    /// # Ok::<(), btlang::Diagnostics>(())
    /// ```
    #[track_caller]
    pub fn stop(&self, agent: &mut Agent, context: &mut C::Lent<'_>, step: Duration) -> Status {
        let code = &self.compiled.code;
        self.compiled.change(agent, |words, store| {
            runtime::advance_clock(words, nanoseconds(step));
            self.run_steps(code.stop, Displaced::NONE, words, store, context);
        });
        answer_of_stop(agent)
    }

    /// Halts whatever the agent is running. Its variables, cooldowns and clock stay.
    ///
    /// It does not wait: a slow cleanup that has not begun gets one tick, and whatever then runs is halted.
    #[track_caller]
    pub fn halt(&self, agent: &mut Agent, context: &mut C::Lent<'_>) {
        let code = &self.compiled.code;
        self.compiled.change(agent, |words, store| {
            self.run_steps(code.halt, Displaced::NONE, words, store, context);
        });
    }

    /// Halts the agent and drops it, so that each of its running actions gets its ending.
    ///
    /// ```
    /// let mut host = btlang::Host::<u32>::new();
    /// host.action("hold", |_: &mut u32| btlang::Status::Running).on_halt(|halts: &mut u32| *halts += 1);
    /// let behavior = host.link(&btlang::Program::parse("action hold\ntree main { hold }")?, "main")?;
    ///
    /// let (mut agent, mut halts) = (behavior.spawn(0), 0);
    /// behavior.tick(&mut agent, &mut halts, Default::default());
    /// behavior.despawn(agent, &mut halts);
    /// assert_eq!(halts, 1);
    /// # Ok::<(), btlang::Diagnostics>(())
    /// ```
    #[track_caller]
    pub fn despawn(&self, mut agent: Agent, context: &mut C::Lent<'_>) {
        self.halt(&mut agent, context);
    }

    /// Halts the agent, then makes it as it was when spawned.
    #[track_caller]
    pub fn reset(&self, agent: &mut Agent, context: &mut C::Lent<'_>) {
        self.halt(agent, context);
        self.compiled.change(agent, |words, _| runtime::renew(&self.compiled.code, words));
    }

    /// If the agent's ticks can only wait, the time on [its clock](Agent::now) at which that ends. It is
    /// [`Duration::MAX`] if only an event can end it.
    ///
    /// A tick that leaves the clock short of that time would do nothing, and answer running. So you can leave it
    /// out, and add its step to that of the next tick. Before you halt, stop, save or reload the agent,
    /// tick it with the time that you owe it. Ask again after any of those, an event or a change of a variable.
    ///
    /// ```
    /// use std::time::Duration;
    ///
    /// let program = btlang::Program::parse("event bell\ntree main { priority { on bell { succeed }; wait 5s } }")?;
    /// let behavior = btlang::Host::<()>::new().link(&program, "main")?;
    /// let mut agent = behavior.spawn(0);
    /// behavior.tick(&mut agent, &mut (), Duration::from_secs(1));
    /// assert_eq!(behavior.asleep_until(&agent), Some(Duration::from_secs(6)));
    ///
    /// behavior.event::<()>("bell")?.send(&mut agent, ());
    /// assert_eq!(behavior.asleep_until(&agent), None);
    /// # Ok::<(), btlang::Diagnostics>(())
    /// ```
    #[track_caller]
    pub fn asleep_until(&self, agent: &Agent) -> Option<Duration> {
        match runtime::wake_time(&self.compiled.code, agent.words(self.compiled.id))? {
            runtime::NEVER => Some(Duration::MAX),
            time => Some(Duration::from_nanos(time)),
        }
    }

    /// The name of its entry tree.
    pub fn entry(&self) -> &str {
        self.compiled.entry()
    }

    /// Whether this is the behavior that can tick the agent.
    pub fn owns(&self, agent: &Agent) -> bool {
        agent.parts().0 == self.compiled.id
    }
}

pub fn answer_of_stop(agent: &Agent) -> Status {
    if agent.is_running() { Status::Running } else { Status::Success }
}

impl<C: Context + ?Sized> fmt::Debug for Behavior<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Behavior").field("entry", &self.compiled.entry()).finish_non_exhaustive()
    }
}

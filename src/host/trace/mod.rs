//! Seeing why an agent did something.
//!
//! [`Behavior::tick_observed`] tells an [`Observer`] of every step of a tick, and a [`Recorder`] is
//! one that writes a trace file. [`Behavior::running_paths`] says where an agent stands.
//!
//! Tracing has its own copy of the bytecode, compiled on first use, so plain ticks pay nothing for
//! it. Any tick of any agent may be observed or not, and the agent does the same either way.
//!
//! ```
//! use btlang::trace::Event;
//!
//! let program = btlang::Program::parse("var laps = 0\ntree main { laps += 1; wait }")?;
//! let behavior = btlang::Host::<()>::new().link(&program, "main")?;
//! let (mut agent, mut log) = (behavior.spawn(0), Vec::new());
//! behavior.tick_observed(&mut agent, &mut (), Default::default(), &mut |event: Event| match event {
//!     Event::Entered(node) => log.push(format!("{}: {node}", node.location())),
//!     Event::Changed(variable) => log.push(variable.to_string()),
//!     _ => {}
//! });
//! assert_eq!(log, ["<text>:2:6: main", "<text>:2:13: laps += 1", "laps = 1", "<text>:2:24: wait"]);
//! # Ok::<(), btlang::Diagnostics>(())
//! ```

pub(crate) mod edition;
mod event;
pub(crate) mod format;
mod inference;
mod progress;
#[cfg(feature = "tools")]
pub(crate) mod read;
mod reading;
mod recorder;
mod ring;
#[cfg(all(test, feature = "tools"))]
mod tests;
pub(crate) mod transcript;
mod variable;
mod waiting;

use std::sync::Arc;
use std::time::Duration;

pub use event::{Cause, Event, Moment, Node};
pub use inference::{FiredRule, Inference, TableInput};
pub use reading::Reading;
pub use recorder::Recorder;
pub use ring::Rewrite;
pub use variable::VariableValue;
pub use waiting::Waiting;

use crate::base::Status;
use crate::base::arithmetic::Word;
use crate::compile::Standing;
use crate::host::behavior::{Compiled, World, answer_of_stop};
use crate::host::explain::Call;
use crate::host::leaves::value::nanoseconds;
use crate::host::{Behavior, Context};
use crate::runtime::{self, Agent, Note, Operand, Pc, Store};

/// Is told what happens in an observed tick or halt. Any `FnMut(Event)` is one, if its
/// argument's type is written out: `|event: Event| …`.
pub trait Observer {
    /// Called for each event, in order.
    fn observe(&mut self, event: Event<'_>);
}

impl<F: FnMut(Event<'_>)> Observer for F {
    fn observe(&mut self, event: Event<'_>) {
        self(event);
    }
}

impl<C: Context + ?Sized> Behavior<C> {
    /// As [`Behavior::tick`], telling the observer of each step. This allocates.
    pub fn tick_observed(
        &self,
        agent: &mut Agent,
        context: &mut C::Lent<'_>,
        step: Duration,
        observer: &mut dyn Observer,
    ) -> Status {
        self.compiled.change(agent, |words, store| {
            runtime::advance_clock(words, nanoseconds(step));
            let start = runtime::resume_address(self.compiled.for_observing(), words);
            self.run_observed(Cause::Tick, start, words, store, context, observer)
        })
    }

    /// As [`Behavior::stop`], telling the observer of each step.
    pub fn stop_observed(
        &self,
        agent: &mut Agent,
        context: &mut C::Lent<'_>,
        step: Duration,
        observer: &mut dyn Observer,
    ) -> Status {
        let start = self.compiled.for_observing().stop;
        self.compiled.change(agent, |words, store| {
            runtime::advance_clock(words, nanoseconds(step));
            self.run_observed(Cause::Stop, start, words, store, context, observer);
        });
        answer_of_stop(agent)
    }

    /// As [`Behavior::halt`], telling the observer of each step.
    pub fn halt_observed(&self, agent: &mut Agent, context: &mut C::Lent<'_>, observer: &mut dyn Observer) {
        let start = self.compiled.for_observing().halt;
        self.compiled.change(agent, |words, store| {
            self.run_observed(Cause::Halt, start, words, store, context, observer);
        });
    }

    /// What the agent is running: for each node that has stopped to go on later, the path to it from
    /// the entry tree. There are several where children run side by side or one is stopping, and none if it is idle.
    /// Just after a reload, a path may end at the node that is about to start afresh.
    ///
    /// ```
    /// let program = btlang::Program::parse("tree main { timeout 9s { rest } }\ntree rest { wait 1s }")?;
    /// let behavior = btlang::Host::<()>::new().link(&program, "main")?;
    /// let mut agent = behavior.spawn(0);
    /// behavior.tick(&mut agent, &mut (), Default::default());
    ///
    /// let path: Vec<String> = behavior.running_paths(&agent)[0].iter().map(|node| node.to_string()).collect();
    /// assert_eq!(path, ["main", "timeout 9s", "rest", "wait 1s"]);
    /// # Ok::<(), btlang::Diagnostics>(())
    /// ```
    pub fn running_paths(&self, agent: &Agent) -> Vec<Vec<Node<'_>>> {
        let (plan, words) = (&self.compiled.plan, agent.words(self.compiled.id));
        let running = plan.running(0, words);
        let is_innermost =
            |&entry: &usize| running.get(entry + 1).is_none_or(|(_, parent)| *parent != Some(entry));
        let path_to = |innermost: usize| {
            let outward = std::iter::successors(Some((innermost, None)), |&(entry, _)| {
                Some((running[entry].1?, Some(running[entry].0)))
            });
            let step = |(entry, child): (usize, _)| {
                let id = running[entry].0;
                let mut node = Node::visible(&self.compiled, id)?.toward(child);
                node.is_stopping = plan.is_stopping(id, words);
                node.is_held_back = plan.nodes[id].standing(words) == Standing::HeldBack;
                Some(node)
            };
            let mut path: Vec<Node> = outward.filter_map(step).collect();
            path.reverse();
            path
        };
        (0..running.len()).filter(is_innermost).map(path_to).collect()
    }

    pub(crate) fn run_observed(
        &self,
        cause: Cause,
        start: Pc,
        words: &mut [Word],
        store: &Store,
        context: &mut C::Lent<'_>,
        observer: &mut dyn Observer,
    ) -> Status {
        observing(&self.compiled, cause, words, store, observer, |words, hear| {
            let mut world = World::new(&self.closures, context, store).listening(hear);
            runtime::run(self.compiled.for_observing(), start, words, &mut world)
        })
    }
}

/// Tells the observer of all that `run` does. It is lent the words, and what to call with each note.
pub(crate) fn observing<T>(
    compiled: &Arc<Compiled>,
    cause: Cause,
    words: &mut [Word],
    store: &Store,
    observer: &mut dyn Observer,
    run: impl FnOnce(&mut [Word], &mut dyn FnMut(Note, &[Word])) -> T,
) -> T {
    observer.observe(Event::Began(Moment { compiled, cause, words, store }));
    let (mut reported, mut acted_once) = (words.to_vec(), None);
    let result = run(words, &mut |note, words| {
        let mut tell = |note| relay(compiled, note, words, store, &mut reported, observer);
        match (note, acted_once.take()) {
            (Note::ActedOnce(status), _) => acted_once = Some(status),
            (Note::Answered(id, _), Some(status)) => {
                tell(Note::Answered(id, status));
                if status == Status::Running {
                    tell(Note::Halted(id));
                }
            }
            _ => tell(note),
        }
    });
    observer.observe(Event::Ended(Moment { compiled, cause, words, store }));
    result
}

/// `reported` is the agent's words as the observer last heard of them.
fn relay(
    compiled: &Arc<Compiled>,
    note: Note,
    words: &[Word],
    store: &Store,
    reported: &mut [Word],
    observer: &mut dyn Observer,
) {
    let node = |id: u32| Node::visible(compiled, id as usize);
    let mut report_writes = |id: u32| {
        for variable in VariableValue::written_by(compiled, id as usize, words, store) {
            if variable.copy_to(reported) {
                observer.observe(Event::Changed(variable));
            }
        }
    };
    let reading = |index, value| Some(Event::Read(Reading { compiled, index, value, words, store }));
    let event = match note {
        Note::Read(term) => reading(term, Some(compiled.readings().terms[term as usize].value)),
        Note::Holds(term, holds) => reading(term, Some(Operand::Constant(holds.into()))),
        Note::Lacks(term) => reading(term, None),
        Note::ActedOnce(_) | Note::Ended(_) => None,
        Note::Entered(id) => node(id).map(Event::Entered),
        Note::Stopping(id) => node(id).map(Event::Stopping),
        Note::HeldBack(id) => node(id).map(Event::HeldBack),
        Note::Halted(id) => {
            report_writes(id);
            node(id).map(Event::Halted)
        }
        Note::Answered(id, status) => {
            report_writes(id);
            node(id).map(|node| Event::Answered(node, status))
        }
        Note::LocalsSet(id) => {
            for variable in VariableValue::of_call(compiled, id as usize, words, store) {
                variable.copy_to(reported);
                observer.observe(Event::Changed(variable));
            }
            None
        }
        Note::Inferred { table, arguments, result } => {
            let call = Call::new(&compiled.program, table, &words[usize::from(arguments)..]);
            Some(Event::Inferred(Inference { call, result: result.map(|slot| words[usize::from(slot)]) }))
        }
    };
    if let Some(event) = event {
        observer.observe(event);
    }
}

//! Moves live agents to an edited program.

use std::fmt;
use std::ops::ControlFlow;

use super::capture::capture;
use super::pairing::Pairing;
use super::place::{Placed, place};
use crate::base::arithmetic::Word;
use crate::compile::NodeId;
use crate::host::behavior::World;
use crate::host::trace::{Cause, Observer, observing};
use crate::host::{Behavior, Context};
use crate::runtime::Agent;
use crate::runtime::{self, Note};

/// Moves agents from one behavior to another, usually an edited version of it.
///
/// An agent keeps its clock, its random numbers, each variable whose file and name still match, and
/// the state of every node that still exists. Where a running node is gone, or a running `do` has another
/// cleanup, the nearest node that survives is halted under the old program, and starts afresh on the next tick.
///
/// ```
/// use btlang::{Host, Program, Reload, Status};
///
/// let mut host = Host::<u32>::new();
/// host.action("patrol", |_: &mut u32| Status::Running).on_halt(|halts: &mut u32| *halts += 1);
/// let link = |tree: &str| host.link(&Program::parse(&(host.declarations() + tree))?, "main");
///
/// let old = link("tree main { patrol }")?;
/// let (mut agent, mut halts) = (old.spawn(0), 0);
/// old.tick(&mut agent, &mut halts, Default::default());
///
/// let new = link("tree main { patrol; wait 1s }")?;
/// Reload::new(&old, &new).apply(&mut agent, &mut halts);
/// assert!(new.owns(&agent) && agent.is_running() && halts == 0);
/// # Ok::<(), btlang::Diagnostics>(())
/// ```
pub struct Reload<'a, C: Context + ?Sized> {
    old: &'a Behavior<C>,
    new: &'a Behavior<C>,
    pairing: Pairing,
}

/// What of one agent could not be carried over.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReloadReport {
    /// How many nodes were halted, to start afresh. With 0, all that was running goes on.
    pub restarted: usize,
    /// Top-level variables that are gone, or no longer have a type that can hold their value.
    pub dropped_variables: Vec<String>,
    /// The same for the parameters and locals of calls that go on, each as `tree.name`.
    pub dropped_locals: Vec<String>,
    /// For each `cooldown` that had not ended and is gone, the name of the tree that ran it.
    pub dropped_cooldowns: Vec<String>,
}

impl<'a, C: Context + ?Sized> Reload<'a, C> {
    /// Pairs the two programs' nodes, once for all agents.
    pub fn new(old: &'a Behavior<C>, new: &'a Behavior<C>) -> Reload<'a, C> {
        Reload { old, new, pairing: Pairing::new(&old.compiled.identities().description, &new.compiled) }
    }

    /// Makes an agent of the old behavior one of the new. The context is for the halt hooks and
    /// cleanups of what cannot go on.
    ///
    /// # Panics
    ///
    /// If the agent is not the old behavior's.
    pub fn apply(&self, agent: &mut Agent, context: &mut C::Lent<'_>) -> ReloadReport {
        self.apply_with(agent, |node, words| self.halt_only(node, words, context, &mut |_, _| {}))
    }

    /// As [`Reload::apply`], telling the observer of what is halted.
    pub fn apply_observed(
        &self,
        agent: &mut Agent,
        context: &mut C::Lent<'_>,
        observer: &mut dyn Observer,
    ) -> ReloadReport {
        self.apply_with(agent, |node, words| {
            observing(&self.old.compiled, Cause::Reload, words, observer, |words, hear| {
                self.halt_only(node, words, context, hear)
            });
        })
    }

    fn apply_with(&self, agent: &mut Agent, mut halt: impl FnMut(NodeId, &mut [Word])) -> ReloadReport {
        let (old, mut restarted) = (&self.old.compiled, 0);
        let words = agent.words_mut(old.id);
        // Halting may change variables and cooldowns, even to a value that stops another call from going on.
        let (moved, report) = loop {
            match place(
                &capture(old, words),
                &old.identities().description,
                &self.pairing,
                &self.new.compiled,
            ) {
                Placed::Whole(moved, report) => break (moved, report),
                Placed::Blocked(nodes) => {
                    restarted += nodes.len();
                    nodes.iter().for_each(|&node| halt(node as NodeId, words));
                }
            }
        };
        *agent = moved;
        ReloadReport { restarted, ..report }
    }

    /// A halt routine goes on into the nodes around this one, so it is run traced and stopped in time.
    fn halt_only(
        &self,
        id: NodeId,
        words: &mut [Word],
        context: &mut C::Lent<'_>,
        hear: &mut dyn FnMut(Note, &[Word]),
    ) {
        let (code, node) = (self.old.compiled.traced(), &self.old.compiled.plan.nodes[id]);
        let position = usize::from(node.position);
        let mut stop = |note: Note, words: &[Word]| {
            hear(note, words);
            if note == Note::Halted(id as u32) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        runtime::run(
            code,
            code.points[words[position] as usize].halt,
            words,
            &mut World::new(&self.old.bound, context).listening(&mut stop),
        );
        words[position] = node.restart_point().unwrap_or(runtime::IDLE).into();
    }
}

impl<C: Context + ?Sized> fmt::Debug for Reload<'_, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reload").field("old", self.old).field("new", self.new).finish_non_exhaustive()
    }
}

//! Moves live agents to an edited program.

use std::fmt;
use std::sync::Arc;

use super::capture::capture;
use super::pairing::Pairing;
use super::place::{Placed, place};
use crate::base::arithmetic::Word;
use crate::compile::{NodeId, Plan, Standing};
use crate::front::ir::NodeKind;
use crate::host::behavior::World;
use crate::host::trace::{Cause, Observer, observing};
use crate::host::{Behavior, Context};
use crate::runtime::{self, Agent, Bytecode, Leaves, Note, Store};

/// Moves agents from one behavior to another, usually an edited version of it.
///
/// An agent keeps its clock, its random numbers, each variable whose file and name still match, and
/// the state of every node that still exists. Where a running node is gone, or a running `do` has another
/// cleanup, the nearest node that survives is halted under the old program, and starts afresh on the next tick.
/// That halt does not wait for slow cleanups.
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
    pairing: Arc<Pairing>,
}

/// What of one agent could not be carried over.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReloadReport {
    /// How many nodes were halted, to start afresh unless they were stopping or a slow cleanup.
    /// With 0, all that was running goes on.
    pub restarted: usize,
    /// How many [slow cleanups](crate::Behavior::stop) were under way in those, or yet to begin, and so did not get their time.
    pub hurried_cleanups: usize,
    /// Top-level variables that are gone, or no longer have a type that can hold their value.
    pub dropped_variables: Vec<String>,
    /// The same for the parameters and locals of calls that go on, and for `keep var`s, each as `tree.name`.
    pub dropped_locals: Vec<String>,
    /// For each `cooldown` that had not ended and is gone, the name of the tree that ran it.
    pub dropped_cooldowns: Vec<String>,
    /// The same for each `memory sequence` or `memory for` that has lost its place.
    pub dropped_memories: Vec<String>,
    /// Events of which some were waiting that have no place now: the entry takes none, the queue is shorter, or their values do not fit.
    pub dropped_events: Vec<String>,
}

impl<'a, C: Context + ?Sized> Reload<'a, C> {
    /// Pairs the two programs' nodes, once for all agents.
    pub fn new(old: &'a Behavior<C>, new: &'a Behavior<C>) -> Reload<'a, C> {
        Reload { old, new, pairing: new.compiled.pairing_with(&old.compiled) }
    }

    /// Makes an agent of the old behavior one of the new. The context is for the halt hooks and
    /// cleanups of what cannot go on.
    ///
    /// # Panics
    ///
    /// If the agent is not the old behavior's.
    pub fn apply(&self, agent: &mut Agent, context: &mut C::Lent<'_>) -> ReloadReport {
        let Behavior { compiled, closures, .. } = self.old;
        self.apply_with(agent, |node, words, store| {
            halt_part(
                &compiled.plan,
                compiled.for_reloading(),
                node,
                words,
                &mut World::new(closures, context, store),
            );
        })
    }

    /// As [`Reload::apply`], telling the observer of what is halted.
    pub fn apply_observed(
        &self,
        agent: &mut Agent,
        context: &mut C::Lent<'_>,
        observer: &mut dyn Observer,
    ) -> ReloadReport {
        let Behavior { compiled, closures, .. } = self.old;
        self.apply_with(agent, |node, words, store| {
            observing(compiled, Cause::Reload, words, store, observer, |words, hear| {
                let mut world = World::new(closures, context, store).listening(hear);
                halt_part(&compiled.plan, compiled.for_observing(), node, words, &mut world);
            });
        })
    }

    fn apply_with(
        &self,
        agent: &mut Agent,
        mut halt: impl FnMut(NodeId, &mut [Word], &Store),
    ) -> ReloadReport {
        let (old, mut restarted, mut hurried_cleanups) = (&self.old.compiled, 0, 0);
        let (words, store) = agent.words_and_store(old.id);
        // Halting may change variables and cooldowns, even to a value that stops another call from going on.
        let (moved, report) = loop {
            match place(
                &capture(old, words, store),
                &old.identities().description,
                &self.pairing,
                &self.new.compiled,
            ) {
                Placed::Whole(moved, report) => break (moved, report),
                Placed::Blocked { nodes, slow_cleanups } => {
                    hurried_cleanups += slow_cleanups;
                    restarted += nodes.len();
                    for node in nodes {
                        halt(node as NodeId, words, store);
                    }
                }
            }
        };
        *agent = moved;
        ReloadReport { restarted, hurried_cleanups, ..report }
    }
}

/// Halts a running node and all inside it, each after its children, and leaves it to start afresh
/// unless it was ending.
/// A tick's halt routines will not do, since they go on into the nodes around it.
fn halt_part(plan: &Plan, code: &Bytecode, root: NodeId, words: &mut [Word], leaves: &mut impl Leaves) {
    let (running, mut open, mut inside_out) = (plan.running(root, words), Vec::new(), Vec::new());
    for (entry, &(_, parent)) in running.iter().enumerate() {
        while let Some(ended) = open.pop_if(|last| Some(*last) != parent) {
            inside_out.push(ended);
        }
        open.push(entry);
    }
    inside_out.extend(open.into_iter().rev());
    let is_ending = plan.is_stopping(root, words) || matches!(plan.nodes[root].kind, NodeKind::Within);
    for id in inside_out.into_iter().map(|entry| running[entry].0) {
        match plan.nodes[id].standing(words) {
            Standing::Idle | Standing::Restarting => continue,
            Standing::HeldBack => {}
            Standing::Running => {
                if let Ok(found) = code.lone_halts.binary_search_by_key(&id, |&(node, _)| node) {
                    runtime::run(code, code.lone_halts[found].1, words, leaves);
                }
            }
        }
        leaves.note(Note::Halted(id as u32), words);
    }
    let root = &plan.nodes[root];
    words[usize::from(root.position)] =
        root.restart_point().filter(|_| !is_ending).unwrap_or(runtime::IDLE).into();
}

impl<C: Context + ?Sized> fmt::Debug for Reload<'_, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reload").field("old", self.old).field("new", self.new).finish_non_exhaustive()
    }
}

//! Saves an agent, and restores one into the program as it is now.

use std::collections::HashSet;

use super::capture::capture;
use super::pairing::Pairing;
use super::place::{Placed, place};
use super::saved::{RestoreError, SavedAgent, decode};
use super::state::{Description, Identity, Kept, NodeIndex, Progress, State};
use super::unwind::Unwinder;
use super::value::Value;
use super::{CleanupAction, files, version_1};
use crate::host::behavior::Compiled;
use crate::host::{Behavior, Context};
use crate::runtime::Agent;

/// An agent made from a save, and what of the save had no place in the program as it is now.
///
/// What cannot go on is halted as far as that can be done without your world: its cleanups' assignments are
/// applied, and its cooldowns begin. The rest is for you: `dropped_actions` first, and then `cleanup_actions`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Restored {
    /// Ready to tick.
    pub agent: Agent,
    /// How many nodes were halted, to start afresh unless they were stopping or a slow cleanup.
    /// With 0, all that was running goes on.
    pub restarted: usize,
    /// How many [slow cleanups](crate::Behavior::stop) were under way in those, or yet to begin, and so did not get their time.
    pub hurried_cleanups: usize,
    /// Actions that were running and will not be resumed, from left to right. Their halt hooks have not run.
    pub dropped_actions: Vec<DroppedAction>,
    /// The actions of the cleanups around those, in the order in which a halt would have called them.
    pub cleanup_actions: Vec<CleanupAction>,
    /// Variables that those cleanups would have written from an input, a list or an edited table, or through an action's `out`
    /// parameter. They are left as they were. A local is named as `tree.name`, and an event that was not sent as `send name`.
    pub skipped_assignments: Vec<String>,
    /// How many cleanups were pending and will never run whole: any in a save of format 1, which holds none, and each slow
    /// one that has more than actions, assignments and sends. Of those, the lines before the first other node are done as usual.
    pub lost_cleanups: usize,
    /// Top-level variables that are gone, or no longer have a type that can hold their value. So too those
    /// whose [object](crate::HostObject) was not saved, or cannot be restored.
    pub dropped_variables: Vec<String>,
    /// The same for the parameters and locals of calls that go on, and for `keep var`s, each as `tree.name`.
    /// One that has lost its object is named even if its call starts afresh.
    pub dropped_locals: Vec<String>,
    /// For each `cooldown` that had not ended and is gone, the name of the tree that ran it.
    pub dropped_cooldowns: Vec<String>,
    /// The same for each `memory sequence` or `memory for` that has lost its place.
    pub dropped_memories: Vec<String>,
    /// Events of which some were waiting that have no place now: the entry takes none, the queue is shorter, or their values do not fit.
    pub dropped_events: Vec<String>,
}

/// An action that was running when its agent was saved, and that the program no longer has there.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DroppedAction {
    /// As `.bt` declares it.
    pub name: String,
    /// The bytes of its [`Run`](crate::Run) data, then zeros, so that you can release what it held.
    pub data: Vec<u8>,
}

impl<C: Context + ?Sized> Behavior<C> {
    /// Saves an agent between ticks. To roll back within one run of the game, clone it instead.
    #[must_use]
    pub fn save(&self, agent: &Agent) -> SavedAgent {
        let compiled = &self.compiled;
        let (mut state, whole) =
            (capture(compiled, agent.words(compiled.id), agent.store()), &compiled.identities().description);
        let all = &whole.nodes;
        state.objects.iter_mut().for_each(|object| object.write_down(compiled));
        for kept in state.running.iter_mut().flat_map(|(_, progress)| progress.kept_mut()) {
            if let Kept::Data(data, Some(layout)) = kept {
                layout.settle_nans(data);
            }
        }

        // Each node with state needs its path, and each step of that its siblings.
        let mut kept = vec![0];
        let mut is_on_a_path = HashSet::new();
        let with_state =
            state.lasting.iter().map(|(node, _)| *node).chain(state.running.iter().map(|(node, _)| *node));
        for mut node in with_state {
            while is_on_a_path.insert(node) {
                kept.extend(
                    compiled.plan.nodes[node as usize].children.iter().map(|&child| child as NodeIndex),
                );
                node = all[node as usize].parent;
            }
        }
        kept.sort_unstable();
        let renumber = |node: NodeIndex| kept.partition_point(|&earlier| earlier < node) as NodeIndex;
        state.for_each_node(|node| *node = renumber(*node));
        let identity = |&node: &NodeIndex| Identity {
            parent: renumber(all[node as usize].parent),
            ..all[node as usize].clone()
        };
        let description = Description {
            origin: whole.origin.clone(),
            nodes: kept.iter().map(identity).collect(),
            variables: whole.variables.clone(),
            events: whole.events.clone(),
            layouts: whole.layouts.clone(),
        };
        SavedAgent::encode(&description, &state)
    }

    /// Makes a new agent from a save. The program may have been edited since, as for a [`Reload`](crate::Reload).
    ///
    /// If it replaces a live agent, halting that one first is up to you.
    ///
    /// # Errors
    ///
    /// If the agent was of another kind: [`RestoreError::OtherEntry`] or [`RestoreError::OtherFile`].
    pub fn restore(&self, saved: &SavedAgent) -> Result<Restored, RestoreError> {
        let (new, (mut old, state)) = (&self.compiled, decode(saved.as_bytes())?);
        if old.nodes[0].name != new.entry() {
            return Err(RestoreError::OtherEntry { entry: old.nodes[0].name.clone() });
        }
        match old.origin.as_ref().zip(new.identities().description.origin.as_ref()) {
            Some((from, to)) if files::is_same(&from.kind, &to.kind) => {}
            Some((from, to)) if files::was_renamed(&new.program, &from.kind, &to.kind) => {}
            Some((from, _)) => return Err(RestoreError::OtherFile { file: from.kind.clone() }),
            None => version_1::locate_variables(&mut old, new),
        }
        let pairing = Pairing::new(&old, new);
        let unsaved = locals_without_their_objects(&state, new);
        let (mut unwinder, mut restarted, mut hurried_cleanups) = (Unwinder::new(&old, state, new), 0, 0);
        let (agent, mut report) = loop {
            match place(&unwinder.state, &old, &pairing, new) {
                Placed::Whole(agent, report) => break (agent, report),
                Placed::Blocked { nodes, slow_cleanups } => {
                    hurried_cleanups += slow_cleanups;
                    restarted += nodes.len();
                    unwinder.halt(&nodes);
                }
            }
        };
        // Placing names only the locals of calls that go on.
        for (node, name) in unsaved {
            let entry = unwinder.state.entry_of(node).map(|entry| &unwinder.state.running[entry].1);
            if !matches!(entry, Some(Progress::GoesOn(_))) {
                report.dropped_locals.push(old.local_name(node, &name));
            }
        }
        Ok(Restored {
            agent,
            restarted,
            hurried_cleanups,
            lost_cleanups: unwinder.lost_cleanups
                + version_1::replaced_cleanups(&old, &unwinder.state, &pairing, new),
            dropped_actions: unwinder.dropped_actions,
            cleanup_actions: unwinder.cleanup_actions,
            skipped_assignments: unwinder.skipped_assignments,
            dropped_variables: report.dropped_variables,
            dropped_locals: report.dropped_locals,
            dropped_cooldowns: report.dropped_cooldowns,
            dropped_memories: report.dropped_memories,
            dropped_events: report.dropped_events,
        })
    }
}

/// Of the nodes that run.
fn locals_without_their_objects(state: &State, new: &Compiled) -> Vec<(NodeIndex, String)> {
    let mut locals = Vec::new();
    for (node, progress) in &state.running {
        for kept in progress.kept() {
            if let Kept::Local(name, Value::Object(place)) = kept
                && state.objects.get(*place as usize).and_then(|object| object.revive_in(new)).is_none()
            {
                locals.push((*node, name.to_string()));
            }
        }
    }
    locals
}

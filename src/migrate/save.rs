//! Saves an agent, and restores one into the program as it is now.

use super::capture::capture;
use super::identity::correspond;
use super::place::{Fate, place};
use super::saved::{RestoreError, SavedAgent, decode};
use super::state::{Identity, NodeIndex, Progress};
use crate::{Agent, Behavior, Context};

/// An agent made from a save, and what of the save had no place in the program as it is now.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Restored {
    /// Ready to tick.
    pub agent: Agent,
    /// Actions that were running and will not be resumed, from left to right. There is no old
    /// program to halt them under, so their hooks and cleanups have not run.
    pub dropped_actions: Vec<DroppedAction>,
    /// Top-level variables that are gone, or no longer have a type that can hold their value.
    pub dropped_variables: Vec<String>,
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
        let (mut state, all) = (capture(compiled, agent.words(compiled.id)), &compiled.identities().nodes);

        // Each node with state needs its path, and each step of that its siblings.
        let mut kept = vec![0];
        let mut is_on_a_path = std::collections::HashSet::new();
        let with_state =
            state.cooldowns.iter().map(|(node, _)| *node).chain(state.running.iter().map(|(node, _)| *node));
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
        state.nodes_mut().for_each(|node| *node = renumber(*node));
        let identity = |&node: &NodeIndex| Identity {
            parent: renumber(all[node as usize].parent),
            ..all[node as usize].clone()
        };
        let nodes: Vec<Identity> = kept.iter().map(identity).collect();
        SavedAgent::encode(&nodes, &state)
    }

    /// Makes a new agent from a save. The program may have been edited since, as for a [`Reload`](crate::Reload).
    ///
    /// If it replaces a live agent, halting that one first is up to you.
    ///
    /// # Errors
    ///
    /// [`RestoreError::OtherEntry`], if the entry tree had another name. Nothing else tells kinds of
    /// agent apart, as any other difference may be an edit: if each of yours starts in a `main`, save its kind too.
    pub fn restore(&self, saved: &SavedAgent) -> Result<Restored, RestoreError> {
        let (compiled, (nodes, state)) = (&self.compiled, decode(saved.as_bytes())?);
        if nodes[0].name != compiled.entry() {
            return Err(RestoreError::OtherEntry { entry: nodes[0].name.clone() });
        }
        let placed = place(
            &state,
            &nodes,
            &correspond(&nodes, &compiled.identities().nodes, &compiled.plan),
            compiled,
        );
        let dropped =
            state.running.iter().zip(&placed.fates).filter_map(|((node, progress), fate)| match progress {
                Progress::Data(data) if *fate != Fate::Kept => {
                    Some(DroppedAction { name: nodes[*node as usize].name.clone(), data: data.clone() })
                }
                _ => None,
            });
        Ok(Restored {
            dropped_actions: dropped.collect(),
            dropped_variables: placed
                .dropped_variables
                .iter()
                .map(|&index| state.variables[index].0.to_string())
                .collect(),
            agent: placed.agent,
        })
    }
}

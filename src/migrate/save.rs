//! Saved agents: a magic number, a version, the state in postcard, and a checksum.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, SeqAccess};
use serde::{Serialize, Serializer};

use super::capture::capture;
use super::identity::correspond;
use super::place::{Fate, place};
use super::state::{Identity, NodeIndex, Progress, State};
use crate::{Agent, Behavior, Context};

const MAGIC: &[u8; 7] = b"BTAGENT";
const VERSION: u8 = 1;

/// An agent in a form that outlives the process, edits to its program, and this release.
///
/// It speaks of the source, not of bytecode. Store its bytes, or put it in your own save with serde.
///
/// ```
/// use btlang::{Host, Program, SavedAgent, Status};
/// use std::time::Duration;
///
/// let behavior = Host::<()>::new().link(&Program::parse("tree main { wait 2s }")?, "main")?;
/// let mut agent = behavior.spawn(0);
/// behavior.tick(&mut agent, &mut (), Duration::ZERO);
/// let bytes = behavior.save(&agent).as_bytes().to_vec();
///
/// let mut restored = behavior.restore(&SavedAgent::from_bytes(&bytes)?)?.agent;
/// assert_eq!(behavior.tick(&mut restored, &mut (), Duration::from_secs(2)), Status::Success);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct SavedAgent(Vec<u8>);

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

/// Why bytes could not become an agent.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SaveError {
    /// They are not a saved agent at all.
    NotASave,
    /// A later release wrote them.
    Newer {
        /// Of their format.
        version: u8,
    },
    /// They have been cut short or changed.
    Damaged,
    /// The agent is of another kind.
    OtherEntry {
        /// The name of the tree that it ran.
        entry: String,
    },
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

        let header = MAGIC.iter().copied().chain([VERSION]).collect();
        let mut bytes: Vec<u8> =
            postcard::to_extend(&(nodes, state), header).expect("a vector takes any bytes");
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        SavedAgent(bytes)
    }

    /// Makes a new agent from a save. The program may have been edited since, as for a [`Reload`](crate::Reload).
    ///
    /// If it replaces a live agent, halting that one first is up to you.
    ///
    /// # Errors
    ///
    /// [`SaveError::OtherEntry`], if the save is of another kind of agent.
    pub fn restore(&self, saved: &SavedAgent) -> Result<Restored, SaveError> {
        let (compiled, (nodes, state)) = (&self.compiled, decode(&saved.0)?);
        if nodes[0].name != compiled.entry() {
            return Err(SaveError::OtherEntry { entry: nodes[0].name.clone() });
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

impl SavedAgent {
    /// Checks bytes that came from [`SavedAgent::as_bytes`], in this release or an earlier one.
    ///
    /// # Errors
    ///
    /// If they are anything else. No bytes can cause a panic, here or in the agent that they give.
    pub fn from_bytes(bytes: &[u8]) -> Result<SavedAgent, SaveError> {
        decode(bytes).map(|_| SavedAgent(bytes.to_vec()))
    }

    /// The bytes to store.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

fn decode(bytes: &[u8]) -> Result<(Vec<Identity>, State<'static>), SaveError> {
    match bytes.strip_prefix(MAGIC) {
        Some(&[version, ..]) if version > VERSION => return Err(SaveError::Newer { version }),
        None if bytes.is_empty() || !MAGIC.starts_with(bytes) => return Err(SaveError::NotASave),
        _ => {}
    }
    let intact =
        bytes.split_last_chunk().filter(|(rest, checksum)| crc32fast::hash(rest).to_le_bytes() == **checksum);
    let body = intact
        .and_then(|(rest, _)| rest.strip_prefix(MAGIC)?.strip_prefix(&[VERSION]))
        .ok_or(SaveError::Damaged)?;
    let Ok(((nodes, mut state), [])) = postcard::take_from_bytes::<(Vec<Identity>, State)>(body) else {
        return Err(SaveError::Damaged);
    };
    if is_well_formed(&nodes, &mut state) { Ok((nodes, state)) } else { Err(SaveError::Damaged) }
}

/// The nodes form a tree, and so do those that run.
fn is_well_formed(nodes: &[Identity], state: &mut State) -> bool {
    let is_tree = nodes.first().is_some_and(|root| root.parent == 0)
        && (1..nodes.len()).all(|index| (nodes[index].parent as usize) < index);
    if !is_tree || state.clock < 0 || !state.nodes_mut().all(|node| (*node as usize) < nodes.len()) {
        return false;
    }
    let runs = |node: NodeIndex| state.running.binary_search_by_key(&node, |(running, _)| *running).is_ok();
    state.running.is_sorted_by(|(a, _), (b, _)| a < b)
        && state.running.iter().all(|(node, _)| runs(nodes[*node as usize].parent))
}

impl AsRef<[u8]> for SavedAgent {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Debug for SavedAgent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "SavedAgent({} bytes)", self.0.len())
    }
}

/// As its bytes.
impl Serialize for SavedAgent {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for SavedAgent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<SavedAgent, D::Error> {
        deserializer.deserialize_byte_buf(BytesVisitor)
    }
}

struct BytesVisitor;

impl<'de> de::Visitor<'de> for BytesVisitor {
    type Value = SavedAgent;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the bytes of a saved agent")
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<SavedAgent, E> {
        SavedAgent::from_bytes(bytes).map_err(E::custom)
    }

    /// JSON has no bytes, only lists.
    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<SavedAgent, A::Error> {
        self.visit_bytes(&Vec::<u8>::deserialize(de::value::SeqAccessDeserializer::new(list))?)
    }
}

impl fmt::Display for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            SaveError::NotASave => f.write_str("this is not a saved agent"),
            SaveError::Newer { version } => write!(
                f,
                "this agent was saved in format {version}, by a later release; this one reads up to {VERSION}"
            ),
            SaveError::Damaged => {
                f.write_str("this saved agent is damaged: it has been cut short or changed")
            }
            SaveError::OtherEntry { entry } => {
                write!(f, "this saved agent ran another entry tree, `{}`", crate::words::printable(entry))
            }
        }
    }
}

impl std::error::Error for SaveError {}

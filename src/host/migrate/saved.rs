//! The bytes of a save: a magic number, a version, the state in postcard, and a checksum.

use std::fmt;

use serde::de::{self, Deserialize, Deserializer, SeqAccess};
use serde::{Serialize, Serializer};

use super::state::{Description, NodeIndex, Progress, State};
use super::version_1;

const MAGIC: &[u8; 7] = b"BTAGENT";
const VERSION: u8 = 2;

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

/// Why bytes could not become an agent.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RestoreError {
    /// They are not a saved agent at all.
    NotASave,
    /// A later release wrote them.
    #[non_exhaustive]
    Newer {
        /// Of their format.
        version: u8,
    },
    /// They have been cut short or changed.
    Damaged,
    /// The agent ran an entry tree of another name.
    #[non_exhaustive]
    OtherEntry {
        /// The name of the tree that it ran.
        entry: String,
    },
    /// The agent ran another file. If that has only been renamed, say so with
    /// [`ProgramBuilder::renamed`](crate::ProgramBuilder::renamed).
    #[non_exhaustive]
    OtherFile {
        /// The last parts of its path.
        file: String,
    },
}

impl SavedAgent {
    pub(super) fn encode(description: &Description, state: &State) -> SavedAgent {
        let header = MAGIC.iter().copied().chain([VERSION]).collect();
        let mut bytes: Vec<u8> =
            postcard::to_extend(&(description, state), header).expect("a vector takes any bytes");
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        SavedAgent(bytes)
    }

    /// Checks bytes that came from [`SavedAgent::as_bytes`], in this release or an earlier one.
    ///
    /// # Errors
    ///
    /// If they are anything else. No bytes can cause a panic, here or in the agent that they give.
    pub fn from_bytes(bytes: &[u8]) -> Result<SavedAgent, RestoreError> {
        decode(bytes).map(|_| SavedAgent(bytes.to_vec()))
    }

    /// The bytes to store.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

pub fn decode(bytes: &[u8]) -> Result<(Description, State<'static>), RestoreError> {
    match bytes.strip_prefix(MAGIC) {
        Some(&[version, ..]) if version > VERSION => return Err(RestoreError::Newer { version }),
        None if bytes.is_empty() || !MAGIC.starts_with(bytes) => return Err(RestoreError::NotASave),
        _ => {}
    }
    let intact =
        bytes.split_last_chunk().filter(|(rest, checksum)| crc32fast::hash(rest).to_le_bytes() == **checksum);
    let read = match intact.and_then(|(rest, _)| rest.strip_prefix(MAGIC)) {
        Some([1, body @ ..]) => {
            postcard::take_from_bytes(body).map(|(save, rest)| (version_1::Save::upgraded(save), rest))
        }
        Some([VERSION, body @ ..]) => postcard::take_from_bytes(body),
        _ => return Err(RestoreError::Damaged),
    };
    let Ok(((description, mut state), [])) = read else { return Err(RestoreError::Damaged) };
    if is_well_formed(&description, &mut state) {
        Ok((description, state))
    } else {
        Err(RestoreError::Damaged)
    }
}

/// The nodes form a tree, and so do those that run, each followed by those inside it.
fn is_well_formed(Description { nodes, variables, events, .. }: &Description, state: &mut State) -> bool {
    let mut is_sound = nodes.first().is_some_and(|root| root.parent == 0)
        && (1..nodes.len()).all(|index| (nodes[index].parent as usize) < index)
        && state.clock >= 0
        && state.variables.len() == variables.len()
        && state.queues.len() == events.len()
        && state.queues.iter().zip(events).all(|(queue, event)| {
            queue.len() <= event.capacity as usize
                && queue.iter().all(|it| it.values.len() == event.parameters.len())
        });
    state.for_each_node(|node| is_sound &= (*node as usize) < nodes.len());
    if !is_sound || !state.running.is_sorted_by(|(a, _), (b, _)| a < b) {
        return false;
    }
    // The nodes around this one. One that is yet to start has nothing running inside it.
    let mut path: Vec<NodeIndex> = Vec::new();
    for (node, progress) in &state.running {
        while path.pop_if(|last| *last != nodes[*node as usize].parent).is_some() {}
        if path.is_empty() && *node != 0 {
            return false;
        }
        if matches!(progress, Progress::GoesOn(_)) {
            path.push(*node);
        }
    }
    true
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

impl fmt::Display for RestoreError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            RestoreError::NotASave => f.write_str("this is not a saved agent"),
            RestoreError::Newer { version } => write!(
                f,
                "this agent was saved in format {version}, by a later release; this one reads up to {VERSION}"
            ),
            RestoreError::Damaged => {
                f.write_str("this saved agent is damaged: it has been cut short or changed")
            }
            RestoreError::OtherEntry { entry } => {
                write!(
                    f,
                    "this saved agent ran another entry tree, `{}`",
                    crate::base::words::printable(entry)
                )
            }
            RestoreError::OtherFile { file } => write!(
                f,
                "this saved agent ran another file, `{}`; if that was renamed, tell `ProgramBuilder::renamed`",
                crate::base::words::printable(file)
            ),
        }
    }
}

impl std::error::Error for RestoreError {}

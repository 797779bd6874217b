#![doc = include_str!("../../../docs/bevy.md")]

mod agent;
mod crowd;
mod entity;
mod events;
mod file;
mod host;
mod kind;
mod library;
mod linked;
mod plugin;
mod turn;

pub use agent::{Agent, AgentCommands, AgentError};
#[doc(no_inline)]
pub use btlang::{
    self, Batch, BatchMut, HostObject, HostType, List, Reply, Run, Runs, SavedAgent, Sent, Status, Text,
    host_enum, host_type,
};
pub use crowd::{Crowd, Member};
pub use entity::EntityId;
pub use events::{Checked, Reloaded, Restored, Stopped};
pub use file::BtFile;
pub use host::{Host, Reach};
pub use kind::Kind;
pub use plugin::{BtPlugin, BtSystems};
pub use turn::Turn;

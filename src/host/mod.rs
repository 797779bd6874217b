//! The library as hosts meet it: programs, leaves, linking, behaviors, saving, reloading and tracing.

pub mod behavior;
mod crowd;
pub mod explain;
pub mod leaves;
#[deny(clippy::wildcard_enum_match_arm)]
pub mod migrate;
pub mod program;
pub mod rule_table;
#[deny(clippy::wildcard_enum_match_arm)]
pub mod trace;
#[cfg(feature = "watch")]
mod watch;

pub use behavior::{Behavior, EventSender, Sent, Variable};
pub use crowd::{Crowd, InWorld, Member, MemberId};
pub use leaves::value::Value;
pub use leaves::{
    ActionFn, Batch, BatchActionFn, BatchInputFn, BatchMut, Context, EventValues, Host, HostObject, HostType,
    InputFn, List, ListFn, Listed, RegisteredAction, RegisteredEvent, RegisteredInput, Replied, Reply, Run,
    Runs,
};
pub use migrate::{CleanupAction, DroppedAction, Reload, ReloadReport, RestoreError, Restored, SavedAgent};
pub use program::{Program, ProgramBuilder};
pub use rule_table::{RuleTable, TableArguments};
#[cfg(feature = "watch")]
pub use watch::Watcher;

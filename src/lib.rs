//! `.bt` is a checked text language of behavior trees and fuzzy rule tables, for game characters
//! and robots. This is a whole embedding:
//!
//! ```
#![doc = include_str!("../examples/minimal.rs")]
//! ```
//!
//! A [`Program`] is checked text. A [`Host`] holds your leaves, and links a program's entry tree
//! into a [`Behavior`]. That is shared by any number of [`Agent`]s, each a few flat bytes.
//!
//! Turn off the default features to leave out the `btc` tool and all that it depends on.

mod arithmetic;
#[cfg(feature = "cli")]
mod battle;
mod behavior;
mod check;
#[cfg(feature = "cli")]
mod cli;
mod compile;
mod diagnostic;
mod edges;
mod explain;
mod fuzzy;
mod host;
mod ir;
mod limits;
mod load;
mod migrate;
mod program;
mod rule_table;
mod source;
#[cfg(all(test, feature = "cli"))]
mod stages;
mod status;
mod syntax;
mod testing;
pub mod trace;
mod vm;
#[cfg(feature = "watch")]
mod watch;
mod words;

pub use behavior::{Agent, Behavior, Variable};
pub use diagnostic::{Diagnostic, Diagnostics, Location, Position, Severity};
pub use host::value::Value;
pub use host::{ActionFn, Context, Host, HostType, InputFn, RegisteredAction, RegisteredInput, Run};
pub use load::{FolderLoader, Loader, MemoryLoader};
pub use migrate::{CleanupAction, DroppedAction, Reload, ReloadReport, RestoreError, Restored, SavedAgent};
pub use program::{Program, ProgramBuilder};
pub use rule_table::{RuleTable, TableArguments};
pub use status::Status;
#[cfg(feature = "watch")]
pub use watch::Watcher;

/// What our macros and the `btc` binary need. Not part of the API.
#[doc(hidden)]
pub mod __private {
    #[cfg(feature = "cli")]
    pub use crate::cli::main;
    pub use crate::host::context::Borrowing;
    pub use crate::host::value::{RustType, Words, one_word};
}

/// Runs the manual's Rust examples.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/embedding.md")]
struct Manual;

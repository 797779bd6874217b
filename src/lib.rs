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

#![cfg_attr(
    all(feature = "tools", not(feature = "cli")),
    allow(dead_code, unused_imports, reason = "the playground uses only a part of the tools")
)]

// The layers. Each uses only those before it, and `tests/structure` holds them to that.
mod base;

mod front;

#[deny(clippy::wildcard_enum_match_arm)]
mod runtime;

#[deny(clippy::wildcard_enum_match_arm)]
mod compile;

mod host;

mod tools;

#[cfg(feature = "battle")]
#[doc(hidden)]
pub mod battle;

#[cfg(feature = "tools")]
mod arena;

#[cfg(feature = "tools")]
mod playground;

#[cfg(feature = "cli")]
mod cli;

#[cfg(all(test, feature = "cli"))]
mod stages;

pub use base::Status;
pub use base::diagnostic::{Diagnostic, Diagnostics, Location, Position, Severity};
pub use base::text::Text;
#[doc(no_inline)]
pub use bytemuck::{self, Pod, Zeroable};
pub use front::load::{FolderLoader, Loader, MemoryLoader};
#[cfg(feature = "watch")]
pub use host::Watcher;
pub use host::{
    ActionFn, Batch, BatchActionFn, BatchInputFn, BatchMut, Behavior, CleanupAction, Context, Crowd,
    DroppedAction, EventSender, EventValues, Host, HostObject, HostType, InWorld, InputFn, List, ListFn,
    Listed, Member, MemberId, Program, ProgramBuilder, RegisteredAction, RegisteredEvent, RegisteredInput,
    Reload, ReloadReport, Replied, Reply, RestoreError, Restored, RuleTable, Run, Runs, SavedAgent, Sent,
    TableArguments, Value, Variable, trace,
};
pub use runtime::Agent;
#[cfg(feature = "tune")]
pub use tools::tune::{Change, Measure, Trial, TuneError, Tuned, Tuning};

/// What our macros, the `btc` binary, the playground, the bindings and the fuzz targets need. Not part of the API.
#[doc(hidden)]
pub mod __private {
    #[cfg(target_family = "wasm")]
    pub use crate::base::stack::NEW_STACK;
    #[cfg(feature = "cli")]
    pub use crate::cli::{embedded, main};
    pub use crate::front::load::FileSystem;
    pub use crate::host::leaves::context::Borrowing;
    pub use crate::host::leaves::value::{RustType, Words, one_word};
    #[cfg(feature = "tools")]
    pub use crate::playground::Playground;
    #[cfg(feature = "cli")]
    pub use crate::tools::import::{Imported, Leaves, Request, import};

    /// What the packages in `bindings/` stand on, with the hidden methods whose names begin with `untyped_`.
    pub mod untyped {
        pub use crate::base::limits::{HOST_VALUE_BYTES, KEPT_EVENTS, PARAMETERS, STATE_BYTES};
        pub use crate::base::text::LentText;
        pub use crate::front::load::tidy;
        pub use crate::host::behavior::{UntypedSender, UntypedVariable};
        pub use crate::host::leaves::value::nanoseconds;
        pub use crate::host::leaves::{
            ActionCaller, ActionData, ActionLoop, BoundAction, BoundInput, HostValues, InputCaller,
            InputLoop, Layout, LeafCall, LeafCalls, LeafParameter, LeafType, Misfit, Number, ObjectType,
            Plain, UntypedHook, UntypedLeaf, snake_case,
        };
        pub use crate::host::rule_table::UntypedTable;
        pub use crate::runtime::{CROWD, Object, Shared};
    }
}

/// Runs the manual's Rust examples.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/embedding.md")]
#[doc = include_str!("../docs/migrating.md")]
#[doc = include_str!("../docs/recipes.md")]
#[cfg_attr(feature = "tune", doc = include_str!("../docs/tuning.md"))]
struct Manual;

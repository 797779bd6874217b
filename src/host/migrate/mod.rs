//! Moves an agent to another program: by reload, or through a save.
//!
//! Both go the same way. `capture` reads an agent's words into a [`state::State`], which speaks of
//! the source alone; `pairing` finds the old nodes and variables among the new; `place` writes the
//! new words. What cannot go on is halted, and then all that is done again. A reload halts by
//! running the old program. A save has none, so `unwind` does it from the cleanups that the save holds.

mod capture;
mod cleanup;
mod cleanup_action;
mod files;
mod identity;
mod object;
mod pairing;
mod place;
mod reload;
mod save;
mod saved;
mod slow_cleanup;
mod state;
mod table_checksum;
#[cfg(test)]
mod tests;
mod unwind;
mod value;
mod version_1;

pub use cleanup_action::CleanupAction;
pub use identity::Identities;
pub use pairing::Pairing;
pub use reload::{Reload, ReloadReport};
pub use save::{DroppedAction, Restored};
pub use saved::{RestoreError, SavedAgent};
pub use table_checksum::table_checksum;

//! Moves an agent to another program: by reload, or through a save.
//!
//! Both go the same way. `capture` reads an agent's words into a [`state::State`], which speaks of
//! the source alone; `identity` pairs the old nodes with the new; `place` writes the new words.

mod capture;
mod identity;
mod place;
mod reload;
mod save;
mod saved;
mod state;

pub use identity::Identities;
pub use reload::{Reload, ReloadReport};
pub use save::{DroppedAction, Restored};
pub use saved::{RestoreError, SavedAgent};

//! What the plugin tells observers.

use bevy_ecs::prelude::*;
use btlang::{Diagnostics, ReloadReport, RestoreError};

use crate::Kind;

/// A kind of agent has been checked and linked, for its first agent or after an edit. The log has the diagnostics too.
#[derive(Event, Debug)]
#[non_exhaustive]
pub struct Checked {
    /// Its file, entry and settings.
    pub kind: Kind,
    /// Its mistakes and warnings.
    pub diagnostics: Diagnostics,
    /// It has mistakes, so its agents go on as they were, or wait.
    pub is_refused: bool,
}

/// An agent has moved to an edited program, or to another kind.
#[derive(EntityEvent, Debug)]
#[non_exhaustive]
pub struct Reloaded {
    /// The agent's.
    pub entity: Entity,
    /// What could not be carried over.
    pub report: ReloadReport,
}

/// An agent's save has been opened, and it is about to have its first tick.
#[derive(EntityEvent, Debug)]
#[non_exhaustive]
pub struct Restored {
    /// The agent's.
    pub entity: Entity,
    /// What could not be carried over, and what is left for you to do. After an error the agent waits, and keeps its save.
    pub report: Result<btlang::Restored, RestoreError>,
}

/// An agent that was told to [stop](crate::Agent::stop) has ended its last cleanup.
#[derive(EntityEvent, Debug)]
#[non_exhaustive]
pub struct Stopped {
    /// The agent's.
    pub entity: Entity,
}

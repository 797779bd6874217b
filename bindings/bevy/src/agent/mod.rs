//! The component.

mod access;
mod life;

use std::fmt;
use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use access::Early;
pub use access::{AgentCommands, AgentError};
use bevy_ecs::prelude::*;
use btlang::trace::{Node, Recorder};
use btlang::{Program, SavedAgent, Status};

use crate::Kind;
use crate::linked::Linked;
use crate::plugin::DEFAULT_MODULE;

/// One character's state. It starts once its file has loaded, and is halted when it is removed, replaced or despawned.
///
/// A clone is a complete snapshot, which records no trace.
#[derive(Component)]
pub struct Agent {
    kind: Kind,
    host: &'static str,
    life: Life,
    /// It has been given another kind, and has yet to move to that.
    is_moving: bool,
    course: Course,
    answer: Option<Status>,
    trace: Option<Box<Recorder<File>>>,
}

#[derive(Clone)]
enum Life {
    Waiting(Box<Waiting>),
    Started(Arc<Linked>, btlang::Agent),
}

#[derive(Clone, Default)]
struct Waiting {
    seed: Option<u64>,
    save: Option<SavedAgent>,
    early: Early,
    /// The program that would not restore the save.
    refused_by: Option<Arc<Linked>>,
    has_told_of_lack: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Course {
    Ticking,
    Stopping,
    Stopped,
}

impl Agent {
    /// A new agent of that kind, or of a file's tree `main`. Its random choices depend on its entity.
    pub fn new(kind: impl Into<Kind>) -> Agent {
        Agent::waiting(kind.into(), Waiting::default())
    }

    /// One whose random choices depend on `seed` alone.
    pub fn seeded(kind: impl Into<Kind>, seed: u64) -> Agent {
        Agent::waiting(kind.into(), Waiting { seed: Some(seed), ..Waiting::default() })
    }

    /// One that goes on from a save. [`Restored`](crate::Restored) tells how that went.
    pub fn restored(kind: impl Into<Kind>, save: SavedAgent) -> Agent {
        Agent::waiting(kind.into(), Waiting { save: Some(save), ..Waiting::default() })
    }

    fn waiting(kind: Kind, waiting: Waiting) -> Agent {
        Agent {
            kind,
            host: DEFAULT_MODULE,
            life: Life::Waiting(Box::new(waiting)),
            is_moving: false,
            course: Course::Ticking,
            answer: None,
            trace: None,
        }
    }

    /// Gives it to the host that serves [that module](crate::BtPlugin::module), and not to the one of `game`.
    ///
    /// # Panics
    ///
    /// If it has started under another.
    #[must_use]
    pub fn host(self, module: &'static str) -> Agent {
        assert!(module == self.host || !self.has_started(), "an agent that has started keeps its host");
        Agent { host: module, ..self }
    }

    /// What it runs, or is to run.
    pub fn kind(&self) -> &Kind {
        &self.kind
    }

    /// Moves it to another file or other settings before its next tick, as an edit would.
    pub fn reload(&mut self, kind: impl Into<Kind>) {
        (self.kind, self.is_moving) = (kind.into(), true);
    }

    /// Whether its file has loaded and has been free of mistakes.
    pub fn has_started(&self) -> bool {
        self.started().is_some()
    }

    /// That of its last tick or stop, unless it has had none since it was added or halted.
    pub fn answer(&self) -> Option<Status> {
        self.answer
    }

    /// Its clock: the sum of its time steps.
    pub fn now(&self) -> Duration {
        self.started().map_or(Duration::ZERO, |(_, state)| state.now())
    }

    /// From now on, its ticks halt what it runs and give its slow cleanups their time. Then comes [`Stopped`](crate::Stopped).
    pub fn stop(&mut self) {
        if self.course == Course::Ticking {
            self.course = Course::Stopping;
        }
    }

    /// Lets one that you have stopped be ticked again.
    pub fn start(&mut self) {
        self.course = Course::Ticking;
    }

    /// Its state, for [`Agent::restored`]. Before it starts, that is the save that it was given, if any.
    pub fn save(&self) -> Option<SavedAgent> {
        match &self.life {
            Life::Waiting(waiting) => waiting.save.clone(),
            Life::Started(linked, state) => Some(linked.without_leaves.save(state)),
        }
    }

    /// The program that it runs now, for its tables.
    pub fn program(&self) -> Option<&Program> {
        Some(&self.started()?.0.program)
    }

    /// The path through the source to each thing that it runs now.
    pub fn running_paths(&self) -> Vec<Vec<Node<'_>>> {
        self.started().map_or_else(Vec::new, |(linked, state)| linked.without_leaves.running_paths(state))
    }

    /// From now on, keeps its last so many ticks in a trace file for `btc view`, which it replaces.
    ///
    /// # Errors
    ///
    /// If the file cannot be made, or an earlier trace could not be written.
    pub fn start_trace(&mut self, path: impl AsRef<Path>, ticks: usize) -> io::Result<()> {
        self.finish_trace()?;
        self.trace = Some(Box::new(Recorder::keeping_last(File::create(path)?, ticks)));
        Ok(())
    }

    /// Ends its trace, if it has one. Dropping the agent does too.
    ///
    /// # Errors
    ///
    /// Any that came of writing it.
    pub fn finish_trace(&mut self) -> io::Result<()> {
        self.trace.take().map_or(Ok(()), |trace| trace.finish().map(drop))
    }

    pub(crate) fn host_name(&self) -> &'static str {
        self.host
    }

    fn started(&self) -> Option<(&Linked, &btlang::Agent)> {
        match &self.life {
            Life::Waiting(_) => None,
            Life::Started(linked, state) => Some((linked, state)),
        }
    }
}

impl Clone for Agent {
    fn clone(&self) -> Agent {
        Agent { kind: self.kind.clone(), life: self.life.clone(), trace: None, ..*self }
    }
}

impl fmt::Debug for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Agent")
            .field("kind", &self.kind)
            .field("has_started", &self.has_started())
            .field("answer", &self.answer)
            .finish_non_exhaustive()
    }
}

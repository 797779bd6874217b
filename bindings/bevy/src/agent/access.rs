//! An agent's variables and events.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;
use std::{error, fmt};

use bevy_ecs::prelude::*;
use btlang::__private::untyped::KEPT_EVENTS;
use btlang::{Behavior, Diagnostics, EventValues, Sent, Value};

use super::{Agent, Life};
use crate::linked::Linked;

/// Why a variable or an event could not be used.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum AgentError {
    /// The agent has [not started](Agent::has_started), so it has no variables yet.
    NotStarted,
    /// The program has nothing of that name and type.
    Mismatch(Diagnostics),
    /// The value is an integer that the other side cannot hold.
    OutOfRange,
}

impl fmt::Display for AgentError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            AgentError::NotStarted => f.write_str("the agent has not started, so it has no variables yet"),
            AgentError::Mismatch(diagnostics) => diagnostics.fmt(f),
            AgentError::OutOfRange => f.write_str("the integer does not fit"),
        }
    }
}

impl error::Error for AgentError {}

impl From<Diagnostics> for AgentError {
    fn from(diagnostics: Diagnostics) -> AgentError {
        AgentError::Mismatch(diagnostics)
    }
}

type Change = Arc<dyn Fn(&Linked, &mut btlang::Agent) -> Result<(), AgentError> + Send + Sync>;

/// What was done to an agent before it started, by name.
#[derive(Clone, Default)]
pub struct Early {
    variables: BTreeMap<String, Change>,
    events: BTreeMap<String, VecDeque<Change>>,
}

impl Early {
    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        self.variables.values().chain(self.events.values().flatten())
    }
}

impl Agent {
    /// Reads a top-level `var`. Ask for a host type as an `Option`, since it may be `none`.
    ///
    /// # Errors
    ///
    /// Any [`AgentError`].
    pub fn get<T: Value>(&self, name: &str) -> Result<T, AgentError> {
        let (linked, state) = self.started().ok_or(AgentError::NotStarted)?;
        linked
            .with_handle(name, Behavior::variable::<T>, |it| it.try_get(state))?
            .ok_or(AgentError::OutOfRange)
    }

    /// Writes a top-level `var`, now or when the agent starts.
    ///
    /// # Errors
    ///
    /// If the program has no such variable, or the value does not fit. What shows only at the start is logged then.
    pub fn set<T: Value + Clone + Send + Sync>(&mut self, name: &str, value: T) -> Result<(), AgentError> {
        match &mut self.life {
            Life::Started(linked, state) => set(linked, state, name, value),
            Life::Waiting(waiting) => {
                let variable = name.to_owned();
                let change: Change =
                    Arc::new(move |linked, state| set(linked, state, &variable, value.clone()));
                waiting.early.variables.insert(name.to_owned(), change);
                Ok(())
            }
        }
    }

    /// [Sets](Agent::set) a variable of an agent that is about to be spawned, and logs any error.
    #[must_use]
    pub fn with<T: Value + Clone + Send + Sync>(mut self, name: &str, value: T) -> Agent {
        if let Err(error) = self.set(name, value) {
            tracing::error!("{error}");
        }
        self
    }

    /// Puts an event into the agent's queue, now or when it starts. `V` is `()`, one value or a tuple.
    ///
    /// # Errors
    ///
    /// If there is no such event. What shows only at the start is logged then.
    pub fn send<V>(&mut self, name: &str, values: V) -> Result<Sent, AgentError>
    where
        V: EventValues + Clone + Send + Sync + 'static,
    {
        match &mut self.life {
            Life::Started(linked, state) => send(linked, state, name, values),
            Life::Waiting(waiting) => {
                let (queue, event) =
                    (waiting.early.events.entry(name.to_owned()).or_default(), name.to_owned());
                queue.push_back(Arc::new(move |linked, state| {
                    send(linked, state, &event, values.clone()).map(drop)
                }));
                // No queue of a program would keep it either.
                if queue.len() > KEPT_EVENTS {
                    queue.pop_front();
                    return Ok(Sent::DroppedOldest);
                }
                Ok(Sent::Queued)
            }
        }
    }
}

fn set<T: Value>(linked: &Linked, state: &mut btlang::Agent, name: &str, value: T) -> Result<(), AgentError> {
    let fits = linked.with_handle(name, Behavior::variable::<T>, |it| it.try_set(state, value))?;
    if fits { Ok(()) } else { Err(AgentError::OutOfRange) }
}

fn send<V: EventValues + 'static>(
    linked: &Linked,
    state: &mut btlang::Agent,
    name: &str,
    values: V,
) -> Result<Sent, AgentError> {
    Ok(linked.with_handle(name, Behavior::event::<V>, |it| it.send(state, values))?)
}

/// For a leaf, which cannot query agents, since they are being ticked.
pub trait AgentCommands {
    /// [Sends](Agent::send) an event to that entity's agent, if it still has one. Any error is logged.
    fn send_to_agent<V>(&mut self, entity: Entity, name: &str, values: V)
    where
        V: EventValues + Clone + Send + Sync + 'static;
}

impl AgentCommands for Commands<'_, '_> {
    fn send_to_agent<V>(&mut self, entity: Entity, name: &str, values: V)
    where
        V: EventValues + Clone + Send + Sync + 'static,
    {
        let name = name.to_owned();
        self.queue(move |world: &mut World| {
            if let Some(Err(error)) =
                world.get_mut::<Agent>(entity).map(|mut agent| agent.send(&name, values))
            {
                tracing::error!("{entity}: {error}");
            }
        });
    }
}

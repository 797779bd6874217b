//! What the plugin does to an agent: it starts, ticks, reloads and halts it.

use std::sync::Arc;
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParamItem;
use btlang::{Reload, Status};
use tracing::error;

use super::{Agent, Course, Life, Waiting};
use crate::host::Lent;
use crate::linked::Linked;
use crate::{Reach, Reloaded, Restored};

impl Agent {
    pub(crate) fn may_need_program(&self) -> bool {
        self.is_moving || self.started().is_none_or(|(linked, _)| linked.is_outdated())
    }

    /// Starts it on that program, or moves it there.
    pub(crate) fn take_up<R: Reach>(
        &mut self,
        newest: &Arc<Linked>,
        entity: Entity,
        params: &mut SystemParamItem<R::Params>,
        commands: &mut Commands,
    ) {
        match &mut self.life {
            Life::Waiting(waiting) => {
                if let Err(lack) = R::lend(params, entity, |_| ()) {
                    if !std::mem::replace(&mut waiting.has_told_of_lack, true) {
                        error!("the agent of {entity} waits for a `{lack}`, which its host's leaves need");
                    }
                    return;
                }
                let Some(state) = waiting.first_state(newest, entity, commands) else { return };
                self.life = Life::Started(newest.clone(), state);
            }
            Life::Started(linked, _) if Arc::ptr_eq(linked, newest) => {}
            Life::Started(linked, state) => {
                let reload = Reload::new(linked.behavior::<R>(), newest.behavior::<R>());
                let moved = R::lend(params, entity, |context| match &mut self.trace {
                    Some(trace) => reload.apply_observed(state, context, &mut **trace),
                    None => reload.apply(state, context),
                });
                let Ok(report) = moved else { return };
                *linked = newest.clone();
                commands.trigger(Reloaded { entity, report });
            }
        }
        self.is_moving = false;
    }

    /// Ticks or stops it, and says whether it has just come to a stop.
    pub(crate) fn take_turn<R: Reach>(&mut self, context: &mut Lent<R>, step: Duration) -> bool {
        if let Life::Started(linked, state) = &mut self.life {
            let behavior = linked.behavior::<R>();
            self.answer = Some(match (self.course == Course::Ticking, &mut self.trace) {
                (true, None) => behavior.tick(state, context, step),
                (true, Some(trace)) => behavior.tick_observed(state, context, step, &mut **trace),
                (false, None) => behavior.stop(state, context, step),
                (false, Some(trace)) => behavior.stop_observed(state, context, step, &mut **trace),
            });
        }
        let has_stopped = self.course == Course::Stopping && self.answer != Some(Status::Running);
        if has_stopped {
            self.course = Course::Stopped;
        }
        has_stopped
    }

    /// Whether it must be left out of a group.
    pub(crate) fn needs_own_turn(&self) -> bool {
        self.course != Course::Ticking || self.trace.is_some()
    }

    /// For a group to tick, if it has started. The last is the place for its answer.
    pub(crate) fn parts(&mut self) -> Option<(&Arc<Linked>, &mut btlang::Agent, &mut Option<Status>)> {
        match &mut self.life {
            Life::Waiting(_) => None,
            Life::Started(linked, state) => Some((linked, state, &mut self.answer)),
        }
    }

    pub(crate) fn halt<R: Reach>(&mut self, context: &mut Lent<R>) {
        let Life::Started(linked, state) = &mut self.life else { return };
        match &mut self.trace {
            Some(trace) => linked.behavior::<R>().halt_observed(state, context, &mut **trace),
            None => linked.behavior::<R>().halt(state, context),
        }
        self.answer = None;
    }
}

impl Waiting {
    /// Nothing if that program will not restore its save.
    fn first_state(
        &mut self,
        linked: &Arc<Linked>,
        entity: Entity,
        commands: &mut Commands,
    ) -> Option<btlang::Agent> {
        if self.refused_by.as_ref().is_some_and(|it| Arc::ptr_eq(it, linked)) {
            return None;
        }
        let mut state = match &self.save {
            None => linked.without_leaves.spawn(self.seed.unwrap_or(entity.to_bits())),
            Some(save) => {
                let report = linked.without_leaves.restore(save);
                if let Err(error) = &report {
                    error!("the agent of {entity} cannot be restored: {error}");
                    self.refused_by = Some(linked.clone());
                }
                let state = report.as_ref().ok().map(|restored| restored.agent.clone());
                commands.trigger(Restored { entity, report });
                state?
            }
        };
        for change in self.early.changes() {
            if let Err(error) = change(linked, &mut state) {
                error!("{entity}: {error}");
            }
        }
        Some(state)
    }
}

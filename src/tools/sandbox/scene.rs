//! The agent and its desk between two ticks, and what takes them to the next.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use super::desk::Desk;
use super::settings::Settings;
use super::version::Version;
use crate::base::Status;
use crate::host::trace::Observer;
use crate::host::{Reload, ReloadReport};
use crate::runtime::Agent;

/// All that a tick depends on, besides the ticks before it.
#[derive(Clone)]
pub struct Turn {
    pub version: Rc<Version>,
    pub settings: Arc<Settings>,
    pub deeds: Vec<Deed>,
    /// In nanoseconds.
    pub step: i64,
}

#[derive(Clone)]
pub enum Deed {
    /// With the controls as they were then.
    Send(String, Arc<Settings>),
    /// To one of the running calls of that action, counted from the oldest.
    Answer { action: String, rank: usize, answer: Status },
}

#[derive(Clone)]
pub struct Scene {
    pub version: Rc<Version>,
    pub agent: Agent,
    pub desk: Desk,
    /// Of the latest tick.
    pub answer: Option<Status>,
}

/// What came of a turn before its tick.
pub struct Prelude {
    /// With the actions that it halted.
    pub reload: Option<(ReloadReport, Vec<String>)>,
    /// As steps of a test.
    pub sends: Vec<String>,
}

impl Scene {
    pub fn new(version: Rc<Version>, seed: u64) -> Scene {
        Scene { agent: version.behavior.spawn(seed), version, desk: Desk::default(), answer: None }
    }

    /// All of the turn but its tick.
    pub fn prepare(&mut self, turn: &Turn) -> Prelude {
        self.desk.settings = turn.settings.clone();
        let reload =
            if Rc::ptr_eq(&self.version, &turn.version) { None } else { Some(self.reload(&turn.version)) };
        let mut sends = Vec::new();
        for deed in &turn.deeds {
            match deed {
                Deed::Send(event, settings) => {
                    sends.extend(self.version.send(&mut self.agent, event, settings))
                }
                Deed::Answer { action, rank, answer } => {
                    if let Some(call) =
                        self.desk.running.values_mut().filter(|it| it.action == *action).nth(*rank)
                    {
                        call.answer = Some(*answer);
                    }
                }
            }
        }
        Prelude { reload, sends }
    }

    fn reload(&mut self, new: &Rc<Version>) -> (ReloadReport, Vec<String>) {
        let before = self.desk.running.clone();
        let report =
            Reload::new(&self.version.behavior, &new.behavior).apply(&mut self.agent, &mut self.desk);
        let halted = before.into_iter().filter(|(number, _)| !self.desk.running.contains_key(number));
        let halted = halted.map(|(_, call)| call.text).collect();
        let (old, program) = (self.version.program(), new.program());
        self.desk.recent_questions.retain(|_, input| {
            let found = program.find(&program.leaves, &old.leaves[*input].name.text, |it| &it.name);
            let same = found
                .filter(|&id| program.show_leaf(&program.leaves[id]) == old.show_leaf(&old.leaves[*input]));
            same.map(|id| *input = id).is_some()
        });
        self.version = new.clone();
        (report, halted)
    }

    pub fn tick(&mut self, step: i64, observer: Option<&mut dyn Observer>) -> Status {
        let Scene { version, agent, desk, .. } = self;
        desk.now = (agent.now().as_nanos() as i64).saturating_add(step);
        desk.calls.clear();
        desk.questions.get_mut().clear();
        let step = Duration::from_nanos(step as u64);
        let answer = match observer {
            Some(observer) => version.behavior.tick_observed(agent, desk, step, observer),
            None => version.behavior.tick(agent, desk, step),
        };
        desk.remember_questions();
        *self.answer.insert(answer)
    }

    /// It is the same for two ticks that a test could not tell apart.
    pub fn checksum(&self) -> u64 {
        let calls = Vec::from_iter(self.desk.calls.iter().map(|call| (call.phase.word(), &call.text)));
        BuildHasherDefault::<DefaultHasher>::new().hash_one((self.answer, calls))
    }
}

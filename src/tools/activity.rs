//! What actions have been doing, as far as `running(walk)` and its like can ask. Tests and proofs share it, so they agree.

use std::collections::BTreeSet;

use crate::base::Status;
use crate::front::ir::{Id, Leaf, Question};

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Activity {
    /// Each action's index, with the place that calls it.
    running: BTreeSet<(usize, usize)>,
    in_last_tick: BTreeSet<(usize, Question)>,
}

impl Activity {
    pub fn begin_tick(&mut self) {
        self.in_last_tick.clear();
    }

    pub fn note_call(&mut self, action: Id<Leaf>, site: usize, is_starting: bool, answer: Status) {
        let action = action.index();
        if is_starting {
            self.in_last_tick.insert((action, Question::Started));
        }
        if answer == Status::Running {
            self.running.insert((action, site));
            return;
        }
        self.running.remove(&(action, site));
        let ending = if answer == Status::Success { Question::Succeeded } else { Question::Failed };
        self.in_last_tick.insert((action, ending));
    }

    pub fn note_halt(&mut self, action: Id<Leaf>, site: usize) {
        self.running.remove(&(action.index(), site));
        self.in_last_tick.insert((action.index(), Question::Halted));
    }

    pub fn answers(&self, question: Question, action: Id<Leaf>) -> bool {
        let action = action.index();
        match question {
            Question::Running => self.running.range((action, 0)..(action + 1, 0)).next().is_some(),
            _ => self.in_last_tick.contains(&(action, question)),
        }
    }
}

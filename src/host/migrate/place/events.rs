//! Waiting events to the queues of the same names.

use std::collections::HashMap;

use super::Placer;
use crate::base::arithmetic::Word;
use crate::front::ir::{Event, Local};
use crate::host::leaves::value::one_word;
use crate::host::migrate::state::{EventName, Waiting};
use crate::runtime::{Queue, UNSEEN};

impl Placer<'_> {
    /// Gives the names of those of which any is lost.
    pub(super) fn events(&mut self) -> Vec<String> {
        let (program, plan) = (&self.new.program, &self.new.plan);
        let named = plan.queues.iter().map(|(id, queue)| (&program.events[*id], queue));
        let queues: HashMap<&str, _> = named.map(|found| (found.0.name.text.as_str(), found)).collect();
        let mut dropped = Vec::new();
        for (old, all) in self.old.events.iter().zip(&self.state.queues) {
            let mut loses_any = false;
            for waiting in all {
                let found = queues.get(old.name.as_str());
                loses_any |= !found.is_some_and(|(event, queue)| self.event(old, waiting, event, queue));
            }
            if loses_any {
                dropped.push(old.name.clone());
            }
        }
        dropped
    }

    /// Whether it has a place, and takes no other's.
    fn event(&mut self, old: &EventName, waiting: &Waiting, event: &Event, queue: &Queue) -> bool {
        self.store.make_room(self.words);
        let mut values: Vec<Word> = Vec::new();
        for (place, parameter) in event.parameters.iter().enumerate() {
            let words = match source(old, &event.parameters, place) {
                Some(source) => self.words_of(&waiting.values[source], parameter.ty),
                None => parameter.default.map(one_word),
            };
            let Some(words) = words else { return false };
            values.extend(&words[..self.new.target.width(parameter.ty)]);
        }
        let since = waiting.since.map_or(UNSEEN, |since| since.clamp(0, self.state.clock) as Word);
        let (place, has_dropped_another) = queue.push(self.words, since);
        self.words[place].copy_from_slice(&values);
        !has_dropped_another
    }
}

/// The old parameter that a new one is: that of its name, or else one in its place that has been renamed.
fn source(old: &EventName, new: &[Local], place: usize) -> Option<usize> {
    let is_gone = |name: &String| new.iter().all(|parameter| parameter.name.text != *name);
    match old.parameters.iter().position(|name| *name == new[place].name.text) {
        None if old.parameters.len() == new.len() && is_gone(&old.parameters[place]) => Some(place),
        named => named,
    }
}

//! The events that wait in an agent.

use std::collections::{HashMap, VecDeque};

use btlang::Sent;

use crate::ast::{Queue, Value};

pub struct Queues<'a>(HashMap<&'a str, (&'a Queue, VecDeque<Waiting>)>);

struct Waiting {
    values: Vec<Value>,
    /// Nothing until a tick has seen it.
    since: Option<i64>,
}

impl<'a> Queues<'a> {
    /// To take or test one that is `ignored` is a panic.
    pub fn new(declared: &'a [Queue], ignored: &[&str]) -> Queues<'a> {
        let heeded = declared.iter().filter(|queue| !ignored.contains(&queue.name));
        Queues(heeded.map(|queue| (queue.name, (queue, VecDeque::new()))).collect())
    }

    pub fn send(&mut self, event: &str, values: Vec<Value>, since: Option<i64>) -> Sent {
        let Some((queue, waiting)) = self.0.get_mut(event) else { return Sent::Ignored };
        waiting.push_back(Waiting { values, since });
        if waiting.len() <= queue.keep.unwrap_or(1) {
            return Sent::Queued;
        }
        waiting.pop_front();
        Sent::DroppedOldest
    }

    pub fn take(&mut self, event: &str) -> Option<Vec<Value>> {
        Some(self.0.get_mut(event).expect("an event that is not ignored").1.pop_front()?.values)
    }

    pub fn is_waiting(&self, event: &str) -> bool {
        !self.0[event].1.is_empty()
    }

    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.0.values().flat_map(|(_, waiting)| waiting).flat_map(|waiting| waiting.values.clone())
    }

    /// Each with how long it has waited, if that matters.
    #[cfg(feature = "cli")]
    pub fn waiting(&self, event: &str, clock: i64) -> impl Iterator<Item = (&[Value], i64)> {
        let (queue, waiting) = &self.0[event];
        waiting.iter().map(move |it| (&*it.values, queue.lifetime.map_or(0, |_| clock - it.since.unwrap())))
    }

    pub fn begin_tick(&mut self, clock: i64) {
        for (queue, waiting) in self.0.values_mut() {
            waiting.retain_mut(|it| {
                clock - *it.since.get_or_insert(clock) <= queue.lifetime.unwrap_or(i64::MAX)
            });
        }
    }
}

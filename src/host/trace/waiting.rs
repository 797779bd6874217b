//! The events in an agent's queues.

use std::fmt;

use super::Moment;
use crate::base::words::printable;
use crate::front::ir::Event;
use crate::runtime::{Operand, Queue, Slot};

/// The events of one name that wait in an agent. It prints as `heard(1), heard(2)`.
#[derive(Clone, Copy)]
pub struct Waiting<'a> {
    moment: Moment<'a>,
    event: &'a Event,
    queue: &'a Queue,
}

impl<'a> Moment<'a> {
    /// The queue of each event that the entry takes or tests, even if it is empty.
    /// As a tick begins, those that have waited too long are still there.
    pub fn queues(self) -> impl Iterator<Item = Waiting<'a>> {
        let events = &self.compiled.program.events;
        let queues = self.compiled.plan.queues.iter();
        queues.map(move |(event, queue)| Waiting { moment: self, event: &events[*event], queue })
    }
}

impl<'a> Waiting<'a> {
    /// The event's name.
    pub fn name(self) -> &'a str {
        &self.event.name.text
    }

    /// Each one as `send` would write it, the oldest first.
    pub fn events(self) -> impl ExactSizeIterator<Item = String> + 'a {
        (0..self.queue.len(self.moment.words)).map(move |age_rank| self.show(age_rank))
    }

    /// Whether the one that is so many after the oldest is dropped as a tick or `stop` begins.
    pub(super) fn has_expired(self, age_rank: usize) -> bool {
        self.queue.has_expired(self.moment.words, age_rank)
    }

    fn show(self, age_rank: usize) -> String {
        let Moment { compiled, words, store, .. } = self.moment;
        let (mut slot, mut values) = (self.queue.values(words, age_rank).start, Vec::new());
        for parameter in self.event.parameters.iter() {
            values.push(compiled.show(parameter.ty, Operand::Slot(slot as Slot), words, store));
            slot += compiled.target.width(parameter.ty);
        }
        if values.is_empty() {
            self.name().to_owned()
        } else {
            format!("{}({})", self.name(), values.join(", "))
        }
    }
}

impl fmt::Display for Waiting<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&printable(&self.events().collect::<Vec<_>>().join(", ")))
    }
}

impl fmt::Debug for Waiting<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{self}]")
    }
}

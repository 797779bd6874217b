//! When an agent's ticks can only wait.

use super::execute::{at, point_in};
use super::{Bytecode, CLOCK, FIRST_POINT, IDLE, ROOT, Slot};
use crate::base::arithmetic::{Word, int};

/// As a time to wake: only an event can end the wait.
pub const NEVER: Word = Word::MAX;

/// What must hold for a tick to do nothing at one point, or on the way there from the node that resumes it.
#[derive(Clone, Debug, Default)]
pub struct Rest {
    /// None of these is waiting.
    pub events: Events,
    /// The time in this word has not come.
    pub deadline: Option<Slot>,
    /// This word has this value, which says that the node waits for no child to stop.
    pub undecided: Option<(Slot, Word)>,
    /// Whatever runs in these positions rests too.
    pub inner: Vec<Slot>,
    /// Each of those has a child, which starts if it is idle. Otherwise one is enough.
    pub fills_every_position: bool,
}

/// A bit for each queue. The last stands for all from there on.
pub type Events = u64;

pub fn event_bit(queue: usize) -> Events {
    1 << queue.min(Events::BITS as usize - 1)
}

/// The time on its clock before which a tick would only move that on, unless the host changes the agent.
/// Nothing if the next tick may have work.
pub fn wake_time(code: &Bytecode, words: &[Word]) -> Option<Word> {
    let mut watched = 0;
    let mut time = wake_time_at(code, ROOT, words, &mut watched)?;
    for (place, queue) in code.queues.iter().enumerate().filter(|(_, queue)| queue.len(words) > 0) {
        if watched & event_bit(place) != 0 {
            return None;
        }
        if let Some(lifetime) = queue.lifetime {
            // The newest begins to wait at the next tick, if it has not yet.
            queue.since(words, queue.len(words) - 1)?;
            time = time.min(queue.since(words, 0)?.saturating_add(lifetime).max(0) as Word + 1);
        }
    }
    (time > words[at(CLOCK)]).then_some(time)
}

fn wake_time_at(code: &Bytecode, position: Slot, words: &[Word], watched: &mut Events) -> Option<Word> {
    let rest = code.rests.get(point_in(words, position) as usize)?.as_ref()?;
    if rest.undecided.is_some_and(|(slot, value)| words[at(slot)] != value) {
        return None;
    }
    *watched |= rest.events;
    let mut time = rest.deadline.map_or(NEVER, |slot| int(words[at(slot)]).max(0) as Word);
    let mut has_running_child = rest.inner.is_empty();
    for &inner in &rest.inner {
        match point_in(words, inner) {
            IDLE if rest.fills_every_position => return None,
            FIRST_POINT.. => {
                time = time.min(wake_time_at(code, inner, words, watched)?);
                has_running_child = true;
            }
            _ => {}
        }
    }
    has_running_child.then_some(time)
}

//! An event's queue, as a ring in an agent's words.
//!
//! The first word holds the count and the oldest entry's place, and is zero when it is empty. An entry is the
//! event's values, and then, if it can expire, the time at which it began to wait.

use std::ops::Range;

use super::{CLOCK, Slot};
use crate::base::arithmetic::{Word, int};

/// In place of a time: no tick has seen it yet.
pub const UNSEEN: Word = Word::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Queue {
    pub slot: Slot,
    pub capacity: usize,
    /// Of one event's values, in words.
    pub width: usize,
    /// In nanoseconds.
    pub lifetime: Option<i64>,
}

impl Queue {
    /// All that it takes of an agent.
    pub fn words(&self) -> usize {
        1 + self.capacity * self.entry_words()
    }

    pub fn len(&self, words: &[Word]) -> usize {
        self.header(words).1
    }

    /// Where the values of the one that is so many after the oldest are.
    pub fn values(&self, words: &[Word], age_rank: usize) -> Range<usize> {
        let place = (self.header(words).0 + age_rank) % self.capacity;
        let first = usize::from(self.slot) + 1 + place * self.entry_words();
        first..first + self.width
    }

    /// When it began to wait. Nothing if it has not, or cannot expire.
    pub fn since(&self, words: &[Word], age_rank: usize) -> Option<i64> {
        self.lifetime?;
        Some(words[self.values(words, age_rank).end]).filter(|&since| since != UNSEEN).map(int)
    }

    pub fn has_expired(&self, words: &[Word], age_rank: usize) -> bool {
        let now = int(words[usize::from(CLOCK)]);
        self.since(words, age_rank).zip(self.lifetime).is_some_and(|(since, lifetime)| now - since > lifetime)
    }

    /// Adds one, whose values the caller then writes where this says. Also tells whether the oldest made room for it.
    pub fn push(&self, words: &mut [Word], since: Word) -> (Range<usize>, bool) {
        let is_full = self.len(words) == self.capacity;
        if is_full {
            self.pop(words);
        }
        let (oldest, count) = self.header(words);
        self.set_header(words, oldest, count + 1);
        let values = self.values(words, count);
        if self.lifetime.is_some() {
            words[values.end] = since;
        }
        (values, is_full)
    }

    /// It must not be empty.
    pub(super) fn pop(&self, words: &mut [Word]) {
        let (oldest, count) = self.header(words);
        self.set_header(words, if count == 1 { 0 } else { (oldest + 1) % self.capacity }, count - 1);
    }

    /// At the start of a tick: drops those that have waited too long, and lets the new ones begin to wait.
    pub(super) fn age(&self, words: &mut [Word]) {
        let (Some(_), now) = (self.lifetime, words[usize::from(CLOCK)]) else { return };
        while self.len(words) > 0 && self.has_expired(words, 0) {
            self.pop(words);
        }
        for age_rank in (0..self.len(words)).rev() {
            if self.since(words, age_rank).is_some() {
                break;
            }
            words[self.values(words, age_rank).end] = now;
        }
    }

    fn entry_words(&self) -> usize {
        self.width + usize::from(self.lifetime.is_some())
    }

    fn header(&self, words: &[Word]) -> (usize, usize) {
        let header = words[usize::from(self.slot)];
        ((header >> 32) as usize, header as u32 as usize)
    }

    fn set_header(&self, words: &mut [Word], oldest: usize, count: usize) {
        words[usize::from(self.slot)] = (oldest as Word) << 32 | count as Word;
    }
}

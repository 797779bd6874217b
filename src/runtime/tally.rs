//! How many children of a `parallel` have finished in each way. Both counts are in one word.

use crate::base::arithmetic::Word;

#[derive(Clone, Copy)]
pub struct Tally {
    pub succeeded: u32,
    pub failed: u32,
}

impl Tally {
    pub fn word(self) -> Word {
        Word::from(self.failed) << 32 | Word::from(self.succeeded)
    }

    /// Counts one more in a word, and gives that count.
    pub(super) fn count(word: &mut Word, has_failed: bool) -> u32 {
        let mut tally = Tally { succeeded: *word as u32, failed: (*word >> 32) as u32 };
        let counter = if has_failed { &mut tally.failed } else { &mut tally.succeeded };
        *counter += 1;
        let count = *counter;
        *word = tally.word();
        count
    }
}

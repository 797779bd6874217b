//! How a node ends, as one of its words says while other work comes first.

use crate::base::arithmetic::Word;

/// The first four are in the order of the targets that `emit` switches to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Succeeded,
    Failed,
    Halted,
    /// By a reload, which halts the nodes around it one by one, if at all.
    HaltedAlone,
    /// It waits for nothing.
    Undecided,
    /// It goes on once its child has stopped. A chain of `while` and `if` does so from this link.
    GoesOn(usize),
}

const PLAIN: [Ending; 5] =
    [Ending::Succeeded, Ending::Failed, Ending::Halted, Ending::HaltedAlone, Ending::Undecided];

impl Ending {
    pub fn word(self) -> Word {
        let link = if let Ending::GoesOn(link) = self { link } else { 0 };
        PLAIN.iter().position(|&it| it == self).unwrap_or(PLAIN.len() + link) as Word
    }

    pub fn of(word: Word) -> Ending {
        PLAIN.get(word as usize).copied().unwrap_or_else(|| Ending::GoesOn(word as usize - PLAIN.len()))
    }
}

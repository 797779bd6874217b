//! A crowd's words, and the loops in which leaves are called for a group.

use super::group::{CROWD, Group, MemberIndex};
use crate::base::Status;
use crate::base::arithmetic::Word;
use crate::runtime::execute::begin_action;
use crate::runtime::{Agent, NO_STORE, PointId, Slot, Store, advance_clock};

/// The members of a crowd, by index.
pub struct Rows<'a, const N: usize = CROWD> {
    pub words: [&'a mut [Word]; N],
    pub stores: [&'a Store; N],
    /// Of each one's last action, and in the end of its tick.
    pub answers: [Status; N],
}

impl<'a> Rows<'a, 1> {
    pub fn of_one(words: &'a mut [Word], store: &'a Store) -> Self {
        Rows { words: [words], stores: [store], answers: [Status::Running] }
    }
}

impl<'a> Rows<'a> {
    #[inline(always)]
    pub fn new() -> Self {
        Rows {
            words: std::array::from_fn(|_| &mut [][..]),
            stores: [&NO_STORE; CROWD],
            answers: [Status::Running; CROWD],
        }
    }

    /// Makes an agent of the behavior `owner` a member, and moves its clock on.
    #[inline(always)]
    #[track_caller]
    pub fn enter(&mut self, member: usize, agent: &'a mut Agent, owner: u32, step: i64) {
        let (words, store) = agent.words_and_store(owner);
        advance_clock(words, step);
        (self.words[member], self.stores[member]) = (words, store);
    }

    /// [`Op::Act`](crate::runtime::Op::Act) for each. `call` is told whether it resumes the action. Those for which it runs leave.
    #[inline(always)]
    pub fn act<'g>(
        &mut self,
        group: &'g mut Group,
        position: Slot,
        point: PointId,
        mut call: impl FnMut(usize, &mut [Word], &Store, bool) -> Status,
    ) -> &'g [MemberIndex] {
        group.split(
            #[inline(always)]
            |member| {
                let words = &mut *self.words[member];
                let resumes = begin_action(words, position, point);
                let status = call(member, words, self.stores[member], resumes);
                self.answers[member] = status;
                status == Status::Running
            },
        )
    }
}

//! The groups that wait for their turn, each at its instruction.

use arrayvec::ArrayVec;

use super::group::{CROWD, Group, MemberIndex};
use crate::runtime::Pc;

/// The earliest goes first, so groups that have parted meet again where their ways join, and a leaf gets them in one call.
pub struct Agenda {
    /// For each group, its rank and where its members begin. The earliest is last, and none is empty.
    groups: ArrayVec<(u32, u16), CROWD>,
    members: [MemberIndex; CROWD],
    end: usize,
    /// What is set aside there leads back to the straight path, so it counts as earlier.
    first_aside: Pc,
}

impl Agenda {
    #[inline(always)]
    pub fn new(first_aside: Pc) -> Agenda {
        Agenda { groups: ArrayVec::new(), members: [0; CROWD], end: 0, first_aside }
    }

    pub fn add(&mut self, pc: Pc, members: &[MemberIndex]) {
        if members.is_empty() {
            return;
        }
        let (rank, mut place, mut at) = (self.rank(pc), self.groups.len(), self.end);
        while let Some((earlier, first)) = place.checked_sub(1).map(|it| &mut self.groups[it])
            && *earlier < rank
        {
            (place, at) = (place - 1, usize::from(*first));
            *first += members.len() as u16;
        }
        self.members.copy_within(at..self.end, at + members.len());
        self.members[at..][..members.len()].copy_from_slice(members);
        self.end += members.len();
        if place == 0 || self.groups[place - 1].0 != rank {
            self.groups.insert(place, (rank, at as u16));
        }
    }

    /// Given the `group` that stands at `pc`, makes it the one whose turn it is, and says where that stands.
    pub fn next(&mut self, pc: Pc, group: &mut Group) -> Option<Pc> {
        if !group.members().is_empty() {
            if self.groups.last().is_none_or(|&(earliest, _)| self.rank(pc) < earliest) {
                return Some(pc);
            }
            self.add(pc, group.leave());
        }
        let (rank, first) = self.groups.pop()?;
        group.join(&self.members[first.into()..std::mem::replace(&mut self.end, first.into())]);
        Some(rank.wrapping_add(self.first_aside))
    }

    fn rank(&self, pc: Pc) -> u32 {
        pc.wrapping_sub(self.first_aside)
    }
}

//! Those of a crowd that run an instruction together.

use crate::base::arithmetic::Word;
use crate::runtime::Threshold;

/// The most members at a time: enough to fill the groups, and few enough to stay in the cache.
pub const CROWD: usize = 512;

pub type MemberIndex = u16;

pub static EVERYONE: [MemberIndex; CROWD] = {
    let (mut everyone, mut member) = ([0; CROWD], 0);
    while member < CROWD {
        everyone[member] = member as MemberIndex;
        member += 1;
    }
    everyone
};

/// In no particular order.
pub struct Group<'a> {
    members: &'a mut [MemberIndex; CROWD],
    len: usize,
    spare: &'a mut [MemberIndex; CROWD],
    /// By place in the list, 1 for each that is about to leave.
    marks: &'a mut [u8; CROWD],
}

/// What a group is kept in.
pub struct Room([[MemberIndex; CROWD]; 2], [u8; CROWD]);

impl Room {
    pub const EMPTY: Room = Room([[0; CROWD]; 2], [0; CROWD]);
}

/// A member as an index that needs no bounds check.
#[inline(always)]
pub fn index(member: MemberIndex) -> usize {
    usize::from(member) % CROWD
}

impl<'a> Group<'a> {
    pub fn new(Room([members, spare], marks): &'a mut Room) -> Group<'a> {
        Group { members, len: 0, spare, marks }
    }

    #[inline(always)]
    pub fn members(&self) -> &[MemberIndex] {
        &self.members[..self.len]
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.members().iter().copied().map(index)
    }

    pub fn join(&mut self, members: &[MemberIndex]) {
        self.members[self.len..][..members.len()].copy_from_slice(members);
        self.len += members.len();
    }

    /// Asks each member in order whether it leaves, and gives those that do. It does not branch on the answers.
    #[inline(always)]
    pub fn split(&mut self, mut leaves: impl FnMut(usize) -> bool) -> &[MemberIndex] {
        for (mark, &member) in self.marks.iter_mut().zip(&self.members[..self.len]) {
            *mark = leaves(index(member)).into();
        }
        self.part()
    }

    /// One leaves if whether the threshold admits its value is `when`.
    #[inline(always)]
    pub fn test(
        &mut self,
        threshold: Threshold,
        when: bool,
        mut value_of: impl FnMut(usize) -> Option<Word>,
    ) -> &[MemberIndex] {
        self.split(
            #[inline(always)]
            |member| threshold.admits(value_of(member)) == when,
        )
    }

    /// As `test`, with each one's value in turn.
    #[inline(always)]
    pub fn test_all(
        &mut self,
        threshold: Threshold,
        when: bool,
        values: impl Iterator<Item = Option<Word>>,
    ) -> &[MemberIndex] {
        for (mark, value) in self.marks.iter_mut().zip(values) {
            *mark = (threshold.admits(value) == when).into();
        }
        self.part()
    }

    /// Takes out those that are marked. Most tests go one way for most, so only the fewer are moved.
    #[inline(never)]
    fn part(&mut self) -> &[MemberIndex] {
        let (all, marked) =
            (self.len, self.marks[..self.len].iter().map(|&mark| u16::from(mark)).sum::<u16>());
        let (most_leave, mut moved) = (usize::from(marked) * 2 > all, 0);
        if marked > 0 && usize::from(marked) < all {
            for (word, marks) in self.marks.as_chunks().0.iter().enumerate().take(all.div_ceil(64)).rev() {
                let mut fewer = if most_leave { !bits_of(marks) } else { bits_of(marks) };
                fewer &= u64::MAX << ((word + 1) * 64).saturating_sub(all);
                while fewer != 0 {
                    let place = (word * 64 + 63 - fewer.trailing_zeros() as usize) % CROWD;
                    self.spare[moved % CROWD] = self.members[place];
                    (moved, fewer) = (moved + 1, fewer & (fewer - 1));
                    self.members[place] = self.members[(all - moved) % CROWD];
                }
            }
        }
        self.len = all - usize::from(marked);
        if most_leave {
            std::mem::swap(&mut self.members, &mut self.spare);
        }
        &self.spare[..marked.into()]
    }

    pub fn pop(&mut self) -> Option<MemberIndex> {
        self.len = self.len.checked_sub(1)?;
        Some(self.members[self.len])
    }

    /// Gives them all.
    pub fn leave(&mut self) -> &[MemberIndex] {
        &self.members[..std::mem::take(&mut self.len)]
    }
}

/// The first is the highest.
#[inline(always)]
fn bits_of(marks: &[u8; 64]) -> u64 {
    // The product has the lowest bit of each byte in its top byte.
    let gathered = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x8040_2010_0804_0201) >> 56;
    marks.as_chunks().0.iter().fold(0, |bits, eight| bits << 8 | gathered(eight))
}

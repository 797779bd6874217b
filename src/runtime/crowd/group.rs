//! Sorting a group of agents in two.

use super::CROWD;

/// Room for the members that pass a test, and for those that fail. Sorting in place is a tenth slower.
pub type Spare = [[u16; CROWD]; 2];

/// The members that pass a test, and the others.
pub type Parts<'g> = (&'g mut [u16], &'g mut [u16]);

/// A member as an index that needs no bounds check.
#[inline(always)]
pub fn index(member: u16) -> usize {
    usize::from(member) % CROWD
}

/// Sorts the members in order and without a branch.
#[inline(always)]
pub fn partition<'g>(
    group: &'g mut [u16],
    spare: &mut Spare,
    mut passes: impl FnMut(usize) -> bool,
) -> Parts<'g> {
    let mut failed = 0;
    for (place, &member) in group.iter().enumerate() {
        (spare[0][(place - failed) % CROWD], spare[1][failed % CROWD]) = (member, member);
        failed += usize::from(!passes(index(member)));
    }
    let passed = group.len() - failed;
    if passed > 0 && failed > 0 {
        group[..passed].copy_from_slice(&spare[0][..passed]);
        group[passed..].copy_from_slice(&spare[1][..failed]);
    }
    group.split_at_mut(passed)
}

//! Sends the members of a group their several ways.

use arrayvec::ArrayVec;

use super::Rows;
use super::agenda::Agenda;
use super::group::{CROWD, Group, MemberIndex, Room, index};
use crate::runtime::execute::point_in;
use crate::runtime::{Bytecode, Pc, Points, Slot};

/// In place of an instruction: the tick has ended.
pub const FINISHED: Pc = Pc::MAX;

/// Each pass sorts out those for one place, so among very many places it pays to give up.
const PASSES: usize = 8;

pub struct Router {
    agenda: Agenda,
    pub finished: ArrayVec<MemberIndex, CROWD>,
    /// For each of a group that is scattering, where it goes.
    targets: [Pc; CROWD],
    /// For those of it that are still to be sorted.
    room: Room,
}

impl Router {
    #[inline(always)]
    pub fn new(first_aside: Pc) -> Router {
        Router {
            agenda: Agenda::new(first_aside),
            finished: ArrayVec::new(),
            targets: [0; CROWD],
            room: Room::EMPTY,
        }
    }

    pub fn send(&mut self, pc: Pc, members: &[MemberIndex]) {
        send(&mut self.agenda, &mut self.finished, pc, members);
    }

    /// The others have finished with an action running.
    pub fn send_some(&mut self, pc: Pc, members: &[MemberIndex], goes: impl Fn(usize) -> bool) {
        let mut all = Group::new(&mut self.room);
        all.join(members);
        self.agenda.add(pc, all.split(goes));
    }

    /// As [`Agenda::next`].
    pub fn next(&mut self, pc: Pc, group: &mut Group) -> Option<Pc> {
        if pc == FINISHED {
            self.send(pc, group.leave());
        }
        self.agenda.next(pc, group)
    }

    /// Asks each where it goes. Those that go where one of them does stay in the group, and this says where that is.
    #[inline(always)]
    pub fn scatter(&mut self, group: &mut Group, mut target_of: impl FnMut(usize) -> Pc) -> Pc {
        let Some(one) = group.pop() else { return FINISHED };
        let (usual, targets) = (target_of(index(one)), &mut self.targets);
        let others = group.split(
            #[inline(always)]
            |member| {
                targets[member] = target_of(member);
                targets[member] != usual
            },
        );
        self.sort_out(others);
        group.join(&[one]);
        usual
    }

    /// Sends on those whose `position` holds one of these `points`, where many hold the same. That is faster than asking each.
    pub fn resume_alike(
        &mut self,
        group: &mut Group,
        code: &Bytecode,
        rows: &Rows,
        position: Slot,
        points: Points,
    ) {
        let held = |member: usize| point_in(rows.words[member], position);
        for _ in 0..PASSES {
            let Some(point) = group.iter().take(4).map(held).find(|&point| points.contains(point)) else {
                return;
            };
            let alike = group.split(|member| held(member) == point);
            let count = alike.len();
            self.agenda.add(code.points[point as usize].resume, alike);
            if count * 4 < group.members().len() {
                return;
            }
        }
    }

    fn sort_out(&mut self, members: &[MemberIndex]) {
        let Router { agenda, finished, targets, room } = self;
        let mut rest = Group::new(room);
        rest.join(members);
        for _ in 0..PASSES {
            let Some(pc) = rest.iter().next().map(|member| targets[member]) else { return };
            send(agenda, finished, pc, rest.split(|member| targets[member] == pc));
        }
        for &member in rest.members() {
            send(agenda, finished, targets[index(member)], &[member]);
        }
    }
}

fn send(agenda: &mut Agenda, finished: &mut ArrayVec<MemberIndex, CROWD>, pc: Pc, members: &[MemberIndex]) {
    match pc {
        FINISHED => finished.try_extend_from_slice(members).expect("each finishes once"),
        _ => agenda.add(pc, members),
    }
}

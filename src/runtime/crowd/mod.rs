//! Ticks many agents at once, an instruction at a time for all that stand at it.
//!
//! One agent after another is bound by branches that the processor cannot guess. Here a test
//! sorts its group into two lists without branching, and each list then runs as one. Only the
//! commonest instructions work so. At any other, each member finishes its tick alone.

mod group;

use std::hint::select_unpredictable;

use group::index;
pub use group::{Parts, Spare, partition};

use super::run::{at, point_in};
use super::{Bytecode, IDLE, NO_ROUTINE, Op, Pc, PointId, Points, ROOT, Slot, Threshold};
use crate::base::Status;
use crate::base::arithmetic::Word;

/// The most agents in one call: enough to fill the groups, and few enough to stay in the cache.
pub const CROWD: usize = 512;

/// Below this, sorting a group costs more than it saves.
const SMALLEST_GROUP: usize = 4;

/// Each pass sorts out one point, so among very many points it pays to give up.
const PASSES: usize = 12;

/// Each member's words.
pub type Agents<'a> = [&'a mut [Word]; CROWD];

/// The members' worlds, by index.
pub trait Crowd {
    /// Calls one action for any member. The flag says that it resumes.
    fn action(&mut self, site: usize) -> impl FnMut(usize, &mut [Word], bool) -> Status;
    /// A [`partition`] by whether `threshold` admits the sensor.
    fn sort_by_sensor<'g>(
        &self,
        group: &'g mut [u16],
        spare: &mut Spare,
        sensor: usize,
        threshold: Threshold,
    ) -> Parts<'g>;
    fn finish_alone(&mut self, member: usize, words: &mut [Word], start: Pc) -> Status;
}

/// Ticks one member for each of `answers`, once their clocks have been moved on.
pub fn run_crowd(code: &Bytecode, agents: &mut Agents, crowd: &mut impl Crowd, answers: &mut [Status]) {
    let mut members: [u16; CROWD] = std::array::from_fn(|member| member as u16);
    let mut walk = Walk {
        code,
        agents,
        crowd,
        answers: [Status::Running; CROWD],
        held: [IDLE; CROWD],
        spare: [[0; CROWD]; 2],
    };
    let group = &mut members[..answers.len()];
    for (held, words) in walk.held.iter_mut().zip(&walk.agents[..group.len()]) {
        *held = point_in(words, ROOT);
    }
    let rest = walk.resume(group);
    walk.run(rest);
    answers.copy_from_slice(&walk.answers[..answers.len()]);
}

struct Walk<'a, 'agents, C> {
    code: &'a Bytecode,
    agents: &'a mut Agents<'agents>,
    crowd: &'a mut C,
    answers: [Status; CROWD],
    /// For each member that is about to resume, the point.
    held: [PointId; CROWD],
    spare: Spare,
}

/// Members that all go on at one instruction.
type Group<'g> = (Pc, &'g mut [u16]);

impl<C: Crowd> Walk<'_, '_, C> {
    /// Recurses only into at most half of a group, so the stack stays shallow.
    #[expect(clippy::wildcard_enum_match_arm, reason = "any instruction is right for a member alone")]
    fn run(&mut self, (mut pc, mut group): Group) {
        while group.len() >= SMALLEST_GROUP {
            let Walk { agents, spare, .. } = self;
            let ((passing, failing), when, target) = match self.code.ops[pc as usize] {
                Op::Jump { target } => {
                    pc = target;
                    continue;
                }
                Op::JumpIfSensor { when, sensor, threshold, target } => {
                    (self.crowd.sort_by_sensor(group, spare, sensor.into(), threshold), when, target)
                }
                Op::JumpIfConstant { test, a, value, target } => (
                    partition(group, spare, |member| test.passes(agents[member][at(a)], value)),
                    true,
                    target,
                ),
                Op::JumpIfEqual { when, a, value, target } => {
                    (partition(group, spare, |member| agents[member][at(a)] == value), when, target)
                }
                Op::Open { position, point, inner } => {
                    for &member in &*group {
                        let words = &mut *agents[index(member)];
                        (words[at(position)], words[at(inner)]) = (point.into(), IDLE.into());
                    }
                    pc += 1;
                    continue;
                }
                Op::Halt { position, points } => {
                    let holds = |member: usize| points.contains(point_in(agents[member], position));
                    let (halting, others) = partition(group, spare, holds);
                    self.finish_alone((pc, halting));
                    (pc, group) = (pc + 1, others);
                    continue;
                }
                Op::Branch { position, points } => {
                    (pc, group) = self.branch((pc, group), position, points);
                    continue;
                }
                Op::Act { ends_tick, position, site, point, target } => {
                    let action = self.crowd.action(site as usize);
                    let (finished, running) =
                        act(group, spare, agents, &mut self.answers, action, position, point);
                    let (failed, succeeded) =
                        partition(finished, spare, |member| self.answers[member] == Status::Failure);
                    let mut rest = self.run_smaller((target, failed), (pc + 1, succeeded));
                    if !ends_tick {
                        rest = self.run_smaller(rest, (self.code.points[point as usize].running, running));
                    }
                    (pc, group) = rest;
                    continue;
                }
                Op::Finish { status } => {
                    for &member in &*group {
                        self.answers[index(member)] = status;
                        if status != Status::Running {
                            agents[index(member)][at(ROOT)] = IDLE.into();
                        }
                    }
                    return;
                }
                _ => break,
            };
            let (jumping, staying) = if when { (passing, failing) } else { (failing, passing) };
            (pc, group) = self.run_smaller((target, jumping), (pc + 1, staying));
        }
        self.finish_alone((pc, group));
    }

    /// Gives back the larger.
    #[inline(always)]
    fn run_smaller<'g>(&mut self, one: Group<'g>, other: Group<'g>) -> Group<'g> {
        let (smaller, larger) = if one.1.len() < other.1.len() { (one, other) } else { (other, one) };
        if !smaller.1.is_empty() {
            self.run(smaller);
        }
        larger
    }

    fn finish_alone(&mut self, (pc, group): Group) {
        for member in group.iter().copied().map(index) {
            self.answers[member] = self.crowd.finish_alone(member, self.agents[member], pc);
        }
    }

    /// [`Op::Branch`]. Gives back the group that is still to run.
    #[inline(never)]
    fn branch<'g>(&mut self, (pc, group): Group<'g>, position: Slot, points: Points) -> Group<'g> {
        let Walk { code, agents, held, spare, .. } = self;
        let (resuming, others) = partition(group, spare, |member| {
            held[member] = point_in(agents[member], position);
            points.contains(held[member])
        });
        let (halting, starting) =
            partition(others, spare, |member| code.points[held[member] as usize].halt != NO_ROUTINE);
        starting.iter().for_each(|&member| agents[index(member)][at(position)] = IDLE.into());
        self.finish_alone((pc, halting));
        let resuming = self.resume(resuming);
        self.run_smaller(resuming, (pc + 1, starting))
    }

    /// Runs the members from their `held`, in groups, but gives back one that has more than half of them.
    fn resume<'g>(&mut self, mut group: &'g mut [u16]) -> Group<'g> {
        let (half, mut largest) = (group.len() / 2, (0, &mut [][..]));
        for _ in 0..PASSES {
            let Some(point) = group.first().map(|&member| self.held[index(member)]) else { break };
            let alike;
            (alike, group) = partition(group, &mut self.spare, |member| self.held[member] == point);
            let alike = (self.code.points[point as usize].resume, alike);
            if alike.1.len() > half { largest = alike } else { self.run(alike) }
        }
        for member in group.chunks_mut(1) {
            self.finish_alone((self.code.points[self.held[index(member[0])] as usize].resume, member));
        }
        largest
    }
}

/// [`Op::Act`], as a [`partition`] by whether the action has finished. Apart, so that its loop gets the registers.
#[inline(never)]
fn act<'g>(
    group: &'g mut [u16],
    spare: &mut Spare,
    agents: &mut Agents,
    answers: &mut [Status; CROWD],
    mut action: impl FnMut(usize, &mut [Word], bool) -> Status,
    position: Slot,
    point: PointId,
) -> Parts<'g> {
    for member in group.iter().copied().map(index) {
        let words = &mut *agents[member];
        let status = action(member, words, point_in(words, position) == point);
        let held = &mut words[at(position)];
        (*held, answers[member]) =
            (select_unpredictable(status == Status::Running, point.into(), *held), status);
    }
    partition(group, spare, |member| answers[member] != Status::Running)
}

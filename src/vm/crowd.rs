//! Ticks many agents at once, an instruction at a time for all that stand at it.
//!
//! One agent after another is bound by branches that the processor cannot guess. Here a test
//! sorts its group into two lists without branching, and each list then runs as one. Only the
//! commonest instructions work so. At any other, each member finishes its tick alone.

use std::hint::select_unpredictable;

use super::run::{at, call_halt, point_in};
use super::{Code, IDLE, Op, Pc, ROOT, resume_address};
use crate::Status;
use crate::arithmetic::Word;

/// The most agents in one call: enough to fill the groups, and few enough to stay in the cache.
pub const CROWD: usize = 512;

/// Below this, sorting a group costs more than it saves.
const SMALLEST_GROUP: usize = 4;

/// Agents and their worlds, by index.
pub trait Crowd {
    fn words(&mut self, member: usize) -> &mut [Word];
    fn act(
        &mut self,
        member: usize,
        site: usize,
        resumes: impl FnOnce(&[Word]) -> bool,
    ) -> (Status, &mut [Word]);
    fn gather(&self, group: &[u16], sensor: usize, readings: &mut [f32]);
    fn finish_alone(&mut self, member: usize, start: Pc) -> Status;
}

/// Ticks one member for each of `answers`. `begin` is called on each one's words first.
pub fn run_crowd(code: &Code, crowd: &mut impl Crowd, answers: &mut [Status], begin: impl Fn(&mut [Word])) {
    let mut members: [u16; CROWD] = std::array::from_fn(|member| member as u16);
    let mut walk = Walk { code, crowd, answers, next: [0; CROWD], readings: [0.0; CROWD], spare: [0; CROWD] };
    let group = &mut members[..walk.answers.len()];
    for member in 0..group.len() {
        let words = walk.crowd.words(member);
        begin(words);
        walk.next[member] = resume_address(code, words);
    }
    walk.scatter(group);
}

struct Walk<'a, C> {
    code: &'a Code,
    crowd: &'a mut C,
    answers: &'a mut [Status],
    /// For each member, where it goes after an instruction with many ways out.
    next: [Pc; CROWD],
    readings: [f32; CROWD],
    spare: [u16; CROWD],
}

impl<C: Crowd> Walk<'_, C> {
    /// Recurses only into the smaller part of a group, so the stack stays shallow.
    fn run(&mut self, mut pc: Pc, mut group: &mut [u16]) {
        while group.len() >= SMALLEST_GROUP {
            let (passed, places) = match self.code.ops[pc as usize] {
                Op::Jump { target } => (0, [target; 2]),
                Op::JumpIfSensor { when, sensor, bound, target } => {
                    self.crowd.gather(group, sensor.into(), &mut self.readings);
                    let readings = &self.readings;
                    (
                        partition(group, &mut self.spare, |index, _| bound.admits(readings[index]) == when),
                        [target, pc + 1],
                    )
                }
                Op::JumpIfConstant { test, a, value, target } => (
                    partition(group, &mut self.spare, |_, member| {
                        test.passes(self.crowd.words(member)[at(a)], value)
                    }),
                    [target, pc + 1],
                ),
                Op::JumpIfEqual { when, a, value, target } => (
                    partition(group, &mut self.spare, |_, member| {
                        (self.crowd.words(member)[at(a)] == value) == when
                    }),
                    [target, pc + 1],
                ),
                Op::Open { position, point, inner } => {
                    for &member in &*group {
                        let words = self.crowd.words(member.into());
                        (words[at(position)], words[at(inner)]) = (point.into(), IDLE.into());
                    }
                    (0, [pc + 1; 2])
                }
                Op::Branch { position, points } => {
                    for &member in &*group {
                        let (words, next) = (self.crowd.words(member.into()), pc as usize + 1);
                        let held = point_in(words, position);
                        let resumes = points.contains(held);
                        words[at(position)] = select_unpredictable(resumes, held, IDLE).into();
                        let afresh =
                            call_halt(self.code, select_unpredictable(resumes, IDLE, held), next, words)
                                as Pc;
                        self.next[usize::from(member)] =
                            select_unpredictable(resumes, self.code.points[held as usize].resume, afresh);
                    }
                    (pc, group) = self.scatter_all_but_one(group);
                    continue;
                }
                Op::Act { yields, position, site, point, target } => {
                    let mut failures = 0;
                    let finished = partition(group, &mut self.spare, |_, member| {
                        let (status, words) =
                            self.crowd.act(member, site as usize, |words| point_in(words, position) == point);
                        let held = &mut words[at(position)];
                        *held = select_unpredictable(status == Status::Running, point.into(), *held);
                        (self.answers[member], failures) =
                            (status, failures + usize::from(status == Status::Failure));
                        status != Status::Running
                    });
                    if !yields {
                        for (index, &member) in group.iter().enumerate() {
                            let way_out = if self.answers[usize::from(member)] == Status::Failure {
                                target
                            } else {
                                pc + 1
                            };
                            self.next[usize::from(member)] = if index < finished {
                                way_out
                            } else {
                                self.code.points[point as usize].running
                            };
                        }
                        (pc, group) = self.scatter_all_but_one(group);
                        continue;
                    }
                    group = &mut group[..finished];
                    let failed = if failures == 0 {
                        0
                    } else {
                        partition(group, &mut self.spare, |_, member| self.answers[member] == Status::Failure)
                    };
                    (failed, [target, pc + 1])
                }
                Op::Finish { status } => {
                    for &member in &*group {
                        self.answers[usize::from(member)] = status;
                        if status != Status::Running {
                            self.crowd.words(member.into())[at(ROOT)] = IDLE.into();
                        }
                    }
                    return;
                }
                _ => break,
            };
            let (first, second) = group.split_at_mut(passed);
            let (smaller, larger) = if first.len() < second.len() {
                ((places[0], first), (places[1], second))
            } else {
                ((places[1], second), (places[0], first))
            };
            if !smaller.1.is_empty() {
                self.run(smaller.0, smaller.1);
            }
            (pc, group) = larger;
        }
        for &member in &*group {
            self.answers[usize::from(member)] = self.crowd.finish_alone(member.into(), pc);
        }
    }

    /// Runs each member from its `next`.
    fn scatter(&mut self, group: &mut [u16]) {
        let (pc, rest) = self.scatter_all_but_one(group);
        self.run(pc, rest);
    }

    /// Runs the members from their `next`, in groups, but gives back one that has more than half of them.
    fn scatter_all_but_one<'g>(&mut self, mut group: &'g mut [u16]) -> (Pc, &'g mut [u16]) {
        /// Each pass sorts out one place, so among very many places it pays to give up.
        const PASSES: usize = 12;
        let (half, mut largest) = (group.len() / 2, (0, &mut [][..]));
        for _ in 0..PASSES {
            let Some(pc) = group.first().map(|&member| self.next[usize::from(member)]) else { break };
            let count = partition(group, &mut self.spare, |_, member| self.next[member] == pc);
            let alike;
            (alike, group) = group.split_at_mut(count);
            if count > half { largest = (pc, alike) } else { self.run(pc, alike) }
        }
        for &member in &*group {
            self.answers[usize::from(member)] =
                self.crowd.finish_alone(member.into(), self.next[usize::from(member)]);
        }
        largest
    }
}

/// Puts the members that pass first, in order and without a branch, and says how many they are.
/// `passes` gets each one's place in the group, and its index.
#[inline(always)]
fn partition(
    group: &mut [u16],
    spare: &mut [u16; CROWD],
    mut passes: impl FnMut(usize, usize) -> bool,
) -> usize {
    let mut passed = 0;
    for index in 0..group.len() {
        let member = group[index];
        (group[passed], spare[(index - passed) % CROWD]) = (member, member);
        passed += usize::from(passes(index, usize::from(member) % CROWD));
    }
    let rest = &mut group[passed..];
    rest.copy_from_slice(&spare[..rest.len()]);
    passed
}

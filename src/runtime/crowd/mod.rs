//! Ticks many agents at once, an instruction at a time for all that stand at it.
//!
//! One agent after another is bound by branches that the processor cannot guess. Here each instruction is one
//! loop over a group, and a test splits its group without branching.

mod agenda;
mod columns;
mod group;
mod router;
mod rows;

use arrayvec::ArrayVec;
use columns::Sheet;
pub use columns::{COLUMNS, Columns, Values};
pub use group::{CROWD, Group, MemberIndex};
use group::{EVERYONE, Room};
use router::{FINISHED, Router};
pub use rows::Rows;

use super::execute::{Displaced, Flow, execute, point_in};
use super::special::{Specializer, specialize};
use super::{Bytecode, Leaves, Note, Op, Pc, PointId, Points, ROOT, Slot, Store, resume_address};
use crate::base::Status;
use crate::base::arithmetic::Word;

/// The members' worlds. Sites are as for [`Leaves`]. A call that splits a group gives those that have left it.
pub trait Members {
    /// By way of [`Values::fill`].
    fn read(&mut self, site: usize, group: &[MemberIndex], rows: &mut Rows, values: &mut Values);
    /// By way of [`Group::test`], with the site's threshold.
    fn test<'g>(
        &mut self,
        site: usize,
        group: &'g mut Group,
        rows: &mut Rows,
        when: bool,
    ) -> &'g [MemberIndex];
    /// By way of [`Rows::act`].
    fn act<'g>(
        &mut self,
        site: usize,
        group: &'g mut Group,
        rows: &mut Rows,
        position: Slot,
        point: PointId,
    ) -> &'g [MemberIndex];
    /// The same for one member, in a cleanup.
    fn act_alone(&mut self, site: usize, member: usize, words: &mut [Word], store: &Store) -> Status;
    fn halt(&mut self, site: usize, member: usize, words: &mut [Word], store: &Store);
    /// With fewer members than this, a group costs more than it saves.
    fn smallest_group(&self) -> usize;
    fn finish_alone(&mut self, member: usize, rows: &mut Rows, start: Pc, displaced: Displaced) -> Status;
}

/// Ticks the first so many members, once their clocks have been moved on. Gives all but some that have an action running.
pub fn run_crowd(
    code: &Bytecode,
    rows: &mut Rows,
    count: usize,
    columns: &mut Columns,
    members: &mut dyn Members,
) -> ArrayVec<MemberIndex, CROWD> {
    let (smallest_group, mut room) = (members.smallest_group(), Room::EMPTY);
    let (mut group, mut displaced) = (Group::new(&mut room), [Displaced::NONE; CROWD]);
    let mut router = Router::new(code.first_aside);
    group.join(&EVERYONE[..count]);
    router.resume_alike(&mut group, code, rows, ROOT, EVERY_POINT);
    let mut pc = router.scatter(&mut group, |member| resume_address(code, rows.words[member]));
    while let Some(next) = router.next(pc, &mut group) {
        let turn = Turn {
            code,
            pc: next,
            rows,
            members,
            group: &mut group,
            displaced: &mut displaced,
            router: &mut router,
            columns,
        };
        pc = if turn.group.members().len() < smallest_group { turn.finish_alone() } else { turn.step() };
    }
    router.finished
}

const EVERY_POINT: Points = Points { first: 0, count: u32::MAX };

/// One group, at one instruction.
struct Turn<'a, 'rows, 'room> {
    code: &'a Bytecode,
    pc: Pc,
    rows: &'a mut Rows<'rows>,
    members: &'a mut dyn Members,
    group: &'a mut Group<'room>,
    displaced: &'a mut [Displaced; CROWD],
    router: &'a mut Router,
    columns: &'a mut Columns,
}

impl Turn<'_, '_, '_> {
    /// Says where those that are still in the group go on.
    #[expect(clippy::wildcard_enum_match_arm, reason = "the others need no more than a loop")]
    fn step(self) -> Pc {
        let Turn { code, pc, .. } = self;
        let (target, leaving) = match code.ops[pc as usize] {
            Op::Jump { target } => return target,
            Op::Read { .. } => return self.by_columns(pc, 1, Slot::MAX, 0),
            Op::Infer { table, arguments, .. }
                if let inputs @ ..=COLUMNS = code.engines[table as usize].rule_base.inputs.len() =>
            {
                return self.by_columns(pc, 1, arguments, inputs as u8);
            }
            Op::Formula { first, width, count } => return self.by_columns(pc + 1, count, first, width),
            Op::JumpIfInput { when, site, target } => {
                (target, self.members.test(site as usize, self.group, self.rows, when))
            }
            Op::Act { ends_tick, position, site, point, target } => {
                let running = self.members.act(site as usize, self.group, self.rows, position, point);
                let then = code.points[point as usize].running;
                if !matches!(code.ops[then as usize], Op::Finish { status: Status::Running }) {
                    self.router.send_some(then, running, |member| {
                        !ends_tick || self.displaced[member] != Displaced::NONE
                    });
                }
                (target, self.group.split(|member| self.rows.answers[member] == Status::Failure))
            }
            op @ (Op::Branch { position, points } | Op::Enter { position, points, .. }) => {
                self.router.resume_alike(self.group, code, self.rows, position, points);
                return specialize(op, self);
            }
            op @ Op::Halt { position, points } => {
                // It seldom finds anything, and a test is faster.
                let others =
                    self.group.split(|member| !points.contains(point_in(self.rows.words[member], position)));
                self.router.send(pc + 1, others);
                return specialize(op, self);
            }
            op => return specialize(op, self),
        };
        self.router.send(target, leaving);
        pc + 1
    }

    /// So many instructions from the `start`, with `width` passing words from the `first`.
    fn by_columns(self, start: Pc, count: u32, first: Slot, width: u8) -> Pc {
        let Turn { code, rows, members, group, router, columns, .. } = self;
        let ops = &code.ops[start as usize..][..count as usize];
        let lacking = Sheet { code, rows, members, first }.work_out(ops, width.into(), columns, group);
        if let Some(target) = ops.last().and_then(|last| last.target()) {
            router.send(target, lacking);
        }
        start + count
    }

    fn finish_alone(self) -> Pc {
        for member in self.group.iter() {
            self.rows.answers[member] =
                self.members.finish_alone(member, self.rows, self.pc, self.displaced[member]);
        }
        FINISHED
    }
}

impl Specializer for Turn<'_, '_, '_> {
    type Output = Pc;

    #[inline(never)]
    fn with(self, op: impl Fn() -> Op) -> Pc {
        let Turn {
            code, pc, rows: Rows { words, stores, answers }, members, group, displaced, router, ..
        } = self;
        let (op, points) = (op(), &code.points[..]);
        let mut run = std::convert::identity(
            #[inline(always)]
            |member: usize| {
                let mut leaves = Alone { members, member, store: stores[member] };
                execute(code, op, pc + 1, words[member], &mut displaced[member], &mut leaves)
            },
        );
        if op.opposite().is_some()
            && let Some(target) = op.target()
        {
            router.send(
                target,
                group.split(
                    #[inline(always)]
                    |member| matches!(run(member), Flow::JumpIf(true, _)),
                ),
            );
            return pc + 1;
        }
        router.scatter(
            group,
            #[inline(always)]
            |member| match run(member) {
                Flow::Next | Flow::JumpIf(false, _) => pc + 1,
                Flow::Jump(target) | Flow::JumpIf(true, target) => target,
                Flow::Resume(point) => points[point as usize].resume,
                Flow::Finish(status) => {
                    answers[member] = status;
                    FINISHED
                }
            },
        )
    }
}

/// One member's leaves, for halts and plain cleanups.
struct Alone<'a> {
    members: &'a mut dyn Members,
    member: usize,
    store: &'a Store,
}

impl Leaves for Alone<'_> {
    fn act(&mut self, site: usize, words: &mut [Word], _: bool) -> Status {
        self.members.act_alone(site, self.member, words, self.store)
    }

    fn halt(&mut self, site: usize, words: &mut [Word]) {
        self.members.halt(site, self.member, words, self.store);
    }

    fn read(&self, _: usize, _: &mut [Word]) -> Option<Word> {
        unreachable!("a group reads together")
    }

    fn note(&mut self, _: Note, _: &[Word]) {}
}

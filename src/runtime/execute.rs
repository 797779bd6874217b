//! What each instruction does. Every way of running code is a way of calling [`execute`].

use super::random::Generator;
use super::{
    Bytecode, CLOCK, FIRST_POINT, IDLE, Leaves, NO_ROUTINE, Note, Op, Pc, PointId, Points, ROOT, Slot, Tally,
    order,
};
use crate::base::Status;
use crate::base::arithmetic::{Word, float, int};

/// Where an instruction leads.
#[derive(Clone, Copy)]
pub enum Flow {
    Next,
    Jump(Pc),
    Resume(PointId),
    /// To its own target, or else to the next. Both are known before it runs, which makes them faster.
    JumpIf(bool, Pc),
    Finish(Status),
}

/// The child that a reactive node was running, while it tries the earlier ones. Those start
/// afresh, so no reactive node inside them has one too: one of these serves a whole tick.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Displaced(u32);

impl Displaced {
    pub const NONE: Displaced = Displaced(IDLE);

    /// It is halted as soon as an action starts, as in a `priority`. No program has so many points.
    const IS_PREEMPTIBLE: u32 = 1 << 31;

    #[inline(always)]
    fn displace(&mut self, words: &mut [Word], position: Slot, is_preemptible: bool) {
        let point = point_in(words, position);
        if point != IDLE {
            self.0 = point | if is_preemptible { Displaced::IS_PREEMPTIBLE } else { 0 };
            words[at(position)] = IDLE.into();
        }
    }

    #[inline(always)]
    fn rejoin(&mut self, words: &mut [Word], position: Slot, points: Points) -> Flow {
        if !points.contains(self.point()) {
            return Flow::Next;
        }
        words[at(position)] = self.point().into();
        Flow::Resume(self.take())
    }

    #[inline(always)]
    fn point(self) -> PointId {
        self.0 & !Displaced::IS_PREEMPTIBLE
    }

    #[inline(always)]
    fn is_preemptible(self) -> bool {
        self.0 & Displaced::IS_PREEMPTIBLE != 0
    }

    #[inline(always)]
    fn take(&mut self) -> PointId {
        std::mem::replace(self, Displaced::NONE).point()
    }
}

/// Runs from `start` to a [`Op::Finish`]. Only a halt's return, a node that has waited, the next child of a shuffled or
/// ranked order, and the next of a limited number of rounds go back, so every instruction runs a bounded number of times.
#[inline(never)]
pub fn run(code: &Bytecode, start: Pc, words: &mut [Word], leaves: &mut impl Leaves) -> Status {
    let (mut pc, mut displaced) = (start, Displaced::NONE);
    loop {
        pc = match execute(code, code.ops[pc as usize], pc + 1, words, &mut displaced, leaves) {
            Flow::Next | Flow::JumpIf(false, _) => pc + 1,
            Flow::Jump(target) | Flow::JumpIf(true, target) => target,
            Flow::Resume(point) => code.points[point as usize].resume,
            Flow::Finish(status) => return status,
        };
    }
}

/// One instruction, which stands before `next`. Where its kind is known, only that arm is left after inlining.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn execute(
    code: &Bytecode,
    op: Op,
    next: Pc,
    words: &mut [Word],
    displaced: &mut Displaced,
    leaves: &mut impl Leaves,
) -> Flow {
    match op {
        Op::Set { to, value } => words[at(to)] = value,
        Op::Copy { to, from } => words[at(to)] = words[at(from)],
        Op::Unary { operation, to, a } => words[at(to)] = operation.apply(words[at(a)]),
        Op::Binary { operation, to, a, b } => words[at(to)] = operation.apply(words[at(a)], words[at(b)]),
        Op::BinaryConstant { operation, to, a, value } => {
            words[at(to)] = operation.apply(words[at(a)], value)
        }
        Op::Read { to, site, target } => return keep(leaves.read(site as usize, words), to, target, words),
        Op::Infer { to, table, arguments, target } => {
            return keep(code.engines[table as usize].infer(&words[at(arguments)..]), to, target, words);
        }
        Op::InferHolding { to, table, arguments, position, target } => {
            let (engine, row) = (&code.engines[table as usize], &words[at(arguments)..]);
            let outcome = match point_in(words, position) {
                IDLE => engine.infer(row),
                _ => engine.infer_holding(row, words[at(to)], float(words[at(arguments) - 1])),
            };
            return keep(outcome, to, target, words);
        }
        Op::Snap { at: slot, edges } => words[at(slot)] = code.edges[edges as usize].snap(words[at(slot)]),
        Op::DrawBelow { to, total } => {
            words[at(to)] =
                Generator::with(words, |generator, words| generator.below(float(words[at(total)]))).to_bits();
        }
        Op::DrawBetween { to, a, b } => {
            words[at(to)] = Generator::with(words, |generator, words| {
                generator.between(int(words[at(a)]), int(words[at(b)]))
            }) as Word;
        }
        Op::Shuffle { at: first, count } => order::shuffle(words, at(first), count.into()),
        Op::Rank { at: first, count, scores, favored } => {
            order::rank(words, at(first), count.into(), at(scores), words[at(favored)])
        }
        Op::Next { to, at: first, count } => {
            words[at(to)] = order::next(&mut words[at(first)..], count.into())
        }
        Op::Element { to, index, list } => {
            let element =
                usize::try_from(words[at(index)]).ok().and_then(|it| code.lists[list as usize].get(it));
            words[at(to)] = element.copied().unwrap_or(0);
        }
        Op::Formula { .. } => {}

        Op::Send { queue, from, since } => {
            let (values, _) = code.queues[queue as usize].push(words, words[at(since)]);
            words.copy_within(at(from)..at(from) + values.len(), values.start);
        }
        Op::Take { queue, to } => {
            let queue = &code.queues[queue as usize];
            words.copy_within(queue.values(words, 0), at(to));
            queue.pop(words);
        }
        Op::AgeEvents { since } => {
            words[at(since)] = words[at(CLOCK)];
            for queue in &code.queues {
                if words[at(queue.slot)] != 0 {
                    std::hint::cold_path();
                    queue.age(words);
                }
            }
        }

        Op::Jump { target } => return Flow::JumpIf(true, target),
        Op::JumpIf { test, a, b, target } => {
            return Flow::JumpIf(test.passes(words[at(a)], words[at(b)]), target);
        }
        Op::JumpIfConstant { test, a, value, target } => {
            return Flow::JumpIf(test.passes(words[at(a)], value), target);
        }
        Op::JumpIfEqual { when, a, value, target } => {
            return Flow::JumpIf((words[at(a)] == value) == when, target);
        }
        Op::JumpIfAtMost { when, a, limit, target } => {
            return Flow::JumpIf((int(words[at(a)]) <= limit) == when, target);
        }
        Op::JumpIfInput { when, site, target } => {
            let threshold = code.inputs[site as usize].threshold;
            let holds = threshold.admits(leaves.read(site as usize, words));
            return Flow::JumpIf(holds == when, target);
        }
        Op::JumpIfAt { when, position, points, target } => {
            return Flow::JumpIf(points.contains(point_in(words, position)) == when, target);
        }
        Op::JumpIfDisplaced { points, target } => {
            return Flow::JumpIf(points.contains(displaced.point()), target);
        }
        Op::JumpIfPreemptible { when, target } => {
            return Flow::JumpIf(displaced.is_preemptible() == when, target);
        }
        Op::Count { tally, has_failed, enough, target } => {
            return Flow::JumpIf(Tally::count(&mut words[at(tally)], has_failed) >= enough, target);
        }
        Op::Switch { a, first, count } => {
            if words[at(a)] < Word::from(count) {
                return Flow::Jump(code.switches[first as usize + words[at(a)] as usize]);
            }
        }
        Op::Finish { status } => {
            if status != Status::Running {
                words[at(ROOT)] = IDLE.into();
            }
            return Flow::Finish(status);
        }

        Op::Act { ends_tick, position, site, point, target } => {
            let resumes = begin_action(words, position, point);
            let status = leaves.act(site as usize, words, resumes);
            return after_action(code, status, ends_tick, point, target, displaced);
        }
        Op::ActOnce { site } => {
            let status = leaves.act(site as usize, words, false);
            if status == Status::Running {
                leaves.halt(site as usize, words);
            }
            leaves.note(Note::ActedOnce(status), words);
        }
        Op::HaltAction { site } => leaves.halt(site as usize, words),
        Op::Wait { ends_tick, position, deadline, point } => {
            if int(words[at(CLOCK)]) < int(words[at(deadline)]) {
                words[at(position)] = point.into();
                return keep_running(code, ends_tick, point, displaced);
            }
        }

        Op::Mark { position, point } => words[at(position)] = point.into(),
        Op::Open { position, point, inner } => {
            (words[at(position)], words[at(inner)]) = (point.into(), IDLE.into())
        }
        Op::Resume { position } => {
            let point = point_in(words, position);
            if point >= FIRST_POINT {
                return Flow::Resume(point);
            }
        }
        Op::Branch { position, points } => {
            let point = point_in(words, position);
            if points.contains(point) {
                return Flow::Resume(point);
            }
            words[at(position)] = IDLE.into();
            return call_halt(code, point, next, words);
        }
        Op::Halt { position, points } => {
            let point = point_in(words, position);
            if points.contains(point) {
                words[at(position)] = IDLE.into();
                return call_halt(code, point, next, words);
            }
        }
        Op::Return { position } => {
            let way_back = (words[at(position)] >> 32) as Pc;
            words[at(position)] &= Word::from(PointId::MAX);
            return Flow::Jump(way_back);
        }
        Op::Linger { position, point } => words[at(position)] |= Word::from(point),

        Op::Displace { position, is_preemptible } => displaced.displace(words, position, is_preemptible),
        Op::Rejoin { position, points } => return displaced.rejoin(words, position, points),
        Op::Enter { position, points, is_preemptible } => {
            let point = point_in(words, position);
            if points.contains(point) {
                return Flow::Resume(point);
            }
            displaced.displace(words, position, is_preemptible);
            return displaced.rejoin(words, position, points);
        }
        Op::Dismiss { points } => {
            if points.contains(displaced.point()) {
                return call_halt(code, displaced.take(), next, words);
            }
        }
        Op::Abandon { position, points } => {
            let point = point_in(words, position);
            if points.contains(point) {
                words[at(position)] = IDLE.into();
                return call_halt(code, point, next, words);
            }
            if points.contains(displaced.point()) {
                return call_halt(code, displaced.take(), next, words);
            }
        }
        Op::Preempt => {
            if displaced.is_preemptible() {
                return call_halt(code, displaced.take(), next, words);
            }
        }
        Op::PreemptFor { cleanups } => {
            if displaced.is_preemptible() && has_cleanup(code, displaced.point(), cleanups) {
                return call_halt(code, displaced.take(), next, words);
            }
        }
        Op::HasCleanup { to, point, cleanups } => {
            words[at(to)] = has_cleanup(code, point_in(words, point), cleanups).into()
        }

        Op::Note(note) => leaves.note(note, words),
    }
    Flow::Next
}

/// The end of an instruction that gives a value, or with none goes to `target`.
#[inline(always)]
pub fn keep(value: Option<Word>, to: Slot, target: Pc, words: &mut [Word]) -> Flow {
    let Some(value) = value else {
        std::hint::cold_path();
        return Flow::JumpIf(true, target);
    };
    words[at(to)] = value;
    Flow::Next
}

/// The first half of [`Op::Act`]. Says whether the action is resumed.
///
/// One that finishes leaves its point behind. It would after a resumption in any case, so no code counts on more.
#[inline(always)]
pub fn begin_action(words: &mut [Word], position: Slot, point: PointId) -> bool {
    let resumes = resumes_action(words, position, point);
    words[at(position)] = point.into();
    resumes
}

#[inline(always)]
pub fn resumes_action(words: &[Word], position: Slot, point: PointId) -> bool {
    point_in(words, position) == point
}

/// The second half.
#[inline(always)]
pub fn after_action(
    code: &Bytecode,
    status: Status,
    ends_tick: bool,
    point: PointId,
    failure: Pc,
    displaced: &Displaced,
) -> Flow {
    match status {
        Status::Running => keep_running(code, ends_tick, point, displaced),
        Status::Success => Flow::Next,
        Status::Failure => Flow::JumpIf(true, failure),
    }
}

#[inline(always)]
fn keep_running(code: &Bytecode, ends_tick: bool, point: PointId, displaced: &Displaced) -> Flow {
    if ends_tick && *displaced == Displaced::NONE {
        return Flow::Finish(Status::Running);
    }
    std::hint::cold_path();
    Flow::Jump(code.points[point as usize].running)
}

#[inline(always)]
pub(super) fn at(slot: Slot) -> usize {
    usize::from(slot)
}

#[inline(always)]
pub fn point_in(words: &[Word], position: Slot) -> PointId {
    words[at(position)] as PointId
}

/// Halts `point`, and then comes back to `next`.
#[inline(always)]
fn call_halt(code: &Bytecode, point: PointId, next: Pc, words: &mut [Word]) -> Flow {
    std::hint::cold_path();
    let point = &code.points[point as usize];
    if point.halt == NO_ROUTINE {
        return Flow::Next;
    }
    words[at(point.position)] |= Word::from(next) << 32;
    Flow::Jump(point.halt)
}

fn has_cleanup(code: &Bytecode, point: PointId, cleanups: u32) -> bool {
    code.branches[point as usize].contains_any(&code.cleanups[cleanups as usize])
}

//! The interpreter's loop.

use super::random::Generator;
use super::{
    Bytecode, CLOCK, FIRST_POINT, IDLE, Leaves, NO_ROUTINE, Note, Op, Pc, PointId, ROOT, Slot, Tally, order,
};
use crate::base::Status;
use crate::base::arithmetic::{Word, float, int};

/// One tick, once the clock has been moved on.
#[inline(always)]
pub fn tick(code: &Bytecode, words: &mut [Word], leaves: &mut impl Leaves) -> Status {
    let standing = point_in(words, ROOT);
    let mut start = code.points[standing as usize].resume;
    // An action that nothing watches over needs none of the loop, for as long as it runs.
    if let Op::Act { ends_tick: true, site, point, target, .. } = code.ops[start as usize]
        && point == standing
    {
        start = match leaves.act(site as usize, words, true) {
            Status::Running => return Status::Running,
            Status::Success => start + 1,
            Status::Failure => target,
        };
    }
    run(code, start, words, leaves)
}

/// Runs from `start` to a [`Op::Finish`]. Only a halt's return, a node that has waited, the next child of a shuffled or
/// ranked order, and the next of a limited number of rounds go back, so every instruction runs a bounded number of times.
#[inline(never)]
pub fn run(code: &Bytecode, start: Pc, words: &mut [Word], leaves: &mut impl Leaves) -> Status {
    let ops = &code.ops[..];
    let mut pc = start as usize;
    // The child that a reactive node was running, while it tries the earlier ones. Those start
    // afresh, so no reactive node inside them has one too: a single variable serves all.
    let mut displaced = Displaced::default();
    // Fetched when first needed, and again after anything that may change the context.
    let mut sensors: &[f32] = &[];
    // Guards are mostly followed by a branch, and that by an action. Testing for those directly is
    // guessed far better than the dispatch is.
    macro_rules! act_if_next {
        () => {
            if let Op::Act { ends_tick, position, site, point, target } = ops[pc] {
                sensors = &[];
                let resumes = point_in(words, position) == point;
                match leaves.act(site as usize, words, resumes) {
                    Status::Running => {
                        words[at(position)] = point.into();
                        if ends_tick {
                            return Status::Running;
                        }
                        pc = code.points[point as usize].running as usize;
                    }
                    Status::Success => pc += 1,
                    Status::Failure => pc = target as usize,
                }
            }
        };
    }
    macro_rules! branch_if_next {
        () => {
            if let Op::Branch { position, points } = ops[pc] {
                let point = point_in(words, position);
                if points.contains(point) {
                    pc = code.points[point as usize].resume as usize;
                } else {
                    words[at(position)] = IDLE.into();
                    pc = call_halt(code, point, pc + 1, words);
                }
                act_if_next!();
            }
        };
    }
    loop {
        let op = &ops[pc];
        pc += 1;
        let mut jump_if = |taken: bool, target: Pc| {
            if taken {
                pc = target as usize;
            }
        };
        match *op {
            Op::Set { to, value } => words[at(to)] = value,
            Op::Copy { to, from } => words[at(to)] = words[at(from)],
            Op::Unary { operation, to, a } => words[at(to)] = operation.apply(words[at(a)]),
            Op::Binary { operation, to, a, b } => words[at(to)] = operation.apply(words[at(a)], words[at(b)]),
            Op::BinaryConstant { operation, to, a, value } => {
                words[at(to)] = operation.apply(words[at(a)], value)
            }
            Op::Read { to, site, target } => match leaves.read(site as usize, words) {
                Some(value) => words[at(to)] = value,
                None => {
                    std::hint::cold_path();
                    pc = target as usize;
                }
            },
            Op::Sense { to, sensor } => {
                words[at(to)] = f64::from(sense(&mut sensors, leaves, sensor)).to_bits()
            }
            Op::Infer { to, target, .. } | Op::InferHolding { to, target, .. } => {
                match infer(code, op, words) {
                    Some(value) => words[at(to)] = value,
                    None => {
                        std::hint::cold_path();
                        pc = target as usize;
                    }
                }
            }
            Op::Snap { .. }
            | Op::DrawBelow { .. }
            | Op::DrawBetween { .. }
            | Op::Shuffle { .. }
            | Op::Rank { .. }
            | Op::Next { .. }
            | Op::Element { .. }
            | Op::Send { .. }
            | Op::Take { .. }
            | Op::AgeEvents { .. }
            | Op::Linger { .. }
            | Op::HasCleanup { .. } => compute(code, op, words),

            Op::Jump { target } => pc = target as usize,
            Op::JumpIf { test, a, b, target } => jump_if(test.passes(words[at(a)], words[at(b)]), target),
            Op::JumpIfConstant { test, a, value, target } => {
                jump_if(test.passes(words[at(a)], value), target)
            }
            Op::JumpIfEqual { when, a, value, target } => jump_if((words[at(a)] == value) == when, target),
            Op::JumpIfInput { when, site, target } => {
                jump_if((leaves.read(site as usize, words) == Some(1)) == when, target)
            }
            Op::JumpIfSensor { .. } => {
                pc -= 1;
                // Guards come in runs, which need no dispatch.
                while let Op::JumpIfSensor { when, sensor, threshold, target } = ops[pc] {
                    pc += 1;
                    if threshold.admits(sense(&mut sensors, leaves, sensor)) == when {
                        pc = target as usize;
                        // Keeps this a branch: waiting for the comparison is far slower than guessing it.
                        std::hint::cold_path();
                    }
                }
                branch_if_next!();
            }
            Op::JumpIfAt { when, position, points, target } => {
                jump_if(points.contains(point_in(words, position)) == when, target)
            }
            Op::Count { tally, has_failed, enough, target } => {
                jump_if(Tally::count(&mut words[at(tally)], has_failed) >= enough, target)
            }
            Op::Switch { a, first, count } => {
                if words[at(a)] < Word::from(count) {
                    pc = code.switches[first as usize + words[at(a)] as usize] as usize;
                }
            }
            Op::Finish { status } => {
                if status != Status::Running {
                    words[at(ROOT)] = IDLE.into();
                }
                return status;
            }

            Op::Act { .. } => {
                pc -= 1;
                act_if_next!();
            }
            Op::ActOnce { site } => {
                sensors = &[];
                let status = leaves.act(site as usize, words, false);
                if status == Status::Running {
                    leaves.halt(site as usize, words);
                }
                leaves.note(Note::ActedOnce(status), words);
            }
            Op::HaltAction { site } => {
                sensors = &[];
                leaves.halt(site as usize, words);
            }

            Op::Mark { position, point } => words[at(position)] = point.into(),
            Op::Open { position, point, inner } => {
                (words[at(position)], words[at(inner)]) = (point.into(), IDLE.into())
            }
            Op::Resume { position } => {
                let point = point_in(words, position);
                if point >= FIRST_POINT {
                    pc = code.points[point as usize].resume as usize;
                }
            }
            Op::Branch { .. } => {
                pc -= 1;
                branch_if_next!();
            }
            Op::Halt { position, points } => {
                let point = point_in(words, position);
                if points.contains(point) {
                    words[at(position)] = IDLE.into();
                    pc = call_halt(code, point, pc, words);
                }
            }
            Op::Return { position } => {
                pc = (words[at(position)] >> 32) as usize;
                words[at(position)] &= Word::from(PointId::MAX);
            }

            Op::Displace { position, is_preemptible } => {
                let point = point_in(words, position);
                if point != IDLE {
                    displaced = Displaced { point, is_preemptible };
                    words[at(position)] = IDLE.into();
                }
            }
            Op::Rejoin { position, points } => {
                if points.contains(displaced.point) {
                    words[at(position)] = displaced.point.into();
                    pc = code.points[std::mem::take(&mut displaced).point as usize].resume as usize;
                }
            }
            Op::Dismiss { points } => {
                if points.contains(displaced.point) {
                    pc = call_halt(code, std::mem::take(&mut displaced).point, pc, words);
                }
            }
            Op::Preempt => {
                if displaced.is_preemptible {
                    pc = call_halt(code, std::mem::take(&mut displaced).point, pc, words);
                }
            }
            Op::PreemptFor { cleanups } => {
                if displaced.is_preemptible && has_cleanup(code, displaced.point, cleanups) {
                    pc = call_halt(code, std::mem::take(&mut displaced).point, pc, words);
                }
            }

            Op::Note(note) => {
                sensors = &[];
                leaves.note(note, words);
            }
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Displaced {
    point: PointId,
    /// It is halted as soon as an action starts, as in a `priority`.
    is_preemptible: bool,
}

#[inline(always)]
fn sense<'a>(sensors: &mut &'a [f32], leaves: &'a impl Leaves, sensor: u16) -> f32 {
    if usize::from(sensor) >= sensors.len() {
        *sensors = leaves.sensors();
    }
    sensors[usize::from(sensor)]
}

#[inline(always)]
pub(super) fn at(slot: Slot) -> usize {
    usize::from(slot)
}

#[inline(always)]
pub(super) fn point_in(words: &[Word], position: Slot) -> PointId {
    words[at(position)] as PointId
}

/// Where to go in order to halt `point` and then come back to `next`.
#[inline(always)]
fn call_halt(code: &Bytecode, point: PointId, next: usize, words: &mut [Word]) -> usize {
    let point = &code.points[point as usize];
    if point.halt == NO_ROUTINE {
        return next;
    }
    words[at(point.position)] |= (next as Word) << 32;
    point.halt as usize
}

#[inline(never)]
fn has_cleanup(code: &Bytecode, point: PointId, cleanups: u32) -> bool {
    code.branches[point as usize].contains_any(&code.cleanups[cleanups as usize])
}

#[inline(never)]
#[expect(clippy::wildcard_enum_match_arm, reason = "the loop says which come here")]
fn infer(code: &Bytecode, op: &Op, words: &[Word]) -> Option<Word> {
    match *op {
        Op::InferHolding { to, table, arguments, position, .. } if point_in(words, position) != IDLE => {
            let (held, margin) = (words[at(to)], float(words[at(arguments) - 1]));
            code.engines[table as usize].infer_holding(&words[at(arguments)..], held, margin)
        }
        Op::Infer { table, arguments, .. } | Op::InferHolding { table, arguments, .. } => {
            code.engines[table as usize].infer(&words[at(arguments)..])
        }
        _ => unreachable!("{op:?} calls no table"),
    }
}

/// The instructions that do much work each, or are rare. Kept out of the loop, so that it stays small.
#[inline(never)]
#[expect(clippy::wildcard_enum_match_arm, reason = "the loop says which come here")]
fn compute(code: &Bytecode, op: &Op, words: &mut [Word]) {
    match *op {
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
            code.queues.iter().for_each(|queue| queue.age(words));
        }
        Op::Linger { position, point } => words[at(position)] |= Word::from(point),
        Op::HasCleanup { to, point, cleanups } => {
            words[at(to)] = has_cleanup(code, point_in(words, point), cleanups).into()
        }
        _ => unreachable!("{op:?} belongs to the loop"),
    }
}

//! The instructions. `[a]` is the agent's word `a`.

use super::{Pc, PointId, Slot};
use crate::base::Status;
use crate::base::arithmetic::{Binary, Comparison, Unary, Word, float, int};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    /// `[to] = value`
    Set { to: Slot, value: Word },
    /// `[to] = [from]`
    Copy { to: Slot, from: Slot },
    /// `[to] = operation [a]`
    Unary { operation: Unary, to: Slot, a: Slot },
    /// `[to] = [a] operation [b]`
    Binary { operation: Binary, to: Slot, a: Slot, b: Slot },
    /// `[to] = [a] operation value`
    BinaryConstant { operation: Binary, to: Slot, a: Slot, value: Word },
    /// `[to] = input(site)`, or with no value `goto target`
    Read { to: Slot, site: u32, target: Pc },
    /// `[at] = the one of these edges that an `f32` has rounded to [at]`, if there is one
    Snap { at: Slot, edges: u32 },
    /// `[to] = table([arguments], …)`, or with no value `goto target`
    Infer { to: Slot, table: u32, arguments: Slot, target: Pc },
    /// As `Infer`, but while `[position]` is not idle the outcome in `[to]` holds by the margin in `[arguments - 1]`.
    InferHolding { to: Slot, table: u32, arguments: Slot, position: Slot, target: Pc },
    /// `[to] = a random float from 0 to below [total]`
    DrawBelow { to: Slot, total: Slot },
    /// `[to] = a random integer from [a] to [b]`
    DrawBetween { to: Slot, a: Slot, b: Slot },
    /// The order at `at` becomes a random one.
    Shuffle { at: Slot, count: u16 },
    /// The order at `at` becomes that of the `[scores]`, highest first. Child `[favored]` wins ties.
    Rank { at: Slot, count: u16, scores: Slot, favored: Slot },
    /// `[to] = the next child in the order at `at`, or `count` after the last`
    Next { to: Slot, at: Slot, count: u16 },
    /// `[to] = lists[list][[index]]`, or 0 outside it
    Element { to: Slot, index: Slot, list: u32 },
    /// Nothing. It says that the next `count` only work out the last one's value, in `width` words from `first` on.
    Formula { first: Slot, width: u8, count: u32 },

    /// Adds an event with the values `[from], …`. It has waited since `[since]`, if it can expire.
    Send { queue: u32, from: Slot, since: Slot },
    /// `[to], … = the oldest event's values`, and it leaves the queue.
    Take { queue: u32, to: Slot },
    /// Begins a tick for the events that can expire, and `[since] = now`.
    AgeEvents { since: Slot },

    /// `goto target`
    Jump { target: Pc },
    /// `if test([a], [b]) goto target`
    JumpIf { test: Test, a: Slot, b: Slot, target: Pc },
    /// `if test([a], value) goto target`
    JumpIfConstant { test: Test, a: Slot, value: Word, target: Pc },
    /// `if ([a] == value) == when goto target`
    JumpIfEqual { when: bool, a: Slot, value: Word, target: Pc },
    /// `if ([a] <= limit) == when goto target`, of integers
    JumpIfAtMost { when: bool, a: Slot, limit: i64, target: Pc },
    /// `if (input(site) has a value that the site's threshold admits) == when goto target`
    JumpIfInput { when: bool, site: u32, target: Pc },
    /// `if ([position] in points) == when goto target`
    JumpIfAt { when: bool, position: Slot, points: Points, target: Pc },
    /// `if displaced in points goto target`
    JumpIfDisplaced { points: Points, target: Pc },
    /// `if (displaced is preemptible) == when goto target`
    JumpIfPreemptible { when: bool, target: Pc },
    /// `one more has succeeded, or failed, in [tally]; if that makes enough goto target`
    Count { tally: Slot, has_failed: bool, enough: u32, target: Pc },
    /// `if [a] < count goto switches[first + [a]]`
    Switch { a: Slot, first: u32, count: u32 },
    /// Ends the tick, and unless it answers running, makes the root position idle.
    Finish { status: Status },

    /// Calls an action, resuming it if `[position] == point`, and `[position] = point`. Success goes on, failure goes to `target`,
    /// and running goes to the point's `running`.
    /// `ends_tick` says that, if nothing is displaced, all that is left there is to answer running.
    Act { ends_tick: bool, position: Slot, site: u32, point: PointId, target: Pc },
    /// Starts an action, and halts it at once if it answers running.
    ActOnce { site: u32 },
    /// Calls an action's halt hook.
    HaltAction { site: u32 },
    /// Goes on if `now >= [deadline]`, and otherwise `[position] = point`, and it answers running as `Act` does.
    Wait { ends_tick: bool, position: Slot, deadline: Slot, point: PointId },

    /// `[position] = point`
    Mark { position: Slot, point: PointId },
    /// `[position] = point; [inner] = idle`
    Open { position: Slot, point: PointId, inner: Slot },
    /// `if [position] is a point, resume it`
    Resume { position: Slot },
    /// `if [position] in points, resume it; else halt it`
    Branch { position: Slot, points: Points },
    /// `if [position] in points, halt it`: its routine runs, and the position is idle unless that lingers.
    Halt { position: Slot, points: Points },
    /// Ends a halt routine. The way back is kept in the upper half of `[position]`, so there is no stack.
    Return { position: Slot },
    /// `[position] = point`, but for the way back. Whoever called the routine then finds its node still stopping.
    Linger { position: Slot, point: PointId },

    /// `if [position] is a point { displaced = it; [position] = idle }`, so that earlier children can be tried.
    Displace { position: Slot, is_preemptible: bool },
    /// `if displaced in points { [position] = displaced; resume it }`
    Rejoin { position: Slot, points: Points },
    /// `Displace`, then `Rejoin`. It writes nothing if the running child is the one to resume.
    Enter { position: Slot, points: Points, is_preemptible: bool },
    /// `if displaced in points, halt it`
    Dismiss { points: Points },
    /// `Halt`, then `Dismiss`: for a child that may or may not have been set aside.
    Abandon { position: Slot, points: Points },
    /// `if displaced is preemptible, halt it`
    Preempt,
    /// `if displaced is preemptible, and its branch has one of these cleanups, halt it`
    PreemptFor { cleanups: u32 },
    /// `[to] = whether the branch that [point] is in has one of these cleanups`
    HasCleanup { to: Slot, point: Slot, cleanups: u32 },

    /// Tells the observer.
    Note(Note),
}

/// Whether a comparison has the answer `when`. NaN keeps a comparison from having an opposite.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Test(u8);

/// The points of one node and all inside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Points {
    pub first: PointId,
    pub count: u32,
}

/// Nodes are indices into the plan that the code was compiled from, and terms into the compiler's list of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Note {
    Entered(u32),
    /// A call's parameters and locals, or the names of an `on` or a `for`, have their values.
    LocalsSet(u32),
    Answered(u32, Status),
    Halted(u32),
    Stopping(u32),
    /// It has succeeded, failed or been halted. Only the prover is told so.
    Ended(u32),
    HeldBack(u32),
    /// What the action of an [`Op::ActOnce`] has really answered. Its node goes on to succeed.
    ActedOnce(Status),
    /// A term of an expression has its value.
    Read(u32),
    Holds(u32, bool),
    /// It has no value.
    Lacks(u32),
    Inferred {
        table: u32,
        arguments: Slot,
        result: Option<Slot>,
    },
}

/// The upper half is the comparison's number. The lower has a bit for each way that two values can stand, which says
/// whether they then pass: unordered, greater, less and equal. So a test needs no branch.
impl Test {
    const ANSWERS: u8 = 0b1111;

    pub fn new(comparison: Comparison, when: bool) -> Test {
        let answers = Test::answers_of(comparison) ^ if when { 0 } else { Test::ANSWERS };
        Test((comparison as u8) << 4 | answers)
    }

    fn answers_of(comparison: Comparison) -> u8 {
        [0b1000, 0b0111, 0b0100, 0b1100, 0b0010, 0b1010][comparison as usize % 6]
    }

    pub fn comparison(self) -> Comparison {
        Comparison::ALL[usize::from(self.0 >> 4)]
    }

    pub fn when(self) -> bool {
        self.0 & Test::ANSWERS == Test::answers_of(self.comparison())
    }

    #[inline(always)]
    pub fn passes(self, a: Word, b: Word) -> bool {
        let (at_least, at_most) = if self.0 >= (Comparison::EqualFloat as u8) << 4 {
            (float(a) >= float(b), float(a) <= float(b))
        } else {
            (int(a) >= int(b), int(a) <= int(b))
        };
        self.0 >> (u8::from(at_least) + 2 * u8::from(at_most)) & 1 == 1
    }
}

impl Points {
    #[inline(always)]
    pub fn contains(self, point: PointId) -> bool {
        point.wrapping_sub(self.first) < self.count
    }

    /// `sorted` is in rising order.
    pub fn contains_any(self, sorted: &[PointId]) -> bool {
        sorted
            .get(sorted.partition_point(|&point| point < self.first))
            .is_some_and(|&point| self.contains(point))
    }

    /// Those of them that come before some in their midst.
    pub fn before(self, inner: Points) -> Points {
        Points { first: self.first, count: inner.first - self.first }
    }

    pub fn after(self, inner: Points) -> Points {
        Points { first: inner.end(), count: self.end() - inner.end() }
    }

    pub fn end(self) -> PointId {
        self.first + self.count
    }
}

impl Op {
    #[inline]
    pub fn target_mut(&mut self) -> Option<&mut Pc> {
        match self {
            Op::Jump { target }
            | Op::JumpIf { target, .. }
            | Op::JumpIfConstant { target, .. }
            | Op::JumpIfEqual { target, .. }
            | Op::JumpIfInput { target, .. }
            | Op::JumpIfAtMost { target, .. }
            | Op::JumpIfDisplaced { target, .. }
            | Op::JumpIfPreemptible { target, .. }
            | Op::JumpIfAt { target, .. }
            | Op::Count { target, .. }
            | Op::Read { target, .. }
            | Op::Infer { target, .. }
            | Op::InferHolding { target, .. }
            | Op::Act { target, .. } => Some(target),
            Op::Set { .. }
            | Op::Copy { .. }
            | Op::Unary { .. }
            | Op::Binary { .. }
            | Op::BinaryConstant { .. }
            | Op::Snap { .. }
            | Op::DrawBelow { .. }
            | Op::DrawBetween { .. }
            | Op::Shuffle { .. }
            | Op::Rank { .. }
            | Op::Next { .. }
            | Op::Element { .. }
            | Op::Formula { .. }
            | Op::Send { .. }
            | Op::Take { .. }
            | Op::AgeEvents { .. }
            | Op::Switch { .. }
            | Op::Finish { .. }
            | Op::ActOnce { .. }
            | Op::HaltAction { .. }
            | Op::Wait { .. }
            | Op::Mark { .. }
            | Op::Open { .. }
            | Op::Resume { .. }
            | Op::Branch { .. }
            | Op::Halt { .. }
            | Op::Return { .. }
            | Op::Displace { .. }
            | Op::Rejoin { .. }
            | Op::Enter { .. }
            | Op::Dismiss { .. }
            | Op::Abandon { .. }
            | Op::Preempt
            | Op::PreemptFor { .. }
            | Op::HasCleanup { .. }
            | Op::Linger { .. }
            | Op::Note(_) => None,
        }
    }

    #[inline]
    pub fn target(mut self) -> Option<Pc> {
        self.target_mut().copied()
    }

    /// Whether the next instruction can run after this one.
    pub fn goes_on(self) -> bool {
        !matches!(self, Op::Jump { .. } | Op::Finish { .. } | Op::Return { .. })
    }

    /// The conditional jump that is taken exactly when this one is not.
    #[expect(clippy::wildcard_enum_match_arm, reason = "one with no opposite is only left as it is")]
    #[inline]
    pub fn opposite(mut self) -> Option<Op> {
        match &mut self {
            Op::JumpIf { test, .. } | Op::JumpIfConstant { test, .. } => test.0 ^= Test::ANSWERS,
            Op::JumpIfEqual { when, .. }
            | Op::JumpIfInput { when, .. }
            | Op::JumpIfAtMost { when, .. }
            | Op::JumpIfPreemptible { when, .. }
            | Op::JumpIfAt { when, .. } => *when = !*when,
            _ => return None,
        }
        Some(self)
    }
}

#[test]
fn four_instructions_fit_a_cache_line() {
    assert_eq!(size_of::<Op>(), 16);
}

#[test]
fn a_test_agrees_with_its_comparison_at_every_edge() {
    for (comparison, a, b) in super::threshold::edge_cases() {
        for when in [false, true] {
            let test = Test::new(comparison, when);
            assert_eq!(test.passes(a, b), comparison.holds(a, b) == when, "{a} {comparison:?} {b}");
            assert_eq!((test.comparison(), test.when()), (comparison, when));
        }
    }
}

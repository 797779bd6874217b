//! One instruction.

use super::{Fork, Machine, Path};
use crate::base::Status;
use crate::base::arithmetic::{Comparison, Word};
use crate::base::fuzzy::Input;
use crate::runtime::{self, CLOCK, Flow, IDLE, Leaves, Note, Op, Pc, Slot, Test, Threshold};
use crate::tools::activity::Activity;
use crate::tools::prove::symbolic::{Ask, Key, Kind, Order, Set, Sort, Value, float_key};

impl Machine<'_> {
    /// False at the end of the tick, or of a probe.
    pub(super) fn instruction(&mut self, path: &mut Path) -> Result<bool, Fork> {
        let code = &self.model.code;
        let flow = self.flow(path, code.ops[path.pc as usize])?;
        path.is_retrying = false;
        path.pc = match flow {
            Flow::Next | Flow::JumpIf(false, _) => path.pc + 1,
            Flow::Jump(target) | Flow::JumpIf(true, target) => target,
            Flow::Resume(point) => code.points[point as usize].resume,
            Flow::Finish(_) => return Ok(false),
        };
        Ok(true)
    }

    #[deny(clippy::wildcard_enum_match_arm)]
    fn flow(&mut self, path: &mut Path, op: Op) -> Result<Flow, Fork> {
        let (to, value) = match op {
            Op::Set { to, value } => (to, Value::Known(value)),
            Op::Copy { to, from } => (to, path.state.get(from)),
            Op::Unary { operation, to, a } => {
                let a = self.plain(path, path.state.get(a));
                (to, self.terms.add(Kind::Unary(operation), &[a]))
            }
            Op::Binary { operation, to, a, b } => {
                (to, self.binary(path, operation, path.state.get(a), path.state.get(b))?)
            }
            Op::BinaryConstant { operation, to, a, value } => {
                (to, self.binary(path, operation, path.state.get(a), Value::Known(value))?)
            }
            Op::Read { to, site, .. } => (to, self.read(path, site)?),
            Op::Element { to, index, list } => {
                let list = &self.model.code.lists[list as usize];
                let index = self.index(path, path.state.get(index), list.len())?;
                (to, Value::Known(index.map_or(0, |index| list[index as usize])))
            }
            Op::Infer { to, table, arguments, target } => {
                return self.infer(path, table, arguments, None, to, target);
            }
            Op::InferHolding { to, table, arguments, position, target } => {
                let holds = runtime::point_in(&path.state.words, position) != IDLE;
                return self.infer(path, table, arguments, holds.then_some([to, arguments - 1]), to, target);
            }
            Op::Snap { .. } => unreachable!("no host of a proof has an `f32`"),

            Op::JumpIf { test, a, b, target } => {
                return self.jump_if(path, a, test, path.state.get(b), target);
            }
            Op::JumpIfConstant { test, a, value, target } => {
                return self.jump_if(path, a, test, Value::Known(value), target);
            }
            Op::JumpIfEqual { when, a, value, target } => {
                return self.jump_if(
                    path,
                    a,
                    Test::new(Comparison::Equal, when),
                    Value::Known(value),
                    target,
                );
            }
            Op::JumpIfAtMost { when, a, limit, target } => {
                let test = Test::new(Comparison::LessOrEqualInt, when);
                return self.jump_if(path, a, test, Value::Known(limit as Word), target);
            }
            Op::JumpIfInput { when, site, target } => {
                let (value, (sort, admitted)) =
                    (self.read(path, site)?, admitted(self.model.code.inputs[site as usize].threshold));
                return Ok(Flow::JumpIf(self.is_among(path, value, sort, &admitted)? == when, target));
            }
            Op::Switch { a, count, .. } => {
                let case = self.index(path, path.state.get(a), count as usize)?;
                return Ok(self.as_if(path, op, a, case.unwrap_or(Word::MAX)));
            }
            Op::Wait { deadline, .. } => {
                let is_early = self.decide(
                    path,
                    path.state.get(CLOCK),
                    Order::LESS,
                    path.state.get(deadline),
                    Sort::Int,
                )?;
                return Ok(self.as_if(path, op, deadline, if is_early { Key::MAX as Word } else { 0 }));
            }

            Op::DrawBelow { .. }
            | Op::DrawBetween { .. }
            | Op::Shuffle { .. }
            | Op::Rank { .. }
            | Op::Next { .. } => {
                return self.draw_or_order(path, op);
            }
            Op::Send { .. } | Op::Take { .. } => return self.send_or_take(path, op),
            Op::Act { site, .. } | Op::ActOnce { site } => return self.act(path, op, site),
            Op::HasCleanup { to, .. } => {
                path.state.put(to, Value::Known(0));
                return Ok(self.execute(path, op, Status::Success));
            }
            Op::Note(Note::Ended(node)) => {
                self.clear_ended(&mut path.state, node as usize);
                return Ok(Flow::Next);
            }
            // These touch only words that are never open.
            Op::Formula { .. }
            | Op::AgeEvents { .. }
            | Op::Jump { .. }
            | Op::JumpIfAt { .. }
            | Op::JumpIfDisplaced { .. }
            | Op::JumpIfPreemptible { .. }
            | Op::Count { .. }
            | Op::Finish { .. }
            | Op::HaltAction { .. }
            | Op::Mark { .. }
            | Op::Open { .. }
            | Op::Resume { .. }
            | Op::Branch { .. }
            | Op::Halt { .. }
            | Op::Return { .. }
            | Op::Linger { .. }
            | Op::Displace { .. }
            | Op::Rejoin { .. }
            | Op::Enter { .. }
            | Op::Dismiss { .. }
            | Op::Abandon { .. }
            | Op::Preempt
            | Op::PreemptFor { .. }
            | Op::Note(_) => return Ok(self.execute(path, op, Status::Success)),
        };
        path.state.put(to, value);
        Ok(Flow::Next)
    }

    /// The interpreter's own. An action gives this `answer`.
    pub(super) fn execute(&self, path: &mut Path, op: Op, answer: Status) -> Flow {
        let mut leaves = Told { machine: self, answer, activity: &mut path.state.activity };
        runtime::execute(
            &self.model.code,
            op,
            path.pc + 1,
            &mut path.state.words,
            &mut path.displaced,
            &mut leaves,
        )
    }

    /// The same, where one word stands in for a value that has the same effect.
    fn as_if(&self, path: &mut Path, op: Op, slot: Slot, word: Word) -> Flow {
        let own = std::mem::replace(&mut path.state.words[usize::from(slot)], word);
        let flow = self.execute(path, op, Status::Success);
        path.state.words[usize::from(slot)] = own;
        flow
    }

    fn jump_if(&mut self, path: &Path, a: Slot, test: Test, b: Value, target: Pc) -> Result<Flow, Fork> {
        if let Ok(queue) = self.model.code.queues.binary_search_by_key(&a, |queue| queue.slot) {
            self.look_into(path, queue)?;
        }
        let passes = match (path.state.get(a), b) {
            (Value::Known(a), Value::Known(b)) => test.passes(a, b),
            (a, b) => self.decide(path, a, Order::passing(test), b, Sort::of_test(test))?,
        };
        Ok(Flow::JumpIf(passes, target))
    }

    /// `holding` is where the held outcome and the margin are.
    fn infer(
        &mut self,
        path: &mut Path,
        table: u32,
        first: Slot,
        holding: Option<[Slot; 2]>,
        to: Slot,
        target: Pc,
    ) -> Result<Flow, Fork> {
        let (engine, mut operands) = (&self.model.code.engines[table as usize], Vec::new());
        for (input, slot) in engine.rule_base.inputs.iter().zip(first..) {
            operands.push(match input {
                Input::Choice(_) => Value::Known(self.member(path, path.state.get(slot))?),
                Input::Scale(_) | Input::Number => self.plain(path, path.state.get(slot)),
            });
        }
        if engine.may_lack_value() {
            let lacks = self.terms.add(Kind::Table(table, Ask::Lacks), &operands);
            if self.is_among(path, lacks, Sort::Int, &Set::point(1))? {
                return Ok(Flow::Jump(target));
            }
        }
        if let Some([held, margin]) = holding {
            operands.extend([
                Value::Known(self.member(path, path.state.get(held))?),
                self.plain(path, path.state.get(margin)),
            ]);
        }
        let ask = if holding.is_some() { Ask::Holding } else { Ask::Result };
        path.state.put(to, self.terms.add(Kind::Table(table, ask), &operands));
        Ok(Flow::Next)
    }
}

fn admitted(threshold: Threshold) -> (Sort, Set) {
    let floats = |order: Order, limit: f64| {
        (Sort::Float, (order | Order::EQUAL).admitted(Sort::Float, &Set::point(float_key(limit))))
    };
    match threshold {
        Threshold::Stretch { first, more } => match (first as Key, first.wrapping_add(more) as Key) {
            (first, last) if first <= last => (Sort::Int, Set::between(first, last)),
            (first, last) => (Sort::Int, Set::of([(first, Key::MAX), (Key::MIN, last)])),
        },
        Threshold::AtMost(limit) => floats(Order::LESS, limit),
        Threshold::AtLeast(limit) => floats(Order::GREATER, limit),
    }
}

/// A host whose one answer has been picked.
struct Told<'a> {
    machine: &'a Machine<'a>,
    answer: Status,
    activity: &'a mut Activity,
}

impl Leaves for Told<'_> {
    fn act(&mut self, site: usize, _: &mut [Word], resumes: bool) -> Status {
        if let Some(action) = self.machine.model.asked_about(site) {
            self.activity.note_call(action, site, !resumes, self.answer);
        }
        self.answer
    }

    fn halt(&mut self, site: usize, _: &mut [Word]) {
        if let Some(action) = self.machine.model.asked_about(site) {
            self.activity.note_halt(action, site);
        }
    }

    fn read(&self, _: usize, _: &mut [Word]) -> Option<Word> {
        unreachable!("the machine reads inputs itself")
    }

    fn note(&mut self, _: Note, _: &[Word]) {}
}

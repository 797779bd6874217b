//! Expressions: to a value, or straight to a jump.

use super::Emitter;
use crate::arithmetic::{Binary, Comparison, float};
use crate::compile::assembler::Label;
use crate::ir::{Expr, ExprKind, Id, Leaf, Place, Step, Table};
use crate::vm::{self, Bound, Note, Op, Operand, Site, Slot, Test};

impl Emitter<'_> {
    /// Where the value will be. It may take passing words, which the caller gives back.
    pub(super) fn value(&mut self, expr: &Expr) -> Operand {
        match expr.kind {
            ExprKind::Constant(value) => Operand::Constant(value),
            ExprKind::Now => Operand::Slot(vm::CLOCK),
            ExprKind::Read(Place::Local(local)) => self.locals[local],
            ExprKind::Read(place) => Operand::Slot(self.slot_of(place)),
            _ => {
                let slot = self.temporary(self.target.width(expr.ty));
                self.value_into(expr, slot);
                Operand::Slot(slot)
            }
        }
    }

    pub(super) fn value_in_slot(&mut self, expr: &Expr) -> Slot {
        let value = self.value(expr);
        self.in_slot(value)
    }

    /// `to` is written last, so the expression may read it.
    pub(super) fn value_into(&mut self, expr: &Expr, to: Slot) {
        let (free, width) = (self.free, self.target.width(expr.ty));
        match &expr.kind {
            ExprKind::Discard => self.store(Operand::Constant(0), to, width),
            ExprKind::Constant(_) | ExprKind::Now | ExprKind::Read(_) => {
                let value = self.value(expr);
                self.store(value, to, width);
            }
            ExprKind::Input(leaf) => {
                let sensor = self.target.leaves[leaf.index()].sensor;
                let op = sensor.map_or_else(
                    || Op::Read { to, site: self.input_site(*leaf, expr, to) },
                    |sensor| Op::Sense { to, sensor },
                );
                self.out.push(op);
            }
            ExprKind::Table(table) => {
                self.infer(*table, expr, to, |table, arguments| Op::Infer { to, table, arguments })
            }
            ExprKind::Bind(first) => {
                let body = self.bind(*first, expr);
                self.value_into(body, to);
            }
            ExprKind::Chain(steps) => self.chain(steps, &expr.operands, to),
            ExprKind::If => self.pick(expr, |emitter, value| emitter.value_into(value, to)),
            ExprKind::Compare(_) | ExprKind::Not | ExprKind::All | ExprKind::Any => {
                let [is_false, done] = [(); 2].map(|()| self.out.label());
                self.branch(expr, false, is_false);
                self.out.push(Op::Set { to, value: 1 });
                self.out.jump(done);
                self.out.bind(is_false);
                self.out.push(Op::Set { to, value: 0 });
                self.out.bind(done);
            }
            ExprKind::Let(_) | ExprKind::Error => unreachable!("a plan has no {:?}", expr.kind),
        }
        self.free = free;
    }

    /// Jumps to `target` if the condition is `when`, and otherwise goes on.
    pub(super) fn branch(&mut self, condition: &Expr, when: bool, target: Label) {
        let (free, operands) = (self.free, &condition.operands[..]);
        match &condition.kind {
            ExprKind::Not => self.branch(&operands[0], !when, target),
            // One operand settles it: a false one for `and`, a true one for `or`.
            kind @ (ExprKind::All | ExprKind::Any) => {
                let (settling, passed) = (matches!(kind, ExprKind::Any), self.out.label());
                for (index, operand) in operands.iter().enumerate() {
                    match when == settling || index + 1 == operands.len() {
                        true => self.branch(operand, when, target),
                        false => self.branch(operand, settling, passed),
                    }
                }
                self.out.bind(passed);
            }
            ExprKind::Compare(comparison)
                if let Some((sensor, bound)) = self.sensor_bound(*comparison, operands) =>
            {
                self.out.push(Op::JumpIfSensor { when, sensor, bound, target });
            }
            ExprKind::Compare(comparison) => {
                let (a, b) = (self.value(&operands[0]), self.value(&operands[1]));
                match self.target.width(operands[0].ty) {
                    1 => self.compare(*comparison, a, b, when, target),
                    width => {
                        self.branch_on_equal(a, b, width, when == (*comparison == Comparison::Equal), target)
                    }
                }
            }
            ExprKind::Input(leaf) => {
                let site = self.input_site(*leaf, condition, 0);
                self.out.push(Op::JumpIfInput { when, site, target });
            }
            ExprKind::Bind(first) => {
                let body = self.bind(*first, condition);
                self.branch(body, when, target);
            }
            ExprKind::If => self.pick(condition, |emitter, value| emitter.branch(value, when, target)),
            _ => {
                let value = self.value(condition);
                self.compare(Comparison::NotEqual, value, Operand::Constant(0), when, target);
            }
        }
        self.free = free;
    }

    /// If this compares a sensor with a constant, which one instruction can do.
    fn sensor_bound(&self, comparison: Comparison, sides: &[Expr]) -> Option<(u16, Bound)> {
        let fused = |comparison, input: &Expr, constant: &Expr| {
            let ExprKind::Input(leaf) = input.kind else { return None };
            self.target.leaves[leaf.index()]
                .sensor
                .zip(Bound::new(comparison, float(constant.as_constant()?)))
        };
        fused(comparison, &sides[0], &sides[1]).or_else(|| fused(comparison.mirrored(), &sides[1], &sides[0]))
    }

    pub(super) fn compare(
        &mut self,
        comparison: Comparison,
        a: Operand,
        b: Operand,
        when: bool,
        target: Label,
    ) {
        let test = Test::new(comparison, when);
        match (a, b) {
            (Operand::Slot(a), Operand::Slot(b)) => self.out.push(Op::JumpIf { test, a, b, target }),
            (Operand::Slot(a), Operand::Constant(value))
                if matches!(comparison, Comparison::Equal | Comparison::NotEqual) =>
            {
                self.out.push(Op::JumpIfEqual {
                    when: when == (comparison == Comparison::Equal),
                    a,
                    value,
                    target,
                });
            }
            (Operand::Slot(a), Operand::Constant(value)) => {
                self.out.push(Op::JumpIfConstant { test, a, value, target })
            }
            (Operand::Constant(_), Operand::Slot(_)) => {
                self.compare(comparison.mirrored(), b, a, when, target)
            }
            (Operand::Constant(a), Operand::Constant(b)) if test.passes(a, b) => self.out.jump(target),
            (Operand::Constant(_), Operand::Constant(_)) => {}
        }
    }

    /// Compares host values word by word.
    pub(super) fn branch_on_equal(
        &mut self,
        a: Operand,
        b: Operand,
        width: usize,
        when: bool,
        target: Label,
    ) {
        let passed = self.out.label();
        for index in 0..width {
            self.compare(
                Comparison::Equal,
                a.word(index),
                b.word(index),
                false,
                if when { passed } else { target },
            );
        }
        if when {
            self.out.jump(target);
        }
        self.out.bind(passed);
    }

    pub(super) fn binary(&mut self, operation: Binary, to: Slot, a: Slot, b: Operand) {
        self.out.push(match b {
            Operand::Slot(b) => Op::Binary { operation, to, a, b },
            Operand::Constant(value) => Op::BinaryConstant { operation, to, a, value },
        });
    }

    fn chain(&mut self, steps: &[Step], operands: &[Expr], to: Slot) {
        if steps.is_empty() {
            return self.value_into(&operands[0], to);
        }
        let free = self.free;
        let mut a = self.value_in_slot(&operands[0]);
        // The running result, unless the first operand already has a word that nothing else reads.
        let partial = if steps.len() == 1 || usize::from(a) >= free { a } else { self.temporary(1) };
        let (free, mut rest) = (self.free, operands[1..].iter());
        for (index, step) in steps.iter().enumerate() {
            let to = if index + 1 == steps.len() { to } else { partial };
            match *step {
                Step::Unary(operation) => self.out.push(Op::Unary { operation, to, a }),
                Step::Binary(operation) => {
                    let b = self.value(rest.next().expect("each binary step has an operand"));
                    self.binary(operation, to, a, b);
                }
            }
            (a, self.free) = (to, free);
        }
    }

    /// Emits `each` for every value of an `if`, behind its condition.
    fn pick(&mut self, expr: &Expr, mut each: impl FnMut(&mut Self, &Expr)) {
        let ((branches, otherwise), done) = (expr.branches(), self.out.label());
        for [condition, value] in branches {
            let next = self.out.label();
            self.branch(condition, false, next);
            each(self, value);
            self.out.jump(done);
            self.out.bind(next);
        }
        each(self, otherwise);
        self.out.bind(done);
    }

    /// Evaluates a `let`'s arguments, and gives its body.
    fn bind<'e>(&mut self, first: usize, expr: &'e Expr) -> &'e Expr {
        let (arguments, body) = expr.operands.split_at(expr.operands.len() - 1);
        for (local, argument) in (first..).zip(arguments) {
            self.locals[local] = self.value(argument);
        }
        &body[0]
    }

    /// Lines up a call's arguments, then emits the instruction that `op` makes of the table and their first word.
    pub(super) fn infer(
        &mut self,
        id: Id<Table>,
        call: &Expr,
        result: Slot,
        op: impl FnOnce(u32, Slot) -> Op,
    ) {
        let arguments = self.temporary(call.operands.len());
        call.operands.iter().zip(arguments..).for_each(|(argument, slot)| self.value_into(argument, slot));
        let engines = &mut self.out.code.engines;
        let table = *self.tables.entry(id).or_insert_with(|| {
            engines.push(self.program.engine(id).clone());
            engines.len() as u32 - 1
        });
        self.out.push(op(table, arguments));
        if self.is_traced {
            self.out.push(Op::Note(Note::Inferred { table: id.index() as u32, arguments, result }));
        }
    }

    fn input_site(&mut self, leaf: Id<Leaf>, call: &Expr, slot: Slot) -> u32 {
        let arguments = call.operands.iter().map(|argument| self.value(argument)).collect();
        self.out.code.inputs.push(Site { leaf: leaf.index(), arguments, slot });
        self.out.code.inputs.len() as u32 - 1
    }

    fn store(&mut self, value: Operand, to: Slot, width: usize) {
        for (index, to) in (0..width).zip(to..) {
            self.out.push(match value.word(index) {
                Operand::Constant(value) => Op::Set { to, value },
                Operand::Slot(from) => Op::Copy { to, from },
            });
        }
    }

    fn in_slot(&mut self, value: Operand) -> Slot {
        let Operand::Slot(slot) = value else {
            let slot = self.temporary(1);
            self.store(value, slot, 1);
            return slot;
        };
        slot
    }

    pub(super) fn slot_of(&self, place: Place) -> Slot {
        match place {
            Place::Global(id) => self.plan.globals[id.index()],
            Place::Local(local) => match self.locals[local] {
                Operand::Slot(slot) => slot,
                Operand::Constant(_) => unreachable!("only a parameter is folded, and none is written"),
            },
        }
    }

    /// Nesting is limited, so these always fit a `Slot`. Whether they fit an agent is checked afterwards.
    pub(super) fn temporary(&mut self, width: usize) -> Slot {
        self.free += width;
        self.words = self.words.max(self.free);
        (self.free - width) as Slot
    }
}

//! Expressions: to a value, or straight to a jump.

use super::Emitter;
use super::leaf::site_of;
use crate::base::arithmetic::{Binary, Comparison};
use crate::base::edges::Edges;
use crate::base::limits;
use crate::compile::assembler::Label;
use crate::front::ir::{Expr, ExprKind, Id, Leaf, Place, Step, Table, Type};
use crate::runtime::{self, Note, Op, Operand, Part, Site, Slot, Threshold};

impl Emitter<'_> {
    /// Where the value will be. It may take passing words, which the caller gives back.
    #[expect(clippy::wildcard_enum_match_arm, reason = "`work_out` has them all")]
    pub(super) fn value(&mut self, expr: &Expr) -> Operand {
        self.telling_value(expr, |emitter| match expr.kind {
            ExprKind::Constant(value) => Operand::Constant(value),
            ExprKind::Absent => Operand::Constant(0),
            ExprKind::Now => Operand::Slot(runtime::CLOCK),
            ExprKind::Read(Place::Local(local)) => emitter.read_local(local),
            ExprKind::Read(place) => Operand::Slot(emitter.slot_of(place)),
            _ => {
                let slot = emitter.temporary(emitter.target.width(expr.ty));
                emitter.work_out(expr, slot);
                Operand::Slot(slot)
            }
        })
    }

    pub(super) fn values(&mut self, exprs: &[Expr]) -> Vec<Operand> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    pub(super) fn value_in_slot(&mut self, expr: &Expr) -> Slot {
        let value = self.value(expr);
        self.in_slot(value)
    }

    /// `to` is written last, so the expression may read it.
    pub(super) fn value_into(&mut self, expr: &Expr, to: Slot) {
        self.telling_value(expr, |emitter| {
            emitter.work_out(expr, to);
            Operand::Slot(to)
        });
    }

    fn work_out(&mut self, expr: &Expr, to: Slot) {
        let (free, width) = (self.free, self.target.width(expr.ty));
        match &expr.kind {
            ExprKind::Discard | ExprKind::Absent => self.store(Operand::Constant(0), to, width),
            ExprKind::Constant(_) | ExprKind::Now | ExprKind::Read(_) => {
                let value = self.value(expr);
                self.store(value, to, width);
            }
            ExprKind::Input(leaf) if expr.ty != Type::Bool => self.read(*leaf, expr, to),
            ExprKind::Table(table) => self.as_formula(expr, |emitter| {
                emitter.infer(*table, expr, to, |table, arguments, target| Op::Infer {
                    to,
                    table,
                    arguments,
                    target,
                })
            }),
            ExprKind::Bind(first) => {
                let body = self.bind(*first, expr);
                self.value_into(body, to);
            }
            ExprKind::Count => {
                let list = self.open(&expr.operands[0]);
                self.count(&list, to);
            }
            ExprKind::Index => {
                let (list, index) = (self.open(&expr.operands[0]), self.value_in_slot(&expr.operands[1]));
                self.element(&list, index, to, expr.ty);
            }
            ExprKind::Best(element) => self.best(*element, expr, to),
            ExprKind::Chain(steps) => {
                self.as_formula(expr, |emitter| emitter.chain(steps, &expr.operands, to))
            }
            ExprKind::If => self.pick(expr, |emitter, value| emitter.value_into(value, to)),
            ExprKind::Input(leaf)
                if !self.may_refuse(*leaf, expr)
                    && !expr.operands.iter().any(|it| self.may_lack_value(it)) =>
            {
                self.read(*leaf, expr, to)
            }
            ExprKind::Input(_)
            | ExprKind::Waiting(_)
            | ExprKind::Compare(_)
            | ExprKind::Not
            | ExprKind::All
            | ExprKind::Any => {
                let [is_false, done] = [(); 2].map(|()| self.out.label());
                self.branch(expr, false, is_false);
                self.out.push(Op::Set { to, value: 1 });
                self.out.jump(done);
                self.out.bind(is_false);
                self.out.push(Op::Set { to, value: 0 });
                self.out.bind(done);
            }
            ExprKind::List => unreachable!("a list is no value"),
            ExprKind::Let(_) | ExprKind::Bound(_) | ExprKind::Error => {
                unreachable!("a plan has no {:?}", expr.kind)
            }
        }
        self.free = free;
    }

    fn read(&mut self, leaf: Id<Leaf>, call: &Expr, to: Slot) {
        let arguments = self.values(&call.operands);
        self.read_part(leaf, call, arguments, Part::Whole, to);
    }

    pub(super) fn read_part(
        &mut self,
        leaf: Id<Leaf>,
        call: &Expr,
        arguments: Vec<Operand>,
        part: Part,
        to: Slot,
    ) {
        let site = self.input_site(Site { part, ..site_of(leaf, &call.operands, arguments, to) });
        let next = self.out.label();
        self.out.push(Op::Read {
            to,
            site,
            target: if self.may_refuse(leaf, call) { self.missing } else { next },
        });
        self.out.bind(next);
    }

    /// Jumps to `target` if the condition is `when`, and otherwise goes on. With no value it is false.
    pub(super) fn branch(&mut self, condition: &Expr, when: bool, target: Label) {
        let (free, passed) = (self.free, self.out.label());
        self.telling_truth(condition, when, target, |emitter, target, lacks| {
            let missing = lacks.unwrap_or(if when { passed } else { target });
            emitter.or_else(missing, |it| it.test(condition, when, target, passed));
            emitter.out.bind(passed);
        });
        self.free = free;
    }

    /// `passed` is where it goes on.
    #[expect(clippy::wildcard_enum_match_arm, reason = "any value can be compared with false")]
    fn test(&mut self, condition: &Expr, when: bool, target: Label, passed: Label) {
        let operands = &condition.operands[..];
        match &condition.kind {
            ExprKind::Not => self.branch(&operands[0], !when, target),
            // One operand settles it: a false one for `and`, a true one for `or`.
            kind @ (ExprKind::All | ExprKind::Any) => {
                let settling = matches!(kind, ExprKind::Any);
                for (index, operand) in operands.iter().enumerate() {
                    if when == settling || index + 1 == operands.len() {
                        self.branch(operand, when, target);
                    } else {
                        self.branch(operand, settling, passed);
                    }
                }
            }
            ExprKind::Compare(comparison) => self.comparison(*comparison, operands, when, target),
            ExprKind::Input(leaf) => self.test_input(*leaf, operands, Threshold::TRUE, when, target),
            ExprKind::Waiting(event) => {
                self.compare(Comparison::NotEqual, self.waiting(*event), Operand::Constant(0), when, target)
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
    }

    /// With no value it fails the `threshold`.
    pub(super) fn test_input(
        &mut self,
        leaf: Id<Leaf>,
        written: &[Expr],
        threshold: Threshold,
        when: bool,
        target: Label,
    ) {
        let arguments = self.values(written);
        let site = self.input_site(Site { threshold, ..site_of(leaf, written, arguments, 0) });
        self.out.push(Op::JumpIfInput { when, site, target });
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
    pub(super) fn pick<'e>(&mut self, expr: &'e Expr, mut each: impl FnMut(&mut Self, &'e Expr)) {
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
    pub(super) fn bind<'e>(&mut self, first: usize, expr: &'e Expr) -> &'e Expr {
        let (arguments, body) = expr.operands.split_at(expr.operands.len() - 1);
        for (local, argument) in (first..).zip(arguments) {
            self.bind_argument(local, argument);
        }
        self.enter_let(expr, &body[0]);
        &body[0]
    }

    /// Lines up a call's arguments in the next passing words. Then emits the instruction that `op` makes of the
    /// table, their first word, and where to go with no value.
    pub(super) fn infer(
        &mut self,
        id: Id<Table>,
        call: &Expr,
        result: Slot,
        op: impl FnOnce(u32, Slot, Label) -> Op,
    ) {
        let (arguments, engine) = (self.temporary(call.operands.len()), self.program.engine(id));
        for ((argument, input), at) in call.operands.iter().zip(&engine.rule_base.inputs).zip(arguments..) {
            self.value_into(argument, at);
            if self.plan.may_be_f32(self.target, argument) {
                self.snap(at, Edges::of(input));
            }
        }
        let engines = &mut self.out.code.engines;
        let table = *self.tables.entry(id).or_insert_with(|| {
            engines.push(engine.clone());
            engines.len() as u32 - 1
        });
        let note = |result| Op::Note(Note::Inferred { table: id.index() as u32, arguments, result });
        let next = self.out.label();
        let missing = if engine.may_lack_value() {
            self.out.aside(self.is_traced().then_some(note(None)), Op::Jump { target: self.missing })
        } else {
            next
        };
        self.out.push(op(table, arguments, missing));
        self.out.bind(next);
        if self.is_traced() {
            self.out.push(note(Some(result)));
        }
    }

    fn snap(&mut self, at: Slot, edges: Edges) {
        if !edges.is_empty() {
            self.out.push(Op::Snap { at, edges: self.out.code.edges.len() as u32 });
            self.out.code.edges.push(edges);
        }
    }

    fn input_site(&mut self, site: Site) -> u32 {
        self.out.code.inputs.push(site);
        self.out.code.inputs.len() as u32 - 1
    }

    pub(super) fn store(&mut self, value: Operand, to: Slot, width: usize) {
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
        self.plan.slot_of(place).expect("only a parameter is folded, and none is written")
    }

    /// Whether they fit an agent is checked afterwards. Until then, those that do not only stay within a `Slot`.
    pub(super) fn temporary(&mut self, width: usize) -> Slot {
        self.free += width;
        self.words = self.words.max(self.free);
        (self.free - width).min(limits::STATE_BYTES / 8) as Slot
    }
}

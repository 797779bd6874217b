//! Expressions that may have no value. Code for one jumps to `Emitter::missing`, and writes nothing.

use super::Emitter;
use crate::compile::assembler::Label;
use crate::front::ir::{Expr, ExprKind, Id, Leaf, Place, Type};
use crate::runtime::{Op, Operand, Slot};

impl Emitter<'_> {
    /// It errs toward yes.
    pub(super) fn may_lack_value(&self, expr: &Expr) -> bool {
        let by_itself = match expr.kind {
            // These are false instead.
            ExprKind::Compare(_) | ExprKind::Not | ExprKind::All | ExprKind::Any => return false,
            ExprKind::Input(_) if expr.ty == Type::Bool => return false,
            ExprKind::Input(leaf) => self.may_refuse(leaf, expr),
            // An element that lacks one is passed over.
            ExprKind::Best(_) => return self.may_lack_value(&expr.operands[0]),
            ExprKind::Table(table) => self.program.engine(table).may_lack_value(),
            ExprKind::Read(Place::Local(local)) => self.presences.contains_key(&local),
            ExprKind::Constant(_)
            | ExprKind::Now
            | ExprKind::Read(Place::Global(_))
            | ExprKind::Discard
            | ExprKind::Absent
            | ExprKind::Bound(_)
            | ExprKind::Waiting(_)
            | ExprKind::List
            | ExprKind::Count
            | ExprKind::Index
            | ExprKind::Let(_)
            | ExprKind::Bind(_)
            | ExprKind::Chain(_)
            | ExprKind::If
            | ExprKind::Error => false,
        };
        by_itself || expr.operands.iter().any(|operand| self.may_lack_value(operand))
    }

    /// Whether an input may give no value, though its arguments all have one.
    pub(super) fn may_refuse(&self, input: Id<Leaf>, call: &Expr) -> bool {
        let traits = &self.target.leaves[input.index()];
        traits.may_give_no_value
            || traits
                .parameters
                .iter()
                .zip(&call.operands)
                .any(|(accepts, argument)| accepts.may_refuse(argument))
    }

    /// Whatever `emit` finds to have no value goes to `missing`.
    pub(super) fn or_else<T>(&mut self, missing: Label, emit: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.missing, missing);
        let result = emit(self);
        self.missing = outer;
        result
    }

    /// Only finds out that there is one.
    pub(super) fn require_value(&mut self, expr: &Expr) {
        if self.may_lack_value(expr) {
            let free = self.free;
            self.value(expr);
            self.free = free;
        }
    }

    pub(super) fn value_or(&mut self, expr: &Expr, stand_in: f64) -> Operand {
        if !self.may_lack_value(expr) {
            return self.value(expr);
        }
        let slot = self.temporary(1);
        self.value_or_into(expr, stand_in, slot);
        Operand::Slot(slot)
    }

    pub(super) fn value_or_into(&mut self, expr: &Expr, stand_in: f64, to: Slot) {
        let done = self.out.label();
        let missing = self.out.aside([Op::Set { to, value: stand_in.to_bits() }], Op::Jump { target: done });
        self.or_else(missing, |emitter| emitter.value_into(expr, to));
        self.out.bind(done);
    }

    /// A `let` may not need an argument, so one that has no value is only noted.
    pub(super) fn bind_argument(&mut self, local: usize, argument: &Expr) {
        if !self.may_lack_value(argument) {
            self.locals[local] = self.value(argument);
            return;
        }
        let (presence, done) = (self.temporary(1), self.out.label());
        self.out.push(Op::Set { to: presence, value: 0 });
        self.locals[local] = self.or_else(done, |emitter| emitter.value(argument));
        self.out.push(Op::Set { to: presence, value: 1 });
        self.out.bind(done);
        self.presences.insert(local, presence);
    }

    pub(super) fn read_local(&mut self, local: usize) -> Operand {
        if let Some(&a) = self.presences.get(&local) {
            self.out.push(Op::JumpIfEqual { when: true, a, value: 0, target: self.missing });
        }
        self.locals[local]
    }
}

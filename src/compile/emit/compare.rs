//! Comparisons, straight to a jump.

use super::Emitter;
use crate::base::arithmetic::{Binary, Comparison, Word, float, int, through_f32};
use crate::compile::assembler::Label;
use crate::front::ir::{Expr, ExprKind, Type};
use crate::runtime::{Op, Operand, Test, Threshold};

impl Emitter<'_> {
    /// Jumps to `target` if the comparison is `when`, and otherwise goes on.
    pub(super) fn comparison(&mut self, comparison: Comparison, sides: &[Expr], when: bool, target: Label) {
        let (left, right) = (&sides[0], &sides[1]);
        for (comparison, input, constant) in [(comparison, left, right), (comparison.mirrored(), right, left)]
        {
            // An observer is told the value, so it must be in a word.
            if !self.is_traced()
                && let ExprKind::Input(leaf) = input.kind
                && let Some(threshold) = self.threshold(comparison, input, constant)
            {
                // So that all code has the same words.
                self.temporary(1);
                return self.test_input(leaf, &input.operands, threshold, when, target);
            }
        }
        let (a, b) = (self.value(left), self.value(right));
        let (a, b) = self.meet(left, a, b);
        let (b, a) = self.meet(right, b, a);
        match self.target.width(left.ty) {
            1 => self.compare(comparison, a, b, when, target),
            width => self.branch_on_equal(a, b, width, when == (comparison == Comparison::Equal), target),
        }
    }

    /// If one instruction can read the input and compare it.
    fn threshold(&self, comparison: Comparison, input: &Expr, constant: &Expr) -> Option<Threshold> {
        // A condition with no value is false, and so is still compared.
        if input.ty == Type::Bool || self.target.width(input.ty) > 1 {
            return None;
        }
        let mut constant = constant.as_constant()?;
        if self.plan.may_be_f32(self.target, input) {
            constant = through_f32(float(constant)).to_bits();
        }
        Threshold::new(comparison, constant)
    }

    /// Makes the two equal if `side`, whose value is `own`, is what a host's `f32` makes of the other.
    fn meet(&mut self, side: &Expr, own: Operand, other: Operand) -> (Operand, Operand) {
        let Operand::Slot(slot) = own else { return (own, other) };
        if !self.plan.may_be_f32(self.target, side) {
            return (own, other);
        }
        if let Operand::Constant(constant) = other {
            let rounded = through_f32(float(constant)).to_bits();
            // An input is an `f32` for certain, so the work can be done now.
            if rounded == constant || matches!(side.kind, ExprKind::Input(_)) {
                return (own, Operand::Constant(rounded));
            }
        }
        let to = self.temporary(1);
        self.binary(Binary::Meet, to, slot, other);
        (Operand::Slot(to), other)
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
                self.out.push(match as_limit(comparison, value) {
                    Some((holds, limit)) => Op::JumpIfAtMost { when: when == holds, a, limit, target },
                    None => Op::JumpIfConstant { test, a, value, target },
                })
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
}

/// An ordering of integers as whether `x <= limit` holds.
#[expect(clippy::wildcard_enum_match_arm, reason = "any other takes the general instruction")]
fn as_limit(comparison: Comparison, constant: Word) -> Option<(bool, i64)> {
    match comparison {
        Comparison::LessInt => Some((true, int(constant).checked_sub(1)?)),
        Comparison::LessOrEqualInt => Some((true, int(constant))),
        Comparison::GreaterInt => Some((false, int(constant))),
        Comparison::GreaterOrEqualInt => Some((false, int(constant).checked_sub(1)?)),
        _ => None,
    }
}

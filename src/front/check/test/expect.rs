//! `expect` steps.

use super::probe;
use crate::base::arithmetic::{Binary, Comparison, Unary};
use crate::base::diagnostic::{Code, Finding};
use crate::front::check::Checker;
use crate::front::ir::{Expr, ExprKind, Step, Test, TestStepKind, Type};
use crate::front::syntax::ast::{self, Operator};

impl Checker<'_> {
    pub(super) fn expectation(
        &mut self,
        syntax: &ast::Expr,
        tolerance: Option<&ast::Expr>,
        test: &mut Test,
    ) -> TestStepKind {
        let (mut claim, is_equality) = self.asking(Some(test), |checker| match &syntax.kind {
            ast::ExprKind::Chain(left, rest)
                if (Operator::Equal as u8..=Operator::GreaterOrEqual as u8).contains(&(rest[0].0 as u8)) =>
            {
                (checker.compare(rest[0].0, left, &rest[0].1, syntax.span), rest[0].0 == Operator::Equal)
            }
            _ => (checker.expect(syntax, Type::Bool), false),
        });
        let sides = match (&claim.kind, &claim.operands[..]) {
            (ExprKind::Compare(_), [left, right]) => {
                Some([probe(test, left.clone()), probe(test, right.clone())])
            }
            _ => None,
        };
        if let Some(tolerance) = tolerance {
            claim = self.within(claim, is_equality, tolerance);
        }
        TestStepKind::Expect { claim: probe(test, claim), sides, is_equality }
    }

    /// `a == b or abs(a - b) <= tolerance`, so that equal infinities pass.
    fn within(&mut self, equality: Expr, is_equality: bool, tolerance: &ast::Expr) -> Expr {
        let span = equality.span;
        let (ty, steps, at_most) = match equality.operands.first().map_or(equality.ty, |side| side.ty) {
            Type::Error => return equality,
            Type::Duration if is_equality => (
                Type::Duration,
                [Step::Binary(Binary::SubtractInt), Step::Unary(Unary::AbsInt)],
                Comparison::LessOrEqualInt,
            ),
            Type::Int | Type::Float if is_equality => (
                Type::Float,
                [Step::Binary(Binary::SubtractFloat), Step::Unary(Unary::AbsFloat)],
                Comparison::LessOrEqualFloat,
            ),
            _ => {
                let finding = Finding::new(
                    Code::Type,
                    tolerance.span,
                    "`within` needs an `==` of numbers or durations before it",
                );
                return self.fail(finding.help("write it as `expect a == b within 0.01`"));
            }
        };
        let sides = equality.operands.iter().filter_map(|side| self.convert(side.clone(), ty).ok()).collect();
        let operands =
            vec![self.node_of(ExprKind::Chain(steps.into()), sides, ty, span), self.expect(tolerance, ty)];
        let is_near = self.node_of(ExprKind::Compare(at_most), operands, Type::Bool, span);
        self.node_of(ExprKind::Any, vec![equality, is_near], Type::Bool, span)
    }
}

//! Chooses the operation that an operator means for its operands' types.

use crate::base::arithmetic::{Binary, Comparison, Unary};
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::front::check::{Checker, error};
use crate::front::ir::{Expr, ExprKind, Step, Type};
use crate::front::syntax::ast::{self, Operator};

impl Checker<'_> {
    pub(super) fn chain(&mut self, first: &ast::Expr, rest: &[(Operator, ast::Expr)], span: Span) -> Expr {
        match rest[0] {
            (operator @ (Operator::And | Operator::Or), _) => {
                let written = [first].into_iter().chain(rest.iter().map(|(_, operand)| operand));
                let operands = written.map(|operand| self.expect(operand, Type::Bool)).collect();
                self.node_of(
                    if operator == Operator::And { ExprKind::All } else { ExprKind::Any },
                    operands,
                    Type::Bool,
                    span,
                )
            }
            (operator, ref second) if comparison(operator, Type::Int).is_some() => {
                self.compare(operator, first, second, span).folded()
            }
            _ => {
                let first = self.infer(first, Some(Type::Float));
                let rest = rest
                    .iter()
                    .map(|(operator, operand)| (*operator, self.infer(operand, Some(Type::Float))))
                    .collect();
                self.arithmetic(first, rest, span)
            }
        }
    }

    /// Not folded, so that a test can show both sides.
    pub(in crate::front::check) fn compare(
        &mut self,
        operator: Operator,
        left: &ast::Expr,
        right: &ast::Expr,
        span: Span,
    ) -> Expr {
        let is_equality = matches!(operator, Operator::Equal | Operator::NotEqual);
        let (operands, ty) = self.alike(&[left, right], (!is_equality).then_some(Type::Float));
        if ty.is_list() {
            let finding =
                Finding::new(Code::Type, span, format!("`{}` cannot compare lists", operator.symbol()));
            return self
                .fail(finding.help("compare their elements, or their lengths, as in `count(covers) == 0`"));
        }
        if !is_equality && !matches!(ty, Type::Int | Type::Float | Type::Duration | Type::Error) {
            let message = format!("`{}` cannot compare {}", operator.symbol(), self.program.a_type(ty));
            return self.fail(
                Finding::new(Code::Type, span, message)
                    .help("only numbers and durations have an order; use `==` or `!=`"),
            );
        }
        let kind = comparison(operator, ty).map_or(ExprKind::Error, ExprKind::Compare);
        Expr { kind, operands, ty: Type::Bool, span, level: self.frame.level, meaning: None }
    }

    pub(in crate::front::check) fn arithmetic(
        &mut self,
        first: Expr,
        rest: Vec<(Operator, Expr)>,
        span: Span,
    ) -> Expr {
        let (mut ty, mut left) = (first.ty, first.span);
        let (mut steps, mut operands) = (Vec::new(), vec![first]);
        for (operator, mut right) in rest {
            if ty == Type::Error || right.ty == Type::Error {
                return error(span);
            }
            let Some((binary, result)) = operation(operator, ty, right.ty) else {
                return self.fail(self.no_operation(operator, (ty, left), &right));
            };
            if result == Type::Float && ty != Type::Float {
                steps.push(Step::Unary(Unary::IntToFloat));
            }
            if result == Type::Float && right.ty != Type::Float {
                right = self.apply(Unary::IntToFloat, right, Type::Float);
            }
            (ty, left) = (result, left.to(right.span));
            steps.push(Step::Binary(binary));
            operands.push(right);
        }
        self.node_of(ExprKind::Chain(steps), operands, ty, span)
    }

    fn no_operation(&self, operator: Operator, (left, left_span): (Type, Span), right: &Expr) -> Finding {
        let is_number = |ty| matches!(ty, Type::Int | Type::Float);
        if matches!(operator, Operator::Add | Operator::Subtract) {
            if left == Type::Duration && is_number(right.ty) {
                return self.mismatch(right, Type::Duration);
            } else if is_number(left) && right.ty == Type::Duration {
                return self.mismatch(&Expr { ty: left, ..error(left_span) }, Type::Duration);
            }
        }
        let (a, b) = (self.program.a_type(left), self.program.a_type(right.ty));
        let help = match left == Type::Duration || right.ty == Type::Duration {
            true => {
                "durations add and subtract, and multiply or divide by a number; `… / 1s` gives a number of seconds"
            }
            false => "arithmetic needs numbers or durations",
        };
        let message = format!("`{}` cannot combine {a} with {b}", operator.symbol());
        Finding::new(Code::Type, left_span.to(right.span), message).help(help)
    }

    pub(super) fn negation(&mut self, inner: &ast::Expr, span: Span) -> Expr {
        let inner = self.nested(|checker| checker.infer(inner, Some(Type::Float)));
        let (operation, ty) = match inner.ty {
            ty @ (Type::Int | Type::Duration) => (Unary::NegateInt, ty),
            Type::Float => (Unary::NegateFloat, Type::Float),
            Type::Error => return error(span),
            other => {
                let finding = Finding::new(
                    Code::Type,
                    span,
                    format!("`-` cannot negate {}", self.program.a_type(other)),
                );
                return self.fail(
                    finding.help("it needs a number or a duration; the opposite of a condition is `not …`"),
                );
            }
        };
        Expr { span, ..self.apply(operation, inner, ty) }
    }
}

/// Where the result is a `float`, both operands become one first.
fn operation(operator: Operator, left: Type, right: Type) -> Option<(Binary, Type)> {
    use Type::{Duration, Float, Int};
    Some(match (operator, left, right) {
        (Operator::Add, Int, Int) | (Operator::Add, Duration, Duration) => (Binary::AddInt, left),
        (Operator::Subtract, Int, Int) | (Operator::Subtract, Duration, Duration) => {
            (Binary::SubtractInt, left)
        }
        (Operator::Multiply, Int, Int) => (Binary::MultiplyInt, Int),
        (Operator::Remainder, Int, Int) => (Binary::RemainderInt, Int),
        (Operator::Add, Int | Float, Int | Float) => (Binary::AddFloat, Float),
        (Operator::Subtract, Int | Float, Int | Float) => (Binary::SubtractFloat, Float),
        (Operator::Multiply, Int | Float, Int | Float) => (Binary::MultiplyFloat, Float),
        (Operator::Remainder, Int | Float, Int | Float) => (Binary::RemainderFloat, Float),
        (Operator::Divide, Int | Float, Int | Float) | (Operator::Divide, Duration, Duration) => {
            (Binary::DivideFloat, Float)
        }
        (Operator::Multiply, Duration, Int) | (Operator::Multiply, Int, Duration) => {
            (Binary::MultiplyInt, Duration)
        }
        (Operator::Multiply, Duration, Float) => (Binary::DurationTimesFloat, Duration),
        (Operator::Multiply, Float, Duration) => (Binary::FloatTimesDuration, Duration),
        (Operator::Divide, Duration, Int) => (Binary::DurationOverInt, Duration),
        (Operator::Divide, Duration, Float) => (Binary::DurationOverFloat, Duration),
        _ => return None,
    })
}

fn comparison(operator: Operator, ty: Type) -> Option<Comparison> {
    let (of_floats, of_others) = match operator {
        Operator::Equal => (Comparison::EqualFloat, Comparison::Equal),
        Operator::NotEqual => (Comparison::NotEqualFloat, Comparison::NotEqual),
        Operator::Less => (Comparison::LessFloat, Comparison::LessInt),
        Operator::LessOrEqual => (Comparison::LessOrEqualFloat, Comparison::LessOrEqualInt),
        Operator::Greater => (Comparison::GreaterFloat, Comparison::GreaterInt),
        Operator::GreaterOrEqual => (Comparison::GreaterOrEqualFloat, Comparison::GreaterOrEqualInt),
        _ => return None,
    };
    Some(if ty == Type::Float { of_floats } else { of_others })
}

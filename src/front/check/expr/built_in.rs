//! The functions that every file has, unless it declares the name.

use crate::base::arithmetic::{Binary, Unary};
use crate::base::source::Span;
use crate::front::check::{Checker, error};
use crate::front::ir::{Expr, ExprKind, Local, Named, Step, Type};
use crate::front::syntax::ast::{self, Reference};

/// Each with its parameters.
pub const BUILT_IN_VALUES: [(&str, &[&str]); 8] = [
    ("abs", &["x"]),
    ("min", &["a", "b"]),
    ("max", &["a", "b"]),
    ("clamp", &["x", "lo", "hi"]),
    ("sqrt", &["x"]),
    ("floor", &["x"]),
    ("round", &["x"]),
    ("now", &[]),
];

impl Checker<'_> {
    pub(super) fn built_in(&mut self, call: &Reference, span: Span) -> Option<Expr> {
        let &(name, parameters) = BUILT_IN_VALUES.iter().find(|(name, _)| *name == call.name.text)?;
        let parameter = |&text: &&str| Local {
            name: Named { text: text.into(), span },
            ty: Type::Float,
            ..Local::default()
        };
        let parameters: Vec<Local> = parameters.iter().map(parameter).collect();
        let Some(written) =
            self.pair_up(call, &parameters, None).into_iter().collect::<Option<Vec<&ast::Expr>>>()
        else {
            return Some(error(span));
        };
        if written.is_empty() {
            return Some(self.node_of(ExprKind::Now, Vec::new(), Type::Duration, span));
        }
        let (operands, ty) = self.nested(|checker| checker.alike(&written, Some(Type::Float)));
        let is_float = ty == Type::Float;
        let pick = |of_floats, of_others| Step::Binary(if is_float { of_floats } else { of_others });
        let (min, max) = (pick(Binary::MinFloat, Binary::MinInt), pick(Binary::MaxFloat, Binary::MaxInt));
        let (steps, result) = match (name, ty) {
            (_, Type::Error) => return Some(error(span)),
            ("abs", Type::Float) => (vec![Step::Unary(Unary::AbsFloat)], ty),
            ("abs", Type::Int | Type::Duration) => (vec![Step::Unary(Unary::AbsInt)], ty),
            ("min", Type::Int | Type::Float | Type::Duration) => (vec![min], ty),
            ("max", Type::Int | Type::Float | Type::Duration) => (vec![max], ty),
            ("clamp", Type::Int | Type::Float | Type::Duration) => (vec![max, min], ty),
            ("sqrt", Type::Int) => {
                (vec![Step::Unary(Unary::IntToFloat), Step::Unary(Unary::Sqrt)], Type::Float)
            }
            ("sqrt", Type::Float) => (vec![Step::Unary(Unary::Sqrt)], ty),
            ("floor", Type::Float) => (vec![Step::Unary(Unary::Floor)], Type::Int),
            ("round", Type::Float) => (vec![Step::Unary(Unary::Round)], Type::Int),
            ("floor" | "round", Type::Int) => (Vec::new(), ty),
            _ => return Some(self.fail(self.mismatch(&operands[0], Type::Float))),
        };
        Some(self.node_of(ExprKind::Chain(steps), operands, result, span))
    }
}

//! Types expressions.

mod built_in;
mod list;
mod literal;
mod name;
mod operator;
mod question;
mod table;

pub use built_in::BUILT_IN_VALUES;
#[cfg(feature = "tune")]
pub use literal::UNITS;
pub use question::Askable;
pub use table::Question;

use super::{Checker, error};
use crate::base::arithmetic::Unary;
use crate::base::diagnostic::{Code, Finding};
use crate::base::words::excerpt;
use crate::front::ir::{Element, Expr, ExprKind, Local, Step, Type};
use crate::front::syntax::ast;

impl Checker<'_> {
    /// An expression that must have this type.
    pub(super) fn expect(&mut self, syntax: &ast::Expr, ty: Type) -> Expr {
        let expr = self.infer(syntax, Some(ty));
        self.convert(expr, ty).unwrap_or_else(|finding| self.fail(finding))
    }

    /// As `expect`, pointing at the parameter too if it is in the source.
    pub(super) fn expect_for(&mut self, syntax: &ast::Expr, parameter: &Local, is_declared: bool) -> Expr {
        let expr = self.infer(syntax, Some(parameter.ty));
        self.convert(expr, parameter.ty).unwrap_or_else(|finding| {
            let label = format!("this parameter is {}", self.program.a_type(parameter.ty));
            self.fail(if is_declared { finding.also(parameter.name.span, label) } else { finding })
        })
    }

    /// `expected` only settles what a bare member or `none` means.
    pub(super) fn infer(&mut self, syntax: &ast::Expr, expected: Option<Type>) -> Expr {
        let span = syntax.span;
        match &syntax.kind {
            ast::ExprKind::Number => self.number(span, false),
            ast::ExprKind::Bool(value) => self.literal(u64::from(*value), Type::Bool, span),
            ast::ExprKind::String(text) => {
                let index = self.intern(text);
                self.literal(index, Type::String, span)
            }
            ast::ExprKind::None => self.none(span, expected),
            ast::ExprKind::Reference(reference) => self.reference(reference, span, expected),
            ast::ExprKind::Member(names) => self.qualified_member(&names[0], &names[1]),
            ast::ExprKind::Pick(pick) => self.pick(&pick.0, &pick.1, span),
            ast::ExprKind::Hedged(_) => self.fail(
                Finding::new(Code::Type, span, "only the term of a scale result can have hedges")
                    .help("to weaken this rule, give it a `weight`, or put the hedge in its condition"),
            ),
            ast::ExprKind::Parens(inner) => {
                Expr { span, ..self.nested(|checker| checker.infer(inner, expected)) }
            }
            ast::ExprKind::Not(inner) => {
                let inner = self.nested(|checker| checker.expect(inner, Type::Bool));
                self.node_of(ExprKind::Not, vec![inner], Type::Bool, span)
            }
            ast::ExprKind::Negate(inner) if matches!(inner.kind, ast::ExprKind::Number) => {
                Expr { span, ..self.number(inner.span, true) }
            }
            ast::ExprKind::Negate(inner) => self.negation(inner, span),
            ast::ExprKind::Chain(first, rest) => self.chain(first, rest, span),
            ast::ExprKind::If(branches, otherwise) => {
                let (operands, ty) =
                    self.nested(|checker| checker.if_operands(branches, otherwise, expected));
                self.node_of(ExprKind::If, operands, ty, span)
            }
            ast::ExprKind::List(elements) => self.list_literal(elements, span, expected),
            ast::ExprKind::Index(parts) => self.element(parts, span, expected),
            ast::ExprKind::Best(best) => self.best(best, span, expected),
            ast::ExprKind::Wildcard | ast::ExprKind::Block(_) if expected == Some(Type::Error) => error(span),
            ast::ExprKind::Wildcard => self.fail(
                Finding::new(Code::Type, span, "`_` is not a value")
                    .help("it can only stand for an `out` argument"),
            ),
            ast::ExprKind::Block(_) => self.fail(
                Finding::new(Code::Type, span, "a block is not a value")
                    .help("only a `tree` parameter takes one; to pass a value, write it without braces"),
            ),
        }
    }

    fn nested<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        self.frame.level += 1;
        let result = check(self);
        self.frame.level -= 1;
        result
    }

    fn literal(&self, value: u64, ty: Type, span: crate::base::source::Span) -> Expr {
        self.node_of(ExprKind::Constant(value), Vec::new(), ty, span)
    }

    fn if_operands(
        &mut self,
        branches: &[(ast::Expr, ast::Expr)],
        otherwise: &ast::Expr,
        expected: Option<Type>,
    ) -> (Vec<Expr>, Type) {
        let written: Vec<&ast::Expr> = branches.iter().map(|(_, value)| value).chain([otherwise]).collect();
        let (values, ty) = self.alike(&written, expected);
        let mut values = values.into_iter();
        let mut operands = Vec::new();
        for (condition, _) in branches {
            operands.push(self.expect(condition, Type::Bool));
            operands.extend(values.next());
        }
        operands.extend(values);
        (operands, ty)
    }

    /// Expressions that must share a type. The one surest of its own type is expected of the others.
    fn alike(&mut self, written: &[&ast::Expr], expected: Option<Type>) -> (Vec<Expr>, Type) {
        let leader =
            (0..written.len()).rev().max_by_key(|&index| self.certainty(written[index])).unwrap_or(0);
        let leading = self.infer(written[leader], expected);
        let (mut ty, leader_span, mut leading) = (leading.ty, leading.span, Some(leading));
        let hint = Some(ty);
        let infer = |(index, syntax): (usize, &&ast::Expr)| {
            leading.take_if(|_| index == leader).unwrap_or_else(|| self.infer(syntax, hint))
        };
        let exprs: Vec<Expr> = written.iter().enumerate().map(infer).collect();
        for expr in &exprs {
            // A bare number beside a duration is the one that lacks its unit.
            let lacks_unit =
                expr.ty == Type::Duration && matches!(written[leader].kind, ast::ExprKind::Number);
            if ty == Type::Int && expr.ty == Type::Float
                || ty == Type::List(Element::Int) && expr.ty == Type::List(Element::Float)
                || matches!(ty, Type::Int | Type::Float) && lacks_unit
                || expr.ty == Type::Error
            {
                ty = expr.ty;
            }
        }
        let mut result = ty;
        let convert = |expr: Expr| {
            let is_leader = expr.span == leader_span;
            self.convert(expr, ty).unwrap_or_else(|finding| {
                result = Type::Error;
                let label = format!("it must be like this, which is {}", self.program.a_type(ty));
                self.fail(if is_leader { finding } else { finding.also(leader_span, label) })
            })
        };
        (exprs.into_iter().map(convert).collect(), result)
    }

    /// Widens an `int`, the only conversion there is.
    pub(super) fn convert(&mut self, expr: Expr, ty: Type) -> Result<Expr, Finding> {
        match (expr.ty, ty) {
            (found, wanted) if found == wanted => Ok(expr),
            (Type::Error, _) | (_, Type::Error) => Ok(error(expr.span)),
            (Type::Int, Type::Float) => Ok(self.apply(Unary::IntToFloat, expr, Type::Float)),
            (Type::List(_), Type::List(_)) => self.convert_list(expr, ty),
            _ => Err(self.mismatch(&expr, ty)),
        }
    }

    fn apply(&self, operation: Unary, operand: Expr, ty: Type) -> Expr {
        let span = operand.span;
        self.node_of(ExprKind::Chain(vec![Step::Unary(operation)]), vec![operand], ty, span)
    }

    fn mismatch(&self, expr: &Expr, ty: Type) -> Finding {
        let (wanted, found, text) =
            (self.program.a_type(ty), self.program.a_type(expr.ty), excerpt(self.text(expr.span)));
        let finding =
            Finding::new(Code::Type, expr.span, format!("expected {wanted}, but `{text}` is {found}"));
        let is_literal = text.parse::<f64>().is_ok();
        match (expr.ty, ty) {
            (Type::Int | Type::Float, Type::Duration) if is_literal => {
                finding.help(format!("add a unit: `{text}s`, `{text}ms` or `{text}min`")).replace_with(&format!("{text}s"))
            }
            (Type::Int | Type::Float, Type::Duration) => finding.help("multiply it by a unit: `… * 1s`"),
            (Type::Duration, Type::Int | Type::Float) => finding.help("for a number of seconds, divide it: `… / 1s`"),
            (Type::Float, Type::Int) => finding.help("make it whole with `round(…)` or `floor(…)`; a variable that starts as `0.0` holds fractions"),
            (Type::List(_), Type::Bool) => finding.help(format!("to test whether it has any, write `count({text}) > 0`")),
            (list, _) if list.element() == Some(ty) => {
                finding.help(format!("take one element, as in `{text}[0]`, or go through them with `for` or `best`"))
            }
            (_, list) if list.element() == Some(expr.ty) => {
                finding.help("for a list of one, put it in brackets").replace_with(&format!("[{}]", self.text(expr.span)))
            }
            (Type::Int, Type::Bool) if is_literal => finding.help("write `true` or `false`"),
            (Type::Int | Type::Float, Type::Bool) => finding.help(format!("compare it with something, as in `{text} > 0`")),
            (Type::Host(_), Type::Bool) => finding.help(format!("to test whether there is one, write `{text} != none`")),
            (Type::Enum(id), Type::Bool) => {
                finding.help(format!("compare it with a member, as in `… == {}`", self.program.enums[id].members[0]))
            }
            (Type::Bool, Type::Int | Type::Float) => finding.help("for a number, write `if … then 1 else 0`"),
            (Type::Bool, Type::Duration) => finding.help("to wait for a condition, write `wait until …`"),
            (_, Type::Enum(id)) => finding.help(format!("write {}, without quotes", crate::base::words::one_of(&self.program.enums[id].members))),
            _ => finding.help(format!("give {wanted} here; only an `int` converts by itself, to a `float`")),
        }
    }
}

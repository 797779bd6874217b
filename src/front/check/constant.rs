//! Values that must be known before the program runs.

use super::{Checker, error};
use crate::base::arithmetic::{Word, float};
use crate::base::diagnostic::{Code, Finding};
use crate::base::limits;
use crate::base::words::excerpt;
use crate::front::ir::{Expr, ExprKind, Place, Type};
use crate::front::syntax::ast;

/// Constants can call tables and named expressions, which may each be as large as a tree.
const CONSTANT_WORK: u64 = 20 * limits::EXPANDED_SIZE;

impl Checker<'_> {
    /// `place` is what needs it: "a parameter's default". Nothing after a mistake.
    pub(super) fn constant(&mut self, syntax: &ast::Expr, ty: Type, place: &str) -> Option<Word> {
        let expr = self.expect(syntax, ty);
        self.evaluate(expr, place).as_constant().filter(|_| ty != Type::Error)
    }

    /// A constant that sums and differences cannot make infinite.
    pub(super) fn finite(&mut self, expr: Expr, place: &str) -> Option<f64> {
        let span = expr.span;
        let value = float(self.evaluate(expr, place).as_constant()?);
        if value.abs() <= 1e300 {
            return Some(value);
        }
        self.report(Finding::new(
            Code::InvalidValue,
            span,
            format!("{place} must be a number from -1e300 to 1e300"),
        ));
        None
    }

    /// A constant or an error.
    pub(super) fn evaluate(&mut self, expr: Expr, place: &str) -> Expr {
        let Some(measure) = self.measure_alone(&expr) else { return error(expr.span) };
        if expr.as_constant().is_some() {
            return expr;
        }
        if let Some(part) = self.changing_part(&expr) {
            let label = format!("`{}` is only known while the program runs", excerpt(self.text(part.span)));
            let finding = Finding::new(Code::InvalidValue, part.span, format!("{place} must be a constant"))
                .label(label);
            return self.fail(finding.help(match place {
                "a `const`" => "to name a value that changes, write `let` instead of `const`",
                _ => "use only literals and `const` names here",
            }));
        }
        if measure.has_errors || !self.missing.is_empty() {
            return error(expr.span);
        }
        let value = if expr.ty.is_list() {
            self.list_value(&expr, measure.size, place)
        } else {
            self.plain_value(&expr, measure.size, place)
        };
        match value {
            Some(value) => Expr { level: measure.depth, ..Expr::constant(value, expr.ty, expr.span) },
            None => error(expr.span),
        }
    }

    /// The first that keeps it from being a constant.
    pub(super) fn changing_part<'e>(&self, expr: &'e Expr) -> Option<&'e Expr> {
        let is_local = |part: &Expr| matches!(part.kind, ExprKind::Read(Place::Local(_)));
        expr.find(&|part| is_local(part) || self.is_bound_outside(part) || self.measures.varies(part))
    }

    fn plain_value(&mut self, expr: &Expr, size: u64, place: &str) -> Option<Word> {
        if self.constant_work > CONSTANT_WORK {
            return None;
        }
        self.constant_work += size;
        if self.constant_work > CONSTANT_WORK {
            let finding =
                Finding::new(Code::Limit, expr.span, "the program's constants take too long to work out");
            self.report(finding.help("write some of them as numbers"));
            return None;
        }
        let value = self.program.formula(expr, 0).evaluate(&[]);
        if value.is_none() {
            let finding = Finding::new(Code::InvalidValue, expr.span, format!("{place} has no value"))
                .label("a table is given NaN here, so none of its rules fires");
            self.report(finding.help("give the table a number, or an `else`"));
        }
        value
    }

    fn list_value(&mut self, list: &Expr, size: u64, place: &str) -> Option<Word> {
        let elements: Option<Vec<Word>> = if let ExprKind::List = list.kind {
            let share = size.div_ceil(list.operands.len() as u64);
            list.operands.iter().map(|element| self.plain_value(element, share, place)).collect()
        } else {
            let ask = |kind, index: Option<Word>| {
                let index = index.map(|index| Expr::constant(index, Type::Int, list.span));
                Expr { kind, operands: [list.clone()].into_iter().chain(index).collect(), ..error(list.span) }
            };
            let length = self.plain_value(&ask(ExprKind::Count, None), size, place)?;
            (0..length)
                .map(|index| self.plain_value(&ask(ExprKind::Index, Some(index)), size, place))
                .collect()
        };
        Some(self.intern_list(elements?))
    }
}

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
        let is_local = |part: &Expr| matches!(part.kind, ExprKind::Read(Place::Local(_)));
        if let Some(part) = expr.find(&|part| is_local(part) || self.measures.varies(part)) {
            let label = format!("`{}` is only known while the program runs", excerpt(self.text(part.span)));
            let finding = Finding::new(Code::InvalidValue, part.span, format!("{place} must be a constant"))
                .label(label);
            return self.fail(finding.help(match place {
                "a `const`" => "to name a value that changes, write `let` instead of `const`",
                _ => "use only literals and `const` names here",
            }));
        }
        if measure.has_errors || !self.missing.is_empty() || self.constant_work > CONSTANT_WORK {
            return error(expr.span);
        }
        self.constant_work += measure.size;
        if self.constant_work > CONSTANT_WORK {
            let finding =
                Finding::new(Code::Limit, expr.span, "the program's constants take too long to work out");
            return self.fail(finding.help("write some of them as numbers"));
        }
        let Some(value) = self.program.formula(&expr, 0).evaluate(&[]) else {
            let finding = Finding::new(Code::InvalidValue, expr.span, format!("{place} has no value"))
                .label("a table is given NaN here, so none of its rules fires");
            return self.fail(finding.help("give the table a number, or an `else`"));
        };
        Expr { level: measure.depth, ..Expr::constant(value, expr.ty, expr.span) }
    }
}

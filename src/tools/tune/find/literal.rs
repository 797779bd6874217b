//! Numbers as they are written.

use std::ops::Range;

use super::Finder;
use crate::front::check::UNITS;
use crate::front::syntax::ast::{Expr, ExprKind};
use crate::tools::tune::knobs::{Knob, Number};
use crate::tools::tune::template::{Piece, Style};

pub struct Literal {
    /// In its own unit.
    pub value: f64,
    /// With its sign.
    pub place: Range<usize>,
    pub style: Style,
}

impl Literal {
    /// The nanoseconds in its unit, and 1 if it has none.
    pub fn factor(&self) -> f64 {
        UNITS.iter().find(|(unit, _)| *unit == self.style.unit).map_or(1.0, |&(_, it)| it as f64)
    }
}

impl Finder<'_> {
    /// Nothing if it is any other expression.
    pub(super) fn literal(&self, expr: &Expr) -> Option<Literal> {
        let (number, sign) = match &expr.kind {
            ExprKind::Negate(inner) => (&**inner, -1.0),
            _ => (expr, 1.0),
        };
        // A comment may stand between a sign and its number.
        if !matches!(number.kind, ExprKind::Number) || self.text(expr.span).contains('/') {
            return None;
        }
        let text = self.text(number.span).replace('_', "");
        let unit = UNITS.iter().map(|(unit, _)| *unit).find(|unit| text.ends_with(unit)).unwrap_or("");
        let digits = &text[..text.len() - unit.len()];
        let style = Style { unit, has_point: unit.is_empty() && digits.contains(['.', 'e', 'E']) };
        Some(Literal { value: sign * digits.parse::<f64>().ok()?, place: expr.span.range(), style })
    }

    /// A knob of its own.
    pub(super) fn add_literal(&mut self, literal: Literal, number: Number) -> usize {
        let knob = self.found.knobs.add(literal.value, Knob::Number(number));
        self.found.template.add(literal.place, knob, vec![Piece::Number(knob, literal.style)]);
        knob
    }
}

//! Marks the expressions that a crowd can work out by columns.

use super::Emitter;
use crate::compile::Purpose;
use crate::front::ir::{Expr, ExprKind, Type};
use crate::runtime::{COLUMNS, Op, Slot};

/// With fewer instructions, moving the values costs what the columns save.
const SHORTEST: usize = 3;

impl Emitter<'_> {
    /// Around what `emit` does to work out the expression.
    pub(super) fn as_formula(&mut self, expr: &Expr, emit: impl FnOnce(&mut Self)) {
        let is_table = matches!(expr.kind, ExprKind::Table(_));
        // Only its last instruction may find that there is no value.
        let is_formula = self.purpose == Purpose::Ticking
            && !self.is_in_formula
            && (is_table || matches!(expr.kind, ExprKind::Chain(_)))
            && expr.operands.iter().all(|operand| self.is_straight(operand));
        if !is_formula {
            return emit(self);
        }
        let (first, words, start) = (self.free, std::mem::take(&mut self.words), self.out.reserve());
        self.is_in_formula = true;
        emit(self);
        self.is_in_formula = false;
        let (count, width) = (self.out.count_since(start), self.words.saturating_sub(first));
        if count >= if is_table { 2 } else { SHORTEST } && width <= COLUMNS {
            self.out
                .fill(start, Op::Formula { first: first as Slot, width: width as u8, count: count as u32 });
        }
        self.words = self.words.max(words);
    }

    /// Whether its code has no jump, and each of its values is one plain word.
    #[expect(clippy::wildcard_enum_match_arm, reason = "any other is only worked out row by row")]
    fn is_straight(&self, expr: &Expr) -> bool {
        let is_at_hand = |expr: &Expr| {
            matches!(expr.kind, ExprKind::Constant(_) | ExprKind::Now | ExprKind::Read(_))
                && !self.may_lack_value(expr)
        };
        let are_straight = || expr.operands.iter().all(|operand| self.is_straight(operand));
        match expr.kind {
            _ if matches!(expr.ty, Type::Host(_) | Type::String) => false,
            // A leaf finds its arguments in the agent's own words.
            ExprKind::Input(leaf) => !self.may_refuse(leaf, expr) && expr.operands.iter().all(is_at_hand),
            ExprKind::Chain(_) => are_straight(),
            ExprKind::Table(table) => !self.program.engine(table).may_lack_value() && are_straight(),
            _ => is_at_hand(expr),
        }
    }
}

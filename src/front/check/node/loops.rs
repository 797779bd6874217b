//! `repeat`, `retry` and `for`.

use super::Parts;
use crate::base::diagnostic::Finding;
use crate::front::check::Checker;
use crate::front::ir::{Expr, NodeKind, Pace, Type};
use crate::front::syntax::ast;

impl Checker<'_> {
    pub(super) fn rounds(&mut self, syntax: &ast::Rounds) -> Parts {
        let mut count = syntax.count.as_ref().map(|count| self.count_of_rounds(count));
        let mut pace = if syntax.is_eager { Pace::OnePerTick } else { Pace::NextTick };
        // Settled here, so that a tree means the same whatever its callers give it.
        if let Some(constant) = count.take_if(|count| syntax.is_eager && self.changing_part(count).is_none())
        {
            (count, pace) = (Some(self.evaluate(constant, "this count")), Pace::AtOnce);
        }
        let children = [&syntax.body].into_iter().chain(&syntax.recovery).map(|it| self.body(it)).collect();
        let kind = if syntax.retries { NodeKind::Retry(pace) } else { NodeKind::Repeat(pace) };
        (kind, Vec::from_iter(count), children)
    }

    fn count_of_rounds(&mut self, syntax: &ast::Expr) -> Expr {
        let rounds = self.infer(syntax, Some(Type::Int));
        let help = match rounds.ty {
            Type::Duration => Some("this counts rounds; to limit the time, put a `timeout` around it"),
            Type::Bool => Some("this counts rounds; to stop on a condition, put a `while` around it"),
            Type::List(_) => {
                Some("this counts rounds; for one round with each element, write `for item in …`")
            }
            _ => None,
        };
        self.convert(rounds, Type::Int)
            .unwrap_or_else(|finding| self.fail(help.into_iter().fold(finding, Finding::help)))
    }

    pub(super) fn for_each(&mut self, syntax: &ast::For) -> Parts {
        let (list, ty) = self.list(&syntax.list, None);
        let (names, body) = self.binding(&[(&syntax.element, ty)], |checker| checker.body(&syntax.body));
        (NodeKind::For { element: names[0], remembers: syntax.remembers }, vec![list], vec![body])
    }
}

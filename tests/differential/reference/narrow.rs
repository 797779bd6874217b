//! Where a host's `f32` can get to.

use super::Reference;
use super::instance::{Binding, Instance, Scope, What, passed};
use super::reading::{Address, first_values};
use crate::ast::*;

impl<'a> Reference<'a> {
    /// Or for a list, any of its elements.
    pub fn may_be_f32(&self, expr: &'a Expr, scope: &Scope<'a>) -> bool {
        let any = |parts: &'a [Expr]| parts.iter().any(|part| self.may_be_f32(part, scope));
        match expr {
            Expr::Name(name) => match scope.get(name) {
                Some(Binding::Live(expr, written_in) | Binding::Element(_, expr, written_in)) => {
                    self.may_be_f32(expr, written_in)
                }
                _ => self.f32_variables.contains(&(scope.variable(name) as Address)),
            },
            Expr::Call(name, arguments) => match (self.written_out(name, arguments, scope), name.as_str()) {
                (Some((body, scope)), _) => self.may_be_f32(body, &scope),
                (None, "left" | "right" | "gap" | "levels") => true,
                (None, "abs" | "min" | "max" | "clamp") => any(arguments),
                _ => false,
            },
            Expr::Negate(inner) => self.may_be_f32(inner, scope),
            Expr::If(parts) => any(&parts[1..]),
            Expr::List(elements) => any(elements),
            Expr::Index(_, parts) => any(&parts[..1]),
            Expr::Best(each, ..) => self.may_be_f32(&each.list, scope),
            Expr::Count(_) | Expr::Literal(_) | Expr::Widen(_) | Expr::Not(_) | Expr::Binary(..) => false,
        }
    }

    /// Follows each assignment one step. Says whether that found another variable.
    pub fn spread_f32s(&mut self, node: &Instance<'a>) -> bool {
        let loudness = self.loudness.clone();
        let copies = match node.what {
            What::Node(Kind::Assign(name, None, value)) => {
                vec![(node.scope.variable(name), value, &node.scope)]
            }
            What::Call(tree, arguments) => first_values(node, tree, arguments),
            What::Node(Kind::For { each, .. }) => {
                vec![(node.children[0].scope.variable(&each.name), &each.list, &node.scope)]
            }
            What::Node(Kind::Send(_, arguments))
                if let Some(Passed::Expr(value)) = passed(arguments, "loudness") =>
            {
                vec![(&*loudness, value, &node.scope)]
            }
            _ => Vec::new(),
        };
        let mut has_spread = match node.what {
            What::Node(Kind::On("heard", names, _)) if let [_, (name, _)] = &names[..] => {
                self.f32_variables.contains(&(&*loudness as Address))
                    && self.f32_variables.insert(node.children[0].scope.variable(name))
            }
            _ => false,
        };
        for (variable, value, scope) in copies {
            has_spread |= self.may_be_f32(value, scope) && self.f32_variables.insert(variable);
        }
        node.children.iter().fold(has_spread, |has_spread, child| self.spread_f32s(child) | has_spread)
    }
}

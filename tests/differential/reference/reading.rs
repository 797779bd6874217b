//! What is known of a program by reading it: which variables a step uses, and where an `f32` can get to.

use std::cell::Cell;

use super::Reference;
use super::instance::{Binding, Instance, Scope, What, passed_expr};
use crate::ast::*;

/// A variable is known by where it is kept.
pub type Address = *const Cell<Value>;

#[derive(Default)]
pub struct Uses {
    pub reads: Vec<Address>,
    pub writes: Vec<Address>,
}

impl Uses {
    pub fn clash_with(&self, other: &Uses) -> bool {
        let is_touched = |one: &Uses, other: &Uses| {
            one.writes.iter().any(|written| other.reads.contains(written) || other.writes.contains(written))
        };
        is_touched(self, other) || is_touched(other, self)
    }
}

impl<'a> Reference<'a> {
    /// The body of a `let`, and the names that it sees.
    pub fn written_out(
        &self,
        name: &str,
        arguments: &'a [Expr],
        scope: &Scope<'a>,
    ) -> Option<(&'a Expr, Scope<'a>)> {
        let named = self.program.lets.iter().find(|named| named.name == name)?;
        let parameters = named.parameters.iter().zip(arguments);
        let bindings =
            parameters.map(|((name, _), argument)| (&**name, Binding::Live(argument, scope.clone())));
        Some((&named.value, self.globals.with(bindings)))
    }

    pub fn note_reads(&self, expr: &'a Expr, scope: &Scope<'a>, uses: &mut Uses) {
        let parts: &[Expr] = match expr {
            Expr::Literal(_) => &[],
            Expr::Name(name) => match scope.get(name) {
                Some(Binding::Live(expr, written_in)) => return self.note_reads(expr, written_in, uses),
                _ => return uses.reads.push(scope.variable(name)),
            },
            Expr::Call(name, arguments) => {
                if let Some((body, scope)) = self.written_out(name, arguments, scope) {
                    self.note_reads(body, &scope, uses);
                }
                arguments
            }
            Expr::Widen(inner) | Expr::Not(inner) | Expr::Negate(inner) => std::slice::from_ref(inner),
            Expr::Binary(_, sides) => &sides[..],
            Expr::If(parts) => &parts[..],
        };
        parts.iter().for_each(|part| self.note_reads(part, scope, uses));
    }

    /// Of every `do` in it that can run.
    pub fn note_cleanups(&self, node: &Instance<'a>, uses: &mut Uses) {
        node.children.iter().for_each(|child| self.note_cleanups(child, uses));
        if !matches!(node.what, What::Node(Kind::Finally(..))) || !can_run(node) {
            return;
        }
        for step in &node.children[1].children {
            match step.what {
                What::Node(Kind::Assign(name, _, value)) => {
                    uses.writes.push(step.scope.variable(name));
                    self.note_reads(value, &step.scope, uses);
                }
                What::Node(Kind::Call(_, arguments)) => {
                    for argument in arguments {
                        match &argument.value {
                            Passed::Expr(value) => self.note_reads(value, &step.scope, uses),
                            Passed::Variable(name) => uses.writes.push(step.scope.variable(name)),
                            Passed::Discard | Passed::Block(_) => {}
                        }
                    }
                }
                _ => unreachable!("a cleanup has only assignments and actions"),
            }
        }
    }

    pub fn may_be_f32(&self, expr: &'a Expr, scope: &Scope<'a>) -> bool {
        let any = |parts: &'a [Expr]| parts.iter().any(|part| self.may_be_f32(part, scope));
        match expr {
            Expr::Name(name) => match scope.get(name) {
                Some(Binding::Live(expr, written_in)) => self.may_be_f32(expr, written_in),
                _ => self.f32_variables.contains(&(scope.variable(name) as Address)),
            },
            Expr::Call(name, arguments) => match (self.written_out(name, arguments, scope), name.as_str()) {
                (Some((body, scope)), _) => self.may_be_f32(body, &scope),
                (None, "left" | "right" | "gap") => true,
                (None, "abs" | "min" | "max" | "clamp") => any(arguments),
                _ => false,
            },
            Expr::Negate(inner) => self.may_be_f32(inner, scope),
            Expr::If(parts) => any(&parts[1..]),
            Expr::Literal(_) | Expr::Widen(_) | Expr::Not(_) | Expr::Binary(..) => false,
        }
    }

    /// Follows each assignment one step. Says whether that found another variable.
    pub fn spread_f32s(&mut self, node: &Instance<'a>) -> bool {
        let copies = match node.what {
            What::Node(Kind::Assign(name, None, value)) => {
                vec![(node.scope.variable(name), value, &node.scope)]
            }
            What::Call(tree, arguments) => first_values(node, tree, arguments),
            _ => Vec::new(),
        };
        let mut has_spread = false;
        for (variable, value, scope) in copies {
            has_spread |= self.may_be_f32(value, scope) && self.f32_variables.insert(variable);
        }
        node.children.iter().fold(has_spread, |has_spread, child| self.spread_f32s(child) | has_spread)
    }
}

/// What a call sets on entry, in order: each variable, its value, and the names that this sees.
pub fn first_values<'a, 'n>(
    call: &'n Instance<'a>,
    tree: &'a Tree,
    arguments: &'a [Argument],
) -> Vec<(&'n Cell<Value>, &'a Expr, &'n Scope<'a>)> {
    let callee = &call.children[0].scope;
    let by_value = tree.parameters.iter().filter(|parameter| matches!(parameter.role, Role::Value(_)));
    let parameters = by_value.map(|it| (callee.variable(&it.name), passed_expr(arguments, it), &call.scope));
    parameters
        .chain(tree.locals.iter().map(|local| (callee.variable(&local.name), &local.value, callee)))
        .collect()
}

fn can_run(node: &Instance) -> bool {
    match node.what {
        What::Node(Kind::Call(..) | Kind::WaitForEver | Kind::Wait(..) | Kind::WaitUntil(_)) => true,
        What::Node(Kind::Decorator(Decorator::Repeat | Decorator::Retry, ..)) => true,
        What::Node(Kind::Finally(..)) => can_run(&node.children[0]),
        _ => node.children.iter().any(|child| can_run(child)),
    }
}

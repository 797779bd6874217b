//! What is known of a program by reading it: which variables a step uses, and what is a constant.

use std::cell::Cell;
use std::rc::Rc;

use super::Reference;
use super::instance::{Binding, Instance, Scope, What, passed_expr};
use crate::ast::*;
use crate::world::INPUTS;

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
        let mut scope = scope.clone();
        match expr {
            Expr::Name(name) => match scope.get(name) {
                Some(Binding::Live(expr, written_in)) => self.note_reads(expr, written_in, uses),
                Some(Binding::Element(..)) => {}
                _ => uses.reads.push(scope.variable(name)),
            },
            Expr::Call(name, arguments)
                if let Some((body, inner)) = self.written_out(name, arguments, &scope) =>
            {
                self.note_reads(body, &inner, uses);
            }
            Expr::Best(each, ..) => {
                scope =
                    scope.with_one(&each.name, Binding::Element(Value::Absent, &each.list, scope.clone()));
            }
            _ => {}
        }
        expr.parts().into_iter().for_each(|part| self.note_reads(part, &scope, uses));
    }

    /// Where it is written, so a parameter never is.
    pub fn is_constant(&self, expr: &Expr) -> bool {
        let is_own_part_constant = match expr {
            Expr::Name(name) => self.program.constants.iter().any(|constant| constant.name == *name),
            Expr::Call(name, _) => match self.program.lets.iter().find(|named| named.name == *name) {
                Some(named) => self.is_constant(&named.value),
                None => INPUTS.iter().all(|(input, ..)| input != name),
            },
            _ => true,
        };
        is_own_part_constant && expr.parts().into_iter().all(|part| self.is_constant(part))
    }

    /// Of every `do` in it that can run.
    pub fn note_cleanups(&self, node: &Instance<'a>, uses: &mut Uses) {
        node.children.iter().for_each(|child| self.note_cleanups(child, uses));
        if self.pending_cleanups.contains(&std::ptr::from_ref(node)) {
            node.children[1].all().into_iter().for_each(|step| self.note_uses(step, uses));
        }
    }

    fn note_uses(&self, step: &Instance<'a>, uses: &mut Uses) {
        match step.what {
            What::Body => {}
            What::SlowCleanup(limit) => self.note_reads(limit, &step.scope, uses),
            What::Call(tree, arguments) => {
                for (_, value, scope) in first_values(step, tree, arguments) {
                    self.note_reads(value, scope, uses);
                }
            }
            What::Node(kind) => {
                kind.exprs().into_iter().for_each(|expr| self.note_reads(expr, &step.scope, uses));
                match kind {
                    Kind::Assign(name, ..) => uses.writes.push(step.scope.variable(name)),
                    Kind::Call(_, arguments) => {
                        for argument in arguments {
                            if let Passed::Variable(name) = &argument.value {
                                uses.writes.push(step.scope.variable(name));
                            }
                        }
                    }
                    _ => {}
                }
            }
        }
    }

    /// Whether the node can answer running. One that assigns can, in a branch that may have to wait for another.
    pub fn note_what_can_run(&mut self, node: &Instance<'a>, may_wait: bool) -> bool {
        let is_slow = |child: &Rc<Instance>| child.all().iter().any(|it| it.is_slow_cleanup());
        let slow: Vec<usize> = (0..node.children.len()).filter(|&at| is_slow(&node.children[at])).collect();
        let mut children = Vec::new();
        for (place, child) in node.children.iter().enumerate() {
            let may_wait = match node.what {
                What::Node(Kind::Composite(Composite::Priority, _)) => {
                    may_wait || slow.iter().any(|&it| it > place)
                }
                What::Node(Kind::Utility { .. }) => may_wait || slow.iter().any(|&it| it != place),
                What::SlowCleanup(_) => false,
                _ => may_wait,
            };
            children.push(self.note_what_can_run(child, may_wait));
        }
        let can_run = match node.what {
            What::Node(Kind::Call(..) | Kind::WaitForEver | Kind::Wait(..) | Kind::WaitUntil(_)) => true,
            What::Node(
                Kind::Rounds { .. } | Kind::Decorator(Decorator::Every, ..) | Kind::SlowFinally(..),
            ) => true,
            What::Node(Kind::Assign(..) | Kind::Decorator(Decorator::Once, ..)) if may_wait => true,
            What::Call(tree, arguments) if may_wait && !first_values(node, tree, arguments).is_empty() => {
                true
            }
            What::Node(Kind::Finally(..)) => children[0],
            _ => children.contains(&true),
        };
        if can_run && matches!(node.what, What::Node(Kind::Finally(..) | Kind::SlowFinally(..))) {
            self.pending_cleanups.insert(node);
        }
        can_run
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
    let locals = tree.locals.iter().filter(|local| !local.is_kept);
    parameters.chain(locals.map(|local| (callee.variable(&local.name), &local.value, callee))).collect()
}

//! What changes an agent or its world: actions, assignments and events.

use std::cell::Cell;

use btlang::Status::{self, Failure};

use super::Turn;
use super::arithmetic::binary;
use super::instance::{Instance, Scope, passed};
use super::reading::{Uses, first_values};
use crate::ast::*;
use crate::world::{ACTIONS, Action, Phase, dictated, event_parameters};

fn action_named(name: &str) -> &'static Action {
    ACTIONS.into_iter().chain(&dictated::ACTIONS).find(|action| action.name == name).unwrap()
}

impl<'a> Turn<'a, '_> {
    pub fn bind(&mut self, call: &Instance<'a>, tree: &'a Tree, arguments: &'a [Argument]) -> Option<()> {
        for parameter in &tree.parameters {
            if let (Role::Out(ty), Some(Passed::Discard)) =
                (parameter.role, passed(arguments, &parameter.name))
            {
                call.children[0].scope.variable(&parameter.name).set(ty.default_value());
            }
        }
        let first_values = first_values(call, tree, arguments);
        let locals = tree.locals.iter().filter(|local| !local.is_kept).count();
        for (_, argument, scope) in &first_values[..first_values.len() - locals] {
            self.value(argument, scope)?;
        }
        first_values
            .into_iter()
            .try_for_each(|(variable, value, scope)| self.assign(call, variable, None, value, scope))
    }

    /// Nothing if there is no value, or `node` is held back.
    pub fn assign(
        &mut self,
        node: &Instance<'a>,
        variable: &Cell<Value>,
        operator: Option<Operator>,
        value: &'a Expr,
        scope: &Scope<'a>,
    ) -> Option<()> {
        self.value(value, scope)?;
        let mut uses = Uses { writes: vec![variable], reads: Vec::new() };
        self.agent.note_reads(value, scope, &mut uses);
        let mut cleanups = Uses::default();
        for branch in self.displaced.iter().chain(&self.stopping_rival) {
            self.agent.note_cleanups(branch, &mut cleanups);
        }
        if uses.clash_with(&cleanups) {
            self.preempt();
            if self.holds_back(node) {
                return None;
            }
        }
        let value = self.value(value, scope)?;
        variable.set(operator.map_or(value, |operator| binary(operator, variable.get(), value)));
        Some(())
    }

    pub fn act(&mut self, node: &Instance<'a>, name: &str, arguments: &'a [Argument]) -> Status {
        let action = action_named(name);
        let passed = || {
            action
                .parameters
                .iter()
                .map(|(name, role)| (passed(arguments, name).unwrap_or(&Passed::Discard), *role))
        };
        let accepted = |turn: &Self| {
            let value = |passed: (&'a Passed, Role)| match passed {
                // Rust's durations are never negative.
                (Passed::Expr(expr), Role::Value(Type::Duration)) => {
                    Some(Value::Duration(turn.whole(expr, &node.scope)?.max(0)))
                }
                (Passed::Expr(expr), _) => turn.value(expr, &node.scope),
                (Passed::Variable(name), _) => Some(node.scope.variable(name).get()),
                (Passed::Discard, Role::Out(ty)) => Some(ty.default_value()),
                (Passed::Discard, _) => Some(Value::Absent),
                (Passed::Block(_), _) => panic!("an action takes no block"),
            };
            let values: Vec<Value> = passed().map(value).collect::<Option<_>>()?;
            match (action.name, &values[..]) {
                ("go", [Value::Place(None), _])
                | ("follow", [Value::Route(None)])
                | ("pay", [Value::Int(..0 | 256..)]) => None,
                _ => Some(values),
            }
        };
        if accepted(self).is_some() {
            self.preempt();
            if self.holds_back(node) {
                return Status::Running;
            }
        }
        let Some(mut values) = accepted(self) else {
            self.halt(node);
            return Failure;
        };
        let phase = if node.is_running.get() { Phase::Resume } else { Phase::Start };
        let answer = self.world.act(action, phase, &mut node.memory.borrow_mut().ticket, &mut values);
        for ((passed, _), value) in passed().zip(values) {
            if let Passed::Variable(name) = passed {
                node.scope.variable(name).set(value);
            }
        }
        answer
    }

    /// The hook gets the `out` arguments.
    pub fn halt_action(&mut self, node: &Instance<'a>, name: &str, arguments: &'a [Argument]) {
        let action = action_named(name);
        if !action.hears_halts {
            return;
        }
        let outs = action.parameters.iter().filter_map(|(name, role)| match role {
            Role::Out(ty) => Some((passed(arguments, name), *ty)),
            _ => None,
        });
        let spares: Vec<_> = outs.map(|(passed, ty)| (passed, Cell::new(ty.default_value()))).collect();
        let cells = spares.iter().map(|(passed, spare)| match passed {
            Some(Passed::Variable(name)) => node.scope.variable(name),
            _ => spare,
        });
        let mut values: Vec<Value> = cells.clone().map(Cell::get).collect();
        self.world.halt(action, node.memory.borrow().ticket, &mut values);
        cells.zip(values).for_each(|(cell, value)| cell.set(value));
    }

    pub fn send(&mut self, event: &str, arguments: &'a [Argument], scope: &Scope<'a>) -> Option<()> {
        let value = |parameter: Parameter| match (passed(arguments, &parameter.name), parameter.default) {
            (Some(Passed::Expr(expr)), _) => self.value(expr, scope),
            (_, Some(Expr::Literal(default))) => Some(default),
            _ => panic!("`{}` has no argument", parameter.name),
        };
        let values = event_parameters(event).into_iter().map(value).collect::<Option<_>>()?;
        self.agent.queues.send(event, values, (!self.is_hurried).then_some(self.agent.clock));
        Some(())
    }
}

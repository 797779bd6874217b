//! Random leaves, and calls of trees.

use super::Generator;
use super::expr::{milliseconds, not};
use crate::ast::*;
use crate::world::dictated::ACTIONS;
use crate::world::event_parameters;

fn argument(parameter: &str, value: Passed) -> Argument {
    Argument { parameter: parameter.into(), is_named: false, value }
}

impl Generator {
    pub(super) fn leaf(&mut self) -> Kind {
        let block = self.scope.iter().find(|it| it.1 == Role::Tree && !self.is_in_slow_cleanup).cloned();
        match self.below(20) {
            0..=7 if let Some((name, _)) = block => Kind::Call(name, Vec::new()),
            0..=13 => self.step(),
            14 => Kind::Condition(self.condition()),
            15 => Kind::WaitUntil(self.condition()),
            16 => self.pick(&[Kind::Succeed, Kind::Fail, Kind::WaitForEver]),
            17 if self.is_free() => {
                Kind::Wait(milliseconds(100), Some(milliseconds(self.pick(&[150, 300, 500]))))
            }
            _ => Kind::Wait(self.time(), None),
        }
    }

    /// What a plain cleanup can hold.
    pub(super) fn step(&mut self) -> Kind {
        match self.below(16) {
            0..=10 => self.action(),
            11..=14 => self.assignment(),
            _ => {
                let (event, parameter) = self.event();
                let passed = parameter.map(|(name, ty)| argument(&name, Passed::Expr(self.value(ty))));
                Kind::Send(event, Vec::from_iter(passed))
            }
        }
    }

    fn action(&mut self) -> Kind {
        let ty = self.any_type();
        let action = match self.below(10) {
            // One that has not been called yet, while there are any.
            0..=6 => &ACTIONS[self.actions.len() % 5],
            7 => &ACTIONS[self.below(6)],
            _ => ACTIONS.iter().find(|action| action.parameters == [("found", Role::Out(ty))]).unwrap(),
        };
        self.actions.push(action.name);
        let arguments = action.parameters.iter().map(|&(name, role)| argument(name, self.passed(role, 0)));
        Kind::Call(action.name.into(), arguments.collect())
    }

    fn assignment(&mut self) -> Kind {
        let variables = Vec::from_iter(self.scope.iter().filter(|it| matches!(it.1, Role::Out(_))).cloned());
        let (name, Role::Out(ty)) = self.pick(&variables) else { unreachable!() };
        match (ty, self.below(3)) {
            (Type::Bool, 1) => Kind::Assign(name.clone(), None, not(Expr::Name(name))),
            (Type::Int | Type::Float | Type::Duration, 1) if self.is_free() => {
                Kind::Assign(name, Some(self.pick(&[Operator::Add, Operator::Subtract])), self.literal(ty))
            }
            _ => Kind::Assign(name, None, self.value(ty)),
        }
    }

    /// Declares it, if need be. It has at most one value.
    pub(super) fn event(&mut self) -> (&'static str, Option<(String, Type)>) {
        let name = match (self.below(3), self.types[1]) {
            (1.., Type::Mood) => "felt",
            (1.., Type::Int) => "paid",
            (1.., Type::Float) => "warmed",
            (1.., Type::Place) => "saw",
            _ => "ping",
        };
        if self.case.program.events.iter().all(|queue| queue.name != name) {
            let keep =
                if name == "ping" { self.pick(&[None, Some(2), Some(3)]) } else { self.one_in(4, |_| 2) };
            let lifetime = self.one_in(2, |own| own.pick(&[100, 200, 250]) * 1_000_000);
            self.case.program.events.push(Queue { name, keep, lifetime });
        }
        (name, event_parameters(name).pop().map(|parameter| (parameter.name, self.types[1])))
    }

    fn passed(&mut self, role: Role, size: usize) -> Passed {
        match role {
            Role::Value(ty) | Role::Live(ty) => Passed::Expr(self.value(ty)),
            Role::Out(_) => {
                let names =
                    Vec::from_iter(self.scope.iter().filter(|it| it.1 == role).map(|it| it.0.clone()));
                let name = self.pick_any(names).filter(|_| self.below(6) < 5);
                name.map_or(Passed::Discard, Passed::Variable)
            }
            Role::Tree => Passed::Block(self.body(size)),
        }
    }

    pub(super) fn tree_call(&mut self, size: usize) -> Kind {
        // One that is there already may have a slow cleanup.
        let known = self.case.program.trees.last().filter(|_| !self.is_in_slow_cleanup).cloned();
        let tree = known.unwrap_or_else(|| self.tree(size));
        let arguments = tree.parameters.iter().map(|it| argument(&it.name, self.passed(it.role, size / 2)));
        Kind::Call(tree.name, arguments.collect())
    }

    fn tree(&mut self, size: usize) -> Tree {
        let globals = self.scope[..self.case.program.variables.len()].to_vec();
        let (outer, ty) = (std::mem::replace(&mut self.scope, globals), self.any_type());
        let roles = [
            Some(self.pick(&[Role::Value(ty), Role::Live(ty), Role::Out(ty)])),
            self.one_in(2, |_| Role::Tree),
        ];
        let parameter = |role| Parameter { name: self.fresh("given"), role, default: None };
        let parameters = Vec::from_iter(roles.into_iter().flatten().map(parameter));
        self.scope.extend(parameters.iter().map(|it| (it.name.clone(), it.role)));
        let local =
            self.one_in(2, |own| Variable { is_kept: own.below(2) == 1, ..own.variable("local", ty) });
        let (locals, body) = (Vec::from_iter(local), self.body(size));
        let tree = Tree { name: self.fresh("task"), layer: Layer::Base, parameters, locals, body };
        self.scope = outer;
        self.case.program.trees.push(tree.clone());
        tree
    }
}

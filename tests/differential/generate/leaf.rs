//! Random leaves and calls.

use super::Generator;
use crate::ast::*;
use crate::world::{ACTIONS, Action, EVENTS, event_parameters};

impl Generator {
    pub(super) fn leaf(&mut self, depth: usize) -> Kind {
        let kind = match self.below(if self.favors_cleanups { 34 } else { 26 }) {
            0..=7 => None,
            8..=11 => self.tree_call(depth),
            12..=14 => {
                self.name_with(|role| role == Role::Tree).map(|(name, _)| Kind::Call(name, Vec::new()))
            }
            15 | 16 => Some(Kind::Condition(self.changing(Type::Bool))),
            17..=19 | 26.. => self.assignment(),
            20 => Some(self.pick(&[Kind::Succeed, Kind::Fail, Kind::WaitForEver])),
            21 => Some(Kind::WaitUntil(self.changing(Type::Bool))),
            22 | 23 => Some(self.wait()),
            _ => Some(self.send()),
        };
        kind.unwrap_or_else(|| self.action())
    }

    fn wait(&mut self) -> Kind {
        let time = self.time();
        let longest = self.one_in(3, |own| {
            // A range may be backward only if it is not constant.
            let longer = Expr::Binary(Operator::Add, [time.clone(), own.literal(Type::Duration)].into());
            own.pick(&[longer, Expr::Call("delay".into(), Vec::new())])
        });
        Kind::Wait(time, longest)
    }

    pub(super) fn time(&mut self) -> Expr {
        self.one_in(2, |own| own.expr(Type::Duration, 1)).unwrap_or_else(|| self.literal(Type::Duration))
    }

    pub(super) fn assignment(&mut self) -> Option<Kind> {
        let (name, Role::Out(ty)) = self.name_with(|role| matches!(role, Role::Out(_)))? else { return None };
        let operator = match ty {
            Type::Int | Type::Float | Type::Duration => {
                self.pick(&[None, Some(Operator::Add), Some(Operator::Subtract)])
            }
            _ => None,
        };
        let flips = ty == Type::Bool && self.pick(&[true, false]);
        let value = if flips { Expr::Not(Expr::Name(name.clone()).into()) } else { self.expected(ty, 2) };
        Some(Kind::Assign(name, operator, value))
    }

    pub(super) fn action(&mut self) -> Kind {
        let action = self.pick(&ACTIONS);
        self.call_of(action)
    }

    /// One that takes the name's value, where a wrong one is seen.
    pub(super) fn action_given(&mut self, name: &str, ty: Type) -> Kind {
        let taking = |action: &'static Action| {
            Some((action, action.parameters.iter().find(|it| it.1 == Role::Value(ty))?.0))
        };
        let (action, parameter) =
            self.pick_any(ACTIONS.into_iter().filter_map(taking).collect()).expect("an action");
        let mut call = self.call_of(action);
        if let Kind::Call(_, arguments) = &mut call
            && let Some(argument) = arguments.iter_mut().find(|argument| argument.parameter == parameter)
        {
            argument.value = Passed::Expr(Expr::Name(name.into()));
        }
        call
    }

    fn call_of(&mut self, action: &Action) -> Kind {
        let default = action.is_all_optional.then_some(Expr::Literal(Value::Absent));
        let parameter =
            |&(name, role): &(&str, Role)| Parameter { name: name.into(), role, default: default.clone() };
        let mut arguments = self.arguments(action.parameters.iter().map(parameter).collect(), 0);
        for Argument { value, .. } in &mut arguments {
            if action.is_all_optional && matches!(value, Passed::Expr(_)) && self.below(3) == 2 {
                *value = Passed::Expr(Expr::Literal(Value::Absent));
            }
        }
        Kind::Call(action.name.into(), arguments)
    }

    pub(super) fn send(&mut self) -> Kind {
        let event = self.pick(&EVENTS);
        Kind::Send(event, self.arguments(event_parameters(event), 0))
    }

    pub(super) fn tree_call(&mut self, depth: usize) -> Option<Kind> {
        let trees = self.program.trees.iter().map(|tree| (tree.name.clone(), tree.parameters.clone()));
        let (name, parameters) = self.pick_any(trees.collect())?;
        Some(Kind::Call(name, self.arguments(parameters, depth)))
    }

    fn arguments(&mut self, parameters: Vec<Parameter>, depth: usize) -> Vec<Argument> {
        let (mut arguments, mut is_named) = (Vec::new(), false);
        for Parameter { name, role, default } in parameters {
            let is_left_out = default.is_some() && self.pick(&[true, false]);
            is_named |= is_left_out || self.below(8) == 7;
            let value = match role {
                _ if is_left_out => continue,
                Role::Value(ty) | Role::Live(ty) => Passed::Expr(self.expected(ty, 2)),
                Role::Out(_) => match (self.below(4), self.name_with(|own| own == role)) {
                    (1.., Some((name, _))) => Passed::Variable(name),
                    _ => Passed::Discard,
                },
                Role::Tree if depth == 0 => {
                    let action = self.action();
                    Passed::Block(vec![self.numbered(action)])
                }
                Role::Tree => Passed::Block(self.body(depth - 1)),
            };
            arguments.push(Argument { parameter: name, is_named, value });
        }
        arguments
    }
}

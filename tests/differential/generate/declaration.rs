//! Random declarations.

use super::{FEW, Generator, TYPES};
use crate::ast::*;
use crate::world::EVENTS;

impl Generator {
    fn layer(&mut self) -> Layer {
        self.pick(&[Layer::Base, Layer::Base, Layer::Middle, Layer::Main])
    }

    fn constant(&mut self, index: usize) -> Variable {
        let (name, ty) = (format!("fixed{index}"), self.type_or_list());
        let mut value = self.constantly(|own| own.expected(ty, 1));
        let layer = match (ty, self.below(5)) {
            (Type::List(_), _) | (_, 0 | 1) => None,
            (_, 2 | 3) => Some(self.layer()),
            _ => {
                value = self.literal(ty);
                Some(Layer::Host)
            }
        };
        self.scope.push((name.clone(), Role::Value(ty)));
        Variable { name, ty, value, is_kept: false, layer }
    }

    fn variable(&mut self, name: String) -> Variable {
        let ty = self.pick(&TYPES);
        let value = self.expected(ty, 1);
        self.scope.push((name.clone(), Role::Out(ty)));
        Variable { name, ty, value, is_kept: false, layer: None }
    }

    pub(super) fn global(&mut self, index: usize) -> Variable {
        self.constantly(|own| own.variable(format!("global{index}")))
    }

    pub(super) fn local(&mut self, index: usize) -> Variable {
        let name = format!("local{index}");
        match self.below(3) {
            2 => Variable { is_kept: true, ..self.constantly(|own| own.variable(name)) },
            _ => self.variable(name),
        }
    }

    pub(super) fn queue(&mut self, name: &'static str) -> Queue {
        let keep = self.pick(&[None, Some(1), Some(2), Some(3), Some(9)]);
        let milliseconds = self.pick(&[None, None, Some(1), Some(100), Some(250), Some(1000)]);
        Queue { name, keep, lifetime: milliseconds.map(|time| time * 1_000_000) }
    }

    pub(super) fn declarations(&mut self) {
        self.program.events = EVENTS.map(|name| self.queue(name)).into();
        self.program.constants = self.several(0, 3, Generator::constant);
        self.program.variables = self.several(2, 6, Generator::global);
        let (layer, value) = (self.layer(), self.small_constant());
        self.program.lets.push(Let { name: FEW.into(), layer, parameters: Vec::new(), ty: Type::Int, value });
        self.program.table = self.several(2, 5, |own, index| Row {
            level: index % 3,
            alarmed: own.pick(&[None, None, Some(true), Some(false)]),
            outcome: MOODS[(index + own.below(2)) % 3],
            weight: own.pick(&[1.0, 1.0, 0.5]),
        });
        for index in 0..self.below(4) {
            let (ty, layer) = (self.type_or_list(), self.layer());
            let parameters = self.several(0, 2, |own, index| (format!("x{index}"), own.type_or_list()));
            let value = self.seeing(&parameters, |own| own.expected(ty, 2));
            self.program.lets.push(Let { name: format!("named{index}"), layer, parameters, ty, value });
        }
    }

    pub(super) fn tree(&mut self, name: String, tape: Vec<u8>) {
        self.tape = tape.into_iter();
        let (outer, is_main) = (self.scope.len(), name == "main");
        let parameters = self.several(0, if is_main { 0 } else { 4 }, Generator::parameter);
        self.scope.extend(parameters.iter().map(Parameter::in_scope));
        let (layer, locals) = (self.layer(), self.several(0, 2, Generator::local));
        let body = self.body(if is_main { 4 } else { 3 });
        self.scope.truncate(outer);
        self.program.trees.push(Tree { name, layer, parameters, locals, body });
    }

    fn parameter(&mut self, index: usize) -> Parameter {
        let ty = self.type_or_list();
        let role = match ty {
            Type::List(_) => Role::Live(ty),
            _ => self.pick(&[Role::Value(ty), Role::Live(ty), Role::Out(ty), Role::Tree, Role::Tree]),
        };
        let default = match role {
            Role::Value(_) | Role::Live(_) => self.one_in(4, |own| own.literal(ty)),
            _ => None,
        };
        Parameter { name: format!("given{index}"), role, default }
    }
}

impl Parameter {
    pub(super) fn in_scope(&self) -> (String, Role) {
        (self.name.clone(), if let Role::Value(ty) = self.role { Role::Live(ty) } else { self.role })
    }
}

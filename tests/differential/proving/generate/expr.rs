//! Random expressions, which keep to their family.

use super::Generator;
use crate::ast::Operator::*;
use crate::ast::*;
use crate::world::dictated::{INPUTS, constants};

pub fn binary(operator: Operator, left: Expr, right: Expr) -> Expr {
    Expr::Binary(operator, [left, right].into())
}

pub fn not(condition: Expr) -> Expr {
    if let Expr::Not(inner) = condition { *inner } else { Expr::Not(condition.into()) }
}

pub fn milliseconds(count: i64) -> Expr {
    Expr::Literal(Value::Duration(count * 1_000_000))
}

impl Generator {
    pub(super) fn literal(&mut self, ty: Type) -> Expr {
        Expr::Literal(self.pick(&constants(ty)))
    }

    fn input(&mut self, ty: Type) -> Option<Expr> {
        let has_type = |parameter: Option<Type>| parameter.is_none_or(|ty| self.types.contains(&ty));
        let inputs = Vec::from_iter(INPUTS.into_iter().filter(|it| it.2 == ty && has_type(it.1)));
        let (name, parameter, _) = self.pick_any(inputs)?;
        Some(Expr::Call(name.into(), Vec::from_iter(parameter.map(|ty| self.value(ty)))))
    }

    /// An input or a name, and mostly the nearest name.
    pub(super) fn varying(&mut self, ty: Type) -> Expr {
        let fits = |role| [Role::Value(ty), Role::Live(ty), Role::Out(ty)].contains(&role);
        let names = Vec::from_iter(self.scope.iter().filter(|it| fits(it.1)).map(|it| it.0.clone()));
        let name = match self.below(4) {
            0 | 1 => None,
            2 => names.last().cloned(),
            _ => self.pick_any(names),
        };
        name.map(Expr::Name).or_else(|| self.input(ty)).expect("an input of each type")
    }

    pub(super) fn value(&mut self, ty: Type) -> Expr {
        match self.below(10) {
            0..=2 => self.literal(ty),
            6 if ty == Type::Bool => self.condition(),
            6 => Expr::If([self.test(), self.varying(ty), self.literal(ty)].into()),
            7.. if self.is_free() => self.computed(ty),
            _ => self.varying(ty),
        }
    }

    fn computed(&mut self, ty: Type) -> Expr {
        let is_number = matches!(ty, Type::Int | Type::Float);
        match (ty, self.below(10)) {
            (Type::Mood, _) => self.feeling(),
            (Type::Duration, 0..=3 | 9) => {
                self.case.reads_clock = true;
                let now = Expr::Call("now".into(), Vec::new());
                if self.below(2) == 0 { now } else { binary(Subtract, now, self.varying(ty)) }
            }
            (Type::Int, 0) => Expr::Count(self.input(Type::List(&Type::Bool)).unwrap().into()),
            (_, 1) if is_number => {
                binary(self.pick(&[Multiply, Remainder]), self.varying(ty), self.literal(ty))
            }
            (_, 2) if is_number => Expr::Call("abs".into(), vec![self.varying(ty)]),
            (_, 3 | 9) if let Some(list) = self.host_list(ty) => match self.below(2) {
                1 if is_number => {
                    let name = self.fresh("item");
                    Expr::Best(Each { name: name.clone(), ty, list }.into(), None, Expr::Name(name).into())
                }
                _ => Expr::Index(ty, [list, self.literal(Type::Int)].into()),
            },
            (Type::Int | Type::Float | Type::Duration, choice) => {
                let left = self.varying(ty);
                let right = self.one_in(3, |own| own.varying(ty)).unwrap_or_else(|| self.literal(ty));
                match choice {
                    4 | 5 => Expr::Call(self.pick(&["min", "max"]).into(), vec![left, right]),
                    _ => binary(self.pick(&[Add, Subtract]), left, right),
                }
            }
            _ => self.varying(ty),
        }
    }

    pub(super) fn host_list(&mut self, ty: Type) -> Option<Expr> {
        let list = INPUTS.into_iter().find(|it| matches!(it.2, Type::List(own) if *own == ty))?;
        Some(Expr::Call(list.0.into(), Vec::new()))
    }

    /// A call of the table.
    pub(super) fn feeling(&mut self) -> Expr {
        while self.case.program.table.len() < 3 {
            let (level, alarmed) = (self.case.program.table.len(), self.pick(&[None, None, Some(true)]));
            let (outcome, weight) = (MOODS[(level + self.below(2)) % 3], self.pick(&[1.0, 1.0, 0.5]));
            self.case.program.table.push(Row { level, alarmed, outcome, weight });
        }
        Expr::Call("feel".into(), vec![self.varying(Type::Float), self.varying(Type::Bool)])
    }

    pub(super) fn comparison(&mut self, left: Expr, ty: Type) -> Expr {
        let operator = match ty {
            Type::Bool => return left,
            Type::Mood | Type::Place | Type::Text => self.pick(&[Equal, NotEqual]),
            _ => self.pick(&[Less, Greater, LessOrEqual, GreaterOrEqual, Equal, NotEqual]),
        };
        let may_vary = self.is_free() || ty == Type::Mood;
        let right = if may_vary && self.below(3) == 2 { self.varying(ty) } else { self.literal(ty) };
        binary(operator, left, right)
    }

    pub(super) fn test(&mut self) -> Expr {
        if self.below(4) == 3
            && let Some(queue) = self.pick_any(self.case.program.events.clone())
        {
            return Expr::Call(queue.name.into(), Vec::new());
        }
        let ty = self.any_type();
        let left = if self.is_free() && self.below(3) == 2 { self.computed(ty) } else { self.varying(ty) };
        self.comparison(left, ty)
    }

    pub(super) fn condition(&mut self) -> Expr {
        match self.below(7) {
            0..=4 => self.test(),
            5 => not(self.test()),
            _ => binary(self.pick(&[And, Or]), self.test(), self.test()),
        }
    }

    pub(super) fn time(&mut self) -> Expr {
        if self.is_free() && self.below(5) == 4 {
            return self.value(Type::Duration);
        }
        milliseconds(self.pick(&[100, 200, 200, 300, 250, 400, 0]))
    }

    /// Or a weight.
    pub(super) fn score(&mut self) -> Expr {
        let constant = |own: &mut Self| Expr::Literal(Value::Float(own.pick(&[1.0, 0.5, 0.75, 0.0])));
        match self.below(4) {
            0 => constant(self),
            3 if self.is_free() => self.value(Type::Float),
            _ => Expr::If([self.test(), constant(self), constant(self)].into()),
        }
    }
}

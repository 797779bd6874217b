//! Shapes that chance alone seldom makes.

use super::Generator;
use super::expr::binary;
use crate::ast::*;

fn input(name: &str) -> Expr {
    Expr::Call(name.into(), Vec::new())
}

impl Generator {
    pub(super) fn corner(&mut self) -> Kind {
        match self.below(6) {
            0..=3 => self.lopsided(),
            4 => self.best_level(),
            _ => self.copied_level(),
        }
    }

    /// Of two parts, only one can answer running.
    fn lopsided(&mut self) -> Kind {
        let condition = Kind::Condition(input("hungry"));
        let parts = [self.pick(&[Kind::Fail, condition.clone(), condition]), self.action()];
        let mut parts = parts.map(|kind| self.numbered(kind));
        if self.below(4) == 3 {
            parts.reverse();
        }
        if self.below(4) == 3 {
            return Kind::Composite(
                self.pick(&[Composite::MemorySequence, Composite::Pipeline]),
                parts.into(),
            );
        }
        let (is_eager, [body, recovery]) = (self.below(4) < 3, parts.map(|part| vec![part]));
        let count = self.one_in(2, |own| own.count(is_eager)).unwrap_or(Some(Expr::Literal(Value::Int(3))));
        Kind::Rounds { retries: true, is_eager, count, body, recovery: Some(recovery) }
    }

    /// NaN and minus infinity are among the levels, and few others pass.
    fn best_level(&mut self) -> Kind {
        let each = Each { name: self.fresh_name(), ty: Type::Float, list: input("levels") };
        let level = Expr::Name(each.name.clone());
        let filter =
            Expr::Not(binary(Operator::Greater, level.clone(), Expr::Literal(Value::Float(0.0))).into());
        let list = Expr::List(vec![Expr::Best(each.into(), Some(filter.into()), level.into())]);
        let each = Each { name: self.fresh_name(), ty: Type::Float, list };
        let action = self.action_given(&each.name, Type::Float);
        Kind::For { remembers: false, each, body: vec![self.numbered(action)] }
    }

    /// A host's `f32` goes through a list and an event, and is then compared.
    fn copied_level(&mut self) -> Kind {
        let each = Each { name: self.fresh_name(), ty: Type::Float, list: input("levels") };
        let values = [("at", input("target")), ("loudness", Expr::Name(each.name.clone()))];
        let argument = |(name, value): (&str, Expr)| Argument {
            parameter: name.into(),
            is_named: false,
            value: Passed::Expr(value),
        };
        let (loudness, tenth) = (self.fresh_name(), Expr::Literal(Value::Float(0.1)));
        let (condition, action) =
            (binary(Operator::Equal, Expr::Name(loudness.clone()), tenth), self.action());
        let test =
            Kind::Guard { follows: false, condition, body: vec![self.numbered(action)], otherwise: None };
        let names = vec![("_".into(), Type::Place), (loudness, Type::Float)];
        let steps = [
            Kind::Send("heard", values.map(argument).into()),
            Kind::On("heard", names, vec![self.numbered(test)]),
        ];
        Kind::For {
            remembers: self.pick(&[false, true]),
            each,
            body: steps.map(|kind| self.numbered(kind)).into(),
        }
    }
}

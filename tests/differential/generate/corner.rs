//! Shapes that chance alone seldom makes.

use super::Generator;
use super::expr::binary;
use crate::ast::*;

fn input(name: &str) -> Expr {
    Expr::Call(name.into(), Vec::new())
}

fn argument((name, value): (&str, Expr)) -> Argument {
    Argument { parameter: name.into(), is_named: false, value: Passed::Expr(value) }
}

impl Generator {
    pub(super) fn corner(&mut self) -> Kind {
        match self.below(9) {
            4 | 5 => self.best_level(),
            6 => self.copied_level(),
            7 | 8 if let Some((name, _)) = self.name_with(|role| role == Role::Out(Type::Int)) => {
                self.sent_by_cleanup(name)
            }
            _ => self.lopsided(),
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

    /// A branch assigns what the other's cleanup sends, and fails.
    fn sent_by_cleanup(&mut self, name: String) -> Kind {
        let values = [("words", input("sign")), ("way", input("trail")), ("n", Expr::Name(name.clone()))];
        let [work, send] = [self.action(), Kind::Send("told", values.map(argument).into())]
            .map(|kind| vec![self.numbered(kind)]);
        let steps = [Kind::Assign(name, None, input("tally")), Kind::Fail].map(|kind| self.numbered(kind));
        let branches = [Kind::Composite(Composite::Sequence, steps.into()), Kind::Finally(work, send)];
        Kind::Composite(Composite::Priority, branches.map(|kind| self.numbered(kind)).into())
    }

    /// NaN and minus infinity are among the levels, and few others pass.
    fn best_level(&mut self) -> Kind {
        let each = Each { name: self.fresh_name(), ty: Type::Float, list: input("levels") };
        let level = Expr::Name(each.name.clone());
        let filter = Expr::Not(
            binary(Operator::Greater, level.clone(), Expr::Negate(self.literal(Type::Float).into())).into(),
        );
        let list = Expr::List(vec![Expr::Best(each.into(), Some(filter.into()), level.into())]);
        let each = Each { name: self.fresh_name(), ty: Type::Float, list };
        let action = self.action_given(&each.name, Type::Float);
        Kind::For { remembers: false, each, body: vec![self.numbered(action)] }
    }

    /// A host's `f32` goes through a list and an event, and is then compared.
    fn copied_level(&mut self) -> Kind {
        let each = Each { name: self.fresh_name(), ty: Type::Float, list: input("levels") };
        let values = [("at", input("target")), ("loudness", Expr::Name(each.name.clone()))];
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

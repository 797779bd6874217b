//! Random expressions of a given type.

use super::{Generator, TYPES};
use crate::ast::Operator::*;
use crate::ast::*;
use crate::world::{EVENTS, INPUTS};

pub(super) fn binary(operator: Operator, left: Expr, right: Expr) -> Expr {
    Expr::Binary(operator, Box::new([left, right]))
}

impl Generator {
    /// For a place that expects the type, where an `int` widens and `none` needs no other hint.
    pub(super) fn expected(&mut self, ty: Type, depth: usize) -> Expr {
        match (ty, self.below(6)) {
            (Type::Float, 5) => Expr::Widen(self.expr(Type::Int, depth).into()),
            (Type::Place | Type::Route, choice) if choice == 5 || self.only_constants => self.literal(ty),
            (Type::List(element), choice) if choice == 5 || self.only_constants => {
                self.elements(*element, depth.saturating_sub(1), true)
            }
            _ => self.expr(ty, depth),
        }
    }

    pub(super) fn expr(&mut self, ty: Type, depth: usize) -> Expr {
        let deeper = depth.saturating_sub(1);
        let compound = match self.below(if depth == 0 { 7 } else { 16 }) {
            0 | 1 => None,
            2..=4 => self.name(ty),
            5..=7 => self.call(ty, depth),
            8 => {
                let parts = [self.expr(Type::Bool, deeper), self.expr(ty, deeper), self.expected(ty, deeper)];
                Some(Expr::If(parts.into()))
            }
            14 | 15 if !self.only_constants && !matches!(ty, Type::List(_)) => {
                Some(self.read_list(ty, deeper))
            }
            _ if ty == Type::Bool => Some(self.logic(deeper)),
            _ => self.arithmetic(ty, deeper),
        };
        compound.unwrap_or_else(|| match ty {
            Type::Place => Expr::Call("target".into(), Vec::new()),
            Type::Route => Expr::Call("trail".into(), Vec::new()),
            Type::List(element) => self.elements(*element, deeper, false),
            _ => self.literal(ty),
        })
    }

    /// Mostly one that changes from tick to tick.
    pub(super) fn changing(&mut self, ty: Type) -> Expr {
        let simple = match self.below(5) {
            0 | 1 => self.call(ty, 1),
            2 => self.name(ty),
            3 if ty == Type::Bool => Some(self.near_a_tenth()),
            _ => None,
        };
        simple.unwrap_or_else(|| self.expr(ty, 2))
    }

    /// The world's `f32`s are often 0.1, which they cannot hold exactly.
    fn near_a_tenth(&mut self) -> Expr {
        let sensor = Expr::Call(self.pick(&["left", "right"]).into(), Vec::new());
        let number = match self.below(3) {
            0 => Expr::Call(self.pick(&["min", "max"]).into(), vec![sensor, self.expr(Type::Float, 0)]),
            _ => self.changing(Type::Float),
        };
        binary(self.pick(&[LessOrEqual, Greater, Equal]), number, Expr::Literal(Value::Float(0.1)))
    }

    pub(super) fn literal(&mut self, ty: Type) -> Expr {
        match ty {
            Type::List(element) => Expr::List(self.several(0, 3, |own, _| own.literal(*element))),
            _ => Expr::Literal(self.value(ty)),
        }
    }

    /// From 0 to 3.
    pub(super) fn small_constant(&mut self) -> Expr {
        match self.below(5) {
            4 => {
                binary(Remainder, self.constantly(|own| own.expr(Type::Int, 1)), Expr::Literal(Value::Int(4)))
            }
            choice => Expr::Literal(Value::Int([2, 3, 1, 0][choice])),
        }
    }

    pub(super) fn value(&mut self, ty: Type) -> Value {
        match ty {
            Type::Bool => Value::Bool(self.pick(&[true, false])),
            Type::Int => Value::Int(self.pick(&[1, 0, 2, 3, 2, 7, (1 << 53) + 1, i64::MAX])),
            Type::Float => Value::Float(self.pick(&[1.0, 0.0, 0.5, 0.25, 2.5, 0.1, 1e308, 5e-324])),
            Type::Duration => {
                Value::Duration(self.pick(&[100_000_000, 0, 1, 250_000_000, 200_000_000, 1_000_000_000]))
            }
            Type::Mood => Value::Mood(self.pick(&MOODS)),
            Type::Place | Type::Route | Type::List(_) => ty.default_value(),
            Type::Text => Value::Text(self.pick(&TEXTS)),
        }
    }

    pub(super) fn name(&mut self, ty: Type) -> Option<Expr> {
        let varies = !self.only_constants;
        let fits =
            |role| role == Role::Value(ty) || varies && [Role::Live(ty), Role::Out(ty)].contains(&role);
        self.name_with(fits).map(|(name, _)| Expr::Name(name))
    }

    pub(super) fn call(&mut self, ty: Type, depth: usize) -> Option<Expr> {
        let fixed = INPUTS
            .into_iter()
            .chain([
                ("now", &[][..], Type::Duration),
                ("pi", &[][..], Type::Float),
                ("is_high", &[Type::Float][..], Type::Bool),
                ("feel", &[Type::Float, Type::Bool][..], Type::Mood),
            ])
            .chain(EVENTS.map(|name| (name, &[][..], Type::Bool)))
            .filter(|(.., result)| *result == ty)
            .map(|(name, parameters, ty)| (name.to_owned(), parameters.to_vec(), ty));
        let lets = self.program.lets.iter().map(|named| {
            (named.name.clone(), named.parameters.iter().map(|(_, ty)| *ty).collect(), named.ty)
        });
        let fitting = fixed.chain(lets).filter(|(_, parameters, result)| {
            *result == ty && !self.only_constants && (depth > 0 || parameters.is_empty())
        });
        let (name, parameters, _) = self.pick_any(fitting.collect())?;
        let arguments = parameters.into_iter().map(|ty| self.expected(ty, depth - 1)).collect();
        // Its parameter is optional.
        let arguments = match name.as_str() {
            "guess" => self.pick(&[arguments, Vec::new(), vec![Expr::Literal(Value::Absent)]]),
            _ => arguments,
        };
        Some(Expr::Call(name, arguments))
    }

    fn logic(&mut self, depth: usize) -> Expr {
        let (operator, types): (_, &[Type]) = match self.below(4) {
            0 => return Expr::Not(self.expr(Type::Bool, depth).into()),
            1 => (self.pick(&[And, Or]), &[Type::Bool]),
            2 => (self.pick(&[Equal, NotEqual]), if self.only_constants { &[Type::Int] } else { &TYPES }),
            _ => (
                self.pick(&[Less, LessOrEqual, Greater, GreaterOrEqual]),
                &[Type::Int, Type::Float, Type::Duration],
            ),
        };
        let ty = self.pick(types);
        let [left, right] = self.pair(ty, depth);
        binary(operator, left, right)
    }

    /// At least one has the type by itself.
    fn pair(&mut self, ty: Type, depth: usize) -> [Expr; 2] {
        let mut pair = [self.expr(ty, depth), self.expected(ty, depth)];
        pair.rotate_left(self.below(2));
        pair
    }

    fn arithmetic(&mut self, ty: Type, depth: usize) -> Option<Expr> {
        let call = |name: &str, arguments: &[Expr]| Expr::Call(name.into(), arguments.to_vec());
        let [int, float, duration] = [Type::Int, Type::Float, Type::Duration];
        Some(match (ty, self.below(if ty == float { 15 } else { 12 })) {
            (Type::Bool | Type::Mood | Type::Place | Type::Text | Type::Route | Type::List(_), _) => {
                return self.call(ty, depth + 1);
            }
            (_, 12..) => {
                let (name, count) = self.pick(&[
                    ("exp", 1),
                    ("ln", 1),
                    ("sin", 1),
                    ("cos", 1),
                    ("pow", 2),
                    ("atan2", 2),
                    ("lerp", 3),
                ]);
                call(name, &self.several(count, count, |own, _| own.expected(ty, depth)))
            }
            (_, 0) => Expr::Negate(self.expr(ty, depth).into()),
            (_, 1) => call("abs", &[self.expr(ty, depth)]),
            (_, 2) => call(self.pick(&["min", "max"]), &self.pair(ty, depth)),
            (_, 3) => {
                call("clamp", &[self.expected(ty, depth), self.expr(ty, depth), self.expected(ty, depth)])
            }
            (_, 4..=6) => Expr::Binary(self.pick(&[Add, Subtract]), self.pair(ty, depth).into()),
            (Type::Int, 7) => call(self.pick(&["floor", "round"]), &[self.expr(float, depth)]),
            (Type::Int, _) => Expr::Binary(self.pick(&[Multiply, Remainder]), self.pair(ty, depth).into()),
            (Type::Float, 7) => call("sqrt", &[self.expected(ty, depth)]),
            (Type::Float, 8) => {
                let sides = self.pick(&[int, duration]);
                Expr::Binary(Divide, self.pair(sides, depth).into())
            }
            (Type::Float, _) => {
                Expr::Binary(self.pick(&[Multiply, Divide, Remainder]), self.pair(ty, depth).into())
            }
            (Type::Duration, form) => {
                let number = self.pick(&[int, float]);
                let (time, number) = (self.expr(ty, depth), self.expr(number, depth));
                match form {
                    7 => binary(Multiply, number, time),
                    8 | 9 => binary(Multiply, time, number),
                    _ => binary(Divide, time, number),
                }
            }
        })
    }
}

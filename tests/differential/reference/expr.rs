//! The values of expressions.

use std::cmp::Ordering;

use super::Turn;
use super::arithmetic::{binary, extreme, signed};
use super::instance::{Binding, Instance, Scope, What};
use crate::ast::Value::{Bool, Duration, Float, Int};
use crate::ast::*;
use crate::world::dictated::QUESTIONS;

impl<'a> Turn<'a, '_> {
    pub fn is_true(&self, expr: &'a Expr, scope: &Scope<'a>) -> bool {
        self.value(expr, scope) == Some(Bool(true))
    }

    pub fn float(&self, expr: &'a Expr, scope: &Scope<'a>) -> Option<f64> {
        let Float(value) = self.value(expr, scope)? else { panic!("`{expr}` is not a float") };
        Some(value)
    }

    pub fn whole(&self, expr: &'a Expr, scope: &Scope<'a>) -> Option<i64> {
        let (Int(value) | Duration(value)) = self.value(expr, scope)? else {
            panic!("`{expr}` is not whole")
        };
        Some(value)
    }

    /// Nothing if it has no value.
    pub fn value(&self, expr: &'a Expr, scope: &Scope<'a>) -> Option<Value> {
        use Operator::*;
        let (value, is_true) = (|expr| self.value(expr, scope), |expr| self.is_true(expr, scope));
        Some(match expr {
            Expr::Literal(value) => *value,
            Expr::Name(name) => match scope.get(name) {
                Some(Binding::Live(expr, written_in)) => self.value(expr, written_in)?,
                Some(Binding::Element(value, ..)) => *value,
                _ => scope.variable(name).get(),
            },
            Expr::Call(question, action) if QUESTIONS.contains(&&**question) => {
                Bool(self.ask(question, action))
            }
            Expr::Call(name, arguments) => match self.agent.written_out(name, arguments, scope) {
                Some((body, scope)) => self.value(body, &scope)?,
                None => match arguments.iter().map(value).collect::<Option<Vec<_>>>() {
                    Some(arguments) => self.call(name, &arguments)?,
                    None if name == "near" => Bool(false),
                    None => return None,
                },
            },
            Expr::Widen(inner) => Float(self.whole(inner, scope)? as f64),
            Expr::Not(inner) => Bool(!is_true(inner)),
            Expr::Negate(inner) => signed(value(inner)?, i64::saturating_neg, |x| -x),
            Expr::Binary(Or, sides) => Bool(sides.iter().any(is_true)),
            Expr::Binary(And, sides) => Bool(sides.iter().all(is_true)),
            Expr::Binary(operator @ (Add | Subtract | Multiply | Divide | Remainder), sides) => {
                binary(*operator, value(&sides[0])?, value(&sides[1])?)
            }
            Expr::Binary(comparison, sides) => match (value(&sides[0]), value(&sides[1])) {
                (Some(Float(a)), Some(Float(b)))
                    if is_f32_of(a, b) && self.agent.may_be_f32(&sides[0], scope)
                        || is_f32_of(b, a) && self.agent.may_be_f32(&sides[1], scope) =>
                {
                    binary(*comparison, Float(a), Float(a))
                }
                (Some(a), Some(b)) => binary(*comparison, a, b),
                _ => Bool(false),
            },
            Expr::If(parts) => value(&parts[if is_true(&parts[0]) { 1 } else { 2 }])?,
            Expr::List(_) => panic!("`{expr}` is not a value"),
            Expr::Count(list) => Int(self.list(list, scope)?.len() as i64),
            Expr::Index(ty, parts) => {
                let list = self.list(&parts[0], scope)?;
                match usize::try_from(self.whole(&parts[1], scope)?) {
                    Ok(index) if index < list.len() => self.element(&list, index)?,
                    _ => ty.default_value(),
                }
            }
            Expr::Best(each, filter, score) => self.best(each, filter.as_deref(), score, scope)?,
        })
    }

    fn ask(&self, question: &str, arguments: &[Expr]) -> bool {
        let [Expr::Name(action)] = arguments else { panic!("`{question}` asks about an action") };
        let is_under_way = |node: &&Instance| {
            matches!(node.what, What::Node(Kind::Call(name, _)) if name == action)
                && node.is_running.get()
                && !node.is_held_back.get()
        };
        match question {
            "running" => self.agent.root.all().iter().any(is_under_way),
            _ => self.world.dictated.as_ref().unwrap().has_happened(question, action),
        }
    }

    fn call(&self, name: &str, arguments: &[Value]) -> Option<Value> {
        Some(match (name, arguments) {
            ("now", []) => Duration(self.agent.clock),
            ("abs", &[x]) => signed(x, i64::saturating_abs, f64::abs),
            ("min", &[a, b]) => extreme(Ordering::Less, a, b),
            ("max", &[a, b]) => extreme(Ordering::Greater, a, b),
            ("clamp", &[x, low, high]) => extreme(Ordering::Less, high, extreme(Ordering::Greater, low, x)),
            ("sqrt", &[Float(x)]) => Float(x.sqrt()),
            ("pi", []) => Float(std::f64::consts::PI),
            ("exp", &[Float(x)]) => Float(libm::exp(x)),
            ("ln", &[Float(x)]) => Float(libm::log(x)),
            ("sin", &[Float(x)]) => Float(libm::sin(x)),
            ("cos", &[Float(x)]) => Float(libm::cos(x)),
            ("pow", &[Float(x), Float(y)]) => Float(libm::pow(x, y)),
            ("atan2", &[Float(y), Float(x)]) => Float(libm::atan2(y, x)),
            ("lerp", &[Float(a), Float(b), Float(t)]) => Float(a + (b - a) * t),
            (event, []) if self.agent.program.events.iter().any(|queue| queue.name == event) => {
                Bool(self.agent.queues.is_waiting(event))
            }
            ("floor", &[Float(x)]) => Int(x.floor() as i64),
            ("round", &[Float(x)]) => Int(x.round() as i64),
            ("feel", &[Float(level), Bool(alarmed)]) => self.feel(level, alarmed, None),
            ("is_high", &[Float(level)]) => Bool(level.partial_cmp(&3.0)?.is_gt()),
            ("badge", []) => Int(self.world.badge().try_into().ok()?),
            ("near", [Value::Place(None), _]) => Bool(false),
            ("exit" | "gap", [Value::Place(None)]) | ("stretch", [Value::Route(None)]) => return None,
            _ => self.world.read(name, arguments),
        })
    }

    /// `held` is the running outcome of a `match`, with its margin.
    pub fn feel(&self, level: f64, alarmed: bool, held: Option<(Value, f64)>) -> Value {
        if level.is_nan() {
            return Value::Mood(Mood::Calm);
        }
        // Strengths are scaled up, so that the faintest does not round to 0.
        let (level, unit) = (level.clamp(0.0, 4.0), 2f64.powi(60));
        let degrees = [2.0 - level, level.min(4.0 - level), level - 2.0].map(|twice| twice * unit / 2.0);
        let rows = self.agent.program.table.iter().filter(|row| row.alarmed.is_none_or(|own| own == alarmed));
        let rules = rows.map(|row| (Value::Mood(row.outcome), degrees[row.level] * row.weight));
        let stronger = |best: (Value, f64), rule: (Value, f64)| if rule.1 > best.1 { rule } else { best };
        let (winner, winning) = rules.clone().fold((Value::Mood(Mood::Calm), 0.0), stronger);
        let Some((held, margin)) = held else { return winner };
        let holding = rules.filter(|rule| rule.0 == held).fold((held, 0.0), stronger).1;
        if holding == 0.0 || winning - holding > margin * unit { winner } else { held }
    }
}

/// Within the range of an `f32`.
fn is_f32_of(rounded: f64, exact: f64) -> bool {
    rounded == f64::from(exact as f32) && rounded != 0.0 && rounded.is_finite()
}

//! Scripts as expressions and assignments, with the conversions that theirs make unasked.

use super::Writer;
use super::code::{Body, Code, line};
use crate::base::words::printable;
use crate::front::ir::{show_float, show_string};
use crate::front::syntax::vocabulary::{LEADING_WORDS, NODE_WORDS};
use crate::tools::import::names::spell;
use crate::tools::import::xml::tree::{Expr, Key, Operator, Script};
use crate::tools::import::xml::ty::Type;

/// How tightly it holds together, loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Level {
    Choice,
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Sign,
    Atom,
}

#[derive(Clone)]
pub struct Value {
    pub text: String,
    level: Level,
    pub ty: Type,
    /// Its opposite, where that needs no `not`.
    opposite: Option<Box<Value>>,
}

impl Value {
    fn new(text: String, level: Level, ty: Type) -> Value {
        Value { text, level, ty, opposite: None }
    }

    pub fn atom(text: impl Into<String>, ty: Type) -> Value {
        Value::new(text.into(), Level::Atom, ty)
    }

    fn call(name: &str, arguments: &[&Value], ty: Type) -> Value {
        let arguments: Vec<&str> = arguments.iter().map(|it| it.text.as_str()).collect();
        Value::atom(format!("{name}({})", arguments.join(", ")), ty)
    }

    /// As a part of something that holds that tightly.
    pub fn within(&self, level: Level) -> String {
        if self.level < level { format!("({})", self.text) } else { self.text.clone() }
    }

    pub fn not(mut self) -> Value {
        match self.opposite.take() {
            Some(opposite) => *opposite,
            // `not a < b` is right, but is easily misread.
            None => Value {
                opposite: Some(Box::new(self.clone())),
                ..Value::new(format!("not {}", self.within(Level::Sum)), Level::Not, Type::Bool)
            },
        }
    }

    pub fn joined(self, word: &str, right: &Value) -> Value {
        let level = if word == "or" { Level::Or } else { Level::And };
        Value::new(format!("{} {word} {}", self.within(level), right.within(level)), level, Type::Bool)
    }

    pub fn compared(&self, sign: &str, right: &Value) -> Value {
        let with = |sign| {
            Value::new(
                format!("{} {sign} {}", self.within(Level::Sum), right.within(Level::Sum)),
                Level::Comparison,
                Type::Bool,
            )
        };
        let opposite = match sign {
            "==" => Some("!="),
            "!=" => Some("=="),
            _ => None,
        };
        Value { opposite: opposite.map(|sign| Box::new(with(sign))), ..with(sign) }
    }

    /// After a word such as `if` or `wait`.
    pub fn head(&self) -> String {
        match self.first_word() {
            "until" | "margin" => format!("({})", self.text),
            _ => self.within(Level::Or),
        }
    }

    /// As a node that succeeds if it is true.
    pub fn node(&self) -> Code {
        let word = self.first_word();
        let begins_node = NODE_WORDS.contains(&word) || LEADING_WORDS.contains(&word) || word == "var";
        line(if begins_node { format!("({})", self.text) } else { self.within(Level::Or) })
    }

    fn first_word(&self) -> &str {
        self.text.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default()
    }
}

impl Writer<'_> {
    pub fn assignments(&mut self, script: &Script) -> Body {
        self.place = script.span;
        script.assignments.iter().map(|(key, value)| self.assignment(key, value)).collect()
    }

    fn assignment(&mut self, key: &Key, value: &Expr) -> Code {
        let Value { text: name, ty, .. } = self.key(key);
        let written = self.expression(value, &ty);
        let step = ["+", "-"].into_iter().find_map(|sign| match value {
            Expr::Binary(Operator::Arithmetic(it), parts)
                if *it == sign && parts[0] == Expr::Key(key.clone()) =>
            {
                Some((sign, written.text.strip_prefix(&format!("{name} {sign} "))?))
            }
            _ => None,
        });
        line(match step {
            Some((sign, step)) => format!("{name} {sign}= {step}"),
            None => format!("{name} = {}", written.text),
        })
    }

    /// Whether the script's value is true. Its assignments must come first.
    pub fn test(&mut self, script: &Script) -> Value {
        self.place = script.span;
        self.truth(script.value.as_ref().expect("a test has a value"))
    }

    /// The value of a built-in node's port.
    pub fn operand(&mut self, script: &Script) -> Value {
        self.place = script.span;
        let value = script.value.as_ref().expect("an operand has a value");
        match &script.wanted {
            Some(ty) => self.expression(value, ty),
            None => self.plain(value),
        }
    }

    pub fn key(&mut self, key: &Key) -> Value {
        Value::atom(self.naming.key(self.tree, key), self.plan.types.of_key(self.tree, key))
    }

    pub fn expression(&mut self, expr: &Expr, ty: &Type) -> Value {
        match expr {
            Expr::Text(text) | Expr::String(text) => self.literal(text, ty),
            Expr::Unset => self.unset(ty),
            Expr::Int(number @ (0 | 1)) if *ty == Type::Bool => {
                Value::atom((*number == 1).to_string(), Type::Bool)
            }
            _ => {
                let value = self.plain(expr);
                self.convert(value, ty)
            }
        }
    }

    pub fn literal(&mut self, text: &str, ty: &Type) -> Value {
        self.constant(text, ty).unwrap_or_else(|| {
            let text = self.string(text);
            self.convert(text, ty)
        })
    }

    /// Nothing if only the host can read it.
    pub fn constant(&mut self, text: &str, ty: &Type) -> Option<Value> {
        let member = spell(text.trim());
        match ty.literal(text) {
            Some(literal) => Some(Value { ty: ty.clone(), ..self.plain(&literal) }),
            None if text.is_empty() => Some(self.unset(ty)),
            None if self.plan.declared.members(ty)?.contains(&member) => {
                Some(Value::atom(format!("{}.{member}", ty.name()), ty.clone()))
            }
            None => None,
        }
    }

    pub fn unset(&mut self, ty: &Type) -> Value {
        let member = self
            .plan
            .declared
            .members(ty)
            .and_then(<[String]>::first)
            .map(|first| format!("{}.{first}", ty.name()));
        let text = match ty {
            Type::Bool => "false",
            Type::Int => "0",
            Type::Float => "0.0",
            Type::String => "\"\"",
            Type::Duration => "0s",
            Type::Named(_) => member.as_deref().unwrap_or("none"),
        };
        Value::atom(text, ty.clone())
    }

    fn string(&mut self, text: &str) -> Value {
        let lines: Vec<String> = text.split('\n').map(printable).collect();
        let shown = lines.join("\n");
        if shown != text {
            self.not_exact(
                self.place,
                "a string cannot hold a control character, so this has its escape as text",
            );
        }
        Value::atom(show_string(&shown), Type::String)
    }

    fn truth(&mut self, expr: &Expr) -> Value {
        match self.plain(expr) {
            value if value.ty == Type::Bool => value,
            value => value.compared("!=", &self.unset(&value.ty)),
        }
    }

    fn convert(&mut self, value: Value, ty: &Type) -> Value {
        match (&value.ty, ty) {
            (from, to) if from == to => value,
            (Type::Int, Type::Float) => Value { ty: Type::Float, ..value },
            (Type::Bool, Type::Int | Type::Float) => {
                Value::new(format!("if {} then 1 else 0", value.within(Level::Or)), Level::Choice, ty.clone())
            }
            (Type::Int | Type::Float, Type::Bool) => {
                self.not_exact(self.place, "a `bool` is needed here, so only whether this is 0 is kept");
                value.compared("!=", &Value::atom("0", Type::Int))
            }
            (Type::Float, Type::Int) => {
                self.not_exact(
                    self.place,
                    "a whole number is needed here, so this is rounded, where theirs would refuse a fraction",
                );
                Value::call("round", &[&value], Type::Int)
            }
            (from, to) => {
                let (wanted, words) = (
                    format!("{}_to_{}", from.name(), to.name()),
                    "Converts, as BehaviorTree.CPP does unasked.",
                );
                let name = self.input(&wanted, words, &[("value", from)], to);
                self.guessed(
                    self.place,
                    format!("this is needed as `{}`, so the host converts it with `{name}`", to.name()),
                );
                Value::call(&name, &[&value], ty.clone())
            }
        }
    }

    /// In the type that it has by itself.
    fn plain(&mut self, expr: &Expr) -> Value {
        let number = |text: String, ty| {
            Value::new(text.clone(), if text.starts_with('-') { Level::Sign } else { Level::Atom }, ty)
        };
        match expr {
            Expr::Bool(truth) => {
                let [value, opposite] =
                    [*truth, !truth].map(|truth| Value::atom(truth.to_string(), Type::Bool));
                Value { opposite: Some(Box::new(opposite)), ..value }
            }
            Expr::Int(whole) => number(whole.to_string(), Type::Int),
            Expr::Float(real) => {
                let digits = show_float(*real);
                number(if digits.contains(['.', 'e']) { digits } else { digits + ".0" }, Type::Float)
            }
            Expr::String(text) | Expr::Text(text) => self.string(text),
            Expr::Unset => self.unset(&Type::unknown()),
            Expr::Key(key) => self.key(key),
            Expr::Not(test) => self.truth(test).not(),
            Expr::Negate(inner) => {
                let value = self.plain(inner);
                let ty = value.ty.as_number();
                Value::new(format!("-{}", self.convert(value, &ty).within(Level::Atom)), Level::Sign, ty)
            }
            Expr::Host(input, original) => {
                let original = self.plain(original);
                let words =
                    "The latest that has been published for `GoalUpdater`, if it is newer than this one.";
                let name = self.input(input, words, &[("original", &original.ty)], &original.ty);
                Value::call(&name, &[&original], original.ty.clone())
            }
            Expr::Choice(parts) => {
                let test = self.truth(&parts[0]).within(Level::Or);
                let [then, otherwise] = self.sides(Operator::Equality("=="), &parts[1], &parts[2]);
                Value::new(
                    format!("if {test} then {} else {}", then.within(Level::Or), otherwise.text),
                    Level::Choice,
                    then.ty,
                )
            }
            Expr::Binary(Operator::Logic(word), parts) => {
                self.truth(&parts[0]).joined(word, &self.truth(&parts[1]))
            }
            Expr::Binary(operator, parts) => {
                let [left, right] = self.sides(*operator, &parts[0], &parts[1]);
                // Groot saves a case that is not used as empty, which is equal to no number.
                if left.ty != Type::String && parts.contains(&Expr::Text(String::new())) {
                    return Value::atom("false", Type::Bool);
                }
                self.binary(*operator, left, right)
            }
        }
    }

    /// Both in the type that the operator takes them as.
    fn sides(&mut self, operator: Operator, left: &Expr, right: &Expr) -> [Value; 2] {
        // A literal is written anew in that type. Anything else is written once.
        let is_literal = |expr: &Expr| matches!(expr, Expr::Text(_) | Expr::String(_) | Expr::Int(_));
        let [one, other] = [left, right].map(|side| self.plain(side));
        let ty = match (left, right) {
            (Expr::Text(one), Expr::Text(other)) if Type::Float.reads(one) && Type::Float.reads(other) => {
                Type::Float
            }
            (_, Expr::Int(0 | 1)) if one.ty == Type::Bool && matches!(operator, Operator::Equality(_)) => {
                Type::Bool
            }
            _ => operator.operands(&one.ty, &other.ty),
        };
        [(left, one), (right, other)].map(|(expr, value)| {
            if is_literal(expr) { self.expression(expr, &ty) } else { self.convert(value, &ty) }
        })
    }

    fn binary(&mut self, operator: Operator, left: Value, right: Value) -> Value {
        let ty = left.ty.clone();
        let mut helper = |name, ty| Value::call(&self.helper(name), &[&left, &right], ty);
        match (operator, &ty) {
            (Operator::Equality(sign), Type::Bool) if ["true", "false"].contains(&right.text.as_str()) => {
                if (sign == "==") == (right.text == "true") {
                    left
                } else {
                    left.not()
                }
            }
            (Operator::Equality("=="), Type::Float) => helper("is_close", Type::Bool),
            (Operator::Equality(_), Type::Float) => helper("is_close", Type::Bool).not(),
            (Operator::Order(sign), Type::String) => {
                helper("compare_text", Type::Int).compared(sign, &Value::atom("0", Type::Int))
            }
            (Operator::Equality(sign) | Operator::Order(sign), _) => left.compared(sign, &right),
            (Operator::Join, _) | (_, Type::String) => helper("join", Type::String),
            (Operator::Bits("bit_xor"), Type::Bool) => left.compared("!=", &right),
            (Operator::Bits(name), Type::Bool) => left.joined(name.trim_start_matches("bit_"), &right),
            (Operator::Bits(name), _) => helper(name, Type::Int),
            (Operator::Logic(word), _) => left.joined(word, &right),
            (Operator::Arithmetic(sign), _) => {
                let (level, tighter) = if matches!(sign, "+" | "-") {
                    (Level::Sum, Level::Product)
                } else {
                    (Level::Product, Level::Sign)
                };
                let text = format!("{} {sign} {}", left.within(level), right.within(tighter));
                Value::new(text, level, if sign == "/" { Type::Float } else { ty })
            }
        }
    }
}

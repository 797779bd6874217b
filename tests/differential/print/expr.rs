//! What fits on a line: expressions, types and parameters.

use std::fmt::{self, Display};

use crate::ast::*;
use crate::world::event_parameters;

pub fn list(items: impl IntoIterator<Item: Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

pub fn after(prefix: &str, item: &Option<impl Display>) -> String {
    item.as_ref().map(|item| format!("{prefix}{item}")).unwrap_or_default()
}

fn tightness(expr: &Expr) -> u8 {
    match expr {
        Expr::Widen(inner) => tightness(inner),
        Expr::Binary(Operator::Or, _) => 1,
        Expr::Binary(Operator::And, _) => 2,
        Expr::Not(_) => 3,
        Expr::Binary(Operator::Add | Operator::Subtract, _) => 5,
        Expr::Binary(Operator::Multiply | Operator::Divide | Operator::Remainder, _) => 6,
        Expr::Binary(..) => COMPARISON,
        Expr::Best(..) => 0,
        _ => 7,
    }
}

const COMPARISON: u8 = 4;

fn operand(expr: &Expr, least: u8) -> String {
    if tightness(expr) < least { format!("({expr})") } else { expr.to_string() }
}

/// An expression that more of the line follows.
pub struct Head<'a>(pub &'a Expr);

macro_rules! display {
    ($($ty:ty: |$it:pat_param| $text:expr;)+) => {$(
        impl Display for $ty {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                let $it = self;
                f.write_str(&$text)
            }
        }
    )+};
}

display! {
    Expr: |expr| match expr {
        Expr::Literal(value) => value.to_string(),
        Expr::Name(name) => name.clone(),
        Expr::Call(name, arguments) if arguments.is_empty() => name.clone(),
        Expr::Call(name, arguments) => format!("{name}({})", list(arguments, ", ")),
        Expr::Widen(inner) => inner.to_string(),
        Expr::Not(inner) => format!("not {}", operand(inner, tightness(expr))),
        Expr::Negate(inner) => format!("-{}", operand(inner, tightness(expr))),
        Expr::Binary(operator, sides) => {
            let own = tightness(expr);
            let left = operand(&sides[0], own + u8::from(own == COMPARISON));
            format!("{left} {operator} {}", operand(&sides[1], own + 1))
        }
        Expr::If(parts) => format!("(if {} then {} else {})", Head(&parts[0]), Head(&parts[1]), Head(&parts[2])),
        Expr::List(elements) => format!("[{}]", list(elements, ", ")),
        Expr::Count(inner) => format!("count({inner})"),
        Expr::Index(_, parts) => format!("{}[{}]", parts[0], parts[1]),
        Expr::Best(each, filter, score) => {
            format!("best {each}{} by {score}", after(" where ", &filter.as_deref().map(Head)))
        }
    };
    Head<'_>: |Head(expr)| operand(expr, 1);
    Each: |Each { name, list, .. }| format!("{name} in {list}");
    Queue: |Queue { name, keep, lifetime }| {
        let parameters = list(event_parameters(name), ", ");
        let lifetime = lifetime.map(Value::Duration);
        format!("event {name}({parameters}){}{}", after(" keep ", keep), after(" for ", &lifetime))
    };
    Value: |value| match value {
        Value::Bool(value) => value.to_string(),
        Value::Int(value) => value.to_string(),
        Value::Float(value) => format!("{value:?}"),
        Value::Duration(nanoseconds) => format!("{}ms", *nanoseconds as f64 / 1e6),
        Value::Mood(mood) => format!("{mood:?}").to_lowercase(),
        Value::Place(_) | Value::Route(_) | Value::Absent => "none".to_owned(),
        Value::Text(text) => format!("{text:?}"),
    };
    Variable: |Variable { name, ty, value, .. }| format!("{name}: {ty} = {value}");
    Parameter: |Parameter { name, role, default }| match role {
        Role::Value(ty) => format!("{name}: {ty}{}", after(" = ", default)),
        // It is live without the word.
        Role::Live(ty @ Type::List(_)) => format!("{name}: {ty}{}", after(" = ", default)),
        Role::Live(ty) => format!("live {name}: {ty}{}", after(" = ", default)),
        Role::Out(ty) => format!("out {name}: {ty}"),
        Role::Tree => format!("{name}: tree"),
    };
    Type: |ty| match ty {
        Type::List(element) => format!("list {element}"),
        Type::Text => "string".to_owned(),
        Type::Mood | Type::Place | Type::Route => format!("{ty:?}"),
        _ => format!("{ty:?}").to_lowercase(),
    };
    Operator: |&operator| {
        ["or", "and", "==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/", "%"][operator as usize]
    };

}

//! Operators, on values.

use std::cmp::Ordering;

use crate::ast::Value::{Bool, Duration, Float, Int};
use crate::ast::*;

pub fn signed(value: Value, whole: fn(i64) -> i64, float: fn(f64) -> f64) -> Value {
    match value {
        Int(x) => Int(whole(x)),
        Duration(x) => Duration(whole(x)),
        Float(x) => Float(float(x)),
        _ => panic!("{value:?} has no sign"),
    }
}

pub fn compare(a: Value, b: Value) -> Option<Ordering> {
    match (a, b) {
        (Int(a), Int(b)) | (Duration(a), Duration(b)) => Some(a.cmp(&b)),
        (Float(a), Float(b)) => a.partial_cmp(&b),
        _ => panic!("{a:?} and {b:?} have no order"),
    }
}

pub fn extreme(wanted: Ordering, a: Value, b: Value) -> Value {
    let order = match (a, b) {
        (Float(x), _) if x.is_nan() => return b,
        (Float(x), Float(y)) if !y.is_nan() => Some(y.total_cmp(&x)),
        _ => compare(b, a),
    };
    if order == Some(wanted) { b } else { a }
}

pub fn binary(operator: Operator, a: Value, b: Value) -> Value {
    use Operator::*;
    match (operator, a, b) {
        (Equal, ..) => Bool(a == b),
        (NotEqual, ..) => Bool(a != b),
        (Less, ..) => Bool(compare(a, b).is_some_and(Ordering::is_lt)),
        (LessOrEqual, ..) => Bool(compare(a, b).is_some_and(Ordering::is_le)),
        (Greater, ..) => Bool(compare(a, b).is_some_and(Ordering::is_gt)),
        (GreaterOrEqual, ..) => Bool(compare(a, b).is_some_and(Ordering::is_ge)),
        (Add, Int(a), Int(b)) => Int(a.saturating_add(b)),
        (Add, Duration(a), Duration(b)) => Duration(a.saturating_add(b)),
        (Add, Float(a), Float(b)) => Float(a + b),
        (Subtract, Int(a), Int(b)) => Int(a.saturating_sub(b)),
        (Subtract, Duration(a), Duration(b)) => Duration(a.saturating_sub(b)),
        (Subtract, Float(a), Float(b)) => Float(a - b),
        (Multiply, Int(a), Int(b)) => Int(a.saturating_mul(b)),
        (Multiply, Float(a), Float(b)) => Float(a * b),
        (Multiply, Duration(time), Int(by)) | (Multiply, Int(by), Duration(time)) => {
            Duration(time.saturating_mul(by))
        }
        (Multiply, Duration(time), Float(by)) | (Multiply, Float(by), Duration(time)) => {
            Duration((time as f64 * by).round() as i64)
        }
        (Divide, Int(a), Int(b)) | (Divide, Duration(a), Duration(b)) => Float(a as f64 / b as f64),
        (Divide, Float(a), Float(b)) => Float(a / b),
        (Divide, Duration(time), Float(by)) => Duration((time as f64 / by).round() as i64),
        (Divide, Duration(_), Int(0)) => binary(Divide, a, Float(0.0)),
        (Divide, Duration(time), Int(by)) => {
            let twice = 2 * i128::from(time) / i128::from(by);
            Duration(((twice + twice.signum()) / 2).min(i64::MAX.into()) as i64)
        }
        (Remainder, Int(_), Int(0)) => Int(0),
        (Remainder, Int(a), Int(b)) => Int(i128::from(a).rem_euclid(b.into()) as i64),
        (Remainder, Float(_), Float(0.0)) => Float(0.0),
        (Remainder, Float(a), Float(b)) => {
            Float(if a % b < 0.0 { (a % b + b.abs()).min(b.abs().next_down()) } else { (a % b).abs() })
        }
        _ => panic!("{a:?} {operator} {b:?} has no meaning"),
    }
}

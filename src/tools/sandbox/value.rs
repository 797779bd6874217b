//! Values as a control holds them: as text, which means the same after an edit of the program.

use super::lexicon::Lexicon;
use crate::base::words::excerpt;
use crate::front::ir::{Program, Type, show_duration, show_float, show_string};
use crate::host::leaves::Plain;
use crate::tools::declared::host_value;

const NONE: &str = "none";

/// A duration is in seconds, a string has no quotes, and a host value is its number. An error says what is wanted.
pub fn read<'t>(program: &Program, ty: Type, text: &'t str) -> Result<Plain<'t>, String> {
    let (value, wanted) = match ty {
        Type::Bool => (text.parse().ok().map(Plain::Bool), "`true` or `false`"),
        // The least has no literal, so no test could give it.
        Type::Int => (
            text.parse().ok().filter(|&it| it != i64::MIN).map(Plain::Int),
            "a whole number of up to 18 digits",
        ),
        // The sum makes -0 the 0 that a test is given.
        Type::Float => {
            (text.parse().ok().filter(|it: &f64| it.is_finite()).map(|it| Plain::Float(it + 0.0)), "a number")
        }
        Type::Duration => (nanoseconds(text).map(Plain::Duration), "a number of seconds, up to 290 years"),
        Type::String => {
            let string = if has_literal(text) { Some(Plain::String(text.into())) } else { None };
            (string, "text without control characters")
        }
        Type::Enum(id) => (program.enums[id].indices.get(text).copied().map(Plain::Member), "a member"),
        Type::Host(_) if text == NONE => return Ok(Plain::Host(None)),
        Type::Host(_) => {
            (text.parse().ok().filter(|&it| it > 0).map(host_value), "`none`, or a number from 1")
        }
        Type::List(_) | Type::Tree | Type::Error => unreachable!("no control holds {ty:?}"),
    };
    value.ok_or_else(|| {
        if text.is_empty() {
            format!("write {wanted}")
        } else {
            format!("write {wanted}, not `{}`", excerpt(text))
        }
    })
}

pub fn nanoseconds(seconds: &str) -> Option<i64> {
    let nanoseconds = (seconds.parse::<f64>().ok()? * 1e9).round();
    (nanoseconds.abs() < i64::MAX as f64).then_some(nanoseconds as i64)
}

/// The type's default.
pub fn zero(program: &Program, ty: Type) -> &str {
    match ty {
        Type::Bool => "false",
        Type::Int | Type::Float | Type::Duration => "0",
        Type::Enum(id) => &program.enums[id].members[0].text,
        Type::Host(_) => NONE,
        Type::String | Type::List(_) | Type::Tree | Type::Error => "",
    }
}

/// As a test writes it. Nothing if it cannot, as for NaN.
pub fn literal(program: &Lexicon, ty: Type, value: &Plain) -> Option<String> {
    Some(match *value {
        Plain::Bool(value) => value.to_string(),
        Plain::Int(i64::MIN) | Plain::Duration(i64::MIN) | Plain::Object(_) => return None,
        Plain::Int(value) => value.to_string(),
        Plain::Float(value) if value.is_finite() => show_float(value + 0.0),
        Plain::Float(_) => return None,
        Plain::Duration(value) => show_duration(value),
        Plain::String(ref text) => show_string(text),
        Plain::Member(place) => {
            let Type::Enum(id) = ty else { return None };
            program.member(id, place)
        }
        Plain::Host(None) | Plain::Absent => NONE.to_owned(),
        Plain::Host(Some([a, b, c, d, ..])) => {
            format!("{}({})", program.type_name(ty), u32::from_le_bytes([a, b, c, d]))
        }
    })
}

fn has_literal(text: &str) -> bool {
    text.chars().all(|it| !it.is_control() || matches!(it, '\n' | '\t'))
}

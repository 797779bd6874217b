//! Types, values and signatures, as `.bt` writes them.

use std::borrow::Cow;

use super::{Event, Leaf, Local, Program, Role, Type};
use crate::base::arithmetic::{Word, float, int};
use crate::base::words::as_call;

const SHOWN_ELEMENTS: usize = 32;

impl Program {
    pub fn type_name(&self, ty: Type) -> Cow<'_, str> {
        Cow::Borrowed(match ty {
            Type::Bool => "bool",
            Type::Int => "int",
            Type::Float => "float",
            Type::Duration => "duration",
            Type::String => "string",
            Type::Enum(id) => &self.enums[id].name.text,
            Type::Host(id) => &self.host_types[id].name.text,
            Type::List(_) => {
                return format!("list {}", self.type_name(ty.element().unwrap_or_default())).into();
            }
            Type::Tree => "tree",
            Type::Error => "?",
        })
    }

    /// "an `int`", "a `Place`"
    pub fn a_type(&self, ty: Type) -> String {
        let name = self.type_name(ty);
        format!("{} `{name}`", if name.starts_with(|c| "aeioAEIO".contains(c)) { "an" } else { "a" })
    }

    /// A host value is shown as a test's stand-in.
    pub fn show_value(&self, value: Word, ty: Type) -> String {
        match ty {
            Type::Bool => (value != 0).to_string(),
            Type::Int => int(value).to_string(),
            Type::Float => show_float(float(value)),
            Type::Duration => show_duration(int(value)),
            Type::String => show_string(&self.strings[value as usize]),
            Type::Enum(id) => self.enums[id].members[value as usize].text.clone(),
            Type::Host(_) if value == 0 => "none".to_owned(),
            Type::Host(id) => format!("{}({})", self.host_types[id].name, value as u32),
            Type::List(_) => {
                let show = |&element: &Word| self.show_value(element, ty.element().unwrap_or_default());
                let elements = &self.lists[value as usize];
                let shown: Vec<String> = elements.iter().take(SHOWN_ELEMENTS).map(show).collect();
                format!("[{}{}]", shown.join(", "), if elements.len() > shown.len() { ", …" } else { "" })
            }
            Type::Tree | Type::Error => "?".to_owned(),
        }
    }

    /// `walk_to(place: Place, speed: float = 1)`
    pub fn show_signature(&self, name: &str, parameters: &[Local]) -> String {
        let parameter = |parameter: &Local| {
            let mode = match parameter.role {
                Role::Live if !parameter.ty.is_list() => "live ",
                Role::Out => "out ",
                Role::Value | Role::Live | Role::Variable => "",
            };
            let default = match parameter.default {
                Some(_) if parameter.is_optional => " = none".to_owned(),
                Some(_) if parameter.role == Role::Out => " = _".to_owned(),
                Some(value) if parameter.ty != Type::Error => {
                    format!(" = {}", self.show_value(value, parameter.ty))
                }
                _ => String::new(),
            };
            format!("{mode}{}: {}{default}", parameter.name, self.type_name(parameter.ty))
        };
        as_call(name, &Vec::from_iter(parameters.iter().map(parameter)))
    }

    pub fn show_event(&self, event: &Event) -> String {
        let mut text = format!("event {}", self.show_signature(&event.name.text, &event.parameters));
        if event.capacity != 1 {
            text += &format!(" keep {}", event.capacity);
        }
        if let Some(lifetime) = event.lifetime {
            text += &format!(" for {}", show_duration(lifetime));
        }
        text
    }

    pub fn show_leaf(&self, leaf: &Leaf) -> String {
        let signature = self.show_signature(&leaf.name.text, &leaf.parameters);
        match leaf.result {
            None => format!("action {signature}"),
            Some(Type::Bool) => format!("condition {signature}"),
            Some(ty) => format!("input {signature}: {}", self.type_name(ty)),
        }
    }
}

/// The shortest text that reads back as the same number.
pub fn show_float(value: f64) -> String {
    let is_moderate = value == 0.0 || (1e-6..1e15).contains(&value.abs());
    if is_moderate { value.to_string() } else { format!("{value:e}") }
}

pub fn show_duration(nanoseconds: i64) -> String {
    let (sign, magnitude) = (if nanoseconds < 0 { "-" } else { "" }, nanoseconds.unsigned_abs());
    let (unit, digits) = if (1..1_000_000_000).contains(&magnitude) { ("ms", 6) } else { ("s", 9) };
    let scale = 10u64.pow(digits as u32);
    let number = format!("{}.{:0digits$}", magnitude / scale, magnitude % scale);
    format!("{sign}{}{unit}", number.trim_end_matches('0').trim_end_matches('.'))
}

pub fn show_string(text: &str) -> String {
    format!(
        "\"{}\"",
        text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n").replace('\t', "\\t")
    )
}

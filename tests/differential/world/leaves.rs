//! The actions, inputs and events that every random program has.

use crate::ast::{Expr, Parameter, Role, Type, Value};

pub struct Action {
    pub name: &'static str,
    pub parameters: &'static [(&'static str, Role)],
    pub hears_halts: bool,
    pub is_all_optional: bool,
}

pub(super) const fn action(name: &'static str, parameters: &'static [(&'static str, Role)]) -> Action {
    Action { name, parameters, hears_halts: true, is_all_optional: false }
}

pub const WALK: Action = action("walk", &[]);
pub const IDLE: Action = Action { hears_halts: false, ..action("idle", &[]) };
/// Changes inputs, when it is called and when it is halted.
pub const STIR: Action = action("stir", &[]);
/// Refuses `none`.
pub const GO: Action =
    action("go", &[("place", Role::Value(Type::Place)), ("speed", Role::Value(Type::Float))]);
pub const FIND: Action = action("find", &[("spot", Role::Out(Type::Place)), ("tries", Role::Out(Type::Int))]);
pub const NOTE: Action = Action {
    hears_halts: false,
    ..action(
        "note",
        &[("flag", Role::Value(Type::Bool)), ("n", Role::Value(Type::Int)), ("x", Role::Value(Type::Float))],
    )
};
pub const SAY: Action = action(
    "say",
    &[
        ("text", Role::Value(Type::Text)),
        ("tone", Role::Value(Type::Mood)),
        ("to", Role::Value(Type::Place)),
        ("length", Role::Value(Type::Duration)),
    ],
);
/// Takes a `u8`.
pub const PAY: Action = action("pay", &[("coins", Role::Value(Type::Int))]);
pub const AIM: Action = Action {
    is_all_optional: true,
    ..action(
        "aim",
        &[
            ("speed", Role::Value(Type::Float)),
            ("steps", Role::Value(Type::Int)),
            ("code", Role::Out(Type::Int)),
        ],
    )
};
pub const PLOT: Action = action("plot", &[("way", Role::Out(Type::Route)), ("words", Role::Out(Type::Text))]);
/// Refuses `none`.
pub const FOLLOW: Action = action("follow", &[("way", Role::Value(Type::Route))]);
pub const ACTIONS: [&Action; 11] = [&WALK, &IDLE, &STIR, &GO, &FIND, &NOTE, &SAY, &PAY, &AIM, &PLOT, &FOLLOW];

/// Each with its parameters and its result. `near`, `exit`, `exits`, `gap` and `stretch` refuse `none`,
/// and `badge` has no value at times. `left`, `right`, `gap` and `levels` are `f32`.
pub const INPUTS: [(&str, &[Type], Type); 27] = [
    ("gap", &[Type::Place], Type::Float),
    ("badge", &[], Type::Int),
    ("hungry", &[], Type::Bool),
    ("tired", &[], Type::Bool),
    ("near", &[Type::Place, Type::Float], Type::Bool),
    ("tally", &[], Type::Int),
    ("heat", &[], Type::Float),
    ("left", &[], Type::Float),
    ("right", &[], Type::Float),
    ("delay", &[], Type::Duration),
    ("mood", &[], Type::Mood),
    ("target", &[], Type::Place),
    ("exit", &[Type::Place], Type::Place),
    ("beyond", &[Type::Place, Type::Int], Type::Place),
    ("guess", &[Type::Float], Type::Float),
    ("sign", &[], Type::Text),
    ("letters", &[Type::Text], Type::Int),
    ("trail", &[], Type::Route),
    ("stretch", &[Type::Route], Type::Int),
    ("posts", &[], Type::List(&Type::Place)),
    ("exits", &[Type::Place], Type::List(&Type::Place)),
    ("numbers", &[Type::Int], Type::List(&Type::Int)),
    ("levels", &[], Type::List(&Type::Float)),
    ("votes", &[], Type::List(&Type::Bool)),
    ("moods", &[], Type::List(&Type::Mood)),
    ("signs", &[Type::Text], Type::List(&Type::Text)),
    ("branches", &[Type::Route], Type::List(&Type::Route)),
];

pub const EVENTS: [&str; 3] = ["ping", "heard", "told"];

pub fn event_parameters(event: &str) -> Vec<Parameter> {
    let parameters: &[_] = match event {
        "heard" => &[("at", Type::Place, None), ("loudness", Type::Float, Some(Value::Float(0.5)))],
        "told" => &[("words", Type::Text, None), ("way", Type::Route, None), ("n", Type::Int, None)],
        "felt" => &[("how", Type::Mood, None)],
        "paid" => &[("coins", Type::Int, None)],
        "warmed" => &[("to", Type::Float, None)],
        "saw" => &[("at", Type::Place, None)],
        _ => &[],
    };
    let parameter = |&(name, ty, default): &(&str, Type, Option<Value>)| Parameter {
        name: name.into(),
        role: Role::Value(ty),
        default: default.map(Expr::Literal),
    };
    parameters.iter().map(parameter).collect()
}

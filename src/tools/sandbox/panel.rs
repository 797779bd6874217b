//! The controls, as plain data.

use std::collections::{BTreeSet, HashMap};

use serde::Serialize;

use super::scene::{Prelude, Scene};
use super::settings::Field;
use crate::base::words::{all_of, count};
use crate::front::ir::{Event, Leaf, Local, Program, Type, show_duration, show_float};
use crate::host::ReloadReport;

/// Of one input's arguments, and of the strings that a control offers.
const MOST_SHOWN: usize = 200;
const FEW_MEMBERS: usize = 4;

#[derive(Serialize)]
pub struct Panel {
    pub ticks: usize,
    pub clock: String,
    /// Of the last tick.
    pub answer: Option<String>,
    /// What an edit since then has done to the agent.
    pub reload: Option<String>,
    pub inputs: Vec<Control>,
    pub events: Vec<Button>,
    /// The `send` steps that wait for the next tick.
    pub sent: Vec<String>,
    pub actions: Vec<Action>,
    /// Those of the program.
    pub strings: Vec<String>,
}

#[derive(Serialize)]
pub struct Control {
    pub key: String,
    pub label: String,
    /// It is an input's, for certain arguments.
    pub is_question: bool,
    #[serde(flatten)]
    pub kind: Kind,
    pub is_list: bool,
    pub values: Vec<String>,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Kind {
    Bool,
    Int,
    Float,
    Duration,
    String,
    Enum { members: Vec<String> },
    Host { name: String },
}

#[derive(Serialize)]
pub struct Button {
    pub name: String,
    pub values: Vec<Control>,
}

#[derive(Serialize)]
pub struct Action {
    pub name: String,
    /// Its rule. With `running`, it waits to be answered.
    pub ending: String,
    pub seconds: String,
    /// What a success writes.
    pub outputs: Vec<Control>,
    /// Those that are running, from the oldest.
    pub calls: Vec<Call>,
}

#[derive(Serialize)]
pub struct Call {
    pub text: String,
    /// How long it has run.
    pub age: String,
    /// What it will answer, if it has been told.
    pub answer: Option<String>,
}

impl Panel {
    pub(super) fn new(scene: &Scene, prelude: &Prelude, ticks: usize) -> Panel {
        let program = scene.version.program();
        let button = |event: &Event| Button {
            name: event.name.text.clone(),
            values: values_of(event).map(|field| control(scene, field)).collect(),
        };
        Panel {
            ticks,
            clock: show_duration(scene.desk.now),
            answer: scene.answer.map(|answer| answer.to_string()),
            reload: prelude.reload.as_ref().map(|(report, halted)| describe(report, halted)),
            inputs: inputs(scene).into_iter().map(|field| control(scene, field)).collect(),
            events: scene.version.events.iter().map(|&id| button(&program.events[id])).collect(),
            sent: prelude.sends.clone(),
            actions: scene.version.actions().map(|leaf| action(scene, leaf)).collect(),
            strings: program.strings.iter().skip(1).take(MOST_SHOWN).cloned().collect(),
        }
    }
}

/// The field of one of the controls.
pub fn find<'a>(scene: &'a Scene, key: &str) -> Option<Field<'a>> {
    let version = &scene.version;
    let values = version.events.iter().flat_map(|&id| values_of(&version.program().events[id]));
    let outputs = version.actions().flat_map(Field::outputs);
    inputs(scene).into_iter().chain(values).chain(outputs.map(|(_, field)| field)).find(|it| it.key == key)
}

fn values_of(event: &Event) -> impl Iterator<Item = Field<'_>> {
    event.parameters.iter().map(|local| Field::part(&event.name, local))
}

/// After each that has parameters come the arguments that it was asked with of late, or has been set for.
fn inputs(scene: &Scene) -> Vec<Field<'_>> {
    let (program, desk, mut fields) = (scene.version.program(), &scene.desk, Vec::new());
    let mut calls = HashMap::<&str, Vec<&String>>::new();
    for call in desk.settings.values.keys().chain(desk.recent_questions.keys()) {
        calls.entry(call.split_once('(').map_or("", |(name, _)| name)).or_default().push(call);
    }
    for leaf in scene.version.leaves.iter().map(|&id| &program.leaves[id]) {
        let Some(ty) = leaf.result else { continue };
        fields.push(Field::input(&leaf.name, ty));
        let own = match &leaf.parameters[..] {
            [] => Vec::new(),
            // Its arguments are known beforehand.
            [Local { ty: Type::Enum(id), is_optional: false, .. }]
                if program.enums[*id].members.len() <= FEW_MEMBERS =>
            {
                let members = (0..program.enums[*id].members.len()).map(|place| program.member(*id, place));
                members.map(|member| format!("{}({member})", leaf.name)).collect()
            }
            _ => {
                let known = calls.remove(&*leaf.name.text).unwrap_or_default().into_iter().take(MOST_SHOWN);
                BTreeSet::from_iter(known).into_iter().cloned().collect()
            }
        };
        fields.extend(own.into_iter().map(|call| Field::question(&leaf.name, call, ty)));
    }
    fields
}

fn control(scene: &Scene, field: Field) -> Control {
    let program = scene.version.program();
    Control {
        values: scene.desk.settings.texts(program, &field).into_iter().map(str::to_owned).collect(),
        kind: kind(program, field.single()),
        is_list: field.ty.is_list(),
        is_question: field.follows.is_some(),
        key: field.key,
        label: field.label,
    }
}

fn kind(program: &Program, ty: Type) -> Kind {
    match ty {
        Type::Bool => Kind::Bool,
        Type::Int => Kind::Int,
        Type::Float => Kind::Float,
        Type::Duration => Kind::Duration,
        Type::String => Kind::String,
        Type::Enum(id) => {
            Kind::Enum { members: program.enums[id].members.iter().map(|it| it.text.clone()).collect() }
        }
        Type::Host(id) => Kind::Host { name: program.host_types[id].name.text.clone() },
        Type::List(_) | Type::Tree | Type::Error => unreachable!("no control holds {ty:?}"),
    }
}

fn action(scene: &Scene, leaf: &Leaf) -> Action {
    let (desk, name) = (&scene.desk, leaf.name.text.clone());
    let rule = desk.settings.rules.get(&name);
    let calls = desk.running.values().filter(|call| call.action == name).map(|call| Call {
        text: call.text.clone(),
        age: show_duration(desk.now - call.start),
        answer: call.answer.map(|answer| answer.to_string()),
    });
    let outputs = Field::outputs(leaf).into_iter();
    Action {
        ending: rule.map_or("running".to_owned(), |rule| rule.ending.to_string()),
        seconds: show_float(rule.map_or(0, |rule| rule.after) as f64 / 1e9),
        outputs: outputs.map(|(_, field)| control(scene, field)).collect(),
        calls: calls.collect(),
        name,
    }
}

fn describe(report: &ReloadReport, halted: &[String]) -> String {
    let mut parts = vec![match report.restarted {
        0 => "all that was running goes on".to_owned(),
        nodes => format!("{} will start afresh", count(nodes, "node")),
    }];
    let lost = [
        ("it halted", halted),
        ("it dropped the value of", &[&report.dropped_variables[..], &report.dropped_locals].concat()),
        ("it dropped a cooldown in", &report.dropped_cooldowns),
        ("it dropped a remembered place in", &report.dropped_memories),
        ("it dropped what waited of", &report.dropped_events),
    ];
    for (words, names) in lost.into_iter().filter(|(_, names)| !names.is_empty()) {
        parts.push(format!("{words} {}", all_of(names)));
    }
    format!("the edit reloaded the agent: {}", parts.join("; "))
}

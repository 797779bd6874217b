//! The battle as the tool and the playground both offer it: its module, its soldiers, its report and its replay.

pub mod replay;
pub mod report;

use std::collections::HashSet;

use crate::base::diagnostic::{Code, Diagnostics, Finding};
use crate::base::source::Span;
use crate::base::words::all_of;
use crate::battle::leaves;
use crate::front::ir;
use crate::front::load::Module;
use crate::host::{Program, ProgramBuilder};

/// Each bundled one's name and text.
pub const SOLDIERS: &[(&str, &str)] = &[
    ("attack_only", include_str!("../../trees/attack_only.bt")),
    ("focus_fire", include_str!("../../trees/focus_fire.bt")),
    ("fuzzy", include_str!("../../trees/fuzzy.bt")),
    ("fuzzy_tuned", include_str!("../../trees/fuzzy_tuned.bt")),
    ("kiting", include_str!("../../trees/kiting.bt")),
    ("squad", include_str!("../../trees/squad.bt")),
    ("threshold", include_str!("../../trees/threshold.bt")),
];

/// The text of a bundled one.
pub fn soldier(name: &str) -> Option<&'static str> {
    SOLDIERS.iter().find(|(known, _)| *known == name).map(|(_, text)| *text)
}

/// Every file can `import battle`.
pub fn programs() -> ProgramBuilder<'static> {
    let (text, yielding_names) = (leaves::host().declarations(), leaves::YIELDING_NAMES);
    Program::builder().serving(Module { name: "battle".into(), text, yielding_names })
}

/// One error in place of many, if more leaves do not fit than slips would explain.
pub fn for_another_game(program: &ir::Program, errors: &Diagnostics) -> Option<Finding> {
    let blamed: HashSet<Span> = errors.iter().map(|error| error.finding.span).collect();
    let names = program.leaves.iter().map(|(_, leaf)| &leaf.name);
    let foreign: Vec<&ir::Named> = names.filter(|name| blamed.contains(&name.span)).collect();
    let [first, _, _, ..] = foreign[..] else { return None };
    let message =
        format!("this tree does not fit the bundled battle, which has nothing to match {}", all_of(&foreign));
    Some(Finding::new(Code::Link, first.span, message).label("the first of them"))
}

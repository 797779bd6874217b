//! A program with one `prove` block, and its text.

use std::fmt;

use crate::ast::*;
use crate::print::Printed;
use crate::world::dictated::{ACTIONS, INPUTS};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Family {
    /// Only `bool` and enum values, and constant times.
    Finite,
    /// Also numbers, strings and host values, which are only copied, and compared with constants.
    Compared,
    /// Anything, so that the search sees only some of the runs.
    Free,
}

pub struct Case {
    pub family: Family,
    pub program: Program,
    pub reads_clock: bool,
    /// In milliseconds. With none, a tick takes 100.
    pub steps: Vec<u64>,
    pub assumptions: Vec<Expr>,
    pub claims: Vec<Claim>,
}

pub enum Claim {
    Always(Expr),
    Possibly(Expr),
    /// Within so many milliseconds.
    Whenever(Expr, Expr, u64),
}

impl Case {
    pub fn text(&self, name: &str) -> String {
        let mut lines = vec![Printed::in_one_file(&self.program).text()];
        lines.push(format!("prove {name:?} {{\n  run main"));
        lines.extend(self.steps.iter().map(|step| format!("  tick {step}ms")));
        lines.extend(self.assumptions.iter().map(|assumption| format!("  assume {assumption}")));
        lines.extend(self.claims.iter().map(|claim| match claim {
            Claim::Always(condition) => format!("  always {condition}"),
            Claim::Possibly(condition) => format!("  possibly {condition}"),
            Claim::Whenever(cause, effect, time) => {
                format!("  whenever {cause} then {effect} within {time}ms")
            }
        }));
        let text = lines.join("\n") + "\n}\n";
        let is_used = |name| text.split(|c: char| !c.is_alphanumeric()).any(|word| word == name);
        let mut head = "import std; type Place; enum Mood { calm, wary, angry }\n".to_owned();
        for action in ACTIONS.iter().filter(|action| is_used(action.name)) {
            let parameter =
                |&(name, role): &(&str, Role)| Parameter { name: name.into(), role, default: None };
            let parameter = action.parameters.first().map(|it| format!("({})", parameter(it)));
            head += &format!("action {}{}\n", action.name, parameter.unwrap_or_default());
        }
        for (name, parameter, ty) in INPUTS.iter().filter(|(name, ..)| is_used(name)) {
            head += &format!(
                "input {name}{}: {ty}\n",
                parameter.map_or(String::new(), |ty| format!("(of: {ty})"))
            );
        }
        head + &text
    }
}

impl fmt::Debug for Case {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\n{}", self.text("it"))
    }
}

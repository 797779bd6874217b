//! The tool's own jobs, for a binding that brings the tool along.

use std::path::Path;

use super::run::Fights;
use super::{Fighter, scenario, tune};
use crate::base::diagnostic::Diagnostics;
use crate::battle::leaves::{self, Tree};
use crate::battle::scenario::Scenario;
use crate::host::{Program, ProgramBuilder};

/// What loads programs with the module `battle`.
pub fn battle_programs() -> ProgramBuilder<'static> {
    crate::arena::programs()
}

/// The text of a bundled soldier, unless a file has that name. With no name, it is the default opponent.
pub fn bundled_soldier(name: Option<&Path>) -> Option<&'static str> {
    name.map_or_else(Fighter::default_opponent, |name| name.as_os_str().to_owned().into()).bundled
}

/// A tree, a scale or a table as SVG. With no name, it is `main` or else the only table.
pub fn draw(program: &Program, name: Option<&str>) -> Result<String, String> {
    program.ir.with_stack(|| crate::tools::draw::picture(&program.ir, name))
}

/// Two trees on a field.
pub struct Match {
    scenario: Scenario,
    trees: [Tree; 2],
}

impl Match {
    /// A scenario is a file's path and bytes.
    pub fn new(programs: [&Program; 2], scenario: Option<(&Path, &[u8])>) -> Result<Match, Diagnostics> {
        let [first, second] = programs.map(|program| leaves::host().link(program, "main"));
        let scenario = scenario.map(|(path, bytes)| scenario::parse(path, bytes)).transpose()?;
        Ok(Match { trees: [first?, second?], scenario: scenario.unwrap_or_default() })
    }

    /// The first line of `btc run --format csv`.
    pub fn header() -> String {
        super::run::rows::header()
    }

    /// One battle's line of that.
    pub fn row(&self, seed: u64) -> String {
        Fights { scenario: &self.scenario, trees: self.trees.each_ref(), seed, battles: 1 }.first_row()
    }

    /// What `btc tune` makes of one battle: its score, and what the search follows.
    pub fn verdict(&self, seed: u64) -> (f64, f64) {
        let verdict = tune::battles::verdict(&self.scenario, self.trees.each_ref(), seed);
        (verdict.score, verdict.guide)
    }

    /// The battles of a search against so many opponents, unless a budget is given.
    pub fn usual_budget(opponents: usize) -> u64 {
        tune::battles::usual_budget(opponents)
    }
}

//! Battles against a bundled soldier, as `btc run` fights them.

use serde::Deserialize;
use serde_json::json;

use super::{Answer, Project, Refusal};
use crate::arena::report::{Conditions, Report};
use crate::arena::{self, SOLDIERS, replay};
use crate::base::diagnostic::Diagnostics;
use crate::base::words::{one_of, thousands};
use crate::battle::leaves::{self, Tree};
use crate::battle::scenario::Scenario;
use crate::front::load::MemoryLoader;
use crate::tools::page::told_apart;

const MOST_BATTLES: u64 = 10_000;

#[derive(Deserialize)]
pub struct Request {
    project: Project,
    opponent: String,
    seed: String,
    battles: String,
}

/// The page is of the first.
pub fn fight(request: &Request) -> Answer {
    let seed = super::seed(&request.seed, u64::MAX)?;
    let battles = request.battles.trim().parse().ok().filter(|battles| (1..=MOST_BATTLES).contains(battles));
    let battles =
        battles.ok_or_else(|| format!("the number of battles is from 1 to {}", thousands(MOST_BATTLES)))?;
    let (own, opponent) = (link(&request.project)?, bundled(&request.opponent)?);
    let (scenario, trees) = (Scenario::default(), [&own, &opponent]);
    let names = [request.project.main.clone(), request.opponent.clone()];
    let (page, first) = replay::record(&scenario, trees, &told_apart(names.clone()), seed, |_, _| {})
        .map_err(|why| format!("this battle is too large to record: it takes over {}", why.limit))?;
    let fight = |later| crate::battle::fight(&scenario, trees, seed.wrapping_add(later));
    let tally = (1..battles).fold(first, |tally, later| tally.with(&fight(later)));
    let conditions =
        Conditions { trees: names, seed, scenario: &scenario, scenario_file: None, settings: &[] };
    Ok(json!({ "report": Report { conditions, tally }.text(), "page": page }))
}

fn link(project: &Project) -> Result<Tree, Refusal> {
    let program = project.load()?;
    leaves::host().link(&program, "main").map_err(|errors| {
        let summary = arena::for_another_game(&program.ir, &errors);
        let errors = summary.map_or(errors, |finding| Diagnostics::new(vec![finding], &program.ir.sources));
        let message = "a soldier has a tree `main` whose leaves come from `import battle`; \
                       open the example “Soldier”, or try this tree in the sandbox";
        Refusal::new(message, &errors)
    })
}

fn bundled(name: &str) -> Result<Tree, Refusal> {
    let Some(text) = arena::soldier(name) else {
        return Err(format!("a bundled soldier is {}", one_of(SOLDIERS.iter().map(|(name, _)| name))).into());
    };
    let program = arena::programs().loader(MemoryLoader::new().file(name, text)).load(name)?;
    Ok(leaves::host().link(&program, "main")?)
}

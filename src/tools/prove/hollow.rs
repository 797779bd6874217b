//! A claim also holds if what it speaks of never happens. That is seldom what was meant, so it is said.

use foldhash::HashSet;

use super::budget::Meter;
use super::model::{Relevance, Subject, Thing};
use super::strategy::{self, Reach};
use crate::base::diagnostic::Finding;
use crate::base::words::one_of;
use crate::front::ir::{Claim, NodeKind, Place};

/// Of a block that holds.
pub fn notes(subject: &Subject, meter: &mut Meter) -> Result<Vec<String>, Finding> {
    let Subject { program, proof, .. } = subject;
    let plan = subject.plan(&Vec::from_iter(proof.claims.iter().flat_map(Claim::conditions)));
    let (mut idle, mut notes): (HashSet<Thing>, _) = (Relevance::of(program, &plan).things, Vec::new());
    for node in &plan.nodes {
        node.kind
            .writes(program, &node.exprs)
            .into_iter()
            .for_each(|it| _ = idle.remove(&Thing::Variable(it)));
        if let NodeKind::Action(action) = node.kind {
            idle.remove(&Thing::Action(action));
        }
    }
    let actions = program.leaves.iter().filter(|&(id, _)| idle.contains(&Thing::Action(id)));
    let variables =
        program.variables.iter().filter(|&(id, _)| idle.contains(&Thing::Variable(Place::Global(id))));
    for (verb, names) in [
        ("calls", Vec::from_iter(actions.map(|(_, it)| &it.name))),
        ("changes", Vec::from_iter(variables.map(|(_, it)| &it.name))),
    ] {
        notes.extend((!names.is_empty()).then(|| format!("nothing here {verb} {}", one_of(names))));
    }
    for trigger in proof.claims.iter().filter_map(Claim::trigger) {
        let answer = meter.with_part(20, |meter| strategy::reach_condition(subject, trigger, true, meter))?;
        if let Reach::Never = answer.reach {
            notes.push(format!(
                "the `whenever` on line {} is never set off",
                program.sources.line_number(trigger.span)
            ));
        }
    }
    Ok(notes)
}

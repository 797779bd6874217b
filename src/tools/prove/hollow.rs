//! A claim also holds if what it speaks of never happens. That is seldom what was meant, so it is said.

use std::collections::BTreeSet;

use super::budget::Meter;
use super::model::{Subject, Thing, each_mention};
use super::strategy::{self, Reach};
use crate::base::diagnostic::Finding;
use crate::base::words::one_of;
use crate::front::ir::{Claim, Id};

/// Of a block that holds.
pub fn notes(subject: &Subject, meter: &mut Meter) -> Result<Vec<String>, Finding> {
    let (Subject { program, proof, .. }, mut uncalled) = (subject, BTreeSet::new());
    for condition in proof.claims.iter().flat_map(Claim::conditions) {
        each_mention(program, condition, |thing| {
            if let Thing::Action(action) = thing {
                uncalled.insert(action.index());
            }
        });
    }
    subject.plan(&[]).leaves.iter().for_each(|(leaf, _)| _ = uncalled.remove(&leaf.index()));
    let names = uncalled.iter().map(|&action| &program.leaves[Id::new(action)].name);
    let mut notes =
        Vec::from_iter((!uncalled.is_empty()).then(|| format!("nothing here calls {}", one_of(names))));
    for trigger in proof.claims.iter().filter_map(Claim::trigger) {
        let answer = meter
            .with_part(20, |meter| strategy::reach_condition(subject, trigger, true, usize::MAX, meter))?;
        if let Reach::Never = answer.reach {
            notes.push(format!(
                "the `whenever` on line {} is never set off",
                program.sources.line_number(trigger.span)
            ));
        }
    }
    Ok(notes)
}

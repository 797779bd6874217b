//! A slow cleanup in a form that outlives its program. It can hold any node, so only its first steps are written out.
//!
//! Saves hold these, so no field may be reordered, changed or removed.

use std::collections::HashMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::cleanup::{self, Step, Variable};
use super::state::Identity;
use crate::compile::NodeId;
use crate::front::ir::NodeKind;
use crate::host::behavior::Compiled;

/// Its limit is no part of it, since that changes nothing of what it undoes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SlowCleanup {
    /// The lines before the first that a plain cleanup could not hold.
    pub steps: Vec<Step>,
    pub rest: Option<Rest>,
}

/// Enough of the other lines to tell whether an edit has changed what they do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rest {
    checksum: u32,
    /// Those from outside the cleanup, in the order in which they are first used.
    variables: Vec<Variable>,
}

impl SlowCleanup {
    pub fn new(compiled: &Compiled, cleanup: NodeId, identities: &[Identity]) -> SlowCleanup {
        let (plan, lines) = (&compiled.plan, &compiled.plan.nodes[cleanup].children);
        let is_step = |&&line: &&NodeId| {
            matches!(plan.nodes[line].kind, NodeKind::Action(_) | NodeKind::Assign(_) | NodeKind::Send(_))
        };
        let steps: Vec<Step> =
            lines.iter().take_while(is_step).map(|&line| cleanup::step(compiled, line)).collect();
        let rest = lines
            .get(steps.len())
            .map(|&first| Rest::new(compiled, first..plan.subtree(cleanup).end, identities));
        SlowCleanup { steps, rest }
    }

    pub fn variables_mut(&mut self) -> impl Iterator<Item = &mut Variable> {
        let of_rest = self.rest.iter_mut().flat_map(|rest| &mut rest.variables);
        self.steps.iter_mut().flat_map(Step::variables_mut).chain(of_rest)
    }
}

impl Rest {
    fn new(compiled: &Compiled, nodes: Range<NodeId>, identities: &[Identity]) -> Rest {
        let (mut checksum, mut variables, mut numbers) =
            (crc32fast::Hasher::new(), Vec::new(), HashMap::new());
        for id in nodes.clone() {
            let mut step = cleanup::step(compiled, id);
            // An edit elsewhere renumbers variables and nodes.
            for variable in step.variables_mut() {
                let is_own =
                    matches!(variable, Variable::Local { call, .. } if nodes.contains(&(*call as NodeId)));
                let next = numbers.len() as u32;
                let number = *numbers.entry(variable.clone()).or_insert(next);
                if number == next && !is_own {
                    variables.push(variable.clone());
                }
                *variable = Variable::Global(number);
            }
            checksum.update(
                &postcard::to_allocvec(&(identities[id].whole, step)).expect("a vector takes any bytes"),
            );
        }
        Rest { checksum: checksum.finalize(), variables }
    }
}

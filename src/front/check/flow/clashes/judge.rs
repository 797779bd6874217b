//! Holds each branch's first assignments against the cleanups of those that it can take over from.

use super::effects::{Effects, Uses, union};
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::front::check::flow::rivalry::{Rivalry, branch_span};
use crate::front::ir::{Named, Node};

#[derive(Clone, Copy)]
pub struct Clash {
    pub branch: Span,
    pub variable: usize,
    pub assignment: Span,
    pub cleanup: Span,
}

/// At most one for each branch. A branch takes over from the later ones, and in a `utility` from the earlier too.
pub fn clashes(rivalry: Rivalry, node: &Node, children: &[Effects]) -> Vec<Clash> {
    let backward: Vec<usize> = (0..children.len()).rev().collect();
    let forward = if rivalry == Rivalry::Utility { (0..children.len()).collect() } else { Vec::new() };
    let mut found = vec![None; children.len()];
    for order in [backward, forward] {
        let mut cleanups = Uses::new();
        for index in order {
            let child = &children[index];
            let assignments = match rivalry {
                Rivalry::Priority | Rivalry::Utility => child.idle_failure.as_ref(),
                // The tests and assignments at the head of a `reactive sequence` are meant to run beside the rest.
                Rivalry::ReactiveSequence if !child.facts.may_run => None,
                Rivalry::ReactiveSequence | Rivalry::ReactiveSelector => Some(&child.at_once),
            };
            let branch = branch_span(node, index);
            let clash = assignments.into_iter().flatten().find_map(|(used, &assignment)| {
                let &cleanup = used.clashes().find_map(|other| cleanups.get(&other))?;
                Some(Clash { branch, variable: used.variable(), assignment, cleanup })
            });
            found[index] = found[index].or(clash);
            cleanups = union(cleanups, child.cleanups.clone());
        }
    }
    found.into_iter().flatten().collect()
}

impl Clash {
    /// `span` is the branch, or the call that leads to it.
    pub fn warning(self, rivalry: Rivalry, span: Span, variable: &Named) -> Finding {
        let too_late = |help: &str| {
            let message =
                format!("when this takes over, it uses `{variable}` before the old branch's cleanup does");
            Finding::new(Code::CleanupClash, span, message).help(help)
        };
        let finding = match rivalry {
            Rivalry::ReactiveSelector => too_late(
                "a `reactive selector` halts the old branch last; write `priority`, which halts it first",
            ),
            Rivalry::ReactiveSequence => too_late(
                "a `reactive sequence` halts the old branch last; choose between the two with `while … else`, which halts it first",
            ),
            Rivalry::Priority | Rivalry::Utility => {
                let message = format!(
                    "this halts the running branch to use `{variable}`, and can then fail without starting anything"
                );
                let help = "the other branch then starts over on every tick; \
                            test first and assign afterwards, or use another variable";
                Finding::new(Code::HaltsEarly, span, message).help(help)
            }
        };
        let finding = if self.assignment == span {
            finding.label("it is used here")
        } else {
            finding.label("this branch").also(self.assignment, "it is used here")
        };
        finding.also(self.cleanup, "and by this cleanup")
    }
}

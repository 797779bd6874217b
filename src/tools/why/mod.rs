//! Says why a recorded tick went as it did, for the debugger page and the terminal alike.
//!
//! A trace holds only what happened. The reasons follow from that and from the language's rules, so they cost a game
//! nothing, and a trace of any version gets those that it has the steps for.

mod absence;
mod evaluation;
mod failure;
mod figures;
mod halting;
mod line;
mod outline;
mod progress;
#[cfg(test)]
mod tests;
mod text;
mod turns;

use std::sync::Arc;

use evaluation::Evaluations;
use halting::Halts;
pub use line::Line;
pub use outline::Outline;
use serde::Serialize;
use turns::Turns;

use crate::host::trace::format::{Edition, Tick};

type NodeId = usize;

/// Follows one agent. It remembers what running nodes have read, and why stopping ones were halted.
#[derive(Clone)]
pub struct Narrator {
    outline: Outline,
    evaluations: Evaluations,
    halts: Halts,
}

/// Of one tick.
pub struct Account {
    pub lines: Vec<Line>,
    pub remarks: Vec<Remark>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Remark {
    pub topic: Topic,
    /// It is about the nodes from the first to before the second. Of those on one topic, the narrowest counts.
    pub about: (NodeId, NodeId),
    pub text: String,
    /// The node that tells more.
    pub cause: Option<NodeId>,
    /// Of a halt that begins in this tick: the node that does it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<NodeId>,
    /// Of a halt: the values that led to it, which may have changed since.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub evidence: Option<Line>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Topic {
    Halted,
    Failed,
    /// These two are of a `while`.
    FailedByCondition,
    FailedByBody,
    /// They were not ticked.
    Absent,
    Progress,
}

/// A sentence, and the node that tells more.
type Reason = (String, Option<NodeId>);

/// All that is known of one tick.
#[derive(Clone, Copy)]
struct Scene<'a> {
    outline: &'a Outline,
    turns: &'a Turns,
    evaluations: &'a Evaluations,
}

impl Narrator {
    pub fn new(outline: Outline) -> Narrator {
        Narrator { outline, evaluations: Evaluations::default(), halts: Halts::default() }
    }

    pub fn outline(&self) -> &Outline {
        &self.outline
    }

    /// Whether that is its program. If so, it is then known at a glance.
    pub fn goes_on_with(&mut self, edition: &Arc<Edition>) -> bool {
        let is_same = Arc::ptr_eq(&self.outline.edition, edition) || self.outline.edition == *edition;
        if is_same {
            self.outline.edition = edition.clone();
        }
        is_same
    }

    /// The ticks must come in order.
    pub fn account(&mut self, number: u64, tick: &Tick) -> Account {
        self.account_with_turns(number, tick).0
    }

    fn account_with_turns(&mut self, number: u64, tick: &Tick) -> (Account, Turns) {
        let (outline, turns) = (&self.outline, Turns::new(&self.outline, tick));
        let (mut remarks, mut taken) = (Vec::new(), 0);
        for halt in &turns.halts {
            self.evaluations.take_in(
                outline,
                number,
                &tick.steps[std::mem::replace(&mut taken, halt.step)..halt.step],
            );
            remarks.push(self.halts.remark(
                Scene { outline, turns: &turns, evaluations: &self.evaluations },
                halt,
                number,
            ));
        }
        self.evaluations.take_in(outline, number, &tick.steps[taken..]);
        self.halts.forget(&turns);
        let scene = Scene { outline, turns: &turns, evaluations: &self.evaluations };
        remarks.extend(scene.failures().chain(scene.absences()).chain(scene.progress()));
        let lines = scene.lines(number).collect();
        self.evaluations.forget(turns.ended());
        (Account { lines, remarks }, turns)
    }
}

impl Scene<'_> {
    fn remark(self, topic: Topic, about: (NodeId, NodeId), (text, cause): Reason) -> Remark {
        Remark {
            topic,
            about,
            text,
            cause: cause.map(|cause| self.outline.shown(cause)),
            by: None,
            evidence: None,
        }
    }
}

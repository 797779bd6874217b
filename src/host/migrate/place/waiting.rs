//! Whether a node can stand as its state says: running, waiting or stopping, with those children.

use super::Placer;
use super::progress::RunningChildren;
use crate::compile::{Children, Ending, Halting, PlanNode};
use crate::front::ir::View;
use crate::host::migrate::state::Afterwards;

impl Placer<'_> {
    /// Nothing if it cannot.
    pub(super) fn ending(
        &self,
        node: &PlanNode,
        is_stopping: bool,
        afterwards: Option<Afterwards>,
        children: RunningChildren,
    ) -> Option<Ending> {
        let ending = match afterwards {
            _ if is_stopping => node.is_slow.then_some(Ending::Halted)?,
            Some(afterwards) if node.can_wait() => self.ending_of_wait(node, afterwards, children)?,
            Some(_) => return None,
            None => Ending::Undecided,
        };
        let (count, running) = (children.count, children.count - children.stopping);
        let fits = match (ending, node.description.children) {
            _ if matches!(node.description.halting, Halting::BeginsSlowCleanup(_)) => {
                let is_in_body = self.is_in_body(node, children);
                let has_right_child = if ending == Ending::Halted {
                    children.stopping == usize::from(is_in_body)
                } else {
                    children.stopping == 0 && is_in_body == (ending == Ending::Undecided)
                };
                count <= 1 && has_right_child
            }
            (Ending::Undecided, _) => running == count && can_have_running(node, count),
            (_, Children::Unwatched) => running == 0 && count == 1,
            (_, Children::Watched) => running == 0 && count <= 1,
            (Ending::Halted, _) | (_, Children::Together) => running == 0,
            (_, Children::Overlapping | Children::Preempting) => {
                children.stopping <= 1 && running <= usize::from(ending == Ending::GoesOn(0))
            }
        };
        fits.then_some(ending)
    }

    /// Of a `do` with a slow cleanup: whether that has yet to begin.
    pub(super) fn is_in_body(&self, node: &PlanNode, children: RunningChildren) -> bool {
        children.last.is_some_and(|child| self.place_among(node, child) == Some(0))
    }

    /// Nothing if this kind of node never waits for that.
    fn ending_of_wait(
        &self,
        node: &PlanNode,
        afterwards: Afterwards,
        children: RunningChildren,
    ) -> Option<Ending> {
        let has_several = node.description.children != Children::Watched;
        let reacts = has_several && node.description.children != Children::Together;
        match (afterwards, node.view()) {
            (Afterwards::LooksAgain(arm), View::Choice(choice)) => {
                let stopping = children.last.and_then(|child| self.place_among(node, child));
                let can_wait = |&link: &usize| {
                    choice.link(link).is_some_and(|it| it.follows)
                        && stopping.is_none_or(|place| place >= link)
                };
                // If its own link is gone, the first that can waits in its place.
                self.place_among(node, arm)
                    .into_iter()
                    .chain(0..node.children.len())
                    .find(can_wait)
                    .map(Ending::GoesOn)
            }
            (Afterwards::GoesOn, View::Match(_) | View::RestartWhen { .. }) => Some(Ending::GoesOn(0)),
            (Afterwards::Fails, View::Finally { .. } | View::Timeout { .. }) => Some(Ending::Failed),
            (Afterwards::Succeeds, View::Finally { .. }) => Some(Ending::Succeeded),
            (Afterwards::GoesOn, _) => reacts.then_some(Ending::GoesOn(0)),
            (Afterwards::Fails, _) => has_several.then_some(Ending::Failed),
            (Afterwards::Succeeds, _) => has_several.then_some(Ending::Succeeded),
            (Afterwards::LooksAgain(_), _) => None,
        }
    }
}

/// Whether a node can be running with so many children running.
fn can_have_running(node: &PlanNode, children: usize) -> bool {
    match node.description.children {
        Children::Together => true,
        Children::Unwatched | Children::Watched | Children::Overlapping | Children::Preempting => {
            match children {
                0 => node.description.waits,
                1 => !node.children.is_empty(),
                _ => false,
            }
        }
    }
}

//! Which node has halted a branch, and why.

use std::collections::HashMap;

use super::figures::Figures;
use super::line::NO_VALUE;
use super::turns::{Answer, Halt, Halting};
use super::{NodeId, Reason, Remark, Scene, Topic};
use crate::host::trace::format::Interruption;

/// For each node that is stopping, why it was halted.
#[derive(Default)]
pub struct Halts(HashMap<NodeId, Reason>);

impl Halts {
    pub fn remarks(&mut self, scene: Scene) -> Vec<Remark> {
        let mut remarks = Vec::new();
        for halt in &scene.turns.halts {
            let earlier =
                self.0.remove(&halt.node).filter(|_| scene.turns.interruption != Some(Interruption::Halt));
            let reason = earlier.unwrap_or_else(|| scene.reason_to_halt(halt));
            if scene.turns.of[&halt.node].halting == Some(Halting::Stopping) {
                self.0.insert(halt.node, reason.clone());
            }
            remarks.push(scene.remark(Topic::Halted, scene.outline.extent(halt.node), reason));
        }
        scene.turns.ended().for_each(|node| _ = self.0.remove(&node));
        remarks
    }
}

impl<'a> Scene<'a> {
    fn reason_to_halt(self, halt: &Halt) -> Reason {
        let outline = self.outline;
        let owner = outline.owner(halt.node);
        let Some((owner, branch)) = owner.filter(|&(owner, _)| self.is_at_work(owner)) else {
            let text = match self.turns.interruption {
                Some(Interruption::Stop) => "the host has stopped the agent",
                Some(Interruption::Reload) => {
                    "a reload has halted it, since it cannot go on in the edited program"
                }
                None if owner.is_some() => "a reload has halted it",
                Some(Interruption::Halt) | None => "the host has halted the agent",
            };
            return (text.to_owned(), None);
        };
        let by = format!("{} has halted it", outline.name(owner));
        match self.motive(owner, branch, halt.rival).filter(|_| !outline.is_hidden(owner)) {
            Some((motive, cause)) => (format!("{by}: {motive}"), cause),
            None => (by, Some(owner)),
        }
    }

    fn is_at_work(self, node: NodeId) -> bool {
        self.turns.answer(node).is_some()
            || self.turns.interruption.is_none() && self.turns.of.contains_key(&node)
    }

    fn motive(self, owner: NodeId, branch: NodeId, rival: Option<(NodeId, Answer)>) -> Option<Reason> {
        let own = |text: &str| Some((text.to_owned(), Some(owner)));
        match self.outline.kind(owner) {
            "while" => self.switch_of_links(owner, branch),
            "match" => own(&format!("its subject is now {}", self.subject(owner)?)),
            "restart when" => own("its condition is true"),
            "timeout" | "finally within" => own("its time is up"),
            kind => {
                let (rival, answer) = rival?;
                let (name, state) = (self.outline.name(rival), answer.in_words());
                let text = match kind {
                    "utility" => {
                        match self.lead(owner, rival, branch, &self.evaluations.figures(self.outline, owner))
                        {
                            Some(lead) => format!("{name} takes over, and {lead}"),
                            None => format!("{name} scores higher, and takes over"),
                        }
                    }
                    "priority" => format!("{name} comes before it, and takes over"),
                    "reactive selector" | "reactive sequence" => {
                        format!("{name} comes before it, and {state}")
                    }
                    _ => format!("{name} {state}, which settles the answer"),
                };
                Some((text, Some(rival)))
            }
        }
    }

    fn switch_of_links(self, chain: NodeId, branch: NodeId) -> Option<Reason> {
        let (outline, place) = (self.outline, self.outline.place(branch));
        let holding = self.evaluations.of(chain).find(|(_, it)| it.value.as_deref() == Some("true"));
        let (link, truth) = match holding.filter(|&(earlier, _)| earlier < place) {
            Some((earlier, _)) => (outline.link_to(*outline.children(chain).get(earlier)?)?, "true"),
            None if place == 0 || self.evaluations.part(chain, place).is_some() => {
                (outline.link_to(branch)?, "false")
            }
            None if outline.children(chain).len() == 2 && outline.link_to(branch).is_none() => {
                (chain, "true")
            }
            None => return None,
        };
        let whose = if link == chain {
            "its condition".to_owned()
        } else {
            format!("the condition of `{}`", outline.label(link))
        };
        Some((format!("{whose} is {truth}"), Some(link)))
    }

    /// Of a `match`.
    pub(super) fn subject(self, node: NodeId) -> Option<&'a str> {
        Some(self.evaluations.part(node, 0)?.value.as_deref().unwrap_or(NO_VALUE))
    }

    /// How one arm of a `utility` has got ahead of another, as in "scores 0.7 against 0.3".
    pub(super) fn lead(
        self,
        utility: NodeId,
        winner: NodeId,
        loser: NodeId,
        figures: &Figures,
    ) -> Option<String> {
        let score = |arm| {
            let evaluation = self.evaluations.part(utility, self.outline.place(arm))?;
            let number = figures.short(
                evaluation.with_margin.as_ref().or(evaluation.value.as_ref()).map_or(NO_VALUE, |it| it),
            );
            Some((number, if evaluation.with_margin.is_some() { " with the margin" } else { "" }))
        };
        let ((higher, its_margin), (lower, own_margin)) = (score(winner)?, score(loser)?);
        let tie = match its_margin {
            _ if higher != lower => "",
            "" => "; of equal scores the earlier wins",
            _ => "; of equal scores the running arm wins",
        };
        Some(format!("scores {higher}{its_margin} against {lower}{own_margin}{tie}"))
    }
}

//! Which node has halted a branch, and why.

use std::collections::HashMap;

use super::figures::Figures;
use super::line::{Line, NO_VALUE};
use super::turns::{Answer, Halt, Halting, Turns};
use super::{NodeId, Reason, Remark, Scene, Topic};
use crate::host::trace::format::Interruption;

/// How far into a branch that has taken over to look for the values that let it.
const NODES_SEARCHED: usize = 8;

/// For each node that is stopping, what later ticks say of its halt.
#[derive(Clone, Default)]
pub struct Halts(HashMap<NodeId, Remark>);

impl Halts {
    /// The scene's values must be those of the moment of the halt.
    pub fn remark(&mut self, scene: Scene, halt: &Halt, number: u64) -> Remark {
        // The host's `halt` cuts short what was stopping.
        if let Some(earlier) =
            self.0.get(&halt.node).filter(|_| scene.turns.interruption != Some(Interruption::Halt))
        {
            let earlier = earlier.clone();
            // It may start and be halted again within the tick.
            if halt.halting == Halting::Halted {
                self.0.remove(&halt.node);
            }
            return earlier;
        }
        let (by, subject, motive) = scene.reason_to_halt(halt);
        let say = |when: &str| match &motive {
            Some((motive, _)) => format!("{subject}{when}: {motive}"),
            None => format!("{subject}{when}"),
        };
        let cause = motive.as_ref().map_or(by, |(_, cause)| *cause);
        let evidence = by.zip(cause).and_then(|(by, cause)| scene.evidence(by, cause, number));
        let mut remark = scene.remark(Topic::Halted, scene.outline.extent(halt.node), (say(""), cause));
        (remark.by, remark.evidence) = (by.map(|by| scene.outline.shown(by)), evidence);
        if halt.halting == Halting::Stopping {
            let evidence =
                remark.evidence.clone().map(|line| Line { since: line.since.or(Some(number)), ..line });
            self.0.insert(halt.node, Remark { text: say(" earlier"), by: None, evidence, ..remark.clone() });
        }
        remark
    }

    /// Those that have stopped as a part of a larger halt.
    pub fn forget(&mut self, turns: &Turns) {
        self.0.retain(|node, _| turns.of.get(node).is_none_or(|turn| turn.halting != Some(Halting::Halted)));
    }
}

impl<'a> Scene<'a> {
    /// The node that did it, what it did, and why.
    fn reason_to_halt(self, halt: &Halt) -> (Option<NodeId>, String, Option<Reason>) {
        let (outline, owner) = (self.outline, self.outline.owner(halt.node));
        if outline.is_in_plain_cleanup(halt.node) {
            return (None, "it answered running in a plain cleanup, which does not wait".to_owned(), None);
        }
        let Some((owner, branch)) = owner.filter(|&(owner, _)| self.is_at_work(owner)) else {
            let text = match self.turns.interruption {
                Some(Interruption::Stop) => "the host stopped the agent",
                Some(Interruption::Reload) => {
                    "a reload halted it, since it cannot go on in the edited program"
                }
                None if owner.is_some() => "a reload halted it",
                Some(Interruption::Halt) | None => "the host halted the agent",
            };
            return (None, text.to_owned(), None);
        };
        let motive = self.motive(owner, branch, halt.rival).filter(|_| !outline.is_hidden(owner));
        (Some(owner), format!("{} halted it", outline.name(owner)), motive)
    }

    fn is_at_work(self, node: NodeId) -> bool {
        self.turns.answer(node).is_some()
            || self.turns.interruption.is_none() && self.turns.of.contains_key(&node)
    }

    /// The line of the node that did it, or else the first in the branch that is the cause.
    fn evidence(self, by: NodeId, cause: NodeId, number: u64) -> Option<Line> {
        if let Some(own) = self.lines_of(by, number).into_iter().find(|line| line.node == cause) {
            return Some(own);
        }
        let inside = self.turns.of.range(cause..self.outline.extent(cause).1).take(NODES_SEARCHED);
        inside
            .filter(|_| cause != by)
            .find_map(|(&node, _)| self.lines_of(node, number).into_iter().find(Line::has_values))
    }

    fn motive(self, owner: NodeId, branch: NodeId, rival: Option<(NodeId, Answer)>) -> Option<Reason> {
        let own = |text: &str| Some((text.to_owned(), Some(owner)));
        match self.outline.kind(owner) {
            "while" => self.switch_of_links(owner, branch),
            "match" => own(&format!("its subject became {}", self.subject(owner)?)),
            "restart when" => own("its condition was true"),
            "timeout" | "finally within" => own("its time was up"),
            kind => {
                let (rival, answer) = rival?;
                let (name, state) = (self.outline.name(rival), answer.in_words());
                let fate =
                    if self.turns.answer(rival) == Some(Answer::Failed) { ", but then failed" } else { "" };
                let text = match kind {
                    "utility" => {
                        let lead =
                            self.lead(owner, rival, branch, &self.evaluations.figures(self.outline, owner));
                        format!("{name} took over{fate}; it {}", lead.as_deref().unwrap_or("scores higher"))
                    }
                    "priority" => format!("{name} comes before it, and took over{fate}"),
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
        Some((format!("{whose} was {truth}"), Some(link)))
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

//! What has kept a node from being ticked.

use std::collections::BTreeMap;

use super::turns::Answer;
use super::{NodeId, Reason, Remark, Scene, Topic};
use crate::host::trace::format::Interruption;

/// Children that stand side by side and were not ticked, with the nearest that were.
#[derive(Clone, Copy)]
struct Gap<'a> {
    parent: NodeId,
    skipped: &'a [NodeId],
    before: Option<(NodeId, Answer)>,
    after: Option<(NodeId, Answer)>,
}

impl Scene<'_> {
    /// Only for the children of nodes that were ticked, so that a large tree costs no more than its tick.
    pub(super) fn absences(self) -> Vec<Remark> {
        let (outline, mut remarks) = (self.outline, Vec::new());
        if self.turns.answer(0).is_none() && !self.turns.of.is_empty() || self.turns.interruption.is_some() {
            let text = match self.turns.interruption {
                Some(Interruption::Reload) => "this is a reload, which only halts",
                Some(Interruption::Halt) => "the host is halting the agent",
                Some(Interruption::Stop) | None => "the host is stopping the agent",
            };
            remarks.push(self.remark(Topic::Absent, outline.extent(0), (text.to_owned(), None)));
        }
        let mut ticked = BTreeMap::<NodeId, Vec<(NodeId, Answer)>>::new();
        for (&node, answer) in self.turns.of.iter().filter_map(|(node, turn)| Some((node, turn.answer?))) {
            ticked.entry(node).or_default();
            if let Some(siblings) = outline.parent(node).and_then(|parent| ticked.get_mut(&parent)) {
                siblings.push((node, answer));
            }
        }
        for (parent, children) in ticked {
            let mut before = None;
            for after in children.into_iter().map(Some).chain([None]) {
                let start = before.map_or(0, |(child, _)| outline.place(child) + 1);
                let end = after.map_or(outline.children(parent).len(), |(child, _)| outline.place(child));
                let skipped = &outline.children(parent)[start..end];
                if !skipped.is_empty() {
                    self.explain(Gap { parent, skipped, before, after }, &mut remarks);
                }
                before = after;
            }
        }
        remarks
    }

    fn explain(self, gap: Gap, remarks: &mut Vec<Remark>) {
        let (outline, Gap { parent, skipped, .. }) = (self.outline, gap);
        let mut say = |children: &[NodeId], reason| {
            let about = (children[0], outline.extent(children[children.len() - 1]).1);
            remarks.push(self.remark(Topic::Absent, about, reason));
        };
        let latest = self.turns.latest_child(parent);
        let is_waiting = self.turns.answer(parent) == Some(Answer::Running)
            && latest.is_none_or(|(_, answer)| answer == Answer::Failed);
        match (outline.kind(parent), latest) {
            _ if outline.is_hidden(parent) => {
                let (name, is_once) =
                    (outline.name(parent), outline.label(outline.shown(parent)).starts_with("once"));
                let why =
                    if is_once { "has run it to success already" } else { "waits until it is next due" };
                say(skipped, (format!("{name} {why}"), Some(parent)))
            }
            ("parallel" | "race", Some((latest, answer))) => {
                let (own, turns) = (outline.name(parent), &self.turns.of);
                for &child in skipped {
                    let is_cut_off =
                        gap.after.is_none() && (turns[&parent].entries > 0 || turns.contains_key(&child));
                    let reason = if is_cut_off {
                        (
                            format!("{} {}, which settles {own}", outline.name(latest), answer.in_words()),
                            Some(latest),
                        )
                    } else {
                        (format!("it has finished in an earlier tick of {own}"), Some(parent))
                    };
                    say(&[child], reason);
                }
            }
            _ if is_waiting && let Some(stopping) = self.turns.stopping_in(outline, parent) => {
                let text =
                    format!("{} waits until {} has stopped", outline.name(parent), outline.name(stopping));
                say(skipped, (text, Some(stopping)));
            }
            ("utility", Some((winner, _))) => {
                let figures = self.evaluations.figures(outline, parent);
                for &arm in skipped {
                    let lead = self
                        .lead(parent, winner, arm, &figures)
                        .unwrap_or_else(|| "scores higher".to_owned());
                    say(
                        &[arm],
                        (format!("it has lost to {}, which {lead}", outline.name(winner)), Some(winner)),
                    );
                }
            }
            ("while" | "if", _) if gap.before.is_none() => {
                skipped.iter().for_each(|&arm| say(&[arm], self.link_was(outline.link_to(arm), arm, false)))
            }
            _ => say(skipped, self.reason_to_skip(gap)),
        }
    }

    /// `row` has the condition that leads to `arm`.
    fn link_was(self, row: Option<NodeId>, arm: NodeId, holds: bool) -> Reason {
        let (Some(row), Some(chain)) = (row, self.outline.parent(arm)) else {
            return ("the tick broke off before it".to_owned(), None);
        };
        let label = self.outline.label(row);
        let is_decided =
            (label.starts_with("if") || label.starts_with("else if")) && self.turns.of[&chain].entries == 0;
        let state = if is_decided { format!("was {holds} on entry") } else { format!("is {holds}") };
        (format!("the condition of `{label}` {state}"), Some(row))
    }

    fn reason_to_skip(self, gap @ Gap { parent, before, .. }: Gap) -> Reason {
        let (outline, kind) = (self.outline, self.outline.kind(parent));
        let Some((latest, answer)) = self.turns.latest_child(parent) else {
            return self.reason_to_skip_all(parent);
        };
        let (name, own_name) = (outline.name(latest), outline.name(parent));
        let is_first = gap.skipped[0] == parent + 1;
        let text = match kind {
            "while" | "if" if let Some((arm, _)) = before => {
                return self.link_was(outline.link_to(arm), arm, true);
            }
            "match" => {
                let margin =
                    if self.evaluations.part(parent, 1).is_some() { ", with the margin," } else { "" };
                let subject =
                    self.subject(parent).map(|subject| format!(", since its subject{margin} is {subject}"));
                let text = format!(
                    "{own_name} takes the arm `{}`{}",
                    outline.label(latest),
                    subject.unwrap_or_default()
                );
                return (text, Some(parent));
            }
            "random" => format!("`random` has drawn {name}"),
            "random sequence" | "random selector" => {
                format!("the shuffled order has come to {name}, which {}", answer.in_words())
            }
            "do" if is_first => "it has ended, and the cleanup runs".to_owned(),
            "do" => format!("a cleanup waits for the end of {name}"),
            "retry" if is_first => format!("the next attempt waits for the recovery, {name}"),
            "retry" => "a recovery runs only after a failed attempt that is not the last".to_owned(),
            _ => return self.reason_in_order(gap),
        };
        (text, Some(latest))
    }

    /// In a sequence or a selector of any kind.
    fn reason_in_order(self, Gap { parent, before, after, .. }: Gap) -> Reason {
        let kind = self.outline.kind(parent);
        let goes_on =
            if kind.ends_with("selector") || kind == "priority" { Answer::Failed } else { Answer::Succeeded };
        match (before, after) {
            (before, Some((next, _))) if before.is_none_or(|(_, answer)| answer == goes_on) => {
                let how = match kind {
                    "memory sequence" => "`memory sequence` goes on where it was",
                    "selector" => "it has failed earlier, and `selector` does not look back",
                    _ => "it has had its turn, and the sequence has moved on",
                };
                (format!("{how}: it is at {}", self.outline.name(next)), Some(next))
            }
            (Some((earlier, answer)), _) => (
                format!("{} comes before it, and {}", self.outline.name(earlier), answer.in_words()),
                Some(earlier),
            ),
            (None, _) => self.reason_to_skip_all(parent),
        }
    }

    fn reason_to_skip_all(self, parent: NodeId) -> Reason {
        let name = self.outline.name(parent);
        let text = match (self.turns.answer(parent), self.obstacle(parent)) {
            (Some(answer @ (Answer::Pending | Answer::HeldBack)), _) => {
                format!("{name} {}", answer.in_words())
            }
            (_, Some(obstacle)) => format!("{name} does not tick it: {obstacle}"),
            (Some(Answer::Running), None) => format!("{name} waits for a branch to stop"),
            _ => format!("{name} has waited for a branch to stop, and now only gives its answer"),
        };
        (text, Some(parent))
    }
}

//! Why a node has failed.

use super::progress::show_time;
use super::turns::Answer;
use super::{NodeId, Reason, Remark, Scene, Topic};
use crate::front::syntax::token::code_excerpt;
use crate::host::trace::format::Role;

impl Scene<'_> {
    pub(super) fn failures(self) -> impl Iterator<Item = Remark> {
        let is_shown = move |&node: &NodeId| !self.outline.is_body(node) && !self.outline.is_hidden(node);
        let failed =
            self.turns.of.keys().copied().filter(move |&it| self.turns.answer(it) == Some(Answer::Failed));
        failed.filter(is_shown).map(move |node| {
            let topic = match (self.outline.kind(node), self.turns.latest_child(node)) {
                ("while", Some(_)) => Topic::FailedByBody,
                ("while", None) => Topic::FailedByCondition,
                _ => Topic::Failed,
            };
            self.remark(topic, (node, node + 1), self.reason_to_fail(node))
        })
    }

    fn reason_to_fail(self, node: NodeId) -> Reason {
        if let Some(text) = self.own_failure(node) {
            return (text, None);
        }
        let mut origin = node;
        while let Some(child) = self.failed_child(origin).filter(|_| self.own_failure(origin).is_none()) {
            origin = child;
        }
        if self.outline.shown(origin) == node {
            return ("something in it has failed".to_owned(), None);
        }
        let at = format!("{} has failed", self.outline.name(origin));
        let text = match self.outline.kind(node) {
            "while" | "if" if self.outline.children(node).len() == 1 => {
                format!("its condition was true, but in its body {at}")
            }
            "while" | "if" | "match" | "random" => format!("in the branch that it took, {at}"),
            "retry" if self.failed_child(node) != Some(node + 1) => format!("in its recovery, {at}"),
            "retry" => format!("it makes no more attempts, and {at}"),
            _ => at,
        };
        (text, Some(origin))
    }

    fn failed_child(self, node: NodeId) -> Option<NodeId> {
        // A cleanup comes after the body, and has no say.
        let child = match self.outline.kind(node) {
            "do" => *self.outline.children(node).first()?,
            _ => self.turns.latest_child(node)?.0,
        };
        (self.turns.answer(child) == Some(Answer::Failed)).then_some(child)
    }

    /// Nothing if it only passes on the failure of a child.
    fn own_failure(self, node: NodeId) -> Option<String> {
        let (kind, has_ticked) = (self.outline.kind(node), self.turns.latest_child(node).is_some());
        let text = match kind {
            "selector" | "priority" | "utility" | "reactive selector" | "random selector" if has_ticked => {
                "each of its children has failed"
            }
            "invert" => "its body has succeeded",
            _ if self.failed_child(node).is_some() => return None,
            "condition" => "it is false",
            "fail" => "it always does",
            "while" if self.outline.children(node).len() == 1 => "its condition is false",
            "while" => "none of its conditions is true",
            _ => {
                let otherwise = match kind {
                    "action" => "it has answered failure",
                    "do" => "its body had failed before its cleanup began",
                    _ => "it had failed before it waited for a branch to stop",
                };
                return Some(self.obstacle(node).unwrap_or_else(|| otherwise.to_owned()));
            }
        };
        Some(text.to_owned())
    }

    /// What keeps a node from ticking its children or calling its action, if it is the node's own doing.
    pub(super) fn obstacle(self, node: NodeId) -> Option<String> {
        let kind = self.outline.kind(node);
        let is_entered = self.turns.of.get(&node).is_some_and(|turn| turn.entries > 0);
        let text = match kind {
            "random" => "no arm has a weight above 0",
            _ if let Some(text) =
                self.unusable_value(node).filter(|_| !matches!(kind, "utility" | "finally within")) =>
            {
                return Some(text);
            }
            "cooldown" => {
                let left = self.turns.time_left(node).map(|left| format!(", with {} left", show_time(left)));
                return Some(format!("it is cooling down{}", left.unwrap_or_default()));
            }
            "timeout" | "finally within" => "its time is up",
            "on" => "no such event is waiting",
            "for" | "memory for" => "its list has no more elements",
            "repeat" | "retry" if is_entered => "its count is 0 or less",
            _ => return None,
        };
        Some(text.to_owned())
    }

    fn unusable_value(self, node: NodeId) -> Option<String> {
        let (_, evaluation) =
            self.evaluations.of(node).find(|(_, it)| it.value.is_none() || it.is_refused)?;
        let phrase = &self.outline.edition.details.phrases[evaluation.own.phrase];
        let subject = match &phrase.role {
            Role::Part { name: Some(name), .. } => format!("`{name}`"),
            _ => format!("`{}`", code_excerpt(self.outline.text(phrase.place))),
        };
        Some(match &evaluation.value {
            Some(value) => {
                format!("the host's action is not called, since it does not take {value} for {subject}")
            }
            None => format!("{subject} has no value"),
        })
    }
}

//! Typed `prove` blocks, and what they and tests can ask about an action.

use super::{Expr, Id, Leaf, Named, Node};
use crate::base::source::Span;

#[derive(Debug)]
pub struct Proof {
    pub name: Named,
    pub run: Option<Node>,
    /// What a tick can take, in nanoseconds. There is at least one.
    pub time_steps: Vec<i64>,
    pub assumptions: Vec<Expr>,
    pub claims: Vec<Claim>,
    /// One that the checker has made up, to stand for nodes that a claim does not depend on.
    pub any_action: Id<Leaf>,
}

#[derive(Debug)]
pub struct Claim {
    pub kind: ClaimKind,
    /// For a `whenever`, the one after `then`.
    pub condition: Expr,
    /// Where that is written, with any parentheses.
    pub written: Span,
    pub span: Span,
}

#[derive(Debug)]
pub enum ClaimKind {
    Always,
    Possibly,
    Whenever { trigger: Expr, within: i64 },
}

impl Proof {
    /// Of its assumptions and its claims.
    pub fn conditions(&self) -> impl Iterator<Item = &Expr> {
        self.assumptions.iter().chain(self.claims.iter().flat_map(Claim::conditions))
    }
}

impl Claim {
    pub fn trigger(&self) -> Option<&Expr> {
        if let ClaimKind::Whenever { trigger, .. } = &self.kind { Some(trigger) } else { None }
    }

    pub fn conditions(&self) -> impl Iterator<Item = &Expr> {
        self.trigger().into_iter().chain([&self.condition])
    }
}

/// The first is about now, and the others about the last tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Question {
    Running,
    Started,
    Succeeded,
    Failed,
    Halted,
}

impl Question {
    pub const ALL: [Question; 5] =
        [Question::Running, Question::Started, Question::Succeeded, Question::Failed, Question::Halted];

    pub fn word(self) -> &'static str {
        match self {
            Question::Running => "running",
            Question::Started => "started",
            Question::Succeeded => "succeeded",
            Question::Failed => "failed",
            Question::Halted => "halted",
        }
    }

    pub fn named(word: &str) -> Option<Question> {
        Question::ALL.into_iter().find(|question| question.word() == word)
    }
}

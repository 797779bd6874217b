//! Typed `test` blocks.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Event, Expr, Id, Leaf, Let, Named, Node, Tree, Variable};
use crate::base::Status;
use crate::base::arithmetic::Word;
use crate::base::source::Span;

#[derive(Debug, Default)]
pub struct Test {
    pub name: Named,
    pub run: Option<Node>,
    pub seed: u64,
    pub steps: Vec<TestStep>,
    /// Every expression in the steps.
    pub probes: Vec<Expr>,
    pub stand_ins: StandIns,
}

/// Leaves that the checker has made up, so that a test can script trees and `let`s as it does the host's.
#[derive(Clone, Debug, Default)]
pub struct StandIns {
    /// The action has the tree's parameters, but for blocks and lists.
    pub trees: HashMap<Id<Tree>, Id<Leaf>>,
    /// Whether it has been given, and its value then.
    pub lets: HashMap<Id<Let>, [Id<Leaf>; 2]>,
}

/// An index into [`Test::probes`].
pub type Probe = usize;

#[derive(Debug)]
pub struct TestStep {
    pub kind: TestStepKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum TestStepKind {
    GivenAnswers {
        action: Id<Leaf>,
        arguments: Option<Vec<Pattern>>,
        answers: Vec<Answer>,
    },
    GivenInput {
        input: Id<Leaf>,
        arguments: Option<Vec<Pattern>>,
        value: Given,
    },
    GivenVariable(Id<Variable>, Probe),
    Send(Id<Event>, Vec<Probe>),
    /// Or the host's `stop`.
    Tick {
        stops: bool,
        time: i64,
        times: u64,
        answer: Option<Status>,
        events: Option<Vec<Expected>>,
    },
    Halt(Option<Vec<Expected>>),
    Reset(Option<Vec<Expected>>),
    /// If the claim is a comparison, `sides` are shown when it fails.
    Expect {
        claim: Probe,
        sides: Option<[Probe; 2]>,
        is_equality: bool,
    },
}

#[derive(Debug)]
pub struct Answer {
    pub status: Status,
    /// Values for `out` parameters, by position.
    pub outputs: Vec<(usize, Probe)>,
    /// How long the action runs first, in nanoseconds from its start.
    pub delay: i64,
}

#[derive(Debug)]
pub enum Given {
    /// One, or the elements of a list.
    Values(Vec<Probe>),
    ConstantList(Arc<[Word]>),
}

/// What an argument must be.
#[derive(Clone, Copy, Debug)]
pub enum Pattern {
    Any,
    Absent,
    Is(Probe),
}

/// One of a step's list of events.
#[derive(Debug)]
pub struct Expected {
    /// Nothing for `..`.
    pub call: Option<ExpectedCall>,
    pub span: Span,
}

#[derive(Debug)]
pub struct ExpectedCall {
    /// Nothing for any call.
    pub phase: Option<Phase>,
    pub action: Id<Leaf>,
    /// One for each parameter that is not `out`.
    pub arguments: Option<Vec<Pattern>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Start,
    Resume,
    Halt,
}

impl Phase {
    pub fn word(self) -> &'static str {
        match self {
            Phase::Start => "start",
            Phase::Resume => "resume",
            Phase::Halt => "halt",
        }
    }
}

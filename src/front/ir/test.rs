//! Typed `test` blocks.

use super::{Expr, Id, Leaf, Named, Node, Variable};
use crate::base::Status;
use crate::base::source::Span;

#[derive(Debug, Default)]
pub struct Test {
    pub name: Named,
    pub run: Option<Node>,
    pub seed: u64,
    pub steps: Vec<TestStep>,
    /// Every expression in the steps.
    pub probes: Vec<Expr>,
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
    GivenAnswers(Id<Leaf>, Vec<Answer>),
    GivenInput {
        input: Id<Leaf>,
        arguments: Option<Vec<Probe>>,
        value: Probe,
    },
    GivenVariable(Id<Variable>, Probe),
    Tick {
        time: i64,
        answer: Option<Status>,
        events: Option<Vec<ExpectedEvent>>,
    },
    Halt(Option<Vec<ExpectedEvent>>),
    Reset(Option<Vec<ExpectedEvent>>),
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
}

#[derive(Debug)]
pub struct ExpectedEvent {
    /// Nothing for any call.
    pub phase: Option<Phase>,
    pub action: Id<Leaf>,
    /// One for each parameter that is not `out`.
    pub arguments: Option<Vec<Probe>>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Start,
    Resume,
    Halt,
}

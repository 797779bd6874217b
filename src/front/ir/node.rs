//! Typed nodes.

pub use crate::front::syntax::ast::{Composite, Decorator, Order};

use super::{Expr, ExprKind, Id, Leaf, Place, Program, Role, Tree};
use crate::base::arithmetic::Word;
use crate::base::source::Span;

/// Every kind keeps its parts in `exprs` and `children`, so a pass names only the kinds it cares about.
#[derive(Clone, Debug, Default)]
pub struct Node {
    pub kind: NodeKind,
    pub exprs: Vec<Expr>,
    pub children: Vec<Node>,
    pub span: Span,
    /// The node up to its first block.
    pub head: Span,
}

#[derive(Clone, Debug, Default)]
pub enum NodeKind {
    /// The sequence that braces imply. Arms and decorators have one as each child, even around a single node.
    Body,
    /// `exprs` are the arguments.
    Action(Id<Leaf>),
    /// `children` are the `tree` arguments, and `exprs` the others.
    Call(Id<Tree>),
    /// A use of this `tree` parameter.
    Parameter(usize),
    /// A `Call` once expanded: it sets these locals to `exprs`, then runs its child.
    Scope(Id<Tree>, Vec<usize>),
    Condition,
    Assign(Place),
    Succeed,
    Fail,
    /// `exprs` are nothing (for ever), the time, or the two ends of a range.
    Wait,
    WaitUntil,
    Composite(Composite),
    /// How many children must succeed.
    Parallel(usize),
    Race,
    /// `exprs` are a score for each child, then the margin if there is one.
    Utility,
    /// `exprs` are the weights.
    Random,
    /// For each condition in `exprs`, whether it is a `while`. A last child without one is the `else`.
    Choice(Vec<bool>),
    /// Each arm's values, or nothing for `_`. `exprs` are the subject, then the margin if there is one.
    Match(Vec<Option<Vec<Word>>>),
    /// `exprs` has the count or time, if any.
    Decorator(Decorator),
    /// `children` are the body and the cleanup.
    Finally,
    #[default]
    Error,
}

/// What a node does with a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Use<V> {
    Write(V),
    Read(V),
}

impl<V: Copy> Use<V> {
    /// The uses whose order with this one matters: those of the same variable, where either writes it.
    pub fn clashes(self) -> impl Iterator<Item = Use<V>> {
        let (variable, writes) = (self.variable(), matches!(self, Use::Write(_)));
        [Use::Write(variable)].into_iter().chain(writes.then_some(Use::Read(variable)))
    }

    pub fn variable(self) -> V {
        let (Use::Write(variable) | Use::Read(variable)) = self;
        variable
    }
}

impl NodeKind {
    /// What an assignment, or an action with these arguments, may write.
    pub fn writes(&self, program: &Program, arguments: &[Expr]) -> Vec<Place> {
        match self {
            NodeKind::Assign(place) => vec![*place],
            NodeKind::Action(leaf) => (program.leaves[*leaf].parameters.iter().zip(arguments))
                .filter_map(|(parameter, argument)| match (parameter.role, &argument.kind) {
                    (Role::Out, ExprKind::Read(place)) => Some(*place),
                    _ => None,
                })
                .collect(),
            _ => Vec::new(),
        }
    }

    /// The word for this kind of node. Saved agents hold these, so they never change.
    pub fn word(&self) -> &'static str {
        match self {
            NodeKind::Body | NodeKind::Error => "body",
            NodeKind::Parameter(_) => "block",
            NodeKind::Action(_) => "action",
            NodeKind::Call(_) | NodeKind::Scope(..) => "tree",
            NodeKind::Condition => "condition",
            NodeKind::Assign(_) => "assignment",
            NodeKind::Succeed => "succeed",
            NodeKind::Fail => "fail",
            NodeKind::Wait => "wait",
            NodeKind::WaitUntil => "wait until",
            NodeKind::Composite(Composite { selects, order }) => match (order, selects) {
                (Order::Plain, false) => "sequence",
                (Order::Plain, true) => "selector",
                (Order::Reactive, false) => "reactive sequence",
                (Order::Reactive, true) => "reactive selector",
                (Order::Random, false) => "random sequence",
                (Order::Random, true) => "random selector",
                (Order::Priority, _) => "priority",
            },
            NodeKind::Parallel(_) => "parallel",
            NodeKind::Race => "race",
            NodeKind::Utility => "utility",
            NodeKind::Random => "random",
            NodeKind::Choice(follows) if follows.contains(&true) => "while",
            NodeKind::Choice(_) => "if",
            NodeKind::Match(_) => "match",
            NodeKind::Decorator(Decorator::Invert) => "invert",
            NodeKind::Decorator(Decorator::Optional) => "optional",
            NodeKind::Decorator(Decorator::Repeat) => "repeat",
            NodeKind::Decorator(Decorator::Retry) => "retry",
            NodeKind::Decorator(Decorator::Timeout) => "timeout",
            NodeKind::Decorator(Decorator::Cooldown) => "cooldown",
            NodeKind::Finally => "do",
        }
    }

    /// The action's or tree's name, if it has one.
    pub fn name<'a>(&self, program: &'a Program) -> Option<&'a str> {
        match self {
            NodeKind::Action(leaf) => Some(&program.leaves[*leaf].name.text),
            NodeKind::Call(tree) | NodeKind::Scope(tree, _) => Some(&program.trees[*tree].name.text),
            _ => None,
        }
    }
}

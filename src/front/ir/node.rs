//! Typed nodes.

pub use crate::front::syntax::ast::{Composite, Decorator, Order};

use super::{Choice, Event, Expr, ExprKind, Id, Leaf, Place, Program, Role, Tree, View};
use crate::base::arithmetic::Word;
use crate::base::source::Span;

/// A pass that treats all parts alike walks `exprs` and `children`. Any other takes a [`View`].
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
    Action(Id<Leaf>),
    Call(Id<Tree>),
    /// A use of this `tree` parameter.
    Parameter(usize),
    /// A `Call` once expanded, with the locals that it sets.
    Scope(Id<Tree>, Vec<usize>),
    Condition,
    Assign(Place),
    Succeed,
    Fail,
    Wait,
    WaitUntil,
    Composite(Composite),
    /// How many children must succeed.
    Parallel(usize),
    Race,
    Utility,
    Random,
    /// For each condition, whether it is a `while`.
    Choice(Vec<bool>),
    /// Each arm's values, or nothing for `_`.
    Match(Vec<Option<Vec<Word>>>),
    Decorator(Decorator),
    Repeat(Pace),
    /// A second child is its recovery.
    Retry(Pace),
    Finally {
        is_slow: bool,
    },
    /// A slow cleanup. It stands in a `Finally` where a plain one has a `Body`.
    Within,
    Pipeline,
    RestartWhen,
    /// For each value, the name that it binds, if any. Here and in `For`, that is a local once expanded.
    On(Id<Event>, Vec<Option<usize>>),
    Send(Id<Event>),
    For {
        element: usize,
        remembers: bool,
    },
    #[default]
    Error,
}

/// When the next round of a `repeat` or `retry` begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    NextTick,
    /// `eager`, with a constant count.
    AtOnce,
    /// `eager` otherwise: at once, unless the last round began in this tick.
    OnePerTick,
}

impl Node {
    pub fn view(&self) -> View<'_, Node> {
        self.kind.view(&self.exprs, &self.children)
    }

    /// With what a pass has worked out for each child in the child's place.
    pub fn view_with<'a, T>(&'a self, children: &'a [T]) -> View<'a, T> {
        self.kind.view(&self.exprs, children)
    }

    pub fn as_choice(&self) -> Option<Choice<'_, Node>> {
        if let View::Choice(choice) = self.view() { Some(choice) } else { None }
    }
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
    /// What the node itself may write: an assignment's variable, or an action's `out` arguments.
    pub fn writes(&self, program: &Program, arguments: &[Expr]) -> Vec<Place> {
        match self {
            NodeKind::Assign(place) => vec![*place],
            NodeKind::Action(leaf) => {
                program.leaves[*leaf].written(arguments).map(|(_, place)| place).collect()
            }
            NodeKind::Body
            | NodeKind::Call(_)
            | NodeKind::Parameter(_)
            | NodeKind::Scope(..)
            | NodeKind::Condition
            | NodeKind::Succeed
            | NodeKind::Fail
            | NodeKind::Wait
            | NodeKind::WaitUntil
            | NodeKind::Composite(_)
            | NodeKind::Parallel(_)
            | NodeKind::Race
            | NodeKind::Utility
            | NodeKind::Random
            | NodeKind::Choice(_)
            | NodeKind::Match(_)
            | NodeKind::Decorator(_)
            | NodeKind::Repeat(_)
            | NodeKind::Retry(_)
            | NodeKind::Finally { .. }
            | NodeKind::Within
            | NodeKind::Pipeline
            | NodeKind::RestartWhen
            | NodeKind::On(..)
            | NodeKind::Send(_)
            | NodeKind::For { .. }
            | NodeKind::Error => Vec::new(),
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
                (Order::Memory, _) => "memory sequence",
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
            NodeKind::Repeat(_) => "repeat",
            NodeKind::Retry(_) => "retry",
            NodeKind::Decorator(Decorator::Timeout) => "timeout",
            NodeKind::Decorator(Decorator::Cooldown) => "cooldown",
            NodeKind::Finally { .. } => "do",
            NodeKind::Within => "finally within",
            NodeKind::Pipeline => "pipeline sequence",
            NodeKind::RestartWhen => "restart when",
            NodeKind::On(..) => "on",
            NodeKind::Send(_) => "send",
            NodeKind::For { remembers: false, .. } => "for",
            NodeKind::For { remembers: true, .. } => "memory for",
        }
    }

    /// The name of its action, event or tree, if it has one.
    pub fn name<'a>(&self, program: &'a Program) -> Option<&'a str> {
        if let NodeKind::Action(leaf) = self {
            return Some(&program.leaves[*leaf].name.text);
        }
        if let NodeKind::On(event, _) | NodeKind::Send(event) = self {
            return Some(&program.events[*event].name.text);
        }
        let (NodeKind::Call(tree) | NodeKind::Scope(tree, _)) = self else { return None };
        Some(&program.trees[*tree].name.text)
    }
}

impl Leaf {
    /// A host knows leaves by name, so one that stands in for a tree has `#` and a number after the tree's.
    pub fn written_name(&self) -> &str {
        self.name.text.split('#').next().unwrap_or_default()
    }

    /// The variables that a call gives to `out` parameters, each with the parameter's place.
    pub fn written<'a>(&'a self, arguments: &'a [Expr]) -> impl Iterator<Item = (usize, Place)> + 'a {
        arguments.iter().enumerate().filter_map(|(index, argument)| {
            let ExprKind::Read(place) = argument.kind else { return None };
            (self.parameters.get(index)?.role == Role::Out).then_some((index, place))
        })
    }
}

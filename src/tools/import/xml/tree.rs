//! Their trees as they were read, with built-in nodes recognized and scripts parsed.

use std::rc::Rc;

use super::read::Model;
use super::ty::Type;
use crate::base::source::Span;

pub struct Tree {
    pub id: String,
    pub span: Span,
    pub comments: Vec<String>,
    pub description: Option<String>,
    pub model: Option<Rc<Model>>,
    pub root: Node,
}

#[derive(Default)]
pub struct Node {
    pub kind: Kind,
    pub id: String,
    pub span: Span,
    pub label: Option<String>,
    pub follows_blank_line: bool,
    pub comments: Vec<String>,
    pub description: String,
    pub comments_after: Vec<String>,
    /// In the order in which they are tested.
    pub guards: Vec<(Guard, Script)>,
    pub hooks: Vec<(Hook, Script)>,
    /// Of a built-in node, in the order that its kind gives.
    pub operands: Vec<Script>,
    /// Of a call: whether it is known never to answer running.
    pub is_condition: bool,
    /// Of a call.
    pub ports: Vec<Port>,
    pub children: Vec<Node>,
    pub traits: Traits,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    /// An action or condition of the user's, or a `.bt` tree that stands for their own control or decorator.
    #[default]
    Call,
    /// By its place in the forest. With `shares_keys`, the keys that no port names are the caller's.
    Subtree {
        tree: usize,
        shares_keys: Sharing,
    },
    Answer(Status),
    /// Its operand is the script. With a value, it is a condition.
    Script,
    /// Its operand is the milliseconds, as are those of `Delay` and `Timeout`.
    Sleep,
    Delay,
    Timeout,
    Composite(Composite),
    /// Its operands are the successes and the failures that settle it.
    Parallel,
    /// Its operand is the failures that make it fail.
    ParallelAll,
    IfThenElse,
    WhileDoElse,
    /// Its operands compare the variable with each case.
    Switch,
    TryCatch {
        catches_halt: bool,
    },
    Inverter,
    /// `ForceSuccess` or `ForceFailure`.
    Force(bool),
    KeepRunningUntilFailure,
    /// Its operand is the count.
    Loop(Loop),
    /// Each operand gives an element, or writes it to its key. Or a first child takes them from a queue.
    Each {
        if_empty: Status,
    },
    RunOnce {
        then_skips: bool,
    },
    /// Its operand is the test. Version 3's `BlackboardCheck` nodes follow theirs on every tick.
    Precondition {
        otherwise: Status,
        follows: bool,
    },
    /// Its operand is the key.
    Updated {
        otherwise: Status,
    },
    /// Its operand is run before the child, on every tick.
    GoalUpdater,
    RoundRobin {
        wraps: bool,
    },
    /// Its operand sets the key that holds its place to 0.
    PersistentSequence,
    /// One of Nav2's decorators that is a helper tree of that name. Its operands are the arguments.
    Controller(&'static str),
    PathLongerOnApproach,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sharing {
    None,
    /// In version 4, a key that begins with `_` stays private.
    Public,
    All,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Composite {
    Sequence,
    Fallback,
    ReactiveSequence,
    ReactiveFallback,
    AsyncSequence,
    AsyncFallback,
    SequenceWithMemory,
    /// Version 3's, which forgets its place on a halt.
    SequenceStar,
    Pipeline,
    Nonblocking,
}

impl Composite {
    pub fn selects(self) -> bool {
        matches!(self, Composite::Fallback | Composite::ReactiveFallback | Composite::AsyncFallback)
    }

    pub fn is_reactive(self) -> bool {
        matches!(self, Composite::ReactiveSequence | Composite::ReactiveFallback)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Loop {
    /// `yields` is of version 4, which has the whole tree ticked again between rounds.
    Repeat {
        yields: bool,
    },
    Retry {
        yields: bool,
    },
    Recovery,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Success,
    Failure,
    Running,
    Skipped,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Guard {
    FailureIf,
    SuccessIf,
    SkipIf,
    While,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Hook {
    OnSuccess,
    OnFailure,
    Post,
    OnHalted,
}

/// What a node may do, with all that is inside it.
#[derive(Clone, Copy, Default)]
pub struct Traits {
    pub skips: bool,
    /// Whether it may be skipped even though its own guards let it run.
    pub skips_within: bool,
    pub runs: bool,
    /// Whether it has code to run when it is halted.
    pub watches_halt: bool,
    /// A rough count of its nodes and terms, written out.
    pub size: u64,
    /// Of a loop whose rounds are too many to write out.
    pub is_paced: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Key {
    pub name: String,
    /// `@name`
    pub is_global: bool,
}

impl Key {
    /// On the blackboard of the tree that names it.
    pub fn own(name: &str) -> Key {
        Key { name: name.to_owned(), is_global: false }
    }

    pub fn new(written: &str) -> Key {
        let name = written.strip_prefix('@');
        Key { name: name.unwrap_or(written).to_owned(), is_global: name.is_some() }
    }
}

#[derive(Clone)]
pub struct Port {
    pub name: String,
    pub value: Given,
    pub span: Span,
}

#[derive(Clone, PartialEq)]
pub enum Given {
    Key(Key),
    Text(String),
}

#[derive(Clone, Default)]
pub struct Script {
    pub span: Span,
    pub assignments: Vec<(Key, Expr)>,
    pub value: Option<Expr>,
    /// What the value is used as, if the node says.
    pub wanted: Option<Type>,
}

#[derive(Clone, PartialEq)]
pub enum Expr {
    Bool(bool),
    Int(i64),
    Float(f64),
    String(String),
    /// A port's text, whose type depends on where it goes.
    Text(String),
    /// What a key holds before anything is written to it.
    Unset,
    Key(Key),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    /// An input of the host's that gives a value of its argument's type.
    Host(&'static str, Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
    Choice(Box<[Expr; 3]>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    /// Ours have the same signs, or are `and` and `or`.
    Logic(&'static str),
    Equality(&'static str),
    Order(&'static str),
    Arithmetic(&'static str),
    /// `..`
    Join,
    /// With the name of the input that does it.
    Bits(&'static str),
}

impl Operator {
    /// The type that it takes both sides as.
    pub fn operands(self, left: &Type, right: &Type) -> Type {
        let are_both = |ty: Type| *left == ty && *right == ty;
        match self {
            Operator::Logic(_) => Type::Bool,
            Operator::Join => Type::String,
            Operator::Bits(_) if are_both(Type::Bool) => Type::Bool,
            Operator::Bits(_) => Type::Int,
            // Text is read as the other side's type.
            Operator::Equality(_) => {
                left.common(right).unwrap_or_else(|| if *left == Type::String { right } else { left }.clone())
            }
            Operator::Arithmetic("+") if [left, right].contains(&&Type::String) => Type::String,
            Operator::Order(_) if are_both(Type::String) => Type::String,
            Operator::Order(_) | Operator::Arithmetic(_) => left.as_number().max(right.as_number()),
        }
    }
}

impl Expr {
    pub fn binary(operator: Operator, left: Expr, right: Expr) -> Expr {
        Expr::Binary(operator, Box::new([left, right]))
    }

    pub fn parts(&self) -> &[Expr] {
        match self {
            Expr::Not(inner) | Expr::Negate(inner) | Expr::Host(_, inner) => std::slice::from_ref(inner),
            Expr::Binary(_, parts) => &parts[..],
            Expr::Choice(parts) => &parts[..],
            _ => &[],
        }
    }

    /// Itself, and then all that is inside it, from left to right.
    pub fn all(&self) -> impl Iterator<Item = &Expr> {
        depth_first(self, Expr::parts)
    }
}

impl From<Given> for Expr {
    fn from(given: Given) -> Expr {
        match given {
            Given::Key(key) => Expr::Key(key),
            Given::Text(text) => Expr::Text(text),
        }
    }
}

impl Script {
    pub fn of(value: Expr, wanted: Option<Type>, span: Span) -> Script {
        Script { span, assignments: Vec::new(), value: Some(value), wanted }
    }

    pub fn assigning(key: Key, value: Expr, span: Span) -> Script {
        Script { span, assignments: vec![(key, value)], ..Script::default() }
    }

    pub fn terms(&self) -> impl Iterator<Item = &Expr> {
        self.assignments.iter().map(|(_, value)| value).chain(&self.value).flat_map(Expr::all)
    }

    /// Its value, if that is a whole number.
    pub fn constant(&self) -> Option<i64> {
        match self.value {
            Some(Expr::Int(number)) => Some(number),
            _ => None,
        }
    }

    /// Its value, if it does nothing else.
    pub fn plain_value(&self) -> Option<&Expr> {
        self.value.as_ref().filter(|_| self.assignments.is_empty())
    }
}

impl Node {
    /// Itself, and then all that is inside it, in the order of the text.
    pub fn all(&self) -> impl Iterator<Item = &Node> {
        depth_first(self, |node| &node.children)
    }

    pub fn scripts(&self) -> impl Iterator<Item = &Script> {
        let guards = self.guards.iter().map(|(_, script)| script);
        guards.chain(&self.operands).chain(self.hooks.iter().map(|(_, script)| script))
    }

    pub fn hook(&self, wanted: Hook) -> Option<&Script> {
        self.hooks.iter().find(|(hook, _)| *hook == wanted).map(|(_, script)| script)
    }

    pub fn subtree(&self) -> Option<usize> {
        match self.kind {
            Kind::Subtree { tree, .. } => Some(tree),
            _ => None,
        }
    }

    /// What it tests, if it is a `ScriptCondition` that does nothing else.
    pub fn plain_test(&self) -> Option<&Script> {
        let is_plain = self.kind == Kind::Script && self.guards.is_empty() && self.hooks.is_empty();
        self.operands.first().filter(|script| is_plain && script.plain_value().is_some())
    }
}

pub fn depth_first<T>(first: &T, inside: fn(&T) -> &[T]) -> impl Iterator<Item = &T> {
    let mut waiting = vec![first];
    std::iter::from_fn(move || {
        let next = waiting.pop()?;
        waiting.extend(inside(next).iter().rev());
        Some(next)
    })
}

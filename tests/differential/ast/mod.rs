//! Programs as plain data. The leaves, `Mood`, `Place` and `Route` come from the host.

mod parts;
mod value;

pub use value::*;

#[derive(Clone, Default)]
pub struct Program {
    pub constants: Vec<Variable>,
    pub events: Vec<Queue>,
    pub variables: Vec<Variable>,
    pub lets: Vec<Let>,
    /// The rows of `rules feel(level: Level, alarmed: bool) -> Mood`, which ends with `else calm`.
    pub table: Vec<Row>,
    /// Each calls only earlier ones. The last is `main`.
    pub trees: Vec<Tree>,
    /// Numbers the names that `on`, `for` and `best` bind.
    pub bound_names: usize,
}

/// Where the value of a setting, or the body of a tree or a `let`, is written. Each layer before it has a decoy.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Layer {
    #[default]
    Base,
    Middle,
    Main,
    Host,
}

/// An `event`. The host knows its parameters.
#[derive(Clone)]
pub struct Queue {
    pub name: &'static str,
    pub keep: Option<usize>,
    pub lifetime: Option<i64>,
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub value: Expr,
    /// Only a local can be.
    pub is_kept: bool,
    /// A constant that has one is a setting.
    pub layer: Option<Layer>,
}

#[derive(Clone)]
pub struct Let {
    pub name: String,
    pub layer: Layer,
    pub parameters: Vec<(String, Type)>,
    pub ty: Type,
    pub value: Expr,
}

#[derive(Clone)]
pub struct Row {
    /// An index into `scale Level 0 .. 4 { low, medium, high }`.
    pub level: usize,
    pub alarmed: Option<bool>,
    pub outcome: Mood,
    pub weight: f64,
}

#[derive(Clone, Default)]
pub struct Tree {
    pub name: String,
    pub layer: Layer,
    pub parameters: Vec<Parameter>,
    pub locals: Vec<Variable>,
    pub body: Body,
}

#[derive(Clone)]
pub struct Parameter {
    pub name: String,
    pub role: Role,
    pub default: Option<Expr>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Value(Type),
    Live(Type),
    Out(Type),
    Tree,
}

pub type Body = Vec<Node>;

#[derive(Clone)]
pub struct Node {
    /// Unique in its program.
    pub id: usize,
    pub kind: Kind,
}

#[derive(Clone)]
pub enum Kind {
    /// Of an action, a tree or a `tree` parameter.
    Call(String, Vec<Argument>),
    Condition(Expr),
    /// With the operator of `+=` or `-=`.
    Assign(String, Option<Operator>, Expr),
    Succeed,
    Fail,
    WaitForEver,
    Wait(Expr, Option<Expr>),
    WaitUntil(Expr),
    Composite(Composite, Vec<Node>),
    Parallel(Option<usize>, Vec<Node>),
    Race(Vec<Node>),
    Utility {
        margin: Option<Expr>,
        arms: Vec<(Expr, Body)>,
    },
    Random(Vec<(Expr, Body)>),
    /// `while` if it follows its condition, and otherwise `if`.
    Guard {
        follows: bool,
        condition: Expr,
        body: Body,
        otherwise: Option<Body>,
    },
    /// An arm without patterns is `_`. A margin goes only with a call of the table.
    Match {
        subject: Expr,
        margin: Option<Expr>,
        arms: Vec<(Vec<Value>, Body)>,
    },
    Decorator(Decorator, Option<Expr>, Body),
    Finally(Body, Body),
    /// With its limit: a literal, or the `min` of a time and a literal.
    SlowFinally(Body, Expr, Body),
    /// `retry` if it retries, and otherwise `repeat`, which has no recovery.
    Rounds {
        retries: bool,
        is_eager: bool,
        count: Option<Expr>,
        body: Body,
        recovery: Option<Body>,
    },
    /// It names all of the event's values, some perhaps `_`, or none.
    On(&'static str, Vec<(String, Type)>, Body),
    Send(&'static str, Vec<Argument>),
    For {
        remembers: bool,
        each: Each,
        body: Body,
    },
}

/// The `name in list` of a `for` or a `best`.
#[derive(Clone)]
pub struct Each {
    pub name: String,
    pub ty: Type,
    pub list: Expr,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Composite {
    Sequence,
    Selector,
    ReactiveSequence,
    ReactiveSelector,
    Priority,
    RandomSequence,
    RandomSelector,
    MemorySequence,
    Pipeline,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Decorator {
    Invert,
    Optional,
    Timeout,
    Cooldown,
    RestartWhen,
    Every,
    Once,
}

#[derive(Clone)]
pub struct Argument {
    pub parameter: String,
    pub is_named: bool,
    pub value: Passed,
}

#[derive(Clone)]
pub enum Passed {
    Expr(Expr),
    Variable(String),
    Discard,
    Block(Body),
}

#[derive(Clone)]
pub enum Expr {
    /// Never negative, infinite or NaN, and no `Place` or `Route` but `none`.
    Literal(Value),
    /// A constant, a variable or a parameter.
    Name(String),
    /// Of an input, a `let`, the table or a built-in; or the name of an event.
    Call(String, Vec<Expr>),
    /// An `int` where a `float` is needed. It has no text of its own.
    Widen(Box<Expr>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
    If(Box<[Expr; 3]>),
    List(Vec<Expr>),
    Count(Box<Expr>),
    /// The type of the elements, then the list and the index.
    Index(Type, Box<[Expr; 2]>),
    /// With its `where` and its score.
    Best(Box<Each>, Option<Box<Expr>>, Box<Expr>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

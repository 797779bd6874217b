//! Programs as plain data. The leaves, `Mood` and `Place` come from the host.

#[derive(Clone, Default)]
pub struct Program {
    pub constants: Vec<Variable>,
    pub variables: Vec<Variable>,
    pub lets: Vec<Let>,
    /// The rows of `rules feel(level: Level, alarmed: bool) -> Mood`, which ends with `else calm`.
    pub table: Vec<Row>,
    /// Each calls only earlier ones. The last is `main`.
    pub trees: Vec<Tree>,
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub ty: Type,
    pub value: Expr,
}

#[derive(Clone)]
pub struct Let {
    pub name: String,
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

#[derive(Clone)]
pub struct Tree {
    pub name: String,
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
}

#[derive(Clone, Copy, PartialEq)]
pub enum Decorator {
    Invert,
    Optional,
    Repeat,
    Retry,
    Timeout,
    Cooldown,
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
    /// Never negative, infinite or NaN, and no `Place` but `none`.
    Literal(Value),
    /// A constant, a variable or a parameter.
    Name(String),
    /// Of an input, a `let`, the table or a built-in.
    Call(String, Vec<Expr>),
    /// An `int` where a `float` is needed. It has no text of its own.
    Widen(Box<Expr>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
    If(Box<[Expr; 3]>),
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

#[derive(Clone, Copy, PartialEq)]
pub enum Type {
    Bool,
    Int,
    Float,
    Duration,
    Mood,
    Place,
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    Bool(bool),
    Int(i64),
    Float(f64),
    Duration(i64),
    Mood(Mood),
    Place(Option<Place>),
    Text(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mood {
    Calm,
    Wary,
    Angry,
}

/// Three words wide inside an agent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place(pub [i64; 2]);

pub const MOODS: [Mood; 3] = [Mood::Calm, Mood::Wary, Mood::Angry];
pub const TEXTS: [&str; 3] = ["", "go", "say \"é\"\n"];

impl Type {
    pub fn default_value(self) -> Value {
        match self {
            Type::Bool => Value::Bool(false),
            Type::Int => Value::Int(0),
            Type::Float => Value::Float(0.0),
            Type::Duration => Value::Duration(0),
            Type::Mood => Value::Mood(Mood::Calm),
            Type::Place => Value::Place(None),
            Type::Text => Value::Text(""),
        }
    }
}

//! The syntax tree: what was written, before any name is looked up.
//!
//! Chains (of operators, of `else`) are lists, so depth follows real nesting and stays small.
//! Rare and large parts are boxed, as checking a big program is bound by memory.

use crate::base::diagnostic::Code;
pub use crate::base::fuzzy::Hedge;
use crate::base::source::Span;

#[derive(Debug, Default)]
pub struct File {
    /// How deeply it nests, roughly. Passes take their stack by it.
    pub depth: usize,
    pub imports: Vec<Import>,
    pub declarations: Vec<Declaration>,
    pub sets: Vec<Set>,
    pub tests: Vec<Test>,
    pub proofs: Vec<Proof>,
    /// Warnings silenced by `// allow(code)`, and where.
    pub allowed: Vec<(Code, Span)>,
    /// Each `allow` comment with a word that is no code, and how far it would have reached.
    pub misspelt_allows: Vec<(Span, Span)>,
    /// An `import` line did not parse, so names may be missing for that reason alone.
    pub has_broken_import: bool,
}

/// In NFC.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: smol_str::SmolStr,
    pub span: Span,
}

#[derive(Debug)]
pub struct Import {
    pub target: Name,
    /// `import battle`, not `import "file.bt"`.
    pub is_module: bool,
}

/// `set sight = 12`
#[derive(Debug)]
pub struct Set {
    pub name: Name,
    pub value: Expr,
    pub span: Span,
}

/// A type as it is written.
#[derive(Debug)]
pub struct Annotation {
    /// Of a list, that of its elements.
    pub name: Name,
    pub is_list: bool,
    pub span: Span,
}

#[derive(Debug)]
pub struct Declaration {
    pub name: Name,
    pub span: Span,
    pub parameters: Vec<Parameter>,
    /// The type after `:`.
    pub annotation: Option<Annotation>,
    pub kind: DeclarationKind,
    /// Its span then begins with that word.
    pub is_override: bool,
}

#[derive(Debug)]
pub enum DeclarationKind {
    Action,
    Input,
    Condition,
    HostType,
    Enum(Vec<Name>),
    Const(Expr),
    Setting {
        value: Expr,
        range: Option<Box<[Expr; 2]>>,
    },
    Event {
        capacity: Option<Expr>,
        lifetime: Option<Expr>,
    },
    Let(Expr),
    Var(Expr),
    /// Without a body if only the head parsed.
    Tree(Option<TreeBody>),
    Scale(Scale),
    Rules(Table),
    /// It did not parse. Its name, and the names of what may be members, must not cause more errors.
    Broken(Vec<Name>),
}

#[derive(Debug)]
pub struct Parameter {
    pub mode: Option<(Mode, Span)>,
    pub name: Name,
    pub annotation: Annotation,
    pub default: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Live,
    Out,
}

#[derive(Debug)]
pub struct TreeBody {
    pub locals: Vec<Local>,
    pub body: Block,
}

#[derive(Debug)]
pub struct Local {
    pub name: Name,
    pub annotation: Option<Annotation>,
    pub value: Expr,
    /// `keep var`
    pub is_kept: bool,
}

/// Nodes in braces, or the single node on the right of an arm. Never empty.
#[derive(Debug)]
pub struct Block {
    pub nodes: Vec<Node>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Node {
    pub kind: NodeKind,
    pub span: Span,
    /// The node up to its first block: what a message points at.
    pub head: Span,
}

#[derive(Debug)]
pub enum NodeKind {
    /// An action, a tree or a condition.
    Leaf(Expr),
    Assign {
        target: Box<Name>,
        operator: Option<Operator>,
        value: Expr,
    },
    Succeed,
    Fail,
    WaitForever,
    Wait(Expr, Option<Box<Expr>>),
    WaitUntil(Expr),
    Composite(Composite, Block),
    Parallel(Option<Box<Expr>>, Block),
    Race(Block),
    Utility {
        margin: Option<Box<Expr>>,
        arms: Vec<(Expr, Block)>,
    },
    Random(Vec<(Expr, Block)>),
    Choice {
        branches: Vec<Branch>,
        otherwise: Option<Box<Block>>,
    },
    Match {
        subject: Box<Expr>,
        margin: Option<Box<Expr>>,
        arms: Vec<(Vec<Expr>, Block)>,
    },
    Decorator(Decorator, Option<Box<Expr>>, Block),
    Finally(Block, Box<Cleanup>),
    Rounds(Box<Rounds>),
    Pipeline(Block),
    RestartWhen(Box<Expr>, Block),
    On(Box<On>),
    Send(Box<Reference>),
    For(Box<For>),
}

/// What follows the body of a `do`.
#[derive(Debug)]
pub struct Cleanup {
    /// After `within`. It makes the cleanup a slow one.
    pub limit: Option<Expr>,
    pub block: Block,
    pub span: Span,
}

/// `repeat` or `retry`.
#[derive(Debug)]
pub struct Rounds {
    pub retries: bool,
    pub is_eager: bool,
    pub count: Option<Expr>,
    pub body: Block,
    pub recovery: Option<Block>,
}

#[derive(Debug)]
pub struct On {
    pub event: Name,
    /// Nothing without parentheses. Here and in `for` and `best`, a name can be `_`.
    pub names: Option<Vec<Name>>,
    pub body: Block,
}

#[derive(Debug)]
pub struct For {
    /// `memory for`
    pub remembers: bool,
    pub element: Name,
    pub list: Expr,
    pub body: Block,
}

/// The sequences and selectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Composite {
    /// Stops at the first success, not the first failure.
    pub selects: bool,
    pub order: Order,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    Plain,
    Reactive,
    Priority,
    Random,
    /// Only of a sequence.
    Memory,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decorator {
    Invert,
    Optional,
    Timeout,
    Cooldown,
}

#[derive(Debug)]
pub struct Branch {
    /// `while`, which follows its condition, not `if`, which tests it once.
    pub follows: bool,
    pub condition: Expr,
    pub body: Block,
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum ExprKind {
    /// Its text is the span's. Whether it fits its type is the checker's concern.
    Number,
    Bool(bool),
    String(String),
    None,
    /// `_`, as a pattern, an argument or a default.
    Wildcard,
    /// Only as an argument.
    Block(Box<Block>),
    Reference(Box<Reference>),
    Member(Box<[Name; 2]>),
    /// A call, and the result that it picks.
    Pick(Box<(Reference, Name)>),
    /// Only as an outcome: hedges, outermost first, and a term.
    Hedged(Box<(Vec<Hedge>, Name)>),
    Parens(Box<Expr>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    /// Operators of one precedence, applied left to right.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    If(Vec<(Expr, Expr)>, Box<Expr>),
    List(Vec<Expr>),
    /// A list, and an index into it.
    Index(Box<[Expr; 2]>),
    Best(Box<Best>),
}

#[derive(Debug)]
pub struct Best {
    pub element: Name,
    pub list: Expr,
    pub filter: Option<Expr>,
    pub score: Expr,
}

/// A name, perhaps called.
#[derive(Debug)]
pub struct Reference {
    pub name: Name,
    pub arguments: Option<Vec<Argument>>,
    /// The block after a call.
    pub block: Option<Box<Expr>>,
}

#[derive(Debug)]
pub struct Argument {
    pub name: Option<Name>,
    pub value: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

impl Operator {
    pub const ALL: [(&str, Operator); 13] = [
        ("or", Operator::Or),
        ("and", Operator::And),
        ("==", Operator::Equal),
        ("!=", Operator::NotEqual),
        ("<", Operator::Less),
        ("<=", Operator::LessOrEqual),
        (">", Operator::Greater),
        (">=", Operator::GreaterOrEqual),
        ("+", Operator::Add),
        ("-", Operator::Subtract),
        ("*", Operator::Multiply),
        ("/", Operator::Divide),
        ("%", Operator::Remainder),
    ];

    pub fn symbol(self) -> &'static str {
        Operator::ALL[self as usize].0
    }
}

impl Expr {
    /// `none`, in any parentheses.
    pub fn is_none(&self) -> bool {
        match &self.kind {
            ExprKind::Parens(inner) => inner.is_none(),
            other => matches!(other, ExprKind::None),
        }
    }

    /// The name, if that is all there is.
    pub fn as_name(&self) -> Option<&Name> {
        match &self.kind {
            ExprKind::Reference(reference) if reference.arguments.is_none() && reference.block.is_none() => {
                Some(&reference.name)
            }
            _ => None,
        }
    }
}

#[derive(Debug)]
pub struct Scale {
    pub low: Expr,
    pub high: Expr,
    /// Each with its shape, if it has one.
    pub terms: Vec<(Name, Option<Reference>)>,
}

#[derive(Debug, Default)]
pub struct Table {
    /// At least one. Only a single one can lack a name.
    pub results: Vec<(Option<Name>, Annotation)>,
    pub options: Vec<(Name, Expr)>,
    pub header: Option<Header>,
    /// Of a matrix: each column's, then each row's. Nothing for one that is blank.
    pub headings: Vec<Option<Condition>>,
    pub rules: Vec<Rule>,
    /// The last line before any `else`.
    pub last_line: Option<Span>,
    pub otherwise: Vec<Outcome>,
    /// A line did not parse, so the rules here are not all that the author wrote.
    pub has_broken_line: bool,
}

#[derive(Debug)]
pub struct Header {
    pub span: Span,
    pub parameters: Vec<Name>,
    pub layout: Layout,
}

#[derive(Debug)]
pub enum Layout {
    /// With the name after each `then`.
    Rows {
        results: Vec<Option<Name>>,
        has_weight: bool,
    },
    Matrix {
        columns: usize,
    },
}

#[derive(Debug)]
pub struct Rule {
    pub span: Span,
    pub condition: Condition,
    /// At least one.
    pub outcomes: Vec<Outcome>,
    pub weight: Option<Expr>,
}

#[derive(Debug)]
pub struct Outcome {
    pub result: ResultOf,
    pub value: Expr,
}

#[derive(Debug)]
pub enum ResultOf {
    Unnamed,
    Named(Name),
    /// Among the `then` columns. A matrix has one.
    Column(usize),
}

#[derive(Debug)]
pub enum Condition {
    /// Hedges are listed outermost first.
    Is {
        subject: Subject,
        hedges: Vec<Hedge>,
        term: Name,
    },
    /// The row and the column of a matrix, among its headings.
    Cell([usize; 2]),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

#[derive(Clone, Debug)]
pub enum Subject {
    Column(usize),
    Named(Name),
}

#[derive(Debug)]
pub struct Test {
    pub name: Name,
    pub steps: Vec<Step>,
}

#[derive(Debug)]
pub struct Step {
    pub kind: StepKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum StepKind {
    Run(Block),
    Seed(Expr),
    Given {
        target: Expr,
        values: Vec<Given>,
    },
    Send(Reference),
    /// Or a `stop`, which has the same parts.
    Tick {
        stops: bool,
        time: Option<Expr>,
        times: Option<Expr>,
        answer: Option<Name>,
        events: Option<Vec<Event>>,
    },
    Halt(Option<Vec<Event>>),
    Reset(Option<Vec<Event>>),
    Expect {
        claim: Expr,
        tolerance: Option<Expr>,
    },
}

/// A value, or an answer.
#[derive(Debug)]
pub struct Given {
    pub value: Expr,
    pub after: Option<Expr>,
}

#[derive(Debug)]
pub struct Event {
    /// `start`, `resume` or `halt`.
    pub phase: Option<Name>,
    /// Nothing for `..`.
    pub action: Option<Reference>,
    pub span: Span,
}

/// A `prove` block.
#[derive(Debug)]
pub struct Proof {
    pub name: Name,
    pub lines: Vec<Line>,
}

#[derive(Debug)]
pub struct Line {
    pub kind: LineKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum LineKind {
    Run(Block),
    Tick(Expr),
    Assume(Expr),
    Always(Expr),
    Possibly(Expr),
    Whenever { trigger: Expr, response: Expr, within: Expr },
}

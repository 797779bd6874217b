//! Typed expressions. None has a side effect.

use super::{Event, Id, Leaf, Let, Table, Type, Variable};
use crate::base::arithmetic::{Binary, Comparison, Unary, Word};
use crate::base::source::Span;

/// Every kind keeps its parts in `operands`, so a pass names only the kinds it cares about.
#[derive(Clone, Debug, Default)]
pub struct Expr {
    pub kind: ExprKind,
    pub operands: Vec<Expr>,
    pub ty: Type,
    pub span: Span,
    /// How deeply it was nested as written, which the limit on nesting speaks of.
    pub level: u32,
    /// Once expanded, if it is the use of a `let` or a `live` parameter: where its operands are written.
    pub meaning: Option<Span>,
}

#[derive(Clone, Debug, Default)]
pub enum ExprKind {
    /// For a host value this is the first word, and the rest are zero.
    Constant(Word),
    Now,
    Read(Place),
    /// `_` for an `out` parameter.
    Discard,
    /// `none` for an optional parameter.
    Absent,
    /// One of [`Program::bound`](super::Program::bound). Once expanded, it is a local that is read.
    Bound(usize),
    /// Whether one is waiting.
    Waiting(Id<Event>),
    /// The operands of these three are the arguments.
    Input(Id<Leaf>),
    Let(Id<Let>),
    Table(Id<Table>),
    /// A `Let` once expanded: the values of locals numbered from this one on, then the body.
    Bind(usize),
    /// Starts with the first operand. Each binary step takes the next.
    Chain(Vec<Step>),
    Compare(Comparison),
    Not,
    All,
    Any,
    /// Conditions and values in turn, then the `else` value.
    If,
    /// Of its operands, unless they are constants as written: that list is a constant itself.
    List,
    /// Of a list.
    Count,
    /// A list, then an index.
    Index,
    /// A list, a filter and a score. It binds this name; once expanded, this local.
    Best(usize),
    #[default]
    Error,
}

#[derive(Clone, Copy, Debug)]
pub enum Step {
    Unary(Unary),
    Binary(Binary),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    Global(Id<Variable>),
    /// An index into the declaration's locals; once expanded, into the expansion's.
    Local(usize),
}

impl Expr {
    pub fn constant(value: Word, ty: Type, span: Span) -> Expr {
        Expr { kind: ExprKind::Constant(value), ty, span, ..Expr::default() }
    }

    pub fn as_constant(&self) -> Option<Word> {
        if let ExprKind::Constant(value) = self.kind { Some(value) } else { None }
    }

    /// Itself in place of a name that stands for it.
    pub fn named_at(self, span: Span) -> Expr {
        Expr { span, meaning: self.meaning.or(Some(self.span)), ..self }
    }

    /// Itself, or its value if it is an operation on constants.
    pub fn folded(self) -> Expr {
        let Some(value) = self.value_from_constant_operands() else { return self };
        let level = self.operands.iter().map(|operand| operand.level).fold(self.level, u32::max);
        Expr { level, ..Expr::constant(value, self.ty, self.span) }
    }

    fn value_from_constant_operands(&self) -> Option<Word> {
        if self.operands.iter().any(|operand| operand.as_constant().is_none()) {
            return None;
        }
        let mut values = self.operands.iter().filter_map(Expr::as_constant);
        match &self.kind {
            ExprKind::Chain(steps) => steps.iter().try_fold(values.next()?, |value, step| match step {
                Step::Unary(operation) => Some(operation.apply(value)),
                Step::Binary(operation) => Some(operation.apply(value, values.next()?)),
            }),
            ExprKind::Compare(comparison) => Some(comparison.holds(values.next()?, values.next()?).into()),
            ExprKind::Not => Some((values.next()? == 0).into()),
            ExprKind::All => Some(values.all(|value| value != 0).into()),
            ExprKind::Any => Some(values.any(|value| value != 0).into()),
            ExprKind::If => {
                let (branches, otherwise) = self.branches();
                let taken = branches.iter().find(|[condition, _]| condition.as_constant() != Some(0));
                taken.map_or(otherwise, |[_, value]| value).as_constant()
            }
            ExprKind::Constant(_)
            | ExprKind::Now
            | ExprKind::Read(_)
            | ExprKind::Discard
            | ExprKind::Absent
            | ExprKind::Bound(_)
            | ExprKind::Waiting(_)
            | ExprKind::List
            | ExprKind::Count
            | ExprKind::Index
            | ExprKind::Best(_)
            | ExprKind::Input(_)
            | ExprKind::Let(_)
            | ExprKind::Table(_)
            | ExprKind::Bind(_)
            | ExprKind::Error => None,
        }
    }

    /// The conditions and values of an `If`, and its `else` value.
    pub fn branches(&self) -> (&[[Expr; 2]], &Expr) {
        let (branches, rest) = self.operands.as_chunks();
        (branches, &rest[0])
    }

    /// The first part of it, itself included, that passes `test`.
    pub fn find(&self, test: &impl Fn(&Expr) -> bool) -> Option<&Expr> {
        if test(self) { Some(self) } else { self.operands.iter().find_map(|operand| operand.find(test)) }
    }
}

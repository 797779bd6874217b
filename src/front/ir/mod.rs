//! The typed program: what the checker gives and the compiler takes.
//!
//! Names are resolved, conversions are explicit and arguments are in their parameters' order.

mod arm;
mod expr;
mod formula;
mod id;
mod node;
mod proof;
mod show;
mod table;
mod test;
mod ty;
mod view;
mod words;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

pub use arm::Arm;
pub use expr::{Expr, ExprKind, Place, Step};
pub use id::{Arena, Id};
pub use node::{Composite, Decorator, Node, NodeKind, Order, Pace, Use};
pub use proof::{Claim, ClaimKind, Proof, Question};
pub use show::{show_duration, show_float, show_string};
pub use table::{Inference, Table, Written};
pub use test::{
    Answer, Expected, ExpectedCall, Given, Pattern, Phase, Probe, StandIns, Test, TestStep, TestStepKind,
};
pub use ty::{Element, Type};
pub use view::{Choice, Match, Quorum, Rounds, Unmet, View};

use crate::base::arithmetic::Word;
use crate::base::diagnostic::{Code, Finding};
use crate::base::fuzzy;
use crate::base::source::{Sources, Span};
use crate::base::stack::with_stack_for;
use crate::base::words::{all_of, nearest};

#[derive(Debug, Default)]
pub struct Program {
    pub sources: Arc<Sources>,
    /// For each file, how many imports away from the first it is.
    pub distances: Vec<u32>,
    /// How deeply anything in it nests, as written or once expanded.
    pub depth: usize,
    pub host_types: Arena<HostType>,
    pub enums: Arena<Enum>,
    pub leaves: Arena<Leaf>,
    pub events: Arena<Event>,
    pub variables: Arena<Variable>,
    pub settings: Arena<Setting>,
    pub lets: Arena<Let>,
    pub trees: Arena<Tree>,
    pub scales: Arena<Scale>,
    pub tables: Arena<Table>,
    /// Each name that an `on`, a `for` or a `best` gives to a value.
    pub bound: Vec<Local>,
    /// Those of the files that were asked for, and not of their imports.
    pub tests: Vec<Test>,
    pub proofs: Vec<Proof>,
    /// The inputs that the checker has made up for `running(walk)` and its like, each with its action.
    pub questions: HashMap<Id<Leaf>, (Question, Id<Leaf>)>,
    /// A string's value is its index here. The first is empty, as the type's default.
    pub strings: Vec<String>,
    /// A constant list's value is its index here. The first is empty.
    pub lists: Vec<Arc<[Word]>>,
    /// From the name of each tree, table or `let` that an `override` replaces, to that override's name.
    pub replaced: HashMap<Span, Span>,
    /// The old and the new path of each file that the host says was renamed.
    pub renamed: Vec<(PathBuf, PathBuf)>,
}

impl Program {
    /// For a pass that recurses over its nodes or expressions.
    pub fn with_stack<T>(&self, pass: impl FnOnce() -> T) -> T {
        with_stack_for(self.depth, pass)
    }

    /// What `name` means in the first file, among one kind of declaration.
    pub fn find<T>(&self, arena: &Arena<T>, name: &str, name_of: impl Fn(&T) -> &Named) -> Option<Id<T>> {
        self.find_among(arena.iter(), name, name_of)
    }

    fn find_among<'a, T: 'a>(
        &self,
        mut items: impl Iterator<Item = (Id<T>, &'a T)> + Clone,
        name: &str,
        name_of: impl Fn(&T) -> &Named,
    ) -> Option<Id<T>> {
        let name = crate::front::syntax::ast::Name::new(name, Span::default()).text;
        let candidates = items.clone().filter(|(_, item)| name_of(item).text == name);
        let (id, item) =
            candidates.min_by_key(|(_, item)| self.distances[name_of(item).span.file as usize])?;
        let Some(winner) = self.replaced.get(&name_of(item).span) else { return Some(id) };
        items.find(|(_, it)| name_of(it).span == *winner).map(|(id, _)| id)
    }

    /// As [`Program::find`], for a name that the host asks for.
    pub fn require<T>(
        &self,
        arena: &Arena<T>,
        noun: &str,
        name: &str,
        name_of: impl Fn(&T) -> &Named,
    ) -> Result<Id<T>, Finding> {
        self.require_among(arena.iter(), noun, name, name_of)
    }

    fn require_among<'a, T: 'a>(
        &self,
        items: impl Iterator<Item = (Id<T>, &'a T)> + Clone,
        noun: &str,
        name: &str,
        name_of: impl Fn(&T) -> &Named,
    ) -> Result<Id<T>, Finding> {
        self.find_among(items.clone(), name, &name_of).ok_or_else(|| {
            let finding = Finding::new(
                Code::UnknownName,
                Span::default(),
                format!("there is no {noun} named `{name}`"),
            );
            let names = || items.clone().map(|(_, item)| name_of(item).text.as_str());
            finding.help(match nearest(name, names()) {
                Some(meant) => format!("did you mean `{meant}`?"),
                None if names().next().is_none() => "add one; the program has none".to_owned(),
                None => format!("add it; the program has {}", all_of(names())),
            })
        })
    }
}

/// A name, and where it is declared.
#[derive(Clone, Debug, Default)]
pub struct Named {
    pub text: String,
    pub span: Span,
}

impl std::fmt::Display for Named {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&self.text)
    }
}

#[derive(Debug, Default)]
pub struct HostType {
    pub name: Named,
}

#[derive(Debug, Default)]
pub struct Enum {
    pub name: Named,
    pub members: Vec<Named>,
    pub indices: HashMap<String, usize>,
}

/// An action, an input or a condition.
#[derive(Debug, Default)]
pub struct Leaf {
    pub name: Named,
    pub parameters: Arc<[Local]>,
    /// Nothing for an action.
    pub result: Option<Type>,
}

/// A queue in each agent.
#[derive(Debug, Default)]
pub struct Event {
    pub name: Named,
    pub parameters: Arc<[Local]>,
    pub capacity: usize,
    /// How long one may wait, in nanoseconds.
    pub lifetime: Option<i64>,
}

/// A parameter, or a tree's own variable.
#[derive(Clone, Debug, Default)]
pub struct Local {
    pub name: Named,
    pub ty: Type,
    pub role: Role,
    /// It is zero for one that is optional, and for an `out` parameter with `= _`.
    pub default: Option<Word>,
    /// `= none`, for a type that has no such value.
    pub is_optional: bool,
    /// `keep var`
    pub is_kept: bool,
}

impl Local {
    /// The argument of a parameter that is left out.
    pub fn default_argument(&self, span: Span) -> Option<Expr> {
        let value = self.default?;
        let kind = if self.is_optional {
            ExprKind::Absent
        } else if self.role == Role::Out {
            ExprKind::Discard
        } else {
            ExprKind::Constant(value)
        };
        Some(Expr { kind, ty: self.ty, span, ..Expr::default() })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Value,
    /// Or any list.
    Live,
    Out,
    Variable,
}

/// A top-level `var`.
#[derive(Debug, Default)]
pub struct Variable {
    pub name: Named,
    pub ty: Type,
    pub initial: Word,
}

/// For tools. Where it is used, it is a constant like any other.
#[derive(Debug, Default)]
pub struct Setting {
    pub name: Named,
    pub ty: Type,
    pub value: Word,
    /// The value in force: in the declaration, or in a `set`.
    pub written: Span,
    pub range: Option<[Word; 2]>,
}

#[derive(Debug, Default)]
pub struct Let {
    pub parameters: Vec<Local>,
    pub value: Expr,
}

#[derive(Debug, Default)]
pub struct Tree {
    pub name: Named,
    /// The parameters, then one variable for each of `initial_values`.
    pub locals: Vec<Local>,
    pub initial_values: Vec<Expr>,
    pub body: Node,
}

impl Tree {
    pub fn parameters(&self) -> &[Local] {
        &self.locals[..self.locals.len() - self.initial_values.len()]
    }
}

#[derive(Debug, Default)]
pub struct Scale {
    pub name: Named,
    pub terms: Vec<Named>,
    pub shapes: Arc<fuzzy::Scale>,
}

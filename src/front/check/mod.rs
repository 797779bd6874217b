//! Syntax trees to a typed program: names, types, limits, flow warnings and table analysis.
//!
//! After a mistake the checker goes on with [`Type::Error`], which fits everything and is never
//! reported, so one mistake gives one diagnostic.

mod allow;
mod analysis;
mod arguments;
mod bound;
mod constant;
mod declare;
mod definition;
mod event;
mod expr;
#[deny(clippy::wildcard_enum_match_arm)]
mod flow;
#[cfg(feature = "tools")]
pub mod index;
mod measure;
mod node;
mod proof;
mod scale;
mod scope;
mod signature;
mod table;
mod test;
#[cfg(feature = "tools")]
pub mod together;
mod tree;
mod unknown;
mod variants;

use foldhash::HashMap;
use std::sync::Arc;

#[cfg(feature = "tune")]
pub use expr::UNITS;
use measure::Measures;
#[cfg(any(feature = "tools", feature = "tune"))]
pub use scale::SHAPES;
use scope::Scope;
pub use scope::Symbol;
#[cfg(feature = "tools")]
pub use {
    expr::BUILT_IN_VALUES,
    signature::BUILT_IN_TYPES,
    table::options::{OPTIONS as TABLE_OPTIONS, settings as table_settings},
};

use crate::base::diagnostic::Finding;
use crate::base::source::{FileId, Span};
use crate::base::stack::with_stack_for;
use crate::front::ir::{Arena, Event, Expr, ExprKind, Id, Leaf, Local, Program, Question, StandIns, Type};
use crate::front::load::{File, Loaded};
use crate::front::syntax::ast;

/// Everything that checking learns. The program is whole only if no finding is an error.
pub struct Checked {
    pub program: Program,
    pub findings: Vec<Finding>,
    /// For each root, what is found in its tests and proofs.
    pub test_findings: Vec<Vec<Finding>>,
}

pub fn check(loaded: Loaded) -> Checked {
    check_then(loaded, None, |_, _| ()).0
}

/// Names are noted in `uses`, if it is given. `inspect` sees the checker once it is done, and the tests' findings.
fn check_then<T>(
    loaded: Loaded,
    uses: Option<Vec<(Span, Span)>>,
    inspect: impl FnOnce(&Checker<'_>, &[Vec<Finding>]) -> T,
) -> (Checked, T) {
    with_stack_for(loaded.depth(), || check_on_this_stack(loaded, uses, inspect))
}

fn check_on_this_stack<T>(
    loaded: Loaded,
    uses: Option<Vec<(Span, Span)>>,
    inspect: impl FnOnce(&Checker<'_>, &[Vec<Finding>]) -> T,
) -> (Checked, T) {
    let depth = loaded.depth();
    let Loaded { sources, mut files, roots, findings, .. } = loaded;
    let declarations = files.iter_mut().flat_map(|file| &mut file.syntax.declarations);
    let bodies = declarations
        .map(|declaration| match &mut declaration.kind {
            ast::DeclarationKind::Tree(body) => body.take(),
            _ => None,
        })
        .collect();
    let mut checker =
        Checker { files: &files, findings, uses, scope: Scope::new(&files), ..Checker::default() };
    checker.program.sources = Arc::new(sources);
    checker.program.distances = checker.scope.view(0).distances();
    checker.program.depth = depth;
    checker.intern("");
    checker.intern_list(Vec::new());
    checker.declare_all();
    checker.choose_variants();
    checker.define_all();
    checker.check_trees(bodies);
    let mut test_findings = Vec::new();
    for root in roots {
        let mark = checker.findings.len();
        checker.check_tests(root);
        checker.check_proofs(root);
        test_findings.push(checker.findings.split_off(mark));
    }
    checker.analyze_tables();
    checker.judge_variants();
    let seen = inspect(&checker, &test_findings);
    let Checker { program, mut findings, .. } = checker;
    allow::apply(test_findings.iter_mut().chain([&mut findings]), &files);
    (Checked { program, findings, test_findings }, seen)
}

#[derive(Default)]
struct Checker<'a> {
    files: &'a [File],
    scope: Scope<'a>,
    items: Vec<Item<'a>>,
    program: Program,
    constants: Arena<Constant>,
    measures: Measures,
    flow: flow::Known,
    variants: variants::Variants<'a>,
    string_indices: HashMap<String, usize>,
    list_indices: HashMap<Arc<[u64]>, usize>,
    /// From a constant list of whole numbers to its twin, so that a long one is converted once.
    lists_as_floats: HashMap<u64, u64>,
    /// Those that any test has needed, so that tests which need the same can share their code.
    stand_ins: StandIns,
    question_inputs: HashMap<(Question, Id<Leaf>), Id<Leaf>>,
    findings: Vec<Finding>,
    /// Items that the one being defined needs first.
    missing: Vec<usize>,
    /// Steps spent on searching for the nearest names.
    suggestion_work: std::cell::Cell<usize>,
    /// Steps spent on evaluating constants.
    constant_work: u64,
    /// See [`Checker::may_copy`].
    copied_terms: u64,
    /// The tables that have been made for `degree` and `strength`.
    questions: HashMap<expr::Question, Id<crate::front::ir::Table>>,
    frame: Frame,
    /// For an editor: each name that was resolved, and the name in its declaration.
    uses: Option<Vec<(Span, Span)>>,
}

/// A top-level declaration.
struct Item<'a> {
    syntax: &'a ast::Declaration,
    symbol: Symbol,
    /// Itself, the first declaration of the same host leaf, or the original of an override.
    first: usize,
    progress: Progress,
    has_errors: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Waiting,
    Underway,
    Done,
}

/// Its value is a constant or an error.
#[derive(Default)]
pub struct Constant(Expr);

/// What is known inside the declaration being checked.
#[derive(Default)]
struct Frame {
    file: FileId,
    locals: Vec<Local>,
    local_indices: HashMap<String, usize>,
    usage: Vec<Usage>,
    /// The names of each `on`, `for` and `best` around here, innermost last.
    bound: Vec<bound::Bound>,
    /// Those of the last one that has ended.
    out_of_sight: Vec<usize>,
    /// The events of the `on`s around here that name none of their values.
    unnamed: Vec<Id<Event>>,
    calls: tree::Calls,
    /// The nesting of the expression being checked.
    level: u32,
    /// Or in a `prove` block.
    in_test: bool,
    in_proof: bool,
    /// Only in their conditions.
    askable: Option<expr::Askable>,
}

#[derive(Clone, Copy, Default)]
struct Usage {
    read: bool,
    written: bool,
    /// Something other than `none` may be stored in it.
    filled: bool,
}

impl Checker<'_> {
    fn report(&mut self, finding: Finding) {
        self.findings.push(finding);
    }

    fn note_use(&mut self, name: &ast::Name, declared: Span) {
        if !self.frame.in_test {
            let in_force = self.program.replaced.get(&declared).unwrap_or(&declared);
            self.variants.note_use(*in_force, name.span.file);
        }
        if let Some(uses) = &mut self.uses {
            uses.push((name.span, declared));
        }
    }

    /// Reports a mistake in an expression, and gives its stand-in.
    fn fail(&mut self, finding: Finding) -> Expr {
        let span = finding.span;
        self.report(finding);
        error(span)
    }

    fn has_errors_since(&self, mark: usize) -> bool {
        self.findings[mark..].iter().any(Finding::is_error)
    }

    fn text(&self, span: Span) -> &str {
        self.program.sources.text(span)
    }

    fn node_of(&self, kind: ExprKind, operands: Vec<Expr>, ty: Type, span: Span) -> Expr {
        Expr { kind, operands, ty, span, level: self.frame.level, meaning: None }.folded()
    }

    fn intern(&mut self, text: &str) -> u64 {
        let strings = &mut self.program.strings;
        *self.string_indices.entry(text.to_owned()).or_insert_with(|| {
            strings.push(text.to_owned());
            strings.len() - 1
        }) as u64
    }

    fn intern_list(&mut self, elements: Vec<u64>) -> u64 {
        let lists = &mut self.program.lists;
        *self.list_indices.entry(elements.into()).or_insert_with_key(|elements| {
            lists.push(elements.clone());
            lists.len() - 1
        }) as u64
    }
}

fn error(span: Span) -> Expr {
    Expr { span, ..Expr::default() }
}

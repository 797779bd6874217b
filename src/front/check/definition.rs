//! The second pass: everything but the bodies of trees and tests.
//!
//! A definition may need others first. It then notes them and is tried again afterwards, so a long
//! chain of definitions costs no stack.

use super::scope::Entry;
use super::signature::Owner;
use super::{Checker, Constant, Frame, Progress, Symbol};
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::front::ir::{Expr, Id, Leaf, Local, Named, Type, Variable};
use crate::front::syntax::ast::{self, Declaration, DeclarationKind};

impl Checker<'_> {
    pub(super) fn define_all(&mut self) {
        let mut stack: Vec<usize> = (0..self.items.len()).rev().collect();
        while let Some(&item) = stack.last() {
            if self.items[item].progress == Progress::Done {
                stack.pop();
                continue;
            }
            let mark = self.findings.len();
            self.items[item].progress = Progress::Underway;
            self.variants.begin_definition();
            self.define(item);
            if let Some(original) = self.original_in_a_circle(mark) {
                self.findings.truncate(mark);
                self.put_back(original, &mut stack);
            } else if self.missing.is_empty() {
                self.items[item].progress = Progress::Done;
                self.variants.end_definition(item);
                self.items[item].has_errors |= self.has_errors_since(mark);
            } else {
                self.findings.truncate(mark);
                stack.append(&mut self.missing);
            }
        }
        self.check_variable_space();
    }

    /// Leaves an item that another has asked for, and all that it needs, to be defined later.
    fn put_back(&mut self, asked_for: usize, stack: &mut Vec<usize>) {
        self.missing.clear();
        while let Some(item) = stack.pop() {
            if self.items[item].progress == Progress::Underway {
                self.items[item].progress = Progress::Waiting;
            }
            if item == asked_for {
                break;
            }
        }
    }

    /// Whether a declaration is defined and can be used here.
    pub(super) fn require(&mut self, entry: Entry, used_at: Span) -> bool {
        match self.items[entry.item].progress {
            Progress::Done => {
                self.variants.depend_on(entry.item);
                return true;
            }
            Progress::Waiting => self.missing.push(entry.item),
            Progress::Underway => {
                let message =
                    format!("`{}` is defined through itself", self.items[entry.item].syntax.name.text);
                let finding = Finding::new(Code::Recursion, used_at, message)
                    .label("needed here, before it has a value");
                self.report(
                    finding
                        .also(self.items[entry.item].syntax.name.span, "its definition")
                        .help("give one link of the circle a value of its own"),
                );
            }
        }
        false
    }

    fn define(&mut self, item: usize) {
        let (syntax, symbol) = (self.items[item].syntax, self.items[item].symbol);
        self.frame = Frame { file: syntax.span.file, ..Frame::default() };
        match (symbol, &syntax.kind) {
            (Symbol::Action(id) | Symbol::Input(id), _) => self.define_leaf(item, id, syntax),
            (Symbol::Event(id), DeclarationKind::Event { capacity, lifetime }) => {
                self.define_event(item, id, syntax, capacity.as_ref(), lifetime.as_ref())
            }
            (Symbol::Constant(id), DeclarationKind::Setting { value, .. }) => {
                self.constants[id] = Constant(self.define_setting(item, value));
            }
            (Symbol::Constant(id), DeclarationKind::Const(value)) => {
                let value = self.initializer(syntax.annotation.as_ref(), value);
                self.constants[id] = Constant(self.evaluate(value, "a `const`"));
            }
            (Symbol::Variable(id), DeclarationKind::Var(value)) => self.define_variable(id, syntax, value),
            (Symbol::Let(id), DeclarationKind::Let(value)) => {
                self.program.lets[id].parameters = self.parameters(syntax, Owner::Let);
                let value = if self.items[item].first == item {
                    self.initializer(syntax.annotation.as_ref(), value)
                } else {
                    self.overriding_value(item, value)
                };
                self.program.lets[id].value = self.measure_let(id, value);
            }
            (Symbol::Tree(id), _) => self.program.trees[id].locals = self.parameters(syntax, Owner::Tree),
            (Symbol::Scale(id), DeclarationKind::Scale(scale)) => self.define_scale(id, scale),
            (Symbol::Table(id), DeclarationKind::Rules(table)) => self.define_table(id, syntax, table),
            _ => {}
        }
    }

    pub(super) fn initializer(&mut self, annotation: Option<&ast::Annotation>, value: &ast::Expr) -> Expr {
        match annotation.map(|annotation| self.value_type(annotation)) {
            Some(ty) => Expr { ty, ..self.expect(value, ty) },
            None => self.infer(value, None),
        }
    }

    /// Of a `var`.
    pub(super) fn stored_initializer(
        &mut self,
        annotation: Option<&ast::Annotation>,
        value: &ast::Expr,
    ) -> Expr {
        let value = self.initializer(annotation, value);
        if !value.ty.is_list() {
            return value;
        }
        let finding = never_stored(annotation.map_or(value.span, |it| it.span), "a `var`");
        self.fail(finding.help("name it with `let` or `const`, and keep an element or an index in the `var`"))
    }

    fn define_variable(&mut self, id: Id<Variable>, syntax: &Declaration, value: &ast::Expr) {
        let value = self.stored_initializer(syntax.annotation.as_ref(), value);
        self.program.variables[id].ty = value.ty;
        self.program.variables[id].initial =
            self.evaluate(value, "a top-level `var`'s first value").as_constant().unwrap_or(0);
    }

    fn define_leaf(&mut self, item: usize, id: Id<Leaf>, syntax: &Declaration) {
        let mark = self.findings.len();
        let is_action = matches!(syntax.kind, DeclarationKind::Action);
        let parameters = self.parameters(syntax, if is_action { Owner::Action } else { Owner::Input });
        let result = syntax.annotation.as_ref().map(|annotation| self.value_type(annotation));
        let result = result.or((!is_action).then_some(Type::Bool));
        let leaf = Leaf { name: super::declare::named(&syntax.name), parameters: parameters.into(), result };
        if self.items[item].first == item {
            self.program.leaves[id] = leaf;
            return;
        }
        if !self.is_comparable_to_first(item, mark) {
            return;
        }
        let first = &self.program.leaves[id];
        if leaf.result != first.result || !agree(&leaf.parameters, &first.parameters) {
            let declarations = [first, &leaf].map(|it| (it.name.clone(), self.program.show_leaf(it)));
            self.report(disagreement("a leaf", declarations));
        }
    }

    /// Whether a further declaration of one thing, and the first, are both defined and free of errors.
    pub(super) fn is_comparable_to_first(&mut self, item: usize, mark: usize) -> bool {
        let first = self.items[item].first;
        let entry = Entry { symbol: Symbol::Broken, item: first, span: self.items[first].syntax.name.span };
        self.require(entry, self.items[item].syntax.name.span)
            && !self.items[first].has_errors
            && !self.has_errors_since(mark)
    }
}

pub fn agree(one: &[Local], other: &[Local]) -> bool {
    let shape = |it: &Local| (it.name.text.clone(), it.ty, it.role, it.default, it.is_optional);
    one.iter().map(shape).eq(other.iter().map(shape))
}

/// Each declaration comes with its text, and the first is first.
pub fn disagreement(noun: &str, [first, further]: [(Named, String); 2]) -> Finding {
    // The file being checked comes after its imports, and is the one that its author can change.
    let ((later, _), (earlier, text)) =
        if first.0.span.file == 0 { (first, further) } else { (further, first) };
    let help = format!(
        "the host knows {noun} by its name alone, so both must read `{text}`, or one needs another name"
    );
    Finding::new(Code::DuplicateName, later.span, format!("`{later}` is declared differently in two files"))
        .also(earlier.span, "the other declaration")
        .help(help)
}

pub fn never_stored(span: Span, what: &str) -> Finding {
    Finding::new(Code::Type, span, format!("{what} cannot be a list"))
        .label("a list is never stored or handed over")
}

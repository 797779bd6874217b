//! The second pass: everything but the bodies of trees and tests.
//!
//! A definition may need others first. It then notes them and is tried again afterwards, so a long
//! chain of definitions costs no stack.

use super::scope::Entry;
use super::signature::Owner;
use super::{Checker, Constant, Frame, Progress, Symbol, error};
use crate::base::diagnostic::{Code, Finding};
use crate::base::source::Span;
use crate::front::ir::{Expr, Id, Leaf, Type, Variable};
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
            self.define(item);
            if self.missing.is_empty() {
                self.items[item].progress = Progress::Done;
                self.items[item].has_errors |= self.has_errors_since(mark);
            } else {
                self.findings.truncate(mark);
                stack.append(&mut self.missing);
            }
        }
        self.check_variable_space();
    }

    /// Whether a declaration is defined and can be used here.
    pub(super) fn require(&mut self, entry: Entry, used_at: Span) -> bool {
        match self.items[entry.item].progress {
            Progress::Done => return true,
            Progress::Waiting => self.missing.push(entry.item),
            Progress::Underway => {
                let message =
                    format!("`{}` is defined through itself", self.items[entry.item].syntax.name.text);
                let finding = Finding::new(Code::Recursion, used_at, message)
                    .label("needed here, before it has a value");
                self.report(
                    finding
                        .also(entry.span, "its definition")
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
            (Symbol::Constant(id), DeclarationKind::Const(value)) => {
                let value = self.initializer(syntax.annotation.as_ref(), value);
                self.constants[id] = Constant(self.evaluate(value, "a `const`"));
            }
            (Symbol::Variable(id), DeclarationKind::Var(value)) => self.define_variable(id, syntax, value),
            (Symbol::Let(id), DeclarationKind::Let(value)) => {
                self.program.lets[id].parameters = self.parameters(syntax, Owner::Let);
                let value = self.initializer(syntax.annotation.as_ref(), value);
                self.program.lets[id].value = self.measure_let(id, value);
            }
            (Symbol::Tree(id), _) => self.program.trees[id].locals = self.parameters(syntax, Owner::Tree),
            (Symbol::Scale(id), DeclarationKind::Scale(scale)) => self.define_scale(id, scale),
            (Symbol::Table(id), DeclarationKind::Rules(table)) => self.define_table(id, syntax, table),
            _ => {}
        }
    }

    pub(super) fn initializer(&mut self, annotation: Option<&ast::Name>, value: &ast::Expr) -> Expr {
        match annotation.map(|name| self.value_type(name)) {
            Some(ty) => Expr { ty, ..self.expect(value, ty) },
            None => self.infer(value, None),
        }
    }

    fn define_variable(&mut self, id: Id<Variable>, syntax: &Declaration, value: &ast::Expr) {
        let mut value = self.initializer(syntax.annotation.as_ref(), value);
        if value.ty == Type::String {
            self.report(no_string(
                syntax.annotation.as_ref().map_or(value.span, |name| name.span),
                "a top-level `var`",
            ));
            value = error(value.span);
        }
        self.program.variables[id].ty = value.ty;
        self.program.variables[id].initial =
            self.evaluate(value, "a top-level `var`'s first value").as_constant().unwrap_or(0);
    }

    fn define_leaf(&mut self, item: usize, id: Id<Leaf>, syntax: &Declaration) {
        let mark = self.findings.len();
        let is_action = matches!(syntax.kind, DeclarationKind::Action);
        let parameters = self.parameters(syntax, if is_action { Owner::Action } else { Owner::Input });
        let mut result = syntax.annotation.as_ref().map(|name| self.value_type(name));
        if let (Some(Type::String), Some(name)) = (result, &syntax.annotation) {
            self.report(no_string(name.span, "an input"));
            result = Some(Type::Error);
        }
        let result = result.or((!is_action).then_some(Type::Bool));
        let leaf = Leaf { name: super::declare::named(&syntax.name), parameters: parameters.into(), result };
        let (first, first_span) = (self.items[item].first, self.program.leaves[id].name.span);
        if first == item {
            self.program.leaves[id] = leaf;
        } else if self
            .require(Entry { symbol: Symbol::Broken, item: first, span: first_span }, leaf.name.span)
            && !self.items[first].has_errors
            && !self.has_errors_since(mark)
            && !agree(&leaf, &self.program.leaves[id])
        {
            let message = format!("`{}` is declared differently in two files", leaf.name);
            // The file being checked comes after its imports, and is the one that its author can change.
            let first = &self.program.leaves[id];
            let (later, earlier) = if first_span.file == 0 { (first, &leaf) } else { (&leaf, first) };
            let other = self.program.show_leaf(earlier);
            let help = format!(
                "the host knows a leaf by its name alone, so both must read `{other}`, or one needs another name"
            );
            let finding = Finding::new(Code::DuplicateName, later.name.span, message);
            self.report(finding.also(earlier.name.span, "the other declaration").help(help));
        }
    }
}

fn agree(a: &Leaf, b: &Leaf) -> bool {
    let shape = |leaf: &Leaf| {
        leaf.parameters.iter().map(|p| (p.name.text.clone(), p.ty, p.role, p.default)).collect::<Vec<_>>()
    };
    a.result == b.result && shape(a) == shape(b)
}

pub fn no_string(span: Span, what: &str) -> Finding {
    Finding::new(Code::Type, span, format!("{what} cannot be a `string`"))
        .help("a string only ever comes from a literal; for one of a few names, use an `enum`")
}

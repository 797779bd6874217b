//! Types as written, parameters, and the locals that they become.

use super::declare::{duplicate, named};
use super::definition::never_stored;
use super::scope::{Entry, Namespace, Symbol};
use super::unknown::Wanted;
use super::{Checker, Usage};
use crate::base::diagnostic::{Code, Finding};
use crate::front::ir::{Id, Local, Role, Scale, Type};
use crate::front::syntax::ast::{self, Annotation, Declaration, Mode, Name, Parameter};

pub const BUILT_IN_TYPES: [(&str, Type); 6] = [
    ("bool", Type::Bool),
    ("int", Type::Int),
    ("float", Type::Float),
    ("duration", Type::Duration),
    ("string", Type::String),
    ("tree", Type::Tree),
];

/// What a list of parameters belongs to.
#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    Action,
    Input,
    Event,
    Let,
    Tree,
    Table,
}

impl Checker<'_> {
    /// A type, and the scale that it names if it does. A scale stands for a `float`.
    pub(super) fn type_or_scale(&mut self, written: &Annotation) -> (Type, Option<Id<Scale>>) {
        if written.is_list { (self.value_type(written), None) } else { self.named_type(&written.name) }
    }

    pub(super) fn named_type(&mut self, name: &Name) -> (Type, Option<Id<Scale>>) {
        let built_in = BUILT_IN_TYPES.iter().find(|(text, _)| *text == name.text).map(|&(_, ty)| ty);
        let found = self.scope.lookup(self.frame.file, Namespace::Declarations, &name.text);
        // So that `input duration: duration` works.
        let found = found.filter(|found| found.entry.symbol.is_type() || built_in.is_none());
        let ty = match (found.map(|found| self.settle(found, name)), built_in) {
            (None, Some(built_in)) => built_in,
            (None, None) => self.unknown(name, Wanted::Type).ty,
            (Some(Entry { symbol: Symbol::Enum(id), .. }), _) => Type::Enum(id),
            (Some(Entry { symbol: Symbol::HostType(id), .. }), _) => Type::Host(id),
            (Some(entry @ Entry { symbol: Symbol::Scale(id), .. }), _) => {
                let is_sound =
                    self.require(entry, name.span) && !self.program.scales[id].shapes.terms.is_empty();
                return if is_sound { (Type::Float, Some(id)) } else { (Type::Error, None) };
            }
            (Some(Entry { symbol: Symbol::Broken, .. }), _) => Type::Error,
            (Some(entry), _) => {
                let message = format!("`{}` is {}, not a type", name.text, entry.symbol.noun());
                let finding = Finding::new(Code::Type, name.span, message).also(entry.span, "declared here");
                self.fail(finding.help("write a type, such as `float`, `int`, `bool`, `duration` or an enum"))
                    .ty
            }
        };
        (ty, None)
    }

    /// The type of anything but a tree's or a table's parameter.
    pub(super) fn value_type(&mut self, written: &Annotation) -> Type {
        let name = &written.name;
        let finding = |message: String| Finding::new(Code::Type, name.span, message);
        match self.named_type(name) {
            (_, Some(_)) => {
                let finding =
                    finding(format!("`{}` is a scale, which only a rule table can take or give", name.text));
                self.fail(finding.help("write `float`").replace_with("float")).ty
            }
            (Type::Tree, _) => {
                self.fail(finding("only a tree's parameter can have the type `tree`".into())).ty
            }
            (ty, None) if written.is_list => ty.list().unwrap_or_default(),
            (ty, None) => ty,
        }
    }

    /// Checks a declaration's parameters, and makes them the frame's locals.
    pub(super) fn parameters(&mut self, syntax: &Declaration, owner: Owner) -> Vec<Local> {
        self.parameters_and_scales(syntax, owner).0
    }

    pub(super) fn parameters_and_scales(
        &mut self,
        syntax: &Declaration,
        owner: Owner,
    ) -> (Vec<Local>, Vec<Option<Id<Scale>>>) {
        // Defaults are checked first: they cannot see the parameters.
        let (locals, scales): (Vec<_>, _) =
            syntax.parameters.iter().map(|parameter| self.parameter(parameter, owner)).unzip();
        for (parameter, local) in syntax.parameters.iter().zip(&locals) {
            self.add_local(&parameter.name, local.clone());
        }
        (locals, scales)
    }

    pub(super) fn add_local(&mut self, name: &Name, local: Local) {
        if let Some(&first) = self.frame.local_indices.get(name.text.as_str()) {
            self.report(duplicate(name, self.frame.locals[first].name.span, "here"));
        }
        self.enter_local(local);
    }

    pub(super) fn enter_local(&mut self, local: Local) {
        self.frame.local_indices.entry(local.name.text.clone()).or_insert(self.frame.locals.len());
        self.frame.locals.push(local);
        self.frame.usage.push(Usage::default());
    }

    fn parameter(&mut self, parameter: &Parameter, owner: Owner) -> (Local, Option<Id<Scale>>) {
        let annotation = &parameter.annotation;
        let (mut ty, scale) = match owner {
            Owner::Table => self.type_or_scale(annotation),
            Owner::Tree if annotation.name.text == "tree" => self.type_or_scale(annotation),
            _ => (self.value_type(annotation), None),
        };
        let mut role = self.role(parameter, ty, owner);
        if ty.is_list() {
            match list_fault(annotation, owner, role) {
                Some(finding) => ty = self.fail(finding).ty,
                None => role = Role::Live,
            }
        }
        let mut local = Local { name: named(&parameter.name), ty, role, ..Local::default() };
        if let Some(default) = &parameter.default {
            local.is_optional = role != Role::Out
                && matches!(owner, Owner::Action | Owner::Input)
                && default.is_none()
                && !self.has_none(ty);
            local.default =
                Some(if local.is_optional { 0 } else { self.default(default, &local).unwrap_or(0) });
        }
        (local, scale)
    }

    /// Whether `none` is one of its values.
    fn has_none(&self, ty: Type) -> bool {
        match ty {
            Type::Enum(id) => self.program.enums[id].indices.contains_key("none"),
            _ => matches!(ty, Type::Host(_) | Type::Error),
        }
    }

    fn default(&mut self, written: &ast::Expr, parameter: &Local) -> Option<u64> {
        let finding = |message| Finding::new(Code::InvalidValue, written.span, message);
        match (parameter.role, parameter.ty, &written.kind) {
            (_, Type::Tree, _) => {
                self.report(finding("a `tree` parameter cannot have a default").help("remove it"))
            }
            (Role::Out, _, ast::ExprKind::Wildcard) => {}
            (Role::Out, ..) => self.report(
                finding("an `out` parameter cannot have a value as its default")
                    .help("write `= _` if it may be left out, or remove the default")
                    .replace_with("_"),
            ),
            (_, ty, _) => return self.constant(written, ty, "a parameter's default"),
        }
        None
    }

    fn role(&mut self, parameter: &Parameter, ty: Type, owner: Owner) -> Role {
        let Some((mode, span)) = parameter.mode else { return Role::Value };
        let (message, help) = match (mode, owner) {
            _ if ty == Type::Tree => ("a `tree` parameter cannot be `live` or `out`", "remove the word"),
            (Mode::Live, Owner::Tree) => return Role::Live,
            (Mode::Out, Owner::Tree | Owner::Action) => return Role::Out,
            (_, Owner::Event) => (
                "an event's values cannot be `live` or `out`",
                "remove the word: each is fixed when it is sent",
            ),
            (Mode::Live, _) => (
                "only a tree's parameter can be `live`",
                "remove the word: these arguments are evaluated on every use anyway",
            ),
            (Mode::Out, _) => (
                "only an action or a tree can have an `out` parameter",
                "an expression cannot change anything",
            ),
        };
        self.report(Finding::new(Code::Type, span, message).help(help));
        Role::Value
    }
}

/// Why this parameter cannot be a list. A table says so by itself.
fn list_fault(written: &Annotation, owner: Owner, role: Role) -> Option<Finding> {
    let (what, help) = match owner {
        Owner::Tree if role == Role::Out => ("an `out` parameter", "give back one element, or its index"),
        Owner::Tree | Owner::Let | Owner::Table => return None,
        Owner::Action => (
            "an action's argument",
            "call the action for each element with `for`, or let the host keep the list in a `type` of its own",
        ),
        Owner::Input => ("an input's argument", "ask about one element at a time, as `best` does"),
        Owner::Event => ("an event's value", "send one event for each element, and raise `keep`"),
    };
    Some(never_stored(written.span, what).help(help))
}

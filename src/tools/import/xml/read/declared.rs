//! What the user has written in `.bt` already: corrected declarations, and trees that stand for their nodes.

use std::collections::{HashMap, HashSet};

use crate::base::source::Span;
use crate::front::load::Loaded;
use crate::front::syntax::ast::{self, DeclarationKind, ExprKind, Mode};
use crate::tools::import::xml::ty::{Type, integer};

/// What follows a leaf's name in the warning that its ports were guessed, and so in the comment above it.
pub const NO_MODEL: &str = "` has no model";

#[derive(Default)]
pub struct Declared {
    items: HashMap<String, Item>,
    /// The enum of each member.
    members: HashMap<String, String>,
    /// What the file of the leaves has, or imports.
    of_leaves: HashSet<String>,
    /// The leaves whose declarations still say that they were guessed.
    guessed: HashSet<String>,
}

pub enum Item {
    /// An action or a tree.
    Node(Signature),
    /// An input, a constant, a `let` or a variable, with its type if that is plain to see.
    Value(Option<Type>, Signature),
    Enum(Vec<String>),
    HostType,
    Other,
}

#[derive(Clone)]
pub struct Signature {
    pub is_tree: bool,
    pub span: Span,
    pub parameters: Vec<Parameter>,
    /// The names of the trees that it takes.
    pub children: Vec<String>,
}

#[derive(Clone)]
pub struct Parameter {
    pub name: String,
    pub ty: Type,
    pub is_out: bool,
    pub has_default: bool,
}

impl Declared {
    /// What is here already stays. `place` turns one of `loaded`'s spans into one of ours.
    pub fn add(&mut self, loaded: &Loaded, place: impl Fn(Span) -> Span) {
        let lines = loaded.sources.files.iter().flat_map(|file| file.text.lines());
        let guessed = lines.filter_map(|line| line.strip_prefix("// Guessed: `")?.split_once(NO_MODEL));
        self.guessed.extend(guessed.map(|(name, _)| name.to_owned()));
        for declaration in loaded.files.iter().flat_map(|file| &file.syntax.declarations) {
            let name = declaration.name.text.to_string();
            let signature = signature(declaration, place(declaration.name.span));
            let written = declaration.annotation.as_ref().map(|it| Type::named(&it.name.text));
            let item = match &declaration.kind {
                DeclarationKind::Action | DeclarationKind::Tree(_) => Item::Node(signature),
                DeclarationKind::Condition => Item::Value(Some(Type::Bool), signature),
                DeclarationKind::Input => Item::Value(written, signature),
                DeclarationKind::Const(value)
                | DeclarationKind::Setting { value, .. }
                | DeclarationKind::Let(value)
                | DeclarationKind::Var(value) => {
                    Item::Value(written.or(literal_type(value, loaded)), signature)
                }
                DeclarationKind::HostType => Item::HostType,
                DeclarationKind::Enum(members) => {
                    let members: Vec<String> = members.iter().map(|member| member.text.to_string()).collect();
                    self.members.extend(members.iter().map(|member| (member.clone(), name.clone())));
                    Item::Enum(members)
                }
                _ => Item::Other,
            };
            self.items.entry(name).or_insert(item);
        }
    }

    /// All that has been added so far is of the file of the leaves.
    pub fn close_leaves(&mut self) {
        self.of_leaves = self.items.keys().cloned().collect();
    }

    pub fn is_of_leaves(&self, name: &str) -> bool {
        self.of_leaves.contains(name)
    }

    pub fn is_guessed(&self, name: &str) -> bool {
        self.guessed.contains(name)
    }

    pub fn get(&self, name: &str) -> Option<&Item> {
        self.items.get(name)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.items.keys().map(String::as_str)
    }

    /// What a node of that name can be a call of.
    pub fn signature(&self, name: &str) -> Option<&Signature> {
        match self.get(name)? {
            Item::Node(signature) | Item::Value(Some(Type::Bool), signature) => Some(signature),
            _ => None,
        }
    }

    /// Whether a key of that name is a value of the user's, and its type if that is known.
    pub fn value(&self, name: &str) -> Option<Option<Type>> {
        match self.get(name) {
            Some(Item::Value(ty, signature)) if signature.parameters.is_empty() => Some(ty.clone()),
            _ => self.members.get(name).map(|name| Some(Type::Named(name.clone()))),
        }
    }

    /// Nothing unless it is an enum.
    pub fn members(&self, ty: &Type) -> Option<&[String]> {
        match self.get(ty.name()) {
            Some(Item::Enum(members)) => Some(members),
            _ => None,
        }
    }
}

fn signature(declaration: &ast::Declaration, span: Span) -> Signature {
    let (trees, values): (Vec<_>, Vec<_>) =
        declaration.parameters.iter().partition(|parameter| parameter.annotation.name.text == "tree");
    let parameter = |parameter: &ast::Parameter| Parameter {
        name: parameter.name.text.to_string(),
        ty: Type::named(&parameter.annotation.name.text),
        is_out: matches!(parameter.mode, Some((Mode::Out, _))),
        has_default: parameter.default.is_some(),
    };
    Signature {
        is_tree: matches!(declaration.kind, DeclarationKind::Tree(_)),
        span,
        parameters: values.into_iter().map(parameter).collect(),
        children: trees.iter().map(|tree| tree.name.text.to_string()).collect(),
    }
}

fn literal_type(value: &ast::Expr, loaded: &Loaded) -> Option<Type> {
    match &value.kind {
        ExprKind::Bool(_) => Some(Type::Bool),
        ExprKind::String(_) => Some(Type::String),
        ExprKind::Negate(inner) => literal_type(inner, loaded),
        ExprKind::Number => Some(match loaded.sources.text(value.span).replace('_', "") {
            digits if integer(&digits).is_some() => Type::Int,
            digits if Type::Float.reads(&digits) => Type::Float,
            _ => Type::Duration,
        }),
        _ => None,
    }
}

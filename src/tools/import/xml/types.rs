//! Infers the types of keys and ports from models, literals and scripts.
//!
//! What is passed from one to another has one type, if any fits. The surest links are made first.

use std::collections::HashMap;

use super::evidence::{Classes, Evidence};
use super::keys::{Home, Keys, binding, is_constant};
use super::leaves::Leaves;
use super::read::Declared;
use super::tree::{Expr, Given, Key, Kind, Node, Operator, Script, Tree};
use super::ty::Type;
use crate::tools::import::names::spell;

/// A type follows a chain of assignments this far against the order of the text. Beyond, a value is converted.
const PASSES: usize = 8;

pub struct Types<'a> {
    keys: &'a Keys,
    classes: Classes,
    globals: HashMap<&'a str, usize>,
    /// By tree.
    own: HashMap<(usize, &'a str), usize>,
    /// By leaf and port.
    ports: HashMap<(&'a str, &'a str), usize>,
    /// Whether a guess from use counts as a key's type yet.
    trusts_use: bool,
}

impl<'a> Types<'a> {
    pub fn infer(
        trees: &'a [Tree],
        order: &[usize],
        keys: &'a Keys,
        leaves: &'a Leaves,
        declared: &Declared,
    ) -> Types<'a> {
        let mut types = Types::of_declarations(keys, leaves, declared);
        let nodes = || order.iter().flat_map(|&tree| trees[tree].root.all().map(move |node| (tree, node)));
        nodes().for_each(|(tree, node)| types.link_subtree(tree, node));
        for &tree in order {
            types.follow_model(tree, &trees[tree]);
        }
        let link_ports = |types: &mut Types, is_wanted: &dyn Fn(bool, bool) -> bool| {
            for (tree, node) in nodes().filter(|(_, node)| node.kind == Kind::Call) {
                for port in &node.ports {
                    let parameter = &leaves[&node.id].parameters[&port.name];
                    if is_wanted(parameter.ty.is_some() && !parameter.has_other_form, parameter.writes()) {
                        types.link_port(
                            tree,
                            types.ports[&(node.id.as_str(), port.name.as_str())],
                            &port.value,
                            parameter.writes(),
                        );
                    }
                }
            }
        };
        let follow_scripts = |types: &mut Types| {
            for _ in 0..PASSES {
                let changes = types.classes.changes;
                nodes().for_each(|(tree, node)| node.scripts().for_each(|script| types.script(tree, script)));
                if types.classes.changes == changes {
                    break;
                }
            }
        };
        link_ports(&mut types, &|is_typed, writes| is_typed && writes);
        follow_scripts(&mut types);
        link_ports(&mut types, &|is_typed, writes| is_typed && !writes);
        link_ports(&mut types, &|is_typed, _| !is_typed);
        for (name, _) in keys.globals.iter().filter(|(name, entry)| is_constant(name, entry)) {
            let member = types.globals[name.as_str()];
            if types.classes.evidence(member).resolve().is_none() {
                types.classes.learn(member, &Evidence::likely(Type::Int));
            }
        }
        types.trusts_use = true;
        follow_scripts(&mut types);
        types
    }

    pub fn of_key(&self, tree: usize, key: &Key) -> Type {
        self.resolve(self.member(tree, key))
    }

    pub fn of_port(&self, leaf: &str, port: &str) -> Type {
        self.resolve(self.ports[&(leaf, port)])
    }

    fn resolve(&self, member: usize) -> Type {
        self.classes.evidence(member).resolve().unwrap_or_else(Type::unknown)
    }

    fn member(&self, tree: usize, key: &Key) -> usize {
        let name = key.name.as_str();
        if self.keys.is_global(tree, key) { self.globals[name] } else { self.own[&(tree, name)] }
    }

    fn of_declarations(keys: &'a Keys, leaves: &'a Leaves, declared: &Declared) -> Types<'a> {
        let mut classes = Classes::default();
        let mut add = |evidence: Option<Evidence>| {
            let member = classes.add();
            classes.learn(member, &evidence.unwrap_or_default());
            member
        };
        let (mut globals, mut own, mut ports) = (HashMap::new(), HashMap::new(), HashMap::new());
        for name in keys.globals.keys() {
            globals
                .insert(name.as_str(), add(declared.value(&spell(name)).flatten().map(Evidence::declared)));
        }
        for (tree, keys) in keys.of_trees.iter().enumerate() {
            let names = keys.iter().filter(|(_, (home, _))| *home != Home::Global);
            own.extend(names.map(|(name, _)| ((tree, name.as_str()), add(None))));
        }
        for (id, leaf) in leaves {
            for (port, parameter) in &leaf.parameters {
                let evidence = parameter
                    .ty
                    .clone()
                    .map(Evidence::declared)
                    .or(parameter.default.as_deref().map(Evidence::literal));
                ports.insert((id.as_str(), port.as_str()), add(evidence));
            }
        }
        Types { keys, classes, globals, own, ports, trusts_use: false }
    }

    fn link_subtree(&mut self, tree: usize, call: &Node) {
        let Some(callee) = call.subtree() else { return };
        for (name, _) in self.keys.parameters(callee) {
            if let Some(given) = binding(call, name) {
                self.link(tree, self.own[&(callee, name.as_str())], &given.into());
            }
        }
    }

    fn follow_model(&mut self, number: usize, tree: &Tree) {
        let ports = tree.model.iter().flat_map(|model| &model.ports);
        for port in ports.filter(|port| self.keys.of_trees[number].contains_key(&port.name)) {
            let member = self.member(number, &Key::own(&port.name));
            let literal =
                port.default.as_deref().filter(|text| !text.starts_with('{')).map(Evidence::literal);
            for evidence in port.ty.clone().map(Evidence::declared).into_iter().chain(literal) {
                self.classes.learn(member, &evidence);
            }
        }
    }

    fn link_port(&mut self, tree: usize, port: usize, given: &Given, writes: bool) {
        let is = |member, ty| self.classes.evidence(member).resolve() == Some(ty);
        match given {
            Given::Key(key) if !writes && is(self.member(tree, key), Type::Int) && is(port, Type::Float) => {}
            _ => self.link(tree, port, &given.clone().into()),
        }
    }

    fn script(&mut self, tree: usize, script: &Script) {
        for (key, value) in &script.assignments {
            self.link(tree, self.member(tree, key), value);
        }
        let Some(value) = &script.value else { return };
        match (value, &script.wanted) {
            (Expr::Key(key), Some(Type::Int)) => {
                self.classes.learn(self.member(tree, key), &Evidence::computed(Type::Int))
            }
            (_, Some(wanted)) => self.visit_as(tree, value, wanted.clone()),
            _ => {}
        }
    }

    /// The member is given the value, or is compared with it.
    fn link(&mut self, tree: usize, member: usize, value: &Expr) {
        match value {
            Expr::Key(key) => self.classes.unite(member, self.member(tree, key)),
            Expr::Text(text) => self.classes.learn(member, &Evidence::literal(text)),
            Expr::Host(_, original) => self.link(tree, member, original),
            Expr::Choice(parts) => {
                self.visit_as(tree, &parts[0], Type::Bool);
                parts[1..].iter().for_each(|part| self.link(tree, member, part));
            }
            _ => {
                if self.classes.evidence(member).resolve() == Some(Type::String) {
                    self.use_as(tree, value, Type::String);
                }
                if let Some(ty) = self.visit(tree, value) {
                    self.classes.learn(member, &Evidence::computed(ty));
                }
            }
        }
    }

    fn use_as(&mut self, tree: usize, value: &Expr, ty: Type) {
        match value {
            Expr::Key(key) => self.classes.learn(self.member(tree, key), &Evidence::likely(ty)),
            // The library adds no number to a string.
            Expr::Binary(Operator::Arithmetic("+"), parts) if ty == Type::String => {
                parts.iter().for_each(|part| self.use_as(tree, part, Type::String));
            }
            _ => {}
        }
    }

    fn visit_as(&mut self, tree: usize, value: &Expr, ty: Type) {
        self.use_as(tree, value, ty);
        self.visit(tree, value);
    }

    /// Learns from how its keys are used, and gives its type as far as that is known by now.
    fn visit(&mut self, tree: usize, expr: &Expr) -> Option<Type> {
        match expr {
            Expr::Bool(_) => Some(Type::Bool),
            Expr::Int(_) => Some(Type::Int),
            Expr::Float(_) => Some(Type::Float),
            Expr::String(_) => Some(Type::String),
            Expr::Text(_) | Expr::Unset => None,
            Expr::Key(key) => {
                let evidence = self.classes.evidence(self.member(tree, key));
                let is_sure = evidence.declared.is_some() || evidence.computed.is_some();
                evidence.resolve().filter(|_| is_sure || self.trusts_use)
            }
            Expr::Host(_, inner) => self.visit(tree, inner),
            Expr::Not(test) => {
                self.visit_as(tree, test, Type::Bool);
                Some(Type::Bool)
            }
            Expr::Negate(number) => {
                self.use_as(tree, number, Type::Float);
                self.visit(tree, number).map(|ty| ty.as_number())
            }
            Expr::Choice(parts) => {
                self.visit_as(tree, &parts[0], Type::Bool);
                let (then, otherwise) = (self.visit(tree, &parts[1]), self.visit(tree, &parts[2]));
                then?.common(&otherwise?)
            }
            Expr::Binary(operator, parts) => self.binary(tree, *operator, parts),
        }
    }

    fn binary(&mut self, tree: usize, operator: Operator, parts: &[Expr; 2]) -> Option<Type> {
        if let (Operator::Equality(_), [Expr::Key(key), other] | [other, Expr::Key(key)]) = (operator, parts)
        {
            self.link(tree, self.member(tree, key), other);
            return Some(Type::Bool);
        }
        let types = parts.each_ref().map(|part| self.visit(tree, part));
        let takes_text = matches!(operator, Operator::Order(_) | Operator::Arithmetic("+"));
        for (part, _) in parts.iter().zip(&types).filter(|(_, ty)| **ty != Some(Type::String)) {
            let likely = match operator {
                Operator::Logic(_) => Type::Bool,
                Operator::Bits(_) => Type::Int,
                Operator::Join if part.parts().is_empty() => Type::String,
                Operator::Join | Operator::Equality(_) => continue,
                _ if takes_text && types.contains(&Some(Type::String)) => Type::String,
                // It may yet turn out to be text.
                _ if takes_text && !self.trusts_use => continue,
                Operator::Order(_) | Operator::Arithmetic(_) => Type::Float,
            };
            self.use_as(tree, part, likely);
        }
        match (operator, types) {
            (Operator::Logic(_) | Operator::Equality(_) | Operator::Order(_), _) => Some(Type::Bool),
            (Operator::Join, _) => Some(Type::String),
            (Operator::Arithmetic("/"), _) => Some(Type::Float),
            (_, [Some(left), Some(right)]) => Some(operator.operands(&left, &right)),
            // `count += 1` is evidence enough, since a wider number will do.
            (_, [left, right]) => Some(operator.operands(&left.or(right)?, &Type::Int)),
        }
    }
}

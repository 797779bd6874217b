//! Infers the types of keys and ports from models, literals and scripts.
//!
//! What is passed from one to another has one type, if any fits. The surest links are made first.

use std::collections::HashMap;

use super::evidence::{Classes, Evidence};
use super::keys::{Home, Keys, binding, is_constant};
use super::leaves::Leaves;
use super::read::Declared;
use super::tree::{Expr, Given, Key, Node, Operator, Port, Script, Tree};
use super::ty::Type;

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
    stage: Stage,
}

/// How much of a script counts as evidence so far.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Assignments,
    Comparisons,
    /// A guess from how a key is used now counts as its type.
    Uses,
}

/// A port and what it is given.
struct Link {
    passing: Passing,
    writes: bool,
    member: usize,
    tree: usize,
    value: Expr,
}

#[derive(Clone, Copy, PartialEq)]
enum Passing {
    WrittenBySubtree,
    Written,
    ReadBySubtree,
    Read,
    Untyped,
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
        let links: Vec<Link> = nodes().flat_map(|(tree, node)| types.links(tree, node, leaves)).collect();
        let follow_scripts = |types: &mut Types, stage| {
            types.stage = stage;
            for _ in 0..PASSES {
                let changes = types.classes.changes;
                nodes().for_each(|(tree, node)| node.scripts().for_each(|script| types.script(tree, script)));
                if types.classes.changes == changes {
                    break;
                }
            }
        };
        // What is written cannot be converted on its way, so that comes first.
        types.follow_links(&links, Passing::WrittenBySubtree);
        order.iter().for_each(|&tree| types.follow_model(tree, &trees[tree]));
        types.follow_links(&links, Passing::Written);
        follow_scripts(&mut types, Stage::Assignments);
        types.follow_links(&links, Passing::ReadBySubtree);
        follow_scripts(&mut types, Stage::Comparisons);
        types.follow_links(&links, Passing::Read);
        types.follow_links(&links, Passing::Untyped);
        for (name, _) in keys.globals.iter().filter(|(name, entry)| is_constant(name, entry)) {
            let member = types.globals[name.as_str()];
            if types.classes.evidence(member).resolve().is_none() {
                types.classes.learn(member, &Evidence::likely(Type::Int));
            }
        }
        follow_scripts(&mut types, Stage::Uses);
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
            globals.insert(
                name.as_str(),
                add(declared.value(&keys.names[name]).flatten().map(Evidence::declared)),
            );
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
        Types { keys, classes, globals, own, ports, stage: Stage::Assignments }
    }

    fn links(&self, tree: usize, node: &Node, leaves: &Leaves) -> Vec<Link> {
        let link = |passing, writes, member, given: Given| Link {
            passing,
            writes,
            member,
            tree,
            value: given.into(),
        };
        if let Some(callee) = node.subtree() {
            let of_key = |(name, home): (&String, Home)| {
                let passing =
                    if home == Home::Out { Passing::WrittenBySubtree } else { Passing::ReadBySubtree };
                Some(link(
                    passing,
                    home == Home::Out,
                    self.own[&(callee, name.as_str())],
                    binding(node, name)?,
                ))
            };
            return self.keys.parameters(callee).filter_map(of_key).collect();
        }
        let of_port = |port: &Port| {
            let parameter = &leaves[&node.id].parameters[&port.name];
            let passing = match parameter.writes() {
                _ if parameter.ty.is_none() || parameter.has_other_form => Passing::Untyped,
                true => Passing::Written,
                false => Passing::Read,
            };
            link(
                passing,
                parameter.writes(),
                self.ports[&(node.id.as_str(), port.name.as_str())],
                port.value.clone(),
            )
        };
        node.ports.iter().map(of_port).collect()
    }

    /// An `int` that is only read can stay one where a `float` is needed, so those wait until that is known.
    fn follow_links(&mut self, links: &[Link], passing: Passing) {
        let is = |types: &Types, member, ty| types.classes.evidence(member).resolve() == Some(ty);
        let reads_int = |link: &&Link| match &link.value {
            Expr::Key(key) => !link.writes && is(self, self.member(link.tree, key), Type::Int),
            _ => false,
        };
        let (ints, others): (Vec<_>, Vec<_>) =
            links.iter().filter(|link| link.passing == passing).partition(reads_int);
        others.into_iter().for_each(|link| self.link(link.tree, link.member, &link.value));
        for link in ints {
            if !is(self, link.member, Type::Float) {
                self.link(link.tree, link.member, &link.value);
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

    fn script(&mut self, tree: usize, script: &Script) {
        for (key, value) in &script.assignments {
            // A key that is given a number may yet be given a wider one.
            match matches!(value, Expr::Key(_))
                .then(|| self.visit(tree, value))
                .flatten()
                .filter(Type::is_number)
            {
                Some(ty) => self.classes.learn(self.member(tree, key), &Evidence::computed(ty)),
                None => self.link(tree, self.member(tree, key), value),
            }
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
                evidence.resolve().filter(|_| is_sure || self.stage == Stage::Uses)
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
            if self.stage != Stage::Assignments {
                self.link(tree, self.member(tree, key), other);
            }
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
                _ if takes_text && self.stage != Stage::Uses => continue,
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

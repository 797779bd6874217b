//! Calls of actions, stand-ins and subtrees, with their arguments.

use super::Writer;
use super::code::{Body, Code, arguments, call, chain, setup};
use super::guards::Skip;
use crate::base::words::{count, excerpt};
use crate::tools::import::notes::cannot_import;
use crate::tools::import::xml::keys::{Home, binding};
use crate::tools::import::xml::leaves::{Leaf, Parameter};
use crate::tools::import::xml::read::Direction;
use crate::tools::import::xml::tree::{Expr, Given, Key, Node, Port};
use crate::tools::import::xml::ty::Type;

impl Writer<'_> {
    pub fn helper_call<const N: usize>(&mut self, helper: &str, trees: [(&str, Body); N]) -> Code {
        call(self.helper(helper), Vec::new(), trees.map(|(name, body)| (Some(name.to_owned()), body)))
    }

    pub fn call(&mut self, node: &Node) -> Body {
        let leaf = &self.plan.leaves[&node.id];
        let (mut body, mut given) = (Vec::new(), Vec::new());
        for port in &node.ports {
            self.place = port.span;
            given.extend(self.argument(node, port, &leaf.parameters[&port.name], &mut body));
        }
        let mut trees = Vec::new();
        match &leaf.declared {
            Some(signature) if signature.children.len() != node.children.len() => {
                let (takes, holds) = (count(signature.children.len(), "tree"), node.children.len());
                let message =
                    format!("`{}` is declared to take {takes}, but here it holds {holds}", leaf.name);
                let help =
                    format!("for another number of children, write a tree such as `{}{holds}`", leaf.name);
                self.findings
                    .push(cannot_import(node.span, message).also(signature.span, "declared here").help(help));
            }
            Some(signature) => {
                let is_missing = |name: &String| given.iter().all(|(given, _)| given != name);
                let unwanted = signature
                    .parameters
                    .iter()
                    .filter(|it| it.is_out && !it.has_default && is_missing(&it.name));
                let unwanted: Vec<_> =
                    unwanted.map(|parameter| (parameter.name.clone(), "_".to_owned())).collect();
                given.extend(unwanted);
                self.context.may_be_halted = true;
                for (name, child) in signature.children.iter().zip(&node.children) {
                    trees.push((Some(name.clone()), self.folded(node, child, true)));
                }
            }
            None => {}
        }
        let arguments = match &leaf.declared {
            // Its trees may stand among its values.
            Some(_) if !trees.is_empty() => arguments(given, []),
            Some(signature) => arguments(given, signature.parameters.iter().map(|it| it.name.as_str())),
            None => arguments(given, leaf.parameters.values().map(|it| it.name.as_str())),
        };
        body.push(call(leaf.name.clone(), arguments, trees));
        body
    }

    /// The parameter's name and its value. Nothing if it is as good as left out.
    fn argument(
        &mut self,
        node: &Node,
        port: &Port,
        parameter: &Parameter,
        before: &mut Body,
    ) -> Option<(String, String)> {
        let (mut name, mut ty) = (parameter.name.clone(), self.plan.types.of_port(&node.id, &port.name));
        let value = match &port.value {
            Given::Text(text) if text.is_empty() && (parameter.writes() || ty != Type::String) => {
                return None;
            }
            Given::Key(key) if parameter.writes() => {
                let key = self.key(key);
                if key.ty != ty {
                    name = self.second_parameter(&self.plan.leaves[&node.id], port, parameter, &key.ty);
                    ty = key.ty;
                }
                key.text
            }
            Given::Text(text) if parameter.direction == Direction::Both => {
                let (local, value) = (self.local("var", &name, &ty, None), self.literal(text, &ty));
                before.push(setup(format!("{local} = {}", value.text)));
                local
            }
            given => self.expression(&Expr::from(given.clone()), &ty).text,
        };
        let uses = self.arguments.entry((node.id.clone(), port.name.clone())).or_default();
        uses.entry(name.clone()).or_insert((ty, 0)).1 += 1;
        Some((name, value))
    }

    fn second_parameter(&mut self, leaf: &Leaf, port: &Port, parameter: &Parameter, ty: &Type) -> String {
        let name = parameter.other_form(ty);
        let message = format!(
            "`{}` writes `{}` in more than one type, so here it is `{name}`",
            leaf.name,
            excerpt(&port.name)
        );
        match &leaf.declared {
            Some(signature) if signature.parameters.iter().any(|declared| declared.name == name) => {}
            // The checker tells of the wrong type.
            Some(_) => return parameter.name.clone(),
            None => self.guessed(port.span, message),
        }
        name
    }

    pub fn subtree(&mut self, node: &Node, tree: usize, skip: &Skip) -> Body {
        let mut given = Vec::new();
        for (key, home) in self.plan.keys.parameters(tree) {
            self.place = node.ports.iter().find(|port| port.name == *key).map_or(node.span, |port| port.span);
            let (name, ty) =
                (self.naming.key(tree, &Key::own(key)), self.plan.types.of_key(tree, &Key::own(key)));
            let value = match binding(node, key) {
                Some(Given::Key(key)) if home == Home::Out => self.key(&key).text,
                // Theirs is an entry of this use of the subtree, which is set once.
                Some(Given::Text(text)) if home == Home::Out => match self.constant(&text, &ty) {
                    Some(first) => self.local("keep var", &name, &ty, Some(first.text)),
                    None => {
                        self.not_exact(
                            self.place,
                            "this is given anew on each entry of the tree, and not just once",
                        );
                        let first = self.literal(&text, &ty).text;
                        self.local("var", &name, &ty, Some(first))
                    }
                },
                None if home == Home::Out => self.local("keep var", &name, &ty, None),
                given => self.expression(&given.map_or(Expr::Unset, Expr::from), &ty).text,
            };
            given.push((name, value));
        }
        let parameters: Vec<String> = given.iter().map(|(name, _)| name.clone()).collect();
        let mut arguments = arguments(given, parameters.iter().map(String::as_str));
        let callee = &mut self.scopes[tree];
        callee.context.add(self.context);
        let name = self.naming.trees[tree].clone();
        if !node.traits.skips_within || skip.is_just(*callee.skip_succeeds.get_or_insert(skip.succeeds)) {
            return vec![call(name, arguments, [])];
        }
        let parameter =
            callee.skip_flag.get_or_insert_with(|| self.naming.local(tree, "was_skipped")).clone();
        let flag = self.flag("was_skipped");
        arguments.push(format!("{parameter}: {}", flag.text));
        chain([
            vec![setup(format!("{} = false", flag.text))],
            skip.after(vec![call(name, arguments, [])], flag),
        ])
    }
}

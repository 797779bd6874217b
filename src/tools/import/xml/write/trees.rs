//! The program: its variables and trees.

use super::Writer;
use super::code::{Body, Form, Layout, comments, documentation, flat, with_arguments};
use super::guards::Skip;
use crate::base::source::Span;
use crate::tools::import::draft::Draft;
use crate::tools::import::xml::forest::ENTRY;
use crate::tools::import::xml::keys::{Home, is_constant};
use crate::tools::import::xml::read::ModelPort;
use crate::tools::import::xml::tree::Key;
use crate::tools::import::xml::ty::Type;

impl<'a> Writer<'a> {
    pub fn program(&mut self) -> Draft {
        // Callers come first, since they settle how a tree is skipped.
        let mut bodies: Vec<(usize, Body)> =
            self.plan.order.iter().map(|&tree| (tree, self.body(tree))).collect();
        // The named file's stay in their order, and others follow as they are first used.
        let place = |span: Span| if span.file == 0 { span.start } else { u32::MAX };
        bodies.sort_by_key(|&(tree, _)| (tree != ENTRY, place(self.plan.trees[tree].span), tree));
        let mut draft = Draft::default();
        self.globals(&mut draft);
        for (tree, body) in bodies {
            self.tree = tree;
            self.head(&mut draft);
            Layout { draft: &mut draft, depth: 1 }.lines(&body);
            draft.write("}\n");
        }
        draft
    }

    fn body(&mut self, tree: usize) -> Body {
        let scope = &self.scopes[tree];
        let mark = scope.skip_flag.as_ref().map(|flag| format!("{flag} = true"));
        let skip = Skip { succeeds: scope.skip_succeeds.unwrap_or(true), mark };
        (self.tree, self.context) = (tree, scope.context);
        self.context.stays_skipped |= tree == ENTRY;
        let mut body = flat(self.node(&self.plan.trees[tree].root, &skip));
        // Entering the tree has just set its locals.
        let is_first_value = |text: &str| self.scopes[tree].locals.contains(&format!("var {text}"));
        while body[0].is_setup && matches!(&body[0].form, Form::Line(text) if is_first_value(text)) {
            let mut needless = body.remove(0);
            body[0].take_notes_of(&mut needless);
        }
        body
    }

    fn model_port(&self, key: &str) -> Option<&'a ModelPort> {
        self.plan.trees[self.tree].model.as_ref()?.port(key)
    }

    fn globals(&mut self, draft: &mut Draft) {
        self.tree = ENTRY;
        draft.write("\n");
        for (key, entry) in self
            .plan
            .keys
            .globals
            .iter()
            .filter(|(key, _)| self.plan.declared.value(&self.plan.keys.names[*key]).is_none())
        {
            let global = Key { name: key.clone(), is_global: true };
            let (name, ty) = (self.naming.key(ENTRY, &global), self.plan.types.of_key(ENTRY, &global));
            if is_constant(key, entry) {
                let message = format!(
                    "nothing writes `{name}`, so it is taken for an enum's member, which the host gives"
                );
                self.guessed(entry.span, message);
                let ty = self.type_name(&ty);
                self.helpers.inputs.push(format!(
                    "/// A member of one of your enums. A `const` can take its place.\ninput {name}: {ty}"
                ));
                continue;
            }
            let port = self.model_port(key);
            let default = port.and_then(|port| port.default.as_deref()).filter(|text| !text.starts_with('{'));
            self.place = port.map_or(entry.span, |port| port.span);
            let first = default.and_then(|text| self.constant(text, &ty)).map(|value| value.text);
            if default.is_some() && first.is_none() {
                self.not_exact(
                    self.plan.trees[ENTRY].span,
                    format!("only the host can read the default of `{name}`, so it must set that"),
                );
            }
            let description =
                port.filter(|port| !port.description.is_empty()).map(|port| documentation(&port.description));
            let declaration = self.variable("var", &name, &ty, first);
            draft
                .write_unanchored(entry.span, &format!("{}{declaration}\n", description.unwrap_or_default()));
        }
    }

    pub fn variable(&mut self, keyword: &str, name: &str, ty: &Type, first: Option<String>) -> String {
        let first = first.unwrap_or_else(|| self.unset(ty).text);
        match ty {
            Type::Named(_) => format!("{keyword} {name}: {} = {first}", self.type_name(ty)),
            _ => format!("{keyword} {name} = {first}"),
        }
    }

    /// Up to the first node.
    fn head(&mut self, draft: &mut Draft) {
        let (number, tree) = (self.tree, &self.plan.trees[self.tree]);
        let is_renamed = tree.id != self.naming.trees[number] && !tree.id.is_empty();
        let mut words: Vec<String> =
            is_renamed.then(|| tree.id.clone()).into_iter().chain(tree.description.clone()).collect();
        let (mut parameters, mut locals) = (Vec::new(), Vec::new());
        let keys = self.plan.keys.of_trees[number].iter().filter(|(_, (home, _))| *home != Home::Global);
        for (key, &(home, entry)) in keys {
            let (name, ty) =
                (self.naming.key(number, &Key::own(key)), self.plan.types.of_key(number, &Key::own(key)));
            let mode = match home {
                Home::Live => "live ",
                Home::Out => "out ",
                Home::Value => "",
                Home::Kept | Home::Global => {
                    if !entry.is_written {
                        let message =
                            format!("nothing gives `{name}` a value here, so it has its type's default");
                        self.guessed(entry.span, message);
                    }
                    locals.push(self.variable("keep var", &name, &ty, None));
                    continue;
                }
            };
            parameters.push(format!("{mode}{name}: {}", self.type_name(&ty)));
            words.extend(
                self.model_port(key)
                    .filter(|port| !port.description.is_empty())
                    .map(|port| format!("- `{name}`: {}", port.description)),
            );
        }
        let scope = &mut self.scopes[number];
        parameters.extend(scope.skip_flag.iter().map(|flag| format!("out {flag}: bool = _")));
        locals.append(&mut scope.locals);
        draft.write(&format!("\n{}", comments(&tree.comments)));
        draft.write_from(tree.span, &words.iter().map(|text| documentation(text)).collect::<String>());
        draft.write(&format!(
            "{} {{\n",
            with_arguments(&format!("tree {}", self.naming.trees[number]), &parameters, 1)
        ));
        locals.iter().for_each(|local| draft.write(&format!("{local}\n")));
    }
}

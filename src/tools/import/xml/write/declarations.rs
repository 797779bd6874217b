//! The file of what the host supplies: types, inputs and actions.

use indexmap::IndexMap;

use super::Writer;
use super::code::{documentation, with_arguments};
use crate::base::diagnostic::{Code, Finding};
use crate::base::words::all_of;
use crate::tools::import::draft::Draft;
use crate::tools::import::xml::leaves::{Leaf, Parameter};
use crate::tools::import::xml::read::NO_MODEL;
use crate::tools::import::xml::ty::Type;

impl Writer<'_> {
    /// With a warning for each leaf whose ports were guessed.
    pub fn declarations(&mut self) -> (Draft, Vec<Finding>) {
        let leaves = self.plan.leaves.iter().filter(|(_, leaf)| leaf.declared.is_none());
        let actions: Vec<(&Leaf, String)> = leaves.map(|(id, leaf)| (leaf, self.action(id, leaf))).collect();
        let (mut draft, mut guesses) = (Draft::default(), Vec::new());
        let others = self.helpers.types.iter().chain(&self.helpers.inputs).map(|text| (None, text));
        let mut before = "";
        for (leaf, text) in others.chain(actions.iter().map(|(leaf, text)| (Some(leaf), text))) {
            let guess = leaf.and_then(|leaf| guess(leaf));
            // Short lines of one kind stay together.
            let kind = if text.contains('\n') || guess.is_some() {
                ""
            } else {
                text.split(' ').next().unwrap_or_default()
            };
            draft.write(if kind.is_empty() || kind != before { "\n" } else { "" });
            draft.write_from(leaf.map_or(self.plan.trees[0].span, |leaf| leaf.span), &format!("{text}\n"));
            guesses.extend(guess);
            before = kind;
        }
        (draft, guesses)
    }

    fn action(&mut self, id: &str, leaf: &Leaf) -> String {
        let mut words: Vec<String> = leaf.description.iter().cloned().collect();
        let (mut parameters, mut extras) = (Vec::new(), Vec::new());
        self.place = leaf.span;
        for (port, parameter) in &leaf.parameters {
            let mut forms =
                IndexMap::from([(parameter.name.clone(), (self.plan.types.of_port(id, port), 0))]);
            forms.extend(self.arguments.remove(&(id.to_owned(), port.clone())).unwrap_or_default());
            for (name, (ty, uses)) in forms {
                let default = self
                    .default(leaf, parameter, &ty, uses)
                    .map(|text| format!(" = {text}"))
                    .unwrap_or_default();
                let list = if name == parameter.name { &mut parameters } else { &mut extras };
                list.push(format!(
                    "{}{name}: {}{default}",
                    if parameter.writes() { "out " } else { "" },
                    self.type_name(&ty)
                ));
            }
            if !parameter.description.is_empty() {
                words.push(format!("- `{}`: {}", parameter.name, parameter.description));
            }
        }
        parameters.append(&mut extras);
        let head = format!("action {}", leaf.name);
        words.iter().map(|text| documentation(text)).collect::<String>()
            + &with_arguments(&head, &parameters, 0)
    }

    /// `uses` is how many of the leaf's uses give it.
    fn default(&mut self, leaf: &Leaf, parameter: &Parameter, ty: &Type, uses: usize) -> Option<String> {
        let is_left_out = uses < leaf.uses;
        let default =
            parameter.default.as_deref().map(|text| self.constant(text, ty).filter(|_| !parameter.writes()));
        match default {
            Some(Some(value)) => return Some(value.text),
            Some(None) if is_left_out => {
                self.not_exact(
                    leaf.span,
                    format!(
                        "`{}` cannot have its model's default here, so the host must supply that",
                        parameter.name
                    ),
                );
            }
            _ => {}
        }
        is_left_out.then(|| if parameter.writes() { "_" } else { "none" }.to_owned())
    }
}

fn guess(leaf: &Leaf) -> Option<Finding> {
    let guessed: Vec<&Parameter> =
        leaf.parameters.values().filter(|parameter| parameter.is_guessed).collect();
    let message = match guessed.len() {
        0 => return None,
        all if all == leaf.parameters.len() => {
            format!("`{}{NO_MODEL}, so its parameters follow from how it is used", leaf.name)
        }
        _ => format!(
            "the model of `{}` lacks {}, so that follows from how it is used",
            leaf.name,
            all_of(guessed.iter().map(|it| &it.name))
        ),
    };
    Some(Finding::new(Code::Guessed, leaf.span, message))
}

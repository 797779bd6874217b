//! A host's leaves, written as `.bt`.

use std::collections::HashSet;
use std::fmt::Write;

use super::catalog::{Catalog, Offer};
use super::signature::LeafKind;
use super::{Context, Host, LeafParameter, LeafType};

impl<C: Context + ?Sized> Host<C> {
    /// The `.bt` declarations of every leaf and event, and of the types that they use.
    ///
    /// Serve them with [`ProgramBuilder::module`](crate::ProgramBuilder::module), so that trees can
    /// `import` them, or write them to a file, so that `btc check` works without the game.
    ///
    /// ```
    /// let mut host = btlang::Host::<()>::new();
    /// host.action("honk(times = 1)", |_: &mut (), _: u8| {}).doc("Sounds the horn.");
    /// assert_eq!(host.declarations(), "/// Sounds the horn.\naction honk(times: int = 1)\n");
    /// ```
    pub fn declarations(&self) -> String {
        self.catalog.declarations()
    }
}

impl Catalog {
    fn declarations(&self) -> String {
        let (mut text, mut declared) = (String::new(), HashSet::new());
        for ty in self.types() {
            match ty {
                LeafType::Host { .. } if declared.insert(ty.name()) => {
                    _ = writeln!(text, "type {}", ty.name())
                }
                LeafType::Enum { name, members } if declared.insert(name) => {
                    let members: Vec<String> = members.iter().map(|member| snake_case(member)).collect();
                    _ = writeln!(text, "enum {name} {{ {} }}", members.join(", "));
                }
                _ => {}
            }
        }
        for (index, offer) in self.offers().enumerate() {
            if !text.is_empty() && (index == 0 || !offer.doc.is_empty()) {
                text.push('\n');
            }
            for line in offer.doc.split(['\r', '\n']).filter(|line| !line.is_empty()) {
                _ = writeln!(text, "/// {line}");
            }
            _ = writeln!(text, "{}", offer.declaration());
        }
        text
    }
}

impl Offer {
    pub(super) fn declaration(&self) -> String {
        let mut listed = self.listed.iter().map(|it| (it.name.as_str(), it.default.as_deref()));
        let parameters: Vec<String> = (self.signature.parameters.iter().zip(1..))
            .map(|(LeafParameter { ty, is_out, is_optional }, number)| {
                let unnamed = format!("argument{number}");
                let (name, default) = listed.next().unwrap_or((&unnamed, None));
                let default = if *is_optional { Some("none") } else { default };
                let default = default.map(|default| format!(" = {default}")).unwrap_or_default();
                format!("{}{name}: {}{default}", if *is_out { "out " } else { "" }, ty.name())
            })
            .collect();
        let signature = if parameters.is_empty() {
            self.name.clone()
        } else {
            format!("{}({})", self.name, parameters.join(", "))
        };
        let word = self.signature.word();
        match &self.signature.kind {
            LeafKind::Event if !self.options.is_empty() => format!("{word} {signature} {}", self.options),
            _ if word == "input" => format!("{word} {signature}: {}", self.signature.result_name()),
            _ => format!("{word} {signature}"),
        }
    }
}

/// `RunningAttack` as `running_attack`, and `NPCIdle` as `npc_idle`.
pub fn snake_case(name: &str) -> String {
    let (letters, mut snake) = (Vec::from_iter(name.chars()), String::new());
    for (at, letter) in letters.iter().enumerate() {
        let ends_word = |before: &char| {
            before.is_lowercase()
                || before.is_numeric()
                || before.is_uppercase() && letters.get(at + 1).is_some_and(|next| next.is_lowercase())
        };
        if letter.is_uppercase() && letters[..at].last().is_some_and(ends_word) {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}

#[test]
fn members_are_cut_into_words() {
    let names = ["RunningAttack", "NPCIdle", "Phase2Boss", "NOT_READY", "npc_idle"].map(snake_case);
    assert_eq!(names, ["running_attack", "npc_idle", "phase2_boss", "not_ready", "npc_idle"]);
}

//! A host's leaves, written as `.bt`.

use std::fmt::Write;

use super::parameter::Wants;
use super::value::RustType;
use super::{Context, Host, Kind, Registered};
use crate::front::syntax::token::{Kind as TokenKind, Tokens};

impl<C: Context + ?Sized> Host<C> {
    /// The `.bt` declarations of every leaf, and of the types that they use.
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
        let mut text = String::new();
        let mut declared = Vec::new();
        for ty in self.types() {
            match ty {
                _ if declared.contains(&ty.name()) => continue,
                RustType::Host { name, .. } => _ = writeln!(text, "type {name}"),
                RustType::Enum { name, members } => {
                    _ = writeln!(
                        text,
                        "enum {name} {{ {} }}",
                        members.iter().map(|member| snake_case(member)).collect::<Vec<_>>().join(", ")
                    );
                }
                _ => continue,
            }
            declared.push(ty.name());
        }
        for leaf in &self.leaves {
            if !text.is_empty() && (!leaf.doc.is_empty() || !std::mem::take(&mut declared).is_empty()) {
                text.push('\n');
                declared.clear();
            }
            leaf.doc
                .split(['\r', '\n'])
                .filter(|line| !line.is_empty())
                .for_each(|line| _ = writeln!(text, "/// {line}"));
            _ = writeln!(text, "{}", leaf.declaration());
        }
        text
    }

    /// Of every parameter and result.
    pub(super) fn types(&self) -> impl Iterator<Item = RustType> {
        self.leaves.iter().flat_map(|leaf| leaf.parameters().map(|(ty, _)| ty).chain(leaf.result()))
    }
}

impl<C: Context + ?Sized> Registered<C> {
    /// Those that `.bt` sees, each with whether it is `out`.
    pub(super) fn parameters(&self) -> impl Iterator<Item = (RustType, bool)> {
        self.wants.iter().filter_map(|wants| match *wants {
            Wants::Value(ty) => Some((ty, false)),
            Wants::Out(ty) => Some((ty, true)),
            Wants::Run { .. } => None,
        })
    }

    pub(super) fn result(&self) -> Option<RustType> {
        match self.kind {
            Kind::Action { .. } => None,
            Kind::Input { result, .. } => Some(result),
            Kind::Sensor(_) => Some(RustType::Float { is_f32: true }),
        }
    }

    /// The names and defaults that were registered. The closure settles `out` and types, so any written are skipped.
    pub(super) fn listed(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        split_at_commas(&self.parameter_list).into_iter().map(|listed| {
            let default = listed.split_once('=').map(|(_, default)| default.trim());
            let name = listed.split(['=', ':']).next().and_then(|head| head.split_whitespace().last());
            (name.unwrap_or_default(), default)
        })
    }

    pub(super) fn declaration(&self) -> String {
        let mut listed = self.listed();
        let parameters: Vec<String> = (self.parameters().zip(1..))
            .map(|((ty, is_out), number)| {
                let unnamed = format!("argument{number}");
                let (name, default) = listed.next().unwrap_or((&unnamed, None));
                let default = default.map(|default| format!(" = {default}")).unwrap_or_default();
                format!("{}{name}: {}{default}", if is_out { "out " } else { "" }, ty.name())
            })
            .collect();
        let signature = if parameters.is_empty() {
            self.name.clone()
        } else {
            format!("{}({})", self.name, parameters.join(", "))
        };
        match self.result() {
            None => format!("action {signature}"),
            Some(RustType::Bool) => format!("condition {signature}"),
            Some(ty) => format!("input {signature}: {}", ty.name()),
        }
    }
}

/// But not at those inside a string or parentheses.
fn split_at_commas(list: &str) -> Vec<&str> {
    let (mut parts, mut start, mut depth) = (Vec::new(), 0, 0);
    for token in Tokens::new(0, list).code {
        depth += i32::from(token.kind.is_opener()) - i32::from(token.kind.is_closer());
        if token.kind == TokenKind::Comma && depth == 0 {
            parts.push(&list[start..token.start as usize]);
            start = token.end as usize;
        }
    }
    parts.extend(Some(&list[start..]).filter(|last| !last.trim().is_empty()));
    parts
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

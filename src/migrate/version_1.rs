//! Reads version 1 of the save format, which has no files, layouts or cleanups: see `docs/formats.md`.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;

use super::pairing::Pairing;
use super::state::{Description, Identity, NodeIndex, Progress, State, VariableName};
use super::value::Value;
use crate::behavior::Compiled;

#[derive(Deserialize)]
pub struct Save {
    nodes: Vec<Identity>,
    clock: i64,
    seed: u64,
    draws: u64,
    /// The nearest of each name has just that. The others have " in " and their file's last name after it.
    variables: Vec<(Cow<'static, str>, Value<'static>)>,
    cooldowns: Vec<(NodeIndex, i64)>,
    running: Vec<(NodeIndex, Progress<'static>)>,
}

impl Save {
    pub fn upgraded(self) -> (Description, State<'static>) {
        let Save { nodes, clock, seed, draws, variables, cooldowns, running } = self;
        let named = |(written, value): (Cow<str>, _)| {
            let (name, file) = written.split_once(" in ").unwrap_or((&written, ""));
            (VariableName { name: name.to_owned(), file: file.to_owned() }, value)
        };
        let (names, variables) = variables.into_iter().map(named).unzip();
        let description = Description { origin: None, nodes, variables: names, layouts: BTreeMap::new() };
        (description, State { clock, seed, draws, variables, cooldowns, running })
    }
}

/// Gives each variable its file in the program as it is now. Those whose file the save names choose first.
pub fn locate_variables(old: &mut Description, new: &Compiled) {
    // Nearest first, as files are numbered breadth first. Each with its last name as the save would have it.
    let mut files: HashMap<&str, Vec<(&str, &str)>> = HashMap::new();
    for (_, variable) in new.program.variables.iter() {
        let source = new.program.sources.file(variable.name.span.file);
        let last_name = source.name.rsplit(['/', '\\']).next().unwrap_or_default();
        files.entry(&variable.name.text).or_default().push((&source.portable_name, last_name));
    }
    let (hidden, nearest): (Vec<_>, Vec<_>) = old.variables.iter_mut().partition(|it| !it.file.is_empty());
    for variable in hidden.into_iter().chain(nearest) {
        let Some(files) = files.get_mut(&*variable.name).filter(|files| !files.is_empty()) else { continue };
        // Files of one last name had it added once more each.
        let fits = |&place: &usize| {
            variable
                .file
                .strip_prefix(files[place].1)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with(" in "))
        };
        let place = if variable.file.is_empty() { Some(0) } else { (1..files.len()).chain([0]).find(fits) };
        if let Some(place) = place {
            variable.file = files.remove(place).0.to_owned();
        }
    }
}

/// How many of the `do` nodes that go on have another cleanup now. The save knows only a checksum of theirs.
pub fn replaced_cleanups(old: &Description, state: &State, pairing: &Pairing, new: &Compiled) -> usize {
    let last_children: HashMap<NodeIndex, &Identity> =
        old.nodes.iter().map(|node| (node.parent, node)).collect();
    let is_replaced = |(node, progress): &&(NodeIndex, Progress)| {
        let (Progress::Plain, "do", Some(counterpart), Some(cleanup)) = (
            progress,
            &*old.nodes[*node as usize].kind,
            pairing.nodes[*node as usize],
            last_children.get(node),
        ) else {
            return false;
        };
        cleanup.whole != new.identities().description.nodes[new.plan.nodes[counterpart].children[1]].whole
    };
    state.running.iter().filter(is_replaced).count()
}

//! Reads version 1 of the save format, which has no files, layouts or cleanups: see `docs/formats.md`.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;

use super::pairing::Pairing;
use super::state::{Description, Identity, NodeIndex, Progress, State, VariableName};
use super::value::Value;
use crate::host::behavior::Compiled;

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
    let mut named: BTreeMap<(String, String), Vec<&mut VariableName>> = BTreeMap::new();
    for variable in &mut old.variables {
        named.entry((without_repeats(&variable.file), variable.name.clone())).or_default().push(variable);
    }
    for ((last_name, name), variables) in named.into_iter().rev() {
        let Some(files) = files.get_mut(&*name) else { continue };
        let fits = |file: &(&str, &str)| last_name.is_empty() || file.1 == last_name;
        // If there is a choice, the nearest is left for the variable that was the nearest.
        let has_choice =
            !last_name.is_empty() && files.iter().filter(|file| fits(file)).count() > variables.len();
        for (variable, (file, _)) in
            variables.into_iter().zip(files.extract_if(usize::from(has_choice).., |file| fits(file)))
        {
            variable.file = file.to_owned();
        }
    }
}

/// Each further file of one last name had that added once more.
fn without_repeats(written: &str) -> String {
    let end = written.to_ascii_lowercase().find(".bt in ").map_or(written.len(), |at| at + ".bt".len());
    written[..end].to_owned()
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

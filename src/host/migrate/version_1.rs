//! Reads version 1 of the save format, which has no files, layouts or cleanups: see `docs/formats.md`.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;

use super::pairing::Pairing;
use super::state::{Description, Identity, Kept, NodeIndex, Progress, State, VariableName};
use super::value::Value;
use crate::compile::Halting;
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
    running: Vec<(NodeIndex, OneThing)>,
}

/// A running node kept one thing, whose meaning depends on its kind.
#[derive(Deserialize)]
enum OneThing {
    Plain,
    Restarts,
    Data(Vec<u8>),
    Number(i64),
    Locals(Vec<(Cow<'static, str>, Value<'static>)>),
    Order { tried: Vec<NodeIndex>, to_come: Vec<NodeIndex> },
    Finished { succeeded: Vec<NodeIndex>, failed: Vec<NodeIndex> },
    Held(Value<'static>),
}

impl OneThing {
    fn upgraded(self, kind: &str) -> Progress<'static> {
        Progress::GoesOn(match self {
            OneThing::Restarts => return Progress::Restarts,
            OneThing::Plain if kind == "do" => vec![Kept::Cleanup(None)],
            OneThing::Plain => Vec::new(),
            OneThing::Data(data) => vec![Kept::Data(data, None)],
            OneThing::Number(number) => vec![match kind {
                "repeat" | "retry" => Kept::Rounds(number),
                "cooldown" => Kept::CooldownLength(number),
                _ => Kept::Deadline(number),
            }],
            OneThing::Locals(locals) => {
                locals.into_iter().map(|(name, value)| Kept::Local(name, value)).collect()
            }
            OneThing::Order { tried, to_come } => vec![Kept::Order { tried, to_come }],
            OneThing::Finished { succeeded, failed } => vec![Kept::Finished { succeeded, failed }],
            OneThing::Held(value) => vec![Kept::Held(value)],
        })
    }
}

impl Save {
    pub fn upgraded(self) -> (Description, State<'static>) {
        let Save { nodes, clock, seed, draws, variables, cooldowns, running } = self;
        let named = |(written, value): (Cow<str>, _)| {
            let (name, file) = written.split_once(" in ").unwrap_or((&written, ""));
            (VariableName { name: name.to_owned(), file: file.to_owned() }, value)
        };
        let (names, variables) = variables.into_iter().map(named).unzip();
        let lasting = cooldowns.into_iter().map(|(node, end)| (node, Kept::CooldownEnd(end))).collect();
        let kind = |node: NodeIndex| nodes.get(node as usize).map_or("", |node| &node.kind);
        let running = running.into_iter().map(|(node, thing)| (node, thing.upgraded(kind(node)))).collect();
        let description = Description {
            origin: None,
            nodes,
            variables: names,
            events: Vec::new(),
            layouts: BTreeMap::new(),
        };
        (
            description,
            State {
                clock,
                seed,
                draws,
                variables,
                queues: Vec::new(),
                lasting,
                running,
                objects: Vec::new(),
            },
        )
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
    if old.origin.is_some() {
        return 0;
    }
    let last_children: HashMap<NodeIndex, &Identity> =
        old.nodes.iter().map(|node| (node.parent, node)).collect();
    let mut replaced = 0;
    for (node, progress) in &state.running {
        if let Progress::GoesOn(_) = progress
            && let Some(counterpart) = pairing.nodes[*node as usize]
            && let Halting::RunsCleanup(cleanup) = new.plan.nodes[counterpart].description.halting
            && last_children
                .get(node)
                .is_some_and(|it| it.whole != new.identities().description.nodes[cleanup].whole)
        {
            replaced += 1;
        }
    }
    replaced
}

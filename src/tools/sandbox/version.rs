//! A program as it stood at some time, linked for the sandbox.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use super::desk::{self, Desk};
use super::lexicon::{Declarations, Lexicon};
use super::settings::{Field, Settings};
use crate::base::diagnostic::{Code, Diagnostics, Finding};
use crate::base::source::Span;
use crate::base::words::{as_call, thousands};
use crate::compile;
use crate::front::ir::{Event, Id, Leaf};
use crate::front::load::{Loaded, Root};
use crate::front::syntax::ast::DeclarationKind;
use crate::host::trace::format::Edition;
use crate::host::{Behavior, ProgramBuilder};
use crate::runtime::Agent;
use crate::tools::declared::Types;
use crate::tools::why::Outline;

/// Leaves and events. Each is a row of a page.
const MOST_CONTROLS: usize = 1000;

pub struct Version {
    /// What is ticked, as after a test's `run`.
    pub node: String,
    pub behavior: Behavior<Desk>,
    pub outline: Outline,
    lexicon: Arc<Lexicon>,
    /// Those that the node can reach or the first file declares, in the order of their declarations.
    pub leaves: Vec<Id<Leaf>>,
    pub events: Vec<Id<Event>>,
}

impl Version {
    /// With no node, it runs `main`, or else the first file's first tree that needs no arguments.
    /// The file's own tests are left out, so that one that an edit has outdated stops nothing.
    pub fn load(programs: &ProgramBuilder, path: &Path, node: &str) -> Result<Version, Diagnostics> {
        let (mut node, mut declarations) = (node.to_owned(), Declarations::default());
        let amend = |loaded: &mut Loaded| {
            declarations = Declarations::of(loaded);
            if node.is_empty() {
                let Some(entry) = usual_entry(loaded) else { return loaded.findings.push(no_entry()) };
                node = entry;
            }
            loaded.add_run(&node);
        };
        let program = programs.load_amended(Root::File(path), amend)?.ir;
        let (test, report) = (&program.tests[0], |findings| Diagnostics::new(findings, &program.sources));
        let plan = compile::expand(&program, test.run.as_ref(), &[], &test.stand_ins, Span::default());
        let reached: HashSet<_> = plan.leaves.iter().map(|&(id, _)| id).collect();
        let leaves = program.leaves.iter().filter(|(id, it)| it.name.span.file == 0 || reached.contains(id));
        let events =
            program.events.iter().filter(|(id, it)| it.name.span.file == 0 || plan.events.contains(id));
        let (leaves, events): (Vec<_>, Vec<_>) =
            (leaves.map(|it| it.0).collect(), events.map(|it| it.0).collect());
        if leaves.len() + events.len() > MOST_CONTROLS {
            let message = format!(
                "the sandbox has room for {} inputs, actions and events",
                thousands(MOST_CONTROLS as u64)
            );
            return Err(report(vec![Finding::new(Code::Limit, Span::default(), message)]));
        }
        let lexicon = Arc::new(Lexicon { program: program.clone(), declarations });
        let host = desk::host(&lexicon);
        let behavior = host.link_plan(&host.linker(&program, &plan.leaves), plan).map_err(report)?;
        let outline = Outline::new(Arc::new(Edition::of(&behavior.compiled)));
        Ok(Version { node, behavior, outline, lexicon, leaves, events })
    }

    pub fn program(&self) -> &Lexicon {
        &self.lexicon
    }

    pub fn is_same_as(&self, other: &Version) -> bool {
        self.outline.edition.program.sources == other.outline.edition.program.sources
    }

    /// The author's, each as a call with the names of the arguments that it needs.
    pub fn trees(&self) -> Vec<String> {
        let (program, mut calls) = (self.program(), Vec::new());
        for (_, tree) in
            program.trees.iter().filter(|(_, it)| !program.sources.file(it.name.span.file).is_standard())
        {
            let needed = tree.parameters().iter().filter(|it| it.default.is_none());
            calls.push(as_call(&tree.name.text, &Vec::from_iter(needed.map(|it| it.name.text.as_str()))));
        }
        calls
    }

    pub fn inputs(&self) -> impl Iterator<Item = Field<'_>> {
        let leaves = self.leaves.iter().map(|&id| &self.program().leaves[id]);
        leaves.filter_map(|leaf| Some(Field::input(&leaf.name, leaf.result?)))
    }

    pub fn actions(&self) -> impl Iterator<Item = &Leaf> {
        self.leaves.iter().map(|&id| &self.program().leaves[id]).filter(|leaf| leaf.result.is_none())
    }

    /// With the values that the controls have. Gives the step of a test that does the same, unless there is no such event.
    pub fn send(&self, agent: &mut Agent, name: &str, settings: &Settings) -> Option<String> {
        let (program, types) = (self.program(), Types::new(self.program()));
        let event = &program.events[program.find(&program.events, name, |it| &it.name)?];
        let fields = Vec::from_iter(event.parameters.iter().map(|it| Field::part(&event.name, it)));
        let sender = self.behavior.untyped_event(name, fields.iter().map(|it| types.of(it.ty)).collect());
        let values = Vec::from_iter(fields.iter().flat_map(|field| settings.plain(program, field)));
        sender.ok()?.send(agent, &values).ok()?;
        let literals = Vec::from_iter(fields.iter().map(|field| settings.literal(program, field)));
        Some(format!("send {}", as_call(name, &literals)))
    }
}

fn usual_entry(loaded: &Loaded) -> Option<String> {
    let declarations = loaded.files.iter().flat_map(|file| &file.syntax.declarations);
    let trees = || declarations.clone().filter(|it| matches!(it.kind, DeclarationKind::Tree(_)));
    let own = trees().find(|it| it.span.file == 0 && it.parameters.iter().all(|it| it.default.is_some()));
    let found = trees().find(|it| it.name.text == "main").or(own);
    found.map(|tree| tree.name.text.to_string())
}

fn no_entry() -> Finding {
    Finding::new(Code::UnknownName, Span::default(), "there is no tree that runs without arguments")
        .help("write `tree main { … }`, or say what to run, as in `patrol(3)`")
}

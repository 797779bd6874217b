//! What a program's nodes and variables are known by, in a save or a reload.
//!
//! A node is known by its path: at each step a kind, a name, and checksums of its text.

use std::collections::HashMap;

use super::cleanup::{self, Step};
use super::files;
use super::slow_cleanup::SlowCleanup;
use super::state::{Description, EventName, Identity, NodeIndex, Origin, VariableName};
use crate::base::source::Span;
use crate::compile::{Halting, Life, NodeId, Plan, PlanNode};
use crate::front::ir::{Arm, Event, NodeKind, Program, Type, Variable};
use crate::front::syntax::token::{Kind, Tokens};
use crate::host::behavior::Compiled;

pub struct Identities {
    /// With every node of the plan.
    pub description: Description,
    /// The nodes that keep something whether they run or not.
    pub lasting: Vec<NodeId>,
    /// For each `do` that can run.
    pub cleanups: HashMap<NodeId, Vec<Step>>,
    pub slow_cleanups: HashMap<NodeId, SlowCleanup>,
}

impl Identities {
    pub fn new(compiled: &Compiled) -> Identities {
        let (program, plan) = (&*compiled.program, &compiled.plan);
        let portable_name = |file| program.sources.file(file).portable_name.clone();
        let variable = |(_, Variable { name, .. }): (_, &Variable)| VariableName {
            name: name.text.clone(),
            file: portable_name(name.span.file),
        };
        let layouts = program
            .host_types
            .iter()
            .filter_map(|(id, ty)| Some((ty.name.text.clone(), compiled.layout(Type::Host(id))?.clone())));
        let description = Description {
            origin: Some(Origin {
                kind: files::kind_of(program, plan.span.file),
                first_file: portable_name(0),
            }),
            nodes: nodes(program, plan),
            variables: program.variables.iter().map(variable).collect(),
            events: plan.events.iter().map(|&id| event_name(&program.events[id])).collect(),
            layouts: layouts.collect(),
        };
        let (mut lasting, mut cleanups, mut slow_cleanups) = (Vec::new(), HashMap::new(), HashMap::new());
        program.with_stack(|| {
            for (id, node) in plan.nodes.iter().enumerate() {
                if node.description.fields.iter().any(|(field, _)| field.life() == Life::Agent) {
                    lasting.push(id);
                }
                if let Halting::RunsCleanup(cleanup) = node.description.halting
                    && node.can_run
                {
                    cleanups.insert(id, cleanup::steps(compiled, cleanup));
                } else if let Halting::BeginsSlowCleanup(cleanup) = node.description.halting {
                    slow_cleanups.insert(id, SlowCleanup::new(compiled, cleanup, &description.nodes));
                }
            }
        });
        Identities { description, lasting, cleanups, slow_cleanups }
    }
}

fn event_name(event: &Event) -> EventName {
    EventName {
        name: event.name.text.clone(),
        parameters: event.parameters.iter().map(|parameter| parameter.name.text.clone()).collect(),
        capacity: event.capacity as u32,
    }
}

fn nodes(program: &Program, plan: &Plan) -> Vec<Identity> {
    let mut texts = Texts { program, checksums: HashMap::new() };
    let identity = |node: &PlanNode| Identity {
        parent: 0,
        kind: node.kind.word().into(),
        name: node.kind.name(program).unwrap_or_default().to_owned(),
        head: if matches!(node.kind, NodeKind::Body) { 0 } else { texts.checksum(node.head) },
        whole: 0,
    };
    let mut nodes: Vec<Identity> = plan.nodes.iter().map(identity).collect();
    for (id, node) in plan.nodes.iter().enumerate() {
        for (index, &child) in node.children.iter().enumerate() {
            nodes[child].parent = id as NodeIndex;
            nodes[child].head ^= texts.of_arm(node, index);
        }
    }
    for (id, node) in plan.nodes.iter().enumerate().rev() {
        let mut whole = crc32fast::Hasher::new_with_initial(nodes[id].head);
        node.children.iter().for_each(|&child| whole.update(&nodes[child].whole.to_le_bytes()));
        nodes[id].whole = whole.finalize();
    }
    nodes
}

struct Texts<'a> {
    program: &'a Program,
    /// A tree's text is read once, however often it is called.
    checksums: HashMap<Span, u32>,
}

impl Texts<'_> {
    /// Of the tokens alone, so that comments and layout change nothing.
    fn checksum(&mut self, span: Span) -> u32 {
        *self.checksums.entry(span).or_insert_with(|| {
            let tokens = Tokens::new(span.file, self.program.sources.text(span));
            let mut checksum = crc32fast::Hasher::new();
            for &token in
                tokens.code.iter().filter(|token| !matches!(token.kind, Kind::Comma | Kind::Semicolon))
            {
                checksum.update(tokens.text_of(token).as_bytes());
                checksum.update(b" ");
            }
            checksum.finalize()
        })
    }

    /// Of what stands before one of a node's blocks: its condition, patterns or score.
    fn of_arm(&mut self, node: &PlanNode, index: usize) -> u32 {
        match node.view().arm(self.program, index) {
            Arm::Pattern(values, ty) => {
                let values =
                    values.into_iter().flatten().map(|&value| self.program.show_value(value, ty) + " ");
                crc32fast::hash(values.collect::<String>().as_bytes())
            }
            Arm::Score(expr)
            | Arm::FirstLink { condition: expr, .. }
            | Arm::LaterLink { condition: expr, .. } => self.checksum(expr.span),
            Arm::Finally | Arm::Recover => 1,
            Arm::Bare | Arm::Argument(_) | Arm::Else => 0,
        }
    }
}

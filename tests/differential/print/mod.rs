//! A program as `.bt` text, one node a line, with no more parentheses than it needs.
//!
//! The text holds every [`Layer`], nearest first, with a [`NEXT_LAYER`] between them. Each file imports the next.

mod expr;
mod node;

use std::collections::HashSet;
use std::fmt::Display;

use crate::ast::*;
use expr::list;

pub const NEXT_LAYER: &str = "// -----";

#[derive(Default)]
pub struct Printed {
    /// The nodes that have their id for a label.
    pub labelled: HashSet<usize>,
    lines: Vec<String>,
    /// The line and id of each node, in order.
    nodes: Vec<(usize, usize)>,
    has_claims: bool,
}

impl Printed {
    pub fn new(program: &Program) -> Printed {
        Printed::default().program(program)
    }

    /// Each `do` claims a seat, as it begins or just before, and counts it in `claimed`, and its cleanup undoes both.
    /// The seat is written in one of four ways, of which one depends on `edition`.
    pub fn with_claims(program: &Program, edition: usize) -> Printed {
        let mut out = Printed { has_claims: true, ..Printed::default() }.program(program);
        out.line(0, format!("var claimed = 0; const edition = {edition}; let doubled(n: int) = 2 * n"));
        out.line(0, "tree holding(seat: int, body: tree) {");
        out.line(
            1,
            format!("do {{ {}; body }} finally {{ claimed -= 1; release(seat) }}", node::claim("seat")),
        );
        out.line(0, "}");
        out
    }

    fn program(self, program: &Program) -> Printed {
        let mut out = self;
        for setting in program.constants.iter().filter(|constant| constant.layer == Some(Layer::Host)) {
            out.line(0, format!("{}={}", setting.name, setting.value));
        }
        for (layer, import) in [(Layer::Main, "middle"), (Layer::Middle, "base"), (Layer::Base, "game")] {
            out.line(0, NEXT_LAYER);
            out.line(0, format!("import {import}; import std"));
            let trees = program.trees.iter().rev().filter(|tree| tree.layer >= layer);
            trees.for_each(|tree| out.tree(tree, layer));
            program.constants.iter().for_each(|constant| out.constant(constant, layer));
            program
                .lets
                .iter()
                .filter(|named| named.layer >= layer)
                .for_each(|named| out.named(named, layer));
        }
        out.data(program)
    }

    /// For a program that has only trees, events, variables and the table. It declares no leaves.
    #[cfg(feature = "cli")]
    pub fn in_one_file(program: &Program) -> Printed {
        let mut out = Printed::default();
        program.trees.iter().for_each(|tree| out.tree(tree, Layer::Base));
        out.data(program)
    }

    fn data(self, program: &Program) -> Printed {
        let mut out = self;
        program.events.iter().for_each(|event| out.line(0, event));
        program.variables.iter().for_each(|variable| out.line(0, format!("var {variable}")));
        if program.table.is_empty() {
            return out;
        }
        out.line(0, "scale Level 0 .. 4 { low, medium, high }");
        out.line(0, "rules feel(level: Level, alarmed: bool) -> Mood {");
        out.line(1, "| level | alarmed | then | weight |");
        for Row { level, alarmed, outcome, weight } in &program.table {
            let level = ["low", "medium", "high"][*level];
            let alarmed = alarmed.map_or("-".into(), |alarmed| alarmed.to_string());
            out.line(1, format!("| {level} | {alarmed} | {} | {weight} |", Value::Mood(*outcome)));
        }
        out.line(1, "else calm");
        out.line(0, "}");
        out.line(0, "rules is_high(level: Level) -> bool { if level is not high then false; if level is high then true }");
        out
    }

    pub fn text(&self) -> String {
        self.lines.join("\n")
    }

    /// The node on that line, or the first of the arm that begins there.
    pub fn node_at(&self, line: usize) -> usize {
        self.nodes.iter().find(|(own, _)| *own >= line).expect("a node on or after the line").1
    }

    fn line(&mut self, depth: usize, text: impl Display) {
        self.lines.push(format!("{}{text}", "  ".repeat(depth)));
    }

    fn push(&mut self, text: impl Display) {
        *self.lines.last_mut().unwrap() += &text.to_string();
    }

    fn constant(&mut self, constant: &Variable, layer: Layer) {
        let Variable { name, ty, .. } = constant;
        let value = || in_force(&constant.value, *ty, constant.layer == Some(layer));
        match (constant.layer, layer) {
            (None, Layer::Base) => self.line(0, format!("const {constant}")),
            (Some(_), Layer::Base) => {
                let range = match constant.value {
                    Expr::Literal(end @ (Value::Int(_) | Value::Float(_) | Value::Duration(_))) => {
                        format!(" in {} .. {end}", ty.default_value())
                    }
                    _ => String::new(),
                };
                self.line(0, format!("setting {name}: {ty} = {}{range}", value()));
            }
            (Some(own), _) if own >= layer => self.line(0, format!("set {name} = {}", value())),
            _ => {}
        }
    }

    fn named(&mut self, named: &Let, layer: Layer) {
        let Let { name, parameters, ty, .. } = named;
        let parameters = list(parameters.iter().map(|(name, ty)| format!("{name}: {ty}")), ", ");
        let value = in_force(&named.value, *ty, named.layer == layer);
        self.line(0, format!("{}let {name}({parameters}): {ty} = {value}", overriding(layer)));
    }

    fn tree(&mut self, tree: &Tree, layer: Layer) {
        self.line(0, format!("{}tree {}({}) {{", overriding(layer), tree.name, list(&tree.parameters, ", ")));
        if tree.layer != layer {
            return self.push(" fail }");
        }
        for local in &tree.locals {
            self.line(1, format!("{}var {local}", if local.is_kept { "keep " } else { "" }));
        }
        self.rest_of_block(0, &tree.body);
    }
}

fn overriding(layer: Layer) -> &'static str {
    if layer == Layer::Base { "" } else { "override " }
}

/// The value, or a decoy.
fn in_force(value: &Expr, ty: Type, is_in_force: bool) -> String {
    match ty {
        _ if is_in_force => value.to_string(),
        Type::List(_) => "[]".to_owned(),
        _ => ty.default_value().to_string(),
    }
}

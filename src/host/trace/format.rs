//! Version 2 of the trace format, of which version 1 is a part: see `docs/formats.md`.
//!
//! postcard writes fields and variants by position, so none may be reordered, changed or removed. What is added
//! must be something that an earlier reader can skip: a kind of record, a field at a record's end, or a [`Step::Later`].

use serde::{Deserialize, Serialize};

use crate::base::fuzzy::Shape;
use crate::base::source::Span;
use crate::compile::PlanNode;
use crate::front::ir::{self, Id, NodeKind};
use crate::front::load::portable::without_absolute_imports;
use crate::front::syntax::token::code_excerpt;
use crate::host::behavior::Compiled;

pub const MAGIC: &[u8; 7] = b"BTTRACE";
pub const VERSION: u8 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Record {
    /// The ticks after it, up to the next, speak of this.
    Program(Program),
    Tick(Tick),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Program {
    /// Each file's name and text.
    pub sources: Vec<(String, String)>,
    /// Each after its parent. The first is the entry tree.
    pub nodes: Vec<Node>,
    pub tables: Vec<Table>,
}

/// A file, and a range of bytes in it.
pub type Place = (u32, u32, u32);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Node {
    pub parent: u32,
    pub kind: String,
    /// Its first line; for a `body`, what leads to it, if anything: a pattern, a condition, `else`.
    pub label: String,
    pub head: Place,
    pub whole: Place,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub name: String,
    pub parameters: Vec<Parameter>,
    pub rules: Vec<Place>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Parameter {
    pub name: String,
    /// Both empty for a `bool` or an enum.
    pub range: Option<(f64, f64)>,
    pub terms: Vec<(String, Curve)>,
}

/// Corners that lie at infinity are stored as the largest float.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Curve {
    Straight([f64; 4]),
    Smooth([f64; 4]),
    Gaussian([f64; 2]),
    Bell([f64; 3]),
    Sigmoid([f64; 2]),
}

/// A tick, or a stop or halt by the host.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tick {
    /// In nanoseconds.
    pub now: u64,
    /// As it began.
    pub variables: Vec<Variable>,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Variable {
    pub owner: Option<u32>,
    pub name: String,
    pub value: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Queue {
    pub name: String,
    pub count: u32,
    /// The first few to be taken. A queue can hold a thousand, and each tick has it anew.
    pub oldest: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Step {
    Entered(u32),
    Succeeded(u32),
    Failed(u32),
    Running(u32),
    Halted(u32),
    Changed(Variable),
    /// `fired` has each rule that did, with its strength and outcome.
    Inferred {
        table: u32,
        arguments: Vec<String>,
        fired: Vec<(u32, f64, String)>,
        result: String,
        reason: String,
    },
    /// A tick's first steps are its queues that are not empty. Its last are those that it has changed.
    Waiting {
        at_end: bool,
        queue: Queue,
    },
    Stopping(u32),
    HeldBack(u32),
    /// Every further kind of step. It says its length, so a reader that does not know the kind can skip it.
    Later {
        kind: u32,
        content: Vec<u8>,
    },
}

impl Record {
    /// How many kinds there are. A record begins with its kind.
    #[cfg(any(test, feature = "cli"))]
    pub const KINDS: u32 = 2;

    /// Its length, its checksum, then itself, so that a reader can tell where a file was cut.
    pub fn framed(&self) -> Vec<u8> {
        let body = postcard::to_allocvec(self).expect("a vector takes any bytes");
        [&(body.len() as u32).to_le_bytes()[..], &crc32fast::hash(&body).to_le_bytes(), &body].concat()
    }
}

impl Program {
    pub fn of(compiled: &Compiled) -> Program {
        let (program, plan) = (&*compiled.program, &compiled.plan);
        let node = |node: &PlanNode| Node {
            parent: 0,
            kind: node.kind.word().to_owned(),
            label: if matches!(node.kind, NodeKind::Body) {
                String::new()
            } else {
                code_excerpt(program.sources.text(node.head))
            },
            head: place(node.head),
            whole: place(node.span),
        };
        let mut nodes: Vec<Node> = plan.nodes.iter().map(node).collect();
        for (id, node) in plan.nodes.iter().enumerate() {
            for (index, &child) in node.children.iter().enumerate() {
                nodes[child].parent = id as u32;
                nodes[child].label += &node.view().arm(program, index).label(program).unwrap_or_default();
            }
        }
        Program {
            sources: program
                .sources
                .files
                .iter()
                .map(|source| (source.portable_name.clone(), without_absolute_imports(&source.text)))
                .collect(),
            nodes,
            tables: program.tables.iter().map(|(_, table)| Table::of(program, table)).collect(),
        }
    }
}

impl Table {
    fn of(program: &ir::Program, table: &ir::Table) -> Table {
        let parameter = |(parameter, scale): (&ir::Local, &Option<Id<ir::Scale>>)| {
            let scale = scale.map(|scale| &program.scales[scale]);
            let terms = scale.iter().flat_map(|scale| scale.terms.iter().zip(&scale.shapes.terms));
            Parameter {
                name: parameter.name.text.clone(),
                range: scale.map(|scale| (scale.shapes.low, scale.shapes.high)),
                terms: terms.map(|(name, &shape)| (name.text.clone(), Curve::of(shape))).collect(),
            }
        };
        Table {
            name: table.name.text.clone(),
            parameters: table.parameters.iter().zip(&table.scales).map(parameter).collect(),
            rules: table.rule_spans.iter().copied().map(place).collect(),
        }
    }
}

impl Curve {
    fn of(shape: Shape) -> Curve {
        let finite = |corners: [f64; 4]| corners.map(|corner| corner.clamp(f64::MIN, f64::MAX));
        match shape {
            Shape::Straight(corners) => Curve::Straight(finite(corners)),
            Shape::Smooth(corners) => Curve::Smooth(finite(corners)),
            Shape::Gaussian { mean, deviation } => Curve::Gaussian([mean, deviation]),
            Shape::Bell { center, width, slope } => Curve::Bell([center, width, slope]),
            Shape::Sigmoid { center, slope } => Curve::Sigmoid([center, slope]),
        }
    }
}

fn place(span: Span) -> Place {
    (span.file, span.start, span.end)
}

//! An entry with every call inlined, and the place of everything in an agent.
//!
//! It outlives compiling: saving, reloading and tracing read an agent's words through it.

use std::collections::HashSet;

use crate::base::arithmetic::Word;
use crate::base::source::Span;
use crate::base::words::excerpt;
use crate::front::ir::{Decorator, Expr, Id, Leaf, NodeKind, Order, Place, Program, Type};
use crate::runtime::{Operand, PointId, Points, Slot};

pub type NodeId = usize;

#[derive(Debug, Default)]
pub struct Plan {
    /// Each before those inside it. The first is the root; a test that ticks nothing has none.
    pub nodes: Vec<PlanNode>,
    pub locals: Vec<PlanLocal>,
    pub probes: Vec<Expr>,
    /// Each leaf that the entry can reach, with its first use.
    pub leaves: Vec<(Id<Leaf>, Span)>,
    /// The name of the entry.
    pub span: Span,
    /// For each top-level variable.
    pub globals: Vec<Slot>,
    /// The variables that may hold a host's `f32`, unchanged.
    pub f32_places: HashSet<Place>,
    pub point_count: PointId,
    /// Words that last from tick to tick. Those after them hold passing values.
    pub state_words: usize,
}

#[derive(Debug, Default)]
pub struct PlanNode {
    /// Never a `Call`. A `Parameter` has its argument as its child.
    pub kind: NodeKind,
    pub exprs: Vec<Expr>,
    pub children: Vec<NodeId>,
    pub span: Span,
    pub head: Span,
    /// It may answer running. An action in a cleanup cannot.
    pub can_run: bool,
    /// Halting it has an effect besides forgetting it.
    pub halt_matters: bool,
    /// The word that holds its point while it runs.
    pub position: Slot,
    /// Its own point, if it has one, is the first.
    pub points: Points,
    /// The first of its own words. `layout` lists them for each kind.
    pub state: Slot,
    /// For a cooldown, the word with the time at which it ends.
    pub lasting: Slot,
}

#[derive(Debug)]
pub struct PlanLocal {
    pub ty: Type,
    /// Its index among its tree's locals.
    pub declared: usize,
    /// The call that it belongs to. Not set for a `let`'s parameter.
    pub scope: NodeId,
    /// A parameter whose argument is a constant takes no word.
    pub value: Operand,
}

impl PlanLocal {
    pub fn new(ty: Type, declared: usize, constant: Option<Word>) -> PlanLocal {
        PlanLocal { ty, declared, scope: 0, value: constant.map_or(Operand::Slot(0), Operand::Constant) }
    }
}

impl PlanNode {
    /// Whether it has work to do on every tick of its children, which therefore have a position of their own.
    pub fn supervises(&self) -> bool {
        match &self.kind {
            NodeKind::Parallel(_) | NodeKind::Race | NodeKind::Utility => true,
            NodeKind::Composite(composite) => {
                self.can_run && matches!(composite.order, Order::Reactive | Order::Priority)
            }
            NodeKind::Choice(follows) => self.can_run && follows.contains(&true),
            NodeKind::Match(_) | NodeKind::Decorator(Decorator::Timeout) => self.can_run,
            _ => false,
        }
    }

    pub fn point(&self) -> Option<PointId> {
        let stops_here = match self.kind {
            NodeKind::Action(_) => self.can_run,
            NodeKind::Wait
            | NodeKind::WaitUntil
            | NodeKind::Decorator(Decorator::Repeat | Decorator::Retry) => true,
            _ => false,
        };
        (stops_here || self.supervises()).then_some(self.points.first)
    }

    /// Where an agent stands when a reload has halted this node, to start it afresh.
    pub fn restart_point(&self) -> Option<PointId> {
        (self.can_run && !self.children.is_empty())
            .then(|| self.points.first + u32::from(self.point().is_some()))
    }

    /// Given that its parent is.
    pub fn is_running(&self, words: &[Word]) -> bool {
        self.points.contains(words[usize::from(self.position)] as PointId)
    }

    /// Its first line, for a drawing. A body has none.
    pub fn label(&self, program: &Program) -> String {
        if matches!(self.kind, NodeKind::Body) {
            String::new()
        } else {
            excerpt(program.sources.text(self.head))
        }
    }

    /// What leads to one of its blocks, if anything that its own label does not say.
    pub fn arm_label(&self, program: &Program, index: usize) -> Option<String> {
        let text = |expr: &Expr| excerpt(program.sources.text(expr.span));
        match &self.kind {
            NodeKind::Match(patterns) => Some(patterns[index].as_ref().map_or("_".into(), |values| {
                excerpt(
                    &values
                        .iter()
                        .map(|&value| program.show_value(value, self.exprs[0].ty))
                        .collect::<Vec<_>>()
                        .join(" or "),
                )
            })),
            NodeKind::Utility | NodeKind::Random => Some(text(&self.exprs[index])),
            NodeKind::Choice(_) if index == 0 => (self.children.len() > 1).then(|| "then".to_owned()),
            NodeKind::Choice(follows) => Some(match follows.get(index) {
                Some(&follows) => {
                    format!("else {} {}", if follows { "while" } else { "if" }, text(&self.exprs[index]))
                }
                None => "else".to_owned(),
            }),
            NodeKind::Finally if index == 1 => Some("finally".to_owned()),
            _ => None,
        }
    }

    /// One of its own words.
    pub fn word(&self, index: usize) -> Slot {
        self.state + index as Slot
    }
}

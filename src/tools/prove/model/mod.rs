//! One claim about one tree: the real bytecode, and what can be known of it before any search.

mod assumptions;
mod cut;
mod goal;
mod numbers;
mod reads;
mod relevance;
mod slice;

use std::rc::Rc;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

pub use assumptions::{Answers, Assumptions};
pub use cut::cut;
pub use goal::{Aim, Goal, Next};
use numbers::Landmarks;
use reads::Reads;
pub use relevance::{Relevance, Thing};
pub use slice::Slice;

use super::symbolic::{Key, Set, Sort, Table};
use crate::base::diagnostic::Finding;
use crate::base::source::Span;
use crate::compile::{self, Life, NodeId, Plan, Target};
use crate::front::ir::{Expr, ExprKind, Id, Leaf, Program, Proof, StandIns, Type};
use crate::runtime::{Bytecode, Op, Pc};

/// What all the claims of a block share.
pub struct Subject<'a> {
    pub program: &'a Program,
    pub proof: &'a Proof,
    pub assumptions: Assumptions,
    pub usual_list_length: u64,
}

impl Subject<'_> {
    /// Its probes are the assumptions, and then these conditions.
    pub fn plan(&self, conditions: &[&Expr]) -> Plan {
        // What has no value is false once it is tested.
        let tested = |it: &Expr| Expr {
            kind: ExprKind::All,
            operands: vec![it.clone()],
            ty: Type::Bool,
            span: it.span,
            ..Expr::default()
        };
        let probes =
            Vec::from_iter(self.assumptions.conditions.iter().chain(conditions.iter().copied()).map(tested));
        compile::expand(
            self.program,
            self.proof.run.as_ref(),
            &probes,
            &StandIns::default(),
            self.proof.name.span,
        )
    }
}

/// In nodes and terms.
pub fn size(plan: &Plan) -> u64 {
    let mut size = plan.nodes.len() as u64;
    for expr in plan.nodes.iter().flat_map(|node| &node.exprs).chain(&plan.probes) {
        relevance::each_part(expr, &mut |_| size += 1);
    }
    size
}

pub struct Model<'a> {
    pub subject: &'a Subject<'a>,
    pub program: &'a Program,
    pub plan: Plan,
    pub target: Target,
    pub code: Bytecode,
    pub goal: Goal,
    /// For each instruction.
    pub origins: Vec<NodeId>,
    pub tables: Rc<[Table]>,
    /// The actions that stand for what a slice leaves out.
    pub stand_ins: HashMap<NodeId, Answers>,
    /// The nodes with words that last when they do not run.
    pub remembering: Vec<NodeId>,
    pub relevant: HashSet<Thing>,
    pub landmarks: Landmarks,
    pub reads: Reads,
    /// A tick could go through a longer list for ever, so these have a bound.
    pub walked_lists: HashSet<Id<Leaf>>,
    pub list_length: u64,
}

impl<'a> Model<'a> {
    pub fn new(
        subject: &'a Subject,
        mut plan: Plan,
        goal: Goal,
        stand_ins: HashMap<NodeId, Answers>,
    ) -> Result<Model<'a>, Finding> {
        let (program, target) = (subject.program, Target::without_host(subject.program));
        compile::lay_out(program, &mut plan, &target)?;
        let (code, origins) = compile::compile_for_proving(program, &plan, &target)?;
        let table = |engine| {
            let mut tables = program.tables.iter();
            let (id, _) = tables
                .find(|(_, it)| it.engine.get().is_some_and(|own| Arc::ptr_eq(own, engine)))
                .expect("code has the program's tables");
            Table::new(program, id)
        };
        let relevance = Relevance::of(program, &plan);
        let remembers =
            |&id: &NodeId| plan.nodes[id].description.fields.iter().any(|(it, _)| it.life() == Life::Agent);
        Ok(Model {
            remembering: (0..plan.nodes.len()).filter(remembers).collect(),
            tables: code.engines.iter().map(table).collect(),
            landmarks: Landmarks::of(&relevance),
            reads: Reads::of(program, &plan),
            walked_lists: numbers::walked_lists(&plan),
            list_length: numbers::list_length(&plan, &relevance, subject.usual_list_length),
            relevant: relevance.things,
            subject,
            program,
            plan,
            target,
            code,
            goal,
            origins,
            stand_ins,
        })
    }

    /// Nothing for an instruction of a probe.
    pub fn place_of(&self, pc: Pc) -> Option<Span> {
        let first_probe = self.code.probes.iter().filter_map(|&(start, _)| start).min();
        let node = self.plan.nodes.get(self.origins[pc as usize])?;
        first_probe.is_none_or(|first| pc < first).then_some(node.head)
    }

    /// The action of a site, if a condition asks about it.
    pub fn asked_about(&self, site: usize) -> Option<Id<Leaf>> {
        Some(Id::new(self.code.actions[site].leaf)).filter(|&it| self.relevant.contains(&Thing::Action(it)))
    }

    pub fn draws(&self) -> bool {
        self.code
            .ops
            .iter()
            .any(|op| matches!(op, Op::DrawBelow { .. } | Op::DrawBetween { .. } | Op::Shuffle { .. }))
    }

    /// All that the world can give. A string past the program's own is one that no literal spells.
    pub fn values_of(&self, ty: Type) -> Set {
        match ty {
            Type::Bool => Set::between(0, 1),
            Type::Enum(id) => Set::between(0, self.program.enums[id].members.len() as Key - 1),
            Type::String => Set::between(0, u32::MAX.into()),
            Type::Host(_) => Set::host_values(),
            _ => Sort::of(ty).all(),
        }
    }
}

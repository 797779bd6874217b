//! A plan to instructions, in the plainest way. `optimize` removes the jumps that this leaves.
//!
//! A node's code is entered at the top when the node starts, and runs off the bottom when it
//! succeeds. Its other ways out are its [`Exits`]. Resuming jumps into the middle, to a point.

mod choice;
mod compare;
mod composite;
mod decorator;
mod expr;
mod leaf;
mod missing;
mod preempt;

use std::collections::HashMap;

use super::assembler::{Assembler, Assembly, Label, START};
use super::{NodeId, Plan, PlanNode, Target, Tracing, cleanups};
use crate::base::Status;
use crate::front::ir::{Id, NodeKind, Order, Place, Program, Table, Use};
use crate::runtime::{self, Note, Op, Operand, Point, PointId, Points, Slot};

pub fn emit(program: &Program, plan: &Plan, target: &Target, tracing: Tracing) -> Assembly {
    let mut emitter = Emitter {
        program,
        plan,
        target,
        is_traced: tracing == Tracing::On,
        out: Assembler::new(),
        locals: plan.locals.iter().map(|local| local.value).collect(),
        presences: HashMap::new(),
        tables: HashMap::new(),
        missing: START,
        rivals: Vec::new(),
        clashes: cleanups::clashes(program, plan),
        listed_clashes: HashMap::new(),
        free: plan.state_words,
        words: plan.state_words,
    };
    emitter.out.code.points = vec![Point::default(); plan.point_count as usize];
    emitter.entry();
    let mut assembly = emitter.out.finish();
    if !assembly.code.cleanups.is_empty() {
        assembly.code.branches = cleanups::branches(plan);
    }
    assembly.code.initial = vec![0; emitter.words];
    for ((_, variable), &slot) in program.variables.iter().zip(&plan.globals) {
        assembly.code.initial[usize::from(slot)] = variable.initial;
    }
    assembly
}

struct Emitter<'a> {
    program: &'a Program,
    plan: &'a Plan,
    target: &'a Target,
    is_traced: bool,
    out: Assembler,
    /// Where each of the plan's locals is. Those of a `let` are placed as they are reached.
    locals: Vec<Operand>,
    /// For each parameter of a `let` whose argument may have no value, the word that says whether it has.
    presences: HashMap<usize, Slot>,
    tables: HashMap<Id<Table>, u32>,
    /// Where the expression at hand goes if it has no value.
    missing: Label,
    /// The other branches of each `priority` and `utility` around this node, one of which may have been set aside.
    rivals: Vec<Points>,
    clashes: HashMap<Use<Place>, Vec<PointId>>,
    /// Where those that are needed stand in the code.
    listed_clashes: HashMap<Use<Place>, u32>,
    /// The next word for a passing value. None outlasts the node that needs it, or a halt.
    free: usize,
    words: usize,
}

#[derive(Clone, Copy)]
struct Exits {
    failure: Label,
    running: Label,
    /// Where a halt routine goes on: through the nodes around it that must know, to a `Return`.
    halted: Label,
    /// It is a cleanup, whose steps all run whatever they answer.
    carries_on: bool,
}

impl<'a> Emitter<'a> {
    fn entry(&mut self) {
        let finish = |status| Op::Finish { status };
        if !self.plan.nodes.is_empty() {
            let (failure, running) =
                (self.out.aside([], finish(Status::Failure)), self.out.aside([], finish(Status::Running)));
            let halted = self.out.aside([], Op::Return { position: runtime::ROOT });
            self.node(0, Exits { failure, running, halted, carries_on: false });
        }
        self.out.push(finish(Status::Success));
        let points =
            Points { first: runtime::FIRST_POINT, count: self.plan.point_count - runtime::FIRST_POINT };
        self.out.code.halt =
            self.out.aside([Op::Halt { position: runtime::ROOT, points }], finish(Status::Running));
        for probe in &self.plan.probes {
            self.missing = self.out.aside([], finish(Status::Failure));
            self.free = self.plan.state_words;
            let start = probe.as_constant().is_none().then(|| self.out.here());
            let value = self.value(probe);
            self.out.code.probes.push((start, value));
            start.inspect(|_| self.out.push(finish(Status::Running)));
        }
    }

    fn node(&mut self, id: NodeId, mut exits: Exits) {
        let node = &self.plan.nodes[id];
        let outer = std::mem::replace(&mut self.out.origin, id);
        if let Some(point) = node.restart_point() {
            let restart = Point {
                resume: self.out.here(),
                halt: exits.halted,
                running: START,
                position: node.position,
            };
            self.out.code.points[point as usize] = restart;
        }
        if self.is_traced {
            let mut noting = |note, target| self.out.aside([Op::Note(note)], Op::Jump { target });
            exits.failure = noting(Note::Answered(id as u32, Status::Failure), exits.failure);
            exits.running = noting(Note::Answered(id as u32, Status::Running), exits.running);
            exits.halted = noting(Note::Halted(id as u32), exits.halted);
            self.out.push(Op::Note(Note::Entered(id as u32)));
        }
        (self.free, self.missing) = (self.plan.state_words, exits.failure);
        match &node.kind {
            NodeKind::Body if exits.carries_on => self.cleanup(node, exits),
            NodeKind::Body | NodeKind::Parameter(_) => {
                node.children.iter().for_each(|&child| self.node(child, exits))
            }
            NodeKind::Action(leaf) => self.action(node, *leaf, exits),
            NodeKind::Scope(tree, locals) => self.scope(id, *tree, locals, exits),
            NodeKind::Condition => self.branch(&node.exprs[0], false, exits.failure),
            NodeKind::Assign(place) => self.assign(&node.exprs[0], *place),
            NodeKind::Succeed => {}
            NodeKind::Fail => self.out.jump(exits.failure),
            NodeKind::Wait | NodeKind::WaitUntil => self.wait(node, exits),
            NodeKind::Composite(composite) if composite.order == Order::Random => {
                self.shuffled(node, composite.selects, exits)
            }
            NodeKind::Composite(composite) if node.supervises() => self.reactive(node, *composite, exits),
            NodeKind::Composite(composite) => self.in_turn(node, composite.selects, exits),
            NodeKind::Parallel(needed) => {
                self.parallel(node, *needed, node.children.len() - needed + 1, exits)
            }
            NodeKind::Race => self.parallel(node, 1, 1, exits),
            NodeKind::Utility => self.utility(node, exits),
            NodeKind::Random => self.random(node, exits),
            NodeKind::Choice(follows) => self.choice(node, follows, exits),
            NodeKind::Match(patterns) => self.matching(node, patterns, exits),
            NodeKind::Decorator(decorator) => self.decorator(node, *decorator, exits),
            NodeKind::Finally => self.finally(node, exits),
            NodeKind::Call(_) | NodeKind::Error => unreachable!("a plan has no {:?}", node.kind),
        }
        if self.is_traced {
            self.out.push(Op::Note(Note::Answered(id as u32, Status::Success)));
        }
        self.free = self.plan.state_words;
        self.out.origin = outer;
    }

    /// Sets where the node resumes, and what halts it: `halting`, then the nodes around it.
    fn point(&mut self, node: &PlanNode, resume: Label, halting: Vec<Op>, exits: Exits) -> PointId {
        let halt = if halting.is_empty() {
            exits.halted
        } else {
            self.out.aside(halting, Op::Jump { target: exits.halted })
        };
        self.out.code.points[node.points.first as usize] =
            Point { resume, halt, running: START, position: node.position };
        node.points.first
    }

    /// Enters a node whose children share one position. It resumes at `resume`. Gives the children's exits.
    fn supervise(&mut self, node: &PlanNode, resume: Label, exits: Exits) -> Exits {
        let point = self.point(node, resume, self.halt(node, node.state).into_iter().collect(), exits);
        self.out.push(Op::Open { position: node.position, point, inner: node.state });
        Exits { halted: self.out.aside([], Op::Return { position: node.state }), ..exits }
    }

    /// Halts whatever of `node` runs in `position`, unless nobody could tell.
    fn halt(&self, node: &PlanNode, position: Slot) -> Option<Op> {
        self.halt_matters(node).then_some(Op::Halt { position, points: node.points })
    }

    fn halt_matters(&self, node: &PlanNode) -> bool {
        node.halt_matters || self.is_traced && node.can_run
    }

    fn children(&self, node: &'a PlanNode) -> impl Iterator<Item = (NodeId, &'a PlanNode)> + use<'a> {
        let plan = self.plan;
        node.children.iter().map(|&child| (child, &plan.nodes[child]))
    }

    fn labels(&mut self, count: usize) -> Vec<Label> {
        (0..count).map(|_| self.out.label()).collect()
    }
}

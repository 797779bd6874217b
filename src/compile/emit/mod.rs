//! A plan to instructions, in the plainest way. `optimize` removes the jumps that this leaves.
//!
//! A node's code is entered at the top when the node starts, and runs off the bottom when it
//! succeeds. Its other ways out are its [`Exits`]. Resuming jumps into the middle, to a point.

mod approach;
mod choice;
mod compare;
mod composite;
mod decorator;
mod ending;
mod event;
mod expr;
mod formula;
mod guard;
mod leaf;
mod list;
mod loops;
mod missing;
mod parallel;
mod preempt;
mod reactive;
mod reading;
mod slow_cleanup;
mod stopping;

use std::collections::HashMap;

use super::assembler::{Assembler, Assembly, Label, START};
use super::{Field, Life, NodeId, Plan, PlanLocal, PlanNode, Purpose, Readings, Target, cleanups};
use crate::base::Status;
use crate::front::ir::{Id, Order, Place, Program, Table, Use, View};
use crate::runtime::{self, Note, Op, Operand, Point, PointId, Points, Slot};

pub fn emit(program: &Program, plan: &Plan, target: &Target, purpose: Purpose) -> (Assembly, Readings) {
    let mut emitter = Emitter {
        program,
        plan,
        target,
        purpose,
        out: Assembler::new(),
        locals: plan.locals.iter().map(|local| local.value).collect(),
        presences: HashMap::new(),
        tables: HashMap::new(),
        missing: START,
        held_back: None,
        stopping_tree: START,
        next_guard: guard::NextGuard::Plain,
        passing_over: None,
        is_in_formula: false,
        loops: 0,
        rivals: Vec::new(),
        clashes: cleanups::clashes(program, plan),
        listed_clashes: HashMap::new(),
        free: plan.state_words,
        words: plan.state_words,
        readings: Readings::default(),
        within: None,
    };
    emitter.out.code.points = vec![Point::default(); plan.point_count as usize];
    emitter.out.code.queues = plan.queues.iter().map(|&(_, queue)| queue).collect();
    emitter.entry();
    let mut assembly = emitter.out.finish();
    if !assembly.code.cleanups.is_empty() {
        assembly.code.branches = cleanups::branches(plan);
    }
    assembly.code.initial = vec![0; emitter.words];
    for ((_, variable), &slot) in program.variables.iter().zip(&plan.globals) {
        assembly.code.initial[usize::from(slot)] = variable.initial;
    }
    for node in &plan.nodes {
        let View::Scope { locals, values, .. } = node.view() else { continue };
        for (&local, value) in locals.iter().zip(values) {
            if let PlanLocal { is_kept: true, value: Operand::Slot(slot), .. } = plan.locals[local] {
                assembly.code.initial[usize::from(slot)] =
                    value.as_constant().expect("a `keep var` starts as a constant");
            }
        }
    }
    (assembly, emitter.readings)
}

struct Emitter<'a> {
    program: &'a Program,
    plan: &'a Plan,
    target: &'a Target,
    purpose: Purpose,
    out: Assembler,
    /// Where each of the plan's locals is. Those of a `let` are placed as they are reached.
    locals: Vec<Operand>,
    /// For each parameter of a `let` whose argument may have no value, the word that says whether it has.
    presences: HashMap<usize, Slot>,
    tables: HashMap<Id<Table>, u32>,
    /// Where the expression at hand goes if it has no value.
    missing: Label,
    /// Where the node at hand goes if it must wait for another branch to stop.
    held_back: Option<Label>,
    /// Where a tick goes on with the host's `stop`.
    stopping_tree: Label,
    next_guard: guard::NextGuard,
    /// The branch at hand of a slow node, and the top of the next.
    passing_over: Option<(NodeId, Label)>,
    is_in_formula: bool,
    /// Those around this node that can enter it again within a tick.
    loops: usize,
    /// The other branches of each `priority` and `utility` around this node, one of which may have been set aside.
    rivals: Vec<Points>,
    clashes: HashMap<Use<Place>, Vec<PointId>>,
    /// Where those that are needed stand in the code.
    listed_clashes: HashMap<Use<Place>, u32>,
    /// The next word for a passing value. None outlasts the node that needs it, or a halt.
    free: usize,
    words: usize,
    readings: Readings,
    within: Option<reading::Within>,
}

#[derive(Clone, Copy)]
struct Exits {
    failure: Label,
    running: Label,
    /// Where a halt routine goes on: through the nodes around it that must know, to a `Return`.
    halted: Label,
    /// The same if the node is still stopping. Those around it have nothing to do yet.
    stopping: Label,
    /// It is a plain cleanup, whose steps all run whatever they answer.
    carries_on: bool,
}

impl<'a> Emitter<'a> {
    fn entry(&mut self) {
        let finish = |status| Op::Finish { status };
        self.out.extend(self.age_events());
        let start = self.out.here();
        self.stopping_tree = self.go_on_stopping_tree(start);
        if !self.plan.nodes.is_empty() {
            let (failure, running) =
                (self.out.aside([], finish(Status::Failure)), self.out.aside([], finish(Status::Running)));
            let halted = self.out.aside([], Op::Return { position: runtime::ROOT });
            self.node(0, Exits { failure, running, halted, stopping: halted, carries_on: false });
        }
        self.out.push(finish(Status::Success));
        self.halt_and_stop();
        self.age_events_on_resuming();
        for probe in &self.plan.probes {
            if let Some(value) = probe.as_constant() {
                self.out.code.probes.push((None, Operand::Constant(value)));
                continue;
            }
            self.missing = self.out.aside([], finish(Status::Failure));
            self.free = self.plan.state_words;
            let (start, value) = (self.out.here(), self.value(probe));
            self.out.code.probes.push((Some(start), value));
            self.out.push(finish(Status::Running));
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
        if self.is_traced() {
            exits.failure = self.noting(Note::Answered(id as u32, Status::Failure), exits.failure);
            exits.running = self.noting(Note::Answered(id as u32, Status::Running), exits.running);
            exits.halted = self.noting(Note::Halted(id as u32), exits.halted);
            if node.is_slow {
                exits.stopping = self.noting(Note::Stopping(id as u32), exits.stopping);
            }
            self.out.push(Op::Note(Note::Entered(id as u32)));
        }
        let ended = self.note_of_ending(id);
        if let Some(ended) = ended {
            (exits.failure, exits.halted) =
                (self.noting(ended, exits.failure), self.noting(ended, exits.halted));
        }
        self.held_back = self.hold_back(id, exits);
        (self.free, self.missing) = (self.plan.state_words, exits.failure);
        match node.view() {
            View::Body(steps) if exits.carries_on => self.cleanup(steps, exits),
            View::Body(children) => self.in_turn(children, false, exits),
            View::Parameter { argument, .. } => {
                self.node(*argument.expect("a plan's parameter has its argument"), exits)
            }
            View::Action { leaf, arguments } => self.action(node, leaf, arguments, exits),
            View::Scope { tree, locals, values, body } => {
                self.set_locals(id, tree, locals, values);
                self.node(*body, exits);
            }
            View::Condition(condition) => self.branch(condition, false, exits.failure),
            View::Assign { place, value } => self.assign(value, place),
            View::Succeed => {}
            View::Fail => self.out.jump(exits.failure),
            View::WaitForever => self.wait(node, exits, |_, _| {}),
            View::WaitFor { shortest, longest } => self.wait_for(node, shortest, longest, exits),
            View::WaitUntil(condition) => self.wait(node, exits, |it, done| it.branch(condition, true, done)),
            View::Composite(composite, children) if composite.order == Order::Random => {
                self.shuffled(node, children, composite.selects, exits)
            }
            View::Composite(composite, children) if composite.order == Order::Memory => {
                self.remembering(node, children, exits)
            }
            View::Composite(composite, children) if node.supervises() => {
                self.reactive(node, children, composite.selects, exits)
            }
            View::Composite(composite, children) => self.in_turn(children, composite.selects, exits),
            View::Parallel(quorum, children) => self.parallel(node, children, quorum, exits),
            View::Utility { scores, margin, arms } => self.utility(node, scores, margin, arms, exits),
            View::Random { weights, arms } => self.random(weights, arms, exits),
            View::Choice(_) if node.description.is_branch_guard => {
                self.branch_guard(node, self.unmet(id, exits), exits)
            }
            View::Choice(choice) => self.choice(node, &choice, exits),
            View::Match(matching) => self.matching(node, &matching, exits),
            View::Invert(body) => self.invert(*body, exits),
            View::Optional(body) => self.optional(*body, exits),
            View::Rounds(rounds) => self.rounds(node, &rounds, exits),
            View::For { element, remembers, list, body } => {
                self.for_each(id, element, remembers, list, *body, exits)
            }
            View::Pipeline(children) => self.pipeline(node, children, exits),
            View::RestartWhen { condition, body } => self.restart_when(node, condition, *body, exits),
            View::On { event, names, body } => {
                self.take(id, event, names, self.unmet(id, exits));
                self.node(*body, exits);
            }
            View::Send { event, arguments } => self.send(event, arguments),
            View::Timeout { time, body } => self.timeout(node, time, *body, exits),
            View::Cooldown { time, body } => self.cooldown(node, time, *body, exits),
            View::Finally { body, cleanup, is_slow: false } => self.finally(node, *body, *cleanup, exits),
            View::Finally { body, cleanup, is_slow: true } => self.slow_finally(node, *body, *cleanup, exits),
            View::Within { limit, lines } => self.within(node, limit, lines, exits),
            View::Call { .. } | View::Error => unreachable!("a plan has no {:?}", node.kind),
        }
        if self.is_traced() {
            self.out.push(Op::Note(Note::Answered(id as u32, Status::Success)));
        }
        self.out.extend(ended.map(Op::Note));
        self.free = self.plan.state_words;
        self.out.origin = outer;
    }

    fn note_of_ending(&self, id: NodeId) -> Option<Note> {
        let fields = &self.plan.nodes[id].description.fields;
        let has_words =
            fields.iter().any(|(field, _)| field.life() != Life::Agent && !matches!(field, Field::Data(_)));
        (self.purpose == Purpose::Proving && has_words).then_some(Note::Ended(id as u32))
    }

    /// Sets where the node resumes, and what halts it: `halting`, then the nodes around it.
    fn point(&mut self, node: &PlanNode, resume: Label, halting: Option<Op>, exits: Exits) -> PointId {
        let halt = match halting {
            Some(halting) => self.out.aside([halting], Op::Jump { target: exits.halted }),
            None => exits.halted,
        };
        self.set_point(node, resume, halt)
    }

    fn set_point(&mut self, node: &PlanNode, resume: Label, halt: Label) -> PointId {
        self.out.code.points[node.points.first as usize] =
            Point { resume, halt, running: START, position: node.position };
        node.points.first
    }

    /// Enters a node whose children share one position. It resumes at `resume`. Gives the children's exits.
    fn supervise(&mut self, node: &PlanNode, resume: Label, exits: Exits) -> Exits {
        let inner = node.slot(Field::Position);
        let point = if node.is_slow {
            self.slow_point(node, resume, exits)
        } else {
            self.point(node, resume, self.halt(node, inner), exits)
        };
        self.out.push(Op::Open { position: node.position, point, inner });
        self.wait_for_nothing(node);
        self.returning_through(inner, exits)
    }

    /// The exits of a child that has this position.
    fn returning_through(&mut self, position: Slot, exits: Exits) -> Exits {
        let back = self.out.aside([], Op::Return { position });
        Exits { halted: back, stopping: back, ..exits }
    }

    /// A way to `target` that tells the observer first.
    fn noting(&mut self, note: Note, target: Label) -> Label {
        self.out.aside([Op::Note(note)], Op::Jump { target })
    }

    fn is_traced(&self) -> bool {
        self.purpose == Purpose::Observing
    }

    /// Halts whatever of `node` runs in `position`, unless nobody could tell.
    fn halt(&self, node: &PlanNode, position: Slot) -> Option<Op> {
        self.halt_matters(node).then_some(Op::Halt { position, points: node.points })
    }

    fn halt_matters(&self, node: &PlanNode) -> bool {
        node.halt_matters || self.is_traced() && node.can_run
    }

    fn labels(&mut self, count: usize) -> Vec<Label> {
        (0..count).map(|_| self.out.label()).collect()
    }
}

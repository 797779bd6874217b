//! An agent between two ticks, as a value that a search can compare and go back to.

use std::cell::Cell;
use std::rc::Rc;

use btlang::Status;

use super::Reference;
use super::instance::{Instance, Memory, What};
use super::queues::Queues;
use crate::ast::*;
use crate::world::World;
use crate::world::dictated::Odometer;

/// Its times count from the clock, so that a program without `now` has only so many.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct State {
    clock: i64,
    nodes: Vec<NodeState>,
    variables: Vec<Exact>,
    /// Each with its values and its age.
    events: Vec<(&'static str, Vec<Exact>, i64)>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct NodeState {
    /// Whether it is running, stopping and held back.
    flags: [bool; 3],
    settled: Option<Status>,
    memory: Option<Box<Memory>>,
    /// What is left of its cooldown.
    cooling: Option<i64>,
    place: usize,
}

pub struct Rewindable<'a> {
    pub agent: Reference<'a>,
    nodes: Vec<Rc<Instance<'a>>>,
    variables: Vec<Rc<Cell<Value>>>,
    reads_clock: bool,
}

impl<'a> Rewindable<'a> {
    pub fn new(program: &'a Program, odometer: &Odometer, reads_clock: bool) -> Rewindable<'a> {
        let mut agent = Reference::new(program, &[], 0);
        agent.dice.1 = Some(odometer.clone());
        let (mut nodes, mut variables) = (vec![agent.root.clone()], Vec::new());
        nodes.extend(agent.root.all().into_iter().flat_map(|node| node.children.clone()));
        for variable in nodes.iter().flat_map(|node| node.scope.variables()) {
            if !variables.iter().any(|known| Rc::ptr_eq(known, variable)) {
                variables.push(variable.clone());
            }
        }
        Rewindable { agent, nodes, variables, reads_clock }
    }

    pub fn is_true(&mut self, world: &mut World, condition: &'a Expr) -> bool {
        let globals = self.agent.globals.clone();
        self.agent.turn(world, false).is_true(condition, &globals)
    }

    pub fn state(&self) -> State {
        let Reference { clock, program, ref queues, .. } = self.agent;
        let node = |node: &Rc<Instance>| NodeState {
            flags: [node.is_running.get(), node.is_stopping.get(), node.is_held_back.get()],
            settled: node.settled.get(),
            memory: (node.is_running.get() && !node.is_held_back.get()).then(|| memory(node, clock).into()),
            cooling: node
                .cooling
                .get()
                .map(|(since, length)| since + length - clock)
                .filter(|&left| left > 0),
            place: node.place.get(),
        };
        let events = program.events.iter().flat_map(|&Queue { name, .. }| {
            let waiting = queues.waiting(name, clock);
            waiting.map(move |(values, age)| (name, values.iter().copied().map(Exact).collect(), age))
        });
        State {
            clock: if self.reads_clock { clock } else { 0 },
            nodes: self.nodes.iter().map(node).collect(),
            variables: self.variables.iter().map(|variable| Exact(variable.get())).collect(),
            events: events.collect(),
        }
    }

    pub fn go_back_to(&mut self, state: &State) {
        self.agent.clock = state.clock;
        for (node, saved) in self.nodes.iter().zip(&state.nodes) {
            node.is_running.set(saved.flags[0]);
            node.is_stopping.set(saved.flags[1]);
            node.is_held_back.set(saved.flags[2]);
            node.settled.set(saved.settled);
            node.memory.replace(saved.memory.as_deref().cloned().unwrap_or_default());
            node.memory.borrow_mut().entered_at += state.clock;
            node.cooling.set(saved.cooling.map(|left| (state.clock, left)));
            node.place.set(saved.place);
        }
        self.variables.iter().zip(&state.variables).for_each(|(variable, value)| variable.set(value.0));
        self.agent.queues = Queues::new(&self.agent.program.events, &[]);
        for (event, values, age) in &state.events {
            self.agent.queues.send(event, values.iter().map(|it| it.0).collect(), Some(state.clock - age));
        }
    }
}

/// With no more of the time since its entry than can still matter.
fn memory(node: &Instance, clock: i64) -> Memory {
    let mut memory = node.memory.borrow().clone();
    let elapsed = clock - memory.entered_at;
    memory.entered_at = -match (&node.what, memory.amount) {
        (
            What::Node(Kind::Wait(..) | Kind::Decorator(Decorator::Timeout, ..)) | What::SlowCleanup(_),
            Some(limit),
        ) => elapsed.min(limit),
        (What::Node(Kind::Decorator(Decorator::Every, ..)), Some(period)) => {
            let phase = if period > 0 { elapsed % period } else { 0 };
            memory.due = (memory.due - (elapsed - phase)).max(0);
            phase
        }
        _ => 0,
    };
    memory
}

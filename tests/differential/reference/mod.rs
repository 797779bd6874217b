//! The language as the manual tells it: a tree of objects, walked on every tick.

mod arithmetic;
mod composite;
mod dice;
mod expr;
mod halt;
mod instance;
mod leaf;
mod list;
mod loops;
mod narrow;
mod queues;
mod reading;
mod record;
#[cfg(feature = "cli")]
pub mod state;
mod tick;

use std::cell::Cell;
use std::collections::HashSet;
use std::rc::Rc;
use std::time::Duration;

use btlang::{Sent, Status};

use crate::ast::{Program, Type, Value};
use crate::script::Player;
use crate::world::World;
use dice::Dice;
use instance::{Binding, Instance, Scope, What};
use queues::Queues;
pub use record::Record;

pub struct Reference<'a> {
    pub record: Record,
    program: &'a Program,
    ignored: &'a [&'static str],
    seed: u64,
    clock: i64,
    dice: Dice,
    queues: Queues<'a>,
    globals: Scope<'a>,
    root: Rc<Instance<'a>>,
    /// The `do` nodes that can run, so that a halt can set their cleanups off.
    pending_cleanups: HashSet<*const Instance<'a>>,
    f32_variables: HashSet<reading::Address>,
    /// Stands among those for the only `float` that an event has.
    loudness: Rc<Cell<Value>>,
}

/// One tick, stop or halt.
struct Turn<'a, 'b> {
    agent: &'b mut Reference<'a>,
    world: &'b mut World,
    /// It is the host's halt, which has no time step and waits for nothing.
    is_hurried: bool,
    is_in_cleanup: bool,
    /// The one among the `displaced` that has been halted, and is still stopping.
    stopping_rival: Option<Rc<Instance<'a>>>,
    /// The running children of the priorities whose earlier children are being tried.
    displaced: Vec<Rc<Instance<'a>>>,
    /// The form of the node whose child is being ticked.
    parent: &'static str,
}

impl<'a> Reference<'a> {
    /// The library says which events are `ignored`, since it may see that a node never runs.
    pub fn new(program: &'a Program, ignored: &'a [&'static str], seed: u64) -> Reference<'a> {
        let constants = program.constants.iter().fold(Scope::default(), |scope, constant| {
            scope.with_one(&constant.name, Binding::Live(&constant.value, scope.clone()))
        });
        let globals = constants.with_variables(program.variables.iter());
        let root = Instance::entry(program, &globals);
        let mut agent = Reference {
            record: Record::default(),
            program,
            ignored,
            seed,
            clock: 0,
            dice: Dice::new(seed),
            queues: Queues::new(&program.events, ignored),
            globals: globals.clone(),
            root: root.clone(),
            pending_cleanups: HashSet::new(),
            f32_variables: HashSet::new(),
            loudness: Rc::new(Cell::new(Type::Float.default_value())),
        };
        let mut lasting: Vec<_> = program.variables.iter().map(|variable| (variable, &globals)).collect();
        for node in root.all() {
            if let What::Call(tree, _) = node.what {
                let kept = tree.locals.iter().filter(|local| local.is_kept);
                lasting.extend(kept.map(|local| (local, &node.children[0].scope)));
            }
        }
        let mut world = World::new(0);
        for (variable, scope) in lasting {
            let value = agent.turn(&mut world, true).value(&variable.value, scope);
            scope.variable(&variable.name).set(value.expect("a constant has a value"));
        }
        agent.note_what_can_run(&root, false);
        while agent.spread_f32s(&root) {}
        agent
    }

    fn turn<'b>(&'b mut self, world: &'b mut World, is_hurried: bool) -> Turn<'a, 'b> {
        Turn {
            agent: self,
            world,
            is_hurried,
            is_in_cleanup: false,
            stopping_rival: None,
            displaced: Vec::new(),
            parent: "",
        }
    }

    fn after<'b>(&'b mut self, step: Duration, world: &'b mut World) -> (Rc<Instance<'a>>, Turn<'a, 'b>) {
        self.clock += step.as_nanos() as i64;
        self.queues.begin_tick(self.clock);
        (self.root.clone(), self.turn(world, false))
    }
}

impl Player for Reference<'_> {
    fn tick(&mut self, world: &mut World, step: Duration) -> Status {
        let (root, mut turn) = self.after(step, world);
        turn.go_on_stopping(&root);
        if root.is_stopping.get() { Status::Running } else { turn.tick(&root) }
    }

    fn stop(&mut self, world: &mut World, step: Duration) -> Status {
        let (root, mut turn) = self.after(step, world);
        turn.go_on_stopping(&root);
        turn.halt(&root);
        if root.is_stopping.get() { Status::Running } else { Status::Success }
    }

    fn halt(&mut self, world: &mut World) {
        let root = self.root.clone();
        self.turn(world, true).halt(&root);
    }

    fn reset(&mut self, world: &mut World) {
        self.halt(world);
        *self = Reference {
            record: std::mem::take(&mut self.record),
            ..Reference::new(self.program, self.ignored, self.seed)
        };
    }

    fn send(&mut self, _: &World, event: &'static str, values: &[Value]) -> Sent {
        self.queues.send(event, values.to_vec(), None)
    }
}

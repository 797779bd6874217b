//! The language as the manual tells it: a tree of objects, walked on every tick.

mod dice;
mod expr;
mod instance;
mod reading;
mod tick;

use std::collections::HashSet;
use std::rc::Rc;
use std::time::Duration;

use btlang::Status;

use crate::ast::Program;
use crate::script::Player;
use crate::world::World;
use dice::Dice;
use instance::{Instance, Scope};

pub struct Reference<'a> {
    /// The id of every node that has ever been ticked.
    pub ticked: HashSet<usize>,
    program: &'a Program,
    seed: u64,
    clock: i64,
    dice: Dice,
    globals: Scope<'a>,
    root: Rc<Instance<'a>>,
    f32_variables: HashSet<reading::Address>,
}

/// One tick or halt.
struct Turn<'a, 'b> {
    agent: &'b mut Reference<'a>,
    world: &'b mut World,
    /// The running children of the priorities whose earlier children are being tried.
    displaced: Vec<Rc<Instance<'a>>>,
}

impl<'a> Reference<'a> {
    pub fn new(program: &'a Program, seed: u64) -> Reference<'a> {
        let declared = || program.constants.iter().chain(&program.variables);
        let globals = Scope::default().with_variables(declared());
        let root = Instance::entry(program, &globals);
        let (ticked, dice) = (HashSet::new(), Dice::new(seed));
        let f32_variables = HashSet::new();
        let mut agent = Reference {
            ticked,
            program,
            seed,
            clock: 0,
            dice,
            globals: globals.clone(),
            root: root.clone(),
            f32_variables,
        };
        for variable in declared() {
            let value = agent.turn(&mut World::new(0)).value(&variable.value, &globals);
            globals.variable(&variable.name).set(value.expect("a constant has a value"));
        }
        while agent.spread_f32s(&root) {}
        agent
    }

    fn turn<'b>(&'b mut self, world: &'b mut World) -> Turn<'a, 'b> {
        Turn { agent: self, world, displaced: Vec::new() }
    }
}

impl Player for Reference<'_> {
    fn tick(&mut self, world: &mut World, step: Duration) -> Status {
        self.clock += step.as_nanos() as i64;
        let root = self.root.clone();
        self.turn(world).tick(&root)
    }

    fn halt(&mut self, world: &mut World) {
        let root = self.root.clone();
        self.turn(world).halt(&root);
    }

    fn reset(&mut self, world: &mut World) {
        self.halt(world);
        *self =
            Reference { ticked: std::mem::take(&mut self.ticked), ..Reference::new(self.program, self.seed) };
    }
}

//! What the leaves do. The library's host and the reference interpreter each drive one of these.

use btlang::Status;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use crate::ast::{MOODS, Mood, Place, Role, Type, Value};

pub struct Action {
    pub name: &'static str,
    pub parameters: &'static [(&'static str, Role)],
    pub hears_halts: bool,
}

const fn action(name: &'static str, parameters: &'static [(&'static str, Role)]) -> Action {
    Action { name, parameters, hears_halts: true }
}

pub const WALK: Action = action("walk", &[]);
pub const IDLE: Action = Action { hears_halts: false, ..action("idle", &[]) };
/// Changes inputs, when it is called and when it is halted.
pub const STIR: Action = action("stir", &[]);
/// Refuses `none`.
pub const GO: Action =
    action("go", &[("place", Role::Value(Type::Place)), ("speed", Role::Value(Type::Float))]);
pub const FIND: Action = action("find", &[("spot", Role::Out(Type::Place)), ("tries", Role::Out(Type::Int))]);
pub const NOTE: Action = Action {
    hears_halts: false,
    ..action(
        "note",
        &[("flag", Role::Value(Type::Bool)), ("n", Role::Value(Type::Int)), ("x", Role::Value(Type::Float))],
    )
};
pub const SAY: Action = action(
    "say",
    &[
        ("text", Role::Value(Type::Text)),
        ("tone", Role::Value(Type::Mood)),
        ("to", Role::Value(Type::Place)),
        ("length", Role::Value(Type::Duration)),
    ],
);
/// Takes a `u8`.
pub const PAY: Action = action("pay", &[("coins", Role::Value(Type::Int))]);
pub const ACTIONS: [&Action; 8] = [&WALK, &IDLE, &STIR, &GO, &FIND, &NOTE, &SAY, &PAY];

/// Each with its parameters and its result. `near`, `exit` and `gap` refuse `none`, and `badge` has no value at times.
/// `left`, `right` and `gap` are `f32`.
pub const INPUTS: [(&str, &[Type], Type); 14] = [
    ("gap", &[Type::Place], Type::Float),
    ("badge", &[], Type::Int),
    ("hungry", &[], Type::Bool),
    ("tired", &[], Type::Bool),
    ("near", &[Type::Place, Type::Float], Type::Bool),
    ("count", &[], Type::Int),
    ("heat", &[], Type::Float),
    ("left", &[], Type::Float),
    ("right", &[], Type::Float),
    ("delay", &[], Type::Duration),
    ("mood", &[], Type::Mood),
    ("target", &[], Type::Place),
    ("exit", &[Type::Place], Type::Place),
    ("beyond", &[Type::Place, Type::Int], Type::Place),
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Start,
    Resume,
    Halt,
}

#[derive(Clone, Copy)]
pub struct Event {
    pub action: &'static Action,
    pub phase: Phase,
    /// Numbers the starts. An action keeps it as its own data.
    pub ticket: u32,
    pub arguments: [Option<Value>; 4],
    pub answer: Option<Status>,
}

impl std::fmt::Display for Event {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let arguments: Vec<_> = self.arguments.iter().flatten().collect();
        write!(f, "{:?} {} #{} {arguments:?} {:?}", self.phase, self.action.name, self.ticket, self.answer)
    }
}

#[derive(Clone)]
pub struct World {
    pub events: Vec<Event>,
    pub sensors: [f32; 2],
    /// What has been claimed and not released.
    pub claims: Vec<i64>,
    flags: [bool; 2],
    count: i64,
    heat: f64,
    delay: i64,
    mood: Mood,
    target: Option<Place>,
    tickets: u32,
    /// How often actions answer running.
    patience: usize,
    dice: Pcg32,
}

impl World {
    pub fn new(seed: u64) -> World {
        let mut world = World {
            events: Vec::new(),
            sensors: [0.0; 2],
            claims: Vec::new(),
            flags: [false; 2],
            count: 0,
            heat: 0.0,
            delay: 0,
            mood: Mood::Calm,
            target: None,
            tickets: 0,
            patience: 1 + (seed % 4) as usize * 2,
            dice: Pcg32::seed_from_u64(seed),
        };
        world.stir(20);
        world
    }

    /// Changes so many inputs.
    pub fn stir(&mut self, changes: usize) {
        for _ in 0..changes {
            let side = self.roll(2);
            match self.roll(9) {
                0 => self.count = self.pick(&[0, 1, 2, 3, -1, -7, i64::MAX, i64::MIN]),
                1 => self.heat = self.pick(&[0.0, -0.0, 0.5, 1.0, 2.5, 3.0, -1.5, f64::NAN, f64::INFINITY]),
                2 => {
                    self.sensors[side] =
                        self.pick(&[0.0, 0.1, 0.1, 0.75, 1.0, 1.25, 2.0, 3.25, -1.0, f32::NAN])
                }
                3 => self.delay = self.pick(&[0, 1, 100_000_000, 250_000_000, i64::MAX]),
                4 => self.mood = self.pick(&MOODS),
                5 => self.target = self.place(),
                _ => self.flags[side] ^= true,
            }
        }
    }

    pub fn read(&self, input: &str, arguments: &[Value]) -> Value {
        match (input, arguments) {
            ("hungry", []) => Value::Bool(self.flags[0]),
            ("tired", []) => Value::Bool(self.flags[1]),
            ("near", &[Value::Place(Some(place)), Value::Float(reach)]) => {
                Value::Bool(place.0[1] as f64 <= reach)
            }
            ("gap", &[Value::Place(Some(place))]) => Value::Float((place.0[1] as f32 / 10.0).into()),
            ("count", []) => Value::Int(self.count),
            ("heat", []) => Value::Float(self.heat),
            ("left", []) => Value::Float(self.sensors[0].into()),
            ("right", []) => Value::Float(self.sensors[1].into()),
            ("delay", []) => Value::Duration(self.delay),
            ("mood", []) => Value::Mood(self.mood),
            ("target", []) => Value::Place(self.target),
            ("exit", &[Value::Place(Some(Place([x, y])))]) => Value::Place(Some(Place([y, x]))),
            ("beyond", &[Value::Place(from), Value::Int(by)]) => {
                Value::Place((by != 1).then_some(Place([from.map_or(0, |from| from.0[1]), by])))
            }
            _ => panic!("`{input}` was read with {arguments:?}"),
        }
    }

    /// Too large for an `int` when the count is negative.
    pub fn badge(&self) -> u64 {
        self.count as u64
    }

    pub fn claim(&mut self, seat: i64) {
        allocation_counter::opt_out(|| self.claims.push(seat));
    }

    pub fn release(&mut self, seat: i64) {
        let place = self.claims.iter().position(|&claimed| claimed == seat);
        self.claims.remove(
            place.unwrap_or_else(|| panic!("{seat} is released, but only {:?} are claimed", self.claims)),
        );
    }

    /// `ticket` is the action's own data. `out` arguments are written in place.
    pub fn act(
        &mut self,
        action: &'static Action,
        phase: Phase,
        ticket: &mut u32,
        values: &mut [Value],
    ) -> Status {
        if phase == Phase::Start {
            assert_eq!(*ticket, 0, "an action's data starts as zeros");
            self.tickets += 1;
            *ticket = self.tickets;
        }
        let answer = match self.roll(3 + self.patience) {
            0 | 1 => Status::Success,
            2 => Status::Failure,
            _ => Status::Running,
        };
        let arguments = std::array::from_fn(|index| values.get(index).copied());
        self.record(Event { action, phase, ticket: *ticket, arguments, answer: Some(answer) });
        if let [Value::Place(spot), Value::Int(tries)] = values {
            *spot = if self.roll(3) == 0 { *spot } else { self.place() };
            *tries = tries.saturating_add(self.roll(2) as i64);
        }
        answer
    }

    pub fn halt(&mut self, action: &'static Action, ticket: u32) {
        self.record(Event { action, phase: Phase::Halt, ticket, arguments: [None; 4], answer: None });
    }

    fn record(&mut self, event: Event) {
        assert!(self.events.len() < 100_000, "a tick never ends");
        self.stir(if event.action.name == STIR.name { 4 } else { 0 });
        // The log's own growth is not the tick's.
        allocation_counter::opt_out(|| self.events.push(event));
    }

    fn place(&mut self) -> Option<Place> {
        self.pick(&[None, Some([0, 0]), Some([0, 1]), Some([1, 0]), Some([-1, 2])]).map(Place)
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.roll(items.len())]
    }

    fn roll(&mut self, sides: usize) -> usize {
        self.dice.next_u32() as usize % sides
    }
}

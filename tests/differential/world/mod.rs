//! What the leaves do. The library's host and the reference interpreter each drive one of these.

#[cfg_attr(not(feature = "cli"), allow(dead_code))]
pub mod dictated;
mod inputs;
mod leaves;

use btlang::Status;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use crate::ast::{HOST_TEXTS, MOODS, Mood, Place, Role, Value};
use crate::objects::Census;
pub use leaves::*;

const PLACES: [Option<[i64; 2]>; 5] = [None, Some([0, 0]), Some([0, 1]), Some([1, 0]), Some([-1, 2])];
const SENSED: [f32; 11] = [0.0, 0.1, 0.1, 0.75, 1.0, 1.25, 2.0, 3.25, -1.0, f32::NAN, f32::NEG_INFINITY];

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
    pub census: Census,
    /// If there is one, it says what the leaves do.
    pub dictated: Option<dictated::Dictated>,
    flags: [bool; 2],
    count: i64,
    heat: f64,
    delay: i64,
    mood: Mood,
    target: Option<Place>,
    sign: &'static str,
    trail: Option<u32>,
    /// Every list depends on these two.
    first: usize,
    length: usize,
    /// How many objects have been numbered.
    routes: u32,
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
            census: Census::of_this_thread(),
            dictated: None,
            flags: [false; 2],
            count: 0,
            heat: 0.0,
            delay: 0,
            mood: Mood::Calm,
            target: None,
            sign: "",
            trail: None,
            first: 0,
            length: 3,
            routes: 0,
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
            match self.roll(14) {
                0 => self.count = self.pick(&[0, 1, 2, 3, -1, -7, i64::MAX, i64::MIN]),
                1 => self.heat = self.pick(&[0.0, -0.0, 0.5, 1.0, 2.5, 3.0, -1.5, f64::NAN, f64::INFINITY]),
                2 => self.sensors[side] = self.pick(&SENSED),
                3 => self.delay = self.pick(&[0, 1, 100_000_000, 250_000_000, i64::MAX]),
                4 => self.mood = self.pick(&MOODS),
                5 => self.target = self.place(),
                6 => self.sign = self.pick(&HOST_TEXTS),
                7 => self.trail = self.route(),
                8 => self.first = self.roll(11),
                9 => self.length = self.roll(5),
                _ => self.flags[side] ^= true,
            }
        }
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
        if let Some(dictated) = &mut self.dictated {
            return dictated.act(action, phase, values);
        }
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
        for (value, (_, role)) in values.iter_mut().zip(action.parameters) {
            if matches!(role, Role::Out(_)) {
                self.overwrite(value);
            }
        }
        answer
    }

    /// The hook writes the `out` arguments too.
    pub fn halt(&mut self, action: &'static Action, ticket: u32, outs: &mut [Value]) {
        if let Some(dictated) = &mut self.dictated {
            return dictated.halt(action);
        }
        let arguments = std::array::from_fn(|index| outs.get(index).copied());
        self.record(Event { action, phase: Phase::Halt, ticket, arguments, answer: None });
        outs.iter_mut().for_each(|value| self.overwrite(value));
    }

    /// For an event that the host sends.
    pub fn event_values(&mut self, event: &str) -> Vec<Value> {
        match event {
            "heard" => vec![Value::Place(self.place()), Value::Float(self.pick(&SENSED).into())],
            "told" => {
                vec![Value::Text(self.pick(&HOST_TEXTS)), Value::Route(self.route()), Value::Int(self.count)]
            }
            _ => Vec::new(),
        }
    }

    fn overwrite(&mut self, value: &mut Value) {
        *value = match (*value, self.roll(3)) {
            (same, 0) => same,
            (Value::Int(number), _) => Value::Int(number.saturating_add(1)),
            (Value::Place(_), _) => Value::Place(self.place()),
            (Value::Text(_), _) => Value::Text(self.pick(&HOST_TEXTS)),
            (Value::Route(_), _) => Value::Route(self.route()),
            (other, _) => panic!("no action writes {other:?}"),
        };
    }

    fn record(&mut self, event: Event) {
        assert!(self.events.len() < 100_000, "a tick never ends");
        self.stir(if event.action.name == STIR.name { 4 } else { 0 });
        // The log's own growth is not the tick's.
        allocation_counter::opt_out(|| self.events.push(event));
    }

    fn place(&mut self) -> Option<Place> {
        self.pick(&PLACES).map(Place)
    }

    /// Mostly a new one.
    fn route(&mut self) -> Option<u32> {
        self.routes += 1;
        self.pick(&[None, self.trail, Some(self.routes), Some(self.routes), Some(self.routes)])
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.roll(items.len())]
    }

    fn roll(&mut self, sides: usize) -> usize {
        self.dice.next_u32() as usize % sides
    }
}

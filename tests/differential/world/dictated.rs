//! A world that leaves nothing to chance: an odometer takes it through all that can happen in a tick.

use std::cell::RefCell;
use std::sync::{Arc, Mutex};

use btlang::Status;

use super::leaves::action;
use super::{Action, Phase};
use crate::ast::{Exact, MOODS, Place, Role, Type, Value};

/// They accept every argument, and hear halts.
pub static ACTIONS: [Action; 13] = [
    action("jump", &[]),
    action("rest", &[]),
    action("wave", &[]),
    action("dig", &[]),
    action("sing", &[]),
    action("show", &[("flag", Role::Value(Type::Bool))]),
    action("peek", &[("found", Role::Out(Type::Bool))]),
    action("ponder", &[("found", Role::Out(Type::Mood))]),
    action("reckon", &[("found", Role::Out(Type::Int))]),
    action("gauge", &[("found", Role::Out(Type::Float))]),
    action("measure", &[("found", Role::Out(Type::Duration))]),
    action("spy", &[("found", Role::Out(Type::Place))]),
    action("listen", &[("found", Role::Out(Type::Text))]),
];

/// Each with its parameter and its result. They always have a value, and none is an `f32`.
pub const INPUTS: [(&str, Option<Type>, Type); 16] = [
    ("hungry", None, Type::Bool),
    ("tired", None, Type::Bool),
    ("likes", Some(Type::Mood), Type::Bool),
    ("mood", None, Type::Mood),
    ("tally", None, Type::Int),
    ("stock", None, Type::Int),
    ("heat", None, Type::Float),
    ("chill", None, Type::Float),
    ("delay", None, Type::Duration),
    ("target", None, Type::Place),
    ("home", None, Type::Place),
    ("sign", None, Type::Text),
    ("votes", None, Type::List(&Type::Bool)),
    ("prices", None, Type::List(&Type::Int)),
    ("depths", None, Type::List(&Type::Float)),
    ("posts", None, Type::List(&Type::Place)),
];

pub const QUESTIONS: [&str; 5] = ["running", "started", "succeeded", "failed", "halted"];

/// Counts through every sequence of choices, though how many sides one has depends on those before it.
#[derive(Clone, Default)]
pub struct Odometer(Arc<Mutex<Wheels>>);

#[derive(Default)]
struct Wheels {
    /// The side that each shows, and how many it has.
    all: Vec<(usize, usize)>,
    used: usize,
}

impl Odometer {
    pub fn choose(&self, sides: usize) -> usize {
        let wheels = &mut *self.0.lock().unwrap();
        if wheels.used == wheels.all.len() {
            wheels.all.push((0, sides));
        }
        let (side, sides_before) = wheels.all[wheels.used];
        assert_eq!(sides, sides_before, "the same choices led elsewhere");
        wheels.used += 1;
        side
    }

    pub fn pick<T: Copy>(&self, items: &[T]) -> T {
        items[self.choose(items.len())]
    }

    /// Goes on to the next sequence. After the last it answers false, and is at the first again.
    pub fn advance(&self) -> bool {
        let wheels = &mut *self.0.lock().unwrap();
        wheels.used = 0;
        while let Some((side, sides)) = wheels.all.pop() {
            if side + 1 < sides {
                wheels.all.push((side + 1, sides));
                return true;
            }
        }
        false
    }

    /// Each of the [`constants`], and a value in each gap between and around them.
    pub fn value(&self, ty: Type) -> Value {
        match ty {
            Type::Bool | Type::Mood => self.pick(&constants(ty)),
            Type::Int => Value::Int(self.pick(&[-1, 0, 1, 2, 3])),
            Type::Float => Value::Float(self.pick(&[0.0, 1.0, 2.0, 3.0, 3.5, f64::NAN])),
            Type::Duration => Value::Duration(self.pick(&[0, 100, 150, 200, 300]) * 1_000_000),
            Type::Place => Value::Place(self.pick(&[None, Some([0, 1]), Some([0, 2])]).map(Place)),
            Type::Text => Value::Text(self.pick(&["", "go", "north"])),
            _ => panic!("{ty:?} has no samples"),
        }
    }
}

/// If a program only compares with these, then the odometer's values stand for all.
pub fn constants(ty: Type) -> Vec<Value> {
    match ty {
        Type::Bool => [true, false].map(Value::Bool).into(),
        Type::Mood => MOODS.map(Value::Mood).into(),
        Type::Int => [0, 1, 2].map(Value::Int).into(),
        Type::Float => [1.0, 3.0].map(Value::Float).into(),
        Type::Duration => [100_000_000, 200_000_000].map(Value::Duration).into(),
        Type::Text => ["", "go"].map(Value::Text).into(),
        _ => vec![ty.default_value()],
    }
}

/// For one tick.
#[derive(Clone)]
pub struct Dictated {
    odometer: Odometer,
    /// An input is chosen when it is first read, and then holds still.
    readings: RefCell<Vec<(Reading, Vec<Value>)>>,
    /// The questions that are true, each with its action.
    happened: Vec<(&'static str, &'static str)>,
}

/// An input, and its argument.
type Reading = (&'static str, Option<Exact>);

impl Dictated {
    pub fn new(odometer: &Odometer) -> Dictated {
        Dictated { odometer: odometer.clone(), readings: RefCell::default(), happened: Vec::new() }
    }

    /// One value, or a list's elements.
    pub fn read(&self, input: &str, arguments: &[Value]) -> Vec<Value> {
        let &(input, _, ty) = INPUTS.iter().find(|it| it.0 == input).expect("an input");
        let (reading, mut readings) =
            ((input, arguments.first().copied().map(Exact)), self.readings.borrow_mut());
        if let Some((_, values)) = readings.iter().find(|(own, _)| *own == reading) {
            return values.clone();
        }
        let values = match ty {
            Type::List(&ty) => (0..self.odometer.choose(3)).map(|_| self.odometer.value(ty)).collect(),
            _ => vec![self.odometer.value(ty)],
        };
        readings.push((reading, values.clone()));
        values
    }

    pub fn act(&mut self, action: &Action, phase: Phase, values: &mut [Value]) -> Status {
        let answer = self.odometer.pick(&[Status::Success, Status::Failure, Status::Running]);
        self.happened.extend((phase == Phase::Start).then_some(("started", action.name)));
        self.happened.extend((answer == Status::Success).then_some(("succeeded", action.name)));
        self.happened.extend((answer == Status::Failure).then_some(("failed", action.name)));
        for (value, (_, role)) in values.iter_mut().zip(action.parameters) {
            if let Role::Out(ty) = *role {
                *value = self.odometer.value(ty);
            }
        }
        answer
    }

    pub fn halt(&mut self, action: &Action) {
        self.happened.push(("halted", action.name));
    }

    pub fn has_happened(&self, question: &str, action: &str) -> bool {
        self.happened.contains(&(question, action))
    }
}

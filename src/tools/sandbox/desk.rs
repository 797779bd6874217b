//! What stands in for the game: its leaves do as the controls say, and note what they were asked.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::lexicon::Lexicon;
use super::settings::{Field, Settings};
use super::value;
use crate::base::Status;
use crate::base::words::as_call;
use crate::front::ir::{Id, Leaf, Phase, Role};
use crate::host::Host;
use crate::host::leaves::{ActionData, Layout, LeafCall};
use crate::tools::declared::{self, StandIn, Types};

#[derive(Clone, Default)]
pub struct Desk {
    pub settings: Arc<Settings>,
    /// The agent's clock.
    pub now: i64,
    /// By the number that each keeps as its data, which a reload carries over. The oldest is first.
    pub running: BTreeMap<u64, Running>,
    started: u64,
    /// Those of the latest tick.
    pub calls: Vec<Call>,
    /// The inputs that it read with arguments, as `near(Place(1))`.
    pub questions: RefCell<Questions>,
    /// Those, and some of earlier ticks, so that their controls do not come and go.
    pub recent_questions: Questions,
}

pub type Questions = BTreeMap<String, Id<Leaf>>;

/// Of one input. With more, only those of the latest tick stay.
const RECENT_QUESTIONS: usize = 8;

impl Desk {
    pub fn remember_questions(&mut self) {
        let (latest, mut counts) = (self.questions.get_mut(), HashMap::<_, usize>::new());
        self.recent_questions.extend(latest.clone());
        for &input in self.recent_questions.values() {
            *counts.entry(input).or_default() += 1;
        }
        self.recent_questions
            .retain(|call, input| counts[input] <= RECENT_QUESTIONS || latest.contains_key(call));
    }
}

#[derive(Clone)]
pub struct Running {
    pub action: String,
    /// With its arguments.
    pub text: String,
    pub start: i64,
    /// What it has been told to answer.
    pub answer: Option<Status>,
}

#[derive(Clone)]
pub struct Call {
    pub action: Id<Leaf>,
    pub phase: Phase,
    /// With its arguments, but for a halt.
    pub text: String,
    pub answer: Status,
    pub is_by_hand: bool,
}

pub fn host(program: &Arc<Lexicon>) -> Host<Desk> {
    let data = ActionData::Bytes(Layout::of::<u64>(&[]));
    let (mut host, types) = (declared::host(program, &data, Clerk(program.clone())), Types::new(program));
    for (_, event) in program.events.iter() {
        host.untyped_event(types.leaf(&event.name.text, &event.parameters));
    }
    host
}

struct Clerk(Arc<Lexicon>);

impl Clerk {
    /// Those that a test lists. Nothing for one that has no literal.
    fn arguments(&self, leaf: &Leaf, call: &LeafCall) -> Vec<Option<String>> {
        let visible = leaf.parameters.iter().enumerate().filter(|(_, it)| it.role != Role::Out);
        visible.map(|(index, it)| value::literal(&self.0, it.ty, &call.argument(index))).collect()
    }
}

/// `walk(3, _)`
fn spell(leaf: &Leaf, arguments: &[Option<String>]) -> String {
    as_call(&leaf.name.text, &Vec::from_iter(arguments.iter().map(|it| it.as_deref().unwrap_or("_"))))
}

impl StandIn<Desk> for Clerk {
    fn read(&self, desk: &Desk, input: Id<Leaf>, call: &mut LeafCall) {
        let leaf = &self.0.leaves[input];
        let (ty, arguments) = (leaf.result.unwrap_or_default(), self.arguments(leaf, call));
        let mut field = Field::input(&leaf.name, ty);
        if !arguments.is_empty() && arguments.iter().all(Option::is_some) {
            field = Field::question(&leaf.name, spell(leaf, &arguments), ty);
            desk.questions.borrow_mut().insert(field.key.clone(), input);
        }
        let mut values = desk.settings.plain(&self.0, &field);
        let given = if ty.is_list() {
            call.give_list(values.len(), |index| values.swap_remove(index))
        } else {
            call.give(values.swap_remove(0))
        };
        given.expect("a control has its input's type");
    }

    fn act(&self, desk: &mut Desk, action: Id<Leaf>, call: &mut LeafCall) -> Status {
        let leaf = &self.0.leaves[action];
        let (text, now) = (spell(leaf, &self.arguments(leaf, call)), desk.now);
        if call.is_starting() {
            desk.started += 1;
            call.data()[0] = desk.started;
        }
        let number = call.data()[0];
        let (start, by_hand) = desk.running.remove(&number).map_or((now, None), |it| (it.start, it.answer));
        let rule = desk.settings.rules.get(&leaf.name.text).filter(|rule| now - start >= rule.after);
        let answer = by_hand.or(rule.map(|rule| rule.ending)).unwrap_or(Status::Running);
        if answer == Status::Running {
            let running = Running { action: leaf.name.text.clone(), text: text.clone(), start, answer: None };
            desk.running.insert(number, running);
        } else if answer == Status::Success {
            for (place, field) in Field::outputs(leaf) {
                let value = desk.settings.plain(&self.0, &field).swap_remove(0);
                call.set(place, value).expect("a control has its parameter's type");
            }
        }
        let phase = if call.is_starting() { Phase::Start } else { Phase::Resume };
        desk.calls.push(Call { action, phase, text, answer, is_by_hand: by_hand.is_some() });
        answer
    }

    fn halt(&self, desk: &mut Desk, action: Id<Leaf>, call: &mut LeafCall) {
        desk.running.remove(&call.data()[0]);
        let text = self.0.leaves[action].name.text.clone();
        desk.calls.push(Call {
            action,
            phase: Phase::Halt,
            text,
            answer: Status::Failure,
            is_by_hand: false,
        });
    }
}

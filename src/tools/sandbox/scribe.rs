//! Writes what was done as a `test` block.
//!
//! A test has one program, so all is done again with the latest, and the block says what happens then.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::rc::Rc;

use super::desk::Call;
use super::lexicon::Lexicon;
use super::scene::{Deed, Scene, Turn};
use super::settings::{Field, Settings};
use super::version::Version;
use super::{Past, value};
use crate::base::Status;
use crate::front::ir::{Leaf, Phase, show_duration, show_string};
use crate::tools::declared::Types;

pub struct Written {
    pub text: String,
    /// The first tick that went otherwise before an edit.
    pub differs_at: Option<usize>,
    /// The name of a leaf or an event that it needs, and that means something else where the test stands.
    pub hidden: Option<String>,
}

pub fn write(name: &str, version: &Rc<Version>, seed: u64, past: &[Past]) -> Written {
    let mut scribe = Scribe { version, lines: Vec::new(), given: HashMap::new(), named: HashSet::new() };
    let (mut scene, mut differs_at) = (Scene::new(version.clone(), seed), None);
    scribe.step(format!("run {}", version.node));
    if seed != 0 {
        scribe.step(format!("seed {seed}"));
    }
    for (Past { turn, checksum }, number) in past.iter().zip(1..) {
        let sends = scene.prepare(&Turn { version: version.clone(), ..turn.clone() }).sends;
        let answer = scene.tick(turn.step, None);
        if scene.checksum() != *checksum {
            differs_at.get_or_insert(number);
        }
        scribe.give_inputs(&scene);
        scribe.give_answers(&scene.desk.calls, &turn.settings);
        sends.into_iter().for_each(|send| scribe.step(send));
        for deed in &turn.deeds {
            if let Deed::Send(event, _) = deed {
                scribe.named.insert(event.clone());
            }
        }
        scribe.tick(turn.step, answer, &scene.desk.calls);
    }
    scribe.expect_variables(&scene);
    let program = version.program();
    let (leaves, events) =
        (program.leaves.iter().map(|(_, it)| &it.name), program.events.iter().map(|(_, it)| &it.name));
    let hidden = leaves.chain(events).find(|it| scribe.named.contains(&it.text) && !program.is_in_sight(it));
    Written {
        hidden: hidden.map(|name| name.text.clone()),
        text: format!("test {} {{\n{}}}\n", show_string(name), scribe.finish()),
        differs_at,
    }
}

struct Scribe<'a> {
    version: &'a Version,
    lines: Vec<Line>,
    /// What stands after the latest `given` of each input and action.
    given: HashMap<String, String>,
    /// The leaves and events in its steps.
    named: HashSet<String>,
}

#[derive(PartialEq)]
enum Line {
    Step(String),
    Tick { step: i64, answer: Status, events: String },
}

impl Scribe<'_> {
    fn step(&mut self, text: String) {
        self.lines.push(Line::Step(text));
    }

    /// Unless that holds already. `unset` is what does before any `given`.
    fn give(&mut self, target: &str, text: String, unset: &str) {
        if self.given.get(target).map_or(unset, String::as_str) != text {
            self.step(format!("given {target} = {text}"));
            self.given.insert(target.to_owned(), text);
            self.named.extend(target.split('(').next().map(str::to_owned));
        }
    }

    /// Even those that the tick did not read, since that may be the point.
    fn give_inputs(&mut self, scene: &Scene) {
        let (program, settings) = (self.version.program(), &scene.desk.settings);
        for field in self.version.inputs() {
            self.give(
                &field.key,
                settings.literal(program, &field),
                &Settings::default().literal(program, &field),
            );
        }
        for (call, &input) in scene.desk.questions.borrow().iter() {
            let Leaf { name, result, .. } = &program.leaves[input];
            let ty = result.unwrap_or_default();
            let general = settings.literal(program, &Field::input(name, ty));
            self.give(call, settings.literal(program, &Field::question(name, call.clone(), ty)), &general);
        }
    }

    /// An action gets its rule. In a tick in which it was answered by hand, it gets each call's answer in turn.
    fn give_answers(&mut self, calls: &[Call], settings: &Settings) {
        let (program, mut by_action) = (self.version.program(), BTreeMap::<_, Vec<&Call>>::new());
        for call in calls.iter().filter(|call| call.phase != Phase::Halt) {
            by_action.entry(call.action.index()).or_default().push(call);
        }
        for calls in by_action.into_values() {
            let leaf = &program.leaves[calls[0].action];
            let spell = |answer| spell_answer(program, leaf, answer, settings);
            if calls.iter().any(|call| call.is_by_hand) {
                let mut answers = Vec::from_iter(calls.iter().map(|call| spell(call.answer)));
                // The last repeats.
                while matches!(&answers[..], [.., one, other] if one == other) {
                    answers.pop();
                }
                self.give(&leaf.name.text, answers.join(", "), "success");
                self.given.insert(leaf.name.text.clone(), answers.swap_remove(answers.len() - 1));
                continue;
            }
            let rule = match settings.rules.get(&leaf.name.text) {
                None => spell(Status::Running),
                Some(rule) if rule.after == 0 => spell(rule.ending),
                Some(rule) => format!("{} after {}", spell(rule.ending), show_duration(rule.after)),
            };
            self.give(&leaf.name.text, rule, "success");
        }
    }

    fn tick(&mut self, step: i64, answer: Status, calls: &[Call]) {
        let events = Vec::from_iter(calls.iter().map(|call| format!("{} {}", call.phase.word(), call.text)));
        self.named
            .extend(calls.iter().map(|call| self.version.program().leaves[call.action].name.text.clone()));
        self.lines.push(Line::Tick { step, answer, events: events.join(", ") });
    }

    /// Those that have changed.
    fn expect_variables(&mut self, scene: &Scene) {
        let (program, behavior) = (self.version.program(), &self.version.behavior);
        let (types, fresh) = (Types::new(program), behavior.spawn(0));
        for (_, variable) in program.variables.iter() {
            let name = &variable.name.text;
            if program.is_unique(&variable.name)
                && let Ok(handle) = behavior.untyped_variable(name, types.of(variable.ty))
                && let (Ok(first), Ok(last)) = (handle.get(&fresh), handle.get(&scene.agent))
                && let Some(last) = value::literal(program, variable.ty, &last)
                && value::literal(program, variable.ty, &first).is_none_or(|first| first != last)
            {
                self.step(format!("expect {name} == {last}"));
            }
        }
    }

    /// Of several ticks that go alike, the first is written out and the others are counted.
    fn finish(&self) -> String {
        let mut text = String::new();
        for alike in self.lines.chunk_by(|one, other| one == other) {
            match &alike[0] {
                Line::Step(step) => text += &format!("  {step}\n").repeat(alike.len()),
                Line::Tick { step, answer, events } => {
                    let tick =
                        if *step == 0 { "tick".to_owned() } else { format!("tick {}", show_duration(*step)) };
                    let whole = format!("  {tick} -> {answer} [{events}]\n");
                    text += &match alike.len() {
                        ticks @ (1 | 2) => whole.repeat(ticks),
                        ticks if events.is_empty() => format!("  {tick} times {ticks} -> {answer} []\n"),
                        ticks => format!("{whole}  {tick} times {} -> {answer}\n", ticks - 1),
                    };
                }
            }
        }
        text
    }
}

/// `failure`, or `success(spot: Place(1))`
fn spell_answer(program: &Lexicon, action: &Leaf, answer: Status, settings: &Settings) -> String {
    let outputs = Field::outputs(action);
    if answer != Status::Success || outputs.is_empty() {
        return answer.to_string();
    }
    let written =
        outputs.iter().map(|(_, field)| format!("{}: {}", field.label, settings.literal(program, field)));
    format!("{answer}({})", Vec::from_iter(written).join(", "))
}

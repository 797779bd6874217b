//! A counterexample, as a `test` block that checks the claim and nothing else.

use foldhash::HashMap;
use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::witness::{Answer, Call, Run, Tick};
use crate::base::Status;
use crate::base::arithmetic::{Word, float, int};
use crate::base::limits;
use crate::base::words::as_call;
use crate::front::ir::{Claim, ClaimKind, Id, Leaf, Program, Proof, Type, show_duration, show_string};

pub fn test(program: &Program, proof: &Proof, claim: &Claim, run: &Run) -> String {
    let mut scribe =
        Scribe { program, lines: Vec::new(), inputs: HashMap::default(), answers: HashMap::default() };
    let node = proof.run.as_ref().map_or("succeed", |node| program.sources.text(node.span));
    scribe.lines.push(format!("run {node}"));
    scribe.lines.extend((run.seed != 0).then(|| format!("seed {}", run.seed)));
    // The tick that comes too late is not needed to see that the response is missing.
    let ticks = run.ticks.len() - usize::from(matches!(claim.kind, ClaimKind::Whenever { .. }));
    let mut repeated = (0, 0);
    for tick in &run.ticks[..ticks] {
        let before = scribe.lines.len();
        scribe.prepare(tick);
        let line = format!("tick {}", show_duration(tick.step));
        if scribe.lines.len() == before
            && repeated.0 == tick.step
            && (1..limits::STEP_TICKS).contains(&repeated.1)
        {
            repeated.1 += 1;
            scribe.lines[before - 1] = format!("{line} times {}", repeated.1);
        } else {
            repeated = (tick.step, 1);
            scribe.lines.push(line);
        }
    }
    scribe.lines.push(format!("expect {}", program.sources.text(claim.written)));
    format!("test {} {{\n  {}\n}}\n", show_string(&proof.name.text), scribe.lines.join("\n  "))
}

struct Scribe<'a> {
    program: &'a Program,
    lines: Vec<String>,
    /// What the lines so far have left in force.
    inputs: HashMap<&'a Call, &'a [Word]>,
    answers: HashMap<Id<Leaf>, &'a Answer>,
}

impl<'a> Scribe<'a> {
    fn prepare(&mut self, tick: &'a Tick) {
        for (call, values) in &tick.inputs {
            // One that has its default is spelt out the first time too, since the run rests on it.
            if self.inputs.insert(call, values) != Some(values) {
                self.give_input(call, values);
            }
        }
        for (event, values) in &tick.sent {
            let event = &self.program.events[*event];
            let values = Vec::from_iter(
                values.iter().zip(event.parameters.iter()).map(|(&word, it)| self.literal(word, it.ty)),
            );
            self.lines.push(format!("send {}", as_call(&event.name.text, &values)));
        }
        let mut by_action = IndexMap::<_, Vec<_>, FixedState>::default();
        tick.answers.iter().for_each(|(action, answer)| by_action.entry(*action).or_default().push(answer));
        by_action.into_iter().for_each(|(action, answers)| self.give_answers(action, answers));
    }

    fn give_input(&mut self, (input, arguments): &Call, values: &[Word]) {
        let input = &self.program.leaves[*input];
        let arguments = arguments.iter().zip(input.parameters.iter());
        let arguments = Vec::from_iter(
            arguments.map(|(word, it)| word.map_or("none".into(), |word| self.literal(word, it.ty))),
        );
        let ty = input.result.unwrap_or_default();
        let values =
            Vec::from_iter(values.iter().map(|&word| self.literal(word, ty.element().unwrap_or(ty))))
                .join(", ");
        let value = if ty.is_list() { format!("[{values}]") } else { values };
        self.lines.push(format!("given {} = {value}", as_call(&input.name.text, &arguments)));
    }

    fn give_answers(&mut self, action: Id<Leaf>, mut answers: Vec<&'a Answer>) {
        // The last repeats.
        while matches!(answers[..], [.., a, b] if a == b) {
            answers.pop();
        }
        let usual = Answer { status: Status::Success, outputs: Vec::new() };
        let in_force = self.answers.insert(action, answers[answers.len() - 1]).unwrap_or(&usual);
        if answers == [in_force] {
            return;
        }
        let action = &self.program.leaves[action];
        let written = answers.iter().map(|answer| {
            let output = |&(place, word): &(usize, Word)| {
                format!(
                    "{}: {}",
                    action.parameters[place].name,
                    self.literal(word, action.parameters[place].ty)
                )
            };
            as_call(&answer.status.to_string(), &Vec::from_iter(answer.outputs.iter().map(output)))
        });
        self.lines.push(format!("given {} = {}", action.name, Vec::from_iter(written).join(", ")));
    }

    /// What has no literal is an expression that gives it.
    fn literal(&self, word: Word, ty: Type) -> String {
        let (program, least) = (self.program, int(word) == i64::MIN);
        match ty {
            Type::Float if float(word).is_nan() => "0 / 0".into(),
            Type::Float if float(word).is_infinite() => format!("{} / 0", float(word).signum()),
            Type::Float if least => "-0.0".into(),
            Type::Int if least => format!("{} - 1", -i64::MAX),
            Type::Duration if least => format!("{} - 1s", show_duration(-i64::MAX)),
            // A variable or a constant could have the member's name.
            Type::Enum(id) => format!("{}.{}", program.enums[id].name, program.show_value(word, ty)),
            Type::String if word >= program.strings.len() as Word => {
                let mut text = format!("other {}", word + 1 - program.strings.len() as Word);
                while program.strings.contains(&text) {
                    text.push('\'');
                }
                show_string(&text)
            }
            _ => program.show_value(word, ty),
        }
    }
}

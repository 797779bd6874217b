//! Ticks a plain agent on the real interpreter. No run counts that has not passed here.

use foldhash::HashMap;

use super::{Answer, Call, Run};
use crate::base::Status;
use crate::base::arithmetic::Word;
use crate::front::ir::{Id, Leaf};
use crate::runtime::{self, Leaves, Note, Operand, Part, SEED, UNSEEN};
use crate::tools::activity::Activity;
use crate::tools::prove::model::{Model, Next};
use crate::tools::testing::comparable;

/// At its last tick, and not before.
pub fn reaches_goal(model: &Model, run: &Run) -> bool {
    let (code, mut words, mut waited) = (&model.code, model.code.initial.clone(), None);
    let mut host = Host {
        model,
        inputs: HashMap::default(),
        answers: &[],
        activity: Activity::default(),
        has_strayed: false,
    };
    words[usize::from(SEED)] = run.seed;
    for (number, tick) in (1..).zip(&run.ticks) {
        for (event, values) in &tick.sent {
            let (_, queue) = model.plan.queue(*event).expect("only what has a queue is sent");
            let (slots, _) = queue.push(&mut words, UNSEEN);
            words[slots].copy_from_slice(values);
        }
        host.inputs.extend(tick.inputs.iter().map(|(call, values)| (call, &values[..])));
        host.answers = &tick.answers;
        host.activity.begin_tick();
        runtime::advance_clock(&mut words, tick.step);
        runtime::run(code, runtime::resume_address(code, &words), &mut words, &mut host);
        if host.has_strayed || !host.answers.is_empty() {
            return false;
        }
        let mut answered = None;
        waited = loop {
            match model.goal.next(answered, waited, tick.step) {
                Next::Ask(probe) => {
                    let (start, result) = code.probes[probe];
                    if let Some(start) = start {
                        runtime::run(code, start, &mut words, &mut host);
                    }
                    answered = Some((probe, result.get(&words) != 0));
                }
                Next::DoesNotCount => return false,
                Next::Reached => return number == run.ticks.len(),
                Next::GoesOn(waited) => break waited,
            }
        };
    }
    false
}

struct Host<'a> {
    model: &'a Model<'a>,
    inputs: HashMap<&'a Call, &'a [Word]>,
    /// Those still to come in this tick.
    answers: &'a [(Id<Leaf>, Answer)],
    activity: Activity,
    /// It has called an action that the run does not.
    has_strayed: bool,
}

impl Leaves for Host<'_> {
    fn act(&mut self, index: usize, words: &mut [Word], resumes: bool) -> Status {
        let site = &self.model.code.actions[index];
        let Some((action, answer)) =
            self.answers.split_off_first().filter(|(action, _)| action.index() == site.leaf)
        else {
            self.has_strayed = true;
            return Status::Failure;
        };
        for &(place, word) in &answer.outputs {
            if let Operand::Slot(slot) = site.arguments[place] {
                words[usize::from(slot)] = word;
            }
        }
        self.activity.note_call(*action, index, !resumes, answer.status);
        answer.status
    }

    fn halt(&mut self, index: usize, _: &mut [Word]) {
        self.activity.note_halt(Id::new(self.model.code.actions[index].leaf), index);
    }

    fn read(&self, index: usize, words: &mut [Word]) -> Option<Word> {
        let (program, site) = (self.model.program, &self.model.code.inputs[index]);
        let input = Id::new(site.leaf);
        if let Some(&(question, action)) = program.questions.get(&input) {
            return Some(self.activity.answers(question, action).into());
        }
        let arguments = site.arguments.iter().zip(program.leaves[input].parameters.iter()).enumerate();
        let arguments = arguments.map(|(place, (argument, parameter))| {
            (site.absent >> place & 1 == 0).then(|| comparable(argument.get(words), parameter.ty))
        });
        let values = self.inputs.get(&(input, arguments.collect())).copied().unwrap_or_default();
        let place = match site.part {
            Part::Whole => 0,
            Part::Count => return Some(values.len() as Word),
            Part::Element(index) => usize::try_from(index.get(words)).unwrap_or(usize::MAX),
        };
        Some(values.get(place).copied().unwrap_or(0))
    }

    fn note(&mut self, _: Note, _: &[Word]) {}
}

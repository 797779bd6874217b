//! Turns what an observer hears into the steps of a tick.

use super::format::{self, Form, Interruption, Step, Tick};
use super::{Cause, Event, Moment, Observer, Reading, VariableValue};
use crate::base::Status;

/// Of each queue.
const EVENTS_SHOWN: usize = 8;
/// Of each `best`, besides the one that wins. Its list may have thousands, on every tick.
const CANDIDATES_SHOWN: usize = 12;
/// Characters of a value that is read.
const LONGEST_VALUE: usize = 200;

#[derive(Default)]
pub struct Transcript {
    /// From its beginning until it is taken.
    tick: Option<Tick>,
    /// For each `best` that is under way: its phrase, and the step at which each candidate begins.
    choosing: Vec<(usize, Vec<usize>)>,
}

impl Observer for Transcript {
    fn observe(&mut self, event: Event<'_>) {
        let step = match event {
            Event::Began(moment) => return self.begin(moment),
            Event::Ended(moment) => return self.end(moment),
            Event::Read(reading) => return self.read(reading),
            Event::Entered(node) => Step::Entered(node.id() as u32),
            Event::Answered(node, Status::Success) => Step::Succeeded(node.id() as u32),
            Event::Answered(node, Status::Failure) => Step::Failed(node.id() as u32),
            Event::Answered(node, Status::Running) => Step::Running(node.id() as u32),
            Event::Halted(node) => Step::Halted(node.id() as u32),
            Event::Stopping(node) => Step::Stopping(node.id() as u32),
            Event::HeldBack(node) => Step::HeldBack(node.id() as u32),
            Event::Changed(changed) => Step::Changed(variable(changed)),
            Event::Inferred(inference) => Step::Inferred {
                table: inference.call.table.index() as u32,
                arguments: inference.inputs().map(|input| input.value).collect(),
                fired: inference
                    .call
                    .fired()
                    .map(|(rule, strength)| (rule as u32, strength, inference.call.outcome(rule)))
                    .collect(),
                result: inference.result(),
                reason: inference.reason(),
            },
        };
        self.steps().push(step);
    }
}

impl Transcript {
    /// The last tick, or as much of it as came before a panic.
    pub fn take(&mut self) -> Option<Tick> {
        self.tick.take()
    }

    fn steps(&mut self) -> &mut Vec<Step> {
        &mut self.tick.get_or_insert_default().steps
    }

    fn begin(&mut self, moment: Moment<'_>) {
        let waiting = queues(moment).filter(|queue| queue.count > 0);
        let interruption = match moment.cause() {
            Cause::Tick => None,
            Cause::Halt => Some(Interruption::Halt),
            Cause::Stop => Some(Interruption::Stop),
            Cause::Reload => Some(Interruption::Reload),
        };
        let steps = waiting.map(|queue| Step::Waiting { at_end: false, queue });
        self.choosing.clear();
        self.tick = Some(Tick {
            now: moment.now().as_nanos() as u64,
            variables: moment.variables().map(variable).collect(),
            steps: steps.chain(interruption.map(Step::Interrupts)).collect(),
        });
    }

    fn end(&mut self, moment: Moment<'_>) {
        let steps = self.steps();
        steps
            .extend(moment.progress().into_iter().map(|(node, progress)| Step::Keeps(node as u32, progress)));
        // Both lists are in the same order.
        let mut next = 0;
        for queue in queues(moment) {
            let has_changed = match steps.get(next) {
                Some(Step::Waiting { at_end: false, queue: before }) if before.name == queue.name => {
                    next += 1;
                    *before != queue
                }
                _ => queue.count > 0,
            };
            if has_changed {
                steps.push(Step::Waiting { at_end: true, queue });
            }
        }
    }

    fn read(&mut self, reading: Reading<'_>) {
        let (term, value) = (reading.term(), reading.value().map(cut));
        let is_under_way = self.choosing.last().is_some_and(|(phrase, _)| *phrase == term.phrase);
        if term.form == Form::Candidate {
            let start = self.steps().len();
            match self.choosing.last_mut().filter(|_| is_under_way) {
                Some((_, starts)) => starts.push(start),
                None => self.choosing.push((term.phrase, vec![start])),
            }
        } else if term.form == Form::Chosen
            && let Some((_, starts)) = self.choosing.pop_if(|_| is_under_way)
        {
            drop_late_candidates(self.steps(), &starts, &value);
        }
        self.steps().extend(reading.is_refused().then_some(Step::Refused));
        self.steps().push(Step::Read(reading.index, value));
    }
}

fn drop_late_candidates(steps: &mut Vec<Step>, starts: &[usize], chosen: &Option<String>) {
    let Some(&first_late) = starts.get(CANDIDATES_SHOWN) else { return };
    let wins = |&start: &usize| matches!(&steps[start], Step::Read(_, value) if value == chosen);
    let winner = starts.iter().position(wins).filter(|&place| place >= CANDIDATES_SHOWN);
    if let Some(place) = winner {
        steps.truncate(starts.get(place + 1).copied().unwrap_or(usize::MAX));
        steps.drain(first_late..starts[place]);
    } else {
        steps.truncate(first_late);
    }
    steps.push(Step::Omitted((starts.len() - CANDIDATES_SHOWN - usize::from(winner.is_some())) as u64));
}

fn cut(mut value: String) -> String {
    if let Some((end, _)) = value.char_indices().nth(LONGEST_VALUE) {
        value.replace_range(end.., "…");
    }
    value
}

fn variable(variable: VariableValue) -> format::Variable {
    format::Variable {
        owner: variable.owner().map(|owner| owner.id() as u32),
        name: variable.name().to_owned(),
        value: variable.value(),
    }
}

fn queues(moment: Moment<'_>) -> impl Iterator<Item = format::Queue> {
    let ages_events = matches!(moment.cause(), Cause::Tick | Cause::Stop);
    moment.queues().map(move |waiting| {
        let mark = |(rank, event): (usize, String)| {
            if ages_events && waiting.has_expired(rank) { event + " (expired)" } else { event }
        };
        let oldest = waiting.events().take(EVENTS_SHOWN).enumerate().map(mark).collect();
        format::Queue { name: waiting.name().to_owned(), count: waiting.events().len() as u32, oldest }
    })
}

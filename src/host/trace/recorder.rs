//! Writes what an observer hears to a trace file.

use std::collections::VecDeque;
use std::fmt;
use std::io::{self, Write};
use std::sync::Arc;

use super::format::{self, MAGIC, Record, Step, Tick, VERSION};
use super::{Event, Moment, Observer, VariableValue};
use crate::base::Status;

/// An [`Observer`] that writes one agent's ticks as a trace file, which `btc view` turns into a
/// debugger page. The file holds the sources, each version of them if the agent is reloaded.
///
/// Every tick is written and flushed as it ends, so a file that a crash cuts short still opens.
///
/// ```
/// use btlang::trace::Recorder;
///
/// let behavior = btlang::Host::<()>::new().link(&btlang::Program::parse("tree main { wait }")?, "main")?;
/// let mut agent = behavior.spawn(0);
///
/// let mut recorder = Recorder::keeping_last(Vec::new(), 100); // or a `File`
/// for _ in 0..1000 {
///     behavior.tick_observed(&mut agent, &mut (), Default::default(), &mut recorder);
/// }
/// assert!(recorder.finish()?.starts_with(b"BTTRACE"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Recorder<W: Write> {
    /// Taken by `finish`.
    writer: Option<W>,
    error: Option<io::Error>,
    /// How many ticks to keep, if they are not written at once.
    limit: Option<usize>,
    /// Ticks that are not written yet, each with its program. Both are framed records.
    kept: VecDeque<(Frame, Vec<u8>)>,
    /// The behavior that is being observed.
    program: Option<(u32, Frame)>,
    written_program: Option<Frame>,
    has_header: bool,
    tick: Tick,
}

/// Of each queue.
const EVENTS_SHOWN: usize = 8;

type Frame = Arc<Vec<u8>>;

impl<W: Write> Recorder<W> {
    /// Records every tick.
    pub fn new(writer: W) -> Recorder<W> {
        Recorder {
            writer: Some(writer),
            error: None,
            limit: None,
            kept: VecDeque::new(),
            program: None,
            written_program: None,
            has_header: false,
            tick: Tick::default(),
        }
    }

    /// Keeps only the last `ticks` ticks, in memory, and writes them when it is finished or dropped. A halt counts as one.
    /// That includes the unwinding of a panic, and the tick that was under way then.
    pub fn keeping_last(writer: W, ticks: usize) -> Recorder<W> {
        let mut recorder = Recorder::new(writer);
        recorder.limit = Some(ticks);
        recorder
    }

    /// Writes what is left, and gives the writer back.
    ///
    /// # Errors
    ///
    /// The first error that writing met, now or during any tick. Nothing was written after it.
    pub fn finish(mut self) -> io::Result<W> {
        self.write_kept();
        let writer = self.writer.take().expect("only this takes the writer");
        self.error.take().map_or(Ok(writer), Err)
    }

    fn end_tick(&mut self) {
        let tick = Record::Tick(std::mem::take(&mut self.tick)).framed();
        self.kept.extend(self.program.as_ref().map(|(_, program)| (program.clone(), tick)));
        match self.limit {
            Some(limit) => drop(self.kept.drain(..self.kept.len().saturating_sub(limit))),
            None => self.write_kept(),
        }
    }

    fn write_kept(&mut self) {
        let mut bytes = Vec::new();
        if !std::mem::replace(&mut self.has_header, true) {
            bytes.extend(MAGIC.iter().chain([&VERSION]));
        }
        for (program, tick) in self.kept.drain(..) {
            if self
                .written_program
                .replace(program.clone())
                .is_none_or(|written| !Arc::ptr_eq(&written, &program))
            {
                bytes.extend(program.iter());
            }
            bytes.extend(tick);
        }
        if let (Some(writer), None) = (&mut self.writer, &self.error) {
            self.error = writer.write_all(&bytes).and_then(|()| writer.flush()).err();
        }
    }
}

impl<W: Write> Observer for Recorder<W> {
    fn observe(&mut self, event: Event<'_>) {
        if let Event::Began(Moment { compiled, .. }) = event
            && self.program.as_ref().is_none_or(|(id, _)| *id != compiled.id)
        {
            self.program =
                Some((compiled.id, Record::Program(format::Program::of(compiled)).framed().into()));
        }
        self.tick.note(event);
        if let Event::Ended(_) = event {
            self.end_tick();
        }
    }
}

impl Tick {
    pub(crate) fn note(&mut self, event: Event<'_>) {
        let variable = |reading: VariableValue| format::Variable {
            owner: reading.owner().map(|owner| owner.id() as u32),
            name: reading.name().to_owned(),
            value: reading.value(),
        };
        let step = match event {
            Event::Began(moment) => {
                *self = Tick {
                    now: moment.now().as_nanos() as u64,
                    variables: moment.variables().map(variable).collect(),
                    steps: queues(moment)
                        .filter(|queue| queue.count > 0)
                        .map(|queue| Step::Waiting { at_end: false, queue })
                        .collect(),
                };
                return;
            }
            Event::Ended(moment) => return self.note_changed_queues(moment),
            Event::Entered(node) => Step::Entered(node.id() as u32),
            Event::Answered(node, Status::Success) => Step::Succeeded(node.id() as u32),
            Event::Answered(node, Status::Failure) => Step::Failed(node.id() as u32),
            Event::Answered(node, Status::Running) => Step::Running(node.id() as u32),
            Event::Halted(node) => Step::Halted(node.id() as u32),
            Event::Stopping(node) => Step::Stopping(node.id() as u32),
            Event::HeldBack(node) => Step::HeldBack(node.id() as u32),
            Event::Changed(reading) => Step::Changed(variable(reading)),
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
        self.steps.push(step);
    }

    fn note_changed_queues(&mut self, moment: Moment<'_>) {
        // Both lists are in the same order.
        let mut next = 0;
        for queue in queues(moment) {
            let has_changed = match self.steps.get(next) {
                Some(Step::Waiting { at_end: false, queue: before }) if before.name == queue.name => {
                    next += 1;
                    *before != queue
                }
                _ => queue.count > 0,
            };
            if has_changed {
                self.steps.push(Step::Waiting { at_end: true, queue });
            }
        }
    }
}

fn queues(moment: Moment<'_>) -> impl Iterator<Item = format::Queue> {
    moment.queues().map(|waiting| format::Queue {
        name: waiting.name().to_owned(),
        count: waiting.events().len() as u32,
        oldest: waiting.events().take(EVENTS_SHOWN).collect(),
    })
}

impl<W: Write> Drop for Recorder<W> {
    fn drop(&mut self) {
        // A leaf has panicked in the middle of this one.
        if self.tick != Tick::default() {
            self.end_tick();
        }
        self.write_kept();
    }
}

impl<W: Write> fmt::Debug for Recorder<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recorder")
            .field("limit", &self.limit)
            .field("error", &self.error)
            .finish_non_exhaustive()
    }
}

//! Writes what an observer hears to a trace file.

use std::fmt;
use std::io::{self, Write};

use super::format::{Edition, MAGIC, Record, VERSION};
use super::ring::{Laps, Rewrite};
use super::transcript::Transcript;
use super::{Event, Moment, Observer};

/// An [`Observer`] that writes one agent's ticks as a trace file, which `btc view` turns into a
/// debugger page. The file holds the sources, each version of them if the agent is reloaded.
///
/// Every tick is written and flushed as it ends, so a game that crashes or is killed leaves them all.
/// After a panic, the tick that was under way is written too.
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
    laps: Option<Laps<W>>,
    /// The behavior that is being observed, and its records.
    program: Option<(u32, Vec<u8>)>,
    is_program_written: bool,
    has_header: bool,
    transcript: Transcript,
}

impl<W: Write> Recorder<W> {
    /// Records every tick.
    pub fn new(writer: W) -> Recorder<W> {
        Recorder {
            writer: Some(writer),
            error: None,
            laps: None,
            program: None,
            is_program_written: false,
            has_header: false,
            transcript: Transcript::default(),
        }
    }

    /// Keeps only the last `ticks` ticks, so the file stays within a few times their size. A halt counts as one.
    pub fn keeping_last(writer: W, ticks: usize) -> Recorder<W>
    where
        W: Rewrite,
    {
        let mut recorder = Recorder::new(writer);
        recorder.laps = Some(Laps::new(ticks));
        recorder
    }

    /// Marks the trace as whole, and gives the writer back. Dropping it marks the trace too.
    ///
    /// # Errors
    ///
    /// The first error that writing met, now or during any tick. Nothing was written after it.
    pub fn finish(mut self) -> io::Result<W> {
        self.end();
        let writer = self.writer.take().expect("only this takes the writer");
        self.error.take().map_or(Ok(writer), Err)
    }

    fn end(&mut self) {
        self.write_tick();
        self.write(&Record::End.framed());
    }

    fn write_tick(&mut self) {
        let (Some(tick), Some((_, program))) = (self.transcript.take(), &self.program) else { return };
        let (mut bytes, program_bytes) = (Record::Tick(tick).framed(), program.len());
        if !std::mem::replace(&mut self.is_program_written, true) {
            bytes = [&program[..], &bytes].concat();
        }
        self.write(&bytes);
        if let (Some(laps), Some(writer), None) = (&mut self.laps, &mut self.writer, &self.error) {
            match laps.add(writer, &bytes, program_bytes) {
                Ok(begins_lap) => self.is_program_written = !begins_lap,
                Err(error) => self.error = Some(error),
            }
        }
    }

    fn write(&mut self, bytes: &[u8]) {
        if !std::mem::replace(&mut self.has_header, true) {
            let ring = self.laps.as_ref().map(Laps::record).unwrap_or_default();
            return self.write(&[&MAGIC[..], &[VERSION], &ring, bytes].concat());
        }
        if let (Some(writer), None) = (&mut self.writer, &self.error) {
            self.error = writer.write_all(bytes).and_then(|()| writer.flush()).err();
        }
    }
}

impl<W: Write> Observer for Recorder<W> {
    fn observe(&mut self, event: Event<'_>) {
        if let Event::Began(Moment { compiled, .. }) = event {
            // One is left only if the host has caught a leaf's panic.
            self.write_tick();
            if self.program.as_ref().is_none_or(|(id, _)| *id != compiled.id) {
                let Edition { program, details } = Edition::of(compiled);
                let records = [Record::Program(program).framed(), Record::Details(details).framed()].concat();
                (self.program, self.is_program_written) = (Some((compiled.id, records)), false);
            }
        }
        self.transcript.observe(event);
        if let Event::Ended(_) = event {
            self.write_tick();
        }
    }
}

impl<W: Write> Drop for Recorder<W> {
    fn drop(&mut self) {
        self.end();
    }
}

impl<W: Write> fmt::Debug for Recorder<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Recorder").field("error", &self.error).finish_non_exhaustive()
    }
}

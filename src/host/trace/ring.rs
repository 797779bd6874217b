//! Keeps a file's size in proportion to its last ticks, while it can be read at every instant.
//!
//! Ticks are added at the end, in *laps* that each begin with their program. When a lap has enough of them, the
//! [`Ring`] record is pointed at it, which frees all before it. Then the lap is copied to the front, and pointed at there.

use std::fs::File;
use std::io::{self, BufWriter, Cursor, Seek, SeekFrom, Write};

use super::format::{MAGIC, Record, Ring};

/// The fewest bytes in a lap, so that a short one is not copied on every tick, and a follower has time to read it.
const SHORTEST_LAP: usize = 64 << 10;

/// A writer that can go back, as [`Recorder::keeping_last`](super::Recorder::keeping_last) needs: a `File`, or bytes in memory.
pub trait Rewrite: Write {
    /// Replaces bytes that have been written, from so many before the end on.
    fn write_over(&mut self, back: u64, bytes: &[u8]) -> io::Result<()>;

    /// Drops the last so many bytes that have been written. What is written next takes their place.
    fn take_back(&mut self, count: u64) -> io::Result<()>;
}

fn write_behind(writer: &mut (impl Write + Seek), back: u64, bytes: &[u8]) -> io::Result<()> {
    let start = writer.seek(SeekFrom::Current(-(back as i64)))?;
    writer.write_all(bytes)?;
    if writer.stream_position()? != start + bytes.len() as u64 {
        return Err(io::Error::other("a file that is opened for appending cannot keep only its last ticks"));
    }
    writer.seek(SeekFrom::Start(start + back)).map(drop)
}

impl Rewrite for &File {
    fn write_over(&mut self, back: u64, bytes: &[u8]) -> io::Result<()> {
        write_behind(self, back, bytes)
    }

    fn take_back(&mut self, count: u64) -> io::Result<()> {
        let length = self.seek(SeekFrom::Current(-(count as i64)))?;
        self.set_len(length)
    }
}

impl Rewrite for File {
    fn write_over(&mut self, back: u64, bytes: &[u8]) -> io::Result<()> {
        (&*self).write_over(back, bytes)
    }

    fn take_back(&mut self, count: u64) -> io::Result<()> {
        (&*self).take_back(count)
    }
}

impl Rewrite for Vec<u8> {
    fn write_over(&mut self, back: u64, bytes: &[u8]) -> io::Result<()> {
        let start = self.len().saturating_sub(back as usize);
        (&mut self[start..]).write_all(bytes)
    }

    fn take_back(&mut self, count: u64) -> io::Result<()> {
        self.truncate(self.len().saturating_sub(count as usize));
        Ok(())
    }
}

impl Rewrite for Cursor<Vec<u8>> {
    fn write_over(&mut self, back: u64, bytes: &[u8]) -> io::Result<()> {
        write_behind(self, back, bytes)
    }

    fn take_back(&mut self, count: u64) -> io::Result<()> {
        let length = self.seek(SeekFrom::Current(-(count as i64)))?;
        self.get_mut().truncate(length as usize);
        Ok(())
    }
}

impl<W: Rewrite> Rewrite for BufWriter<W> {
    fn write_over(&mut self, back: u64, bytes: &[u8]) -> io::Result<()> {
        self.flush()?;
        self.get_mut().write_over(back, bytes)
    }

    fn take_back(&mut self, count: u64) -> io::Result<()> {
        self.flush()?;
        self.get_mut().take_back(count)
    }
}

impl<W: Rewrite + ?Sized> Rewrite for &mut W {
    fn write_over(&mut self, back: u64, bytes: &[u8]) -> io::Result<()> {
        (**self).write_over(back, bytes)
    }

    fn take_back(&mut self, count: u64) -> io::Result<()> {
        (**self).take_back(count)
    }
}

pub struct Laps<W> {
    /// Only `keeping_last` knows that the writer can go back.
    rewriting: fn(&mut W) -> &mut dyn Rewrite,
    kept: u64,
    /// The lap under way, since a file that is opened for writing cannot be read.
    bytes: Vec<u8>,
    ticks: u64,
    /// Where it begins in the file, and the ticks before it.
    start: u64,
    earlier: u64,
}

impl<W> Laps<W> {
    pub fn new(kept: usize) -> Laps<W>
    where
        W: Rewrite,
    {
        let mut laps = Laps::<W> {
            rewriting: |writer| writer,
            kept: kept as u64,
            bytes: Vec::new(),
            ticks: 0,
            start: 0,
            earlier: 0,
        };
        laps.start = laps.front();
        laps
    }

    /// The file's first record, as it points at the lap under way.
    pub fn record(&self) -> Vec<u8> {
        Record::Ring(Ring { start: self.start, earlier: self.earlier, kept: self.kept }).framed()
    }

    /// Counts a tick that has been written as these bytes. Says whether the next begins a lap.
    pub fn add(&mut self, writer: &mut W, tick: &[u8], program_bytes: usize) -> io::Result<bool> {
        self.bytes.extend(tick);
        self.ticks += 1;
        if self.ticks < self.kept || self.bytes.len() < SHORTEST_LAP.max(2 * program_bytes) {
            return Ok(false);
        }
        let (writer, length, front) = ((self.rewriting)(writer), self.bytes.len() as u64, self.front());
        let end = self.start + length;
        writer.write_over(end - RECORD_START, &self.record())?;
        // No record begins with zeros, so a reader stops before what is left of the old ones.
        self.bytes.extend([0; 8]);
        if front + self.bytes.len() as u64 <= self.start {
            writer.write_over(end - front, &self.bytes)?;
            self.start = front;
            writer.write_over(end - RECORD_START, &self.record())?;
            writer.take_back(end - front - length)?;
        }
        (self.start, self.earlier) = (self.start + length, self.earlier + std::mem::take(&mut self.ticks));
        self.bytes.clear();
        Ok(true)
    }

    fn front(&self) -> u64 {
        RECORD_START + self.record().len() as u64
    }
}

const RECORD_START: u64 = MAGIC.len() as u64 + 1;

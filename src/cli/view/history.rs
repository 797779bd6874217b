//! The last ticks of a trace that a game is writing.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{BufReader, ErrorKind};
use std::path::PathBuf;

use serde::Serialize;

use crate::front::load::reason;
use crate::host::trace::read::{Bookmark, Latest, Problem};
use crate::tools::page::{Frame, Framer, Library, Track};
use crate::tools::why::Outline;

/// What is kept, and so the most that a page gets at once.
const MOST_TICKS: usize = 20_000;
const MOST_BYTES: usize = 64 << 20;
/// Of the ticks that are taken in at once, as the trace stores them. Their frames are several times that.
const MOST_STORED_BYTES: usize = 8 << 20;

pub struct History {
    path: PathBuf,
    bookmark: Option<Bookmark>,
    framer: Option<Framer>,
    /// With no gap. Each has its program, and its size with that of a program that it is the first of.
    frames: VecDeque<(Frame, Outline, usize)>,
    bytes: usize,
    /// The number of the last.
    last: u64,
    /// Changes when the game starts again.
    run: u32,
    status: String,
    /// Changes with all that a page shows.
    pub revision: u32,
}

/// What a page lacks.
#[derive(Serialize)]
struct News<'a> {
    run: u32,
    revision: u32,
    status: &'a str,
    /// The numbers of the oldest tick that is kept, and of the track's first.
    oldest: u64,
    first: u64,
    library: Library,
    track: Track,
}

impl History {
    /// A file that is missing or empty may yet become a trace.
    pub fn new(path: PathBuf) -> Result<History, Problem> {
        // So that a page that is left open tells this process from the last one on its port.
        let start = std::process::id().wrapping_mul(1 << 10);
        let (frames, status) = (VecDeque::new(), String::new());
        let mut history = History {
            path,
            bookmark: None,
            framer: None,
            frames,
            bytes: 0,
            last: 0,
            run: start,
            status,
            revision: start,
        };
        match history.read() {
            Err(problem @ Problem::Content(_)) => Err(problem),
            _ => Ok(history),
        }
    }

    pub fn catch_up(&mut self) {
        let before = (self.run, self.last);
        let status = match self.read() {
            Ok(()) if self.bookmark.as_ref().is_some_and(|it| it.has_ended) => {
                "the recording has ended".to_owned()
            }
            Ok(()) if !self.frames.is_empty() => String::new(),
            Err(Problem::Io(error)) if error.kind() != ErrorKind::NotFound => {
                format!("the trace cannot be read: {}", reason(&error))
            }
            Err(Problem::Content(text)) => format!("the file {text}"),
            Ok(()) | Err(Problem::Io(_) | Problem::Empty) => "waiting for the game's first tick".to_owned(),
        };
        if before != (self.run, self.last) || status != self.status {
            (self.status, self.revision) = (status, self.revision.wrapping_add(1));
        }
    }

    /// The path is opened anew each time, since a game that starts again may have replaced the file.
    fn read(&mut self) -> Result<(), Problem> {
        // Opening a pipe would wait for ever.
        if !std::fs::metadata(&self.path)?.is_file() {
            return Err(Problem::Content("is a folder, a device or a pipe".to_owned()));
        }
        let mut file = BufReader::new(File::open(&self.path)?);
        let (mut bookmark, is_same_game) = match self.bookmark.clone() {
            Some(bookmark) if bookmark.is_current(&mut file)? => (bookmark, true),
            old => {
                let new = Bookmark::new(&mut file)?;
                let rings = old.and_then(|old| old.ring).zip(new.ring);
                (new, rings.is_some_and(|(old, new)| new != old && new.earlier >= old.earlier.max(1)))
            }
        };
        let (known, mut latest) =
            (if is_same_game { self.last } else { 0 }, Latest::new(MOST_TICKS as u64, MOST_STORED_BYTES));
        bookmark.read_on(&mut file, |tick| {
            if tick.number > known {
                latest.push(tick);
            }
        })?;
        // What was read may be a mix of old and new. The next look starts over.
        if !bookmark.is_current(&mut file)? {
            return Ok(());
        }
        if !is_same_game {
            (self.run, self.last) = (self.run.wrapping_add(1), 0);
            self.forget();
        }
        self.bookmark = Some(bookmark);
        for stored in latest.ticks {
            let Some(tick) = stored.decode() else { continue };
            if stored.number != self.last.saturating_add(1) {
                self.forget();
            }
            let framer = Framer::following(&mut self.framer, &stored.edition);
            let frame = framer.frame(stored.number, &tick);
            let size = stored.size + frame.items.iter().map(String::len).sum::<usize>();
            self.frames.push_back((frame, framer.outline().clone(), size));
            (self.last, self.bytes) = (stored.number, self.bytes + size);
            while self.frames.len() > MOST_TICKS || self.bytes > MOST_BYTES && self.frames.len() > 1 {
                self.bytes -= self.frames.pop_front().map_or(0, |(.., size)| size);
            }
        }
        Ok(())
    }

    fn forget(&mut self) {
        self.frames.clear();
        self.bytes = 0;
        if let Some(framer) = &mut self.framer {
            *framer = Framer::new(framer.program, framer.outline().clone());
        }
    }

    /// As JSON, for a page that has the ticks of that run up to this one.
    pub fn news(&self, run: u32, after: u64) -> String {
        let oldest = (self.last - self.frames.len() as u64).saturating_add(1);
        let known =
            if run == self.run { after.min(self.last).saturating_sub(oldest - 1) as usize } else { 0 };
        let known_program = known.checked_sub(1).map(|last| self.frames[last].0.program);
        let (mut library, mut track) = (Library::default(), Track::default());
        for (frame, outline, _) in self.frames.range(known..) {
            if Some(frame.program) != known_program {
                library.0.entry(frame.program).or_insert_with(|| outline.clone());
            }
            track.push(frame.clone());
        }
        let (run, revision, first) = (self.run, self.revision, oldest.saturating_add(known as u64));
        serde_json::to_string(&News { run, revision, status: &self.status, oldest, first, library, track })
            .expect("every key is a string")
    }
}

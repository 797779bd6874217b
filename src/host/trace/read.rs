//! Reads a trace back, a tick at a time, so that its size does not matter. It may still be being written.

use std::collections::VecDeque;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;

use super::format::{Details, Edition, MAGIC, Place, Program, Record, Ring, Role, Step, Tick, VERSION};

/// Bytes. A damaged length must not ask for more memory.
const LONGEST_RECORD: u32 = 256 << 20;
/// How a record of a tick begins.
const TICK: u8 = 1;

pub enum Problem {
    Io(io::Error),
    /// It has no tick. Before a recorder's first, it does not even say what it is.
    Empty,
    /// The text completes "the file …".
    Content(String),
}

impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Problem {
        Problem::Io(error)
    }
}

/// How far a trace has been read.
#[derive(Clone)]
pub struct Bookmark {
    pub version: u8,
    pub ring: Option<Ring>,
    /// Of the next record.
    pub offset: u64,
    /// The number of the last tick, counted from 1 since the recorder began.
    pub ticks: u64,
    pub has_ended: bool,
    /// Records of kinds that a later release has added.
    pub skipped: usize,
    /// With the size of its records, until its first tick.
    edition: Option<(Arc<Edition>, usize)>,
    /// Where the last record is, and its length and checksum.
    last: Option<(u64, [u8; 8])>,
}

/// A tick that is not decoded yet.
pub struct StoredTick {
    pub number: u64,
    pub edition: Arc<Edition>,
    /// Its own, and its program's if it is the first of that.
    pub size: usize,
    content: Vec<u8>,
}

impl Bookmark {
    /// At the first record that still counts.
    pub fn new(file: &mut (impl Read + Seek)) -> Result<Bookmark, Problem> {
        let mut start = Vec::new();
        file.rewind()?;
        file.take(MAGIC.len() as u64 + 1).read_to_end(&mut start)?;
        let version = match start.strip_prefix(MAGIC) {
            Some(&[version @ 1..=VERSION]) => version,
            Some([version @ (1..)]) => {
                return Err(Problem::Content(format!(
                    "is a trace of format {version}, from a later release; this one reads up to {VERSION}"
                )));
            }
            _ if MAGIC.starts_with(&start) => return Err(Problem::Empty),
            _ => return Err(Problem::Content("is not a trace: a `Recorder` writes those".to_owned())),
        };
        let ring = ring_of(file)?;
        let (offset, ticks) = ring.map_or((start.len() as u64, 0), |ring| (ring.start, ring.earlier));
        Ok(Bookmark { version, ring, offset, ticks, has_ended: false, skipped: 0, edition: None, last: None })
    }

    /// Whether what has been read is still there. If not, the recorder has moved its ticks, or another has begun.
    pub fn is_current(&self, file: &mut (impl Read + Seek)) -> io::Result<bool> {
        if ring_of(file)? != self.ring {
            return Ok(false);
        }
        let Some((offset, frame)) = self.last else { return Ok(true) };
        file.seek(SeekFrom::Start(offset))?;
        Ok(next_record(file)?.is_some_and(|(found, _)| found == frame))
    }

    /// Goes on for as long as the records are whole and sound.
    pub fn read_on(
        &mut self,
        file: &mut (impl Read + Seek),
        mut take: impl FnMut(StoredTick),
    ) -> io::Result<()> {
        // A damaged offset can be past any that a file can have.
        let length = file.seek(SeekFrom::End(0))?;
        file.seek(SeekFrom::Start(self.offset.min(length)))?;
        while let Some((frame, content)) = next_record(file)? {
            let size = frame.len() + content.len();
            if let (Some(&TICK), Some((edition, unclaimed))) = (content.first(), &mut self.edition) {
                self.ticks = self.ticks.saturating_add(1);
                let size = size + std::mem::take(unclaimed);
                take(StoredTick { number: self.ticks, edition: edition.clone(), size, content });
            } else if self.add(&content).is_none() {
                break;
            }
            (self.last, self.offset) = (Some((self.offset, frame)), self.offset + size as u64);
        }
        Ok(())
    }

    /// Nothing if the record is not sound.
    fn add(&mut self, content: &[u8]) -> Option<()> {
        if postcard::from_bytes::<u32>(content).ok()? >= Record::KINDS {
            self.skipped += 1;
            return Some(());
        }
        // Any fields after those that we know are left unread.
        match postcard::from_bytes(content).ok()? {
            Record::Program(program) if program.is_sound() => {
                self.edition =
                    Some((Arc::new(Edition { program, details: Details::default() }), content.len()));
            }
            Record::Details(details) => {
                let (edition, size) =
                    self.edition.as_mut().filter(|(it, size)| *size > 0 && it.program.fits(&details))?;
                (Arc::make_mut(edition).details, *size) = (details, *size + content.len());
            }
            Record::End => self.has_ended = true,
            Record::Program(_) | Record::Tick(_) | Record::Ring(_) => return None,
        }
        Some(())
    }
}

impl StoredTick {
    /// Nothing unless all that it mentions exists in its program.
    pub fn decode(&self) -> Option<Tick> {
        let Record::Tick(tick) = postcard::from_bytes(&self.content).ok()? else { return None };
        self.edition.has_all_of(&tick).then_some(tick)
    }
}

/// The last of the ticks that it is given, as many as fit.
pub struct Latest {
    pub ticks: VecDeque<StoredTick>,
    bytes: usize,
    most: (u64, usize),
}

impl Latest {
    pub fn new(most_ticks: u64, most_bytes: usize) -> Latest {
        Latest { ticks: VecDeque::new(), bytes: 0, most: (most_ticks, most_bytes) }
    }

    pub fn has_room_for(&self, tick: &StoredTick) -> bool {
        self.ticks.is_empty() || self.bytes + tick.size <= self.most.1
    }

    pub fn push(&mut self, tick: StoredTick) {
        while !self.has_room_for(&tick) || self.ticks.len() as u64 >= self.most.0 {
            let Some(oldest) = self.ticks.pop_front() else { return };
            self.bytes -= oldest.size;
        }
        self.bytes += tick.size;
        self.ticks.push_back(tick);
    }
}

fn ring_of(file: &mut (impl Read + Seek)) -> io::Result<Option<Ring>> {
    file.seek(SeekFrom::Start(MAGIC.len() as u64 + 1))?;
    // Room for later fields, but not for a program.
    let record =
        next_record(&mut file.take(256))?.and_then(|(_, content)| postcard::from_bytes(&content).ok());
    Ok(if let Some(Record::Ring(ring)) = record { Some(ring) } else { None })
}

/// Its length and checksum, and its content.
fn next_record(file: &mut impl Read) -> io::Result<Option<([u8; 8], Vec<u8>)>> {
    let (mut frame, mut content) = ([0; 8], Vec::new());
    match file.read_exact(&mut frame) {
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(None),
        outcome => outcome?,
    }
    let (length, checksum) = (u64::from_le_bytes(frame) as u32, (u64::from_le_bytes(frame) >> 32) as u32);
    if length > LONGEST_RECORD {
        return Ok(None);
    }
    content.reserve(length.min(1 << 20) as usize);
    file.take(length.into()).read_to_end(&mut content)?;
    let is_whole = content.len() == length as usize && crc32fast::hash(&content) == checksum;
    Ok(is_whole.then_some((frame, content)))
}

impl Program {
    fn has(&self, &(file, start, end): &Place) -> bool {
        self.sources
            .get(file as usize)
            .is_some_and(|(_, text)| text.get(start as usize..end as usize).is_some())
    }

    fn is_sound(&self) -> bool {
        // The way to the last node. Each must hang from it, so that a node and all inside it stand together.
        let mut path = Vec::new();
        let mut is_in_order = |index: u32, parent: u32| {
            while path.pop_if(|last| *last != parent).is_some() {}
            path.push(index);
            path.len() > 1 || (index, parent) == (0, 0)
        };
        !self.nodes.is_empty()
            && (0..).zip(&self.nodes).all(|(index, node)| {
                is_in_order(index, node.parent) && self.has(&node.head) && self.has(&node.whole)
            })
            && self.tables.iter().flat_map(|table| &table.rules).all(|rule| self.has(rule))
    }

    fn fits(&self, Details { conditions, phrases, terms }: &Details) -> bool {
        conditions.iter().map(Vec::len).eq(self.tables.iter().map(|table| table.rules.len()))
            && phrases.iter().all(|phrase| {
                let has_name = if let Role::Meaning(name) = &phrase.role { self.has(name) } else { true };
                (phrase.node as usize) < self.nodes.len() && self.has(&phrase.place) && has_name
            })
            && terms.iter().all(|term| (term.phrase as usize) < phrases.len() && self.has(&term.place))
    }
}

impl Edition {
    fn has_all_of(&self, tick: &Tick) -> bool {
        let is_node = |node: &u32| (*node as usize) < self.program.nodes.len();
        tick.variables.iter().all(|variable| variable.owner.iter().all(is_node))
            && tick.steps.iter().all(|step| match step {
                Step::Entered(node)
                | Step::Succeeded(node)
                | Step::Failed(node)
                | Step::Running(node)
                | Step::Halted(node)
                | Step::Stopping(node)
                | Step::HeldBack(node)
                | Step::Keeps(node, _) => is_node(node),
                Step::Changed(variable) => variable.owner.iter().all(is_node),
                Step::Read(term, _) => (*term as usize) < self.details.terms.len(),
                Step::Waiting { .. }
                | Step::Refused
                | Step::Omitted(_)
                | Step::Interrupts(_)
                | Step::Later { .. } => true,
                Step::Inferred { table, arguments, fired, .. } => {
                    self.program.tables.get(*table as usize).is_some_and(|table| {
                        arguments.len() == table.parameters.len()
                            && fired.iter().all(|(rule, ..)| (*rule as usize) < table.rules.len())
                    })
                }
            })
    }
}

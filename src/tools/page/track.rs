//! One agent's frames. Each item is stored once, however many frames have it.

use std::collections::hash_map::Entry;
use std::io::Write;

use foldhash::HashMap;
use serde::{Serialize, Serializer};

use super::Frame;

/// It is packed by itself, so that the page unpacks only the agent that it shows.
#[derive(Default)]
pub struct Track {
    /// Both are the elements of a JSON array, each after a comma.
    items: Vec<u8>,
    frames: Vec<u8>,
    places: HashMap<String, usize>,
    last: Vec<usize>,
    count: u64,
}

impl Track {
    /// A frame that is like the one before it is written as its clock alone.
    pub fn push(&mut self, frame: Frame) {
        let places: Vec<usize> = frame.items.into_iter().map(|item| self.place_of(item)).collect();
        self.count += 1;
        if places == self.last {
            _ = write!(self.frames, ",{}", frame.now);
            return;
        }
        _ = write!(self.frames, ",[{}", frame.now);
        places.iter().for_each(|place| _ = write!(self.frames, ",{place}"));
        self.frames.push(b']');
        self.last = places;
    }

    fn place_of(&mut self, item: String) -> usize {
        let next = self.places.len();
        match self.places.entry(item) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                _ = write!(self.items, ",{}", new.key());
                *new.insert(next)
            }
        }
    }

    pub fn len(&self) -> u64 {
        self.count
    }

    pub fn bytes(&self) -> usize {
        self.items.len() + self.frames.len()
    }
}

impl Serialize for Track {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let [items, frames] = [&self.items, &self.frames].map(|list| list.get(1..).unwrap_or_default());
        serializer.serialize_str(&super::pack(&[b"[[", items, b"],[", frames, b"]]"]))
    }
}

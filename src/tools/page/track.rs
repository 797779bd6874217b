//! One agent's ticks, as the page reads them.

use serde::{Serialize, Serializer};

use crate::host::trace::format::{Step, Tick};

/// It is packed by itself, so that the page unpacks only the agent that it shows.
#[derive(Default)]
pub struct Track {
    /// The items of a JSON array.
    json: Vec<u8>,
    /// The last tick that was written in full, and its program.
    last: Option<(usize, Tick)>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum ShortStep<'a> {
    /// Seven times the node, plus what became of it.
    Node(u64),
    Other(&'a Step),
}

impl Track {
    /// A tick that is like the one before it is written as its clock alone.
    pub fn push(&mut self, program: usize, tick: Tick) {
        if !self.json.is_empty() {
            self.json.push(b',');
        }
        let seconds = tick.now as f64 / 1e9;
        let repeats = self.last.as_ref().is_some_and(|(its_program, last)| {
            (*its_program, &last.variables, &last.steps) == (program, &tick.variables, &tick.steps)
        });
        let written = if repeats {
            serde_json::to_writer(&mut self.json, &seconds)
        } else {
            let steps: Vec<ShortStep> = tick.steps.iter().map(shorten).collect();
            serde_json::to_writer(&mut self.json, &(seconds, program, &tick.variables, steps))
        };
        written.expect("a vector takes any bytes");
        self.last = Some((program, tick));
    }

    pub fn bytes(&self) -> usize {
        self.json.len()
    }
}

impl Serialize for Track {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&super::pack(&[b"[", &self.json, b"]"]))
    }
}

fn shorten(step: &Step) -> ShortStep<'_> {
    let (node, event) = match *step {
        Step::Entered(node) => (node, 0),
        Step::Succeeded(node) => (node, 1),
        Step::Failed(node) => (node, 2),
        Step::Running(node) => (node, 3),
        Step::Halted(node) => (node, 4),
        Step::Stopping(node) => (node, 5),
        Step::HeldBack(node) => (node, 6),
        Step::Changed(_) | Step::Inferred { .. } | Step::Waiting { .. } | Step::Later { .. } => {
            return ShortStep::Other(step);
        }
    };
    ShortStep::Node(u64::from(node) * 7 + event)
}

//! One tick, with its reasons, as the page reads it.

use std::sync::Arc;

use serde::Serialize;

use crate::host::trace::format::{Edition, Interruption, Place, Progress, Step, Tick, Variable};
use crate::tools::why::{Line, Narrator, Outline, Remark};

#[derive(Clone)]
pub struct Frame {
    /// In nanoseconds.
    pub now: u64,
    /// The number of its program.
    pub program: usize,
    /// Each as JSON. Most are the same from one tick to the next.
    pub items: Vec<String>,
}

#[derive(Serialize)]
pub enum Item<'a> {
    /// The program's number, and for each step of a node: seven times the node, plus what became of it.
    Nodes(usize, Vec<u64>),
    Variable(&'a Variable),
    Line(&'a Line),
    Remark(&'a Remark),
    Interrupts(Interruption),
    /// The step of a test.
    Step(&'a str, Place),
    #[serde(untagged)]
    Other(&'a Step),
}

/// Makes the frames of one agent, whose program may change.
#[derive(Clone)]
pub struct Framer {
    /// That of its latest tick.
    pub program: usize,
    narrator: Narrator,
}

impl Framer {
    pub fn new(program: usize, outline: Outline) -> Framer {
        Framer { program, narrator: Narrator::new(outline) }
    }

    /// Goes on with this edition, under the next number unless it is the same. A ring repeats its program.
    pub fn following<'a>(framer: &'a mut Option<Framer>, edition: &Arc<Edition>) -> &'a mut Framer {
        let program = framer.as_ref().map_or(0, |framer| framer.program + 1);
        framer.take_if(|framer| !framer.narrator.goes_on_with(edition));
        framer.get_or_insert_with(|| Framer::new(program, Outline::new(edition.clone())))
    }

    pub fn outline(&self) -> &Outline {
        self.narrator.outline()
    }

    pub fn frame(&mut self, number: u64, tick: &Tick) -> Frame {
        let account = self.narrator.account(number, tick);
        let (mut nodes, mut items) = (Vec::new(), Vec::from_iter(tick.variables.iter().map(Item::Variable)));
        for step in &tick.steps {
            let (node, event) = match *step {
                Step::Entered(node) => (node, 0),
                Step::Succeeded(node) => (node, 1),
                Step::Failed(node) => (node, 2),
                Step::Running(node) => (node, 3),
                Step::Halted(node) => (node, 4),
                Step::Stopping(node) | Step::Keeps(node, Progress::Stopping) => (node, 5),
                Step::HeldBack(node) | Step::Keeps(node, Progress::HeldBack) => (node, 6),
                Step::Changed(_) | Step::Inferred { .. } | Step::Waiting { .. } => {
                    items.push(Item::Other(step));
                    continue;
                }
                Step::Interrupts(interruption) => {
                    items.push(Item::Interrupts(interruption));
                    continue;
                }
                Step::Read(..) | Step::Refused | Step::Omitted(_) | Step::Keeps(..) | Step::Later { .. } => {
                    continue;
                }
            };
            nodes.push(u64::from(node) * 7 + event);
        }
        let told = account.lines.iter().map(Item::Line).chain(account.remarks.iter().map(Item::Remark));
        let items = [Item::Nodes(self.program, nodes)].into_iter().chain(items).chain(told);
        Frame { now: tick.now, program: self.program, items: items.map(|item| item.json()).collect() }
    }
}

impl Item<'_> {
    pub fn json(&self) -> String {
        serde_json::to_string(self).expect("every key is a string")
    }
}

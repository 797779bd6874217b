//! What became of each node in one tick.

use std::collections::BTreeMap;

use super::{NodeId, Outline};
use crate::host::trace::format::{Interruption, Progress, Step, Tick};

#[derive(Default)]
pub struct Turns {
    /// Of the nodes that the tick has touched. Braces have the turn of the latest node in them.
    pub of: BTreeMap<NodeId, Turn>,
    /// The outermost node of each halt.
    pub halts: Vec<Halt>,
    pub progress: BTreeMap<NodeId, Vec<Progress>>,
    pub interruption: Option<Interruption>,
}

#[derive(Clone, Copy, Default)]
pub struct Turn {
    /// Nothing unless it was ticked.
    pub answer: Option<Answer>,
    /// Unless it was ticked afterwards.
    pub halting: Option<Halting>,
    /// At any time in the tick.
    pub was_halted: bool,
    pub entries: usize,
    /// The one that was ticked last.
    pub child: Option<NodeId>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Answer {
    /// It has been entered.
    Pending,
    Succeeded,
    Failed,
    Running,
    HeldBack,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Halting {
    Halted,
    Stopping,
}

pub struct Halt {
    pub node: NodeId,
    pub halting: Halting,
    /// The child that the node's owner had ticked last, and its answer until then.
    pub rival: Option<(NodeId, Answer)>,
    /// Among the tick's steps.
    pub step: usize,
}

impl Turns {
    pub fn new(outline: &Outline, tick: &Tick) -> Turns {
        // By their owners. If that is halted next, they were only a part of its halt.
        let (mut turns, mut open) = (Turns::default(), BTreeMap::<_, Vec<Halt>>::new());
        for (index, step) in tick.steps.iter().enumerate() {
            match (step, outcome(step)) {
                (&Step::Keeps(node, progress), _) => {
                    turns.progress.entry(node as NodeId).or_default().push(progress)
                }
                (&Step::Interrupts(interruption), _) => turns.interruption = Some(interruption),
                (_, Some((node, _))) if outline.is_body(node) => {}
                (_, Some((node, Ok(answer)))) => {
                    turns.halts.extend(open.remove(&Some(node)).unwrap_or_default());
                    turns.note_answer(outline, node, answer);
                }
                (_, Some((node, Err(halting)))) => {
                    open.remove(&Some(node));
                    let owner = outline.owner(node).map(|(owner, _)| owner);
                    let rival = owner.and_then(|owner| turns.latest_child(owner));
                    // What a cleanup halts is no part of the halt that it runs in.
                    let halts = if outline.is_in_plain_cleanup(node) {
                        &mut turns.halts
                    } else {
                        open.entry(owner).or_default()
                    };
                    halts.push(Halt { node, halting, rival, step: index });
                    let turn = turns.of.entry(node).or_default();
                    (turn.halting, turn.was_halted) = (Some(halting), true);
                }
                (_, None) => {}
            }
        }
        turns.halts.extend(open.into_values().flatten());
        turns.halts.sort_by_key(|halt| halt.step);
        turns
    }

    fn note_answer(&mut self, outline: &Outline, mut node: NodeId, answer: Answer) {
        let turn = self.of.entry(node).or_default();
        if answer == Answer::Pending {
            (turn.entries, turn.child) = (turn.entries + 1, None);
        } else if (turn.answer, answer) == (Some(Answer::HeldBack), Answer::Running) {
            return;
        }
        loop {
            let turn = self.of.entry(node).or_default();
            (turn.answer, turn.halting) = (Some(answer), None);
            let Some(parent) = outline.parent(node) else { return };
            self.of.entry(parent).or_default().child = Some(node);
            if !outline.is_body(parent) {
                return;
            }
            node = parent;
        }
    }

    pub fn answer(&self, node: NodeId) -> Option<Answer> {
        self.of.get(&node)?.answer
    }

    pub fn latest_child(&self, node: NodeId) -> Option<(NodeId, Answer)> {
        let child = self.of.get(&node)?.child?;
        Some((child, self.answer(child)?))
    }

    /// Those that are over by the end of the tick.
    pub fn ended(&self) -> impl Iterator<Item = NodeId> {
        let has_ended = |turn: &Turn| {
            turn.halting == Some(Halting::Halted)
                || matches!(turn.answer, Some(Answer::Succeeded | Answer::Failed))
        };
        self.of.iter().filter(move |(_, turn)| has_ended(turn)).map(|(&node, _)| node)
    }

    pub fn time_left(&self, node: NodeId) -> Option<u64> {
        let left =
            |progress: &Progress| if let Progress::TimeLeft(left) = progress { Some(*left) } else { None };
        self.progress.get(&node)?.iter().find_map(left)
    }

    /// The outermost node inside this one that is left stopping.
    pub fn stopping_in(&self, outline: &Outline, node: NodeId) -> Option<NodeId> {
        let mut inside = self.progress.range(node + 1..outline.extent(node).1);
        inside
            .find(|(it, kept)| !outline.is_body(**it) && kept.contains(&Progress::Stopping))
            .map(|(&it, _)| it)
    }
}

/// The node that a step is about, and how it is ticked or halted.
pub fn outcome(step: &Step) -> Option<(NodeId, Result<Answer, Halting>)> {
    let (node, outcome) = match *step {
        Step::Entered(node) => (node, Ok(Answer::Pending)),
        Step::Succeeded(node) => (node, Ok(Answer::Succeeded)),
        Step::Failed(node) => (node, Ok(Answer::Failed)),
        Step::Running(node) => (node, Ok(Answer::Running)),
        Step::HeldBack(node) => (node, Ok(Answer::HeldBack)),
        Step::Halted(node) => (node, Err(Halting::Halted)),
        Step::Stopping(node) => (node, Err(Halting::Stopping)),
        Step::Changed(_)
        | Step::Inferred { .. }
        | Step::Waiting { .. }
        | Step::Later { .. }
        | Step::Read(..)
        | Step::Refused
        | Step::Omitted(_)
        | Step::Keeps(..)
        | Step::Interrupts(_) => return None,
    };
    Some((node as NodeId, outcome))
}

impl Answer {
    /// After a node's name.
    pub fn in_words(self) -> &'static str {
        match self {
            Answer::Pending => "was under way when the tick broke off",
            Answer::Succeeded => "has succeeded",
            Answer::Failed => "has failed",
            Answer::Running => "is running",
            Answer::HeldBack => "is held back",
        }
    }
}

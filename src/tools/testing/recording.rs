//! Runs tests again while keeping their ticks. They always go the same way, so only those that are wanted pay for it.

use std::collections::VecDeque;
use std::sync::Arc;

use super::runner::{Audience, Occasion};
use super::sharing::Group;
use super::{Stage, stand_ins};
use crate::base::diagnostic::Finding;
use crate::base::source::Span;
use crate::front::ir::{Program, Test};
use crate::host::behavior::Compiled;
use crate::host::trace::Observer;
use crate::host::trace::format::{Edition, Tick};
use crate::host::trace::transcript::Transcript;

/// The nodes of a tree, times the ticks that are kept of one step.
const MOST_WORK: usize = 2_000_000;

pub struct Recording {
    pub edition: Arc<Edition>,
    /// The last of them.
    pub shots: Vec<Shot>,
    pub failure: Option<Finding>,
}

impl Recording {
    /// The stretches in which no tick is missing. What is known of one says nothing of the next.
    pub fn unbroken(&self) -> impl Iterator<Item = &[Shot]> {
        self.shots.chunk_by(|shot, next| shot.number + 1 == next.number)
    }
}

/// A tick, a stop or a halt, or the tables that an `expect` has asked.
pub struct Shot {
    pub step: Span,
    /// Counted from 1, and how many the step has.
    pub round: (u64, u64),
    /// Counted from 1 among all the test's, kept or not.
    pub number: u64,
    pub tick: Tick,
}

/// Keeps at most so many shots of each.
pub fn record(program: &Arc<Program>, tests: &[&Test], most: usize, mut each: impl FnMut(&Test, Recording)) {
    if tests.is_empty() {
        return;
    }
    let (host, shared) = (stand_ins::host(program), Edition::without_nodes(program));
    let stage = Stage::new(program, &host);
    for &test in tests {
        let (edition, transcript) = (shared.clone(), Transcript::default());
        let mut camera = Camera { edition, most, per_step: 0, count: 0, shots: VecDeque::new(), transcript };
        let mut failures = Vec::new();
        program.with_stack(|| stage.run(&Group::of_one(test), &mut camera, &mut failures));
        camera.develop();
        each(
            test,
            Recording {
                edition: Arc::new(camera.edition),
                shots: camera.shots.into(),
                failure: failures.pop().map(|(_, failure)| failure),
            },
        );
    }
}

struct Camera {
    edition: Edition,
    most: usize,
    per_step: u64,
    count: u64,
    shots: VecDeque<Shot>,
    transcript: Transcript,
}

impl Camera {
    fn develop(&mut self) {
        if let (Some(tick), Some(shot)) = (self.transcript.take(), self.shots.back_mut()) {
            shot.tick = tick;
        }
    }
}

impl Audience for Camera {
    fn meet(&mut self, tree: &Compiled) {
        self.edition = self.edition.with_nodes_of(tree);
        self.per_step = (MOST_WORK / tree.plan.nodes.len().max(1)).clamp(1, self.most) as u64;
    }

    fn observer(&mut self, occasion: Occasion) -> Option<&mut dyn Observer> {
        let Occasion::Step { span, round, of, now } = occasion else { return None };
        self.develop();
        self.count += 1;
        if of - round >= self.per_step {
            return None;
        }
        if self.shots.len() == self.most {
            self.shots.pop_front();
        }
        let tick = Tick { now: now.as_nanos() as u64, ..Tick::default() };
        self.shots.push_back(Shot { step: span, round: (round, of), number: self.count, tick });
        Some(&mut self.transcript)
    }
}

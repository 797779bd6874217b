//! Runs tests again while keeping their ticks. They always go the same way, so only those that are wanted pay for it.

use std::collections::VecDeque;
use std::sync::Arc;

use super::runner::{Audience, Occasion};
use super::sharing::Group;
use super::{Stage, stand_ins};
use crate::base::diagnostic::Finding;
use crate::base::source::{Sources, Span};
use crate::base::words::thousands;
use crate::front::ir::{Program, Test};
use crate::front::syntax::token::code_excerpt;
use crate::host::behavior::Compiled;
use crate::host::trace::Observer;
use crate::host::trace::format::{Edition, Node, Step, Tick};
use crate::host::trace::transcript::Transcript;

/// What a shot may hold on average. Where ticks have more steps than this, fewer are kept, so that a large tree costs no more.
const STEPS_A_SHOT: usize = 200;
/// However large they are.
const FEWEST_SHOTS: usize = 3;

pub struct Recording {
    /// That of the tree, and one with a single node that stands for every `expect`.
    pub editions: [Arc<Edition>; 2],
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

/// A tick, a stop, a halt or an `expect`.
pub struct Shot {
    pub step: Span,
    /// Counted from 1, and how many the step has.
    pub round: (u64, u64),
    /// Counted from 1 among all the test's, kept or not.
    pub number: u64,
    /// Which of the two.
    pub edition: usize,
    pub tick: Tick,
}

impl Shot {
    /// Its step's text, and which round it is.
    pub fn caption(&self, sources: &Sources) -> String {
        let step = code_excerpt(sources.text(self.step));
        match self.round {
            (_, 1) => step,
            (round, of) => format!("{step} ({} of {})", thousands(round), thousands(of)),
        }
    }
}

const OF_CLAIMS: usize = 1;

/// Keeps at most so many shots of each.
pub fn record(program: &Arc<Program>, tests: &[&Test], most: usize, mut each: impl FnMut(&Test, Recording)) {
    if tests.is_empty() {
        return;
    }
    let (host, shared) = (stand_ins::host(program), Edition::without_nodes(program));
    let stage = Stage::new(program, &host);
    for &test in tests {
        let (editions, transcript) = ([shared.clone(), shared.clone()], Transcript::default());
        let mut camera =
            Camera { editions, most, per_step: 0, count: 0, steps: 0, shots: VecDeque::new(), transcript };
        let mut failures = Vec::new();
        program.with_stack(|| stage.run(&Group::of_one(test), &mut camera, &mut failures));
        camera.develop();
        let failure = failures.pop().map(|(_, failure)| failure);
        each(
            test,
            Recording { editions: camera.editions.map(Arc::new), shots: camera.shots.into(), failure },
        );
    }
}

struct Camera {
    editions: [Edition; 2],
    most: usize,
    per_step: u64,
    count: u64,
    /// In all the shots.
    steps: usize,
    shots: VecDeque<Shot>,
    transcript: Transcript,
}

impl Camera {
    fn develop(&mut self) {
        let (Some(mut tick), Some(shot)) = (self.transcript.take(), self.shots.back_mut()) else { return };
        if shot.edition == OF_CLAIMS {
            let holds = tick.steps.iter().rev().find_map(|step| {
                if let Step::Read(_, value) = step { Some(value.as_deref() == Some("true")) } else { None }
            });
            tick.steps.insert(0, Step::Entered(0));
            tick.steps.push(if holds == Some(true) { Step::Succeeded(0) } else { Step::Failed(0) });
        }
        self.steps += tick.steps.len();
        shot.tick = tick;
    }
}

impl Audience for Camera {
    fn meet(&mut self, tree: &Compiled, probes: &Compiled) {
        self.editions = [tree, probes].map(|compiled| self.editions[0].with_nodes_of(compiled));
        let (kind, label, nowhere) = ("condition".to_owned(), "expect".to_owned(), (0, 0, 0));
        self.editions[OF_CLAIMS].program.nodes.push(Node {
            parent: 0,
            kind,
            label,
            head: nowhere,
            whole: nowhere,
        });
        self.per_step =
            (self.most * STEPS_A_SHOT / tree.plan.nodes.len().max(STEPS_A_SHOT)).max(FEWEST_SHOTS) as u64;
    }

    fn observer(&mut self, occasion: Occasion) -> Option<&mut dyn Observer> {
        let (step, round, edition, now) = match occasion {
            Occasion::Step { span, round, of, now } => (span, (round, of), 0, now),
            Occasion::Claim { span, now } => (span, (1, 1), OF_CLAIMS, now),
            Occasion::Value => return None,
        };
        self.develop();
        self.count += 1;
        if round.1 - round.0 >= self.per_step {
            return None;
        }
        while self.shots.len() >= self.most
            || self.steps > self.most * STEPS_A_SHOT && self.shots.len() >= FEWEST_SHOTS
        {
            self.steps -= self.shots.pop_front().map_or(0, |shot| shot.tick.steps.len());
        }
        let tick = Tick { now: now.as_nanos() as u64, ..Tick::default() };
        self.shots.push_back(Shot { step, round, number: self.count, edition, tick });
        Some(&mut self.transcript)
    }
}

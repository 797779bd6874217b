//! From a way that a search has found to a run that an agent really takes.
//!
//! `story` joins its ticks into one set of facts, `values` finds what meets them, `seed` what draws so, and `replay` tries it.

mod replay;
mod seed;
mod story;
mod values;

use std::collections::BTreeSet;

use story::Story;

use super::budget::{Meter, Spent};
use super::machine::{Entry, Holder, Machine, Mode};
use crate::base::Status;
use crate::base::arithmetic::Word;
use crate::base::source::Span;
use crate::front::ir::{Event, Id, Leaf};

pub struct Run {
    pub seed: u64,
    pub ticks: Vec<Tick>,
}

#[derive(Default)]
pub struct Tick {
    pub step: i64,
    /// The others stay as they were.
    pub inputs: Vec<(Call, Vec<Word>)>,
    pub sent: Vec<(Id<Event>, Vec<Word>)>,
    /// Of every call of an action, in order.
    pub answers: Vec<(Id<Leaf>, Answer)>,
}

/// Of an input, with nothing for an argument that is left out. Equal arguments have equal bits.
pub type Call = (Id<Leaf>, Vec<Option<Word>>);

#[derive(Clone, PartialEq)]
pub struct Answer {
    pub status: Status,
    /// By the places of their parameters.
    pub outputs: Vec<(usize, Word)>,
}

/// Why no run was found.
#[derive(Clone, Copy)]
pub enum Obstacle {
    /// No values were found. It says where they were asked about, unless that was in a condition of the block.
    Numbers(Option<Span>),
    Chance,
    LongList,
}

pub struct Miss {
    pub obstacle: Obstacle,
    /// What may have been too blurred, the likeliest first.
    pub suspects: Vec<BTreeSet<Holder>>,
}

pub fn find(machine: &mut Machine, journal: &[Entry], meter: &mut Meter) -> Result<Result<Run, Miss>, Spent> {
    let (model, terms) = (machine.model, &mut machine.terms);
    let (mut blurred, mut forgotten) = (BTreeSet::new(), BTreeSet::new());
    for entry in journal {
        match *entry {
            Entry::Held { blurred: Some(holder), .. } => _ = blurred.insert(holder),
            Entry::Forgot(holder) => _ = forgotten.insert(holder),
            _ => {}
        }
    }
    let miss = |obstacle, likeliest| {
        Ok(Err(Miss { obstacle, suspects: vec![likeliest, blurred.clone(), forgotten.clone()] }))
    };
    let mut story = Story::default();
    for entry in journal {
        let told = story.add(terms, entry);
        meter.spend(terms.work.take())?;
        if let Err((pc, suspects)) = told {
            return miss(Obstacle::Numbers(model.place_of(pc)), suspects);
        }
    }
    let unsolved = Obstacle::Numbers(story.hardest.and_then(|pc| model.place_of(pc)));
    let Some(values) = values::find(terms, &story, meter)? else { return miss(unsolved, BTreeSet::new()) };
    let Some(ticks) = values.ticks(model.program, terms, &story) else {
        return miss(Obstacle::LongList, BTreeSet::new());
    };
    let seed = match machine.mode {
        Mode::Narrow { seed: Some(seed) } => Some(seed),
        _ => seed::find(terms, &story, &values, meter)?,
    };
    let Some(seed) = seed else { return miss(Obstacle::Chance, BTreeSet::new()) };
    let run = Run { seed, ticks };
    if replay::reaches_goal(model, &run) { Ok(Ok(run)) } else { miss(unsolved, forgotten.clone()) }
}

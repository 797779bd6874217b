//! Which searches are made for one goal, and in what order.
//!
//! A wide search can show that no run reaches the goal, or how many ticks one takes at least. A narrow one can only find runs.

use foldhash::HashMap;

use super::budget::{Meter, Spent};
use super::doubt::{Cause, Doubt};
use super::machine::{Mode, Precision};
use super::model::{self, Aim, Goal, Model, Slice, Subject};
use super::search::{Search, Searched};
use super::witness::Run;
use crate::base::diagnostic::Finding;
use crate::compile::NodeId;
use crate::front::ir::{Expr, ExprKind};

/// Tried one after another, where a run needs more luck than a search for its seed can have.
const SEEDS: u64 = 4_000;

/// Only the first so many are followed for any number of ticks.
const DEEP_SEEDS: u64 = 4;

/// Of a last search, which goes deep where the wide one has used up its budget.
const BREADTH: usize = 16;

/// For expanding and compiling a node or a term.
const STEPS_OF_A_PART: u64 = 20;

pub enum Reach {
    Never,
    /// None of `safe_ticks` does, so that may show it to be the shortest.
    By {
        run: Run,
        safe_ticks: usize,
    },
    Unknown(Doubt),
}

pub struct Answer {
    pub reach: Reach,
    /// Of the last search.
    pub states: usize,
    /// If a list had a bound.
    pub list_length: Option<u64>,
}

/// Whether a run leaves a condition as `wanted`. Where any of its parts would do, each is asked alone, and so needs less of the tree.
pub fn reach_condition(
    subject: &Subject,
    condition: &Expr,
    wanted: bool,
    meter: &mut Meter,
) -> Result<Answer, Finding> {
    let (mut parts, mut pending) = (Vec::new(), vec![(condition, wanted)]);
    while let Some((part, wanted)) = pending.pop() {
        match (&part.kind, wanted) {
            (ExprKind::Not, _) => pending.push((&part.operands[0], !wanted)),
            (ExprKind::All, false) | (ExprKind::Any, true) => {
                pending.extend(part.operands.iter().rev().map(|it| (it, wanted)))
            }
            _ => parts.push((part, wanted)),
        }
    }
    let (mut all, mut best, mut safe_ticks) =
        (Answer { reach: Reach::Never, states: 0, list_length: None }, None::<Run>, usize::MAX);
    for (number, &(part, wanted)) in (1..).zip(&parts) {
        let most_ticks = best.as_ref().map_or(usize::MAX, |run| run.ticks.len() - 1);
        let share = if number == parts.len() { 1 } else { 2 };
        let answer = meter
            .with_part(share, |meter| reach(subject, Aim::Condition(wanted), &[part], most_ticks, meter))?;
        all.states += answer.states;
        all.list_length = all.list_length.into_iter().chain(answer.list_length).min();
        match answer.reach {
            Reach::Never => {}
            Reach::By { run, safe_ticks: own } => (best, safe_ticks) = (Some(run), safe_ticks.min(own)),
            Reach::Unknown(doubt) if doubt.safe_ticks < safe_ticks => {
                (safe_ticks, all.reach) = (doubt.safe_ticks, Reach::Unknown(doubt))
            }
            Reach::Unknown(_) => {}
        }
    }
    Ok(Answer { reach: best.map_or(all.reach, |run| Reach::By { run, safe_ticks }), ..all })
}

/// `conditions` are the goal's own probes.
pub fn reach(
    subject: &Subject,
    aim: Aim,
    conditions: &[&Expr],
    most_ticks: usize,
    meter: &mut Meter,
) -> Result<Answer, Finding> {
    if most_ticks == 0 || meter.left() == 0 {
        let reach = if most_ticks == 0 { Reach::Never } else { Reach::Unknown(Doubt::without_steps()) };
        return Ok(Answer { reach, states: 0, list_length: None });
    }
    let (program, plan) = (subject.program, subject.plan(conditions));
    let goal = Goal { assumptions: subject.assumptions.conditions.len(), aim };
    let mut attempt = Attempt { most_ticks, safe_ticks: 0, states: 0, found: None };
    // If that is too much already, the first search says so.
    _ = meter.spend(STEPS_OF_A_PART * model::size(&plan));
    let mut groups = None;
    if let Some(slice) = Slice::find(program, &plan, goal.assumptions) {
        let (smaller, stand_ins) = model::cut(subject, &plan, &slice);
        let model =
            Model::new(subject, smaller, Goal { assumptions: slice.kept_assumptions(), aim }, stand_ins)?;
        if let Ok(None) = meter.with_part(3, |meter| attempt.search_widely(&model, meter)) {
            return Ok(attempt.answer(&model, Reach::Never));
        }
        groups = Some(slice.group_of_each(&plan));
    }
    let model = Model::new(subject, plan, goal, HashMap::default())?;
    if let Some(groups) = &groups {
        let a_little_longer = most_ticks.min(attempt.a_little_longer());
        meter.with_part(4, |meter| {
            attempt.search_narrowly(&model, Some(groups), usize::MAX, a_little_longer, meter)
        });
    }
    let doubt = match attempt.has_shortest() {
        true => None,
        false => match meter.keeping_part(8, |meter| attempt.search_widely(&model, meter)) {
            Ok(None) => return Ok(attempt.answer(&model, Reach::Never)),
            Ok(Some(run)) => {
                return Ok(attempt.answer(&model, Reach::By { safe_ticks: run.ticks.len() - 1, run }));
            }
            Err(doubt) => Some(doubt),
        },
    };
    if let Some(doubt) = &doubt {
        let (parts, breadth) = if let Cause::Spent(_) = doubt.cause { (1, BREADTH) } else { (4, usize::MAX) };
        meter.with_part(parts, |meter| attempt.search_narrowly(&model, None, breadth, most_ticks, meter));
    }
    let reach = match (attempt.found.take(), doubt) {
        (Some(run), _) => Reach::By { run, safe_ticks: attempt.safe_ticks },
        (None, doubt) => Reach::Unknown(doubt.expect("there is a doubt unless there is a run")),
    };
    Ok(attempt.answer(&model, reach))
}

struct Attempt {
    most_ticks: usize,
    /// No run of so many ticks reaches the goal.
    safe_ticks: usize,
    states: usize,
    /// The shortest from a narrow search.
    found: Option<Run>,
}

impl Attempt {
    fn answer(&self, model: &Model, reach: Reach) -> Answer {
        Answer {
            reach,
            states: self.states,
            list_length: (!model.walked_lists.is_empty()).then_some(model.list_length),
        }
    }

    /// Than the shortest that there can be.
    fn a_little_longer(&self) -> usize {
        2 * self.safe_ticks + 4
    }

    fn has_shortest(&self) -> bool {
        self.found.as_ref().is_some_and(|run| run.ticks.len() <= self.safe_ticks + 1)
    }

    /// Nothing if no run reaches the goal.
    fn search_widely(&mut self, model: &Model, meter: &mut Meter) -> Result<Option<Run>, Doubt> {
        let mut precision = Precision::default();
        let most_ticks = self.found.as_ref().map_or(self.most_ticks, |run| run.ticks.len() - 1);
        loop {
            let mut search = Search::new(model, Mode::Wide, precision, None);
            let searched = search.run(most_ticks, meter);
            (self.safe_ticks, self.states) = (self.safe_ticks.max(search.safe_ticks), search.state_count());
            let cause = match searched {
                Ok(Searched::Exhausted) => return Ok(self.found.take()),
                Ok(Searched::Found(run)) => return Ok(Some(run)),
                Ok(Searched::Closer(closer)) => {
                    precision = closer;
                    continue;
                }
                Ok(Searched::Stuck(obstacle)) => Cause::Obstacle(obstacle),
                Err(spent) => Cause::Spent(spent),
            };
            return Err(Doubt::new(model, &search.machine.precision, cause, self.safe_ticks));
        }
    }

    fn search_narrowly(
        &mut self,
        model: &Model,
        in_step: Option<&[Option<NodeId>]>,
        breadth: usize,
        most_ticks: usize,
        meter: &mut Meter,
    ) {
        let draws = model.draws();
        let seeds = (0..if draws { SEEDS } else { 0 }).map(Some);
        for seed in [None].into_iter().chain(seeds) {
            let mut most_ticks = self.found.as_ref().map_or(most_ticks, |run| run.ticks.len() - 1);
            if seed.is_some_and(|seed| seed >= DEEP_SEEDS) {
                most_ticks = most_ticks.min(self.a_little_longer());
            }
            let mut search = Search::new(model, Mode::Narrow { seed }, Precision::default(), in_step);
            search.breadth = breadth;
            let parts = if !draws {
                1
            } else if seed.is_none() {
                2
            } else {
                8
            };
            match meter.with_part(parts, |meter| search.run(most_ticks, meter)) {
                Ok(Searched::Found(run)) => (self.found, self.states) = (Some(run), search.state_count()),
                // Real draws do no more than open ones.
                Ok(Searched::Exhausted) if seed.is_none() && breadth == usize::MAX => return,
                Ok(_) | Err(Spent::Steps | Spent::Memory) => {}
            }
            if self.has_shortest() || meter.left() == 0 {
                return;
            }
        }
    }
}

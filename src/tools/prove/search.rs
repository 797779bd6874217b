//! Goes through a model's states, a tick at a time, so that the first run to reach the goal has the fewest ticks.

use foldhash::HashSet;
use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::budget::{Meter, Spent};
use super::machine::{Entry, Fork, Machine, Mode, Path, Precision, Stage, State, Stop, Way};
use super::model::Model;
use super::witness::{self, Obstacle, Run};
use crate::compile::NodeId;

/// Runs that reach the goal, but that no agent was found to take, before a search gives up.
const MOST_MISSES: usize = 32;

/// Copying and hashing so many bytes is a step.
const BYTES_A_STEP: u64 = 24;

pub enum Searched {
    /// No run reaches the goal, of as many ticks as were asked for.
    Exhausted,
    Found(Run),
    /// Blurring has misled it.
    Closer(Precision),
    Stuck(Obstacle),
}

pub struct Search<'a> {
    pub machine: Machine<'a>,
    /// For each node, its group. All in a group then do alike within a tick.
    in_step: Option<&'a [Option<NodeId>]>,
    /// It goes on from only so many of each tick's first states, and as many of its last. Those have kept to one way longest.
    pub breadth: usize,
    states: IndexSet<State, FixedState>,
    /// For each state: the one before it, and the way taken at each fork since.
    trails: Vec<(usize, Box<[u32]>)>,
    state_bytes: u64,
    /// The paths that have come to a fork in the ticks at hand.
    met: HashSet<Path>,
    met_bytes: u64,
    misses: Vec<Obstacle>,
    /// No run of so many ticks reaches the goal.
    pub safe_ticks: usize,
}

impl<'a> Search<'a> {
    pub fn new(
        model: &'a Model,
        mode: Mode,
        precision: Precision,
        in_step: Option<&'a [Option<NodeId>]>,
    ) -> Search<'a> {
        let machine = Machine::new(model, mode, precision);
        Search {
            states: IndexSet::from_iter([machine.new_agent()]),
            trails: vec![Default::default()],
            machine,
            in_step,
            breadth: usize::MAX,
            state_bytes: 0,
            met: HashSet::default(),
            met_bytes: 0,
            misses: Vec::new(),
            safe_ticks: 0,
        }
    }

    pub fn state_count(&self) -> usize {
        self.states.len()
    }

    pub fn run(&mut self, most_ticks: usize, meter: &mut Meter) -> Result<Searched, Spent> {
        let mut layer = 0..1;
        for ticks in 1..=most_ticks {
            for from in layer.clone() {
                if (from - layer.start).min(layer.end - 1 - from) >= self.breadth {
                    continue;
                }
                (meter.progress.states, meter.progress.ticks) = (self.states.len(), ticks);
                if let Some(searched) = self.tick(from, meter)? {
                    return Ok(searched);
                }
            }
            if self.misses.is_empty() {
                self.safe_ticks = ticks;
            } else if self.machine.mode == Mode::Wide {
                break;
            }
            layer = layer.end..self.states.len();
            if layer.is_empty() {
                break;
            }
            (self.met, self.met_bytes) = (HashSet::default(), 0);
        }
        Ok(self.misses.first().map_or(Searched::Exhausted, |&obstacle| Searched::Stuck(obstacle)))
    }

    /// Every way through one tick. Gives something only if the search is over.
    fn tick(&mut self, from: usize, meter: &mut Meter) -> Result<Option<Searched>, Spent> {
        let mut pending = vec![(Path::new(self.states[from].clone()), Vec::new())];
        while let Some((mut path, ways)) = pending.pop() {
            let bytes = path.state.bytes();
            match self.machine.advance(&mut path) {
                Stop::Pause => pending.push((path, ways)),
                Stop::Fork(fork) => self.branch(path, &ways, fork, &mut pending, meter)?,
                Stop::Rests => self.add(path, from, ways),
                Stop::Reached => {
                    if let Some(searched) = self.try_out(from, &ways, meter)? {
                        return Ok(Some(searched));
                    }
                }
            }
            meter.spend(self.machine.terms.work.take() + bytes / BYTES_A_STEP)?;
            // To forget them only costs time.
            if self.met_bytes > meter.budget.bytes / 4 {
                (self.met, self.met_bytes) = (HashSet::default(), 0);
            }
            if self.state_bytes + self.met_bytes + self.machine.bytes() + pending.len() as u64 * bytes
                > meter.budget.bytes
            {
                return Err(Spent::Memory);
            }
        }
        Ok(None)
    }

    fn branch(
        &mut self,
        mut path: Path,
        taken: &[u32],
        Fork(ways): Fork,
        pending: &mut Vec<(Path, Vec<u32>)>,
        meter: &mut Meter,
    ) -> Result<(), Spent> {
        self.machine.forget(&mut path);
        if ways.len() > 1 && !path.is_retrying && path.stage != Stage::Before {
            if self.met.contains(&path) {
                return Ok(());
            }
            self.met_bytes += path.state.bytes();
            self.met.insert(path.clone());
        }
        let group = self.in_step.filter(|_| path.stage == Stage::Ticking);
        let group = group.and_then(|groups| *groups.get(self.machine.model.origins[path.pc as usize])?);
        let occasion = group.map(|group| (group, matches!(ways.first(), Some(Way::Pick(_)))));
        let habit = path.habits.iter().find(|(own, _)| Some(*own) == occasion).map(|&(_, way)| way);
        for (index, way) in ways.iter().enumerate().rev() {
            if habit.is_some_and(|habit| index != habit.min(ways.len() - 1)) {
                continue;
            }
            let mut next = path.clone();
            next.habits.extend(occasion.filter(|_| habit.is_none()).map(|occasion| (occasion, index)));
            if self.machine.take(&mut next, way) {
                pending.push((next, [taken, &[index as u32]].concat()));
            }
            meter.spend(
                self.machine.terms.work.take() + (path.state.bytes() + taken.len() as u64) / BYTES_A_STEP,
            )?;
        }
        Ok(())
    }

    fn add(&mut self, path: Path, from: usize, ways: Vec<u32>) {
        let Some(state) = self.machine.rest(path) else { return };
        let bytes = state.bytes() + 4 * ways.len() as u64;
        if self.states.insert(state) {
            self.trails.push((from, ways.into()));
            self.state_bytes += bytes;
        }
    }

    /// Of a run that has reached the goal.
    fn try_out(&mut self, from: usize, last: &[u32], meter: &mut Meter) -> Result<Option<Searched>, Spent> {
        let journal = self.retrace(from, last);
        let miss = match witness::find(&mut self.machine, &journal, meter)? {
            Ok(run) => return Ok(Some(Searched::Found(run))),
            Err(miss) => miss,
        };
        if let Some(precision) =
            miss.suspects.iter().find_map(|suspects| self.machine.precision.closer(suspects))
        {
            return Ok(Some(Searched::Closer(precision)));
        }
        self.misses.push(miss.obstacle);
        Ok((self.misses.len() == MOST_MISSES).then(|| Searched::Stuck(self.misses[0])))
    }

    fn retrace(&mut self, from: usize, last: &[u32]) -> Vec<Entry> {
        let earlier = std::iter::successors(Some(from), |&state| Some(self.trails[state].0))
            .take_while(|&state| state > 0);
        let mut ticks = Vec::from_iter(
            [(from, last)].into_iter().chain(earlier.map(|it| (self.trails[it].0, &*self.trails[it].1))),
        );
        self.machine.journal = Some(Vec::new());
        while let Some((from, ways)) = ticks.pop() {
            let (mut path, mut ways) = (Path::new(self.states[from].clone()), ways.iter());
            loop {
                match self.machine.advance(&mut path) {
                    Stop::Pause => {}
                    Stop::Fork(Fork(all)) => {
                        self.machine.forget(&mut path);
                        self.machine
                            .take(&mut path, &all[*ways.next().expect("it forks as it did") as usize]);
                    }
                    Stop::Rests => {
                        self.machine.rest(path);
                        break;
                    }
                    Stop::Reached => break,
                }
            }
        }
        self.machine.journal.take().unwrap_or_default()
    }
}

//! From the end of a tick to a state, in which whatever cannot matter any more is gone.

use super::live::Content;
use super::values::{FAR, LONGEST_AGO};
use super::{Entry, Holder, Machine, Mode, Path, Stage, State};
use crate::base::arithmetic::{Binary, Word};
use crate::compile::NodeId;
use crate::front::ir::Type;
use crate::runtime::{CLOCK, Slot};
use crate::tools::prove::model::Thing;
use crate::tools::prove::symbolic::{Fact, Facts, Key, Kind, Name, Set, Solved, Sort, Value};

/// The new state so far.
struct Keeper {
    state: State,
    /// What each of its unknowns stands for, and can be. Words that held one value still do.
    held: Vec<(Value, Set, Value)>,
}

impl Machine<'_> {
    pub(super) fn is_exact(&self, holder: Holder) -> bool {
        self.mode != Mode::Wide || self.precision.keeps_any(holder)
    }

    /// Nothing if no run comes here after all.
    pub fn rest(&mut self, mut path: Path) -> Option<State> {
        let Stage::After(waited) = path.stage else { unreachable!("the tick is not over") };
        let live = self.live_words(&path.state.words);
        if self.mode != Mode::Wide {
            self.pin(&mut path)?;
        }
        let (words, mut activity) =
            (vec![0; path.state.words.len()].into(), std::mem::take(&mut path.state.activity));
        activity.begin_tick();
        let state = State { words, open: Vec::new(), facts: Facts::default(), activity, waited };
        let mut keeper = Keeper { state, held: Vec::new() };
        for (slot, content) in live {
            let value = match content {
                Content::Control => Value::Known(path.state.words[usize::from(slot)]),
                Content::Value(holder, ty) => {
                    self.keep(&path, path.state.get(slot), holder, ty, &mut keeper)?
                }
                Content::Deadline(node) => {
                    self.keep_deadline(&path, path.state.get(slot), node, &mut keeper)?
                }
            };
            keeper.state.put(slot, value);
        }
        self.keep_queues(&path, &mut keeper)?;
        self.keep_clock(&path, &mut keeper)?;
        let held = |id| keeper.held.iter().find(|(value, ..)| *value == Value::Open(id))?.2.term();
        for &([a, b], order) in &path.state.facts.orders {
            if let (Some(a), Some(b)) = (held(a), held(b)) {
                keeper.state.facts.add(&self.terms, &Fact::Stands(a, b, order));
            }
        }
        Some(keeper.state)
    }

    /// A word whose value a state could not say exactly takes one that fits.
    fn pin(&mut self, path: &mut Path) -> Option<()> {
        let (knots, state_words) = (path.state.facts.knots(&self.terms), self.model.plan.state_words);
        let is_tied =
            |id| self.terms.as_unknown(id).is_none() || knots.iter().any(|(ids, _)| ids.contains(&id));
        let open =
            path.state.open.iter().filter(|&&(slot, id)| {
                usize::from(slot) < state_words && self.terms[id].kind != Kind::Moment
            });
        let mut unknowns = self.terms.within(open.map(|&(_, id)| id).filter(|&id| is_tied(id)));
        unknowns.retain(|&id| self.terms.as_unknown(id).is_some());
        for id in unknowns {
            let sort = self.terms.sort(id);
            let key = match knots.iter().find(|(ids, _)| ids.contains(&id)) {
                Some((_, knot)) => match self.solve(knot.clone()) {
                    Solved::Found(values) => sort.key(values.iter().find(|(own, _)| *own == id)?.1),
                    Solved::Impossible | Solved::Unsure => return None,
                },
                None => path.state.facts.range(&self.terms, id).plainest(sort),
            };
            self.learn(path, &Fact::Among(id, Set::point(key))).then_some(())?;
        }
        Some(())
    }

    /// A moment is then told from this tick.
    fn offset_from_now(&mut self, path: &Path, value: Value) -> Option<(Value, Set)> {
        let offset =
            self.terms.binary(Binary::AddInt, self.terms.offset(value)?, Value::Known(-path.step as Word));
        let range = self.range(path, offset, Sort::Int).and(&Set::between(LONGEST_AGO, Key::MAX));
        // Or a time of any length would be a new one on each tick.
        let has_no_end = range.ends().is_some_and(|(_, last)| last > FAR);
        Some((offset, if has_no_end { range.or(&Set::between(FAR, Key::MAX)) } else { range }))
    }

    fn keep(
        &mut self,
        path: &Path,
        value: Value,
        holder: Holder,
        ty: Type,
        keeper: &mut Keeper,
    ) -> Option<Value> {
        let (is_number, moment) =
            (matches!(ty, Type::Int | Type::Float | Type::Duration), self.offset_from_now(path, value));
        if !is_number && value.word().is_some() {
            return Some(value);
        }
        let (is_moment, sort) =
            (moment.is_some(), value.term().map_or(Sort::of(ty), |id| self.terms.sort(id)));
        let (value, range) = moment.unwrap_or_else(|| (value, self.range(path, value, sort)));
        if !is_number || self.mode != Mode::Wide || self.precision.keeps(holder, &range) {
            let kept = self.hold(value, range, sort, None, keeper)?;
            return Some(if is_moment { self.terms.add(Kind::Moment, &[kept]) } else { kept });
        }
        let mut blurred = self.model.landmarks.blur(&range, sort);
        if is_moment {
            blurred =
                blurred.and(&Set::between(LONGEST_AGO, if range.ends()?.1 <= FAR { FAR } else { Key::MAX }));
        }
        let kept = self.hold(value, blurred, sort, Some(holder), keeper)?;
        Some(if is_moment { self.terms.add(Kind::Moment, &[kept]) } else { kept })
    }

    /// All that are past are alike, and as a cooldown that never began.
    fn keep_deadline(
        &mut self,
        path: &Path,
        value: Value,
        node: NodeId,
        keeper: &mut Keeper,
    ) -> Option<Value> {
        let Some((offset, range)) = self.offset_from_now(path, value) else {
            let is_past = value == Value::Known(0) || self.range(path, value, Sort::Int).ends()?.1 <= 0;
            return if is_past {
                Some(Value::Known(0))
            } else {
                self.keep(path, value, Holder::Amount(node), Type::Duration, keeper)
            };
        };
        let (future, holder) = (Set::between(1, Key::MAX), Holder::Timer(node));
        let ahead = range.and(&future);
        if ahead.is_empty() {
            return Some(Value::Known(0));
        }
        let is_exact = self.mode != Mode::Wide || self.precision.keeps(holder, &ahead);
        let past = if ahead == range { Set::default() } else { Set::between(LONGEST_AGO, 0) };
        let values = past.or(if is_exact { &ahead } else { &future });
        let kept = if is_exact {
            self.hold(offset, values, Sort::Duration, None, keeper)?
        } else {
            // To know which of them end together would only make more states.
            self.hold_apart(offset, values, Sort::Duration, Some(holder), keeper)
        };
        Some(self.terms.add(Kind::Moment, &[kept]))
    }

    fn hold(
        &mut self,
        value: Value,
        values: Set,
        sort: Sort,
        blurred: Option<Holder>,
        keeper: &mut Keeper,
    ) -> Option<Value> {
        if values.is_empty() {
            return None;
        }
        if let Some(key) = values.single() {
            return Some(Value::Known(sort.word(key)));
        }
        self.terms.spend(keeper.held.len() as u64 / 4);
        match keeper.held.iter().find(|(own, its_values, _)| *own == value && *its_values == values) {
            Some(&(.., held)) => Some(held),
            None => Some(self.hold_apart(value, values, sort, blurred, keeper)),
        }
    }

    fn hold_apart(
        &mut self,
        value: Value,
        values: Set,
        sort: Sort,
        blurred: Option<Holder>,
        keeper: &mut Keeper,
    ) -> Value {
        let held = self.terms.unknown(Name::Held(keeper.held.len()), sort, values.clone());
        keeper.held.push((value, values, held));
        self.note(|| Entry::Held { held: held.term().expect("an unknown is open"), value, blurred });
        held
    }

    /// Each ring then begins with its oldest event.
    fn keep_queues(&mut self, path: &Path, keeper: &mut Keeper) -> Option<()> {
        let (model, words) = (self.model, &path.state.words);
        for (queue, &(event, ring)) in
            model.plan.queues.iter().enumerate().filter(|(_, (_, ring))| ring.len(words) > 0)
        {
            let holder = Holder::Queue(queue);
            if !self.is_exact(holder) {
                self.note(|| Entry::Forgot(holder));
                continue;
            }
            let matters = model.relevant.contains(&Thing::Values(event));
            for age_rank in 0..ring.len(words) {
                let since = ring.since(words, age_rank).map_or(0, |since| since - path.step);
                let slots =
                    ring.values(words, age_rank).zip(ring.push(&mut keeper.state.words, since as Word).0);
                for ((from, to), parameter) in
                    slots.zip(model.program.events[event].parameters.iter()).filter(|_| matters)
                {
                    let value =
                        self.keep(path, path.state.get(from as Slot), holder, parameter.ty, keeper)?;
                    keeper.state.put(to as Slot, value);
                }
            }
        }
        Some(())
    }

    /// Where nothing reads `now`, every tick may as well be the first.
    fn keep_clock(&mut self, path: &Path, keeper: &mut Keeper) -> Option<()> {
        if !self.model.relevant.contains(&Thing::Clock) {
            return Some(());
        }
        let now = self.plain(path, path.state.get(CLOCK));
        let (mut values, mut blurred) = (self.range(path, now, Sort::Int), None);
        if self.mode == Mode::Wide && !self.precision.keeps(Holder::Clock, &values) {
            let is_read_closely = self.precision.keeps_any(Holder::Clock);
            values =
                if is_read_closely { self.model.landmarks.blur(&values, Sort::Int) } else { Sort::Int.all() };
            blurred = Some(Holder::Clock);
        }
        let kept = self.hold(now, values.and(&Set::between(0, FAR)), Sort::Duration, blurred, keeper)?;
        keeper.state.put(keeper.state.last_tick(), kept);
        Some(())
    }
}

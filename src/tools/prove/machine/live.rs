//! Which words can still matter, by the nodes' descriptions. The others are cleared, so that more states are equal.

use super::{Holder, Machine, State};
use crate::base::arithmetic::Word;
use crate::compile::{self, Field, Life, NodeId, Standing};
use crate::front::ir::{Place, Type};
use crate::runtime::{CLOCK, FIRST_FREE_SLOT, SEED, Slot};
use crate::tools::prove::model::Thing;
use crate::tools::prove::symbolic::Value;

/// What a live word holds.
#[derive(Clone, Copy)]
pub enum Content {
    /// It is never open.
    Control,
    Value(Holder, Type),
    Deadline(NodeId),
}

impl Machine<'_> {
    /// But for the clock and the queues.
    pub(super) fn live_words(&self, words: &[Word]) -> Vec<(Slot, Content)> {
        let (model, plan) = (self.model, &self.model.plan);
        let own = (SEED..FIRST_FREE_SLOT as Slot).chain(plan.hurry).chain(plan.stopping_rival);
        let mut live = Vec::from_iter(own.map(|slot| (slot, Content::Control)));
        for (id, variable) in model.program.variables.iter() {
            live.extend(
                self.variable(Place::Global(id), variable.ty).map(|it| (plan.globals[id.index()], it)),
            );
        }
        let running = plan.running(0, words).into_iter().map(|(id, _)| id);
        let running = running.filter(|&id| plan.nodes[id].standing(words) == Standing::Running);
        for (id, life) in
            model.remembering.iter().map(|&id| (id, Life::Agent)).chain(running.map(|id| (id, Life::Run)))
        {
            let node = &plan.nodes[id];
            self.terms.spend(2 + node.children.len() as u64 / 2);
            for &(field, first) in node.description.fields.iter().filter(|(field, _)| field.life() == life) {
                let slots =
                    (first..).take(compile::width(field, node.children.len(), &plan.locals, &model.target));
                live.extend(slots.filter_map(|slot| Some((slot, self.content(id, field)?))));
            }
        }
        self.terms.spend(live.len() as u64);
        live
    }

    fn variable(&self, place: Place, ty: Type) -> Option<Content> {
        self.model.relevant.contains(&Thing::Variable(place)).then_some(Content::Value(Holder::of(place), ty))
    }

    #[deny(clippy::wildcard_enum_match_arm)]
    fn content(&self, node: NodeId, field: Field) -> Option<Content> {
        Some(match field {
            Field::Local(local, ty) | Field::KeptLocal(local, ty) => {
                self.variable(Place::Local(local), ty)?
            }
            Field::Deadline | Field::CooldownEnd => Content::Deadline(node),
            Field::Rounds | Field::Length => Content::Value(Holder::Amount(node), Type::Int),
            Field::CooldownLength => Content::Value(Holder::Amount(node), Type::Duration),
            Field::Held(ty) => Content::Value(Holder::Amount(node), ty),
            Field::Position
            | Field::Positions
            | Field::SlowPositions(_)
            | Field::StoppingChild
            | Field::Tally(_)
            | Field::Shuffled
            | Field::NextChild
            | Field::Furthest
            | Field::Index { .. }
            | Field::PendingEnding => Content::Control,
            Field::Ranked | Field::Scores | Field::Fresh | Field::Ending | Field::Data(_) => return None,
        })
    }

    /// So that ways which differed only inside it meet again.
    pub(super) fn clear_ended(&self, state: &mut State, id: NodeId) {
        let (plan, node) = (&self.model.plan, &self.model.plan.nodes[id]);
        for &(field, first) in node.description.fields.iter().filter(|(field, _)| field.life() != Life::Agent)
        {
            let width = compile::width(field, node.children.len(), &plan.locals, &self.model.target);
            (first..).take(width).for_each(|slot| state.put(slot, Value::Known(0)));
        }
        self.clear_passing(state);
    }

    pub(super) fn clear_passing(&self, state: &mut State) {
        let passing = self.model.plan.state_words..usize::from(state.last_tick());
        state.open.retain(|&(slot, _)| !passing.contains(&slot.into()));
        state.words[passing].fill(0);
    }

    /// After the tree's part of a tick: clears the words that no running node uses.
    pub(super) fn sweep(&self, state: &mut State) {
        let mut is_live = vec![false; state.words.len()];
        for (slot, content) in self.live_words(&state.words) {
            is_live[usize::from(slot)] = true;
            if let Content::Control = content {
                state.put(slot, Value::Known(state.words[usize::from(slot)]));
            }
        }
        for queue in &self.model.code.queues {
            is_live[usize::from(queue.slot)] = true;
            for values in (0..queue.len(&state.words)).map(|age_rank| queue.values(&state.words, age_rank)) {
                is_live[values.start..values.end + usize::from(queue.lifetime.is_some())].fill(true);
            }
        }
        (is_live[usize::from(CLOCK)], is_live[usize::from(state.last_tick())]) = (true, true);
        state
            .words
            .iter_mut()
            .zip(&is_live)
            .filter(|(_, is_live)| !**is_live)
            .for_each(|(word, _)| *word = 0);
        state.open.retain(|&(slot, _)| is_live[usize::from(slot)]);
    }
}

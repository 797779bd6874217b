//! What the host can do: any input, any answer, any event.

use super::{Entry, Fork, Holder, Machine, Path, Way};
use crate::base::Status;
use crate::front::ir::{Id, Type};
use crate::runtime::{CLOCK, Flow, IDLE, Op, Operand, Part, Slot};
use crate::tools::prove::model::Thing;
use crate::tools::prove::symbolic::{Key, Name, Order, Set, Sort, Value};

impl Machine<'_> {
    fn operand(path: &Path, operand: Operand) -> Value {
        match operand {
            Operand::Constant(word) => Value::Known(word),
            Operand::Slot(slot) => path.state.get(slot),
        }
    }

    pub(super) fn read(&mut self, path: &Path, site: u32) -> Result<Value, Fork> {
        let (model, site) = (self.model, &self.model.code.inputs[site as usize]);
        let (leaf, input) = (Id::new(site.leaf), &model.program.leaves[Id::new(site.leaf)]);
        if let Some(&(question, action)) = model.program.questions.get(&leaf) {
            return Ok(Value::Known(path.state.activity.answers(question, action).into()));
        }
        let mut arguments = Vec::new();
        for (place, (&operand, parameter)) in site.arguments.iter().zip(input.parameters.iter()).enumerate() {
            arguments.push(match parameter.ty {
                _ if site.absent >> place & 1 == 1 => None,
                Type::Bool | Type::Enum(_) => {
                    Some(Value::Known(self.member(path, Self::operand(path, operand))?))
                }
                _ => Some(self.plain(path, Self::operand(path, operand))),
            });
        }
        let (ty, name) = (input.result.unwrap_or_default(), |index| Name::Input {
            leaf,
            arguments: arguments[..].into(),
            index,
        });
        let Some(element) = ty.element() else {
            return Ok(self.terms.unknown(name(None), Sort::of(ty), model.values_of(ty)));
        };
        let length = self.terms.unknown(name(None), Sort::Int, Set::between(0, Key::MAX));
        let Part::Element(index) = site.part else { return Ok(length) };
        let index = self.plain(path, Self::operand(path, index));
        if self.decide(path, index, Order::LESS, Value::Known(0), Sort::Int)?
            || !self.decide(path, index, Order::LESS, length, Sort::Int)?
        {
            return Ok(Value::Known(0));
        }
        let index = self.plain(path, index);
        // Only a run that goes past the bound is given up, and not every run with a longer list.
        if model.walked_lists.contains(&leaf) && index.word().is_some_and(|index| index >= model.list_length)
        {
            return Err(Fork::DEAD_END);
        }
        Ok(self.terms.unknown(name(Some(index)), Sort::of(element), model.values_of(element)))
    }

    pub(super) fn act(&mut self, path: &mut Path, op: Op, site: u32) -> Result<Flow, Fork> {
        let (model, origin) = (self.model, self.model.origins[path.pc as usize]);
        let site = &model.code.actions[site as usize];
        let action = Id::new(site.leaf);
        // They hold only its arguments, which change no answer.
        self.clear_passing(&mut path.state);
        let answers =
            model.stand_ins.get(&origin).copied().unwrap_or(model.subject.assumptions.answers(action)).list();
        let status = answers.clone().nth(path.pick(answers.count())?).ok_or(Fork::DEAD_END)?;
        let (leaf, mut outputs) = (&model.program.leaves[action], Vec::new());
        for (place, variable) in leaf.written(&model.plan.nodes[origin].exprs) {
            if let (Operand::Slot(slot), true) =
                (site.arguments[place], model.relevant.contains(&Thing::Variable(variable)))
            {
                let value = self.any_value(path, path.pc as usize, leaf.parameters[place].ty);
                path.state.put(slot, value);
                outputs.push((place, value));
            }
        }
        self.note(|| Entry::Answered { action, status, outputs });
        let flow = self.execute(path, op, status);
        // No code counts on the point that a finished action leaves behind, and it would keep ways apart.
        if let (Op::Act { position, .. }, Status::Success | Status::Failure) = (op, status) {
            path.state.words[usize::from(position)] = IDLE.into();
        }
        Ok(flow)
    }

    fn any_value(&mut self, path: &mut Path, source: usize, ty: Type) -> Value {
        self.fresh(path, source, Sort::of(ty), self.model.values_of(ty))
    }

    pub(super) fn fresh(&mut self, path: &mut Path, source: usize, sort: Sort, values: Set) -> Value {
        let place = path.made.partition_point(|&(own, _)| own < source);
        if path.made.get(place).is_none_or(|&(own, _)| own != source) {
            path.made.insert(place, (source, 0));
        }
        path.made[place].1 += 1;
        self.terms.unknown(Name::Fresh { source, nth: path.made[place].1 }, sort, values)
    }

    /// What the host sent before the tick is settled only when it first matters.
    pub(super) fn look_into(&self, path: &Path, queue: usize) -> Result<(), Fork> {
        if path.received.contains(&queue) {
            return Ok(());
        }
        let counts = 0..=self.model.code.queues[queue].capacity;
        Err(Fork(counts.map(|count| Way::Receive { queue, count }).collect()))
    }

    pub(super) fn receive_all_that_is_kept(&self, path: &Path) -> Result<(), Fork> {
        let mut kept = (0..self.model.code.queues.len()).filter(|&queue| self.is_exact(Holder::Queue(queue)));
        kept.try_for_each(|queue| self.look_into(path, queue))
    }

    /// Of queues that no state keeps, and that nothing looks into from this `place` on. If anything did, it could find anything.
    pub(super) fn forget_events(&mut self, path: &mut Path, place: usize) {
        let (model, state) = (self.model, &mut path.state);
        path.received.retain(|&queue| {
            let (event, ring) = model.plan.queues[queue];
            if self.is_exact(Holder::Queue(queue)) || model.reads.is_ahead(Thing::Queue(event), place) {
                return true;
            }
            if ring.len(&state.words) > 0 {
                self.note(|| Entry::Forgot(Holder::Queue(queue)));
            }
            (ring.slot..).take(ring.words()).for_each(|slot| state.put(slot, Value::Known(0)));
            false
        });
    }

    pub(super) fn receive(&mut self, path: &mut Path, queue: usize, count: usize) {
        let (model, (event, ring)) = (self.model, self.model.plan.queues[queue]);
        let matters = model.relevant.contains(&Thing::Values(event));
        path.received.insert(path.received.partition_point(|&own| own < queue), queue);
        self.terms.spend((count * (1 + ring.width)) as u64);
        for _ in 0..count {
            let now = path.state.words[usize::from(CLOCK)];
            let (slots, mut values) = (ring.push(&mut path.state.words, now).0, Vec::new());
            for (parameter, slot) in model.program.events[event].parameters.iter().zip(slots) {
                let source = model.code.ops.len() + queue;
                let value =
                    if matters { self.any_value(path, source, parameter.ty) } else { Value::Known(0) };
                path.state.put(slot as Slot, *values.push_mut(value));
            }
            self.note(|| Entry::Sent(event, values));
        }
    }

    /// The interpreter moves the words, and then what is open among them follows.
    pub(super) fn send_or_take(&mut self, path: &mut Path, op: Op) -> Result<Flow, Fork> {
        let (Op::Send { queue, from: own, .. } | Op::Take { queue, to: own }) = op else {
            unreachable!("{op:?} has no queue")
        };
        self.look_into(path, queue as usize)?;
        let (ring, is_sent) = (self.model.code.queues[queue as usize], matches!(op, Op::Send { .. }));
        let from = if is_sent { own } else { ring.values(&path.state.words, 0).start as Slot };
        let values = Vec::from_iter((from..).take(ring.width).map(|slot| path.state.get(slot)));
        let flow = self.execute(path, op, Status::Success);
        let words = &path.state.words;
        let to = if is_sent { ring.values(words, ring.len(words) - 1).start as Slot } else { own };
        (to..).zip(values).for_each(|(slot, value)| path.state.put(slot, value));
        Ok(flow)
    }
}

//! `on` and `send`, and what begins a tick where events can expire.

use super::Emitter;
use crate::base::arithmetic::Comparison;
use crate::compile::NodeId;
use crate::compile::assembler::Label;
use crate::front::ir::{Event, Expr, Id, Place};
use crate::runtime::{self, Op, Operand, Slot};

impl Emitter<'_> {
    /// Zero unless one is waiting.
    pub(super) fn waiting(&self, event: Id<Event>) -> Operand {
        Operand::Slot(self.plan.queue(event).expect("an event that is looked at has a queue").1.slot)
    }

    pub(super) fn take(&mut self, id: NodeId, event: Id<Event>, names: &[Option<usize>], if_none: Label) {
        let (place, queue) = self.plan.queue(event).expect("an event that is taken has a queue");
        self.compare(Comparison::Equal, self.waiting(event), Operand::Constant(0), true, if_none);
        let mut from = self.temporary(queue.width);
        self.out.push(Op::Take { queue: place as u32, to: from });
        for (name, parameter) in names.iter().zip(self.program.events[event].parameters.iter()) {
            let width = self.target.width(parameter.ty);
            if let &Some(local) = name {
                self.store(Operand::Slot(from), self.slot_of(Place::Local(local)), width);
            }
            from += width as Slot;
        }
        self.note_locals(id);
    }

    pub(super) fn send(&mut self, event: Id<Event>, arguments: &[Expr]) {
        let Some((place, queue)) = self.plan.queue(event) else {
            return arguments.iter().for_each(|argument| self.require_value(argument));
        };
        let from = self.temporary(queue.width);
        let mut to = from;
        for argument in arguments {
            self.value_into(argument, to);
            to += self.target.width(argument.ty) as Slot;
        }
        let since = self.plan.sending_time.unwrap_or(runtime::CLOCK);
        self.out.push(Op::Send { queue: place as u32, from, since });
    }

    pub(super) fn age_events(&self) -> Option<Op> {
        self.plan.sending_time.map(|since| Op::AgeEvents { since })
    }

    /// So that what a cleanup sends outside a tick waits from the next one.
    pub(super) fn between_ticks(&self) -> Option<Op> {
        self.plan.sending_time.map(|to| Op::Set { to, value: runtime::UNSEEN })
    }

    /// Only the start of a tick goes to a point in the root position, so other programs pay nothing for this.
    pub(super) fn age_events_on_resuming(&mut self) {
        let Some(age) = self.age_events() else { return };
        for index in runtime::FIRST_POINT as usize..self.out.code.points.len() {
            let point = self.out.code.points[index];
            if point.position == runtime::ROOT {
                self.out.code.points[index].resume = self.out.aside([age], Op::Jump { target: point.resume });
            }
        }
    }
}

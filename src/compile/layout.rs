//! Gives each node of a plan the words and points that its description asks for.

use super::description::{Children, Field, Halting, Life};
use super::plan::{NodeId, Plan};
use super::{PlanLocal, Target};
use crate::base::diagnostic::Finding;
use crate::base::limits;
use crate::front::ir::Program;
use crate::runtime::{self, Operand, Points, Queue, Slot};

pub fn lay_out(program: &Program, plan: &mut Plan, target: &Target) -> Result<(), Finding> {
    let mut next = runtime::FIRST_FREE_SLOT;
    for (_, variable) in program.variables.iter() {
        plan.globals.push(next as Slot);
        next += target.width(variable.ty);
    }
    next = place_queues(program, plan, target, next);
    for _ in 0..plan.extra_variables {
        plan.globals.push(next as Slot);
        next += 1;
    }
    let is_slow = plan.nodes.first().is_some_and(|root| root.is_slow);
    let holds_back = is_slow && plan.nodes.iter().any(|node| node.description.may_be_held_back);
    for (is_needed, slot) in [(is_slow, &mut plan.hurry), (holds_back, &mut plan.stopping_rival)] {
        *slot = is_needed.then_some(next as Slot);
        next += usize::from(is_needed);
    }
    for id in 0..plan.nodes.len() {
        next = place_fields(plan, target, id, next, |life| life == Life::Agent);
    }
    plan.f32_places = super::precision::f32_places(program, plan, target);
    plan.point_count = runtime::FIRST_POINT;
    if !plan.nodes.is_empty() {
        next = program.with_stack(|| place(plan, target, 0, runtime::ROOT, next));
    }
    plan.state_words = next;
    if next * 8 > limits::STATE_BYTES { Err(limits::too_much_state(plan.span)) } else { Ok(()) }
}

/// From word `next` on. Gives their end.
fn place_queues(program: &Program, plan: &mut Plan, target: &Target, mut next: usize) -> usize {
    for &id in &plan.events {
        let event = &program.events[id];
        let width = event.parameters.iter().map(|parameter| target.width(parameter.ty)).sum();
        let queue = Queue { slot: next as Slot, capacity: event.capacity, width, lifetime: event.lifetime };
        plan.queues.push((id, queue));
        next += queue.words();
    }
    if plan.queues.iter().any(|(_, queue)| queue.lifetime.is_some()) {
        plan.sending_time = Some(next as Slot);
        next += 1;
    }
    next
}

/// Lays a node out from word `first` on, and gives the end of all that it needs.
fn place(plan: &mut Plan, target: &Target, id: NodeId, position: Slot, first: usize) -> usize {
    let own_end = place_fields(plan, target, id, first, |life| life != Life::Agent);
    let node = &mut plan.nodes[id];
    (node.position, node.points.first) = (position, plan.point_count);
    plan.point_count += node.own_points().count() as u32;
    let mut halt_matters = match node.description.halting {
        Halting::Nothing => false,
        Halting::CallsHook(leaf) => target.leaves[leaf.index()].has_halt_hook,
        Halting::BeginsCooldown | Halting::RunsCleanup(_) | Halting::BeginsSlowCleanup(_) => true,
    };
    let (mut end, mut slow_positions) = (own_end, node.slow_positions());
    for index in 0..node.children.len() {
        let node = &plan.nodes[id];
        let (child, children) = (node.children[index], node.description.children);
        let inner = match children {
            Children::Unwatched => position,
            Children::Overlapping | Children::Preempting if plan.nodes[child].is_slow => {
                slow_positions.next().expect("each slow child has a position")
            }
            Children::Watched | Children::Overlapping | Children::Preempting => node.slot(Field::Position),
            // A node too wide for this is refused below.
            Children::Together => node.slot(Field::Positions).wrapping_add(index as Slot),
        };
        end = end.max(place(plan, target, child, inner, if children.share_words() { own_end } else { end }));
        halt_matters |= plan.nodes[child].halt_matters;
    }
    let node = &mut plan.nodes[id];
    node.halt_matters = halt_matters && node.can_run;
    node.points = Points { first: node.points.first, count: plan.point_count - node.points.first };
    end
}

/// Those of one node whose life is among the `chosen`, from word `next` on. Gives their end.
fn place_fields(
    plan: &mut Plan,
    target: &Target,
    id: NodeId,
    mut next: usize,
    chosen: impl Fn(Life) -> bool,
) -> usize {
    let node = &mut plan.nodes[id];
    for (field, slot) in node.description.fields.iter_mut().filter(|(field, _)| chosen(field.life())) {
        *slot = next as Slot;
        next += width(*field, node.children.len(), &plan.locals, target);
        if let Field::Local(local, _) | Field::KeptLocal(local, _) = *field {
            let local = &mut plan.locals[local];
            local.scope = id;
            if let Operand::Slot(own) = &mut local.value {
                *own = *slot;
            }
        }
    }
    next
}

/// In words, in a node with so many children.
pub fn width(field: Field, children: usize, locals: &[PlanLocal], target: &Target) -> usize {
    match field {
        Field::Position
        | Field::Tally(_)
        | Field::Deadline
        | Field::Rounds
        | Field::CooldownLength
        | Field::CooldownEnd
        | Field::NextChild
        | Field::Furthest
        | Field::Index { .. }
        | Field::Length
        | Field::Fresh
        | Field::Ending
        | Field::PendingEnding
        | Field::StoppingChild => 1,
        Field::SlowPositions(count) => count,
        Field::Positions | Field::Scores => children,
        Field::Shuffled | Field::Ranked => runtime::order_words(children),
        Field::Local(local, _) if matches!(locals[local].value, Operand::Constant(_)) => 0,
        Field::Local(_, ty) | Field::KeptLocal(_, ty) | Field::Held(ty) => target.width(ty),
        Field::Data(leaf) => target.leaves[leaf.index()].data_words,
    }
}

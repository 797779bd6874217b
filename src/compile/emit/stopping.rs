//! Nodes that wait for a child to stop.
//!
//! A halt routine never outlasts a tick. One whose node is still stopping *lingers*: it puts its point back into the
//! position, and returns. Whoever called it finds the position taken, notes what it will do afterwards, and answers
//! running. On later ticks it calls the same routine again, which then ticks the cleanups.

use super::ending::STOP;
use super::{Emitter, Exits};
use crate::base::arithmetic::Word;
use crate::compile::assembler::{Assembler, Label, START};
use crate::compile::{Children, Ending, Field, PlanNode};
use crate::runtime::{self, Op, PointId, Points, Slot};

/// Where a child runs, or for a node with one position, any of them.
#[derive(Clone, Copy)]
pub struct Seat {
    position: Slot,
    points: Points,
    /// What [`Field::StoppingChild`] is for it.
    pub number: Word,
    pub is_slow: bool,
}

impl Seat {
    pub fn of(child: &PlanNode, place: usize) -> Seat {
        Seat {
            position: child.position,
            points: child.points,
            number: place as Word + 1,
            is_slow: child.is_slow,
        }
    }

    /// Halts a child that runs, and ticks the cleanups of one that is stopping.
    pub fn halt(self) -> Op {
        Op::Halt { position: self.position, points: self.points }
    }

    /// After that.
    pub fn if_stopping(self, target: Label) -> Option<Op> {
        self.is_slow.then_some(Op::JumpIfAt {
            when: true,
            position: self.position,
            points: self.points,
            target,
        })
    }
}

impl Emitter<'_> {
    pub(super) fn seats(&self, node: &PlanNode) -> Vec<Seat> {
        if node.description.children == Children::Watched {
            return vec![watched(node, node)];
        }
        let children = node.children.iter().map(|&child| &self.plan.nodes[child]).enumerate();
        children.filter(|(_, child)| child.can_run).map(|(place, child)| Seat::of(child, place)).collect()
    }

    /// On entry.
    pub(super) fn wait_for_nothing(&mut self, node: &PlanNode) {
        if !node.can_wait() {
            return;
        }
        self.out.push(Ending::Undecided.noted_in(node));
        self.out.extend(node.slow_positions().chain(stopping_child(node)).map(|to| Op::Set { to, value: 0 }));
    }

    /// As [`Emitter::point`], for a node that can wait and has nothing of its own to do when it is halted.
    pub(super) fn slow_point(&mut self, node: &PlanNode, resume: Label, exits: Exits) -> PointId {
        let (seats, linger, hurry) = (self.seats(node), self.linger(node, exits), self.hurry());
        let halt = self.out.routine(|out| {
            let [all, halted] = [(); 2].map(|()| out.label());
            out.extend([Ending::Undecided, Ending::Halted].map(|ending| ending.jump_if(true, node, all)));
            out.push(Op::JumpIfEqual { when: true, a: hurry, value: 1, target: all });
            out.push(Ending::Halted.noted_in(node));
            if let Some(stopping) = stopping_child(node) {
                halt_all_but(out, &seats, stopping);
            }
            out.jump(halted);
            out.bind(all);
            out.push(Ending::Halted.noted_in(node));
            out.extend(seats.iter().map(|seat| seat.halt()));
            out.bind(halted);
            out.extend(seats.iter().flat_map(|seat| seat.if_stopping(linger)));
            out.jump(exits.halted);
        });
        self.point_with_routine(node, resume, halt)
    }

    pub(super) fn point_with_routine(&mut self, node: &PlanNode, mut resume: Label, halt: Label) -> PointId {
        if node.position == runtime::ROOT {
            // Only the host can have halted it.
            let is_stopped = Ending::Halted.jump_if(true, node, self.stopping_tree);
            resume = self.out.aside([is_stopped], Op::Jump { target: resume });
        }
        self.set_point(node, resume, halt)
    }

    /// Ends the halt routine of a node that is still stopping.
    pub(super) fn linger(&mut self, node: &PlanNode, exits: Exits) -> Label {
        let linger = Op::Linger { position: node.position, point: node.points.first };
        self.out.aside([linger], Op::Jump { target: exits.stopping })
    }

    pub(super) fn hurry(&self) -> Slot {
        self.plan.hurry.expect("a plan with a slow node has the word")
    }

    /// Halts what of `part` runs in the node's one position. If that takes time, the node waits with this `ending`.
    pub(super) fn halt_or_wait(
        &mut self,
        node: &PlanNode,
        part: &PlanNode,
        ending: Ending,
        exits: Exits,
    ) -> Vec<Op> {
        if !node.is_slow {
            return Vec::from_iter(self.halt(part, node.slot(Field::Position)));
        }
        let (seat, waits) = (watched(node, part), self.ending_as(ending, node, exits.running));
        [seat.halt()].into_iter().chain(seat.if_stopping(waits)).collect()
    }

    /// If the node waits with this `ending`, ticks its stopping child, and once that has stopped goes to `then`.
    pub(super) fn go_on_waiting(&mut self, node: &PlanNode, ending: Ending, then: Label, exits: Exits) {
        if node.can_wait() {
            let seat = watched(node, node);
            let ops =
                [Some(seat.halt()), seat.if_stopping(exits.running), Some(Ending::Undecided.noted_in(node))];
            let waits = self.out.aside(ops.into_iter().flatten(), Op::Jump { target: then });
            self.out.push(ending.jump_if(true, node, waits));
        }
    }

    /// For a tick that comes during the host's `stop`.
    pub(super) fn go_on_stopping_tree(&mut self, start: Label) -> Label {
        if self.plan.hurry.is_none() {
            return START;
        }
        let (position, points) = (runtime::ROOT, self.all_points());
        self.out.aside(
            [Op::Halt { position, points }, Op::JumpIfAt { when: false, position, points, target: start }],
            STOP,
        )
    }

    /// The host's two ways to halt a tree. They differ only if it is slow, or its events can expire.
    pub(super) fn halt_and_stop(&mut self) {
        let halt = Some(Op::Halt { position: runtime::ROOT, points: self.all_points() });
        let hurry = |value| self.plan.hurry.map(|to| Op::Set { to, value });
        let (halting, stopping) =
            ([self.between_ticks(), hurry(1), halt, hurry(0)], [self.age_events(), halt]);
        self.out.code.halt = self.out.aside(halting.into_iter().flatten(), STOP);
        self.out.code.stop = self.out.code.halt;
        if halting.iter().flatten().ne(stopping.iter().flatten()) {
            self.out.code.stop = self.out.aside(stopping.into_iter().flatten(), STOP);
        }
    }

    fn all_points(&self) -> Points {
        Points { first: runtime::FIRST_POINT, count: self.plan.point_count - runtime::FIRST_POINT }
    }
}

fn watched(node: &PlanNode, part: &PlanNode) -> Seat {
    Seat { position: node.slot(Field::Position), ..Seat::of(part, 0) }
}

/// Of a node that can have a running child beside a stopping one.
fn stopping_child(node: &PlanNode) -> Option<Slot> {
    match node.description.children {
        Children::Overlapping | Children::Preempting => Some(node.slot(Field::StoppingChild)),
        Children::Unwatched | Children::Watched | Children::Together => None,
    }
}

/// Halting a node does not tick the cleanups that have begun in it.
fn halt_all_but(out: &mut Assembler, seats: &[Seat], stopping: Slot) {
    for seat in seats {
        let next = out.label();
        out.extend(seat.is_slow.then_some(Op::JumpIfEqual {
            when: true,
            a: stopping,
            value: seat.number,
            target: next,
        }));
        out.push(seat.halt());
        out.bind(next);
    }
}

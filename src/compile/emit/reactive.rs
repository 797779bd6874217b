//! Nodes that try other children while one runs: `priority`, `utility`, and those that are `reactive`.

use super::approach::Approach;
use super::ending::ending_of;
use super::guard::NextGuard;
use super::stopping::Seat;
use super::{Emitter, Exits};
use crate::base::arithmetic::{Binary, Word};
use crate::compile::assembler::Label;
use crate::compile::{Children, Ending, Field, NodeId, PlanNode};
use crate::front::ir::{Expr, NodeKind};
use crate::runtime::{self, Op, Slot};

impl Emitter<'_> {
    pub(super) fn reactive(&mut self, node: &PlanNode, children: &[NodeId], selects: bool, exits: Exits) {
        let [succeeded, done] = [(); 2].map(|()| self.out.label());
        let entered = self.begin_reacting(node, done, exits);
        let (inner, position) = (self.dismissing(node, entered), node.slot(Field::Position));
        for (place, approach) in self.approaches(node, selects).into_iter().enumerate() {
            let child = children[place];
            match approach {
                Approach::Leaves => {
                    let failure =
                        self.out.aside(self.halt(node, position), Op::Jump { target: entered.failure });
                    self.node(child, Exits { failure, ..inner });
                    continue;
                }
                Approach::TakesOver => {
                    self.take_over(node, place);
                    self.child_in_turn(child, selects, succeeded, inner);
                    continue;
                }
                Approach::DisplacesIfItHolds => {
                    self.next_guard = NextGuard::Displaces(displace(node, position))
                }
                Approach::Displaces => self.displace(node),
                Approach::Rejoins => {}
            }
            // By the last that can run, no other is stopping, and only a loop could notice what is still set aside.
            let is_alone = node.ends_with(&self.plan.nodes[child]) && self.loops == 0;
            let running = if is_alone { entered.running } else { inner.running };
            self.branch_in_turn(node, place, selects, succeeded, Exits { running, ..inner });
        }
        self.end_turns(selects, succeeded, inner);
        self.end_reacting(node, done, exits);
    }

    pub(super) fn utility(
        &mut self,
        node: &PlanNode,
        scores: &[Expr],
        margin: Option<&Expr>,
        arms: &[NodeId],
        exits: Exits,
    ) {
        let (at, first_score, done) = (node.slot(Field::Ranked), node.slot(Field::Scores), self.out.label());
        let inner = self.begin_reacting(node, done, exits);
        for (score, slot) in scores.iter().zip(first_score..) {
            self.value_or_into(score, f64::NAN, slot);
        }
        let favored = self.temporary(1);
        self.out.push(Op::Set { to: favored, value: arms.len() as Word });
        if let Some(margin) = margin {
            self.favor_running_arm(node, margin, arms, favored);
        }
        self.out.push(Op::Rank { at, count: arms.len() as u16, scores: first_score, favored });
        self.displace(node);
        let inner = self.dismissing(node, inner);
        self.in_order(node, arms, at, true, inner);
        self.end_reacting(node, done, exits);
    }

    /// Adds the margin to its score, and puts its place into `favored`.
    fn favor_running_arm(&mut self, node: &PlanNode, margin: &Expr, arms: &[NodeId], favored: Slot) {
        let margin = self.value_or(margin, 0.0);
        for (index, &arm) in arms.iter().enumerate() {
            let PlanNode { can_run: true, position, points, .. } = self.plan.nodes[arm] else { continue };
            let (not_running, score) = (self.out.label(), node.slot(Field::Scores) + index as Slot);
            self.out.push(Op::JumpIfAt { when: false, position, points, target: not_running });
            self.binary(Binary::AddFloat, score, score, margin);
            self.tell_favored(index, score);
            self.out.push(Op::Set { to: favored, value: index as Word });
            self.out.bind(not_running);
        }
    }

    /// Enters the node, and resumes it. One that has waited and has its answer goes to `done`, or fails.
    fn begin_reacting(&mut self, node: &PlanNode, done: Label, exits: Exits) -> Exits {
        let [resume, as_usual] = [(); 2].map(|()| self.out.label());
        let inner = self.supervise(node, resume, exits);
        self.out.bind(resume);
        if node.is_slow {
            let (stopping, has_stopped) = (node.slot(Field::StoppingChild), self.out.label());
            let mut ways = vec![has_stopped; node.children.len() + 1];
            for seat in self.seats(node).into_iter().filter(|seat| seat.is_slow) {
                let ops = [seat.halt()].into_iter().chain(seat.if_stopping(exits.running));
                ways[seat.number as usize] = self.out.aside(ops, Op::Jump { target: has_stopped });
            }
            let waits = self.out.routine(|out| {
                out.switch(stopping, &ways);
                out.bind(has_stopped);
                out.switch(ending_of(node), &[done, exits.failure]);
                out.extend([Op::Set { to: stopping, value: 0 }, Ending::Undecided.noted_in(node)]);
                out.jump(as_usual);
            });
            self.out.push(Ending::Undecided.jump_if(false, node, waits));
        }
        self.out.bind(as_usual);
        inner
    }

    fn end_reacting(&mut self, node: &PlanNode, done: Label, exits: Exits) {
        let dismiss = self.dismiss(node, Ending::Succeeded, exits);
        self.out.extend(dismiss);
        self.out.bind(done);
    }

    /// Sets the running child aside.
    fn displace(&mut self, node: &PlanNode) {
        let positions = [node.slot(Field::Position)].into_iter().chain(node.slow_positions());
        self.out.extend(positions.map(|position| displace(node, position)));
    }

    /// Halts a later child that runs, once the guard of the one at `place` holds.
    fn take_over(&mut self, node: &PlanNode, place: usize) {
        let child = &self.plan.nodes[node.children[place]];
        let halt = Op::Halt { position: child.position, points: node.points.after(child.points) };
        let halt = (node.halt_matters && !node.ends_with(child)).then_some(halt);
        match self.plan.guard_of(node.children[place]) {
            Some(_) => self.next_guard = NextGuard::TakesOver(halt),
            None => self.out.extend(halt),
        }
    }

    /// Exits that halt that child if it has not been reached by then.
    fn dismissing(&mut self, node: &PlanNode, exits: Exits) -> Exits {
        let mut dismissing = |ending, target| {
            let dismiss = self.dismiss(node, ending, exits);
            self.out.aside(dismiss, Op::Jump { target })
        };
        Exits {
            failure: dismissing(Ending::Failed, exits.failure),
            running: dismissing(Ending::GoesOn(0), exits.running),
            ..exits
        }
    }

    /// Halts the child that is set aside. If that is stopping, now or since earlier in the tick, the node waits with this `ending`.
    fn dismiss(&mut self, node: &PlanNode, ending: Ending, exits: Exits) -> Vec<Op> {
        let dismiss = Op::Dismiss { points: node.points };
        if !node.is_slow {
            // A child whose halt nobody could notice is simply never resumed, unless this node is entered again in the tick.
            return Vec::from_iter((self.halt_matters(node) || self.loops > 0).then_some(dismiss));
        }
        let ops = self.note_rival(node, runtime::IDLE).into_iter().chain([ending.noted_in(node)]);
        vec![dismiss, if_stopping(node, self.out.aside(ops, Op::Jump { target: exits.running }))]
    }

    /// Runs off the bottom if the next child is to be tried.
    pub(super) fn branch_in_turn(
        &mut self,
        node: &PlanNode,
        place: usize,
        selects: bool,
        succeeded: Label,
        exits: Exits,
    ) {
        let (child, outer) = (&self.plan.nodes[node.children[place]], self.rivals.len());
        match self.plan.guard_of(node.children[place]) {
            Some(guard) => self.skip_to_guard(child, guard),
            None if child.can_run => {
                self.out.push(Op::Rejoin { position: child.position, points: child.points })
            }
            None => {}
        }
        if preempts(node) {
            self.rivals.push(node.points.after(child.points));
            self.rivals
                .extend(matches!(node.kind, NodeKind::Utility).then(|| node.points.before(child.points)));
        }
        if node.is_slow {
            self.branch_of_slow_node(node, place, selects, succeeded, exits);
        } else {
            self.child_in_turn(node.children[place], selects, succeeded, exits);
        }
        self.rivals.truncate(outer);
    }

    fn branch_of_slow_node(
        &mut self,
        node: &PlanNode,
        place: usize,
        selects: bool,
        succeeded: Label,
        mut exits: Exits,
    ) {
        let (child, [next, untouched]) =
            (&self.plan.nodes[node.children[place]], [(); 2].map(|()| self.out.label()));
        if selects && !self.is_traced() {
            self.passing_over = Some((self.plan.innermost(node.children[place]), untouched));
        }
        if child.is_slow {
            exits = self.returning_through(child.position, exits);
            let note = Op::Set { to: node.slot(Field::StoppingChild), value: Seat::of(child, place).number };
            // If the node neither waits nor is halted, it is the child that was set aside.
            let ops = [Ending::Undecided.jump_if(false, node, exits.halted), note];
            let ops = ops.into_iter().chain(self.note_rival(node, child.points.first));
            exits.stopping = self.out.aside(ops, Op::Jump { target: exits.halted });
        }
        // A child that has finished leaves its point behind, and the next may have another position.
        let leave =
            (child.points.count > 0).then_some(Op::Mark { position: child.position, point: runtime::IDLE });
        let failure = self.out.aside(leave, Op::Jump { target: if selects { next } else { exits.failure } });
        self.node(node.children[place], Exits { failure, ..exits });
        self.out.extend(leave);
        if selects {
            self.out.jump(succeeded);
            self.out.bind(next);
            self.out.extend(preempts(node).then(|| if_stopping(node, exits.running)));
            self.out.bind(untouched);
        }
    }

    /// Where a guard or an `on` goes if it does not let its body in. If it is a whole branch, that has nothing to clear up.
    pub(super) fn unmet(&self, id: NodeId, exits: Exits) -> Label {
        self.passing_over.filter(|&(branch, _)| branch == id).map_or(exits.failure, |(_, next)| next)
    }

    /// Tells the new branch what it must wait for, if anything.
    fn note_rival(&self, node: &PlanNode, point: runtime::PointId) -> Option<Op> {
        let position = self.plan.stopping_rival.filter(|_| preempts(node))?;
        Some(Op::Mark { position, point })
    }
}

fn displace(node: &PlanNode, position: Slot) -> Op {
    Op::Displace { position, is_preemptible: preempts(node) }
}

fn if_stopping(node: &PlanNode, target: Label) -> Op {
    Op::JumpIfEqual { when: false, a: node.slot(Field::StoppingChild), value: 0, target }
}

fn preempts(node: &PlanNode) -> bool {
    node.description.children == Children::Preempting
}

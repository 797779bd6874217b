//! An entry with every call inlined, and the place of everything in an agent.
//!
//! It outlives compiling: saving, reloading and tracing read an agent's words through it.

use std::collections::HashSet;
use std::ops::Range;

use super::Ending;
use super::description::{Children, Field, NodeDescription};
use crate::base::arithmetic::Word;
use crate::base::source::Span;
use crate::front::ir::{Event, Expr, Id, Leaf, Local, NodeKind, Place, Program, Type, View};
use crate::runtime::{Operand, PointId, Points, Queue, Slot};

pub type NodeId = usize;

#[derive(Debug, Default)]
pub struct Plan {
    /// Each before those inside it. The first is the root; a test that ticks nothing has none.
    pub nodes: Vec<PlanNode>,
    pub locals: Vec<PlanLocal>,
    pub probes: Vec<Expr>,
    /// Each leaf that the entry can reach, with its first use.
    pub leaves: Vec<(Id<Leaf>, Span)>,
    /// Those that it takes or tests, in order. No other needs a queue.
    pub events: Vec<Id<Event>>,
    /// For each of those.
    pub queues: Vec<(Id<Event>, Queue)>,
    /// If events can expire: the word that says when one that is sent now begins to wait. It is live only within a tick or halt.
    pub sending_time: Option<Slot>,
    /// If it is slow: the word that is 1 during the host's `halt`, which does not wait, and otherwise 0.
    pub hurry: Option<Slot>,
    /// If a node can be held back: the word that has a point of the branch that it must wait for. Between ticks it is 0.
    pub stopping_rival: Option<Slot>,
    /// The name of the entry.
    pub span: Span,
    /// How many variables of one word it reads beyond the program's own, which whoever runs it sets.
    pub extra_variables: usize,
    /// For each top-level variable, and then for each of those.
    pub globals: Vec<Slot>,
    /// The variables that may hold a host's `f32`, unchanged.
    pub f32_places: HashSet<Place>,
    pub point_count: PointId,
    /// Words that last from tick to tick. Those after them hold passing values.
    pub state_words: usize,
}

#[derive(Debug, Default)]
pub struct PlanNode {
    /// Never a `Call`. A `Parameter` has its argument as its child.
    pub kind: NodeKind,
    pub exprs: Vec<Expr>,
    pub children: Vec<NodeId>,
    pub span: Span,
    pub head: Span,
    pub description: NodeDescription,
    /// It may answer running. An action in a plain cleanup cannot.
    pub can_run: bool,
    /// It is or holds a `do` with a slow cleanup, so it may take time to stop.
    pub is_slow: bool,
    /// Halting it has an effect besides forgetting it.
    pub halt_matters: bool,
    /// The word that holds its point while it runs.
    pub position: Slot,
    /// Its own point, if it has one, is the first.
    pub points: Points,
}

/// Where a node stands between ticks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Idle,
    /// Or stopping.
    Running,
    /// It starts when it is next ticked.
    HeldBack,
    /// A reload has halted it, and it starts afresh on the next tick.
    Restarting,
}

#[derive(Clone, Debug)]
pub struct PlanLocal {
    pub ty: Type,
    /// Its index among its tree's locals, or among the program's bound names.
    pub declared: usize,
    /// The call, `on` or `for` that it belongs to. Not set for those of an expression.
    pub scope: NodeId,
    /// A parameter whose argument is a constant takes no word.
    pub value: Operand,
    /// `keep var`
    pub is_kept: bool,
}

impl PlanLocal {
    pub fn new(ty: Type, declared: usize, constant: Option<Word>) -> PlanLocal {
        let value = constant.map_or(Operand::Slot(0), Operand::Constant);
        PlanLocal { ty, declared, scope: 0, value, is_kept: false }
    }
}

impl Plan {
    /// The declaration of a node's local.
    pub fn declaration<'a>(&self, program: &'a Program, local: usize) -> &'a Local {
        let local = &self.locals[local];
        let View::Scope { tree, .. } = self.nodes[local.scope].view() else {
            return &program.bound[local.declared];
        };
        &program.trees[tree].locals[local.declared]
    }

    /// Nothing for a parameter that is folded.
    pub fn slot_of(&self, place: Place) -> Option<Slot> {
        match place {
            Place::Global(id) => Some(self.globals[id.index()]),
            Place::Local(local) => match self.locals[local].value {
                Operand::Slot(slot) => Some(slot),
                Operand::Constant(_) => None,
            },
        }
    }

    /// With its place among the queues. Nothing for an event that the entry never looks at.
    pub fn queue(&self, event: Id<Event>) -> Option<(usize, &Queue)> {
        let place = self.queues.binary_search_by_key(&event.index(), |(event, _)| event.index()).ok()?;
        Some((place, &self.queues[place].1))
    }

    /// The one child of a node that does nothing but enter it.
    pub fn wrapped_by(&self, id: NodeId) -> Option<NodeId> {
        let is_folded = |&local: &usize| matches!(self.locals[local].value, Operand::Constant(_));
        let node = &self.nodes[id];
        let only_wraps = matches!(node.view(), View::Body([_]) | View::Parameter { .. })
            || matches!(node.view(), View::Scope { locals, .. } if locals.iter().all(is_folded));
        node.children.first().copied().filter(|_| only_wraps)
    }

    /// The node itself, or what it only wraps.
    pub fn innermost(&self, id: NodeId) -> NodeId {
        std::iter::successors(Some(id), |&id| self.wrapped_by(id)).last().unwrap_or(id)
    }

    /// The `while` that is all of a reactive node's branch, if it has no position of its own.
    pub fn guard_of(&self, branch: NodeId) -> Option<NodeId> {
        Some(self.innermost(branch)).filter(|&id| self.nodes[id].description.is_branch_guard)
    }

    /// A node, and all inside it.
    pub fn subtree(&self, id: NodeId) -> Range<NodeId> {
        let last = std::iter::successors(Some(id), |&node| self.nodes[node].children.last().copied()).last();
        id..last.unwrap_or(id) + 1
    }

    /// Given that it is running. A node that does not supervise is stopping if its child is.
    pub fn is_stopping(&self, mut id: NodeId, words: &[Word]) -> bool {
        loop {
            let node = &self.nodes[id];
            if !node.is_slow || node.standing(words) != Standing::Running {
                return false;
            }
            if node.supervises() {
                return node.pending_ending(words) == Ending::Halted;
            }
            let point = words[usize::from(node.position)] as PointId;
            let place = node.children.partition_point(|&child| self.nodes[child].points.end() <= point);
            let Some(&child) = node.children.get(place) else { return false };
            id = child;
        }
    }

    /// Every node that is not idle from `root` down, each before those inside it, with its parent's place in the list.
    pub fn running(&self, root: NodeId, words: &[Word]) -> Vec<(NodeId, Option<usize>)> {
        let (mut running, mut pending) =
            (Vec::new(), Vec::from_iter(self.nodes.get(root).map(|_| (root, None))));
        while let Some((id, parent)) = pending.pop() {
            let node = &self.nodes[id];
            match node.standing(words) {
                Standing::Idle => continue,
                Standing::HeldBack | Standing::Restarting => {}
                Standing::Running => {
                    for &child in node.children.iter().rev() {
                        if !self.nodes[child].is_idle(words) {
                            pending.push((child, Some(running.len())));
                        }
                    }
                }
            }
            running.push((id, parent));
        }
        running
    }
}

impl PlanNode {
    pub fn view(&self) -> View<'_, NodeId> {
        self.kind.view(&self.exprs, &self.children)
    }

    /// The first word of a field, if its description has that.
    pub fn find_slot(&self, wanted: Field) -> Option<Slot> {
        self.description.fields.iter().find(|(field, _)| *field == wanted).map(|&(_, slot)| slot)
    }

    pub fn slot(&self, wanted: Field) -> Slot {
        self.find_slot(wanted)
            .unwrap_or_else(|| panic!("`{}` is described without {wanted:?}", self.kind.word()))
    }

    /// Whether nothing in it after this child can run.
    pub fn ends_with(&self, child: &PlanNode) -> bool {
        self.points.end() == child.points.end()
    }

    /// Whether it has work to do on every tick of its children, which therefore have a position of their own.
    pub fn supervises(&self) -> bool {
        self.description.children != Children::Unwatched
    }

    /// Whether it may have to wait for a child to stop.
    pub fn can_wait(&self) -> bool {
        self.is_slow && self.supervises()
    }

    /// Of a running node that can wait.
    pub fn pending_ending(&self, words: &[Word]) -> Ending {
        Ending::of(words[usize::from(self.slot(Field::PendingEnding))])
    }

    pub fn slow_positions(&self) -> impl Iterator<Item = Slot> + use<> {
        let found = self.description.fields.iter().find_map(|&(field, slot)| {
            if let Field::SlowPositions(count) = field { Some((slot, count)) } else { None }
        });
        let (first, count) = found.unwrap_or_default();
        // A node too wide for this is refused.
        (0..count).map(move |index| first.wrapping_add(index as Slot))
    }

    pub fn own_points(&self) -> impl Iterator<Item = PointId> + use<> {
        [self.point(), self.restart_point(), self.held_point()].into_iter().flatten()
    }

    pub fn point(&self) -> Option<PointId> {
        (self.description.waits || self.supervises()).then_some(self.points.first)
    }

    /// Where an agent stands when a reload has halted this node, to start it afresh.
    pub fn restart_point(&self) -> Option<PointId> {
        if !self.can_run || self.children.is_empty() {
            return None;
        }
        Some(self.points.first + u32::from(self.point().is_some()))
    }

    /// Where an agent stands when this node is held back.
    pub fn held_point(&self) -> Option<PointId> {
        if !self.description.may_be_held_back {
            return None;
        }
        Some(self.restart_point().or(self.point()).map_or(self.points.first, |point| point + 1))
    }

    /// Given that its parent is running.
    pub fn standing(&self, words: &[Word]) -> Standing {
        let point = Some(words[usize::from(self.position)] as PointId);
        if self.is_idle(words) {
            Standing::Idle
        } else if self.restart_point() == point {
            Standing::Restarting
        } else if self.held_point() == point {
            Standing::HeldBack
        } else {
            Standing::Running
        }
    }

    fn is_idle(&self, words: &[Word]) -> bool {
        !self.points.contains(words[usize::from(self.position)] as PointId)
    }
}

//! What each kind of node is like while it runs: the one place that says so.
//!
//! `layout` gives out words and points by it, `emit` finds its words by their fields, and saves and
//! reloads read and write those fields. None of the others but `emit` asks what kind a node is.

use super::{NodeId, PlanLocal};
use crate::front::ir::{Id, Leaf, Order, Pace, Quorum, Type, Unmet, View};
use crate::runtime::Slot;

#[derive(Debug, Default)]
pub struct NodeDescription {
    /// It can answer running with no child running.
    pub waits: bool,
    /// It can answer running before it starts, while another branch stops.
    pub may_be_held_back: bool,
    /// It is a `while` that the node around it looks at on every tick anyway, so it needs no position of its own.
    pub is_branch_guard: bool,
    pub children: Children,
    pub halting: Halting,
    /// Each with its first word, once it is laid out.
    pub fields: Vec<(Field, Slot)>,
}

/// What a node's description depends on, besides the node.
#[derive(Clone, Copy)]
pub struct Circumstances {
    pub has_child_that_can_run: bool,
    pub is_slow: bool,
    pub slow_children: usize,
    /// It is in a branch that can take over from a slow one, and not in a cleanup.
    pub is_beside_slow_branch: bool,
    /// It is all that there is to a branch of a node that tries its branches on every tick.
    pub is_whole_branch: bool,
}

/// How a node runs its children.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Children {
    /// One at a time, and it has nothing to do meanwhile. They use its position, so a tick jumps straight to them.
    #[default]
    Unwatched,
    /// One at a time, and it has work on every tick. It halts one before it starts another, so they share words.
    Watched,
    /// As `Watched`, but it ticks another before it halts the one that runs.
    Overlapping,
    /// As `Overlapping`, but the one that runs is halted as soon as another could disturb it.
    Preempting,
    /// All at once, each with a position of its own.
    Together,
}

/// What halting a node does, after its children have been halted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Halting {
    #[default]
    Nothing,
    /// If the host has one.
    CallsHook(Id<Leaf>),
    BeginsCooldown,
    RunsCleanup(NodeId),
    /// Unless that has begun.
    BeginsSlowCleanup(NodeId),
}

/// What some of a node's words mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    /// The point at which its child has stopped.
    Position,
    /// For each child, its point, or how it has finished.
    Positions,
    /// For each of so many slow children, its point. It may be stopping while another runs.
    SlowPositions(usize),
    /// The place of the one of those that it waits for, counted from 1, or else 0.
    StoppingChild,
    /// How many children have succeeded and failed.
    Tally(Quorum),
    /// A time on the agent's clock.
    Deadline,
    /// How many are left, the one under way included.
    Rounds,
    CooldownLength,
    /// A time on the agent's clock.
    CooldownEnd,
    /// The order in which its children are tried, and how far that has come.
    Shuffled,
    /// The same, made anew from the scores on each tick.
    Ranked,
    /// One for each child.
    Scores,
    /// The outcome that a margin holds.
    Held(Type),
    /// One of the plan's locals.
    Local(usize, Type),
    /// One of those that is a `keep var`.
    KeptLocal(usize, Type),
    /// The place of the child at which it is next entered.
    NextChild,
    /// The place of the last child that it has reached.
    Furthest,
    /// Into its list, of the round under way. If it is remembered, also of the round at which it is next entered.
    Index {
        is_remembered: bool,
    },
    /// What its list had on entry.
    Length,
    /// Whether the round under way began in this tick.
    Fresh,
    /// An action's own data, which only the host can read.
    Data(Id<Leaf>),
    /// Where to go on after the work that all of a node's endings share.
    Ending,
    /// The same in a slow node, where that work can take many ticks.
    PendingEnding,
}

/// How long a field is live. At any other time its words hold anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Life {
    /// Within one tick or halt.
    Tick,
    /// While its node runs.
    Run,
    /// Until a reset, so it shares its words with nothing.
    Agent,
}

pub fn describe(view: View<NodeId>, circumstances: Circumstances, locals: &[PlanLocal]) -> NodeDescription {
    let acts_or_assigns = matches!(view, View::Action { .. } | View::Assign { .. })
        || matches!(view, View::Scope { locals: own, .. } if own.iter().any(|&local| !locals[local].is_kept));
    let is_lone_while = matches!(&view, View::Choice(choice) if choice.links().count() == 1 && choice.unmet() == Unmet::Fails);
    if is_lone_while
        && circumstances.is_whole_branch
        && circumstances.has_child_that_can_run
        && !circumstances.is_slow
    {
        return NodeDescription { is_branch_guard: true, ..NodeDescription::default() };
    }
    let mut node = describe_alone(view, circumstances.has_child_that_can_run, locals);
    node.may_be_held_back = acts_or_assigns && circumstances.is_beside_slow_branch;
    if !circumstances.is_slow {
        return node;
    }
    match node.children {
        Children::Unwatched => node,
        Children::Watched | Children::Together => {
            node.fields.retain(|(field, _)| *field != Field::Ending);
            node.keeping(Field::PendingEnding)
        }
        Children::Overlapping | Children::Preempting => node
            .keeping(Field::PendingEnding)
            .keeping(Field::SlowPositions(circumstances.slow_children))
            .keeping(Field::StoppingChild),
    }
}

fn describe_alone(view: View<NodeId>, has_child_that_can_run: bool, locals: &[PlanLocal]) -> NodeDescription {
    let plain = NodeDescription::default();
    let waiting = NodeDescription { waits: true, ..NodeDescription::default() };
    let with_local = |node: NodeDescription, &local: &usize| match locals[local] {
        PlanLocal { is_kept: true, ty, .. } => node.keeping(Field::KeptLocal(local, ty)),
        PlanLocal { is_kept: false, ty, .. } => node.keeping(Field::Local(local, ty)),
    };
    match view {
        View::Action { leaf, .. } => waiting.keeping(Field::Data(leaf)).halted_by(Halting::CallsHook(leaf)),
        View::WaitFor { .. } => waiting.keeping(Field::Deadline),
        View::WaitForever | View::WaitUntil(_) => waiting,
        View::Rounds(rounds) => {
            let node = match rounds.pace {
                Pace::AtOnce => plain,
                Pace::OnePerTick if has_child_that_can_run => {
                    waiting.running(Children::Watched).keeping(Field::Fresh)
                }
                Pace::OnePerTick | Pace::NextTick => waiting,
            };
            if rounds.count.is_some() { node.keeping(Field::Rounds) } else { node }
        }
        View::Scope { locals, .. } => locals.iter().fold(plain, with_local),
        View::On { names, .. } => names.iter().flatten().fold(plain, with_local),
        View::For { element, remembers, .. } => with_local(plain, &element)
            .keeping(Field::Index { is_remembered: remembers })
            .keeping(Field::Length),
        View::Pipeline(_) => {
            plain.running(Children::Together).keeping(Field::Furthest).keeping(Field::Ending)
        }
        View::Composite(composite, _) => match composite.order {
            Order::Random => plain.keeping(Field::Shuffled),
            Order::Memory => plain.keeping(Field::NextChild),
            Order::Reactive if has_child_that_can_run => plain.running(Children::Overlapping),
            Order::Priority if has_child_that_can_run => plain.running(Children::Preempting),
            Order::Plain | Order::Reactive | Order::Priority => plain,
        },
        View::Parallel(quorum, _) => {
            plain.running(Children::Together).keeping(Field::Tally(quorum)).keeping(Field::Ending)
        }
        View::Utility { .. } => {
            plain.running(Children::Preempting).keeping(Field::Ranked).keeping(Field::Scores)
        }
        View::Cooldown { .. } => plain
            .keeping(Field::CooldownLength)
            .keeping(Field::CooldownEnd)
            .halted_by(Halting::BeginsCooldown),
        View::Finally { cleanup, is_slow: true, .. } => {
            waiting.running(Children::Watched).halted_by(Halting::BeginsSlowCleanup(*cleanup))
        }
        View::Finally { cleanup, .. } => {
            plain.keeping(Field::Ending).halted_by(Halting::RunsCleanup(*cleanup))
        }

        // With no child that can run, these have nothing to watch.
        View::Choice(_)
        | View::Match(_)
        | View::Timeout { .. }
        | View::Within { .. }
        | View::RestartWhen { .. }
            if !has_child_that_can_run =>
        {
            plain
        }
        View::Choice(choice) if choice.has_while() => plain.running(Children::Watched),
        View::Match(matching) => match matching.margin {
            Some(_) => plain.running(Children::Watched).keeping(Field::Held(matching.subject.ty)),
            None => plain.running(Children::Watched),
        },
        View::RestartWhen { .. } => plain.running(Children::Watched),
        View::Timeout { .. } | View::Within { .. } => {
            plain.running(Children::Watched).keeping(Field::Deadline)
        }

        View::Body(_)
        | View::Parameter { .. }
        | View::Condition(_)
        | View::Assign { .. }
        | View::Send { .. }
        | View::Succeed
        | View::Fail
        | View::Random { .. }
        | View::Choice(_)
        | View::Invert(_)
        | View::Optional(_) => plain,
        View::Call { .. } | View::Error => unreachable!("a plan has no calls or errors"),
    }
}

impl NodeDescription {
    fn keeping(mut self, field: Field) -> NodeDescription {
        self.fields.push((field, 0));
        self
    }

    fn running(self, children: Children) -> NodeDescription {
        let positions = if children == Children::Together { Field::Positions } else { Field::Position };
        NodeDescription { children, ..self }.keeping(positions)
    }

    fn halted_by(self, halting: Halting) -> NodeDescription {
        NodeDescription { halting, ..self }
    }
}

impl Children {
    pub fn share_words(self) -> bool {
        match self {
            Children::Unwatched | Children::Watched => true,
            Children::Overlapping | Children::Preempting | Children::Together => false,
        }
    }
}

impl Field {
    pub fn life(self) -> Life {
        match self {
            Field::Ranked | Field::Scores | Field::Ending | Field::Fresh => Life::Tick,
            Field::Position
            | Field::Positions
            | Field::SlowPositions(_)
            | Field::StoppingChild
            | Field::PendingEnding
            | Field::Tally(_)
            | Field::Deadline
            | Field::Rounds
            | Field::CooldownLength
            | Field::Shuffled
            | Field::Held(_)
            | Field::Local(..)
            | Field::Furthest
            | Field::Index { is_remembered: false }
            | Field::Length
            | Field::Data(_) => Life::Run,
            Field::CooldownEnd
            | Field::KeptLocal(..)
            | Field::NextChild
            | Field::Index { is_remembered: true } => Life::Agent,
        }
    }
}

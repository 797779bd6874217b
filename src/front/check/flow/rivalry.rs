//! The nodes whose branches take over from one another.

use crate::base::source::Span;
use crate::front::ir::{Composite, Node, NodeKind, Order, View};

/// A node in which one child is ticked while another still runs, and may take over from it.
#[derive(Clone, Copy, PartialEq)]
pub enum Rivalry {
    Priority,
    Utility,
    ReactiveSelector,
    ReactiveSequence,
}

impl Rivalry {
    pub fn of(node: &Node) -> Option<Rivalry> {
        match node.kind {
            NodeKind::Utility => Some(Rivalry::Utility),
            NodeKind::Composite(Composite { order, selects }) => match order {
                Order::Priority => Some(Rivalry::Priority),
                Order::Reactive if selects => Some(Rivalry::ReactiveSelector),
                Order::Reactive => Some(Rivalry::ReactiveSequence),
                Order::Plain | Order::Random | Order::Memory => None,
            },
            NodeKind::Body
            | NodeKind::Action(_)
            | NodeKind::Call(_)
            | NodeKind::Parameter(_)
            | NodeKind::Scope(..)
            | NodeKind::Condition
            | NodeKind::Assign(_)
            | NodeKind::Succeed
            | NodeKind::Fail
            | NodeKind::Wait
            | NodeKind::WaitUntil
            | NodeKind::Parallel(_)
            | NodeKind::Race
            | NodeKind::Random
            | NodeKind::Choice(_)
            | NodeKind::Match(_)
            | NodeKind::Decorator(_)
            | NodeKind::Finally { .. }
            | NodeKind::Within
            | NodeKind::Repeat(_)
            | NodeKind::Retry(_)
            | NodeKind::Pipeline
            | NodeKind::RestartWhen
            | NodeKind::On(..)
            | NodeKind::Send(_)
            | NodeKind::For { .. }
            | NodeKind::Error => None,
        }
    }
}

/// What a warning about one of a node's branches points at. An arm is known by its score.
pub fn branch_span(node: &Node, place: usize) -> Span {
    if let View::Utility { scores, .. } = node.view() {
        scores[place].span
    } else {
        node.children[place].head
    }
}

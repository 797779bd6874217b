//! Which inputs and queues a tick may still read. What it knows of the others can be forgotten, and ways that differ only in that meet again.
//!
//! To forget too early would only let more happen, so no verdict rests on this being right.

use foldhash::HashMap;

use super::relevance::{Thing, each_mention};
use crate::compile::{NodeId, Plan};
use crate::front::ir::{Composite, NodeKind, Order, Pace, Program};

pub struct Reads {
    /// For each node, the first that a tick can still come to from there.
    earliest: Vec<NodeId>,
    /// Probes count as nodes after the last.
    last_reader: HashMap<Thing, usize>,
}

impl Reads {
    pub fn of(program: &Program, plan: &Plan) -> Reads {
        let (count, mut last_reader) = (plan.nodes.len(), HashMap::default());
        let mut note = |thing: Thing, reader: usize| {
            let last = last_reader.entry(thing).or_insert(reader);
            *last = reader.max(*last);
        };
        let (mut earliest, mut is_cleanup) = (Vec::from_iter(0..count), vec![false; count]);
        for (id, node) in plan.nodes.iter().enumerate() {
            // A halt can run a cleanup from anywhere, and goes back there.
            let reader = if is_cleanup[id] { count } else { id };
            node.exprs.iter().for_each(|expr| each_mention(program, expr, |thing| note(thing, reader)));
            if let NodeKind::On(event, _) | NodeKind::Send(event) = node.kind {
                note(Thing::Queue(event), reader);
            }
            let goes_back = earliest[id] < id
                || matches!(
                    node.kind,
                    NodeKind::Utility
                        | NodeKind::For { .. }
                        | NodeKind::Composite(Composite { order: Order::Random, .. })
                        | NodeKind::Repeat(Pace::AtOnce | Pace::OnePerTick)
                        | NodeKind::Retry(Pace::AtOnce | Pace::OnePerTick)
                );
            for (place, &child) in node.children.iter().enumerate() {
                is_cleanup[child] =
                    is_cleanup[id] || matches!(node.kind, NodeKind::Finally { .. }) && place == 1;
                if is_cleanup[child] {
                    earliest[child] = 0;
                } else if goes_back {
                    earliest[child] = earliest[id];
                }
            }
        }
        for (probe, reader) in plan.probes.iter().zip(count..) {
            each_mention(program, probe, |thing| note(thing, reader));
        }
        Reads { earliest, last_reader }
    }

    pub fn at_node(&self, node: NodeId) -> usize {
        self.earliest.get(node).copied().unwrap_or(0)
    }

    pub fn at_probe(&self, probe: usize) -> usize {
        self.earliest.len() + probe
    }

    /// `place` is from one of those two.
    pub fn is_ahead(&self, thing: Thing, place: usize) -> bool {
        self.last_reader.get(&thing).is_some_and(|&last| last >= place)
    }
}

//! The numbers that a program names, at which its values are cut.

use foldhash::HashSet;

use super::relevance::{Relevance, each_part};
use crate::base::arithmetic::{Unary, int};
use crate::compile::Plan;
use crate::front::ir::{Expr, ExprKind, Id, Leaf, NodeKind, Place, Type, View};
use crate::tools::prove::symbolic::{Key, Set, Sort, float_key};

/// However far a program counts.
const LONGEST_LIST: u64 = 1_000;

/// Each list is in order.
pub struct Landmarks {
    whole: Vec<Key>,
    floats: Vec<Key>,
}

impl Landmarks {
    pub fn of(relevance: &Relevance) -> Landmarks {
        let (mut whole, mut floats) = (vec![0], vec![0.0, f64::INFINITY, f64::NAN]);
        let mut note = |part: &Expr| match (part.as_constant(), part.ty) {
            (Some(word), Type::Int | Type::Duration) => whole.push(int(word)),
            (Some(word), Type::Float) => {
                floats.push(f64::from_bits(word));
                whole.push(int(Unary::Floor.apply(word)));
            }
            _ => {}
        };
        relevance.exprs.iter().for_each(|expr| each_part(expr, &mut note));
        let sorted =
            |keys: &mut dyn Iterator<Item = Key>| Vec::from_iter(std::collections::BTreeSet::from_iter(keys));
        Landmarks {
            whole: sorted(&mut whole.into_iter().flat_map(|key| [key, key.saturating_neg()])),
            floats: sorted(&mut floats.into_iter().flat_map(|x| [x, -x].map(float_key))),
        }
    }

    /// Each stretch grows until it meets one. There are only so many sets like that.
    pub fn blur(&self, set: &Set, sort: Sort) -> Set {
        let marks = if sort == Sort::Float { &self.floats } else { &self.whole };
        Set::of(set.stretches().map(|(first, last)| {
            let below = marks[..marks.partition_point(|&mark| mark <= first)].last();
            let above = marks.get(marks.partition_point(|&mark| mark < last));
            (
                below.map_or(Key::MIN, |&mark| mark + Key::from(mark < first)),
                above.map_or(Key::MAX, |&mark| mark - Key::from(mark > last)),
            )
        }))
    }
}

/// The host's lists that a `for` or a `best` goes through.
pub fn walked_lists(plan: &Plan) -> HashSet<Id<Leaf>> {
    let mut lists = HashSet::default();
    let mut note = |list: &Expr| {
        each_part(list, &mut |part| {
            if let (ExprKind::Input(leaf), true) = (&part.kind, part.ty.is_list()) {
                lists.insert(*leaf);
            }
        })
    };
    for node in plan.nodes.iter().filter(|node| matches!(node.kind, NodeKind::For { .. })) {
        note(&node.exprs[0]);
    }
    for expr in plan.nodes.iter().flat_map(|node| &node.exprs).chain(&plan.probes) {
        each_part(expr, &mut |part| {
            if let ExprKind::Best(_) = part.kind {
                note(&part.operands[0]);
            }
        });
    }
    lists
}

/// How long those can be. Where a program counts elements, they go past every number that the count is compared with.
pub fn list_length(plan: &Plan, relevance: &Relevance, usual: u64) -> u64 {
    let is_count = |part: &Expr| matches!(part.kind, ExprKind::Count);
    let (mut counters, mut loop_end) = (HashSet::default(), 0);
    for (id, node) in plan.nodes.iter().enumerate() {
        match node.view() {
            View::For { .. } => loop_end = plan.subtree(id).end.max(loop_end),
            View::Assign { place, value } if id < loop_end || value.find(&is_count).is_some() => {
                _ = counters.insert(place)
            }
            View::Scope { locals, values, .. } => {
                let counting = locals.iter().zip(values).filter(|(_, value)| value.find(&is_count).is_some());
                counters.extend(counting.map(|(&local, _)| Place::Local(local)));
            }
            _ => {}
        }
    }
    let counts = |part: &Expr| {
        is_count(part) || matches!(part.kind, ExprKind::Read(place) if counters.contains(&place))
    };
    let mut longest = usual;
    let mut go_past = |part: &Expr| {
        if let (Some(word), Type::Int | Type::Float) = (part.as_constant(), part.ty) {
            longest = longest.max((part.ty.number(word).abs() as u64).min(LONGEST_LIST - 1) + 1);
        }
    };
    for expr in &relevance.exprs {
        each_part(expr, &mut |part| match part.kind {
            ExprKind::Compare(_) if part.find(&counts).is_some() => each_part(part, &mut go_past),
            ExprKind::Index => go_past(&part.operands[1]),
            _ => {}
        });
    }
    longest
}

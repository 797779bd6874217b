//! The numbers that a program names, at which its values are cut.

use super::relevance::{Relevance, Thing, each_part};
use crate::base::arithmetic::{Unary, int};
use crate::compile::Plan;
use crate::front::ir::{Expr, ExprKind, Id, Leaf, NodeKind, Type};
use crate::tools::prove::symbolic::{Key, Set, Sort};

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
            floats: sorted(
                &mut floats.into_iter().flat_map(|x| [x, -x].map(|x| Sort::Float.key(x.to_bits()))),
            ),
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
pub fn walked_lists(plan: &Plan) -> Vec<Id<Leaf>> {
    let mut lists = Vec::new();
    let mut note = |list: &Expr| {
        each_part(list, &mut |part| {
            if let (ExprKind::Input(leaf), true) = (&part.kind, part.ty.is_list()) {
                lists.push(*leaf);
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

/// How long those can be. Where a program can count elements, they go past every whole number that it names.
pub fn list_length(plan: &Plan, relevance: &Relevance, usual: u64) -> u64 {
    let counts_in = |id| {
        plan.nodes[plan.subtree(id)].iter().any(|node| {
            matches!(node.kind, NodeKind::Assign(place) if relevance.things.contains(&Thing::Variable(place)))
                && matches!(node.exprs[0].ty, Type::Int | Type::Float)
        })
    };
    let mut counts =
        (0..plan.nodes.len()).any(|id| matches!(plan.nodes[id].kind, NodeKind::For { .. }) && counts_in(id));
    let mut greatest = 0;
    for expr in &relevance.exprs {
        each_part(expr, &mut |part| match (&part.kind, part.ty) {
            (ExprKind::Count | ExprKind::Index, _) => counts = true,
            (&ExprKind::Constant(word), Type::Int) => greatest = int(word).unsigned_abs().max(greatest),
            _ => {}
        });
    }
    if counts { usual.max(greatest.min(LONGEST_LIST - 1) + 1) } else { usual }
}

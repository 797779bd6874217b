//! Which node and variable of one program is which of another.
//!
//! Place alone would lose a branch when another is put before it, so siblings whose text is the
//! same are paired first. They may have moved. Any weaker likeness counts only between the same
//! paired neighbors.

mod variables;

use std::collections::{HashMap, VecDeque};

use variables::variables;

use super::state::{Description, Identity, NodeIndex};
use crate::compile::NodeId;
use crate::host::behavior::Compiled;

/// For each old one, the new one that it has become.
pub struct Pairing {
    /// No two become the same, and parents stay parents.
    pub nodes: Vec<Option<NodeId>>,
    /// For each old node, whether it can go on running as the new one.
    pub goes_on: Vec<bool>,
    /// The nodes that keep something whether they run or not, and have been wrapped in others, or unwrapped.
    moved: HashMap<NodeIndex, NodeId>,
    pub variables: Vec<Option<usize>>,
}

impl Pairing {
    pub fn new(old: &Description, new: &Compiled) -> Pairing {
        let nodes = nodes(&old.nodes, new);
        let goes_on = |(identity, counterpart): (&Identity, &Option<NodeId>)| {
            counterpart
                .map(|id| &new.plan.nodes[id])
                .is_some_and(|it| it.can_run && goes_on_as(&identity.kind, it.kind.word()))
        };
        Pairing {
            goes_on: old.nodes.iter().zip(&nodes).map(goes_on).collect(),
            moved: moved(&old.nodes, &nodes, new),
            nodes,
            variables: variables(old, new),
        }
    }

    /// The node that gets what an old one keeps whether it runs or not.
    pub fn heir(&self, old: NodeIndex) -> Option<NodeId> {
        self.nodes[old as usize].or_else(|| self.moved.get(&old).copied())
    }
}

/// Kinds that an edit of one word turns into each other.
fn family(kind: &str) -> &str {
    match kind {
        "priority" | "parallel" | "race" => "sequence",
        _ if kind.ends_with("sequence") || kind.ends_with("selector") => "sequence",
        "while" => "if",
        "retry" => "repeat",
        "memory for" => "for",
        "random" => "utility",
        _ => kind,
    }
}

/// Whether a child that runs under one kind stands just as well under the other.
fn goes_on_as(old: &str, new: &str) -> bool {
    let alike: [&[&str]; 3] = [
        &["sequence", "reactive sequence"],
        &["selector", "reactive selector", "priority"],
        &["if", "while"],
    ];
    old == new || alike.iter().any(|kinds| kinds.contains(&old) && kinds.contains(&new))
}

type Likeness<'a> = (&'a str, &'a str, u32);

/// The strongest first.
const LIKENESSES: [fn(&Identity) -> Likeness; 4] = [
    |node| (&node.kind, &node.name, node.whole),
    |node| (&node.kind, &node.name, node.head),
    |node| (&node.kind, &node.name, 0),
    |node| (family(&node.kind), &node.name, 0),
];

fn nodes(old: &[Identity], new: &Compiled) -> Vec<Option<NodeId>> {
    let identities = &new.identities().description.nodes;
    let mut children = vec![Vec::new(); old.len()];
    for (index, node) in old.iter().enumerate().skip(1) {
        children[node.parent as usize].push(index);
    }
    let mut counterparts = vec![None; old.len()];
    if old[0].kind == identities[0].kind && old[0].name == identities[0].name {
        counterparts[0] = Some(0);
    }
    for (parent, children) in children.iter().enumerate().filter(|(_, children)| !children.is_empty()) {
        let Some(counterpart) = counterparts[parent] else { continue };
        let candidates = &new.plan.nodes[counterpart].children;
        let places = siblings(
            &children.iter().map(|&child| &old[child]).collect::<Vec<_>>(),
            &candidates.iter().map(|&child| &identities[child]).collect::<Vec<_>>(),
        );
        for (&child, place) in children.iter().zip(places) {
            counterparts[child] = place.map(|place| candidates[place]);
        }
    }
    counterparts
}

/// For each old sibling, its place among the new.
fn siblings(old: &[&Identity], new: &[&Identity]) -> Vec<Option<usize>> {
    let (olds, news) = (places_by(old, LIKENESSES[0]), places_by(new, LIKENESSES[0]));
    let only_twin = |node: &&Identity| {
        let likeness = LIKENESSES[0](node);
        let twins = news.get(&likeness)?;
        (twins.len() == 1 && olds[&likeness].len() == 1).then_some(twins[0])
    };
    let mut places: Vec<Option<usize>> = old.iter().map(only_twin).collect();
    for likeness in LIKENESSES {
        if !places.contains(&None) {
            break;
        }
        // For each, the first place that a later sibling has. Between that and `floor` none is taken.
        let mut ceilings = vec![new.len(); old.len() + 1];
        for index in (0..old.len()).rev() {
            ceilings[index] = ceilings[index + 1].min(places[index].unwrap_or(usize::MAX));
        }
        let (mut candidates, mut floor) = (places_by(new, likeness), 0);
        for (index, place) in places.iter_mut().enumerate() {
            if place.is_none()
                && let Some(candidates) = candidates.get_mut(&likeness(old[index]))
            {
                while candidates.pop_front_if(|candidate| *candidate < floor).is_some() {}
                *place = candidates.pop_front_if(|candidate| *candidate < ceilings[index]);
            }
            floor = floor.max(place.map_or(0, |place| place + 1));
        }
    }
    places
}

fn places_by<'a>(
    siblings: &[&'a Identity],
    likeness: fn(&Identity) -> Likeness,
) -> HashMap<Likeness<'a>, VecDeque<usize>> {
    let mut places: HashMap<_, VecDeque<usize>> = HashMap::new();
    for (place, node) in siblings.iter().enumerate() {
        places.entry(likeness(node)).or_default().push_back(place);
    }
    places
}

const LASTING_KINDS: [&str; 4] = ["cooldown", "tree", "memory sequence", "memory for"];

/// One that has lost its path is found by its text, if only one has that within the same paired node.
fn moved(old: &[Identity], counterparts: &[Option<NodeId>], new: &Compiled) -> HashMap<NodeIndex, NodeId> {
    let is_lost =
        |&index: &usize| LASTING_KINDS.contains(&&*old[index].kind) && counterparts[index].is_none();
    let (mut paired, lost) = (HashMap::new(), Vec::from_iter((0..old.len()).filter(is_lost)));
    if lost.is_empty() {
        return paired;
    }
    let identities = new.identities();
    let nodes = &identities.description.nodes;
    let mut as_new = vec![None; nodes.len()];
    for &id in counterparts.iter().flatten() {
        as_new[id] = Some(id);
    }
    let (old_anchors, new_anchors) =
        (nearest_paired(old, counterparts.to_vec()), nearest_paired(nodes, as_new));
    let mut candidates: HashMap<_, Option<NodeId>> = HashMap::new();
    for &id in identities.lasting.iter().filter(|&&id| new_anchors[id] != Some(id)) {
        candidates
            .entry((new_anchors[id], LIKENESSES[0](&nodes[id])))
            .and_modify(|only| *only = None)
            .or_insert(Some(id));
    }
    for index in lost {
        if let Some(&Some(id)) = candidates.get(&(old_anchors[index], LIKENESSES[0](&old[index]))) {
            paired.insert(index as NodeIndex, id);
        }
    }
    paired
}

/// Fills each gap with what the nearest node around it has.
fn nearest_paired(nodes: &[Identity], mut pairs: Vec<Option<NodeId>>) -> Vec<Option<NodeId>> {
    for (index, node) in nodes.iter().enumerate() {
        pairs[index] = pairs[index].or(pairs[node.parent as usize]);
    }
    pairs
}

//! Observes one tick after another, and counts each.

use std::iter::successors;

use super::{PARTS, Places, Profile};
use crate::base::Status;
use crate::base::arithmetic::Word;
use crate::base::fuzzy::{Degree, Precise};
use crate::compile::NodeId;
use crate::front::ir::{Inference, NodeKind};
use crate::host::explain::Call;
use crate::host::trace::{Event, Observer};

/// The nodes in which one tick was spent, and the rules that decided in it.
#[derive(Clone, Default)]
pub struct Spot(pub(super) Vec<usize>);

pub struct Tick<'a> {
    places: &'a Places,
    pub profile: Profile,
    /// In this tick, in order.
    answers: Vec<(NodeId, Status)>,
    held_back: Vec<NodeId>,
    deciding_rules: Vec<usize>,
    /// Counted from 1.
    number: u64,
    /// For each item, the last tick that reached it, and the last in which it failed.
    latest: Vec<[u64; 2]>,
}

impl<'a> Tick<'a> {
    pub fn new(places: &'a Places) -> Tick<'a> {
        Tick {
            places,
            profile: Profile::new(places),
            answers: Vec::new(),
            held_back: Vec::new(),
            deciding_rules: Vec::new(),
            number: 1,
            latest: vec![[0; 2]; places.outline.items.len()],
        }
    }

    /// Counts the tick that has been observed. It was spent in the first action whose name and answer show that it
    /// `took` the tick, or else in the first node that is left running, or else in the entry alone.
    pub fn finish(&mut self, took: impl Fn(&str, Status) -> bool, spot: &mut Spot) {
        let (places, compiled) = (self.places, &self.places.compiled);
        let acted = self.answers.iter().find(|&&(id, status)| {
            let kind = &compiled.plan.nodes[id].kind;
            matches!(kind, NodeKind::Action(_))
                && !self.held_back.contains(&id)
                && kind.name(&compiled.program).is_some_and(|name| took(name, status))
        });
        let waiting = || self.answers.iter().find(|(_, status)| *status == Status::Running);
        let innermost = acted.or_else(waiting).map_or(0, |&(id, _)| id);

        spot.0.clear();
        let path = successors(Some(innermost), |&id| places.parents[id]);
        spot.0.extend(path.flat_map(|id| &places.items[id]));
        spot.0.append(&mut self.deciding_rules);
        // A tree can be inside itself, by way of a block, and a table can be asked twice.
        spot.0.sort_unstable();
        spot.0.dedup();
        for &item in spot.0.iter().take_while(|&&place| place < places.outline.items.len()) {
            self.profile.0[item].spent += 1;
        }
        self.answers.clear();
        self.held_back.clear();
        self.number += 1;
    }

    fn answered(&mut self, id: NodeId, status: Status) {
        self.answers.push((id, status));
        // An observer is not told of braces, which are ticked and fail with what is in them.
        let places = self.places;
        let is_braces = |&id: &NodeId| matches!(places.compiled.plan.nodes[id].kind, NodeKind::Body);
        let with_braces = successors(Some(id), |&id| places.parents[id].filter(is_braces));
        for &item in with_braces.flat_map(|id| &places.items[id]) {
            let (count, [reached, failed]) = (&mut self.profile.0[item], &mut self.latest[item]);
            count.reached += u64::from(*reached != self.number);
            *reached = self.number;
            if status == Status::Failure {
                count.failed += u64::from(*failed != self.number);
                *failed = self.number;
            }
        }
    }

    fn inferred(&mut self, mut call: Call<'_>, mut result: Option<Word>) {
        if let Inference::Strength(source) = call.table().inference {
            call = Call::new(call.program, source.index() as u32, call.arguments);
            result = call.program.engine(source).infer(call.arguments);
        }
        let Some(&first) = self.places.first_rules.get(&call.table) else { return };
        let (table, fired) = (call.table(), call.strengths());
        let total = fired.iter().fold(Precise::ZERO, |sum, &(_, strength)| sum + strength);
        for &(rule, strength) in &fired {
            let count = &mut self.profile.0[first + rule];
            count.reached += 1;
            count.strength +=
                u128::from(((strength.to_wide() / total.to_wide()).to_f64() * PARTS).round() as u64);
        }
        let picks_one = table.is_symbolic();
        let for_result =
            fired.iter().filter(|(rule, _)| !picks_one || table.outcomes[*rule].as_constant() == result);
        let strongest = for_result.reduce(|best, next| if next.1 > best.1 { next } else { best });
        let place = first + strongest.map_or(table.rule_spans.len(), |&(rule, _)| rule);
        self.profile.0[place].spent += 1;
        self.deciding_rules.push(place);
    }
}

impl Observer for Tick<'_> {
    fn observe(&mut self, event: Event<'_>) {
        if let Event::Answered(node, status) = event {
            self.answered(node.id(), status);
        } else if let Event::Stopping(node) = event {
            self.answered(node.id(), Status::Running);
        } else if let Event::HeldBack(node) = event {
            self.held_back.push(node.id());
        } else if let Event::Inferred(inference) = event {
            self.inferred(inference.call, inference.result);
        }
    }
}

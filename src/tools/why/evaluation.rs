//! Gathers the values that a tick has read into the expressions that they belong to.

use std::collections::{BTreeMap, HashMap};

use super::figures::Figures;
use super::{NodeId, Outline};
use crate::host::trace::format::{Form, Role, Step};

/// The latest of each expression of each node, for as long as the node runs.
#[derive(Clone, Default)]
pub struct Evaluations(HashMap<NodeId, BTreeMap<usize, Evaluation>>);

/// One expression, worked out once.
#[derive(Clone, Default)]
pub struct Evaluation {
    pub tick: u64,
    pub value: Option<String>,
    /// The host's action does not take that value.
    pub is_refused: bool,
    /// Of a `utility`'s running arm.
    pub with_margin: Option<String>,
    pub own: Instance,
    /// The `let`s that it has used and the candidates that it has tried, in order.
    pub others: Vec<Instance>,
}

/// One pass through a phrase.
#[derive(Clone, Default)]
pub struct Instance {
    pub phrase: usize,
    /// By term.
    pub values: BTreeMap<usize, Option<String>>,
    pub candidate: Option<String>,
    pub is_chosen: bool,
    /// How many candidates after it are left out.
    pub omitted: u64,
}

/// An evaluation until its last term.
#[derive(Default)]
struct Gathering {
    instances: Vec<Instance>,
    /// For each phrase, its latest instance.
    latest: HashMap<usize, usize>,
    /// For each `best` under way, by phrase.
    candidates: HashMap<usize, Vec<usize>>,
    omitted: u64,
    is_refused: bool,
}

impl Evaluations {
    pub fn take_in(&mut self, outline: &Outline, number: u64, steps: &[Step]) {
        let (details, mut gathering) = (&outline.edition.details, Gathering::default());
        for step in steps {
            if let Step::Entered(node) = step {
                self.0.remove(&(*node as NodeId));
            } else if let Step::Omitted(count) = step {
                gathering.omitted = *count;
            } else if let Step::Read(index, value) = step {
                let term = &details.terms[*index as usize];
                gathering.add(*index as usize, term.phrase as usize, term.form, value);
                if term.is_whole {
                    self.keep(
                        outline,
                        std::mem::take(&mut gathering).finish(term.phrase as usize, number, value),
                    );
                }
            }
            gathering.is_refused = *step == Step::Refused;
        }
    }

    fn keep(&mut self, outline: &Outline, evaluation: Evaluation) {
        let phrase = &outline.edition.details.phrases[evaluation.own.phrase];
        let parts = self.0.entry(phrase.node as NodeId).or_default();
        match phrase.role {
            Role::Part { index, .. } => {
                // The links after one that holds are not looked at.
                if outline.kind(phrase.node as NodeId) == "while"
                    && evaluation.value.as_deref() == Some("true")
                {
                    parts.split_off(&(index as usize));
                }
                parts.insert(index as usize, evaluation);
            }
            Role::Favored(arm) => {
                _ = parts.entry(arm as usize).and_modify(|it| it.with_margin = evaluation.value)
            }
            Role::Meaning(_) | Role::Candidate => {}
        }
    }

    pub fn forget(&mut self, nodes: impl Iterator<Item = NodeId>) {
        nodes.for_each(|node| _ = self.0.remove(&node));
    }

    /// Each with its place among the node's expressions.
    pub fn of(&self, node: NodeId) -> impl Iterator<Item = (usize, &Evaluation)> {
        self.0.get(&node).into_iter().flatten().map(|(&place, evaluation)| (place, evaluation))
    }

    pub fn part(&self, node: NodeId, place: usize) -> Option<&Evaluation> {
        self.0.get(&node)?.get(&place)
    }

    /// For all that the node has read, and the constants that it has compared those with.
    pub fn figures(&self, outline: &Outline, node: NodeId) -> Figures {
        let (mut read, mut constants) = (Vec::new(), Vec::new());
        for (_, evaluation) in self.of(node) {
            read.extend(evaluation.with_margin.as_deref());
            for (&term, value) in evaluation.others.iter().chain([&evaluation.own]).flat_map(|it| &it.values)
            {
                read.extend(value.as_deref());
                constants.extend(outline.edition.details.terms[term].against);
            }
        }
        Figures::telling_apart(&read, constants)
    }
}

impl Gathering {
    fn add(&mut self, term: usize, phrase: usize, form: Form, value: &Option<String>) {
        if form == Form::Chosen {
            let candidates = self.candidates.remove(&phrase).unwrap_or_default();
            if let Some(&winner) = candidates.iter().find(|&&it| self.instances[it].candidate == *value) {
                self.instances[winner].is_chosen = true;
            }
            if let Some(&last) = candidates.last() {
                self.instances[last].omitted = std::mem::take(&mut self.omitted);
            }
            return;
        }
        let open = self.latest.get(&phrase).filter(|&&it| !self.instances[it].values.contains_key(&term));
        let instance = match open {
            Some(&open) if form != Form::Candidate => open,
            _ => {
                self.instances.push(Instance { phrase, ..Instance::default() });
                self.latest.insert(phrase, self.instances.len() - 1);
                self.instances.len() - 1
            }
        };
        if form == Form::Candidate {
            self.instances[instance].candidate.clone_from(value);
            self.candidates.entry(phrase).or_default().push(instance);
        } else {
            self.instances[instance].values.insert(term, value.clone());
        }
    }

    fn finish(mut self, phrase: usize, tick: u64, value: &Option<String>) -> Evaluation {
        let own = self.latest.get(&phrase).map(|&own| self.instances.remove(own)).unwrap_or_default();
        let (value, is_refused) = (value.clone(), self.is_refused);
        Evaluation {
            tick,
            value,
            is_refused,
            with_margin: None,
            own: Instance { phrase, ..own },
            others: self.instances,
        }
    }
}

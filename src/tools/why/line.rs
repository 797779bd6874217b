//! Source text with the values that it had: `stamina (19.96) > 20`.

use std::cmp::Reverse;

use serde::Serialize;

use super::evaluation::{Evaluation, Instance};
use super::figures::Figures;
use super::{NodeId, Outline, Scene};
use crate::base::words::count;
use crate::front::syntax::token::{code_excerpt, code_excerpt_of};
use crate::host::trace::format::{Form, Place, Role};

pub const NO_VALUE: &str = "no value";
/// Characters of source between two values.
const LONGEST_PIECE: usize = 200;

/// In place of a node's label.
#[derive(Clone, Debug, Serialize)]
pub struct Line {
    pub node: NodeId,
    pub pieces: Vec<Piece>,
    /// The tick in which it was worked out, if that is an earlier one.
    pub since: Option<u64>,
    pub details: Vec<(Detail, Vec<Piece>)>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Piece {
    Text(String),
    /// Of the comparison before it.
    Truth(bool),
    /// As it is shown, and with all its digits if those are more.
    Value(Mark, String, #[serde(skip_serializing_if = "Option::is_none")] Option<String>),
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    /// Of the name or call before it.
    Read,
    /// Of the operations before it.
    Result,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Detail {
    Argument,
    Meaning,
    Candidate,
    Chosen,
    Omitted,
}

impl Line {
    pub(super) fn has_values(&self) -> bool {
        self.pieces.iter().any(|piece| !matches!(piece, Piece::Text(_)))
    }
}

struct Writer<'a> {
    outline: &'a Outline,
    figures: Figures,
}

impl Scene<'_> {
    pub(super) fn lines(self, number: u64) -> impl Iterator<Item = Line> {
        // A node that is only halted has not looked, and what it saw last would mislead.
        let ticked = self.turns.of.iter().filter(|(_, turn)| turn.answer.is_some());
        ticked.flat_map(move |(&node, _)| self.lines_of(node, number))
    }

    /// Its own, and those of its arms.
    pub(super) fn lines_of(self, node: NodeId, number: u64) -> Vec<Line> {
        let (mut lines, mut own) = (Vec::new(), Vec::new());
        if self.evaluations.of(node).next().is_none() || self.outline.is_hidden(node) {
            return lines;
        }
        let writer = Writer { outline: self.outline, figures: self.evaluations.figures(self.outline, node) };
        for (place, evaluation) in self.evaluations.of(node) {
            match self.arm_of(node, place) {
                Some(arm) => lines.push(writer.of_arm(arm, evaluation, number)),
                None => own.push(evaluation),
            }
        }
        if !own.is_empty() {
            lines.insert(0, writer.of_head(node, &own, number));
        }
        lines.retain(|line| line.since.is_none() || line.has_values() || !line.details.is_empty());
        lines
    }

    /// The arm that this expression leads to, unless it stands in the node's first line.
    fn arm_of(self, node: NodeId, place: usize) -> Option<NodeId> {
        let kind = self.outline.kind(node);
        let has_arms = matches!(kind, "utility" | "random") || matches!(kind, "while" | "if") && place > 0;
        self.outline.children(node).get(place).copied().filter(|_| has_arms)
    }
}

impl Writer<'_> {
    fn of_head(&self, node: NodeId, evaluations: &[&Evaluation], number: u64) -> Line {
        let (mut head, mut instances, mut details) =
            (self.outline.edition.program.nodes[node].head, Vec::new(), Vec::new());
        for evaluation in evaluations {
            let phrase = &self.outline.edition.details.phrases[evaluation.own.phrase];
            let name = if let Role::Part { name, .. } = &phrase.role { name.as_ref() } else { None };
            // One node stands for every `expect` of a test.
            if head.1 == head.2 {
                head = phrase.place;
            }
            // An argument that is left out has the place of its call.
            if name.is_none() || phrase.place.1 > head.1 {
                instances.push(&evaluation.own);
            }
            let value = self.value(Mark::Read, evaluation.value.as_deref());
            details.extend(name.map(|name| (Detail::Argument, vec![Piece::Text(format!("{name}:")), value])));
            details.extend(self.details(evaluation));
        }
        let since = evaluations.iter().map(|it| it.tick).max().filter(|&tick| tick != number);
        Line { node, pieces: self.pieces(head, &instances), since, details }
    }

    fn of_arm(&self, arm: NodeId, evaluation: &Evaluation, number: u64) -> Line {
        let lead = ["else while ", "else if "].into_iter().find(|it| self.outline.label(arm).starts_with(it));
        let mut pieces = Vec::from_iter(lead.map(|lead| Piece::Text(lead.to_owned())));
        pieces.extend(self.of_instance(&evaluation.own));
        if let Some(favored) = &evaluation.with_margin {
            pieces.extend([Piece::Text(" + margin".to_owned()), self.value(Mark::Result, Some(favored))]);
        }
        let since = Some(evaluation.tick).filter(|&tick| tick != number);
        Line { node: arm, pieces, since, details: self.details(evaluation) }
    }

    fn details(&self, evaluation: &Evaluation) -> Vec<(Detail, Vec<Piece>)> {
        let mut details = Vec::new();
        for instance in &evaluation.others {
            let (kind, lead) =
                match (&self.outline.edition.details.phrases[instance.phrase].role, &instance.candidate) {
                    (Role::Meaning(name), _) => {
                        (Detail::Meaning, code_excerpt(self.outline.text(*name)) + " = ")
                    }
                    (_, Some(element)) if instance.is_chosen => {
                        (Detail::Chosen, self.figures.short(element) + ": ")
                    }
                    (_, Some(element)) => (Detail::Candidate, self.figures.short(element) + ": "),
                    (_, None) => continue,
                };
            details.push((kind, [Piece::Text(lead)].into_iter().chain(self.of_instance(instance)).collect()));
            if instance.omitted > 0 {
                let more = format!("and {}", count(instance.omitted as usize, "more element"));
                details.push((Detail::Omitted, vec![Piece::Text(more)]));
            }
        }
        details
    }

    fn of_instance(&self, instance: &Instance) -> Vec<Piece> {
        self.pieces(self.outline.edition.details.phrases[instance.phrase].place, &[instance])
    }

    /// The text of a place, with each value after its term.
    fn pieces(&self, (file, mut start, end): Place, instances: &[&Instance]) -> Vec<Piece> {
        let terms = &self.outline.edition.details.terms;
        let values =
            instances.iter().flat_map(|it| &it.values).map(|(&index, value)| (index, &terms[index], value));
        let mut marks: Vec<_> = values
            .filter(|(_, term, _)| term.place.0 == file && start <= term.place.1 && term.place.2 <= end)
            .collect();
        marks.sort_by_key(|(index, term, _)| (term.place.2, Reverse(term.place.1), *index));
        // An `expect … within` reads its sides twice.
        marks.dedup_by_key(|(_, term, _)| term.place);
        let mut pieces = Vec::with_capacity(2 * marks.len() + 1);
        for (_, term, value) in marks {
            let mark = match (term.form, value.as_deref()) {
                (Form::Evident | Form::Candidate | Form::Chosen, _) => continue,
                (Form::Comparison, value) => Piece::Truth(value == Some("true")),
                (Form::Length, Some(length)) => {
                    self.value(Mark::Read, Some(&count(length.parse().unwrap_or(0), "element")))
                }
                (Form::Name | Form::Length, value) => self.value(Mark::Read, value),
                (Form::Computed, value) => self.value(Mark::Result, value),
            };
            pieces.extend(self.between((file, std::mem::replace(&mut start, term.place.2), term.place.2)));
            pieces.push(mark);
        }
        pieces.extend(self.between((file, start, end)));
        pieces
    }

    /// On one line, and without comments.
    fn between(&self, place: Place) -> Option<Piece> {
        let text = self.outline.text(place);
        let space = if text.starts_with(char::is_whitespace) { " " } else { "" };
        (!text.is_empty()).then(|| Piece::Text([space, &code_excerpt_of(text, LONGEST_PIECE)].concat()))
    }

    fn value(&self, mark: Mark, value: Option<&str>) -> Piece {
        let whole = value.unwrap_or(NO_VALUE);
        let short = self.figures.short(whole);
        let more = (short != whole).then(|| whole.to_owned());
        Piece::Value(mark, short, more)
    }
}

//! Words for a gap: one input in it, the region around that, and the rule that would fill it.

use fixedbitset::FixedBitSet;

use super::pieces::{InputPieces, Piece};
use super::region::{Degree, Patch};
use super::search::Index;
use super::{Analysis, Budget};
use crate::base::diagnostic::{Code, Finding};
use crate::base::fuzzy::{Degree as _, Truth};
use crate::base::source::Span;
use crate::base::words::{excerpt, join};
use crate::front::ir::show_float;

/// A gap grows by no more of an enum's members than one would read.
const LISTED_MEMBERS: usize = 32;

impl Analysis<'_> {
    pub(super) fn gap(&self, firing: &Index, point: &[usize]) -> Finding {
        let table = self.table;
        let arguments = self.pieces.arguments(point);
        let of_term = |input: usize, term| table.rule_base.inputs[input].estimate(term, arguments[input]);
        let is_confirmed =
            table.rule_base.rules.iter().all(|rule| table.rule_base.strength(rule, &of_term).is_zero());
        assert!(is_confirmed, "analysis found a gap in `{}` at which a rule fires", table.name);

        let region = self.widen(firing, point);
        let sides = region.0.iter().map(|(input, pieces)| self.describe(*input, pieces));
        let place =
            if region.0.is_empty() { "anywhere".to_owned() } else { format!("when {}", join(sides, "and")) };
        let cells: Vec<(usize, Vec<String>)> =
            region.0.iter().map(|(input, pieces)| (*input, self.terms_over(*input, pieces))).collect();
        let message = format!("`{}` has no result for {}", table.name, self.show_point(point));
        let finding = Finding::new(Code::TableGap, table.name.span, message).label("this table has a gap");
        let Some(rule) = self.filling_rule(&cells, "…") else {
            return finding.help(format!("no rule fires {place}; add rules, or `else …`"));
        };
        let finding =
            finding.help(format!("no rule fires {place}.\nAdd `{rule}`, or end the table with `else …`"));
        let (Some(&last), Some(outcome)) = (table.rule_spans.last(), table.outcomes.first()) else {
            return finding;
        };
        let source = self.program.sources.file(last.file);
        let line = &source.text[source.line_range(source.line_of(last.start as usize))];
        let indent = &line[..line.len() - line.trim_start().len()];
        let rule =
            self.filling_rule(&cells, &excerpt(self.program.sources.text(outcome.span))).unwrap_or_default();
        finding.fix(
            "Add a rule that fills the gap",
            Span { start: last.end, ..last },
            format!("\n{indent}{rule}"),
        )
    }

    /// Grows a point into a box that still meets no rule: first drops the inputs that do not matter.
    fn widen(&self, firing: &Index, point: &[usize]) -> Patch {
        let side = |(input, pieces): (usize, &InputPieces)| {
            let mut side = FixedBitSet::with_capacity(pieces.count());
            side.insert(point[input]);
            (input, side)
        };
        let mut region = Patch(self.pieces.inputs.iter().enumerate().map(side).collect());
        for only_drop in [true, false] {
            for (input, &start) in point.iter().enumerate() {
                let Some(position) = region.0.iter().position(|(own, _)| *own == input) else { continue };
                let (_, mut side) = region.0.remove(position);
                let boxes = firing.overlapping(&region, &mut Budget(u64::MAX)).unwrap_or_default();
                let free = firing.uncovered(input, &boxes);
                if !only_drop {
                    match self.pieces.inputs[input] {
                        InputPieces::Choice(_) => {
                            side.extend((0..free.len()).filter(|&piece| free[piece]).take(LISTED_MEMBERS))
                        }
                        InputPieces::Scale(..) => {
                            side.extend((start..free.len()).take_while(|&piece| free[piece]));
                            side.extend((0..start).rev().take_while(|&piece| free[piece]));
                        }
                    }
                }
                if free.contains(&false) {
                    region.0.insert(position, (input, side));
                }
            }
        }
        region
    }

    fn describe(&self, input: usize, side: &FixedBitSet) -> String {
        let (name, terms) = (&self.table.parameters[input].name, join(self.terms_over(input, side), "or"));
        let InputPieces::Scale(_, pieces) = &self.pieces.inputs[input] else {
            return format!("{name} is {terms}");
        };
        let [first, last]: [Piece; 2] =
            [side.minimum(), side.maximum()].map(|piece| pieces[piece.unwrap_or(0)]);
        let (low, high) = (show_float(first.low), show_float(last.high));
        let range = match (first.low == first.high, last.low == last.high) {
            _ if first.low == last.high => format!("exactly {low}"),
            (true, true) => format!("from {low} to {high}"),
            (true, false) => format!("from {low} to below {high}"),
            (false, true) => format!("above {low}, up to {high}"),
            (false, false) => format!("above {low} and below {high}"),
        };
        format!("{name} is {terms} ({range})")
    }

    /// Alternatives that together fire on all these pieces, and on as little else as they can.
    fn terms_over(&self, input: usize, side: &FixedBitSet) -> Vec<String> {
        let pieces = &self.pieces.inputs[input];
        let Some(scale) = self.table.scales[input] else {
            return side
                .ones()
                .map(|value| self.program.show_value(value as u64, self.table.parameters[input].ty))
                .collect();
        };
        let names = &self.program.scales[scale].terms;
        let mut left: Vec<usize> = side.ones().collect();
        let mut terms = Vec::new();
        while !left.is_empty() {
            let candidates = [Degree::BelowOne, Degree::AboveZero]
                .into_iter()
                .flat_map(|degree| (0..names.len()).map(move |term| (degree, term)));
            let Some((degree, term)) = candidates.max_by_key(|&(degree, term)| {
                let fires = |piece: &usize| degree.admits(pieces.truth(term, *piece));
                let covered = left.iter().filter(|piece| fires(piece)).count();
                let fully = left.iter().filter(|&&piece| pieces.truth(term, piece) == Truth::One).count();
                (
                    covered > 0,
                    degree == Degree::AboveZero,
                    covered,
                    fully,
                    std::cmp::Reverse((0..pieces.count()).filter(fires).count()),
                )
            }) else {
                break;
            };
            left.retain(|&piece| !degree.admits(pieces.truth(term, piece)));
            terms.push(format!("{}{}", if degree == Degree::BelowOne { "not " } else { "" }, names[term]));
        }
        terms
    }

    /// A row if the header has the columns for it, and otherwise an `if` line.
    pub(super) fn filling_rule(&self, cells: &[(usize, Vec<String>)], outcome: &str) -> Option<String> {
        if let Some(columns) = self
            .table
            .columns
            .as_ref()
            .filter(|columns| cells.iter().all(|(input, _)| columns.contains(input)))
        {
            let cell = |column: &usize| {
                cells
                    .iter()
                    .find(|(input, _)| input == column)
                    .map_or("-".into(), |(_, terms)| terms.join(" or "))
            };
            let row: Vec<String> = columns.iter().map(cell).chain([outcome.to_owned()]).collect();
            return Some(format!(
                "| {} |{}",
                row.join(" | "),
                if self.table.has_weight_column { " |" } else { "" }
            ));
        }
        let clause = |(input, terms): &(usize, Vec<String>)| {
            let alternatives: Vec<String> = terms
                .iter()
                .map(|term| format!("{} is {term}", self.table.parameters[*input].name))
                .collect();
            if terms.len() > 1 && cells.len() > 1 {
                format!("({})", alternatives.join(" or "))
            } else {
                alternatives.join(" or ")
            }
        };
        (!cells.is_empty()).then(|| {
            format!("if {} then {outcome}", cells.iter().map(clause).collect::<Vec<_>>().join(" and "))
        })
    }
}

//! Inputs at which rules fire, but all of them faintly.
//!
//! A gap in the table's crisp twin tells where to look, and the table itself is then tried there.

use super::level_sets::crisp_twin;
use super::pieces::{InputPieces, Pieces};
use super::region;
use super::{Analysis, Budget, Exhausted, index, size};
use crate::base::arithmetic::Word;
use crate::base::diagnostic::{Code, Finding};
use crate::base::fuzzy::brief;
use crate::base::fuzzy::{And, Degree, Estimate, Input, Precise, RuleBase};

const FAINT: f64 = 0.001;
/// The input that is found may lie on the very edge, where rounding must not undo it.
const SURELY_FAINT: f64 = FAINT * (1.0 - 1e-9);
/// Under `and: product`, two or three degrees below these are faint together.
const WEAK: [f64; 2] = [0.03, 0.1];
/// Pieces of one input that are tried for a plainer example.
const TRIED_PIECES: usize = 64;

impl Analysis<'_> {
    pub(super) fn faint_rules(&self, budget: &mut Budget) -> Result<Option<Finding>, Exhausted> {
        let rule_base = &self.table.rule_base;
        let weak: &[f64] = if rule_base.and == And::Product { &WEAK } else { &[] };
        for &strength in [SURELY_FAINT].iter().chain(weak) {
            let twin = crisp_twin(rule_base, strength, budget)?;
            let pieces = Pieces::new(&twin);
            let Some(gap) = index(&twin, &pieces, region::Degree::AboveZero, budget)?.find_gap(budget)?
            else {
                continue;
            };
            let judge = Judge { rule_base, by_min: RuleBase { and: And::Min, ..rule_base.clone() } };
            let (arguments, score) = self.faintest_near(pieces.arguments(&gap), &judge, budget)?;
            budget.spend(size(rule_base) as usize * 4 * Budget::OVERHEAD)?;
            let of_term = |input: usize, term| rule_base.inputs[input].precise(term, arguments[input]);
            let strengths = rule_base.rules.iter().map(|rule| rule_base.strength(rule, &of_term));
            let strongest = strengths.fold(Precise::ZERO, |best, own| if own > best { own } else { best });
            if score < FAINT && strongest < Precise::new(FAINT) {
                return Ok(Some(self.faint(&arguments, strongest, budget)?));
            }
        }
        Ok(None)
    }

    /// Moves one input at a time to a corner of its terms, or midway between two, if that is no less faint.
    fn faintest_near(
        &self,
        mut arguments: Vec<Word>,
        judge: &Judge,
        budget: &mut Budget,
    ) -> Result<(Vec<Word>, f64), Exhausted> {
        let mut least = judge.score(&arguments, budget)?;
        for (input, pieces) in self.pieces.inputs.iter().enumerate() {
            let InputPieces::Scale(_, all) = pieces else { continue };
            let mut candidates: Vec<usize> = (0..all.len()).take(TRIED_PIECES).collect();
            // Of equals the last stays, and a corner is the plainer.
            candidates.sort_by_key(|&piece| all[piece].low == all[piece].high);
            for piece in candidates {
                let before = std::mem::replace(&mut arguments[input], pieces.argument(piece));
                let score = judge.score(&arguments, budget)?;
                if score <= least { least = score } else { arguments[input] = before }
            }
        }
        Ok((arguments, least))
    }

    fn faint(
        &self,
        arguments: &[Word],
        strongest: Precise,
        budget: &mut Budget,
    ) -> Result<Finding, Exhausted> {
        let message = format!(
            "the strongest rule of `{}` is only {} for {}",
            self.table.title(),
            brief(strongest),
            self.show_arguments(arguments)
        );
        let help = format!(
            "{}.\nAn `else` would not answer there, as the faint rules still fire",
            self.remedy(arguments, budget)?
        );
        Ok(Finding::new(Code::FaintRules, self.name_span(), message)
            .label("rules that barely apply decide the result there")
            .help(help))
    }

    fn remedy(&self, arguments: &[Word], budget: &mut Budget) -> Result<String, Exhausted> {
        let rule_base = &self.table.rule_base;
        let asked = rule_base.rules.iter().fold(0, |asked, rule| asked | rule.condition.inputs());
        let (mut cells, mut strength) = (Vec::new(), 1.0);
        for (input, parameter) in
            self.table.parameters.iter().enumerate().filter(|(input, _)| asked >> input & 1 == 1)
        {
            let Some(scale) = self.table.scales[input] else {
                cells.push((input, vec![self.program.show_value(arguments[input], parameter.ty)]));
                continue;
            };
            let scale = &self.program.scales[scale];
            budget.spend(scale.terms.len() * Budget::OVERHEAD)?;
            let (term, degree) = best_term(&degrees(&rule_base.inputs[input], arguments[input]));
            if degree < FAINT {
                return Ok(format!(
                    "no term of `{}` fits that `{}`: widen one, or add one with rules of its own",
                    scale.name, parameter.name
                ));
            }
            cells.push((input, vec![scale.terms[term].text.clone()]));
            strength = rule_base.and.apply(strength, degree);
        }
        Ok(match self.filling_rule(&cells, "…") {
            Some(rule) if strength >= FAINT => {
                format!("add `{rule}`, or strengthen the rule that is meant for this case")
            }
            _ => "add a rule for this case, or strengthen the one that is meant for it".to_owned(),
        })
    }
}

struct Judge<'a> {
    rule_base: &'a RuleBase,
    /// The same, with `and: min`.
    by_min: RuleBase,
}

impl Judge<'_> {
    /// The strongest rule's strength, but for what a product of many fair degrees costs even a complete grid.
    fn score(&self, arguments: &[Word], budget: &mut Budget) -> Result<f64, Exhausted> {
        let degrees: Vec<Vec<Estimate>> = self
            .rule_base
            .inputs
            .iter()
            .zip(arguments)
            .map(|(input, &argument)| degrees(input, argument))
            .collect();
        let terms: usize = degrees.iter().map(|degrees| 1 + degrees.len()).sum();
        budget.spend(terms * Budget::OVERHEAD + 8 * size(self.rule_base) as usize)?;
        let of_term = |input: usize, term: usize| match self.rule_base.inputs[input] {
            Input::Scale(_) => degrees[input][term],
            Input::Choice(_) | Input::Number => Estimate::crisp(arguments[input] == term as Word),
        };
        let strongest = |rule_base: &RuleBase| {
            rule_base.rules.iter().map(|rule| rule_base.strength(rule, &of_term).value).fold(0.0, f64::max)
        };
        let actual = strongest(self.rule_base);
        if self.rule_base.and == And::Min {
            return Ok(actual);
        }
        let best_cell: f64 =
            degrees.iter().filter(|own| !own.is_empty()).map(|own| best_term(own).1).product();
        Ok(strongest(&self.by_min).min(actual / best_cell).max(actual))
    }
}

/// Of each term of a scale.
fn degrees(input: &Input, argument: Word) -> Vec<Estimate> {
    let terms = if let Input::Scale(scale) = input { scale.terms.len() } else { 0 };
    (0..terms).map(|term| input.estimate(term, argument)).collect()
}

/// With its degree.
fn best_term(degrees: &[Estimate]) -> (usize, f64) {
    let terms = degrees.iter().map(|degree| degree.value).enumerate();
    terms.fold((0, 0.0), |best, own| if own.1 > best.1 { own } else { best })
}

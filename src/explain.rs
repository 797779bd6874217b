//! Why a table gave its result, in the author's own names.

use crate::arithmetic::{Word, float};
use crate::fuzzy::{Input, Output};
use crate::ir::{Id, Inference, Program, Table};

/// One call of a table.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub program: &'a Program,
    pub table: Id<Table>,
    pub arguments: &'a [Word],
}

impl<'a> Call<'a> {
    /// `words` starts with the arguments.
    pub fn new(program: &'a Program, table: u32, words: &'a [Word]) -> Call<'a> {
        let table = Id::new(table as usize);
        Call { program, table, arguments: &words[..program.tables[table].parameters.len()] }
    }

    pub fn table(self) -> &'a Table {
        &self.program.tables[self.table]
    }

    /// Each term of a parameter's scale, with its degree. Nothing for a `bool` or an enum.
    pub fn degrees(self, parameter: usize) -> impl Iterator<Item = (&'a str, f64)> {
        let terms =
            self.table().scales[parameter].into_iter().flat_map(|scale| &self.program.scales[scale].terms);
        let input = &self.table().rule_base.inputs[parameter];
        terms
            .enumerate()
            .map(move |(term, name)| (name.text.as_str(), input.degree(term, self.arguments[parameter])))
    }

    pub fn clamped(self, parameter: usize) -> Word {
        match &self.table().rule_base.inputs[parameter] {
            Input::Scale(scale) => scale.clamp(float(self.arguments[parameter])).to_bits(),
            Input::Choice(_) => self.arguments[parameter],
        }
    }

    /// Each rule that fires, with its strength.
    pub fn fired(self) -> impl Iterator<Item = (usize, f64)> {
        let rule_base = &self.table().rule_base;
        rule_base
            .rules
            .iter()
            .map(move |rule| rule_base.strength(rule, self.arguments))
            .enumerate()
            .filter(|&(_, strength)| strength > 0.0)
    }

    /// A member, a term or a number.
    pub fn outcome(self, rule: usize) -> String {
        let constant = self.table().outcomes[rule].as_constant().unwrap_or_default();
        let value = match (self.table().inference, &self.program.engine(self.table).output) {
            (Inference::Centroid { scale, .. }, _) => {
                return self.program.scales[scale].terms[constant as usize].text.clone();
            }
            (_, Output::Average(formulas)) => formulas[rule].evaluate(
                &(0..self.arguments.len()).map(|parameter| self.clamped(parameter)).collect::<Vec<_>>(),
            ),
            _ => Some(constant),
        };
        self.show_result(value)
    }

    pub fn show_result(self, result: Option<Word>) -> String {
        match result {
            Some(value) => self.program.show_value(value, self.table().result),
            None => "no value".to_owned(),
        }
    }

    /// One sentence.
    pub fn reason(self, result: Option<Word>) -> String {
        let Some(result) = result else { return "no rule fires, and there is no `else`".to_owned() };
        let (table, engine) = (self.table(), self.program.engine(self.table));
        let show = |value| self.program.show_value(value, table.result);
        let fired: Vec<(usize, f64)> = self.fired().collect();
        let winner = engine.infer(self.arguments).unwrap_or(result);
        let outcome = |rule: usize| table.outcomes[rule].as_constant().unwrap_or_default();
        match table.inference {
            _ if fired.is_empty() && table.otherwise.is_some() => {
                "no rule fires, so `else` answers".to_owned()
            }
            _ if fired.is_empty() => "every rule rounds to 0, so the first decides alone".to_owned(),
            Inference::Average => {
                format!(
                    "the average of the outcomes, weighted by strengths that add up to {}",
                    brief(fired.iter().map(|(_, s)| s).sum())
                )
            }
            Inference::Centroid { samples, .. } => {
                format!("the centroid of those terms, each cut down to its strength, over {samples} samples")
            }
            _ if winner != result => format!("{} is stronger, but not by more than the margin", show(winner)),
            inference => {
                let mut rivals: Vec<Word> =
                    fired.iter().map(|&(rule, _)| outcome(rule)).filter(|&rival| rival != result).collect();
                rivals.sort_unstable();
                rivals.dedup();
                let strength = engine.strength_of(result, self.arguments);
                let best = rivals
                    .into_iter()
                    .map(|rival| (engine.strength_of(rival, self.arguments), rival))
                    .max_by(|a, b| a.0.total_cmp(&b.0));
                let (has, tie) = match inference {
                    Inference::Vote => ("the greatest sum of strengths", "it is named first"),
                    _ => ("the strongest rule", "its rule comes first"),
                };
                match best {
                    None => format!("only rules for {} fire", show(result)),
                    Some((rival_strength, rival)) if rival_strength == strength => {
                        format!(
                            "{} ties with {} at {}, and {tie}",
                            show(result),
                            show(rival),
                            brief(strength)
                        )
                    }
                    Some((next, rival)) => format!(
                        "{} has {has}, {}; next is {} with {}",
                        show(result),
                        brief(strength),
                        show(rival),
                        brief(next)
                    ),
                }
            }
        }
    }
}

/// A degree to three decimals, never rounded to a 0 or 1 that it is not.
pub fn brief(degree: f64) -> String {
    let rounded = (degree * 1000.0).round() / 1000.0;
    match rounded {
        0.0 if degree != 0.0 => format!("{degree:.1e}"),
        1.0 if degree < 1.0 => ">0.999".to_owned(),
        _ => rounded.to_string(),
    }
}

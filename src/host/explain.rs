//! Why a table gave its result, in the author's own names.

use crate::base::arithmetic::{Word, float};
use crate::base::fuzzy::{Degree, Input, Output, Precise, brief};
use crate::base::words::all_of;
use crate::front::ir::{Id, Inference, Program, Table};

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

    pub fn is_nan(self, parameter: usize) -> bool {
        self.table().scales[parameter].is_some() && float(self.arguments[parameter]).is_nan()
    }

    /// Each term of a parameter's scale, with its degree. Nothing for a `bool`, an enum or NaN.
    pub fn degrees(self, parameter: usize) -> impl Iterator<Item = (&'a str, Precise)> {
        let scale = self.table().scales[parameter].filter(|_| !self.is_nan(parameter));
        let terms = scale.into_iter().flat_map(|scale| &self.program.scales[scale].terms);
        let input = &self.table().rule_base.inputs[parameter];
        terms
            .enumerate()
            .map(move |(term, name)| (name.text.as_str(), input.precise(term, self.arguments[parameter])))
    }

    pub fn clamped(self, parameter: usize) -> Word {
        match &self.table().rule_base.inputs[parameter] {
            Input::Scale(scale) => scale.clamp(float(self.arguments[parameter])).to_bits(),
            Input::Choice(_) => self.arguments[parameter],
        }
    }

    /// Each rule that fires, with its strength.
    pub fn strengths(self) -> Vec<(usize, Precise)> {
        self.program.engine(self.table).fired(self.arguments)
    }

    /// As `strengths`. One that is too faint for an `f64` is given as the least above 0.
    pub fn fired(self) -> impl Iterator<Item = (usize, f64)> {
        self.strengths().into_iter().map(|(rule, strength)| (rule, strength.to_f64()))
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
        let (table, engine) = (self.table(), self.program.engine(self.table));
        let fired = self.strengths();
        let Some(result) = result.filter(|_| !fired.is_empty()) else {
            return self.silence(result.is_some());
        };
        let show = |value| self.program.show_value(value, table.result);
        let winner = engine.infer(self.arguments).unwrap_or(result);
        let outcome = |rule: usize| table.outcomes[rule].as_constant().unwrap_or_default();
        match table.inference {
            Inference::Average => {
                format!(
                    "the average of the outcomes, weighted by strengths that add up to {}",
                    brief(fired.iter().fold(Precise::ZERO, |sum, &(_, strength)| sum + strength))
                )
            }
            Inference::Centroid { samples: None, .. } => {
                "the centroid of those terms, each cut down to its strength".to_owned()
            }
            Inference::Centroid { samples: Some(samples), .. } => {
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
                    .reduce(|best, next| if next.0 >= best.0 { next } else { best });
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

    /// What comes of it when no rule fires.
    fn silence(self, has_value: bool) -> String {
        let parameters = self.table().parameters.iter().enumerate();
        let nans: Vec<_> =
            parameters.filter(|&(index, _)| self.is_nan(index)).map(|(_, own)| &own.name).collect();
        let cause = match nans.len() {
            0 => String::new(),
            1 => format!(" while {} is NaN", all_of(nans)),
            _ => format!(" while {} are NaN", all_of(nans)),
        };
        let end = match (has_value, &self.table().otherwise) {
            (true, _) => "so `else` answers",
            (false, Some(_)) => "and `else` reads a NaN",
            (false, None) => "and there is no `else`",
        };
        format!("no rule fires{cause}, {end}")
    }
}

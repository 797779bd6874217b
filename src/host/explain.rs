//! Why a table gave its result, in the author's own names.

use crate::base::arithmetic::{Word, float};
use crate::base::fuzzy::{Aggregate, Among, Defuzzify, Degree, Mamdani, Output, Precise, brief};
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
        self.table().rule_base.inputs[parameter].is_numeric() && float(self.arguments[parameter]).is_nan()
    }

    /// Each term of a parameter's scale, with its degree. Nothing for NaN, or if it has no scale.
    pub fn degrees(self, parameter: usize) -> impl Iterator<Item = (&'a str, Precise)> {
        let scale = self.table().scales[parameter].filter(|_| !self.is_nan(parameter));
        let terms = scale.into_iter().flat_map(|scale| &self.program.scales[scale].terms);
        let input = &self.table().rule_base.inputs[parameter];
        terms
            .enumerate()
            .map(move |(term, name)| (name.text.as_str(), input.precise(term, self.arguments[parameter])))
    }

    pub fn clamped(self, parameter: usize) -> Word {
        self.table().rule_base.inputs[parameter].clamp(self.arguments[parameter])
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
        let (program, table) = (self.program, self.table());
        let constant = || table.outcomes[rule].as_constant().unwrap_or_default();
        match (table.inference, &program.engine(self.table).output) {
            (Inference::Shapes { .. }, _) => program.show_conclusion(table, constant() as usize),
            (Inference::Degree, _) => program.sources.text(table.rule_spans[rule]).to_owned(),
            (_, Output::Weighted(weighted)) => {
                let arguments: Vec<Word> = (0..self.arguments.len()).map(|it| self.clamped(it)).collect();
                self.show_result(weighted.outcomes[rule].evaluate(&arguments))
            }
            _ => program.show_value(constant(), table.outcomes[rule].ty),
        }
    }

    /// As it is written. A cell of a matrix is only an outcome, so its condition is put into words.
    #[cfg(feature = "tools")]
    pub fn rule_text(self, rule: usize, length: usize) -> String {
        let (table, span) = (self.table(), self.table().rule_spans[rule]);
        match table.outcomes.get(rule) {
            Some(outcome) if outcome.span != span => {
                crate::base::words::excerpt_of(self.program.sources.text(span), length)
            }
            _ => self.program.show_rule(table, rule, length),
        }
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
        match table.inference {
            Inference::Degree if self.is_nan(0) => return "no term fits NaN".to_owned(),
            Inference::Degree => return "the degree of that term".to_owned(),
            Inference::Strength(source) => {
                let source = &self.program.tables[source];
                let outcome = self.program.show_value(self.arguments[source.parameters.len()], source.result);
                let rules = if source.inference == Inference::Vote {
                    "the sum of the rules"
                } else {
                    "the strongest rule"
                };
                return format!("{rules} for {outcome}, or 0 if none fires");
            }
            _ => {}
        }
        let fired = self.strengths();
        let Some(result) = result.filter(|_| !fired.is_empty()) else {
            return self.silence(result.is_some());
        };
        let show = |value| self.program.show_value(value, table.result);
        let winner = engine.infer(self.arguments).unwrap_or(result);
        let outcome = |rule: usize| table.outcomes[rule].as_constant().unwrap_or_default();
        match table.inference {
            Inference::Weighted { is_sum: true } => {
                "the sum of the outcomes, each times its strength".to_owned()
            }
            Inference::Weighted { is_sum: false } => {
                format!(
                    "the average of the outcomes, weighted by strengths that add up to {}",
                    brief(fired.iter().fold(Precise::ZERO, |sum, &(_, strength)| sum + strength))
                )
            }
            Inference::Shapes { samples, method, .. } => how_defuzzified(method, samples),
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

fn how_defuzzified(method: Mamdani, samples: Option<usize>) -> String {
    let place = match method.defuzzify {
        Defuzzify::Centroid => "the centroid",
        Defuzzify::Bisector => "the place that halves the area",
        Defuzzify::Maximum(Among::Mean) => "the mean of the highest places",
        Defuzzify::Maximum(Among::First) => "the first of the highest places",
        Defuzzify::Maximum(Among::Last) => "the last of the highest places",
    };
    let added = if method.aggregate == Aggregate::Sum { " and then added up" } else { "" };
    let samples = samples.map(|samples| format!(", over {samples} samples")).unwrap_or_default();
    format!("{place} of those terms, each cut down to its strength{added}{samples}")
}

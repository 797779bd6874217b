//! What follows `with`.

use crate::base::arithmetic::int;
use crate::base::diagnostic::{Code, Finding};
use crate::base::fuzzy::{And, Or};
use crate::base::limits;
use crate::base::words::{excerpt, nearest, one_of, thousands};
use crate::front::check::Checker;
use crate::front::check::declare::duplicate;
use crate::front::ir::{Inference, Table, Type};
use crate::front::syntax::ast::{self, Name};

pub const OPTIONS: [&str; 5] = ["and", "or", "aggregate", "implication", "samples"];
const ANDS: [(&str, And); 2] = [("min", And::Min), ("product", And::Product)];
const ORS: [(&str, Or); 2] = [("max", Or::Max), ("probabilistic", Or::Probabilistic)];
const SYMBOLIC: [(&str, Inference); 2] = [("max", Inference::Strongest), ("sum", Inference::Vote)];

/// The words that an option can be set to, in one kind of table or another.
#[cfg(feature = "cli")]
pub fn settings(option: &str) -> Vec<&'static str> {
    let (ands, ors) = (ANDS.map(|(word, _)| word), ORS.map(|(word, _)| word));
    match option {
        "and" | "implication" => ands.into(),
        "or" => ors.into(),
        "aggregate" => [SYMBOLIC.map(|(word, _)| word), ors].concat(),
        _ => Vec::new(),
    }
}

impl Checker<'_> {
    pub(super) fn table_options(&mut self, table: &mut Table, options: &[(Name, ast::Expr)]) {
        let mut first_spans = [None; OPTIONS.len()];
        for (name, value) in options {
            let Some(option) = OPTIONS.iter().position(|&option| option == name.text) else {
                self.report(self.not_among(name, Code::UnknownName, "rules", "option", OPTIONS.into_iter()));
                continue;
            };
            if let Some(first) = first_spans[option].replace(name.span) {
                self.report(duplicate(name, first, "among these options"));
            }
            match (OPTIONS[option], &mut table.inference) {
                ("and", _) => self.choose(name, value, ANDS, &mut table.rule_base.and),
                ("or", _) => self.choose(name, value, ORS, &mut table.rule_base.or),
                _ if table.result == Type::Error => {}
                ("aggregate", Inference::Centroid { aggregate, .. }) => {
                    self.choose(name, value, ORS, aggregate)
                }
                ("aggregate", symbolic @ (Inference::Strongest | Inference::Vote)) => {
                    self.choose(name, value, SYMBOLIC, symbolic)
                }
                ("implication", Inference::Centroid { implication, .. }) => {
                    self.choose(name, value, ANDS, implication)
                }
                ("samples", Inference::Centroid { samples, .. }) => *samples = self.samples(value),
                (option, _) => {
                    let results =
                        if option == "aggregate" { "an enum, `bool` or a scale" } else { "a scale" };
                    let finding = Finding::new(
                        Code::InvalidValue,
                        name.span,
                        format!("`{option}` does not apply to this table"),
                    );
                    self.report(
                        finding.help(format!("remove it: it is for tables whose result is {results}")),
                    );
                }
            }
        }
    }

    fn choose<T: Copy>(
        &mut self,
        option: &Name,
        value: &ast::Expr,
        choices: [(&str, T); 2],
        setting: &mut T,
    ) {
        let (text, words) = (excerpt(self.text(value.span)), choices.map(|(word, _)| word));
        match choices.iter().find(|(word, _)| *word == text) {
            Some(&(_, choice)) => *setting = choice,
            None => {
                let finding = Finding::new(
                    Code::InvalidValue,
                    value.span,
                    format!("`{}` cannot be `{text}` here", option.text),
                );
                let finding = finding.help(format!("write {}", one_of(words)));
                self.report(nearest(&text, words).into_iter().fold(finding, Finding::replace_with));
            }
        }
    }

    fn samples(&mut self, value: &ast::Expr) -> Option<usize> {
        let samples = int(self.constant(value, Type::Int, "`samples`")?);
        if (1..=limits::SAMPLES as i64).contains(&samples) {
            return Some(samples as usize);
        }
        let message = format!("`samples` must be from 1 to {}", thousands(limits::SAMPLES as u64));
        let code = if samples < 1 { Code::InvalidValue } else { Code::Limit };
        self.report(
            Finding::new(code, value.span, message).help("leave `samples` out for the exact centroid"),
        );
        None
    }
}

//! What follows `with`.

use crate::base::arithmetic::int;
use crate::base::diagnostic::{Code, Finding};
use crate::base::fuzzy::{Aggregate, Among, And, Defuzzify, Or};
use crate::base::limits;
use crate::base::words::{excerpt, nearest, one_of, thousands};
use crate::front::check::Checker;
use crate::front::check::declare::duplicate;
use crate::front::ir::{Inference, Table, Type};
use crate::front::syntax::ast::{self, Name};

pub const OPTIONS: [&str; 6] = ["and", "or", "aggregate", "implication", "defuzzify", "samples"];
const ANDS: [(&str, And); 2] = [("min", And::Min), ("product", And::Product)];
const ORS: [(&str, Or); 2] = [("max", Or::Max), ("probabilistic", Or::Probabilistic)];
const VOTES: [(&str, Inference); 2] = [("max", Inference::Strongest), ("sum", Inference::Vote)];
const AGGREGATES: [(&str, Aggregate); 3] =
    [("max", Aggregate::Max), ("probabilistic", Aggregate::Probabilistic), ("sum", Aggregate::Sum)];
const SUMS: [(&str, bool); 2] = [("average", false), ("sum", true)];
const DEFUZZIFIERS: [(&str, Defuzzify); 5] = [
    ("centroid", Defuzzify::Centroid),
    ("bisector", Defuzzify::Bisector),
    ("mean_of_maximum", Defuzzify::Maximum(Among::Mean)),
    ("first_of_maximum", Defuzzify::Maximum(Among::First)),
    ("last_of_maximum", Defuzzify::Maximum(Among::Last)),
];

/// The words that an option can be set to, in one kind of table or another.
#[cfg(feature = "tools")]
pub fn settings(option: &str) -> Vec<&'static str> {
    let shapes =
        Inference::Shapes { scale: crate::front::ir::Id::new(0), samples: None, method: Default::default() };
    let kinds = [shapes, Inference::Weighted { is_sum: false }];
    kinds
        .into_iter()
        .flat_map(|inference| set(&mut Table { inference, ..Table::default() }, option, ""))
        .collect()
}

/// Sets an option for one result, if that can take the word. Gives the words that it can take.
fn set(table: &mut Table, option: &str, word: &str) -> Vec<&'static str> {
    match (option, &mut table.inference) {
        ("and", _) => choose(&ANDS, word, &mut table.rule_base.and),
        ("or", _) => choose(&ORS, word, &mut table.rule_base.or),
        ("aggregate", Inference::Shapes { method, .. }) => choose(&AGGREGATES, word, &mut method.aggregate),
        ("aggregate", symbolic @ (Inference::Strongest | Inference::Vote)) => choose(&VOTES, word, symbolic),
        ("implication", Inference::Shapes { method, .. }) => choose(&ANDS, word, &mut method.implication),
        ("defuzzify", Inference::Shapes { method, .. }) => choose(&DEFUZZIFIERS, word, &mut method.defuzzify),
        ("defuzzify", Inference::Weighted { is_sum }) => choose(&SUMS, word, is_sum),
        _ => Vec::new(),
    }
}

fn choose<T: Copy>(choices: &[(&'static str, T)], word: &str, setting: &mut T) -> Vec<&'static str> {
    if let Some(&(_, choice)) = choices.iter().find(|(own, _)| *own == word) {
        *setting = choice;
    }
    choices.iter().map(|&(word, _)| word).collect()
}

impl Checker<'_> {
    pub(super) fn table_options(&mut self, results: &mut [Table], options: &[(Name, ast::Expr)]) {
        let mut first_spans = [None; OPTIONS.len()];
        let has_broken_result = results.iter().any(|table| table.result == Type::Error);
        for (name, value) in options {
            let Some(option) = OPTIONS.iter().position(|&option| option == name.text) else {
                self.report(self.not_among(name, Code::UnknownName, "rules", "option", OPTIONS.into_iter()));
                continue;
            };
            if let Some(first) = first_spans[option].replace(name.span) {
                self.report(duplicate(name, first, "among these options"));
            }
            match OPTIONS[option] {
                "and" | "or" => self.set_word(results, name, value),
                _ if has_broken_result => {}
                "samples" => self.set_samples(results, name, value),
                _ => self.set_word(results, name, value),
            }
        }
    }

    fn set_word(&mut self, results: &mut [Table], option: &Name, value: &ast::Expr) {
        let (text, mut words) = (excerpt(self.text(value.span)), Vec::new());
        for word in results.iter_mut().flat_map(|table| set(table, &option.text, &text)) {
            if !words.contains(&word) {
                words.push(word);
            }
        }
        if words.is_empty() {
            self.report(misplaced(option));
        } else if !words.contains(&text.as_str()) {
            let message = format!("`{}` cannot be `{text}` here", option.text);
            let finding = Finding::new(Code::InvalidValue, value.span, message)
                .help(format!("write {}", one_of(&words)));
            self.report(nearest(&text, words).into_iter().fold(finding, Finding::replace_with));
        }
    }

    fn set_samples(&mut self, results: &mut [Table], option: &Name, value: &ast::Expr) {
        if !results.iter().any(|table| matches!(table.inference, Inference::Shapes { .. })) {
            return self.report(misplaced(option));
        }
        let count = self.samples(value);
        for table in results {
            if let Inference::Shapes { samples, .. } = &mut table.inference {
                *samples = count;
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
            Finding::new(code, value.span, message).help("leave `samples` out to use the whole shapes"),
        );
        None
    }
}

fn misplaced(option: &Name) -> Finding {
    let results = match option.text.as_str() {
        "aggregate" => "an enum, `bool` or a scale",
        "defuzzify" => "a `float`, a `duration` or a scale",
        _ => "a scale",
    };
    Finding::new(Code::InvalidValue, option.span, format!("`{}` does not apply to this table", option.text))
        .help(format!("remove it: it is for tables whose result is {results}"))
}

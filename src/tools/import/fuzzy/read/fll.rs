//! fuzzylite's `.fll`.

use super::formula::{self, Log};
use super::{name, sentence, terms};
use crate::base::diagnostic::Finding;
use crate::base::source::Span;
use crate::base::words::excerpt;
use crate::front::load::disk::Fuzzy;
use crate::tools::import::fuzzy::model::{
    Fragment, Meaning, Method, Model, Name, Norm, Operator, Operators, Output, Term, Variable,
};
use crate::tools::import::notes::{Notes, cannot_import, malformed};
use crate::tools::import::piece::{Grammar, Piece, first, number};

#[derive(pest_derive::Parser)]
#[grammar = "grammar/fll.pest"]
struct Fll;

impl Grammar<Rule> for Fll {
    fn describe(rule: Rule) -> Option<&'static str> {
        Some(match rule {
            Rule::key | Rule::entry => "a line such as `InputVariable: name`",
            Rule::colon => "`:`",
            Rule::truth => "`true` or `false`",
            Rule::word => "a term's name and then its shape",
            Rule::number => "a number",
            _ => return None,
        })
    }
}

/// Those that inputs and outputs both have.
const VARIABLE_KEYS: [&str; 4] = ["enabled", "lock-range", "range", "term"];

#[derive(Clone, Copy)]
struct Entry<'a> {
    key: Piece<'a>,
    value: Piece<'a>,
}

impl Entry<'_> {
    fn key(self) -> String {
        self.key.text.to_ascii_lowercase()
    }

    fn span(self) -> Span {
        self.key.span().to(self.value.span())
    }

    fn truth(self) -> Result<bool, Finding> {
        self.value.parse::<Fll, _>(Rule::truth_value)?;
        Ok(self.value.text.eq_ignore_ascii_case("true"))
    }

    fn operator(self) -> Operator {
        Operator::named(self.value.text, self.value.span())
    }

    fn misplaced(self, head: Entry) -> Finding {
        malformed(
            self.key.span(),
            format!("`{}` is not a key of `{}`", excerpt(self.key.text), head.key.text),
        )
    }
}

pub fn read(notes: &mut Notes) -> Result<Model, Finding> {
    let (mut model, mut sentences) = (Model::default(), Vec::new());
    for (index, (head, entries)) in sections(notes)?.into_iter().enumerate() {
        let is_setting =
            |entry: &&Entry| !VARIABLE_KEYS.contains(&entry.key().as_str()) && entry.key() != "rule";
        model.settings.extend(entries.iter().filter(is_setting).map(|entry| entry.span()));
        match head.key().as_str() {
            "engine" if index > 0 => {
                return Err(cannot_import(head.span(), "a file can hold one `Engine`, at its top"));
            }
            "engine" => {
                model.name = Name { span: head.span(), ..name(head.value) };
                entries.first().map_or(Ok(()), |entry| Err(entry.misplaced(head)))?;
            }
            "inputvariable" => {
                let (variable, others) = variable(head, &entries)?;
                others.first().map_or(Ok(()), |entry| Err(entry.misplaced(head)))?;
                model.inputs.push(variable);
            }
            "outputvariable" => model.outputs.push(output(head, &entries, notes)?),
            _ => {
                model.settings.push(head.span());
                sentences.extend(rule_block(head, &entries, notes)?);
            }
        }
    }
    let terms = model.outputs.iter().flat_map(|output| &output.variable.terms);
    for term in terms.filter(|_| model.inputs.iter().any(|input| input.name.text == "x")) {
        let is_x = |fragment: &Fragment| matches!(fragment, Fragment::Variable(name) if name == "x");
        if matches!(&term.meaning, Meaning::Formula(fragments) if fragments.iter().any(is_x)) {
            notes.guessed(
                term.name.span,
                "`x` is taken to be the input, though to fuzzylite 6 it is the rule's strength",
            );
        }
    }
    sentence::add_rules(&mut model, &sentences, Fuzzy::Fll, notes);
    Ok(model)
}

fn sections<'a>(notes: &mut Notes<'a>) -> Result<Vec<(Entry<'a>, Vec<Entry<'a>>)>, Finding> {
    let (file, mut sections) = (Piece::whole(&notes.source.text), Vec::<(Entry, Vec<Entry>)>::new());
    for pair in file.parse::<Fll, _>(Rule::file)? {
        if pair.as_rule() == Rule::comment {
            notes.comments.push(file.part(&pair).span());
        } else if pair.as_rule() == Rule::entry {
            let [key, _, value] = first(pair.into_inner()).map(|part| file.part(&part));
            let entry = Entry { key, value };
            match (entry.key().as_str(), sections.last_mut()) {
                ("engine" | "inputvariable" | "outputvariable" | "ruleblock", _) => {
                    sections.push((entry, Vec::new()))
                }
                ("description", _) if value.text.is_empty() => {}
                ("description", _) => notes.comments.push(value.span()),
                (_, Some((_, entries))) => entries.push(entry),
                (_, None) => {
                    return Err(malformed(key.span(), "expected `Engine:` or a variable before this"));
                }
            }
        }
    }
    Ok(sections)
}

/// And the entries that it has no use for.
fn variable<'a>(head: Entry, entries: &[Entry<'a>]) -> Result<(Variable, Vec<Entry<'a>>), Finding> {
    let (mut variable, mut others) = (Variable { name: name(head.value), ..Variable::default() }, Vec::new());
    for &entry in entries {
        match entry.key().as_str() {
            "enabled" => variable.is_disabled = !entry.truth()?,
            "lock-range" => variable.is_locked = entry.truth()?,
            "range" => {
                variable.range =
                    Some(first(entry.value.parse::<Fll, _>(Rule::range_value)?).map(|end| number(&end)))
            }
            "term" => variable.terms.push(term(entry.value)?),
            _ => others.push(entry),
        }
    }
    Ok((variable, others))
}

fn term(value: Piece) -> Result<Term, Finding> {
    let mut pairs = value.parse::<Fll, _>(Rule::term_value)?;
    let [name, kind] = first(&mut pairs);
    let meaning = if kind.as_rule() == Rule::function {
        let [text] = first(pairs);
        formula::read(value.part(&text), Log::Natural)?
    } else {
        let numbers: Vec<f64> =
            pairs.filter(|it| it.as_rule() == Rule::number).map(|it| number(&it)).collect();
        terms::of_fuzzylite(kind.as_str(), &numbers)
    };
    Ok(Term { name: Name { text: name.as_str().to_owned(), span: value.span() }, meaning })
}

fn output(head: Entry, entries: &[Entry], notes: &mut Notes) -> Result<Output, Finding> {
    let (variable, others) = variable(head, entries)?;
    let mut output = Output::new(variable);
    output.doubt_of_merging = Some("as in fuzzylite 8; in 6 each rule counts on its own");
    for entry in others {
        match entry.key().as_str() {
            "aggregation" | "accumulation" => output.aggregation = entry.operator(),
            "lock-previous" | "lock-valid" => output.keeps_previous = entry.truth()?,
            "default" => {
                let [value] = first(entry.value.parse::<Fll, _>(Rule::number_value)?);
                output.default = (number(&value), "the model's default");
            }
            "defuzzifier" => {
                // What follows is a number of samples, or a kind of model, which its terms tell too.
                let method = Method::named(entry.value.text.split_whitespace().next().unwrap_or_default());
                if method == Method::Figure("mean_of_maximum") {
                    let message = "this is the mean of all the highest places, as in fuzzylite 8; 6 takes the middle of the first";
                    notes.guessed(entry.value.span(), message);
                }
                output.method = (method, entry.value.span());
            }
            _ => return Err(entry.misplaced(head)),
        }
    }
    Ok(output)
}

fn rule_block<'a>(
    head: Entry,
    entries: &[Entry<'a>],
    notes: &mut Notes,
) -> Result<Vec<(Piece<'a>, Operators)>, Finding> {
    let unset = Operator { norm: Norm::Unset, span: head.span() };
    let mut operators = Operators { and: unset, or: unset, implication: unset };
    let (mut rules, mut is_enabled, mut activation) = (Vec::new(), true, None);
    let has_implication = entries.iter().any(|entry| entry.key() == "implication");
    for &entry in entries {
        let value = entry.value.text.to_ascii_lowercase();
        // Before version 6, `activation` was the implication.
        let is_norm = ["minimum", "product", "difference"].iter().any(|end| value.ends_with(end));
        match entry.key().as_str() {
            "enabled" => is_enabled = entry.truth()?,
            "conjunction" => operators.and = entry.operator(),
            "disjunction" => operators.or = entry.operator(),
            "implication" => operators.implication = entry.operator(),
            "activation" if is_norm && !has_implication => operators.implication = entry.operator(),
            "activation" if matches!(value.as_str(), "general" | "none" | "") => {}
            "activation" => activation = Some(entry.value),
            "rule" => rules.push(entry.value),
            _ => return Err(entry.misplaced(head)),
        }
    }
    if !is_enabled {
        notes.not_exact(head.span(), "a rule block that is not enabled is left out");
        return Ok(Vec::new());
    }
    if let Some(method) = activation {
        return Err(cannot_import(
            method.span(),
            format!("`.bt` lacks the activation `{}`", excerpt(method.text)),
        )
        .help("in a table every rule fires, as with `activation: General`"));
    }
    Ok(rules.into_iter().map(|rule| (rule, operators)).collect())
}

//! The rules of `.fll` and `.fcl`, which are written in words.

use std::collections::HashMap;

use pest::iterators::{Pair, Pairs};

use crate::base::diagnostic::{Code, Finding};
use crate::base::fuzzy::Hedge;
use crate::base::source::Span;
use crate::base::stack::with_stack_for;
use crate::base::words::{excerpt, one_of};
use crate::front::load::disk::Fuzzy;
use crate::tools::import::fuzzy::condition::{Condition, Junction, Subject};
use crate::tools::import::fuzzy::model::{self, Conclusion, Model, Name, Operators, Variable};
use crate::tools::import::notes::{Notes, cannot_import};
use crate::tools::import::piece::{Grammar, Piece, first, number};

/// Levels of parentheses, and hedges before one term.
const MOST_LEVELS: usize = 32;

#[derive(pest_derive::Parser)]
#[grammar = "grammar/fuzzy_rule.pest"]
struct Sentences;

impl Grammar<Rule> for Sentences {
    fn describe(rule: Rule) -> Option<&'static str> {
        Some(match rule {
            Rule::k_if => "`if`",
            Rule::k_is => "`is`",
            Rule::k_and => "`and`",
            Rule::k_or => "`or`",
            Rule::k_then => "`then`",
            Rule::k_with => "`with`",
            Rule::name | Rule::statement | Rule::clause | Rule::conclusion => "a name",
            Rule::weight => "a number, with a point before any fraction",
            Rule::operand | Rule::number | Rule::word => "a value",
            Rule::operator => "an operator",
            Rule::close => "`)`",
            _ => return None,
        })
    }
}

/// Parses a rule or a formula, and gives `build` the stack that it needs.
pub fn nested<'a, T>(
    piece: Piece<'a>,
    rule: Rule,
    build: impl FnOnce(Pairs<'a, Rule>) -> Result<T, Finding>,
) -> Result<T, Finding> {
    let (mut depth, mut deepest) = (0usize, 0);
    for bracket in piece.text.matches(['(', ')']) {
        depth = if bracket == "(" { depth + 1 } else { depth.saturating_sub(1) };
        deepest = deepest.max(depth);
    }
    if deepest > MOST_LEVELS {
        let message = format!("parentheses are nested more than {MOST_LEVELS} deep");
        return Err(Finding::new(Code::Limit, piece.span(), message));
    }
    with_stack_for(deepest, || build(piece.parse::<Sentences, _>(rule)?))
}

/// Reads the rules, once all variables are known, and notes the mistakes of each.
pub fn add_rules(model: &mut Model, sentences: &[(Piece, Operators)], format: Fuzzy, notes: &mut Notes) {
    let variables: Vec<&Variable> =
        model.inputs.iter().chain(model.outputs.iter().map(|it| &it.variable)).collect();
    let names = Directory::new(variables.iter().map(|variable| &variable.name));
    let terms: Vec<_> =
        variables.iter().map(|it| Directory::new(it.terms.iter().map(|term| &term.name))).collect();
    for &(piece, operators) in sentences {
        let inputs = model.inputs.len();
        let mut reader = Reader { piece, operators, format, inputs, names: &names, terms: &terms, notes };
        let rule = nested(piece, Rule::sentence, |pairs| reader.rule(pairs));
        model.rules.extend(notes.accept(rule));
    }
}

/// Finds names by their spelling, or else whatever their letter case.
struct Directory<'a> {
    names: Vec<&'a Name>,
    exact: HashMap<&'a str, Vec<usize>>,
    loose: HashMap<String, Vec<usize>>,
}

impl<'a> Directory<'a> {
    fn new(names: impl Iterator<Item = &'a Name>) -> Directory<'a> {
        let mut directory =
            Directory { names: names.collect(), exact: HashMap::new(), loose: HashMap::new() };
        for (index, name) in directory.names.iter().enumerate() {
            directory.exact.entry(&name.text).or_default().push(index);
            directory.loose.entry(name.text.to_lowercase()).or_default().push(index);
        }
        directory
    }

    fn find(&self, used: Piece, kind: &str, notes: &mut Notes) -> Result<usize, Finding> {
        let (span, shown) = (used.span(), excerpt(used.text));
        let found = self.exact.get(used.text).or_else(|| self.loose.get(&used.text.to_lowercase()));
        match found.map_or(&[][..], Vec::as_slice) {
            [] => {
                let finding =
                    Finding::new(Code::UnknownName, span, format!("there is no {kind} named `{shown}`"));
                Err(if self.names.is_empty() {
                    finding
                } else {
                    finding.help(format!("write {}", one_of(&self.names)))
                })
            }
            &[index] => {
                if self.names[index].text != used.text {
                    notes.guessed(span, format!("`{shown}` is taken to mean `{}`", self.names[index]));
                }
                Ok(index)
            }
            &[one, other, ..] => Err(Finding::new(
                Code::AmbiguousName,
                span,
                format!("more than one {kind} is named `{shown}`"),
            )
            .also(self.names[one].span, "this")
            .also(self.names[other].span, "and this")),
        }
    }
}

struct Reader<'a, 'n> {
    piece: Piece<'a>,
    operators: Operators,
    format: Fuzzy,
    /// How many of the variables are inputs. They come first.
    inputs: usize,
    names: &'a Directory<'a>,
    terms: &'a [Directory<'a>],
    notes: &'a mut Notes<'n>,
}

impl<'a> Reader<'a, '_> {
    fn span(&self, pair: &Pair<'a, Rule>) -> Span {
        self.piece.part(pair).span()
    }

    fn rule(&mut self, pairs: Pairs<'a, Rule>) -> Result<model::Rule, Finding> {
        let (span, [_, condition]) = (self.piece.span(), first(pairs.clone()));
        let condition = self.condition(condition)?;
        let (mut conclusions, mut weights) = (Vec::new(), Vec::new());
        for pair in pairs.filter(|pair| pair.as_rule() == Rule::conclusion) {
            let part = |rule| pair.clone().into_inner().find(|part| part.as_rule() == rule);
            let statement = part(Rule::statement).expect("the grammar has this part");
            let Condition::Is { subject: Subject::Output(output), hedges, term } =
                self.statement(statement)?
            else {
                return Err(cannot_import(self.span(&pair), "only an output's term can follow `then`"));
            };
            let weight = part(Rule::weight).map(|weight| number(&weight));
            weights.extend(weight.map(|weight| (conclusions.len(), weight)));
            let weight = weight.unwrap_or(1.0);
            conclusions.push(Conclusion {
                output,
                term,
                weight,
                strength_hedges: hedges,
                shape_hedges: Vec::new(),
            });
        }
        if let [(last @ 1.., weight)] = weights[..]
            && last + 1 == conclusions.len()
        {
            conclusions.iter_mut().for_each(|conclusion| conclusion.weight = weight);
            if self.format == Fuzzy::Fcl && weight != 1.0 {
                let message =
                    "`WITH` weighs all of this rule's outcomes, as in jFuzzyLogic, and not only the last";
                self.notes.guessed(span, message);
            }
        }
        Ok(model::Rule { span, condition, implication: self.operators.implication, conclusions })
    }

    fn condition(&mut self, pair: Pair<'a, Rule>) -> Result<Condition, Finding> {
        let (rule, span) = (pair.as_rule(), self.span(&pair));
        if rule == Rule::statement {
            let condition = self.statement(pair)?;
            if self.format == Fuzzy::Fcl
                && matches!(condition, Condition::Is { subject: Subject::Output(_), .. })
            {
                let message = "an output's term has the strength that earlier rules gave it, as in fuzzylite";
                self.notes.guessed(span, message);
            }
            return Ok(condition);
        }
        let (mut parts, mut is_negated) = (Vec::new(), false);
        for part in pair.into_inner() {
            match part.as_rule() {
                Rule::k_not => is_negated = !is_negated,
                Rule::k_and | Rule::k_or | Rule::open | Rule::close => {}
                kind => {
                    let follows_or = kind == Rule::all_of && !parts.is_empty();
                    if self.format == Fuzzy::Fcl && follows_or && part.clone().into_inner().len() > 1 {
                        let message = "`AND` is taken before `OR`, as in the standard; jFuzzyLogic goes from left to right";
                        self.notes.guessed(span, message);
                    }
                    parts.push(self.condition(part)?);
                }
            }
        }
        let condition = match rule {
            Rule::any_of => Condition::joined(Junction::Or, self.operators.or, parts),
            _ => Condition::joined(Junction::And, self.operators.and, parts),
        };
        if is_negated { condition.hedged(Hedge::Not).ok_or_else(|| never_true(span)) } else { Ok(condition) }
    }

    fn statement(&mut self, pair: Pair<'a, Rule>) -> Result<Condition, Finding> {
        let (span, parts) = (self.span(&pair), pair.into_inner());
        let parts: Vec<Piece> = parts.map(|part| self.piece.part(&part)).collect();
        let [variable, _, hedges @ .., term] = &parts[..] else {
            unreachable!("the grammar has these parts")
        };
        if hedges.len() > MOST_LEVELS {
            return Err(Finding::new(
                Code::Limit,
                span,
                format!("this term has more than {MOST_LEVELS} hedges"),
            ));
        }
        let hedges = hedges.iter().copied().map(hedge).collect::<Result<Vec<_>, _>>()?;
        let index = self.names.find(*variable, "variable", self.notes)?;
        if term.text == "any" && !self.terms[index].exact.contains_key("any") {
            return Condition::Always.under(&hedges).ok_or_else(|| never_true(span));
        }
        let term =
            self.terms[index].find(*term, &format!("term of `{}`", self.names.names[index]), self.notes)?;
        let subject = index.checked_sub(self.inputs).map_or(Subject::Input(index), Subject::Output);
        Ok(Condition::Is { subject, hedges, term })
    }
}

fn hedge(word: Piece) -> Result<Hedge, Finding> {
    match word.text.to_ascii_lowercase().as_str() {
        "not" => Ok(Hedge::Not),
        "very" => Ok(Hedge::Very),
        "somewhat" => Ok(Hedge::Somewhat),
        _ => Err(cannot_import(word.span(), format!("`.bt` lacks the hedge `{}`", word.text))
            .help("write `very` or `somewhat`, or give the variable a term of the shape that you mean")),
    }
}

fn never_true(span: Span) -> Finding {
    cannot_import(span, "`not any` is never true").help("remove it, or the whole rule")
}

//! The Fuzzy Control Language: its comments and rule blocks.

use pest::iterators::Pair;

use super::fcl_variables::Variables;
use super::sentence;
use crate::base::diagnostic::Finding;
use crate::base::source::Span;
use crate::base::words::excerpt;
use crate::front::load::disk::Fuzzy;
use crate::tools::import::fuzzy::model::{Model, Name, Norm, Operator, Operators};
use crate::tools::import::notes::{Notes, cannot_import, malformed};
use crate::tools::import::piece::{Grammar, Piece, first};

#[derive(pest_derive::Parser)]
#[grammar = "grammar/fcl.pest"]
struct Fcl;

impl Grammar<Rule> for Fcl {
    fn describe(rule: Rule) -> Option<&'static str> {
        Some(match rule {
            Rule::k_function_block | Rule::block_head | Rule::function_block => "`FUNCTION_BLOCK`",
            Rule::k_end_function_block => "`END_FUNCTION_BLOCK`",
            Rule::k_var_input => "`VAR_INPUT`",
            Rule::k_var_output => "`VAR_OUTPUT`",
            Rule::k_end_var => "`END_VAR`",
            Rule::k_real => "`REAL`",
            Rule::k_fuzzify => "`FUZZIFY`",
            Rule::k_end_fuzzify => "`END_FUZZIFY`",
            Rule::k_defuzzify => "`DEFUZZIFY`",
            Rule::k_end_defuzzify => "`END_DEFUZZIFY`",
            Rule::k_ruleblock => "`RULEBLOCK`",
            Rule::k_end_ruleblock => "`END_RULEBLOCK`",
            Rule::k_term => "`TERM`",
            Rule::rule_start => "`RULE 1 :`",
            Rule::name | Rule::declaration => "a name",
            Rule::number => "a number",
            Rule::no_change => "`NC`",
            Rule::assign => "`:=`",
            Rule::open => "`(`",
            Rule::close => "`)`",
            Rule::comma => "`,`",
            Rule::dots => "`..`",
            _ => return None,
        })
    }
}

/// `KEY : value | value;`
pub struct Setting<'a> {
    pub key: Piece<'a>,
    pub values: Vec<Piece<'a>>,
}

impl<'a> Setting<'a> {
    pub fn of(pair: Pair<'a, Rule>, file: Piece<'a>) -> Setting<'a> {
        let mut names = pair.into_inner().filter(|part| part.as_rule() == Rule::name);
        let [key] = first(&mut names).map(|key| file.part(&key));
        Setting { key, values: names.map(|name| file.part(&name)).collect() }
    }

    pub fn key(&self) -> String {
        self.key.text.to_ascii_uppercase()
    }

    pub fn has(&self, word: &str) -> bool {
        self.values.iter().any(|value| value.text.eq_ignore_ascii_case(word))
    }

    pub fn operator(&self) -> Operator {
        Operator::named(self.values[0].text, self.values[0].span())
    }

    pub fn misplaced(&self) -> Finding {
        malformed(self.key.span(), format!("`{}` is not a setting of this block", excerpt(self.key.text)))
    }
}

pub fn read(notes: &mut Notes) -> Result<Model, Finding> {
    let code = without_comments(notes)?;
    let file = Piece::whole(&code);
    let [block, next] = first(file.parse::<Fcl, _>(Rule::file)?);
    if next.as_rule() == Rule::function_block {
        let [head] = first(next.into_inner());
        return Err(cannot_import(file.part(&head).span(), "this is a second model in one file")
            .help("give each `FUNCTION_BLOCK` a file of its own"));
    }
    let (mut name, mut variables, mut blocks) = (Name::default(), Variables::default(), Vec::new());
    let is_setting = |part: &Pair<Rule>| {
        matches!(
            part.as_rule(),
            Rule::k_var_input | Rule::k_var_output | Rule::setting | Rule::default | Rule::rules_head
        )
    };
    let settings =
        block.clone().into_inner().flatten().filter(is_setting).map(|part| file.part(&part).span()).collect();
    for part in block.into_inner() {
        match part.as_rule() {
            Rule::block_head => {
                let [_, title] = first(part.clone().into_inner());
                name = Name { text: title.as_str().trim().to_owned(), span: file.part(&part).span() };
            }
            Rule::inputs | Rule::outputs => variables.declare(part, file)?,
            Rule::fuzzify | Rule::defuzzify => variables.define(part, file, notes)?,
            Rule::rule_block => blocks.push(Block::of(part, file, notes)?),
            _ => {}
        }
    }
    let mut model = Model { settings, ..variables.into_model(name) };
    let sentences: Vec<_> = blocks.iter().flat_map(|block| &block.sentences).copied().collect();
    sentence::add_rules(&mut model, &sentences, Fuzzy::Fcl, notes);
    for rule in &model.rules {
        let block = &blocks[blocks.partition_point(|block| block.span < rule.span) - 1];
        let Some(accumulation) = block.accumulation else { continue };
        for conclusion in &rule.conclusions {
            let output = &mut model.outputs[conclusion.output];
            if ![Norm::Unset, accumulation.norm].contains(&output.aggregation.norm) {
                return Err(cannot_import(
                    accumulation.span,
                    format!("`{}` has two kinds of `ACCU`", output.variable.name),
                )
                .also(output.aggregation.span, "the other"));
            }
            output.aggregation = accumulation;
        }
    }
    for output in model.outputs.iter_mut().filter(|output| output.aggregation.norm == Norm::Unset) {
        let name = &output.variable.name;
        notes.guessed(name.span, format!("`{name}` has no `ACCU`, so its rules add up, as in jFuzzyLogic"));
        output.aggregation.norm = Norm::Sum;
    }
    for Operator { norm, span } in model.outputs.iter_mut().map(|output| &mut output.aggregation) {
        if notes.text(*span).eq_ignore_ascii_case("nsum") {
            notes.guessed(*span, "`NSUM` is taken as the standard's, which gives what a sum does; jFuzzyLogic and fuzzylite cut the sum off at 1");
            *norm = Norm::Sum;
        }
    }
    Ok(model)
}

/// With spaces in their place, so that everything else stays where it is.
fn without_comments(notes: &mut Notes) -> Result<String, Finding> {
    let (file, mut code) = (Piece::whole(&notes.source.text), String::new());
    for pair in file.parse::<Fcl, _>(Rule::comments)?.flatten().skip(1) {
        let start = pair.as_span().start();
        if pair.as_rule() == Rule::unclosed {
            return Err(malformed(Span::new(0, start..start + 2), "this comment is never closed"));
        }
        notes.comments.push(file.part(&pair).span());
        code += &file.text[code.len()..start];
        code.extend(pair.as_str().bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
    }
    code += &file.text[code.len()..];
    Ok(code)
}

struct Block<'a> {
    /// Of its heading.
    span: Span,
    sentences: Vec<(Piece<'a>, Operators)>,
    accumulation: Option<Operator>,
}

impl<'a> Block<'a> {
    fn of(pair: Pair<'a, Rule>, file: Piece<'a>, notes: &mut Notes) -> Result<Block<'a>, Finding> {
        let mut parts = pair.into_inner();
        let [span] = first(&mut parts).map(|head| file.part(&head).span());
        let (mut and, mut or, mut implication, mut accumulation) = (None, None, None, None);
        let (mut rules, mut is_enabled) = (Vec::new(), true);
        for part in parts {
            if part.as_rule() == Rule::labelled {
                let [_, sentence] = first(part.into_inner());
                rules.push(file.part(&sentence));
            } else if part.as_rule() == Rule::setting {
                let setting = Setting::of(part, file);
                match setting.key().as_str() {
                    "AND" => and = Some(setting.operator()),
                    "OR" => or = Some(setting.operator()),
                    "ACT" => implication = Some(setting.operator()),
                    "ACCU" | "ACCUM" => accumulation = Some(setting.operator()),
                    "ENABLED" => is_enabled = !setting.has("FALSE"),
                    _ => return Err(setting.misplaced()),
                }
            }
        }
        if !is_enabled {
            notes.not_exact(span, "a rule block that is not enabled is left out");
            rules.clear();
        }
        let min = Operator { norm: Norm::Min, span };
        let and = and.or(or.map(partner)).unwrap_or(min);
        let or = or.unwrap_or(partner(and));
        if partner(and).norm != or.norm && and.norm != Norm::Unset && or.norm != Norm::Unset {
            notes.guessed(
                or.span,
                "`AND` and `OR` are each as written; in jFuzzyLogic the later line sets both",
            );
        }
        let operators = Operators { and, or, implication: implication.unwrap_or(min) };
        Ok(Block { span, sentences: rules.into_iter().map(|rule| (rule, operators)).collect(), accumulation })
    }
}

/// The `OR` that goes with an `AND`, and the other way round.
fn partner(operator: Operator) -> Operator {
    let norm = match operator.norm {
        Norm::Min => Norm::Max,
        Norm::Max => Norm::Min,
        Norm::Product => Norm::Probabilistic,
        Norm::Probabilistic => Norm::Product,
        other => other,
    };
    Operator { norm, ..operator }
}

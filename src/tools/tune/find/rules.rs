//! The knobs of a table's rules: outcomes, the numbers in them, and weights.

use std::sync::Arc;

use super::literal::Literal;
use super::{Finder, InOutcome};
use crate::base::arithmetic::{float, int};
use crate::base::source::Span;
use crate::front::ir::{Id, Inference, Table, Type};
use crate::front::syntax::ast::{
    self, Declaration, DeclarationKind, Expr, ExprKind, Layout, Operator, ResultOf,
};
use crate::tools::tune::knobs::{Knob, Number, Role, SPREADS_IN_A_RANGE};
use crate::tools::tune::template::Piece;

/// A rule of no weight would be dead.
const LEAST_WEIGHT: f64 = 0.01;

/// A divisor may grow or shrink so many times.
const DIVISOR_PROPORTION: f64 = 1_000.0;

/// Where in an outcome a number stands.
#[derive(Clone, Copy)]
struct Context<'a> {
    table: &'a Table,
    /// The result, and the rule among its own. Nothing in an `else`.
    rule: Option<(Id<Table>, usize)>,
    /// No other knob multiplies it, and no function bends it.
    is_linear: bool,
    /// How far the outcomes lie apart.
    reach: f64,
    /// About what the number is multiplied by.
    multiplier: f64,
    /// A `+` or `-` before it can take its sign.
    follows: Option<Operator>,
}

impl Finder<'_> {
    /// `results` are those of the declaration that are to be tuned.
    pub(super) fn rules_of(&mut self, declaration: &Declaration, results: &[Id<Table>]) {
        let DeclarationKind::Rules(syntax) = &declaration.kind else { return };
        let all = &self.program.tables[results[0]].results;
        let reaches: Vec<f64> = results.iter().map(|&id| self.reach(id)).collect();
        // For each result, how many rules have named it.
        let mut named = vec![0; results.len()];
        let rules = syntax.rules.iter().map(|rule| (&rule.outcomes[..], Some(rule)));
        for (outcomes, rule) in rules.chain([(&syntax.otherwise[..], None)]) {
            let (first, mut span, mut are_all_tuned) = (self.found.knobs.len(), None::<Span>, true);
            for outcome in outcomes {
                let result = self.result_of(outcome, syntax, all);
                let Some(index) = results.iter().position(|&id| id == result) else {
                    are_all_tuned = false;
                    continue;
                };
                let (table, rule) = (&self.program.tables[result], rule.map(|_| (result, named[index])));
                let context = Context {
                    table,
                    rule,
                    is_linear: true,
                    reach: reaches[index],
                    multiplier: 1.0,
                    follows: None,
                };
                self.outcome(&outcome.value, context);
                named[index] += 1;
                let start =
                    if let ResultOf::Named(name) = &outcome.result { name.span } else { outcome.value.span };
                span = Some(span.unwrap_or(start).to(outcome.value.span));
            }
            let Some(mut span) = span else { continue };
            if let Some(weight) = rule.and_then(|rule| rule.weight.as_ref()).filter(|_| are_all_tuned)
                && let Some(literal) = self.literal(weight)
            {
                let least = LEAST_WEIGHT.min(literal.value);
                self.add_literal(literal, Number::within(least, 1.0, 1.0 / SPREADS_IN_A_RANGE));
                span = span.to(weight.span);
            }
            self.found.knobs.end_part(first, Role::Rule, declaration.name.text.to_string(), span);
        }
    }

    fn result_of(&self, outcome: &ast::Outcome, syntax: &ast::Table, all: &[Id<Table>]) -> Id<Table> {
        let name = match (&outcome.result, syntax.header.as_ref().map(|header| &header.layout)) {
            (ResultOf::Named(name), _) => Some(name),
            (ResultOf::Column(column), Some(Layout::Rows { results, .. })) => results[*column].as_ref(),
            _ => None,
        };
        name.and_then(|name| self.program.result_of(all[0], &name.text)).unwrap_or(all[0])
    }

    /// From the least outcome to the greatest, in the middle of each scale. Durations are in nanoseconds.
    fn reach(&self, id: Id<Table>) -> f64 {
        let (program, table) = (self.program, &self.program.tables[id]);
        if let Inference::Shapes { scale, .. } = table.inference {
            return program.scales[scale].shapes.high - program.scales[scale].shapes.low;
        }
        let middle = |scale: &Option<_>| {
            scale.map_or(0, |id| {
                f64::midpoint(program.scales[id].shapes.low, program.scales[id].shapes.high).to_bits()
            })
        };
        let arguments: Vec<_> = table.scales.iter().map(middle).collect();
        let is_duration = table.result == Type::Duration;
        let words =
            table.outcomes.iter().filter_map(|it| program.formula(it, arguments.len()).evaluate(&arguments));
        let values = words
            .map(|word| if is_duration { int(word) as f64 } else { float(word) })
            .filter(|it| it.is_finite());
        let (least, most) =
            values.fold((f64::INFINITY, f64::NEG_INFINITY), |(a, b), it| (a.min(it), b.max(it)));
        let unit = if is_duration { 1e9 } else { 1.0 };
        [most - least, 2.0 * most.abs()]
            .into_iter()
            .find(|it| it.is_normal())
            .unwrap_or(SPREADS_IN_A_RANGE * unit)
    }

    fn outcome(&mut self, value: &Expr, context: Context) {
        let table = context.table;
        match table.inference {
            Inference::Shapes { scale, .. } if context.rule.is_some() => {
                self.choice(
                    value,
                    self.program.scales[scale].terms.iter().map(|term| term.text.clone()).collect(),
                );
            }
            _ if table.is_symbolic() => self.choice(value, self.members(table.result, self.text(value.span))),
            _ => match self.literal(value).filter(|it| table.result == Type::Duration && it.value >= 0.0) {
                Some(time) => {
                    let spread = context.reach / time.factor() / SPREADS_IN_A_RANGE;
                    let knob = self.add_literal(time, Number::within(0.0, f64::INFINITY, spread));
                    self.note(knob, Context { is_linear: false, ..context });
                }
                None => self.numbers(value, context),
            },
        }
    }

    /// Hedges stay, and so does the name of a constant.
    fn choice(&mut self, value: &Expr, words: Arc<[String]>) {
        let span = match &value.kind {
            ExprKind::Parens(inner) | ExprKind::Not(inner) => return self.choice(inner, words),
            ExprKind::Hedged(hedged) => hedged.1.span,
            _ => value.span,
        };
        let written = ast::Name::new(self.text(span), span).text;
        if let Some(start) = words.iter().position(|word| *word == written).filter(|_| words.len() > 1) {
            let knob = self.found.knobs.add(start as f64, Knob::Choice(words.len()));
            self.found.template.add(span.range(), knob, vec![Piece::Word(knob, words)]);
        }
    }

    fn numbers(&mut self, expr: &Expr, context: Context) {
        if let Some(literal) = self.literal(expr) {
            return self.number(literal, context);
        }
        let inner = Context { follows: None, ..context };
        match &expr.kind {
            ExprKind::Parens(operand) | ExprKind::Negate(operand) => self.numbers(operand, inner),
            ExprKind::Chain(first, rest) => self.chain(first, rest, context),
            // Not its conditions, which may compare what is no float.
            ExprKind::If(branches, otherwise) => {
                branches
                    .iter()
                    .map(|(_, value)| value)
                    .chain([&**otherwise])
                    .for_each(|it| self.numbers(it, inner));
            }
            ExprKind::Reference(call) => {
                // A power must stay whole where its base can be negative, and a `let` may want an `int`.
                let tunable = match call.name.text.as_str() {
                    "abs" | "min" | "max" | "clamp" | "sqrt" | "exp" | "ln" | "sin" | "cos" | "atan2"
                    | "lerp" => usize::MAX,
                    "pow" => 1,
                    _ => 0,
                };
                call.arguments
                    .iter()
                    .flatten()
                    .take(tunable)
                    .for_each(|it| self.numbers(&it.value, Context { is_linear: false, ..inner }));
            }
            _ => {}
        }
    }

    fn chain(&mut self, first: &Expr, rest: &[(Operator, Expr)], context: Context) {
        let are_all = |wanted: [Operator; 2]| rest.iter().all(|(operator, _)| wanted.contains(operator));
        let operands = || [first].into_iter().chain(rest.iter().map(|(_, operand)| operand));
        if are_all([Operator::Add, Operator::Subtract]) {
            let signs = [None].into_iter().chain(rest.iter().map(|(operator, _)| Some(*operator)));
            operands()
                .zip(signs)
                .for_each(|(operand, follows)| self.numbers(operand, Context { follows, ..context }));
        } else if are_all([Operator::Multiply, Operator::Divide]) {
            let sizes = operands().filter_map(|operand| self.size_of_parameter(operand, context.table));
            let context = Context { multiplier: context.multiplier * sizes.product::<f64>(), ..context };
            let before = self.found.knobs.len();
            self.numbers(first, context);
            for (operator, operand) in rest {
                let is_linear =
                    context.is_linear && *operator == Operator::Multiply && self.found.knobs.len() == before;
                let context = Context { follows: None, is_linear, ..context };
                match self.literal(operand).filter(|it| *operator == Operator::Divide && it.value != 0.0) {
                    Some(divisor) => {
                        let knob = self.add_proportion(divisor, DIVISOR_PROPORTION);
                        self.note(knob, context);
                    }
                    None => self.numbers(operand, context),
                }
            }
        }
    }

    fn note(&mut self, knob: usize, Context { rule, is_linear, .. }: Context) {
        self.found.in_outcomes.extend(rule.map(|(result, rule)| InOutcome { knob, result, rule, is_linear }));
    }

    fn size_of_parameter(&self, operand: &Expr, table: &Table) -> Option<f64> {
        let name = operand.as_name()?;
        let index = table.parameters.iter().position(|parameter| parameter.name.text == name.text)?;
        let scale = &self.program.scales[table.scales[index]?].shapes;
        Some(scale.low.abs().max(scale.high.abs()))
    }

    fn number(&mut self, literal: Literal, context: Context) {
        let size = literal.value.abs();
        let reach = if context.table.result == Type::Duration && literal.style.unit.is_empty() {
            if size > 0.0 { size } else { 1.0 }
        } else {
            context.reach / literal.factor() / context.multiplier
        };
        let spread = reach / SPREADS_IN_A_RANGE;
        let number =
            Number::within(f64::NEG_INFINITY, f64::INFINITY, if spread.is_normal() { spread } else { 1.0 });
        let before = self.found.template.text[..literal.place.start].trim_end_matches(' ');
        let Some(operator) = context.follows.filter(|operator| before.ends_with(operator.symbol())) else {
            let knob = self.add_literal(literal, number);
            return self.note(knob, context);
        };
        let (place, space) =
            (before.len() - 1..literal.place.end, " ".repeat(literal.place.start - before.len()));
        let start = if operator == Operator::Subtract { -literal.value } else { literal.value };
        let knob = self.found.knobs.add(start, Knob::Number(number));
        self.note(knob, context);
        self.found.template.add(
            place,
            knob,
            vec![Piece::Sign(knob), Piece::Text(space), Piece::Size(knob, literal.style)],
        );
    }
}

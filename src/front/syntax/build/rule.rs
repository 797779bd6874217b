use super::{Builder, Pair, Parsed, Parts};
use crate::base::limits;
use crate::base::source::Span;
use crate::front::syntax::ast::{
    Condition, Declaration, DeclarationKind, Expr, Hedge, Name, Rule as TableRule, Subject,
};
use crate::front::syntax::piece::{Rule, too_deep};

impl Builder {
    /// A table's declaration, still without its rules, and its options.
    pub fn rules_head(&self, pair: Pair, span: Span) -> Parsed<(Declaration, Vec<(Name, Expr)>)> {
        let mut parts = Parts::of(pair);
        let declaration = self.head(&mut parts, span, DeclarationKind::Broken(Vec::new()))?;
        let option = |mut option: Parts| Ok((self.name(option.required())?, self.expr(option.required())?));
        Ok((declaration, parts.map(Parts::of).map(option).collect::<Parsed<_>>()?))
    }

    /// An `if` rule, the table's `else`, or the one after the other.
    pub fn rule_line(&self, mut line: Parts) -> Parsed<(Option<TableRule>, Option<Expr>)> {
        let rule = line.optional(Rule::if_rule).map(|rule| self.if_rule(rule)).transpose()?;
        let otherwise =
            line.next().map(|otherwise| self.expr(Parts::of(otherwise).required())).transpose()?;
        Ok((rule, otherwise))
    }

    fn if_rule(&self, pair: Pair) -> Parsed<TableRule> {
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        let condition = self.condition(parts.required(), 0)?;
        Ok(TableRule {
            span,
            condition,
            outcome: self.expr(parts.required())?,
            weight: self.optional_expr(&mut parts)?,
        })
    }

    fn condition(&self, any_of: Pair, depth: usize) -> Parsed<Condition> {
        let all_of = |pair| Parts::of(pair).map(|clause| self.clause(clause, depth)).collect::<Parsed<_>>();
        Parts::of(any_of)
            .map(|pair| all_of(pair).map(Condition::All))
            .collect::<Parsed<_>>()
            .map(Condition::Any)
    }

    fn clause(&self, pair: Pair, depth: usize) -> Parsed<Condition> {
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        let negations = std::iter::from_fn(|| parts.optional(Rule::not)).count();
        if depth + negations > limits::NESTING {
            return Err(too_deep(span));
        }
        let inner = match parts.optional(Rule::name) {
            Some(name) => self.is(Subject::Named(self.name(name)?), parts.required())?,
            None => self.condition(parts.required(), depth + negations + 1)?,
        };
        Ok((0..negations).fold(inner, |inner, _| Condition::Not(Box::new(inner))))
    }

    pub fn is(&self, subject: Subject, hedged_term: Pair) -> Parsed<Condition> {
        let span = self.span(&hedged_term);
        let mut parts = Parts::of(hedged_term);
        let hedges: Vec<Hedge> = std::iter::from_fn(|| parts.optional(Rule::hedge))
            .map(|hedge| match hedge.as_str() {
                "not" => Hedge::Not,
                "very" => Hedge::Very,
                _ => Hedge::Somewhat,
            })
            .collect();
        if hedges.len() > limits::NESTING {
            return Err(too_deep(span));
        }
        Ok(Condition::Is { subject, hedges, term: self.name(parts.required())? })
    }
}

//! Typed rule tables, and their lowering to [`fuzzy`]'s plain numbers.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::{Expr, Id, Local, Named, Program, Scale, Type};
use crate::base::arithmetic::Word;
use crate::base::fuzzy::{And, Centroid, Engine, Or, Output, RuleBase, Sampled};
use crate::base::source::Span;

#[derive(Debug, Default)]
pub struct Table {
    pub name: Named,
    pub parameters: Vec<Local>,
    /// For each parameter that has one, its scale.
    pub scales: Vec<Option<Id<Scale>>>,
    pub result: Type,
    pub inference: Inference,
    pub rule_base: RuleBase,
    pub rule_spans: Vec<Span>,
    /// The parameter in each column, if there is a header.
    pub columns: Option<Vec<usize>>,
    pub has_weight_column: bool,
    /// One for each rule: a constant value, a constant term index, or a formula.
    pub outcomes: Vec<Expr>,
    pub otherwise: Option<Expr>,
    /// Built on first use, as sampling the outcomes can cost far more than their text.
    pub engine: OnceLock<Arc<Engine>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Inference {
    #[default]
    Strongest,
    Vote,
    Average,
    Centroid {
        scale: Id<Scale>,
        /// Nothing for the centroid of the whole shapes.
        samples: Option<usize>,
        implication: And,
        aggregate: Or,
    },
}

impl Program {
    pub fn engine(&self, table: Id<Table>) -> &Arc<Engine> {
        let table = &self.tables[table];
        table.engine.get_or_init(|| self.with_stack(|| Arc::new(self.build_engine(table))))
    }

    fn build_engine(&self, table: &Table) -> Engine {
        let formula = |outcome: &Expr| self.formula(outcome, table.parameters.len());
        let constants = table.outcomes.iter().filter_map(Expr::as_constant);
        let output = match table.inference {
            Inference::Strongest => Output::strongest(constants),
            Inference::Vote => Output::Vote(group_rules(constants)),
            Inference::Average => Output::Average(table.outcomes.iter().map(formula).collect()),
            Inference::Centroid { scale, samples, implication, aggregate } => {
                let terms: Vec<usize> = constants.map(|term| term as usize).collect();
                let scale = &self.scales[scale].shapes;
                match samples {
                    Some(samples) => {
                        Output::Sampled(Sampled::new(scale, &terms, samples, implication, aggregate))
                    }
                    None => Output::Centroid(Centroid::new(scale, &terms, implication, aggregate)),
                }
            }
        };
        Engine::new(table.rule_base.clone(), output, table.otherwise.as_ref().map(formula))
    }
}

fn group_rules(outcomes: impl Iterator<Item = Word>) -> Vec<(Word, Vec<usize>)> {
    let mut groups: Vec<(Word, Vec<usize>)> = Vec::new();
    let mut positions = HashMap::new();
    for (rule, outcome) in outcomes.enumerate() {
        let position = *positions.entry(outcome).or_insert(groups.len());
        if position == groups.len() {
            groups.push((outcome, Vec::new()));
        }
        groups[position].1.push(rule);
    }
    groups
}

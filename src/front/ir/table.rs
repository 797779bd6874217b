//! Typed rule tables, and their lowering to [`fuzzy`](crate::base::fuzzy)'s plain numbers.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::{Expr, Id, Local, Named, Program, Scale, Type};
use crate::base::arithmetic::Word;
use crate::base::diagnostic::{Code, Finding};
use crate::base::fuzzy::{
    self, Candidate, Engine, Hedge, Mamdani, Output, RuleBase, Sampled, Shape, Shared, Weighted, Whole,
};
use crate::base::source::Span;
use crate::base::words::one_of;
use crate::front::syntax::ast::Name;

/// One result of a `rules` declaration, with the rules that name it. `degree` and `strength` are tables too.
#[derive(Clone, Debug, Default)]
pub struct Table {
    /// The declaration's.
    pub name: Named,
    pub result_name: Option<Named>,
    /// All of the declaration's, this one among them. Empty if nothing declares it.
    pub results: Vec<Id<Table>>,
    pub parameters: Vec<Local>,
    /// For each parameter that has one, its scale.
    pub scales: Vec<Option<Id<Scale>>>,
    pub result: Type,
    pub inference: Inference,
    pub rule_base: RuleBase,
    pub rule_spans: Vec<Span>,
    pub written: Written,
    /// One for each rule: a constant value, a formula, or the constant index of one of `conclusions`.
    pub outcomes: Vec<Expr>,
    /// For a scale result: each term, and then each hedged term that is an outcome, with its hedges as written.
    pub conclusions: Vec<(usize, Vec<Hedge>)>,
    pub otherwise: Option<Expr>,
    pub shared: Option<Shared>,
    /// Built on first use, as sampling the outcomes can cost far more than their text.
    pub engine: OnceLock<Arc<Engine>>,
}

/// What advice must know of a declaration's text.
#[derive(Clone, Debug, Default)]
pub struct Written {
    /// The parameter in each column, if there are rows that can hold this result.
    pub columns: Option<Vec<usize>>,
    /// The cells of a row between those and this result's, and the cells after it.
    pub blank_cells: (usize, usize),
    pub is_matrix: bool,
    /// The last line before any `else`.
    pub last_line: Option<Span>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Inference {
    #[default]
    Strongest,
    Vote,
    Weighted {
        is_sum: bool,
    },
    Shapes {
        scale: Id<Scale>,
        /// Nothing for the whole shapes.
        samples: Option<usize>,
        method: Mamdani,
    },
    /// `strength`, of that table. The outcome is the last parameter.
    Strength(Id<Table>),
    /// `degree`. The one rule asks for the term.
    Degree,
}

impl Table {
    /// `drive`, or `drive.brake` if it has other results.
    pub fn title(&self) -> String {
        match self.result_among_several() {
            Some(result) => format!("{}.{result}", self.name),
            None => self.name.text.clone(),
        }
    }

    pub fn result_among_several(&self) -> Option<&Named> {
        self.result_name.as_ref().filter(|_| self.results.len() > 1)
    }

    pub fn is_symbolic(&self) -> bool {
        matches!(self.inference, Inference::Strongest | Inference::Vote)
    }

    /// That of one of its `conclusions`.
    pub fn shape(&self, scale: &fuzzy::Scale, conclusion: usize) -> Shape {
        let (term, hedges) = &self.conclusions[conclusion];
        scale.terms[*term].hedged(hedges)
    }
}

impl Program {
    /// The first result of each declaration.
    pub fn declared_tables(&self) -> impl Iterator<Item = (Id<Table>, &Table)> + Clone {
        self.tables.iter().filter(|(id, table)| table.results.first() == Some(id))
    }

    /// All those of `drive`, or the one of `drive.brake`.
    pub fn results_named(&self, name: &str) -> Result<Vec<Id<Table>>, Finding> {
        let (table, result) =
            name.split_once('.').map_or((name, None), |(table, result)| (table, Some(result)));
        let id = self.require_among(self.declared_tables(), "rule table", table, |it| &it.name)?;
        let results = &self.tables[id].results;
        let Some(result) = result else { return Ok(results.clone()) };
        let wanted = Name::new(result, Span::default()).text;
        self.result_of(id, &wanted).map(|id| vec![id]).ok_or_else(|| {
            let message = format!("`{table}` has no result named `{result}`");
            Finding::new(Code::UnknownName, self.tables[id].name.span, message)
                .help(format!("write {}", one_of(results.iter().map(|&id| self.tables[id].title()))))
        })
    }

    pub fn result_of(&self, table: Id<Table>, name: &str) -> Option<Id<Table>> {
        let mut results = self.tables[table].results.iter().copied();
        results.find(|&id| self.tables[id].result_name.as_ref().is_some_and(|own| own.text == name))
    }

    /// Its scale, or else its type.
    pub fn result_type_name(&self, table: &Table) -> String {
        match table.inference {
            Inference::Shapes { scale, .. } => self.scales[scale].name.text.clone(),
            Inference::Strongest
            | Inference::Vote
            | Inference::Weighted { .. }
            | Inference::Strength(_)
            | Inference::Degree => self.type_name(table.result).into_owned(),
        }
    }

    pub fn engine(&self, table: Id<Table>) -> &Arc<Engine> {
        let table = &self.tables[table];
        table.engine.get_or_init(|| self.with_stack(|| Arc::new(self.build_engine(table))))
    }

    fn build_engine(&self, table: &Table) -> Engine {
        let formula = |outcome: &Expr| self.formula(outcome, table.parameters.len());
        let output = match table.inference {
            Inference::Strongest => Output::Strongest(candidates(table)),
            Inference::Vote => Output::Vote(candidates(table)),
            Inference::Strength(source) => Output::Strength(candidates(&self.tables[source])),
            Inference::Degree => Output::Degree,
            Inference::Weighted { is_sum } => Output::Weighted(Weighted {
                outcomes: table.outcomes.iter().map(formula).collect(),
                is_sum,
                is_duration: table.result == Type::Duration,
            }),
            Inference::Shapes { scale, samples, method } => {
                let terms: Vec<usize> = constants(table).map(|term| term as usize).collect();
                let scale = &*self.scales[scale].shapes;
                let shapes = (0..table.conclusions.len()).map(|conclusion| table.shape(scale, conclusion));
                let scale = fuzzy::Scale { terms: shapes.collect(), ..*scale };
                match samples {
                    Some(samples) => Output::Sampled(Sampled::new(&scale, &terms, samples, method)),
                    None => Output::Whole(Whole::new(&scale, &terms, method)),
                }
            }
        };
        let otherwise = table.otherwise.as_ref().map(formula);
        Engine::new(table.rule_base.clone(), output, otherwise, table.shared.clone())
    }
}

fn constants(table: &Table) -> impl Iterator<Item = Word> {
    table.outcomes.iter().filter_map(Expr::as_constant)
}

/// In a vote, each outcome with all its rules. Otherwise each rule by itself.
fn candidates(table: &Table) -> Vec<Candidate> {
    let mut groups: Vec<Candidate> = Vec::new();
    let mut positions = HashMap::new();
    for (rule, outcome) in constants(table).enumerate() {
        let is_vote = table.inference == Inference::Vote;
        let position = if is_vote { *positions.entry(outcome).or_insert(groups.len()) } else { rule };
        if position == groups.len() {
            groups.push((outcome, Vec::new()));
        }
        groups[position].1.push(rule);
    }
    groups
}

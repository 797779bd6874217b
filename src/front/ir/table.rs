//! Typed rule tables, and their lowering to [`fuzzy`]'s plain numbers.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::{Expr, ExprKind, Id, Local, Named, Place, Program, Scale, Step, Type};
use crate::base::arithmetic::{Binary, Comparison, Word};
use crate::base::fuzzy::{And, Centroid, Engine, Formula, FormulaStep, Or, Output, RuleBase, Sampled};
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

    /// `expr` must be free of mistakes, and read nothing but its `parameters`.
    pub fn formula(&self, expr: &Expr, parameters: usize) -> Formula {
        let formula = Formula { steps: Vec::new(), height: parameters };
        let mut lowering = Lowering { program: self, formula, top: parameters };
        self.with_stack(|| lowering.push(expr, 0));
        lowering.formula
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

struct Lowering<'a> {
    program: &'a Program,
    formula: Formula,
    top: usize,
}

impl Lowering<'_> {
    /// Leaves the value on the stack. Its locals start at position `frame`.
    fn push(&mut self, expr: &Expr, frame: usize) {
        let (start, operands) = (self.top, &expr.operands);
        match &expr.kind {
            ExprKind::Constant(value) => self.step(FormulaStep::Constant(*value), start),
            ExprKind::Read(Place::Local(local)) => self.step(FormulaStep::Copy(frame + local), start),
            ExprKind::Let(id) => {
                self.push_all(operands, frame);
                self.push(&self.program.lets[*id].value, start);
                self.step(FormulaStep::Squeeze(operands.len()), start);
            }
            ExprKind::Table(table) => {
                self.push_all(operands, frame);
                self.step(FormulaStep::Infer(self.program.engine(*table).clone()), start);
            }
            ExprKind::Chain(steps) => self.chain(steps.iter().copied(), operands, frame),
            ExprKind::All => {
                self.chain(operands[1..].iter().map(|_| Step::Binary(Binary::MinInt)), operands, frame)
            }
            ExprKind::Any => {
                self.chain(operands[1..].iter().map(|_| Step::Binary(Binary::MaxInt)), operands, frame)
            }
            ExprKind::Compare(comparison) => {
                self.push_all(operands, frame);
                self.step(FormulaStep::Compare(*comparison), start);
            }
            ExprKind::Not => {
                self.push_all(operands, frame);
                self.step(FormulaStep::Constant(0), start + 1);
                self.step(FormulaStep::Compare(Comparison::Equal), start);
            }
            ExprKind::If => {
                let (branches, otherwise) = expr.branches();
                self.push(otherwise, frame);
                for branch in branches.iter().rev() {
                    self.push_all(branch, frame);
                    self.step(FormulaStep::Select, start);
                }
            }
            other @ (ExprKind::Now
            | ExprKind::Read(_)
            | ExprKind::Discard
            | ExprKind::Input(_)
            | ExprKind::Bind(_)
            | ExprKind::Error) => unreachable!("the checker lets no {other:?} into a formula"),
        }
    }

    fn push_all(&mut self, exprs: &[Expr], frame: usize) {
        exprs.iter().for_each(|expr| self.push(expr, frame));
    }

    fn chain(&mut self, steps: impl Iterator<Item = Step>, operands: &[Expr], frame: usize) {
        let (start, mut next) = (self.top, 1);
        self.push(&operands[0], frame);
        for step in steps {
            match step {
                Step::Unary(operation) => self.step(FormulaStep::Unary(operation), start),
                Step::Binary(operation) => {
                    self.push(&operands[next], frame);
                    next += 1;
                    self.step(FormulaStep::Binary(operation), start);
                }
            }
        }
    }

    /// Adds a step that leaves its result at `position`.
    fn step(&mut self, step: FormulaStep, position: usize) {
        self.formula.steps.push(step);
        self.top = position + 1;
        self.formula.height = self.formula.height.max(self.top);
    }
}

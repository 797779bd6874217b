//! A rule's numeric outcome: arithmetic over the table's arguments, in postfix.

use std::sync::Arc;

use super::Engine;
use super::row::InputSet;
use super::scratch::with_scratch;
use crate::base::arithmetic::{Binary, Comparison, Unary, Word};

#[derive(Debug)]
pub enum FormulaStep {
    Constant(Word),
    /// Pushes a copy of this stack position. The arguments are at the bottom.
    Copy(usize),
    Unary(Unary),
    Binary(Binary),
    Compare(Comparison),
    /// Pops a value and a condition. If that holds, the value replaces the top.
    Select,
    /// Drops this many values from under the top one.
    Squeeze(usize),
    /// Copies the top to this position too.
    Store(usize),
    /// Only in constants: an outcome cannot call a table.
    Infer(Arc<Engine>),
}

#[derive(Debug)]
pub struct Formula {
    pub steps: Vec<FormulaStep>,
    /// The most that the stack holds.
    pub height: usize,
}

impl Formula {
    pub fn as_constant(&self) -> Option<Word> {
        match self.steps[..] {
            [FormulaStep::Constant(value)] => Some(value),
            _ => None,
        }
    }

    /// Which of so many arguments it reads.
    pub fn reads(&self, arguments: usize) -> InputSet {
        self.steps.iter().fold(0, |read, step| match *step {
            FormulaStep::Copy(position) if position < arguments => read | 1 << position,
            _ => read,
        })
    }

    /// Nothing if it calls a table that has no value.
    pub fn evaluate(&self, arguments: &[Word]) -> Option<Word> {
        self.as_constant().or_else(|| with_scratch(self.height, |stack| self.run(arguments, stack)))
    }

    fn run(&self, arguments: &[Word], stack: &mut [Word]) -> Option<Word> {
        stack[..arguments.len()].copy_from_slice(arguments);
        let mut top = arguments.len();
        for step in &self.steps {
            let (taken, value) = match step {
                FormulaStep::Constant(value) => (0, *value),
                FormulaStep::Copy(position) => (0, stack[*position]),
                FormulaStep::Unary(operation) => (1, operation.apply(stack[top - 1])),
                FormulaStep::Binary(operation) => (2, operation.apply(stack[top - 2], stack[top - 1])),
                FormulaStep::Compare(comparison) => {
                    (2, comparison.holds(stack[top - 2], stack[top - 1]).into())
                }
                FormulaStep::Select => (3, if stack[top - 2] != 0 { stack[top - 1] } else { stack[top - 3] }),
                FormulaStep::Squeeze(count) => (count + 1, stack[top - 1]),
                FormulaStep::Store(position) => {
                    stack[*position] = stack[top - 1];
                    continue;
                }
                FormulaStep::Infer(engine) => {
                    let count = engine.rule_base.inputs.len();
                    (count, engine.infer(&stack[top - count..top])?)
                }
            };
            top = top - taken + 1;
            stack[top - 1] = value;
        }
        Some(stack[top - 1])
    }
}

//! Rule tables, called from Rust.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use crate::arithmetic::Word;
use crate::diagnostic::Diagnostics;
use crate::fuzzy::Engine;
use crate::host::{Codec, codec, link_error};
use crate::ir::Type;
use crate::vm::Operand;
use crate::words::count;
use crate::{Program, Value};

/// One of a program's rule tables, with `N` parameters and a result of type `T`. It needs no host or agent.
///
/// Each argument is a number: for a scale the value, for a `bool` 0 or anything else, and for an enum the
/// member's place in its `.bt` declaration, counted from 0 and clamped. Results are the same, to the bit,
/// singly, in a batch and inside a tree.
///
/// ```
/// let program = btlang::Program::parse("
///     scale Heat 0 .. 40 { cold, hot }
///     rules fan(heat: Heat) -> float { if heat is cold then 0; if heat is hot then 100 }
/// ")?;
/// let fan = program.table::<f64, 1>("fan")?;
/// assert_eq!(fan.evaluate([10.0]), 25.0);
///
/// let mut speeds = [0.0; 3];
/// fan.evaluate_batch(&[[0.0], [20.0], [99.0]], &mut speeds);
/// assert_eq!(speeds, [0.0, 50.0, 100.0]);
/// # Ok::<(), btlang::Diagnostics>(())
/// ```
pub struct RuleTable<T, const N: usize> {
    engine: Arc<Engine>,
    /// For each parameter that is not a scale.
    choices: [Option<Choice>; N],
    codec: Codec,
    result: PhantomData<fn() -> T>,
}

#[derive(Clone, Copy)]
enum Choice {
    Bool,
    Member { last: Word },
}

impl Program {
    /// The rule table of that name.
    ///
    /// # Errors
    ///
    /// If there is none, or its result is not a `T`, or it has not `N` parameters.
    pub fn table<T: Value, const N: usize>(&self, name: &str) -> Result<RuleTable<T, N>, Diagnostics> {
        let program = &self.ir;
        let report = |finding| Diagnostics::new(vec![finding], &program.sources);
        let id = program.require(&program.tables, "rule table", name, |it| &it.name).map_err(report)?;
        let table = &program.tables[id];
        let differs = |how: String| {
            report(link_error(table.name.span, format!("`{name}` does not match the host's handle: {how}")))
        };
        if table.parameters.len() != N {
            return Err(differs(format!("there it takes {}", count(N, "argument"))));
        }
        let choices = std::array::from_fn(|index| match table.parameters[index].ty {
            Type::Bool => Some(Choice::Bool),
            Type::Enum(id) => Some(Choice::Member { last: program.enums[id].members.len() as Word - 1 }),
            _ => None,
        });
        Ok(RuleTable {
            codec: codec(program, table.result, T::TYPE)
                .map_err(|how| differs(format!("its result {how}")))?,
            engine: crate::limits::with_deep_stack(|| program.engine(id).clone()),
            choices,
            result: PhantomData,
        })
    }
}

impl<T: Value, const N: usize> RuleTable<T, N> {
    /// The result for one row of arguments. Allocates nothing.
    #[inline]
    pub fn evaluate(&self, arguments: [f64; N]) -> T {
        self.decode(self.engine.infer(&self.encode(arguments)))
    }

    /// The result for each row, at the same index. Allocates nothing.
    ///
    /// Tables with straight terms and constant outcomes, strongest or averaged, are evaluated many
    /// rows at a time, on the widest vectors that the processor has.
    ///
    /// # Panics
    ///
    /// If the two slices differ in length.
    pub fn evaluate_batch(&self, rows: &[[f64; N]], results: &mut [T]) {
        assert!(
            rows.len() == results.len(),
            "a batch of {} rows has room for {} results",
            rows.len(),
            results.len()
        );
        let decode = |result| self.decode(result);
        match self.choices.iter().any(Option::is_some) {
            true => self.engine.infer_batch(rows, results, |&row| self.encode(row), decode),
            false => self.engine.infer_batch(rows, results, |row| row.map(f64::to_bits), decode),
        }
    }

    #[inline(always)]
    fn encode(&self, arguments: [f64; N]) -> [Word; N] {
        std::array::from_fn(|index| match self.choices[index] {
            None => arguments[index].to_bits(),
            Some(Choice::Bool) => Word::from(arguments[index] != 0.0),
            Some(Choice::Member { last }) => (arguments[index] as Word).min(last),
        })
    }

    #[inline(always)]
    fn decode(&self, result: Word) -> T {
        self.codec.decode(Operand::Constant(result), &[]).expect("no table gives `none`")
    }
}

impl<T, const N: usize> Clone for RuleTable<T, N> {
    fn clone(&self) -> Self {
        RuleTable { engine: self.engine.clone(), codec: self.codec.clone(), ..*self }
    }
}

impl<T, const N: usize> fmt::Debug for RuleTable<T, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RuleTable").field("rules", &self.engine.rule_base.rules.len()).finish_non_exhaustive()
    }
}

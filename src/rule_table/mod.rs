//! Rule tables, called from Rust.

mod arguments;

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

pub use arguments::TableArguments;

use crate::arithmetic::Word;
use crate::diagnostic::Diagnostics;
use crate::fuzzy::Engine;
use crate::host::{Codec, codec, link_error};
use crate::ir::Local;
use crate::vm::Operand;
use crate::words::count;
use crate::{Program, Value};

/// One of a program's rule tables, as a function from `A` to `T`. It needs no host or agent.
///
/// A scale takes an `f32` or an `f64`. Results are the same, to the bit, singly, in a batch and inside a tree.
///
/// ```
/// let program = btlang::Program::parse("
///     scale Heat 0 .. 40 { cold, hot }
///     rules fan(heat: Heat, home: bool) -> float {
///         if heat is cold or home is false then 0
///         if heat is hot and home is true then 100
///     }
/// ")?;
/// let fan = program.table::<(f32, bool), f64>("fan")?;
/// assert_eq!(fan.evaluate((10.0, true)), 25.0);
///
/// let mut speeds = [0.0; 3];
/// fan.evaluate_batch(&[(20.0, false), (20.0, true), (99.0, true)], &mut speeds);
/// assert_eq!(speeds, [0.0, 50.0, 100.0]);
/// # Ok::<(), btlang::Diagnostics>(())
/// ```
pub struct RuleTable<A, T> {
    engine: Arc<Engine>,
    parameters: Arc<[Codec]>,
    result: Codec,
    signature: PhantomData<fn(A) -> T>,
}

impl Program {
    /// The rule table of that name.
    ///
    /// # Errors
    ///
    /// If there is none, or `A` and `T` are not the types of its parameters and its result.
    pub fn table<A: TableArguments, T: Value>(&self, name: &str) -> Result<RuleTable<A, T>, Diagnostics> {
        let program = &self.ir;
        let report = |finding| Diagnostics::new(vec![finding], &program.sources);
        let id = program.require(&program.tables, "rule table", name, |it| &it.name).map_err(report)?;
        let (table, types) = (&program.tables[id], A::types());
        let differs = |how: String| {
            report(link_error(table.name.span, format!("`{name}` does not match the host's handle: {how}")))
        };
        if table.parameters.len() != types.len() {
            return Err(differs(format!("the host's takes {}", count(types.len(), "argument"))));
        }
        let parameter = |(declared, rust): (&Local, _)| {
            codec(program, declared.ty, rust).map_err(|how| differs(format!("`{}` {how}", declared.name)))
        };
        Ok(RuleTable {
            parameters: table.parameters.iter().zip(types).map(parameter).collect::<Result<_, _>>()?,
            result: codec(program, table.result, T::TYPE)
                .map_err(|how| differs(format!("its result {how}")))?,
            engine: crate::limits::with_deep_stack(|| program.engine(id).clone()),
            signature: PhantomData,
        })
    }
}

impl<A: TableArguments, T: Value> RuleTable<A, T> {
    /// The result for one row of arguments. Allocates nothing.
    #[inline]
    pub fn evaluate(&self, arguments: A) -> T {
        self.decode(arguments.infer(&self.engine, &self.parameters))
    }

    /// The result for each row, at the same index. Allocates nothing.
    ///
    /// Tables with straight terms and constant outcomes, strongest or averaged, are evaluated many
    /// rows at a time, on the widest vectors that the processor has.
    ///
    /// # Panics
    ///
    /// If the two slices differ in length.
    pub fn evaluate_batch(&self, rows: &[A], results: &mut [T]) {
        assert!(
            rows.len() == results.len(),
            "a batch of {} rows has room for {} results",
            rows.len(),
            results.len()
        );
        A::infer_batch(rows, results, &self.engine, &self.parameters, |result| self.decode(result));
    }

    #[inline(always)]
    fn decode(&self, result: Word) -> T {
        self.result.decode(Operand::Constant(result), &[]).expect("no table gives `none`")
    }
}

impl<A, T> Clone for RuleTable<A, T> {
    fn clone(&self) -> Self {
        let (engine, parameters) = (self.engine.clone(), self.parameters.clone());
        RuleTable { engine, parameters, result: self.result.clone(), signature: PhantomData }
    }
}

impl<A, T> fmt::Debug for RuleTable<A, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RuleTable").field("rules", &self.engine.rule_base.rules.len()).finish_non_exhaustive()
    }
}

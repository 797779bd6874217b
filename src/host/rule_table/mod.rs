//! Rule tables, called from Rust.

mod arguments;
mod signature;
mod untyped;

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use arguments::Column;
pub use arguments::TableArguments;
pub use untyped::UntypedTable;

use crate::base::arithmetic::Word;
use crate::base::diagnostic::Diagnostics;
use crate::base::fuzzy::Engine;
use crate::front::ir::Type;
use crate::host::leaves::value::RustType;
use crate::host::leaves::{Codec, LeafType, link_error};
use crate::host::{Program, Value};
use crate::runtime::{NO_STORE, Operand};

/// One of a program's rule tables, as a function from `A` to `T`. It needs no host or agent.
///
/// A scale or a `float` takes an `f32` or an `f64`. Results are the same, to the bit, singly, in a batch and inside a tree.
///
/// No rule that asks about a NaN fires, so a table without an `else` can be left with *no value*. Let `T` be an `Option`
/// to get `None` then. A bare float is NaN, and a bare `bool` is `false`. An enum or a `Duration` has no such value, so it must be
/// an `Option` wherever this can happen.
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
///
/// let fan = program.table::<(f32, bool), Option<f64>>("fan")?;
/// assert_eq!(fan.evaluate((f32::NAN, true)), None);
/// # Ok::<(), btlang::Diagnostics>(())
/// ```
pub struct RuleTable<A, T> {
    engine: Arc<Engine>,
    parameters: Arc<[Column]>,
    result: Codec,
    signature: PhantomData<fn(A) -> T>,
}

impl Program {
    /// The rule table of that name. Of several results, pick one as in `drive.brake`.
    ///
    /// # Errors
    ///
    /// If there is none, or `A` and `T` are not the types of its parameters and its result, or
    /// `T` is a bare enum or `Duration` and the table can be left with no value.
    pub fn table<A: TableArguments, T: Value>(&self, name: &str) -> Result<RuleTable<A, T>, Diagnostics> {
        let program = &self.ir;
        let report = |finding| Diagnostics::new(vec![finding], &program.sources);
        let id = signature::find(program, name).map_err(report)?;
        let (table, types) =
            (&program.tables[id], Vec::from_iter(A::types().into_iter().map(LeafType::from)));
        let (parameters, result) =
            signature::fit(program, name, table, &types, &T::TYPE.into()).map_err(report)?;
        let engine = program.engine(id).clone();
        if matches!(table.result, Type::Enum(_) | Type::Duration)
            && T::NO_VALUE.is_none()
            && engine.may_lack_value()
        {
            let ty = if table.result == Type::Duration {
                "Duration".into()
            } else {
                program.type_name(table.result)
            };
            let message = format!("`{name}` has no value when it is given NaN, which a `{ty}` cannot say");
            let finding = link_error(table.name.span, message);
            return Err(report(
                finding.help(format!("ask for an `Option<{ty}>`, or end the table with `else`")),
            ));
        }
        Ok(RuleTable { engine, parameters, result, signature: PhantomData })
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
    fn decode(&self, result: Option<Word>) -> T {
        let result = match (result, T::NO_VALUE) {
            (Some(result), _) => result,
            (None, Some(no_value)) => return no_value(),
            (None, None) if matches!(T::TYPE, RustType::Float { .. }) => f64::NAN.to_bits(),
            (None, None) => false.into(),
        };
        self.result.decode(Operand::Constant(result), &[], &NO_STORE).expect("no table gives `none`")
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

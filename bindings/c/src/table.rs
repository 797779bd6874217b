//! Rule tables, called with no host or agent.

use std::ffi::c_char;

use btlang::__private::untyped::{Plain, UntypedTable};

use crate::error::{Error, Result, attempt, guard};
use crate::foreign::{slice, text};
use crate::handle::{borrow, give};
use crate::program::btl_program;
use crate::ticking::{BTL_ERROR, btl_status};
use crate::types::{Type, btl_type};
use crate::value::btl_value;

/// One of a program's rule tables. It never changes, and serves any threads.
pub struct btl_table {
    table: Box<UntypedTable>,
    parameters: Vec<&'static Type>,
    result: &'static Type,
}

/// The table of that name, which must have these types. Of several results, pick one as in `drive.brake`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_table_new(
    program: *const btl_program,
    name: *const c_char,
    parameters: *const btl_type,
    count: usize,
    result: btl_type,
) -> *mut btl_table {
    give(|| {
        // SAFETY: The contract asks this of the arguments.
        let (program, name, ids) =
            unsafe { (borrow(program)?, text(name, "`name`")?, slice(parameters, count, "`parameters`")?) };
        let parameters = ids.iter().map(|&id| Type::find(id)).collect::<Result<Vec<_>>>()?;
        let (types, result) = (parameters.iter().map(|it| it.leaf.clone()).collect(), Type::find(result)?);
        Ok(btl_table {
            table: program.program.untyped_table(name, types, result.leaf.clone())?.into(),
            parameters,
            result,
        })
    })
}

/// `BTL_FAILURE` only if it has a value for all arguments, NaN included.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_table_may_lack_value(table: *const btl_table) -> btl_status {
    // SAFETY: The contract asks this of the argument.
    guard(BTL_ERROR, || Ok(unsafe { borrow(table) }?.table.may_lack_value().into()))
}

/// Writes a result for each of so many rows, whose arguments lie one row after another. No value has `BTL_NO_TYPE`.
///
/// It allocates nothing, and takes many rows at a time on vector lanes where it can.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_table_evaluate(
    table: *const btl_table,
    arguments: *const btl_value,
    rows: usize,
    results: *mut btl_value,
) -> bool {
    attempt(|| {
        // SAFETY: The contract asks this of the argument.
        let btl_table { table, parameters, result } = unsafe { borrow(table) }?;
        // SAFETY: The contract asks this of the argument.
        let arguments = unsafe { slice(arguments, rows.saturating_mul(parameters.len()), "`arguments`") }?;
        if results.is_null() && rows > 0 {
            return Err(Error::misuse("`results` is null"));
        }
        let mut refusal = None;
        let evaluated = table.evaluate(
            rows,
            #[inline(always)]
            |row, index| {
                // SAFETY: By the contract, each is what its type says.
                let plain =
                    unsafe { arguments[row * parameters.len() + index].to_plain(parameters[index], &[]) };
                plain.unwrap_or_else(|error| {
                    refusal = Some(error);
                    Plain::Absent
                })
            },
            // SAFETY: By the contract, there is room for each row's.
            |row, plain| unsafe {
                results.add(row).write(btl_value::of_scalar(&plain, result).unwrap_or(btl_value::NONE))
            },
        );
        evaluated.map_err(|_| {
            refusal.unwrap_or_else(|| Error::misuse("one of the table's arguments has no value"))
        })
    })
}

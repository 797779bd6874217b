//! Checked programs.

use std::ffi::c_char;

use btlang::{Diagnostics, Program, ProgramBuilder};

use crate::diagnostics::{self, btl_diagnostics};
use crate::error::{Result, guard};
use crate::foreign::text;
use crate::handle::{borrow, give};
use crate::loader::btl_loader;
use crate::results::Owned;

/// A checked `.bt` file with its imports. It never changes.
pub struct btl_program {
    pub program: Program,
    warnings: Owned<btl_diagnostics>,
}

/// The loader must be what `borrow` takes.
unsafe fn make(
    loader: *const btl_loader,
    load: impl FnOnce(Option<&ProgramBuilder>) -> std::result::Result<Program, Diagnostics>,
) -> Result<btl_program> {
    // SAFETY: The caller vouches for it.
    let builder = if loader.is_null() { None } else { Some(&unsafe { borrow(loader) }?.0) };
    let program = load(builder)?;
    Ok(btl_program { warnings: Owned::new(|arena| diagnostics::view(arena, program.warnings())), program })
}

/// Reads and checks a file. The loader may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_load(loader: *const btl_loader, path: *const c_char) -> *mut btl_program {
    // SAFETY: The contract asks this of the arguments.
    give(|| unsafe {
        let path = text(path, "`path`")?;
        make(loader, |builder| builder.map_or_else(|| Program::load(path), |it| it.load(path)))
    })
}

/// Checks a text. The loader may be null, and the text can then import no file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_parse(loader: *const btl_loader, source: *const c_char) -> *mut btl_program {
    // SAFETY: The contract asks this of the arguments.
    give(|| unsafe {
        let source = text(source, "`source`")?;
        make(loader, |builder| builder.map_or_else(|| Program::parse(source), |it| it.parse(source)))
    })
}

/// Its warnings and its files. They are part of the program: do not free them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_program_warnings(program: *const btl_program) -> *const btl_diagnostics {
    // SAFETY: The contract asks this of the argument.
    guard(std::ptr::null(), || Ok(&raw const unsafe { borrow(program) }?.warnings.view))
}

/// Runs the file's `test` blocks, and says how many there were. If any fails it gives -1, and the error has diagnostics.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn btl_program_run_tests(program: *const btl_program) -> i64 {
    // SAFETY: The contract asks this of the argument.
    guard(-1, || Ok(unsafe { borrow(program) }?.program.run_tests()? as i64))
}

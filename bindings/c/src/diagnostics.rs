//! Diagnostics, as C reads them.

use std::ffi::c_char;

use btlang::{Diagnostic, Diagnostics, Location, Severity};
use bumpalo::Bump;

use crate::results::{btl_strings, c_array, c_string, c_strings};

/// A stretch of a file. Lines and columns count from 1.
#[repr(C)]
pub struct btl_location {
    pub file: *const c_char,
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
}

#[repr(C)]
pub struct btl_diagnostic {
    /// As the manual lists it, such as `unknown-name`.
    pub code: *const c_char,
    /// Otherwise it is a warning.
    pub is_error: bool,
    pub message: *const c_char,
    /// It may be empty.
    pub help: *const c_char,
    pub location: btl_location,
    /// All of it, for people to read.
    pub text: *const c_char,
}

#[repr(C)]
pub struct btl_diagnostics {
    pub items: *const btl_diagnostic,
    pub count: usize,
    /// What the load has read or looked for, which is what to watch.
    pub files: btl_strings,
}

pub fn view(arena: &Bump, diagnostics: &Diagnostics) -> btl_diagnostics {
    let (items, count) = c_array(arena, diagnostics, |diagnostic: &Diagnostic| btl_diagnostic {
        code: c_string(arena, diagnostic.code()),
        is_error: diagnostic.severity() == Severity::Error,
        message: c_string(arena, diagnostic.message()),
        help: c_string(arena, diagnostic.help().unwrap_or_default()),
        location: view_of_location(arena, diagnostic.location()),
        text: c_string(arena, &diagnostic.to_string()),
    });
    btl_diagnostics {
        items,
        count,
        files: c_strings(arena, diagnostics.files().map(|it| it.to_string_lossy())),
    }
}

pub fn view_of_location(arena: &Bump, location: Location) -> btl_location {
    let (start, end) = (location.start(), location.end());
    btl_location {
        file: c_string(arena, location.file()),
        line: start.line,
        column: start.column,
        end_line: end.line,
        end_column: end.column,
    }
}

//! What people do with a program: import, edit, test, format, tune and draw it, and look at its runs.
//!
//! None has a terminal, a clock, a thread or a file of its own, so that a browser can use them.

#[cfg(feature = "cli")]
pub mod draw;
#[cfg(feature = "cli")]
pub mod editor;
#[cfg(feature = "tune")]
pub mod format;
#[cfg(feature = "cli")]
pub mod import;
#[cfg(feature = "cli")]
pub mod page;
#[cfg(feature = "cli")]
pub mod profile;
#[cfg(feature = "cli")]
pub mod rows;
pub mod testing;
#[cfg(feature = "tune")]
pub mod tune;
#[cfg(feature = "cli")]
pub mod why;

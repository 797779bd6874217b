//! What people do with a program: import, edit, test, try, format, tune and draw it, and look at its runs.
//!
//! None has a terminal, a clock, a thread or a file of its own, so that a browser can use them.

mod activity;
mod declared;
#[cfg(feature = "tools")]
pub mod draw;
#[cfg(feature = "tools")]
pub mod editor;
#[cfg(any(feature = "tools", feature = "tune"))]
pub mod format;
#[cfg(feature = "tools")]
pub mod import;
#[cfg(feature = "tools")]
pub mod page;
#[cfg(feature = "tools")]
pub mod profile;
#[cfg(feature = "tools")]
pub mod prove;
#[cfg(feature = "tools")]
pub mod rows;
#[cfg(feature = "tools")]
pub mod sandbox;
pub mod testing;
#[cfg(feature = "tune")]
pub mod tune;
#[cfg(feature = "tools")]
pub mod why;

//! What every other layer stands on: sources, diagnostics, limits, statuses, arithmetic and fuzzy inference.

pub mod arithmetic;
pub mod diagnostic;
pub mod edges;
pub mod fuzzy;
pub mod limits;
pub mod source;
pub mod stack;
mod status;
pub mod text;
pub mod words;

pub use status::Status;

#[cfg(test)]
#[path = "../../tests/support/seeded.rs"]
pub mod seeded;

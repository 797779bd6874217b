//! Values that are not known yet, and what a run has found out about them. Knows nothing of trees.
//!
//! Whatever is worked out here may hold too much, and never too little. Arithmetic is the language's own, rounding included.

mod circle;
mod facts;
mod interval;
mod order;
mod set;
mod solver;
mod table;
mod term;
#[cfg(test)]
mod tests;

pub use facts::{Fact, Facts};
pub use order::Order;
pub use set::{FIRST_HOST_VALUE, Key, Set, Sort, float_key, key_float};
pub use solver::{Solved, solve};
pub use table::{Ask, Table};
pub use term::{Kind, Name, TermId, Terms, Unknown, Value};

//! Shapes and inference, as plain numbers. Knows nothing of syntax or trees.
//!
//! Results are the same to the bit on every platform: `exp` and `pow` come from `libm`, nothing is
//! fused, and sums run in the order of the rules. Inference allocates nothing.

mod centroid;
mod engine;
mod formula;
mod grid;
mod rule;
mod scratch;
mod shape;

pub use centroid::{Centroid, is_ever_sampled};
pub use engine::{Engine, Output};
pub use formula::{Formula, FormulaStep};
pub use rule::{And, Condition, Hedge, Input, Or, Rule, RuleBase};
pub use shape::{Scale, Shape};

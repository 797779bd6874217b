//! Shapes and inference, as plain numbers. Knows nothing of syntax or trees.
//!
//! Strengths are first worked out as an [`Estimate`]. Where what that has lost could change the
//! result, they are worked out again as a [`Precise`].
//!
//! Results are the same to the bit on every platform: `exp` and `pow` come from `libm`, nothing is
//! fused, and sums run in the order of the rules. Inference allocates nothing.

mod average;
mod brief;
mod centroid;
mod engine;
mod estimate;
mod formula;
mod grid;
mod precise;
mod row;
mod rule;
mod sampled;
mod scratch;
mod shape;
mod symbolic;
#[cfg(test)]
mod tests;
mod wide;

pub use brief::brief;
pub use centroid::Centroid;
pub use engine::{Engine, Output};
pub use estimate::Estimate;
pub use formula::{Formula, FormulaStep};
pub use precise::Precise;
pub use rule::{And, Condition, Degree, Hedge, Input, Or, Rule, RuleBase};
pub use sampled::{Sampled, is_ever_sampled};
pub use shape::{Scale, Shape, Truth};
pub use wide::Wide;

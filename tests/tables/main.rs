//! Holds inference against a naive evaluator, and table analysis against brute force.

mod analysis;
mod inference;
mod large;
mod model;
mod naive;
#[path = "../support/seeded.rs"]
mod seeded;

//! The settings of every property test, so that each runs the same cases every time.
//!
//! `proptest!` lets `PROPTEST_RNG_SEED` and `PROPTEST_CASES` override them. `.ci/seeds` tries other seeds.

use proptest::test_runner::{Config, RngSeed};

pub fn config(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 20_000,
        ..Config::default()
    }
}

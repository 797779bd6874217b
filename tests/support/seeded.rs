//! Property tests run the same cases every time, unless `PROPTEST_RNG_SEED` asks for others.

use proptest::test_runner::{Config, RngSeed};

/// `PROPTEST_CASES` overrides the number of cases.
pub fn config(cases: u32) -> Config {
    let config = Config::default();
    let rng_seed = if config.rng_seed == RngSeed::Random { RngSeed::Fixed(1) } else { config.rng_seed };
    Config { cases, rng_seed, failure_persistence: None, max_shrink_iters: 20_000, ..config }
}

//! Property tests run the same cases every time, unless `PROPTEST_RNG_SEED` asks for others.

use proptest::test_runner::{Config, RngSeed};

pub fn config() -> Config {
    let config = Config::default();
    let rng_seed = if config.rng_seed == RngSeed::Random { RngSeed::Fixed(1) } else { config.rng_seed };
    Config { rng_seed, failure_persistence: None, max_shrink_iters: 20_000, ..config }
}

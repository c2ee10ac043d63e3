//! The settings that every property test shares.

use proptest::test_runner::{Config, RngSeed};

/// Seeded property tests. `JOSEPHUS_TEST_DEPTH=100` runs a hundred times the cases.
pub fn seeded(cases: u32) -> Config {
    let depth = std::env::var("JOSEPHUS_TEST_DEPTH").map_or(1, |text| text.parse().unwrap());
    Config {
        cases: cases * depth,
        rng_seed: RngSeed::Fixed(41),
        failure_persistence: None,
        ..Config::default()
    }
}

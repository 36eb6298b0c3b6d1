//! How many seeds or random cases a test tries: a few, or all of them under `cargo xtask sweep`.

#![allow(dead_code, reason = "each suite uses the half that it needs")]

use proptest::test_runner::{Config, RngSeed};

pub fn count(few: u32, all: u32) -> u32 {
    if std::env::var_os("GROUNDWORK_SWEEP").is_some() { all } else { few }
}

pub fn seeds(few: u32, all: u32) -> std::ops::Range<u64> {
    0..count(few, all).into()
}

/// The same cases on every run.
pub fn cases(few: u32, all: u32) -> Config {
    let cases = count(few, all);
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

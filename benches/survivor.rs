//! Benchmarks: survivor.

fn main() {}

//! Benchmarks: steps.

fn main() {}

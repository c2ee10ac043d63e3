//! Benchmarks: shuffle.

fn main() {}

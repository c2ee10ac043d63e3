//! Benchmarks: checkpoint.

fn main() {}

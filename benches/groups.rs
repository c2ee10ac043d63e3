//! Benchmarks: groups.

fn main() {}

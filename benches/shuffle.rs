//! Each tuned path of the `shuffle` table, beside the algorithm that checks it, on one thread.

use std::process::Command;
use std::time::Duration;

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use josephus::circle::Rule;
use josephus::shuffle::Kind;

fn table(arguments: &str, algorithm: &str) -> Vec<u8> {
    let output = Command::new(env!("CARGO_BIN_EXE_josephus"))
        .args(["shuffle", "--threads", "1", "--algorithm", algorithm])
        .args(arguments.split(' '))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

/// Times each algorithm, and checks that it writes what the last one does.
fn compare(c: &mut Criterion, name: &str, arguments: &str, algorithms: [&str; 2]) {
    let expected = std::cell::LazyCell::new(|| table(arguments, algorithms[1]));
    let mut group = c.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat);
    for algorithm in algorithms {
        group.bench_function(algorithm, |b| {
            let expected = &*expected;
            b.iter(|| assert!(table(arguments, algorithm) == *expected));
        });
    }
    group.finish();
}

fn orders(c: &mut Criterion) {
    compare(c, "orders", "-n 1..5000 -p 3", ["grow", "follow"]);
    compare(c, "faro", "-n 1..5000 --kind faro-in", ["divisors", "deal"]);
}

/// Each range holds a deck that is one cycle. The first walks the calls, and the second the deck.
fn one_cycle(c: &mut Criterion) {
    for (p, sizes) in [(3, "105000..106000"), (13, "48000..50000")] {
        let arguments = format!("-n {sizes} -p {p} --kind elimination --where cycles==1");
        compare(c, &format!("one-cycle-{p}"), &arguments, ["sieve", "grow"]);
    }
}

/// Sizes that fit the first cache, the second, and neither.
fn walkers(c: &mut Criterion) {
    for n in [5_775, 105_909, 1_062_657] {
        let shuffle = Kind::Elimination.deal(n, &Rule::step(3).unwrap()).unwrap();
        c.bench_function(&format!("cycle-type/{n}"), |b| {
            b.iter(|| assert_eq!(shuffle.cycle_type().longest_cycle(), n));
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(2));
    targets = orders, one_cycle, walkers
}
criterion_main!(benches);

//! The step searches, each beside the plain recurrence, and each checking its answer.

use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use josephus::circle::Start;
use josephus::steps::{least_steps, least_steps_by_seat, steps};

/// The survivor's seat, with one division for each cell.
fn plain_survivor(n: u64, p: u64) -> u64 {
    (2..=n).fold(0, |x, row| (x + p) % row) + 1
}

fn found(n: u64, seat: u64, last: u64) -> Vec<u64> {
    steps(black_box(n), seat, &Start::default(), 1..=last).unwrap().collect()
}

/// Cells a second, in 16-bit and 32-bit lanes.
fn sweep(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("steps");
    for (n, last) in [(2_000, 40_000), (30_000, 8_000), (300_000, 8_000)] {
        let seat = plain_survivor(n, last);
        let expected = found(n, seat, last);
        assert_eq!(expected.last(), Some(&last));
        assert!(expected.iter().all(|&p| plain_survivor(n, p) == seat));
        group.throughput(Throughput::Elements(n * last));
        group.bench_function(format!("sweep/{n}"), |b| {
            b.iter(|| assert_eq!(found(n, seat, last), expected));
        });
    }
    let expected = found(2_000, 1, 1_000);
    group.throughput(Throughput::Elements(2_000 * 1_000));
    group.bench_function("plain/2000", |b| {
        b.iter(|| {
            let steps = (1..=1_000).filter(|&p| plain_survivor(black_box(2_000), p) == 1);
            assert!(steps.eq(expected.iter().copied()));
        });
    });
    group.finish();
}

fn jump(criterion: &mut Criterion) {
    criterion
        .bench_function("steps/jump/2^60", |b| b.iter(|| assert_eq!(found(1 << 60, 1, 100), [2])));
}

fn least(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("least-step");
    let by_size = least_steps(1..=5_000, 1).unwrap();
    assert!((1..).zip(&by_size).all(|(n, &p)| plain_survivor(n, p) == 1));
    group.bench_function("1..5000", |b| {
        b.iter(|| assert_eq!(least_steps(1..=black_box(5_000), 1).unwrap(), by_size));
    });
    let by_seat = least_steps_by_seat(5_000).unwrap();
    assert!((1..).zip(&by_seat).all(|(seat, &p)| plain_survivor(5_000, p) == seat));
    group.bench_function("every seat of 5000", |b| {
        b.iter(|| assert_eq!(least_steps_by_seat(black_box(5_000)).unwrap(), by_seat));
    });
    group.finish();
}

/// Every algorithm on one job, as whole runs of the command on one thread.
fn algorithms(criterion: &mut Criterion) {
    let Some(binary) = option_env!("CARGO_BIN_EXE_josephus") else { return };
    let mut group = criterion.benchmark_group("algorithm");
    let n = 1_000;
    for (algorithm, last) in [
        ("naive", 300),
        ("follow", 10_000),
        ("recurrence", 10_000),
        ("jump", 10_000),
        ("reciprocal", 100_000),
        ("sweep", 1_000_000),
    ] {
        let expected: String = found(n, 1, last).iter().map(|p| format!("{p}\n")).collect();
        let arguments = format!(
            "steps -n {n} -p 1..{last} --columns p --no-header --threads 1 --algorithm {algorithm}"
        );
        let run =
            || std::process::Command::new(binary).args(arguments.split(' ')).output().unwrap();
        group.throughput(Throughput::Elements(n * last));
        group.bench_function(algorithm, |b| {
            b.iter(|| assert_eq!(run().stdout, expected.as_bytes()))
        });
    }
    group.finish();
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1));
    targets = sweep, jump, least, algorithms
}
criterion_main!(benches);

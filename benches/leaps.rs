//! Leaps and forecasts beside the algorithms that they replace, on both sides of where `auto` takes to them.

use std::time::Duration;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use josephus::circle::Rule;
use josephus::survivor::jump;
use josephus::tables::{Settings, Table};

fn text(job: &str, algorithm: &str) -> Vec<u8> {
    let table = Table::from_words(&Vec::from_iter(job.split(' '))).unwrap();
    let mut text = Vec::new();
    table.algorithm(algorithm).write_to(&mut text, &Settings::new().threads(1)).unwrap();
    text
}

fn compare(criterion: &mut Criterion, job: &str, cells: u64, older: &str) {
    compare_with(criterion, job, cells, [older, "leap"]);
}

/// Times `job` by both algorithms and by `auto`, which must all give the same rows.
fn compare_with(criterion: &mut Criterion, job: &str, cells: u64, [older, newer]: [&str; 2]) {
    let mut group = criterion.benchmark_group(job);
    group.throughput(Throughput::Elements(cells));
    let right = std::cell::LazyCell::new(|| text(job, older));
    for algorithm in [older, newer, "auto"] {
        group.bench_function(algorithm, |bencher| {
            assert!(right.iter().filter(|&&byte| byte == b'\n').count() > 1, "{job} has no rows");
            bencher.iter(|| assert!(text(job, algorithm) == *right));
        });
    }
}

/// Leaps gain as the circle grows. They lose to the recurrence near `n^2`, and to the jump near `n^(1/2)`.
fn one_step(criterion: &mut Criterion) {
    for n in [100_000, 1_000_000, 10_000_000, 100_000_000] {
        compare(criterion, &format!("survivor -n {n} -p n"), n, "jump");
    }
    for p in ["1e4", "1e5", "1e6", "1e11", "1e12", "1e13"] {
        compare(criterion, &format!("survivor -n 1e8 -p {p}"), 100_000_000, "jump");
    }
}

fn grids(criterion: &mut Criterion) {
    for (n, steps) in [(100_000, 1024), (1_000_000, 1024), (1_000_000, 16), (10_000_000, 16)] {
        let job = format!("survivor -n {n} -p {n}..{}", n + steps - 1);
        compare(criterion, &job, n * steps, "recurrence");
    }
}

/// One circle needs no watch on the way, and every circle needs one.
fn searches(criterion: &mut Criterion) {
    for n in [30_000, 100_000, 300_000, 1_000_000, 10_000_000] {
        let seat = jump(n, &Rule::step(n).unwrap()).unwrap();
        let steps = format!("-p {n}..{}", n + 1023);
        compare(criterion, &format!("steps -n {n} {steps} --seat {seat}"), n * 1024, "sweep");
        if n <= 1_000_000 {
            compare(criterion, &format!("steps -n 1..{n} {steps}"), n * 1024, "sweep");
        }
    }
}

/// A forecast gains as the circle grows, and as more steps share its bound.
fn forecasts(criterion: &mut Criterion) {
    for (n, steps) in
        [(10_000, 1 << 14), (100_000, 1 << 14), (1_000_000, 1 << 8), (1_000_000, 1 << 14)]
    {
        let seat = jump(n, &Rule::step(n).unwrap()).unwrap();
        let job = format!("steps -n {n} -p {n}..{} --seat {seat}", n + steps - 1);
        compare_with(criterion, &job, n * steps, ["sweep", "forecast"]);
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(500));
    targets = one_step, grids, searches, forecasts
}
criterion_main!(benches);

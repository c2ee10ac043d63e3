//! The order of leaving under each method, to show where `auto` switches.

use std::time::Duration;

use criterion::{
    BenchmarkId, Criterion, SamplingMode, Throughput, criterion_group, criterion_main,
};
use josephus::circle::{Rule, Simulation};
use josephus::elimination::{Elimination, Method, seat_at_turn};

fn digest(seats: impl Iterator<Item = u64>) -> u64 {
    seats.fold(0, |digest, seat| digest.rotate_left(5) ^ seat)
}

fn order(n: u64, rule: &Rule, method: Method) -> Elimination {
    Elimination::with_method(n, rule, method).unwrap()
}

/// Times each method on each `(label, n, p, turns)`, and checks it against the Fenwick tree.
fn compare(c: &mut Criterion, name: &str, methods: &[Method], cases: &[(u64, u64, u64, u64)]) {
    let mut group = c.benchmark_group(name);
    group.sampling_mode(SamplingMode::Flat);
    for &(label, n, p, turns) in cases {
        let rule = Rule::step(p).unwrap();
        let run = |method| digest(order(n, &rule, method).take(turns as usize));
        let expected = std::cell::LazyCell::new(|| run(Method::Fenwick));
        group.throughput(Throughput::Elements(turns));
        for &method in methods {
            group.bench_function(BenchmarkId::new(format!("{method:?}"), label), |b| {
                let expected = *expected;
                b.iter(|| assert_eq!(run(method), expected));
            });
        }
    }
    group.finish();
}

/// In a circle that is still almost full, those who leave are `p` apart: the two lines cross at
/// the gap where `auto` leaves the sweep.
fn by_gap(c: &mut Criterion) {
    let cases = [16, 32, 64, 128, 256, 512].map(|p| (p, 1 << 20, p, 1 << 16));
    compare(c, "gap", &[Method::Sweep, Method::Tree, Method::Auto], &cases);
}

/// Over a whole circle the gap widens, so switching on the way beats either method alone.
fn by_step(c: &mut Criterion) {
    let cases = [2, 3, 10, 30, 100, 300].map(|p| (p, 200_000, p, 200_000));
    compare(c, "step", &[Method::Sweep, Method::Tree, Method::Auto], &cases);
}

fn by_size(c: &mut Criterion) {
    let cases = [100, 10_000, 1_000_000].map(|n| (n, n, 1_000_000_007, n));
    compare(c, "size", &[Method::Auto, Method::Fenwick], &cases);
}

fn literal(c: &mut Criterion) {
    let (n, rule) = (200_000, Rule::step(3).unwrap());
    let expected = digest(order(n, &rule, Method::Auto));
    c.bench_function("literal/3", |b| {
        b.iter(|| assert_eq!(digest(Simulation::new(n, &rule).unwrap()), expected));
    });
}

/// `eliminate --last K` traces each row until simulating the circle once is cheaper.
fn by_rows(c: &mut Criterion) {
    let (n, rule) = (200_000, Rule::step(100).unwrap());
    let simulated = |rows| digest(order(n, &rule, Method::Auto).skip((n - rows) as usize));
    let mut group = c.benchmark_group("last");
    group.sampling_mode(SamplingMode::Flat);
    for rows in [100, 400, 1600] {
        let expected = simulated(rows);
        let traced = || digest((n - rows + 1..=n).map(|t| seat_at_turn(n, t, &rule).unwrap()));
        group.bench_function(BenchmarkId::new("traced", rows), |b| {
            b.iter(|| assert_eq!(traced(), expected));
        });
        group.bench_function(BenchmarkId::new("simulated", rows), |b| {
            b.iter(|| assert_eq!(simulated(rows), expected));
        });
    }
    group.finish();
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(50))
        .measurement_time(Duration::from_millis(250));
    targets = by_gap, by_step, by_size, literal, by_rows
}
criterion_main!(benches);

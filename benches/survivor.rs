//! Each algorithm for the survivor, beside the one that `survivor` chooses.

use std::hint::black_box;
use std::time::Duration;

use criterion::{BenchmarkId, Criterion, criterion_group, criterion_main};
use josephus::circle::{Counts, Rule};
use josephus::survivor::{
    binary, jump, naive, recurrence, seat_at_turn, survivor, survivor_big, turn_of_seat,
    turn_of_seat_big,
};
use josephus::{BigUint, Result};

type Algorithm = (&'static str, fn(u64, &Rule) -> Result<u64>);

const AUTO: Algorithm = ("auto", survivor);
const NAIVE: Algorithm = ("naive", naive);
const RECURRENCE: Algorithm = ("recurrence", recurrence);
const JUMP: Algorithm = ("jump", jump);
const BINARY: Algorithm = ("binary", binary);

/// An answer is right if that seat, followed forward in time, is the last to leave.
fn compare(criterion: &mut Criterion, name: &str, n: u64, rule: &Rule, algorithms: &[Algorithm]) {
    let mut group = criterion.benchmark_group(name);
    for (name, algorithm) in algorithms {
        group.bench_function(*name, |bencher| {
            assert_eq!(turn_of_seat(n, algorithm(n, rule).unwrap(), rule), Ok(n));
            bencher.iter(|| algorithm(black_box(n), rule));
        });
    }
}

/// `auto` is the rotation for `p = 2` and the jump for the rest, which is the recurrence for `p >= n`.
fn by_step(criterion: &mut Criterion) {
    let n = 100_000;
    for (p, algorithms) in [
        (2, &[AUTO, BINARY, JUMP, RECURRENCE, NAIVE][..]),
        (3, &[AUTO, JUMP, RECURRENCE, NAIVE]),
        (1_000, &[AUTO, JUMP, RECURRENCE]),
        (30_000, &[AUTO, JUMP, RECURRENCE]),
        (1_000_000, &[AUTO, JUMP, RECURRENCE]),
        (u64::MAX, &[AUTO, RECURRENCE]),
    ] {
        compare(criterion, &format!("n=1e5/p={p}"), n, &Rule::step(p).unwrap(), algorithms);
    }
    let pattern = Rule::counts(Counts::from_pattern("UDUUD").unwrap());
    compare(criterion, "n=1e5/pattern=UDUUD", n, &pattern, &[AUTO, RECURRENCE, NAIVE]);
}

/// The laps go by multiplication for the smaller step, and by digits for the larger.
fn large_circle(criterion: &mut Criterion) {
    let n = 10u64.pow(15);
    for p in [1_000, 1_000_000] {
        let rule = Rule::step(p).unwrap();
        compare(criterion, &format!("n=1e15/p={p}"), n, &rule, &[JUMP]);
        criterion.bench_function(&format!("n=1e15/p={p}/turn_of_seat"), |bencher| {
            let seat = seat_at_turn(n, n - 1, &rule).unwrap();
            bencher.iter(|| assert_eq!(turn_of_seat(n, black_box(seat), &rule), Ok(n - 1)));
        });
    }
}

fn textbook(n: &BigUint, p: u64) -> BigUint {
    let (mut label, limit) = (BigUint::from(1u8), n * (p - 1));
    while label <= limit {
        label += (&label + (p - 2)) / (p - 1);
    }
    n * p + 1u8 - label
}

fn long_numbers(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("digits/p=3");
    let rule = Rule::step(3).unwrap();
    for digits in [30, 300, 3_000, 100_000] {
        let n = BigUint::from(10u8).pow(digits);
        let seat = survivor_big(&n, &rule).unwrap();
        assert_eq!(turn_of_seat_big(&n, &seat, &rule).unwrap(), n);
        group.bench_function(BenchmarkId::new("auto", digits), |bencher| {
            bencher.iter(|| survivor_big(black_box(&n), &rule));
        });
        if digits <= 3_000 {
            group.bench_function(BenchmarkId::new("textbook", digits), |bencher| {
                bencher.iter(|| assert_eq!(textbook(black_box(&n), 3), seat));
            });
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(100))
        .measurement_time(Duration::from_millis(500));
    targets = by_step, large_circle, long_numbers
}
criterion_main!(benches);

//! The searches for groups under each method, and the census of impossible sets.

use std::time::Duration;

use criterion::{BenchmarkId, Criterion, SamplingMode, criterion_group, criterion_main};
use josephus::BigUint;
use josephus::circle::Start;
use josephus::groups::{self, Group, Method};

/// Times each method on the search up to the `least` step of `seats`.
fn compare(c: &mut Criterion, name: &str, n: u64, seats: &[u64], least: u64, methods: &[Method]) {
    let (group, least) = (Group::new(n, seats, Start::default()).unwrap(), BigUint::from(least));
    let mut benches = c.benchmark_group(name);
    benches.sampling_mode(SamplingMode::Flat);
    for &method in methods {
        benches.bench_function(BenchmarkId::new(format!("{method:?}"), n), |b| {
            b.iter(|| {
                let steps = groups::steps(&group, ..=least.clone(), method).unwrap();
                assert!(steps.map(Result::unwrap).eq([least.clone()]));
            });
        });
    }
    benches.finish();
}

fn even_seats(c: &mut Criterion) {
    let evens = |n| (2..=n).step_by(2).collect::<Vec<u64>>();
    let methods = [Method::Naive, Method::Backward, Method::Backtrack, Method::Join];
    compare(c, "even seats", 24, &evens(24), 222_397, &methods);
    compare(c, "even seats", 38, &evens(38), 3_181_391_639, &methods[2..]);
}

fn first_half(c: &mut Criterion) {
    let half = |n: u64| (1..=n / 2).collect::<Vec<u64>>();
    let methods = [Method::Backtrack, Method::Join, Method::Backward];
    compare(c, "first half", 38, &half(38), 327_280_800, &methods);
    compare(c, "first half", 54, &half(54), 14_227_357_636_801, &methods[2..]);
}

fn census(c: &mut Criterion) {
    c.bench_function("possible sets/21", |b| {
        b.iter(|| assert_eq!(groups::count_possible_sets(21), Ok(2_096_358)));
    });
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_secs(1));
    targets = even_seats, first_half, census
}
criterion_main!(benches);
